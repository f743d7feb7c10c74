package page

import (
	"cmp"
	"slices"
	"sync"
)

// Leases decide who drives the tabs of a shared browser.
type Leases interface {
	// Claim takes a tab that is free or, with force, one that another driver holds.
	Claim(tab string, force bool) error
	// Keep fails if another driver has taken a tab from this one.
	Keep(tab string) error
	// Seize takes a tab back.
	Seize(tab string) error
}

// Guard is a context's part in the leases, and holds what its routes have to tell the run.
type Guard struct {
	// Leases is nil in a browser that nobody shares. Set it, and Force, before the first tab opens.
	Leases Leases
	Force  bool

	mu       sync.Mutex
	page     error
	requests []string
	// failure is the first that a route has met and no step has heard of.
	failure error
}

// Fail has the step that is running, or the next one, fail.
func (g *Guard) Fail(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.failure = cmp.Or(g.failure, err)
}

// NoteStopped keeps the description of a request that the policy stopped.
func (g *Guard) NoteStopped(description string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.requests, description) {
		g.requests = append(g.requests, description)
	}
}

// NoteStoppedPage reports false if another page has been stopped that no step has heard of.
func (g *Guard) NoteStoppedPage(refusal error) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	isFirst := g.page == nil
	g.page = cmp.Or(g.page, refusal)
	return isFirst
}

// Claim fails if another driver has taken the tab from this run or, when the step is to act, holds it now.
func (t *Tab) Claim(acting bool) error {
	g := &t.context.Guard
	switch {
	case g.Leases == nil:
		return nil
	case acting:
		return g.Leases.Claim(t.ID(), g.Force)
	}
	return g.Leases.Keep(t.ID())
}

// Seize takes the lease on the tab from whoever has it.
func (t *Tab) Seize() error {
	if leases := t.context.Guard.Leases; leases != nil {
		return leases.Seize(t.ID())
	}
	return nil
}

// Blocked returns what the policy has stopped since the last call.
func (t *Tab) Blocked() (requests []string, page error) {
	g := &t.context.Guard
	g.mu.Lock()
	defer g.mu.Unlock()
	requests, page = g.requests, g.page
	g.requests, g.page = nil, nil
	return requests, page
}

// AsyncError reports what went wrong in a route, or a pause that no step asked for.
func (t *Tab) AsyncError() error {
	g := &t.context.Guard
	g.mu.Lock()
	failure := g.failure
	g.failure = nil
	g.mu.Unlock()
	if d := t.StartedDebugger(); d != nil {
		return cmp.Or(failure, d.Unexpected())
	}
	return failure
}
