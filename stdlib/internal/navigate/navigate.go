// Package navigate holds the tools that move between pages and tabs.
package navigate

import (
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

// Tools returns this package's tools.
func Tools() []interp.Tool { return []interp.Tool{navigateTool(), tabTool()} }

func navigateTool() interp.Tool {
	return interp.Tool{Name: "navigate", Doc: "Moves a tab between pages.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(goTo), schema.Action{
			Name: "goto", Verbs: tool.Verb("goto", "url"), Effect: schema.Navigates, Settles: true,
			Doc:     "Opens a page. A relative URL resolves against the base URL, else `start`, else the current page.",
			Example: `goto "/cart"`,
		}),
		interp.NewAction(tool.OnTab(reload), schema.Action{
			Name: "reload", Verbs: tool.Verb("reload"), Effect: schema.Navigates, Settles: true,
			Doc:     "Loads the current page again.",
			Example: "reload",
		}),
		interp.NewAction(traverse(-1), schema.Action{
			Name: "back", Verbs: tool.Verb("back"), Effect: schema.Navigates, Settles: true,
			Doc:     "Goes one entry back in the tab's history.",
			Example: "back",
		}),
		interp.NewAction(traverse(1), schema.Action{
			Name: "forward", Verbs: tool.Verb("forward"), Effect: schema.Navigates, Settles: true,
			Doc:     "Goes one entry forward in the tab's history.",
			Example: "forward",
		}),
		interp.NewAction(tool.OnTab(pageInfo), schema.Action{
			Name: "info", Effect: schema.Looks, Settles: true, Result: interp.ResultOf[location](),
			Doc:     "Gives the current page's address and title.",
			Example: "let page = navigate.info",
		}),
	}}
}

type loadArgs struct {
	WaitUntil page.LoadState `enum:"load domcontentloaded networkidle0 networkidle2" default:"load" doc:"How far the page must have loaded."`
}

type statusArgs struct {
	Status tool.Status `doc:"The page's HTTP status: a number, a list, or \"any\". Without it, 400 and above fail."`
}

type gotoArgs struct {
	URL string `is:"required url" doc:"The page to open."`
	loadArgs
	statusArgs
}

func goTo(ctx context.Context, call *interp.Call, tab *page.Tab, args gotoArgs) (interp.Answer, error) {
	address, err := call.Address(ctx, args.URL)
	if err == nil {
		err = tab.Navigator.Navigate(ctx, address, args.WaitUntil)
	}
	return args.loaded(call, tab, err)
}

// loaded answers for a step that has opened a page, unless that is an error page which the step did not ask for.
func (args statusArgs) loaded(call *interp.Call, tab *page.Tab, err error) (interp.Answer, error) {
	if err != nil {
		return interp.Done(err)
	}
	level := call.Settings().Guards.ErrorPage
	return interp.Done(call.CheckStatus(level, fault.NavigationFailed, tab.URL(), tab.Status(), args.Status.Value))
}

type reloadArgs struct {
	loadArgs
	IgnoreCache bool `doc:"Fetch everything afresh."`
	statusArgs
}

func reload(ctx context.Context, call *interp.Call, tab *page.Tab, args reloadArgs) (interp.Answer, error) {
	return args.loaded(call, tab, tab.Navigator.Reload(ctx, args.IgnoreCache, args.WaitUntil))
}

func traverse(by int) tool.Behaviour[struct{}] {
	return tool.OnTab(func(ctx context.Context, call *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
		moved, err := tab.Navigator.Traverse(ctx, by)
		if err == nil && !moved {
			nowhere := fault.New(fault.NavigationFailed, "the tab's history has no page to go %s to", call.Action.Name).
				WithNext("Check that an earlier step really opened another page in this tab.")
			err = call.Guard(call.Settings().Guards.ErrorPage, nowhere)
		}
		return interp.Done(err)
	})
}

type location struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

func pageInfo(ctx context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	address, title, err := tab.Location(ctx)
	return interp.Gives(location{address, title}, err)
}
