package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

var responseType = schema.Record(
	field("ok", schema.Boolean, "Whether the status is 200 to 299."),
	field("status", schema.Number, ""),
	field("statusText", schema.String, ""),
	field("headers", schema.MapOf(schema.String), "With names in lower case."),
	field("body", schema.Any, "Parsed if it is JSON, else the text."),
	field("text", schema.String, "The body as it came."),
	field("url", schema.String, "The address that answered."),
	field("durationMs", schema.Number, ""),
)

// Request sends an HTTP request.
func (library) Request() interp.Tool {
	return interp.Tool{Name: "request", Doc: "Sends an HTTP request.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("request", "url"), Settles: true, Devharness: true, Result: responseType,
		Doc:     "Sends an HTTP request and follows redirects. An error status is a result, not a failure.",
		Example: `let reply = request "/api/orders", method: "POST", json: {item: "Lamp"}`,
		Params: schema.Params{
			holding(schema.URL, need("url", schema.String, "Where to send it.")),
			preset("method", schema.Enum("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"), "GET", "The HTTP method."),
			may("headers", schema.MapOf(schema.String), "Headers to send."),
			may("body", schema.String, "The body, as text."),
			ours(may("json", schema.Any, "The body, as JSON; sets the content type.")),
			preset("destination", schema.Enum("browser", "node"), "node", "Who sends it: the page, with its cookies, or seq itself, with none."),
			may("timeoutMs", schema.Number, "devharness's name for `timeout`."),
		},
	}}}}
}
