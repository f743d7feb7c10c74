package stdlib

import (
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/lang/schema"
)

// Fail ends the run as failed.
func (library) Fail() interp.Tool {
	return interp.Tool{Name: "fail", Doc: "Ends the run as failed.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("fail", "message"), Effect: schema.Local, Asserts: true, Ends: true,
		Doc: "Fails the run with ASSERT_FAILED.", Example: `fail "the shop is closed"`,
		Params: schema.Params{need("message", schema.String, "Why.")},
	}, Run: func(_ context.Context, call *interp.Call) (interp.Answer, error) {
		return interp.Done(fault.New(fault.AssertFailed, "%s", call.Args.String("message")))
	}}}}
}

// Skip ends the run as skipped.
func (library) Skip() interp.Tool {
	return interp.Tool{Name: "skip", Doc: "Ends the run as skipped.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("skip", "reason"), Effect: schema.Local, Ends: true,
		Doc: "Ends the run as skipped. Teardown still runs.", Example: `skip "no payment sandbox today"`,
		Params: schema.Params{may("reason", schema.String, "Why.")},
	}, Run: func(_ context.Context, call *interp.Call) (interp.Answer, error) {
		return interp.Done(interp.Skip(call.Args.String("reason")))
	}}}}
}
