package page

import (
	"context"
	"slices"

	"seq/interp/engine"
	"seq/interp/internal/bounded"
)

type issueLog struct {
	all   []Issue
	count int
}

// KeepIssues has the context's tabs keep their issues from the start, and so across navigations.
func (c *Context) KeepIssues() {
	if auditor, ok := c.engine.(engine.Auditor); ok {
		auditor.KeepIssues()
	}
}

// noteIssue needs the tab's mutex.
func (t *Tab) noteIssue(issue Issue) {
	if !slices.Contains(t.issues.all, issue) {
		t.issues.count++
		t.issues.all = bounded.Append(t.issues.all, issue, mostMessages, nil)
	}
}

// Issues returns the tab's issues, oldest first, each once.
func (t *Tab) Issues(ctx context.Context) ([]Issue, error) {
	auditor, err := capability[engine.Auditor](t.context.engine, "list a page's issues")
	if err == nil {
		err = t.await(ctx, auditor.AskForIssues(t.engine))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.issues.all), err
}

// Dropped counts the entries that a tab's logs have had no room for.
type Dropped struct{ Exchanges, Sockets, Issues int }

// Dropped says what the tab's logs lack.
func (t *Tab) Dropped() Dropped {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Dropped{
		Exchanges: t.count - len(t.exchanges),
		Sockets:   t.sockets.count - len(t.sockets.all),
		Issues:    t.issues.count - len(t.issues.all),
	}
}
