package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"seq/interp/engine"
	"seq/interp/internal/signal"
)

// ContextOptions apply to every tab of a context.
type ContextOptions struct {
	// Width and Height are the viewport in CSS pixels. Without them the window decides.
	Width, Height int
	// Proxy is a server for all of a new context's requests, as scheme://host:port.
	Proxy string
	// Filtered is set if Proxy itself keeps to the policy, and checks the certificates of the Sites that may have no bad one.
	Filtered bool
	// Sites holds what the requests to some origins need. An origin is spelled as the browser spells it.
	Sites map[string]Site
	// Admit, if set, is asked about the address of each document before anything looks into it.
	Admit func(address string) error
}

// Browser returns the browser that c is part of.
func (c *Context) Browser() *Browser { return c.browser }

// Tabs returns the open tabs, oldest first.
func (c *Context) Tabs() []*Tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.tabs)
}

// Context is one user of a browser: a set of tabs that share cookies and storage.
type Context struct {
	Notes
	Guard Guard

	browser   *Browser
	engine    engine.Context
	isDefault bool
	options   ContextOptions
	// changed fires when a tab comes or goes, or a download moves on.
	changed signal.Signal
	// applyingRoutes keeps older rules from reaching the engine after newer ones.
	applyingRoutes sync.Mutex
	workers        unseenWorkers
	likePlaywright atomic.Bool

	mu   sync.Mutex
	tabs []*Tab
	// listeners is replaced, never changed.
	listeners    []*listener
	routes       routing
	emulation    Emulation
	mockedBodies []mockedBody
	downloads    downloadLog
	// origins lists those whose storage the context's pages may have used.
	origins []string
}

// NewContext returns a context with fresh cookies and storage.
func (b *Browser) NewContext(ctx context.Context, options ContextOptions) (*Context, error) {
	c := &Context{browser: b, options: options}
	var err error
	c.engine, err = b.engine.NewContext(ctx, c.engineOptions())
	if err != nil {
		return nil, engine.Explain(ctx, err)
	}
	return c, c.applySites(ctx)
}

// DefaultContext returns a context that uses the storage of the browser's profile. It holds only
// the tabs that it opens or adopts, and their popups.
func (b *Browser) DefaultContext(ctx context.Context, options ContextOptions) (*Context, error) {
	c := &Context{browser: b, options: options, isDefault: true}
	c.engine = b.engine.DefaultContext(c.engineOptions())
	return c, c.applySites(ctx)
}

func (c *Context) engineOptions() engine.ContextOptions {
	options := engine.ContextOptions{
		Width: c.options.Width, Height: c.options.Height, Proxy: c.options.Proxy, Filtered: c.options.Filtered,
		Scripts:      []engine.Preload{{Source: watcherScript()}, {Source: pageScript(), Isolated: true, Channel: reportChannel}},
		TakesPopupOf: c.takesPopupOf,
		OnEvent:      c.onEvent,
	}
	for _, site := range c.options.Sites {
		if site.IgnoreCertificateErrors {
			options.AcceptsCertificate = c.acceptsCertificate
		}
	}
	return options
}

func (c *Context) acceptsCertificate(address string) bool {
	if rest, isSocket := strings.CutPrefix(address, "wss:"); isSocket {
		address = "https:" + rest
	}
	return c.options.Sites[engine.OriginOf(address)].IgnoreCertificateErrors
}

// FollowPlaywright gives the context Playwright's conventions for dialogs, settling, fields and roles. Call it before the first tab opens.
func (c *Context) FollowPlaywright() {
	c.likePlaywright.Store(true)
	c.engine.AddScript(engine.Preload{Source: "globalThis.seqLikePlaywright = true", Isolated: true, InBlank: true})
}

// IsDefault reports whether c uses the storage of the browser's profile.
func (c *Context) IsDefault() bool { return c.isDefault }

// NewTab opens a blank tab; in a browser that may be somebody's, in the background.
func (c *Context) NewTab(ctx context.Context) (*Tab, error) {
	tab, err := c.opened(ctx, c.engine.NewTab)
	if err != nil {
		return nil, err
	}
	// The browser would let a navigation overtake the set-up, and its page would lack our scripts.
	if err := tab.await(ctx, tab.engine.Ready); err != nil {
		return nil, err
	}
	return tab, nil
}

// opened returns the tab that the engine opens.
func (c *Context) opened(ctx context.Context, open func(context.Context) (engine.Tab, error)) (*Tab, error) {
	link, err := open(ctx)
	if err != nil {
		return nil, engine.Explain(ctx, err)
	}
	if tab := c.tabOf(link); tab != nil {
		return tab, nil
	}
	return nil, engine.Explain(ctx, engine.ErrTabClosed)
}

// tabOf returns nil for a tab that has closed.
func (c *Context) tabOf(link engine.Tab) *Tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, tab := range c.tabs {
		if tab.engine == link {
			return tab
		}
	}
	return nil
}

// await waits until all the context's tabs have a setting. One that closes has no use for it, and a halted one
// takes it when it runs again.
func (c *Context) await(ctx context.Context, change engine.Change) error {
	for _, part := range change {
		var err error
		if tab := c.tabOf(part.Tab); tab != nil {
			err = tab.await(ctx, part.Wait)
		} else {
			err = engine.Explain(ctx, part.Wait(ctx))
		}
		if engine.UnlessEffect(err) != nil {
			return err
		}
	}
	return nil
}

// admits says whether the context may use a frame's document.
func (c *Context) admits(address string) error {
	if c.options.Admit == nil {
		return nil
	}
	return c.options.Admit(address)
}

// Close closes the context's tabs and, unless it is the default context, discards its storage.
func (c *Context) Close(ctx context.Context) error {
	var errs []error
	if c.isDefault {
		for _, tab := range c.Tabs() {
			errs = append(errs, tab.Close(ctx))
		}
	}
	return errors.Join(append(errs, engine.Explain(ctx, c.engine.Close(ctx)))...)
}

// Notes holds what a tool must remember about a tab or a context, which may outlive a run.
type Notes struct{ byType sync.Map }

// Memory returns the notes, for whoever holds their owner by an interface.
func (n *Notes) Memory() *Notes { return n }

// Noted returns the one value of a type, made at its first use.
func Noted[T any](notes *Notes) *T {
	note, _ := notes.byType.LoadOrStore((*T)(nil), new(T))
	return note.(*T)
}
