package mcp

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"seq/interp"
	"seq/interp/page"
)

// closingTime bounds the closing of a browser that may be frozen.
const closingTime = 5 * time.Second

// opened is a browser, and what closes it.
type opened struct {
	// context is nil for a source that was handed out to adopt a person's tab with.
	context *page.Context
	source  interp.Browsers
	closed  atomic.Bool
}

// opener gives a run browsers that can outlive it, each from a source of its own.
type opener struct {
	*server
	showsInput bool

	mu sync.Mutex
	// opened holds what the session has not taken over yet, and first is the browser that is not a further user.
	opened []*opened
	first  *opened
}

func (o *opener) Open(ctx context.Context, spec interp.BrowserSpec) (interp.Page, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	// Nobody knows yet what later steps and runs will ask of this page.
	spec.WatchSockets, spec.Uses = true, nil
	// Each source would take its first browser for the one that may be signed in as the person.
	spec.Declared = spec.Declared || o.first != nil && !o.first.closed.Load()
	b := &opened{source: o.Host.Browsers()}
	page, err := b.source.Open(ctx, spec)
	tab, err := o.Host.TabOf(page, err)
	if err != nil {
		_ = closeAll([]*opened{b}) // The first error is the one to tell.
		return nil, err
	}
	b.context = tab.Context()
	if o.showsInput {
		b.context.ShowInput()
	}
	o.opened = append(o.opened, b)
	if !spec.Declared {
		o.first = b
	}
	return page, nil
}

// Unwrap hands out a source, for a tool that needs more of one than Open.
func (o *opener) Unwrap() interp.Browsers {
	o.mu.Lock()
	defer o.mu.Unlock()
	b := &opened{source: o.Host.Browsers()}
	o.opened = append(o.opened, b)
	return b.source
}

// Close leaves the closing to the session.
func (*opener) Close(context.Context) error { return nil }

func (o *opener) take() []*opened {
	o.mu.Lock()
	defer o.mu.Unlock()
	all := o.opened
	o.opened = nil
	return all
}

// partition parts the browsers that hold one of the contexts from the rest. A context that none of
// them opened is that of an adopted tab, and keeps every source that may have adopted it.
func partition(all []*opened, contexts []*page.Context) (inUse, idle []*opened) {
	hasAdopted := slices.ContainsFunc(contexts, func(c *page.Context) bool {
		return !slices.ContainsFunc(all, func(b *opened) bool { return b.context == c })
	})
	for _, b := range all {
		if slices.Contains(contexts, b.context) || b.context == nil && hasAdopted {
			inUse = append(inUse, b)
		} else {
			idle = append(idle, b)
		}
	}
	return inUse, idle
}

func closeAll(browsers []*opened) error {
	ctx, cancel := context.WithTimeout(context.Background(), closingTime)
	defer cancel()
	var errs []error
	for _, b := range browsers {
		b.closed.Store(true)
		errs = append(errs, b.source.Close(ctx))
	}
	return errors.Join(errs...)
}
