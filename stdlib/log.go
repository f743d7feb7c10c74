package stdlib

import (
	"context"

	"seq/interp"
	"seq/interp/value"
	"seq/lang/schema"
)

// Log puts a value in the run's report.
func (library) Log() interp.Tool {
	return interp.Tool{Name: "log", Doc: "Puts a value in the report.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("log", "value"), Effect: schema.Local,
		Doc: "Shows a value in the run's output.", Example: `log "now at {{url}}"`,
		Params: schema.Params{need("value", schema.Any, "What to show.")},
	}, Run: func(_ context.Context, call *interp.Call) (interp.Answer, error) {
		call.Log(value.Text(call.Args.Get("value")))
		return interp.Done(nil)
	}}}}
}
