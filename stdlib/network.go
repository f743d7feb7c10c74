package stdlib

import (
	"slices"

	"seq/interp"
	"seq/lang/schema"
)

var exchangeFields = []schema.Field{
	field("id", schema.String, "For `network.get`."),
	field("method", schema.String, ""),
	field("url", schema.String, ""),
	field("resourceType", schema.String, "document, script, stylesheet, image, font, fetch, xhr and so on."),
	field("status", schema.Number, "0 until there is an answer."),
	field("failure", schema.String, "Why it failed, or empty."),
	field("durationMs", schema.Number, ""),
	field("size", schema.Number, "Bytes on the wire."),
}

var networkPresets = schema.Enum("offline", "slow-3g", "fast-3g", "fast-4g", "online")

// Network reads a page's requests, and slows them.
func (library) Network() interp.Tool {
	exchanges := schema.ListOf(schema.Record(exchangeFields...))
	filters := schema.Params{
		may("resourceType", schema.String, "Only this type, such as fetch or image."),
		may("method", schema.String, "Only this HTTP method."),
		may("statusCode", schema.String, "Only this status, such as 404, or this class, such as 5xx."),
		preset("limit", schema.Number, 100.0, "The most to give."),
		may("offset", schema.Number, "How many to pass over first."),
	}
	return interp.Tool{Name: "network", Doc: "Reads a page's requests, and slows them. The log lasts across navigations.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "list", Effect: schema.Looks, Settles: true, Devharness: true, Result: exchanges, Params: filters,
			Doc: "Gives the page's requests, oldest first.", Example: "let broken = network.list statusCode: \"5xx\"\nexpect len(broken) == 0",
		}},
		{Action: schema.Action{
			Name: "search", Effect: schema.Looks, Settles: true, Devharness: true, Result: exchanges,
			Doc: "Gives the requests whose address matches.", Example: `let saves = network.search pattern: "/api/orders", method: "POST"`,
			Params: append(schema.Params{holding(schema.RegexSource, need("pattern", schema.String, "A regex.")), may("flags", schema.String, "The regex's flags.")}, filters...),
		}},
		{Action: schema.Action{
			Name: "get", Effect: schema.Looks, Devharness: true,
			Doc: "Gives one request with its headers, and with its bodies if asked.", Example: "let all = network.list\nlet first = network.get id: all[0].id, includeBody: true",
			Params: schema.Params{need("id", schema.String, "Its id, from this run."), may("includeBody", schema.Boolean, "Fetch the bodies."), revealParam},
			Result: schema.Record(append(slices.Clone(exchangeFields),
				field("requestHeaders", schema.MapOf(schema.String), "With names in lower case."),
				field("headers", schema.MapOf(schema.String), "Those of the response."),
				field("requestBody", schema.Any, "Parsed if it is JSON, else the text."),
				field("body", schema.Any, "The response's, parsed if it is JSON."),
				field("text", schema.String, "The response's body as it came."),
			)...),
		}},
		{Action: schema.Action{
			Name: "sockets", Effect: schema.Looks, Settles: true, Devharness: true,
			Doc: "Gives the WebSockets that the page has opened.", Example: `let sockets = network.sockets`,
			Result: schema.ListOf(schema.Record(
				field("url", schema.String, ""), field("open", schema.Boolean, ""), field("sent", schema.Number, "Messages."),
				field("received", schema.Number, "Messages."), field("failure", schema.String, "Why it broke, or empty."),
			)),
		}},
		{Action: schema.Action{
			Name: "disable", Effect: schema.Looks, Settles: true, Devharness: true,
			Doc: "Leaves the requests from now on out of `network.list` and `network.search`.", Example: `network.disable`,
		}},
		{Action: schema.Action{
			Name: "enable", Effect: schema.Looks, Settles: true, Devharness: true,
			Doc: "Ends `network.disable`.", Example: `network.enable`,
		}},
		{Action: schema.Action{
			Name: "setConditions", Devharness: true,
			Doc: "Slows the browser's network, or cuts it off.", Example: `network.setConditions preset: "slow-3g"`,
			Params: schema.Params{need("preset", networkPresets, "`online` ends the others.")},
		}},
	}}
}
