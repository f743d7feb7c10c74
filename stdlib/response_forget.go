package stdlib

import (
	"context"

	"seq/interp"
	"seq/interp/browser"
	"seq/lang/schema"
)

// ForgetResponses lets `response` pass over what has come so far.
func (library) ForgetResponses() interp.Tool {
	return interp.Tool{Name: "forgetResponses", Doc: "Lets `response` pass over what has come so far.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("forgetResponses"), Effect: schema.Looks,
		Doc:     "Counts every response that the page has received as taken, so that `response` waits for a new one.",
		Example: "forgetResponses\nclick button(\"Refresh\")\nlet fresh = response \"**/api/items\"",
	}, Run: onTab(func(_ context.Context, _ *interp.Call, tab *browser.Tab) (interp.Answer, error) {
		tab.ForgetResponses()
		return interp.Done(nil)
	})}}}
}
