package stdlib

import (
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
)

// Navigate moves a tab between pages.
func (library) Navigate() interp.Tool {
	waitUntil := preset("waitUntil", schema.Enum("load", "domcontentloaded", "networkidle0", "networkidle2"), "load", "How far the page must have loaded.")
	return interp.Tool{Name: "navigate", Doc: "Moves a tab between pages.", Actions: []interp.Action{
		{Run: onTab(goTo), Action: schema.Action{
			Name: "goto", Verbs: verb("goto", "url"), Effect: schema.Navigates,
			Doc:     "Opens a page. A relative URL resolves against the base URL, else `start`, else the current page.",
			Example: `goto "/cart"`,
			Params:  schema.Params{holding(schema.URL, need("url", schema.String, "The page to open.")), waitUntil, pageStatusParam},
		}},
		{Run: onTab(reload), Action: schema.Action{
			Name: "reload", Verbs: verb("reload"), Effect: schema.Navigates, Settles: true,
			Doc: "Loads the current page again.", Example: `reload`,
			Params: schema.Params{waitUntil, may("ignoreCache", schema.Boolean, "Fetch everything afresh."), pageStatusParam},
		}},
		{Run: traverse(-1), Action: schema.Action{
			Name: "back", Verbs: verb("back"), Effect: schema.Navigates, Settles: true,
			Doc: "Goes one entry back in the tab's history.", Example: `back`,
		}},
		{Run: traverse(1), Action: schema.Action{
			Name: "forward", Verbs: verb("forward"), Effect: schema.Navigates, Settles: true,
			Doc: "Goes one entry forward in the tab's history.", Example: `forward`,
		}},
		{Run: onTab(pageInfo), Action: schema.Action{
			Name: "info", Effect: schema.Looks, Settles: true,
			Doc: "Gives the current page's address and title.", Example: `let page = navigate.info`,
			Result: schema.Record(field("url", schema.String, ""), field("title", schema.String, "")),
		}},
	}}
}

func loadState(call *interp.Call) page.LoadState {
	return page.LoadState(call.Args.String("waitUntil"))
}

func goTo(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	address, err := call.URL(ctx, "url")
	if err == nil {
		err = tab.Navigate(ctx, address, loadState(call))
	}
	return loaded(call, tab, err)
}

var pageStatusParam = may("status", schema.StatusType, `The page's HTTP status: a number, a list, or "any". Without it, 400 and above fail.`)

// loaded answers for a step that has opened a page, unless that is an error page which the step did not ask for.
func loaded(call *interp.Call, tab *page.Tab, err error) (interp.Answer, error) {
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(call.CheckStatus(call.Settings().Guards.ErrorPage, fault.NavigationFailed, tab.URL(), tab.Status()))
}

func reload(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	return loaded(call, tab, tab.Reload(ctx, call.Args.Bool("ignoreCache"), loadState(call)))
}

func traverse(by int) interp.Behaviour {
	return onTab(func(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
		moved, err := tab.Traverse(ctx, by)
		if err == nil && !moved {
			nowhere := fault.New(fault.NavigationFailed, "the tab's history has no page to go %s to", call.Action.Name).
				WithNext("Check that an earlier step really opened another page in this tab.")
			err = call.Guard(call.Settings().Guards.ErrorPage, nowhere)
		}
		return interp.Done(err)
	})
}

func pageInfo(ctx context.Context, _ *interp.Call, tab *page.Tab) (interp.Answer, error) {
	address, title, err := tab.Location(ctx)
	return interp.Gives(value.NewObject().Set("url", address).Set("title", title), err)
}
