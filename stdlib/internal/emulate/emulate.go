// Package emulate holds the tools that set a page's surroundings: its device, its size, its clock and its first scripts.
package emulate

import (
	"context"

	"seq/interp"
	"seq/interp/page"
	"seq/interp/pool"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

// Tools returns this package's tools.
func Tools() []interp.Tool {
	return []interp.Tool{emulateTool(), viewportTool(), clockTool(), initScriptTool()}
}

func emulateTool() interp.Tool {
	action := interp.NewAction(tool.OnTab(emulate), schema.Action{
		Verbs:   tool.Verb("emulate"),
		Doc:     "Sets what is given, for all the browser's tabs, and leaves the rest as it is.",
		Example: `emulate colorScheme: "dark", locale: "de-DE"`,
	})
	for _, name := range action.Params.Names() {
		if name != "origins" {
			action.OneOf = append(action.OneOf, []string{name})
		}
	}
	return interp.Tool{Name: "emulate", Doc: "Changes what the page is told about its surroundings.", Actions: []interp.Action{action}}
}

type emulateArgs struct {
	pool.EmulationChange
	Clear bool `doc:"First take back all that steps have emulated."`
}

func emulate(ctx context.Context, call *interp.Call, tab *page.Tab, args emulateArgs) (_ interp.Answer, err error) {
	next := tab.Context().Emulation()
	if args.Clear {
		next, err = pool.Emulation(call.Settings().Emulate, call.Site())
	}
	if err == nil {
		next, err = args.Applied(next, call.Site())
	}
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(tab.Context().Emulate(ctx, next))
}
