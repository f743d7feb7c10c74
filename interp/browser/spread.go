package browser

import (
	"context"
	"embed"
	"errors"
	"slices"
	"strings"

	"seq/interp/browser/internal/cdp"
)

//go:embed lazy/*.js
var lazyFiles embed.FS

// lazyScript returns a file of lazy/, which a document loads only when a step needs it.
func lazyScript(name string) *Script {
	source, _ := lazyFiles.ReadFile("lazy/" + name + ".js") // Embedded files cannot fail.
	return &Script{Name: name, Source: string(source)}
}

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

// bounded appends to a log. Once that is a quarter over its limit, the oldest entries go: the
// expendable ones first, if that is given.
func bounded[T any](log []T, entry T, limit int, expendable func(T) bool) []T {
	if log = append(log, entry); len(log) <= limit+limit/4 {
		return log
	}
	excess := len(log) - limit
	if expendable != nil {
		log = slices.DeleteFunc(log, func(old T) bool {
			if excess == 0 || !expendable(old) {
				return false
			}
			excess--
			return true
		})
	}
	return slices.Delete(log, 0, excess)
}

// clipped cuts a text that would make a log large.
func clipped(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(strings.Clone(text[:most]), "") + "…"
}
