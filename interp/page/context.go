package page

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/go-rod/rod/lib/proto"
)

// ContextOptions apply to every tab of a context.
type ContextOptions struct {
	// Width and Height are the viewport in CSS pixels. Without them the window decides.
	Width, Height int
	// Proxy is a server for all of a new context's requests, as scheme://host:port.
	Proxy string
	// Sites holds what the requests to some origins need. An origin is spelled as the browser spells it.
	Sites map[string]Site
	// Admit, if set, is asked about the address of each document before anything looks into it.
	Admit func(address string) error
}

// ProxyEverything is the bypass list that sends requests for this machine through the proxy too.
const ProxyEverything = "<-loopback>"

// Context is one user of a browser: a set of tabs that share cookies and storage.
type Context struct {
	Guard Guard

	browser *Browser
	// id is empty for the browser's default context.
	id      proto.BrowserBrowserContextID
	options ContextOptions

	mu          sync.Mutex
	tabs        []*Tab
	hooks       []func(*session)
	workers     []*worker
	workerHooks []func(*worker)
	// workerScripts run in each worker before its own.
	workerScripts []string
	changed       signal
	contextSettings
}

// NewContext returns a context with fresh cookies and storage.
func (b *Browser) NewContext(ctx context.Context, options ContextOptions) (*Context, error) {
	var created proto.TargetCreateBrowserContextResult
	request := proto.TargetCreateBrowserContext{DisposeOnDetach: true}
	if options.Proxy != "" {
		request.ProxyServer, request.ProxyBypassList = options.Proxy, ProxyEverything
	}
	if err := b.call(ctx, request, &created); err != nil {
		return nil, err
	}
	c := &Context{browser: b, id: created.BrowserContextID, options: options}
	c.grantDefaults()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.contexts[c.id] = c
	return c, nil
}

// DefaultContext returns a context that uses the storage of the browser's profile. It holds only
// the tabs that it opens or attaches to, and their popups.
func (b *Browser) DefaultContext(options ContextOptions) *Context {
	c := &Context{browser: b, options: options}
	c.grantDefaults()
	return c
}

// IsDefault reports whether c uses the storage of the browser's profile.
func (c *Context) IsDefault() bool { return c.id == "" }

// Browser returns the browser that c is part of.
func (c *Context) Browser() *Browser { return c.browser }

// NewTab opens a blank tab; in a browser that may be somebody's, in the background.
func (c *Context) NewTab(ctx context.Context) (*Tab, error) {
	var created proto.TargetCreateTargetResult
	request := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: c.id, Background: c.browser.IsShared()}
	if err := c.browser.call(ctx, request, &created); err != nil {
		return nil, err
	}
	find := c.awaitTarget
	if c.id == "" {
		find = c.attach
	}
	tab, err := find(ctx, created.TargetID)
	if err != nil {
		return nil, err
	}
	// The browser would let a navigation overtake the set-up, and its page would lack our scripts.
	if err := tab.await(ctx, nil, tab.top.setUp...); err != nil {
		return nil, err
	}
	return tab, nil
}

// attach makes a tab that is already open part of c.
func (c *Context) attach(ctx context.Context, id proto.TargetTargetID) (*Tab, error) {
	b := c.browser
	b.mu.Lock()
	b.invited[id] = c
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.invited, id)
	}()
	if err := b.call(ctx, proto.TargetAttachToTarget{TargetID: id, Flatten: true}, nil); err != nil {
		return nil, err
	}
	return c.awaitTarget(ctx, id)
}

func (c *Context) awaitTarget(ctx context.Context, id proto.TargetTargetID) (*Tab, error) {
	for {
		changed := c.changed.next()
		for _, tab := range c.Tabs() {
			if tab.id == id {
				return tab, nil
			}
		}
		if err := c.sleep(ctx, changed); err != nil {
			return nil, err
		}
	}
}

// sleep waits for wake, unless the link or ctx ends first.
func (c *Context) sleep(ctx context.Context, wake <-chan struct{}) error {
	select {
	case <-wake:
		return nil
	case <-c.browser.Lost():
		return explain(ctx, c.browser.conn.Err())
	case <-ctx.Done():
		return ended(ctx)
	}
}

// Tabs returns the open tabs, oldest first.
func (c *Context) Tabs() []*Tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.tabs)
}

func (c *Context) add(tab *Tab) {
	c.mu.Lock()
	c.tabs = append(c.tabs, tab)
	c.mu.Unlock()
	c.changed.fire()
}

func (c *Context) remove(tab *Tab) {
	c.mu.Lock()
	c.tabs = slices.DeleteFunc(c.tabs, func(other *Tab) bool { return other == tab })
	c.mu.Unlock()
	c.changed.fire()
}

// onSession has hook set up each session that the context gets from now on, before its page runs.
// The hook runs in the read loop: it may subscribe and send, but must not wait.
func (c *Context) onSession(hook func(*session)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hooks = append(c.hooks, hook)
}

// Close closes the context's tabs and, unless it is the default context, discards its storage.
func (c *Context) Close(ctx context.Context) error {
	if c.id == "" {
		var errs []error
		for _, tab := range c.Tabs() {
			errs = append(errs, tab.Close(ctx))
		}
		for _, w := range c.allWorkers() {
			if w.hasOwnLoader() {
				c.browser.release(w.Session)
			}
		}
		return errors.Join(errs...)
	}
	c.browser.mu.Lock()
	delete(c.browser.contexts, c.id)
	c.browser.mu.Unlock()
	return c.browser.call(ctx, proto.TargetDisposeBrowserContext{BrowserContextID: c.id}, nil)
}
