package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

var consoleMessageType = schema.Record(
	field("id", schema.String, "For `console.get`."),
	field("type", schema.String, "error, warning, info, log or debug. An uncaught exception is an error."),
	field("text", schema.String, ""),
	field("url", schema.String, "The script or page that it came from."),
	field("line", schema.Number, "From 1; 0 if it is not known."),
)

// Console reads what a page has logged.
func (library) Console() interp.Tool {
	messages := schema.ListOf(consoleMessageType)
	level := may("type", schema.String, "Only this type: error, warning, info, log or debug.")
	limit, offset := preset("limit", schema.Number, 100.0, "The most to give."), may("offset", schema.Number, "How many to pass over first.")
	return interp.Tool{Name: "console", Doc: "Reads what a page has logged. The log lasts across navigations.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "list", Effect: schema.Looks, Settles: true, Devharness: true, Result: messages,
			Doc: "Gives the messages, oldest first.", Example: "let errors = console.list type: \"error\"\nexpect len(errors) == 0",
			Params: schema.Params{level, limit, offset},
		}},
		{Action: schema.Action{
			Name: "recent", Effect: schema.Looks, Settles: true, Devharness: true, Result: messages,
			Doc: "Gives the last messages.", Example: `let last = console.recent count: 1`,
			Params: schema.Params{level, preset("count", schema.Number, 50.0, "How many.")},
		}},
		{Action: schema.Action{
			Name: "search", Effect: schema.Looks, Settles: true, Devharness: true, Result: messages,
			Doc: "Gives the messages whose text matches.", Example: `let found = console.search pattern: "deprecated", flags: "i"`,
			Params: schema.Params{holding(schema.RegexSource, need("pattern", schema.String, "A regex.")), may("flags", schema.String, "The regex's flags."), level, limit, offset},
		}},
		{Action: schema.Action{
			Name: "get", Effect: schema.Looks, Devharness: true, Result: consoleMessageType,
			Doc: "Gives one message, with the objects in it written out.", Example: "let all = console.list\nlet first = console.get id: all[0].id",
			Params: schema.Params{
				need("id", schema.String, "Its id, from this run."),
				may("textOffset", schema.Number, "Leave out this many characters."),
				may("textLimit", schema.Number, "Give at most this many characters."),
				may("argsIndex", schema.Number, "Only this argument of the call, from 0."),
				may("full", schema.Boolean, "Accepted for devharness. seq gives the whole text unless told otherwise."),
			},
		}},
		{Action: schema.Action{
			Name: "clear", Effect: schema.Looks, Settles: true, Devharness: true,
			Doc: "Hides the messages so far from the steps that follow. A failure's report still has them.", Example: `console.clear`, Params: schema.Params{reasonParam},
		}},
		{Action: schema.Action{
			Name: "setObjectDepth", Effect: schema.Local, Devharness: true,
			Doc: "Sets how far `console.get` looks into objects.", Example: `console.setObjectDepth depth: 4`,
			Params: schema.Params{need("depth", schema.Number, "From 1 to 10; it starts at 2.")},
		}},
		{Action: schema.Action{
			Name: "issues", Effect: schema.Looks, Settles: true,
			Doc:     "Gives the problems that the browser itself found in the current page, such as a blocked script or a refused cookie.",
			Example: "let blocked = console.issues kind: \"csp\"\nexpect len(blocked) == 0",
			Params:  schema.Params{may("kind", schema.Enum("csp", "cors", "mixed-content", "cookie", "deprecation", "other"), "Only this kind."), limit, offset},
			Result: schema.ListOf(schema.Record(
				field("kind", schema.String, "csp, cors, mixed-content, cookie, deprecation or other."),
				field("message", schema.String, ""), field("url", schema.String, "What it is about, if that has an address."),
			)),
		}},
	}}
}
