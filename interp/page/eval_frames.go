package page

import (
	"context"

	"seq/interp/fault"
)

// ExecuteEverywhere runs a script in the page's own world of each of the tab's documents, and awaits it there.
// It is an action: a dialog or a navigation that it causes is its effect.
func (t *Tab) ExecuteEverywhere(ctx context.Context, code string, args map[string]any) error {
	source, err := withConstants(code, args)
	if err == nil {
		err = t.Call(ctx, nil, "markAction", nil)
	}
	if err != nil {
		return err
	}
	t.beginAction()
	var worlds []*world
	t.locked(func() {
		for _, f := range t.frames {
			if f.own != nil {
				worlds = append(worlds, f.own)
			}
		}
	})
	for _, w := range worlds {
		var reply evaluated
		err := t.await(ctx, &reply, w.session.SendRaw("Runtime.evaluate", map[string]any{"expression": source, "uniqueContextId": w.uniqueID, "awaitPromise": true}))
		if err = unlessEffect(err); err != nil && !isReplaced(err) {
			return afterInput(ctx, err)
		}
		if reply.ExceptionDetails != nil {
			return fault.New(fault.EvalError, "the page threw %s", exceptionText(reply.ExceptionDetails))
		}
	}
	return nil
}
