package inspect

import (
	"context"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/outline"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func expectTreeTool() interp.Tool {
	return interp.Tool{Name: "expectTree", Doc: "Waits until a target holds an outline of roles and names.", Actions: []interp.Action{
		interp.NewAction(expectTree, schema.Action{
			Verbs: tool.Verb("expectTree", "selector", "outline"), Effect: schema.Looks, Asserts: true, Waits: true,
			Doc:     "Waits until a target holds an outline of roles and names. The page may have more, but not in another order.",
			Example: `expectTree navigation(), '- link "Home"'`,
		}),
	}}
}

type treeArgs struct {
	Selector locator.Locator `is:"required" doc:"The part of the page."`
	Outline  string          `is:"required outline" doc:"YAML in the format of Playwright's aria snapshots."`
}

func expectTree(ctx context.Context, call *interp.Call, args treeArgs) (interp.Answer, error) {
	target, source := args.Selector, args.Outline
	wanted, err := outline.Parse(source)
	if err != nil {
		return interp.Done(fault.New(fault.BadArgs, "%w", err))
	}
	look := func(ctx context.Context, given interp.Page) error {
		tab, err := page.TabOf(given, nil)
		if err != nil {
			return err
		}
		var nodes []outline.Node
		matches, err := tab.Inspector.Tree(ctx, target, &nodes)
		if err != nil {
			return err
		}
		call.WarnIfSeveral(target, matches)
		line := wanted.Missing(nodes)
		if line == 0 {
			return nil
		}
		const mostLines = 60
		entries, found := strings.Split(source, "\n"), outline.Lines(nodes)
		if len(found) > mostLines {
			found = append(found[:mostLines], "…")
		}
		entry := strings.TrimSpace(entries[min(line, len(entries))-1])
		return fault.New(fault.AssertFailed, "%v differs from the outline at its line %d, `%s`", target, line, entry).
			WithFound(found...).WithNext("Names and texts must be whole, or regexes, and entries in the page's order and nesting.")
	}
	// An outline that allows nothing more could hold only because the page has not got round to something yet.
	denies := strings.Contains(source, "/children") || strings.Contains(source, "=false")
	return interp.Done(call.Retry(ctx, interp.Retry{Timeout: call.Timeout(call.Settings().Timeouts.Expect), Settle: denies, Look: look}))
}
