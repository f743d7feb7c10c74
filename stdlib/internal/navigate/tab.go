package navigate

import (
	"context"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/pool"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func tabTool() interp.Tool {
	return interp.Tool{Name: "tab", Doc: "Opens, names and closes tabs. Steps go to a tab only inside `on`.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(openTab), schema.Action{
			Name: "create", Verbs: tool.Verb("openTab", "reference"), Effect: schema.Navigates,
			Doc:     "Opens a tab that shares the current browser's cookies and storage.",
			Example: `openTab "receipt", url: "/orders/1"`,
		}),
		interp.NewAction(adoptTab, schema.Action{
			Name: "adopt", Verbs: tool.Verb("adoptTab", "reference"), Effect: schema.Navigates,
			Doc:     "Waits for a popup, or under --connect for one of the person's tabs, and names it.",
			Example: `adoptTab "consent", url: "/oauth"`,
		}),
		interp.NewAction(closeTab, schema.Action{
			Name: "close", Verbs: tool.Verb("closeTab", "reference"), Effect: schema.Navigates,
			Doc:     "Closes a named tab. One that was adopted from a person is only let go of.",
			Example: "openTab \"help\"\ncloseTab \"help\"",
		}),
		interp.NewAction(renameTab, schema.Action{
			Name: "rename", Effect: schema.Local,
			Doc:     "Gives a tab another name.",
			Example: "openTab \"help\"\ntab.rename reference: \"help\", newReference: \"manual\"",
		}),
		interp.NewAction(switchTab, schema.Action{
			Name:    "switch",
			Doc:     "Brings a tab to the front. It does not change where steps go.",
			Example: "openTab \"help\"\ntab.switch reference: \"help\"",
		}),
		interp.NewAction(listTabs, schema.Action{
			Name: "list", Effect: schema.Looks, Result: interp.ResultOf[[]listedTab](),
			Doc:     "Lists the run's tabs.",
			Example: "let tabs = tab.list",
		}),
	}}
}

type newNameArgs struct {
	Reference string `is:"required newPage" doc:"The name by which [on] finds the tab."`
}

type openArgs struct {
	newNameArgs
	URL *string `is:"url" doc:"The page to open in it."`
	statusArgs
}

func openTab(ctx context.Context, call *interp.Call, current *page.Tab, args openArgs) (interp.Answer, error) {
	var address string
	if args.URL != nil {
		var err error
		address, err = call.Address(ctx, *args.URL)
		if err != nil {
			return interp.Done(err)
		}
	}
	tab, err := current.Context().NewTab(ctx)
	if err != nil {
		return interp.Done(err)
	}
	if err := call.NamePage(args.Reference, tab); err != nil {
		_ = tab.Close(ctx) // The name is what the step failed on.
		return interp.Done(err)
	}
	if address != "" {
		return args.loaded(call, tab, tab.Goto(ctx, address))
	}
	return interp.Done(nil)
}

type adoptArgs struct {
	newNameArgs
	URL   string `doc:"A part of its address."`
	Title string `doc:"A part of its title."`
}

func adoptTab(ctx context.Context, call *interp.Call, args adoptArgs) (interp.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, call.TargetTimeout())
	defer cancel()
	tab, err := awaitTab(ctx, call, page.Popup{URL: args.URL, Title: args.Title})
	if err == nil {
		err = call.NamePage(args.Reference, tab)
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
			briefly := wanted
			briefly.Within = lookAgain
			popup, err := awaitPopup(ctx, call, briefly)
			if fault.CodeOf(err) != fault.NotFound {
				return popup, err
			}
			missing = err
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

type nameArgs struct {
	Reference string `is:"required knownPage" doc:"The tab's name."`
}

func closeTab(ctx context.Context, call *interp.Call, args nameArgs) (interp.Answer, error) {
	name := args.Reference
	tab, err := page.TabOf(call.PageNamed(ctx, name))
	if err == nil {
		err = tab.Close(ctx)
	}
	if err == nil {
		call.ForgetPage(name)
	}
	return interp.Done(err)
}

type renameArgs struct {
	nameArgs
	NewReference string `is:"required newPage" doc:"Its new name."`
}

func renameTab(ctx context.Context, call *interp.Call, args renameArgs) (interp.Answer, error) {
	name := args.Reference
	page, err := call.PageNamed(ctx, name)
	if err == nil {
		err = call.NamePage(args.NewReference, page)
	}
	if err == nil {
		call.ForgetPage(name)
	}
	return interp.Done(err)
}

func switchTab(ctx context.Context, call *interp.Call, args nameArgs) (interp.Answer, error) {
	tab, err := page.TabOf(call.PageNamed(ctx, args.Reference))
	if err == nil {
		err = tab.Err()
	}
	if err == nil {
		err = tab.Activate(ctx)
	}
	return interp.Done(err)
}

type listedTab struct {
	Reference string `json:"reference"`
	location
}

func listTabs(ctx context.Context, call *interp.Call, _ struct{}) (interp.Answer, error) {
	list := []listedTab{}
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
		list = append(list, listedTab{named.name, location{address, title}})
	}
	return interp.Gives(list, nil)
}
