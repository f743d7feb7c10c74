package stdlib

import (
	"context"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/pool"
	"seq/interp/value"
	"seq/lang/schema"
)

// Tab opens, names and closes tabs.
func (library) Tab() interp.Tool {
	newName := holding(schema.NewPage, need("reference", schema.String, "The name by which `on` finds the tab."))
	name := holding(schema.KnownPage, need("reference", schema.String, "The tab's name."))
	const opened = "openTab \"help\"\n"
	return interp.Tool{Name: "tab", Doc: "Opens, names and closes tabs. Steps go to a tab only inside `on`.", Actions: []interp.Action{
		{Run: onTab(openTab), Action: schema.Action{
			Name: "create", Verbs: verb("openTab", "reference"), Effect: schema.Navigates,
			Doc: "Opens a tab that shares the current browser's cookies and storage.", Example: `openTab "receipt", url: "/orders/1"`,
			Params: schema.Params{newName, holding(schema.URL, may("url", schema.String, "The page to open in it.")), pageStatusParam},
		}},
		{Run: adoptTab, Action: schema.Action{
			Name: "adopt", Verbs: verb("adoptTab", "reference"), Effect: schema.Navigates,
			Doc: "Waits for a popup, or under --connect for one of the person's tabs, and names it.", Example: `adoptTab "consent", url: "/oauth"`,
			Params: schema.Params{newName, may("url", schema.String, "A part of its address."), may("title", schema.String, "A part of its title.")},
		}},
		{Run: closeTab, Action: schema.Action{
			Name: "close", Verbs: verb("closeTab", "reference"), Effect: schema.Navigates,
			Doc: "Closes a named tab. One that was adopted from a person is only let go of.", Example: opened + `closeTab "help"`, Params: schema.Params{name},
		}},
		{Run: renameTab, Action: schema.Action{
			Name: "rename", Effect: schema.Local,
			Doc: "Gives a tab another name.", Example: opened + `tab.rename reference: "help", newReference: "manual"`,
			Params: schema.Params{name, holding(schema.NewPage, need("newReference", schema.String, "Its new name."))},
		}},
		{Run: switchTab, Action: schema.Action{
			Name: "switch",
			Doc:  "Brings a tab to the front. It does not change where steps go.", Example: opened + `tab.switch reference: "help"`, Params: schema.Params{name},
		}},
		{Run: listTabs, Action: schema.Action{
			Name: "list", Effect: schema.Looks,
			Doc: "Lists the run's tabs.", Example: `let tabs = tab.list`,
			Result: schema.ListOf(schema.Record(field("reference", schema.String, ""), field("url", schema.String, ""), field("title", schema.String, ""))),
		}},
	}}
}

func openTab(ctx context.Context, call *interp.Call, current *page.Tab) (interp.Answer, error) {
	var address string
	if call.Args.Has("url") {
		var err error
		if address, err = call.URL(ctx, "url"); err != nil {
			return interp.Done(err)
		}
	}
	tab, err := current.Context().NewTab(ctx)
	if err != nil {
		return interp.Done(err)
	}
	if err := call.NamePage(call.Args.String("reference"), tab); err != nil {
		_ = tab.Close(ctx) // The name is what the step failed on.
		return interp.Done(err)
	}
	if address != "" {
		return loaded(call, tab, tab.Goto(ctx, address))
	}
	return interp.Done(nil)
}

func adoptTab(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, call.Patience())
	defer cancel()
	tab, err := awaitTab(ctx, call, page.Popup{URL: call.Args.String("url"), Title: call.Args.String("title")})
	if err == nil {
		err = call.NamePage(call.Args.String("reference"), tab)
	}
	return interp.Done(err)
}

// awaitTab prefers a popup of the run's own to a tab of the person whose browser it shares.
func awaitTab(ctx context.Context, call *interp.Call, wanted page.Popup) (*page.Tab, error) {
	browsers, spec := call.Browsers()
	adopter, canAdopt := browsers.(pool.Adopter)
	if !canAdopt || !adopter.Connects() {
		return awaitPopup(ctx, call, wanted)
	}
	for {
		// Without a page of its own yet, the run has no popup to wait for.
		missing := error(fault.New(fault.NotFound, "the browser has no such tab").
			WithNext("Give a part of its `url` or `title`; `seq status` (over MCP, `browser_status`) lists the tabs."))
		if call.OnOpenPage() {
			briefly, cancel := context.WithTimeout(ctx, lookAgain)
			popup, err := awaitPopup(briefly, call, wanted)
			cancel()
			if fault.CodeOf(err) == fault.StepTimeout && ctx.Err() == nil {
				return awaitPopup(ctx, call, wanted) // There is one, and its page is on the way.
			}
			if missing = err; fault.CodeOf(err) != fault.NotFound {
				return popup, err
			}
		}
		adopted, err := adopter.Adopt(ctx, wanted, spec)
		if adopted != nil || err != nil && ctx.Err() == nil {
			return adopted, err
		}
		if call.Pause(ctx, lookAgain) != nil {
			return nil, missing
		}
	}
}

// lookAgain is the pause between looks at a person's tabs, whose changes nobody announces to us.
const lookAgain = 100 * time.Millisecond

func awaitPopup(ctx context.Context, call *interp.Call, wanted page.Popup) (*page.Tab, error) {
	current, err := page.TabOf(call.Look(ctx))
	if err != nil {
		return nil, err
	}
	wanted.Except = []*page.Tab{current}
	for _, named := range namedTabs(ctx, call) {
		wanted.Except = append(wanted.Except, named.tab)
	}
	return current.Context().AwaitPopup(ctx, wanted)
}

type namedTab struct {
	name string
	tab  *page.Tab
}

// namedTabs lists the run's tabs; its own, which has no name, comes first.
func namedTabs(ctx context.Context, call *interp.Call) []namedTab {
	var tabs []namedTab
	for _, name := range append([]string{""}, call.PageNames()...) {
		if !call.HasPage(name) {
			continue
		}
		if tab, err := page.TabOf(call.PageNamed(ctx, name)); err == nil {
			tabs = append(tabs, namedTab{name, tab})
		}
	}
	return tabs
}

func closeTab(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	name := call.Args.String("reference")
	tab, err := page.TabOf(call.PageNamed(ctx, name))
	if err == nil {
		err = tab.Close(ctx)
	}
	if err == nil {
		call.ForgetPage(name)
	}
	return interp.Done(err)
}

func renameTab(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	name := call.Args.String("reference")
	page, err := call.PageNamed(ctx, name)
	if err == nil {
		err = call.NamePage(call.Args.String("newReference"), page)
	}
	if err == nil {
		call.ForgetPage(name)
	}
	return interp.Done(err)
}

func switchTab(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	tab, err := page.TabOf(call.PageNamed(ctx, call.Args.String("reference")))
	if err == nil {
		err = tab.Err()
	}
	if err == nil {
		err = tab.Activate(ctx)
	}
	return interp.Done(err)
}

func listTabs(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	list := []value.Value{}
	for _, named := range namedTabs(ctx, call) {
		address, title, err := named.tab.Location(ctx)
		switch fault.CodeOf(err) {
		case "":
		case fault.TabGone:
			continue
		case fault.DialogOpen, fault.Paused:
			address = named.tab.URL()
		default:
			return interp.Done(err)
		}
		list = append(list, value.NewObject().Set("reference", named.name).Set("url", address).Set("title", title))
	}
	return interp.Gives(list, nil)
}
