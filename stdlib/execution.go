package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Execution pauses, steps and resumes JavaScript.
func (library) Execution() interp.Tool {
	const paused = "breakpoint.await url: \"cart.js\", lineNumber: 12\n"
	step := func(name, doc string) interp.Action {
		return interp.Action{Action: schema.Action{Name: name, Devharness: true, Doc: doc, Example: paused + "execution." + name}}
	}
	return interp.Tool{Name: "execution", Doc: "Pauses, steps and resumes JavaScript.", Actions: []interp.Action{
		{Action: schema.Action{Name: "pause", Devharness: true, Doc: "Stops the program where it is.", Example: `execution.pause`}},
		step("resume", "Lets a paused program go on."),
		step("stepOver", "Runs a paused program to its next statement."),
		step("stepInto", "Runs a paused program to its next statement, or into the call that it makes."),
		step("stepOut", "Runs a paused program until its function has returned."),
		step("acknowledge", "Fails unless the program is paused, and takes that pause as expected."),
	}}
}
