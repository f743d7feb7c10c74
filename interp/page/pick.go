package page

import (
	"context"
	"slices"

	"seq/interp/locator"
)

// Highlight outlines the matches of a target until the next call, and describes the first twenty.
// With a nil target it only takes the outlines away.
func (t *Tab) Highlight(ctx context.Context, target locator.Locator) (matches int, described []string, err error) {
	t.Inspector.broadcast(inspectScript(), "outlineElements", []any{})
	if target == nil {
		return 0, nil, nil
	}
	err = t.inEachDocument(ctx, func() error {
		var answer struct{ Described []string }
		_, seen, err := t.finder.follow(ctx, inspectScript(), "highlightMatches", target, &answer)
		if err == nil && seen.Several != nil {
			return ambiguous(target, seen)
		}
		matches, described = seen.Matches, answer.Described
		return err
	})
	return matches, described, err
}

// Pick waits for a person to click an element, in any frame, and returns its best locator; nil if
// they press Escape instead. The page gets nothing of that click.
func (t *Tab) Pick(ctx context.Context) (locator.Locator, error) {
	type outcome struct {
		picked locator.Locator
		err    error
	}
	var first outcome
	err := t.Inspector.Inspect(ctx, func(top Document) error {
		documents, err := top.WithFrames(ctx)
		if err != nil {
			return err
		}
		waiting, stop := context.WithCancel(ctx)
		outcomes := make(chan outcome, len(documents))
		for _, document := range documents {
			go func() {
				var links locator.Locator
				err := document.Call(waiting, inspectScript(), "pickLocator", &links)
				if links != nil {
					links = slices.Concat(document.Frame, links)
				}
				outcomes <- outcome{links, err}
			}()
		}
		first = <-outcomes
		stop()
		for range len(documents) - 1 {
			<-outcomes
		}
		t.Inspector.broadcast(inspectScript(), "cancelPick")
		return first.err
	})
	return first.picked, err
}

// broadcast calls a function in each document that has the script, and waits for none.
func (i *Inspector) broadcast(script *Script, function string, args ...any) {
	for _, w := range i.tab.frames.allWorlds() {
		w.sendScript(script, function, args...)
	}
}
