package stdlib

import (
	"cmp"
	"context"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
)

// InitScript runs JavaScript ahead of every page's own.
func (library) InitScript() interp.Tool {
	const example = "initScript js`window.featureFlags = { newCart: true }`"
	return interp.Tool{Name: "initScript", Doc: "Runs JavaScript ahead of every page's own.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "add", Verbs: verb("initScript", "script"), Example: example,
			Doc:    "Runs JavaScript in each document that the browser loads from now on, frames and popups too, before the document's own.",
			Params: schema.Params{holding(schema.Script, need("script", schema.String, "The code."))},
		}, Run: onTab(addInitScript)},
		{Action: schema.Action{
			Name: "clear", Doc: "Removes the browser's init scripts. The open documents keep what those did.", Example: example + "\ninitScript.clear",
		}, Run: onTab(clearInitScripts)},
	}}
}

// initScripts holds the ways to remove those of one browser.
type initScripts []func(context.Context) error

func addInitScript(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	script := call.Script("script")
	remove, err := tab.Context().AddInitScript(ctx, page.InitScript{Code: script.Code, Args: page.ScriptArgs(script)})
	if added := page.Noted[initScripts](&tab.Context().Notes); remove != nil {
		*added = append(*added, remove)
	}
	return interp.Done(err)
}

func clearInitScripts(ctx context.Context, _ *interp.Call, tab *page.Tab) (interp.Answer, error) {
	added := page.Noted[initScripts](&tab.Context().Notes)
	var errs []error
	for _, remove := range *added {
		errs = append(errs, remove(ctx))
	}
	*added = nil
	return interp.Done(cmp.Or(errs...))
}
