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
	"seq/interp/pool"
)

// closingTime bounds the closing of a browser that may be frozen.
const closingTime = 5 * time.Second

// opened is a browser, and what closes it.
type opened struct {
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
	b := &opened{source: o.pools.source()}
	tab, err := page.TabOf(b.source.Open(ctx, spec))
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
	return tab, nil
}

func (o *opener) Connects() bool { return o.pools.connects() }

func (o *opener) Adopt(ctx context.Context, wanted page.Popup, spec interp.BrowserSpec) (*page.Tab, error) {
	b := &opened{source: o.pools.source()}
	tab, err := b.source.(pool.Adopter).Adopt(ctx, wanted, spec)
	if tab == nil {
		_ = closeAll([]*opened{b}) // The first error is the one to tell.
		return nil, err
	}
	b.context = tab.Context()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.opened = append(o.opened, b)
	return tab, err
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

// partition parts the browsers that hold one of the contexts from the rest.
func partition(all []*opened, contexts []*page.Context) (inUse, idle []*opened) {
	for _, b := range all {
		if slices.Contains(contexts, b.context) {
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
