package page

import (
	"context"

	"seq/interp/locator"
)

// Tree looks once at the roles and names of a target and all in it, and counts the target's matches.
// They go to nodes, which points to a list of lazy/tree.js's TreeNode.
func (t *Tab) Tree(ctx context.Context, target locator.Locator, nodes any) (matches int, err error) {
	answer := struct {
		Nodes   any
		Matches int
	}{Nodes: nodes}
	err = t.inEachDocument(ctx, func() error {
		_, seen, err := t.follow(ctx, ScriptNamed("tree"), "readTree", target, &answer, target.Strict())
		if err != nil {
			return err
		}
		return t.requireOne(ctx, target, seen)
	})
	return answer.Matches, err
}
