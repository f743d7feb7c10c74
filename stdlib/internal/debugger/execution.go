package debugger

import (
	"context"

	"seq/interp"
	v8 "seq/interp/engine/cdp/debugger"
	"seq/lang/schema"
)

func executionTool() interp.Tool {
	step := func(name, doc string) interp.Action {
		example := "breakpoint.await url: \"cart.js\", lineNumber: 12\nexecution." + name
		return interp.NewAction(debugging(goOn), schema.Action{Name: name, Doc: doc, Example: example})
	}
	return interp.Tool{Name: "execution", Doc: "Pauses, steps and resumes JavaScript.", Actions: []interp.Action{
		interp.NewAction(debugging(pauseNow), schema.Action{Name: "pause", Doc: "Stops the program where it is.", Example: "execution.pause"}),
		step("resume", "Lets a paused program go on."),
		step("stepOver", "Runs a paused program to its next statement."),
		step("stepInto", "Runs a paused program to its next statement, or into the call that it makes."),
		step("stepOut", "Runs a paused program until its function has returned."),
		step("acknowledge", "Fails unless the program is paused, and takes that pause as expected."),
	}}
}

func pauseNow(ctx context.Context, _ *interp.Call, d *v8.Debugger, _ struct{}) (interp.Answer, error) {
	return interp.Done(d.Pause(ctx))
}

func goOn(ctx context.Context, call *interp.Call, d *v8.Debugger, _ struct{}) (interp.Answer, error) {
	_, err := d.Paused()
	if err != nil {
		return interp.Done(err)
	}
	if call.Action.Name == "acknowledge" {
		_, err = d.Await(ctx)
		return interp.Done(err)
	}
	err = d.Continue(ctx, call.Action.Name)
	if pause, _ := d.Paused(); pause != nil {
		call.Log("paused in " + pause.Stack[0].String())
	}
	return interp.Done(err)
}
