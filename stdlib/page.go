package stdlib

import (
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
)

// tabFor returns the step's tab.
func tabFor(ctx context.Context, call *interp.Call) (*page.Tab, error) {
	tab, err := page.TabOf(call.Page(ctx))
	if err != nil {
		return nil, err
	}
	return tab, linkLost(tab)
}

// linkLost fails a step that would otherwise answer from our own logs, which ended with the link.
// Those of a tab that has closed are whole, and can still be read.
func linkLost(tab *page.Tab) error {
	if err := tab.Err(); fault.CodeOf(err) == fault.NoBrowser {
		return err
	}
	return nil
}

// onTab makes an action's behaviour from what it does with the step's tab.
func onTab(act func(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error)) interp.Behaviour {
	return func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		tab, err := tabFor(ctx, call)
		if err != nil {
			return interp.Done(err)
		}
		return act(ctx, call, tab)
	}
}

func last[T any](list []T, most int) []T { return list[max(0, len(list)-most):] }
