package debugger

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"seq/interp"
	v8 "seq/interp/engine/cdp/debugger"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/jsregex"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func inspectTool() interp.Tool {
	return interp.Tool{Name: "inspect", Doc: "Runs JavaScript, and looks into a program.", Actions: []interp.Action{
		interp.NewAction(onProgram(evaluate), schema.Action{
			Name: "evaluateExpression", Verbs: tool.Verb("eval", "expression"), Settles: true, Result: schema.Any,
			Doc:     "Runs JavaScript in the page, and gives the value of its last expression.",
			Example: "eval js`window.scrollTo(0, 0)`",
		}),
		interp.NewAction(debugging(showCallStack), schema.Action{
			Name: "getCallStack", ChromiumOnly: true, Effect: schema.Looks,
			Doc:     "Shows the call stack of a paused program. `breakpoint.await` gives it as a value.",
			Example: "breakpoint.await url: \"cart.js\", lineNumber: 12\ninspect.getCallStack",
		}),
		interp.NewAction(debugging(showVariables), schema.Action{
			Name: "getVariables", ChromiumOnly: true, Effect: schema.Looks,
			Doc:     "Shows the variables of a paused program. `eval` with `callFrameId` gives one as a value.",
			Example: "breakpoint.await url: \"cart.js\", lineNumber: 12\ninspect.getVariables",
		}),
		interp.NewAction(debugging(searchCode), schema.Action{
			Name: "searchCode", ChromiumOnly: true, Effect: schema.Looks,
			Doc:     "Shows the lines of the loaded scripts that match.",
			Example: `inspect.searchCode pattern: "fetch\\("`,
		}),
		interp.NewAction(debugging(searchFunctions), schema.Action{
			Name: "searchFunctions", ChromiumOnly: true, Effect: schema.Looks,
			Doc:     "Shows where the loaded scripts define a function.",
			Example: `inspect.searchFunctions functionName: "total"`,
		}),
	}}
}

type evalArgs struct {
	Expression   value.Script `is:"required" doc:"The code."`
	AwaitPromise bool         `default:"true" doc:"Wait for a promise, and give what it resolves to."`
	CallFrameID  *string      `doc:"Run it among the variables of this paused frame. An id from an earlier pause means the top frame."`
}

func evaluate(ctx context.Context, call *interp.Call, p program, args evalArgs) (interp.Answer, error) {
	script, awaits := args.Expression, args.AwaitPromise
	frame := args.CallFrameID
	if tab, ok := p.(*page.Tab); ok && frame == nil && !tab.IsPaused() {
		script.Code = sharingDeclarations(script.Code)
		if awaits {
			script.KeepUndefined, script.DropValue = true, script.Exact && !call.ResultKept()
			result, err := tab.Act(ctx, script)
			return interp.GivesOfScript(call, result, err)
		}
		return interp.Gives(tab.Scripts.Start(ctx, script.Code, page.ScriptArgs(script)))
	}
	d, err := startDebugger(ctx, p)
	if err != nil {
		return interp.Done(err)
	}
	return interp.Gives(page.EvaluateBy(ctx, d, script, frame, awaits))
}

func showCallStack(_ context.Context, call *interp.Call, d *v8.Debugger, _ struct{}) (interp.Answer, error) {
	pause, err := d.Paused()
	if err != nil {
		return interp.Done(err)
	}
	for _, frame := range pause.Stack {
		call.Log(frame.String() + ", callFrameId " + frame.ID)
	}
	return interp.Done(nil)
}

type variablesArgs struct {
	CallFrameID   string `doc:"The frame. Without it, or with an id from an earlier pause, the top one."`
	IncludeGlobal bool   `doc:"Show the global variables too."`
	Filter        string `doc:"Only names that match this regex."`
	ExpandObjects bool   `default:"true" doc:"Show what objects hold."`
	MaxDepth      int    `default:"2" min:"0" max:"10" doc:"How far into objects to look."`
	MaxTokens     int    `doc:"Cut the output at about four characters for each."`
}

func showVariables(ctx context.Context, call *interp.Call, d *v8.Debugger, args variablesArgs) (interp.Answer, error) {
	pause, err := d.Paused()
	filter, badFilter := tool.Regex(args.Filter, "i")
	if err := cmp.Or(err, badFilter); err != nil {
		return interp.Done(err)
	}
	depth, room := args.MaxDepth, 4*cmp.Or(args.MaxTokens, 10_000)
	if !args.ExpandObjects {
		depth = 0
	}
	variables, err := pause.Variables(ctx, pause.Frame(args.CallFrameID), depth, func(scope, name string) bool {
		return (scope != "global" || args.IncludeGlobal) && finds(filter, name)
	})
	for i, v := range variables {
		line := v.Scope + " " + v.Name + " = " + v.Value
		room -= len(line)
		if room < 0 {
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

type matchArgs struct {
	CaseSensitive bool   `doc:"Mind the case."`
	URLFilter     string `doc:"Only scripts whose address matches this regex."`
	Limit         int    `default:"100" doc:"The most matches to show."`
}

type codeArgs struct {
	Pattern string `is:"required" doc:"What to look for."`
	IsRegex bool   `default:"true" doc:"Take the pattern as a regex."`
	matchArgs
}

func searchCode(ctx context.Context, call *interp.Call, d *v8.Debugger, args codeArgs) (interp.Answer, error) {
	source := args.Pattern
	if !args.IsRegex {
		source = regexp.QuoteMeta(source)
	}
	return interp.Done(args.showMatches(ctx, call, d, source))
}

type functionArgs struct {
	FunctionName string `is:"required" doc:"Its name."`
	matchArgs
}

func searchFunctions(ctx context.Context, call *interp.Call, d *v8.Debugger, args functionArgs) (interp.Answer, error) {
	const forms = `\bfunction[\s*]+NAME\s*\(|` +
		`(?<![\w$])NAME\s*[=:]\s*(?:async\s*)?(?:function\b|\([^)]*\)\s*=>|[\w$]+\s*=>)|` +
		`(?<![\w$.])NAME\s*\([^()]*\)\s*\{`
	return interp.Done(args.showMatches(ctx, call, d, strings.ReplaceAll(forms, "NAME", regexp.QuoteMeta(args.FunctionName))))
}

func (args matchArgs) showMatches(ctx context.Context, call *interp.Call, d *v8.Debugger, source string) error {
	flags := "i"
	if args.CaseSensitive {
		flags = ""
	}
	pattern, err := tool.Regex(source, flags)
	addresses, badFilter := tool.Regex(args.URLFilter, "")
	if err := cmp.Or(err, badFilter); err != nil {
		return err
	}
	lines, err := d.Sources(ctx, func(address string) bool { return finds(addresses, address) })
	for left := args.Limit; len(lines) > 0 && left > 0 && err == nil; lines = lines[1:] {
		var found []string
		found, err = pattern.Find(lines[0].Text)
		if found != nil {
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
