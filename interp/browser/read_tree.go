package browser

import (
	"context"

	"seq/interp/locator"
	"seq/lang/outline"
)

// Tree looks once at the roles and names of a target and all in it, and also counts the target's matches.
func (t *Tab) Tree(ctx context.Context, target locator.Locator) (nodes []outline.Node, matches int, err error) {
	var answer struct {
		Nodes   []outline.Node
		Matches int
	}
	err = t.inEachDocument(ctx, func() error {
		_, seen, err := t.follow(ctx, lazyScript("tree"), "readTree", target, &answer, target.Strict())
		if err != nil {
			return err
		}
		return t.requireOne(ctx, target, seen)
	})
	return answer.Nodes, answer.Matches, err
}
