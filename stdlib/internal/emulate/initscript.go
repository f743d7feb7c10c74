package emulate

import (
	"cmp"
	"context"

	"seq/interp"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func initScriptTool() interp.Tool {
	return interp.Tool{Name: "initScript", Doc: "Runs JavaScript ahead of every page's own.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(addInitScript), schema.Action{
			Name: "add", Verbs: tool.Verb("initScript", "script"),
			Doc: "Runs JavaScript in each document that the browser loads from now on, frames and popups too, " +
				"before the document's own.",
			Example: "initScript js`window.featureFlags = { newCart: true }`",
		}),
		interp.NewAction(tool.OnTab(clearInitScripts), schema.Action{
			Name:    "clear",
			Doc:     "Removes the browser's init scripts. The open documents keep what those did.",
			Example: "initScript js`window.featureFlags = { newCart: true }`\ninitScript.clear",
		}),
	}}
}

// initScripts holds the ways to remove those of one browser.
type initScripts []func(context.Context) error

type scriptArgs struct {
	Script value.Script `is:"required" doc:"The code."`
}

func addInitScript(ctx context.Context, _ *interp.Call, tab *page.Tab, args scriptArgs) (interp.Answer, error) {
	script := args.Script
	remove, err := tab.Context().AddInitScript(ctx, page.InitScript{Code: script.Code, Args: page.ScriptArgs(script)})
	if added := page.Noted[initScripts](&tab.Context().Notes); remove != nil {
		*added = append(*added, remove)
	}
	return interp.Done(err)
}

func clearInitScripts(ctx context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	added := page.Noted[initScripts](&tab.Context().Notes)
	var errs []error
	for _, remove := range *added {
		errs = append(errs, remove(ctx))
	}
	*added = nil
	return interp.Done(cmp.Or(errs...))
}
