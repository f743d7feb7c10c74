// Package control holds the tools that steer a run: its pauses, its log, its verdict, and the programs and sequences that it starts.
package control

import (
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

// Tools returns this package's tools.
func Tools() []interp.Tool {
	return []interp.Tool{logTool(), failTool(), skipTool(), waitTool(), execTool(), replayTool()}
}

func logTool() interp.Tool {
	return interp.Tool{Name: "log", Doc: "Puts a value in the report.", Actions: []interp.Action{
		interp.NewAction(logValue, schema.Action{
			Verbs: tool.Verb("log", "value"), Effect: schema.Local,
			Doc:     "Shows a value in the run's output.",
			Example: `log "now at {{url}}"`,
		}),
	}}
}

type logArgs struct {
	Value value.Value `is:"required" doc:"What to show."`
}

func logValue(_ context.Context, call *interp.Call, args logArgs) (interp.Answer, error) {
	call.Log(value.Text(args.Value))
	return interp.Done(nil)
}

func failTool() interp.Tool {
	return interp.Tool{Name: "fail", Doc: "Ends the run as failed.", Actions: []interp.Action{
		interp.NewAction(fail, schema.Action{
			Verbs: tool.Verb("fail", "message"), Effect: schema.Local, Asserts: true, Ends: true,
			Doc:     "Fails the run with ASSERT_FAILED.",
			Example: `fail "the shop is closed"`,
		}),
	}}
}

type failArgs struct {
	Message string `is:"required" doc:"Why."`
}

func fail(_ context.Context, _ *interp.Call, args failArgs) (interp.Answer, error) {
	return interp.Done(fault.New(fault.AssertFailed, "%s", args.Message))
}

func skipTool() interp.Tool {
	return interp.Tool{Name: "skip", Doc: "Ends the run as skipped.", Actions: []interp.Action{
		interp.NewAction(skip, schema.Action{
			Verbs: tool.Verb("skip", "reason"), Effect: schema.Local, Ends: true,
			Doc:     "Ends the run as skipped. Teardown still runs.",
			Example: `skip "no payment sandbox today"`,
		}),
	}}
}

type skipArgs struct {
	Reason string `doc:"Why."`
}

func skip(_ context.Context, _ *interp.Call, args skipArgs) (interp.Answer, error) {
	return interp.Done(interp.Skip(args.Reason))
}
