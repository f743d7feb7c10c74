package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Fail ends the run as failed.
func (library) Fail() interp.Tool {
	return interp.Tool{Name: "fail", Doc: "Ends the run as failed.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("fail", "message"), Effect: schema.Local, Asserts: true, Ends: true,
		Doc: "Fails the run with ASSERT_FAILED.", Example: `fail "the shop is closed"`,
		Params: schema.Params{need("message", schema.String, "Why.")},
	}}}}
}

// Skip ends the run as skipped.
func (library) Skip() interp.Tool {
	return interp.Tool{Name: "skip", Doc: "Ends the run as skipped.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("skip", "reason"), Effect: schema.Local, Ends: true,
		Doc: "Ends the run as skipped. Teardown still runs.", Example: `skip "no payment sandbox today"`,
		Params: schema.Params{may("reason", schema.String, "Why.")},
	}}}}
}
