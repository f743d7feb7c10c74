package page

import (
	"context"
	"slices"

	"seq/interp/engine"
	"seq/interp/internal/bounded"
)

// Issues is the log of the problems that the browser itself has found in a tab.
type Issues struct {
	tab   *Tab
	all   []Issue
	count int
}

// KeepIssues has the context's tabs keep their issues from the start, and so across navigations.
func (c *Context) KeepIssues() {
	if auditor, ok := c.engine.(engine.Auditor); ok {
		auditor.KeepIssues()
	}
}

// add needs the tab's mutex.
func (i *Issues) add(issue Issue) {
	if !slices.Contains(i.all, issue) {
		i.count++
		i.all = bounded.Append(i.all, issue, mostMessages, nil)
	}
}

// List returns the tab's issues, oldest first, each once.
func (i *Issues) List(ctx context.Context) ([]Issue, error) {
	t := i.tab
	auditor, err := capability[engine.Auditor](t.context.engine, "list a page's issues")
	if err == nil {
		err = t.await(ctx, auditor.AskForIssues(t.engine))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(i.all), err
}

// Dropped counts the entries that a tab's logs have had no room for.
type Dropped struct{ Exchanges, Sockets, Issues int }

// Dropped says what the tab's logs lack.
func (t *Tab) Dropped() Dropped {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Dropped{
		Exchanges: t.Network.count - len(t.Network.exchanges),
		Sockets:   t.Sockets.count - len(t.Sockets.all),
		Issues:    t.Issues.count - len(t.Issues.all),
	}
}
