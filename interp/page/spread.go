package page

import (
	"context"
	"errors"
	"strings"

	"seq/interp/page/internal/cdp"
)

// A setting sends what one session needs for it, without waiting: it may run in the read loop.
type setting func(*session) []*cdp.Call

// spread applies a setting to the sessions that the context has now, and waits until they have it.
// A frame or a tab that goes away meanwhile has no use for it, and a halted one takes it when it runs again.
func (c *Context) spread(ctx context.Context, apply setting) error {
	var calls []*cdp.Call
	var owners []*Tab
	for _, tab := range c.Tabs() {
		for _, s := range tab.allSessions() {
			for _, call := range apply(s) {
				calls, owners = append(calls, call), append(owners, tab)
			}
		}
	}
	for i, call := range calls {
		err := owners[i].await(ctx, nil, call)
		if unlessEffect(err) != nil && !refusedWith(err, "already in effect") {
			return err
		}
	}
	return nil
}

// keep applies a setting to the context's sessions now, and to later ones before their pages run.
func (c *Context) keep(ctx context.Context, apply setting) error {
	c.onSession(func(s *session) { apply(s) })
	return c.spread(ctx, apply)
}

// refusedWith reports whether the browser refused a call in those words.
func refusedWith(err error, words string) bool {
	refusal, ok := errors.AsType[*cdp.Error](err)
	return ok && strings.Contains(refusal.Message, words)
}
