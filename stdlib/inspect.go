package stdlib

import (
	"context"

	"seq/interp"
	"seq/interp/browser"
	"seq/lang/schema"
)

// Inspect runs JavaScript and looks into a program.
func (library) Inspect() interp.Tool {
	const paused = "breakpoint.await url: \"cart.js\", lineNumber: 12\n"
	search := schema.Params{
		may("caseSensitive", schema.Boolean, "Mind the case."),
		may("urlFilter", schema.String, "Only scripts whose address matches this regex."),
		preset("limit", schema.Number, 100.0, "The most matches to show."),
	}
	return interp.Tool{Name: "inspect", Doc: "Runs JavaScript, and looks into a program.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "evaluateExpression", Verbs: verb("eval", "expression"), Settles: true, Devharness: true, Result: schema.Any,
			Doc: "Runs JavaScript in the page, and gives the value of its last expression.", Example: "eval js`window.scrollTo(0, 0)`",
			Params: schema.Params{
				holding(schema.Script, need("expression", schema.String, "The code.")),
				preset("awaitPromise", schema.Boolean, true, "Wait for a promise, and give what it resolves to."),
				may("callFrameId", schema.String, "Run it among the variables of this frame of a paused program. An id from an earlier pause means the top frame."),
			},
		}, Run: onTab(evaluate)},
		{Action: schema.Action{
			Name: "getCallStack", Effect: schema.Looks, Devharness: true,
			Doc: "Shows the call stack of a paused program. `breakpoint.await` gives it as a value.", Example: paused + `inspect.getCallStack`,
		}},
		{Action: schema.Action{
			Name: "getVariables", Effect: schema.Looks, Devharness: true,
			Doc: "Shows the variables of a paused program. `eval` with `callFrameId` gives one as a value.", Example: paused + `inspect.getVariables`,
			Params: schema.Params{
				may("callFrameId", schema.String, "The frame. Without it, or with an id from an earlier pause, the top one."),
				may("includeGlobal", schema.Boolean, "Show the global variables too."),
				may("filter", schema.String, "Only names that match this regex."),
				preset("expandObjects", schema.Boolean, true, "Show what objects hold."),
				preset("maxDepth", schema.Number, 2.0, "How far into objects to look."),
				may("maxTokens", schema.Number, "Cut the output at about four characters for each."),
			},
		}},
		{Action: schema.Action{
			Name: "searchCode", Effect: schema.Looks, Devharness: true,
			Doc: "Shows the lines of the loaded scripts that match.", Example: `inspect.searchCode pattern: "fetch\\("`,
			Params: append(schema.Params{need("pattern", schema.String, "What to look for."), preset("isRegex", schema.Boolean, true, "Take the pattern as a regex.")}, search...),
		}},
		{Action: schema.Action{
			Name: "searchFunctions", Effect: schema.Looks, Devharness: true,
			Doc: "Shows where the loaded scripts define a function.", Example: `inspect.searchFunctions functionName: "total"`,
			Params: append(schema.Params{need("functionName", schema.String, "Its name.")}, search...),
		}},
	}}
}

func evaluate(ctx context.Context, call *interp.Call, tab *browser.Tab) (interp.Answer, error) {
	script := call.Script("expression")
	return interp.Gives(tab.Execute(ctx, script.Code, scriptArgs(script)))
}
