package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/jsregex"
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
			Name: "evaluateExpression", Verbs: verb("eval", "expression"), Settles: true, Result: schema.Any,
			Doc: "Runs JavaScript in the page, and gives the value of its last expression.", Example: "eval js`window.scrollTo(0, 0)`",
			Params: schema.Params{
				holding(schema.Script, need("expression", schema.String, "The code.")),
				preset("awaitPromise", schema.Boolean, true, "Wait for a promise, and give what it resolves to."),
				may("callFrameId", schema.String, "Run it among the variables of this frame of a paused program. An id from an earlier pause means the top frame."),
			},
		}, Run: onProgram(evaluate)},
		{Action: schema.Action{
			Name: "getCallStack", Effect: schema.Looks,
			Doc: "Shows the call stack of a paused program. `breakpoint.await` gives it as a value.", Example: paused + `inspect.getCallStack`,
		}, Run: debugging(showCallStack)},
		{Action: schema.Action{
			Name: "getVariables", Effect: schema.Looks,
			Doc: "Shows the variables of a paused program. `eval` with `callFrameId` gives one as a value.", Example: paused + `inspect.getVariables`,
			Params: schema.Params{
				may("callFrameId", schema.String, "The frame. Without it, or with an id from an earlier pause, the top one."),
				may("includeGlobal", schema.Boolean, "Show the global variables too."),
				may("filter", schema.String, "Only names that match this regex."),
				preset("expandObjects", schema.Boolean, true, "Show what objects hold."),
				preset("maxDepth", schema.Number, 2.0, "How far into objects to look."),
				may("maxTokens", schema.Number, "Cut the output at about four characters for each."),
			},
		}, Run: debugging(showVariables)},
		{Action: schema.Action{
			Name: "searchCode", Effect: schema.Looks,
			Doc: "Shows the lines of the loaded scripts that match.", Example: `inspect.searchCode pattern: "fetch\\("`,
			Params: append(schema.Params{need("pattern", schema.String, "What to look for."), preset("isRegex", schema.Boolean, true, "Take the pattern as a regex.")}, search...),
		}, Run: debugging(searchCode)},
		{Action: schema.Action{
			Name: "searchFunctions", Effect: schema.Looks,
			Doc: "Shows where the loaded scripts define a function.", Example: `inspect.searchFunctions functionName: "total"`,
			Params: append(schema.Params{need("functionName", schema.String, "Its name.")}, search...),
		}, Run: debugging(searchFunctions)},
	}}
}

func evaluate(ctx context.Context, call *interp.Call, p program) (interp.Answer, error) {
	script, awaits := call.Script("expression"), call.Args.Bool("awaitPromise")
	var frame *string
	if call.Args.Has("callFrameId") {
		frame = new(call.Args.String("callFrameId"))
	}
	if tab, ok := p.(*page.Tab); ok && frame == nil && !tab.StartedDebugger().IsPaused() {
		script.Code = sharingDeclarations(script.Code)
		if awaits {
			result, err := tab.Execute(ctx, script.Code, page.ScriptArgs(script))
			if err == nil && page.IsUndefined(result) {
				return interp.GivesUndefined(call)
			}
			return interp.Gives(result, err)
		}
		return interp.Gives(tab.Start(ctx, script.Code, page.ScriptArgs(script)))
	}
	d, err := p.Debugger(ctx)
	if err != nil {
		return interp.Done(err)
	}
	return interp.Gives(d.Evaluate(ctx, script.Code, page.ScriptArgs(script), frame, awaits))
}

func showCallStack(_ context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	pause, err := d.Paused()
	if err != nil {
		return interp.Done(err)
	}
	for _, frame := range pause.Stack {
		call.Log(frame.String() + ", callFrameId " + frame.ID)
	}
	return interp.Done(nil)
}

func showVariables(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	args := call.Args
	pause, err := d.Paused()
	filter, badFilter := regexOf(args.String("filter"), "i")
	if err = cmp.Or(err, badFilter, inRange(call, "maxDepth", 0, 10)); err != nil {
		return interp.Done(err)
	}
	depth, room := args.Int("maxDepth"), 4*cmp.Or(args.Int("maxTokens"), 10_000)
	if !args.Bool("expandObjects") {
		depth = 0
	}
	variables, err := pause.Variables(ctx, pause.Frame(args.String("callFrameId")), depth, func(scope, name string) bool {
		return (scope != "global" || args.Bool("includeGlobal")) && finds(filter, name)
	})
	for i, v := range variables {
		line := v.Scope + " " + v.Name + " = " + v.Value
		if room -= len(line); room < 0 {
			call.Log(fmt.Sprintf("and %d more; narrow them with `filter` or `maxDepth`", len(variables)-i))
			break
		}
		call.Log(line)
	}
	return interp.Done(err)
}

// finds is for what is only shown, where a regex that runs out of time may count as a miss.
func finds(regex *jsregex.Regex, text string) bool {
	found, _ := regex.Matches(text)
	return found
}

func searchCode(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	source := call.Args.String("pattern")
	if !call.Args.Bool("isRegex") {
		source = regexp.QuoteMeta(source)
	}
	return interp.Done(showMatches(ctx, call, d, source))
}

func searchFunctions(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	const forms = `\bfunction[\s*]+NAME\s*\(|(?<![\w$])NAME\s*[=:]\s*(?:async\s*)?(?:function\b|\([^)]*\)\s*=>|[\w$]+\s*=>)|(?<![\w$.])NAME\s*\([^()]*\)\s*\{`
	return interp.Done(showMatches(ctx, call, d, strings.ReplaceAll(forms, "NAME", regexp.QuoteMeta(call.Args.String("functionName")))))
}

func showMatches(ctx context.Context, call *interp.Call, d *page.Debugger, source string) error {
	flags := "i"
	if call.Args.Bool("caseSensitive") {
		flags = ""
	}
	pattern, err := regexOf(source, flags)
	addresses, badFilter := regexOf(call.Args.String("urlFilter"), "")
	if err = cmp.Or(err, badFilter); err != nil {
		return err
	}
	lines, err := d.Sources(ctx, func(address string) bool { return finds(addresses, address) })
	for left := call.Args.Int("limit"); len(lines) > 0 && left > 0 && err == nil; lines = lines[1:] {
		var found []string
		if found, err = pattern.Find(lines[0].Text); found != nil {
			left--
			call.Log(fmt.Sprintf("%s:%d: %s", lines[0].URL, lines[0].Number, around(call.Mask(lines[0].Text), found[0])))
		}
		err = cmp.Or(err, ctx.Err())
	}
	return err
}

// around cuts a minified line down to a match and its neighbours.
func around(line, match string) string {
	const margin = 100
	at := max(0, strings.Index(line, match))
	return strings.ToValidUTF8(strings.TrimSpace(line[max(0, at-margin):min(len(line), at+2*margin)]), "")
}
