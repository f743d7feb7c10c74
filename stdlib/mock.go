package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Mock answers the page's requests in the server's place.
func (library) Mock() interp.Tool {
	return interp.Tool{Name: "mock", Doc: "Answers the page's requests in the server's place.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("mock", "url"),
		Doc:   "Answers matching requests from now on. The latest mock that matches wins; one that is never hit is a warning.", Example: `mock "**/api/items", json: {items: []}`,
		Params: schema.Params{
			need("url", schema.Pattern, "A glob or a regex for the address."),
			preset("status", schema.Number, 200.0, "The status of the answer."),
			may("json", schema.Any, "The body, as JSON; sets the content type."),
			may("body", schema.String, "The body, as text."),
			may("headers", schema.MapOf(schema.String), "The headers of the answer."),
			may("abort", schema.Boolean, "Fail the request instead."),
			may("method", schema.String, "Only this HTTP method."),
		},
	}}}}
}
