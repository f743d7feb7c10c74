package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Response takes a response that the page received.
func (library) Response() interp.Tool {
	return interp.Tool{Name: "response", Doc: "Takes a response that the page received.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("response", "url"), Effect: schema.Looks, Asserts: true, Result: responseType,
		Doc: "Waits for the oldest matching response that no step has taken yet.", Example: `let saved = response "**/api/orders"`,
		Params: schema.Params{need("url", schema.Pattern, "A glob or a regex for its address."), may("method", schema.String, "Only this HTTP method.")},
	}}}}
}
