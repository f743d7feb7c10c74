package stdlib

import (
	"context"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/outline"
	"seq/lang/schema"
)

// ExpectTree compares a part of the page with an outline of roles and names.
func (library) ExpectTree() interp.Tool {
	const doc = "Waits until a target holds an outline of roles and names."
	return interp.Tool{Name: "expectTree", Doc: doc, Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("expectTree", "selector", "outline"), Effect: schema.Looks, Asserts: true, Waits: true,
		Doc:     doc + " The page may have more, but not in another order.",
		Example: `expectTree navigation(), '- link "Home"'`,
		Params: schema.Params{
			need("selector", schema.Target, "The part of the page."),
			{Name: "outline", Type: schema.String, Required: true, Use: schema.Outline, Doc: "YAML in the format of Playwright's aria snapshots."},
		},
	}, Run: expectTree}}}
}

func expectTree(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	target, source := call.Target("selector"), call.Args.String("outline")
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
		matches, err := tab.Tree(ctx, target, &nodes)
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
	return interp.Done(call.Retry(ctx, interp.Retry{Patience: call.Timeout(call.Settings().Timeouts.Expect), Settle: denies, Look: look}))
}
