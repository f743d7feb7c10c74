package cdp

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/internal/signal"
)

// proxyEverything is the bypass list that sends requests for this machine through the proxy too.
const proxyEverything = "<-loopback>"

type browserContext struct {
	browser *Browser
	// id is empty for the browser's default context.
	id                       proto.BrowserBrowserContextID
	options                  engine.ContextOptions
	tabAdded                 signal.Signal
	removeNotificationScript func(context.Context) engine.Change
	residue                  residue
	// repliedWithFile is set once a reply may be in a renderer's cache, which then stays off.
	repliedWithFile atomic.Bool
	// keptTab is the tab of the spare that the context was made from, and uses counts the contexts that have had it.
	keptTab proto.TargetTargetID
	uses    int

	mu sync.Mutex
	// opened counts the tabs that it has had.
	opened  int
	tabs    []*tab
	workers []*worker
	settings
}

// settings is what each new session and worker of a context gets. Its lists are replaced, never changed.
type settings struct {
	scripts                  []*preload
	interception             engine.Interception
	emulation                engine.Emulation
	keepsBodies, keepsIssues bool
}

func (c *browserContext) current() settings {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.settings
}

// NewContext returns a context with fresh cookies and storage.
func (b *Browser) NewContext(ctx context.Context, options engine.ContextOptions) (engine.Context, error) {
	var created proto.TargetCreateBrowserContextResult
	request := proto.TargetCreateBrowserContext{DisposeOnDetach: true}
	if options.Proxy != "" {
		request.ProxyServer, request.ProxyBypassList = options.Proxy, proxyEverything
	}
	if err := b.conn.Root().Call(ctx, request, &created); err != nil {
		return nil, err
	}
	c := &browserContext{browser: b, id: created.BrowserContextID, options: options}
	c.grantDefaults()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.contexts[c.id] = c
	return c, nil
}

// DefaultContext returns a context that uses the profile's storage.
func (b *Browser) DefaultContext(options engine.ContextOptions) engine.Context {
	c := &browserContext{browser: b, options: options}
	c.grantDefaults()
	return c
}

// isPersons reports whether the context's storage may be a person's own.
func (c *browserContext) isPersons() bool { return c.id == "" && c.browser.IsShared() }

// NewTab opens the tab in the background of a browser that may be somebody's.
func (c *browserContext) NewTab(ctx context.Context) (engine.Tab, error) {
	c.mu.Lock()
	isFirst := c.opened == 0
	c.mu.Unlock()
	if isFirst && c.keptTab != "" {
		return c.Attach(ctx, string(c.keptTab))
	}
	c.browser.opening.Add(1)
	defer c.browser.opening.Add(-1)
	var created proto.TargetCreateTargetResult
	shared := c.browser.IsShared()
	request := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: c.id, Background: shared, ForTab: !shared}
	if err := c.browser.conn.Root().Call(ctx, request, &created); err != nil {
		return nil, err
	}
	if c.id == "" {
		return c.Attach(ctx, string(created.TargetID))
	}
	return c.awaitTab(ctx, created.TargetID)
}

func (c *browserContext) Attach(ctx context.Context, id string) (engine.Tab, error) {
	b, target := c.browser, proto.TargetTargetID(id)
	b.mu.Lock()
	b.attaching[target] = c
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.attaching, target)
	}()
	if err := b.conn.Root().Call(ctx, proto.TargetAttachToTarget{TargetID: target, Flatten: true}, nil); err != nil {
		return nil, err
	}
	return c.awaitTab(ctx, target)
}

func (c *browserContext) Detach(ctx context.Context, from engine.Tab) error {
	_, link := from.(*tab).outermost()
	return c.browser.conn.Root().Call(ctx, proto.TargetDetachFromTarget{SessionID: link}, nil)
}

func (c *browserContext) awaitTab(ctx context.Context, id proto.TargetTargetID) (engine.Tab, error) {
	for {
		added := c.tabAdded.Next()
		for _, t := range c.allTabs() {
			if outer, _ := t.outermost(); outer == id || t.id == id {
				return t, nil
			}
		}
		select {
		case <-added:
		case <-c.browser.Lost():
			return nil, c.browser.Err()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *browserContext) allTabs() []*tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.tabs)
}

// add tells of a tab before it lists it, so that whoever gets it from the list finds it known.
func (c *browserContext) add(t *tab, opened engine.TabOpened) {
	t.emit(opened)
	c.mu.Lock()
	c.tabs = append(c.tabs, t)
	c.opened++
	if c.opened > 1 {
		c.residue.note("it has had several tabs")
	}
	c.mu.Unlock()
	c.tabAdded.Fire()
}

func (c *browserContext) remove(t *tab) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tabs = slices.DeleteFunc(c.tabs, func(other *tab) bool { return other == t })
}

// inAllSessions sends what a setting needs to each session that the context has now.
func (c *browserContext) inAllSessions(send func(*session) []*wire.Call) (change engine.Change) {
	for _, t := range c.allTabs() {
		change = append(change, t.inAllSessions(send))
	}
	return change
}

func (c *browserContext) Close(ctx context.Context) error {
	b := c.browser
	b.guardDocuments(c, false)
	if c.id == "" {
		for _, w := range c.allWorkers() {
			if w.hasOwnLoader() {
				release(b.conn.Root(), w.Session)
			}
		}
		return nil
	}
	b.mu.Lock()
	delete(b.contexts, c.id)
	b.mu.Unlock()
	return b.conn.Root().Call(ctx, proto.TargetDisposeBrowserContext{BrowserContextID: c.id}, nil)
}
