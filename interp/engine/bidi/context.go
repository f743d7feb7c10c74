package bidi

import (
	"context"
	"errors"
	"slices"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
)

const defaultContext = "default"

type userContext struct {
	browser *Browser
	id      string
	options engine.ContextOptions
	// verdicts holds, by origin, what is wrong with a certificate that Firefox was told to accept.
	verdicts certificateVerdicts

	// The browser's mutex guards the rest.
	tabs []*tab
	// opening counts the tabs that have been asked for, by which the default context knows its own.
	opening int
	// setUp holds the settings that the next tab waits for.
	setUp        []*link.Call
	scripts      []*preload
	collectors   []*link.Call
	interception engine.Interception
	emulation    engine.Emulation
	downloads    downloads
	// origins lists those of the documents that have been asked for.
	origins []string
}

// NewContext returns a context with fresh cookies and storage.
func (b *Browser) NewContext(ctx context.Context, options engine.ContextOptions) (engine.Context, error) {
	request := params{"acceptInsecureCerts": options.AcceptsCertificate != nil}
	if options.Proxy != "" {
		request["proxy"] = proxyOf(options.Proxy)
	}
	var created struct{ UserContext string }
	if err := b.send("browser.createUserContext", request).Wait(ctx, &created); err != nil {
		return nil, err
	}
	return b.newContext(created.UserContext, options), nil
}

// DefaultContext returns a context that uses the profile's storage.
func (b *Browser) DefaultContext(options engine.ContextOptions) engine.Context {
	return b.newContext(defaultContext, options)
}

func (b *Browser) newContext(id string, options engine.ContextOptions) *userContext {
	c := &userContext{browser: b, id: id, options: options}
	b.locked(func() { b.contexts = append(b.contexts, c) })
	c.addFirstScripts()
	if options.Width > 0 && options.Height > 0 {
		c.set("browsingContext.setViewport", params{"viewport": params{"width": options.Width, "height": options.Height}})
	}
	if options.AcceptsCertificate != nil {
		c.Intercept(engine.Interception{})
	}
	return c
}

// set sends a setting for the whole context, which the next new tab waits for.
func (c *userContext) set(method string, with params) *link.Call {
	with["userContexts"] = []string{c.id}
	call := c.browser.send(method, with)
	c.browser.locked(func() { c.setUp = append(c.setUp, call) })
	return call
}

func (c *userContext) NewTab(ctx context.Context) (engine.Tab, error) {
	b := c.browser
	var setUp []*link.Call
	b.locked(func() {
		setUp, c.setUp = c.setUp, nil
		c.opening++
	})
	defer b.locked(func() { c.opening-- })
	if err := all(setUp...)(ctx); err != nil {
		return nil, err
	}
	var created frameInfo
	// In front, Firefox would wait in vain for the tab before it to be hidden.
	request := params{"type": "tab", "userContext": c.id, "background": true}
	if err := b.send("browsingContext.create", request).Wait(ctx, &created); err != nil {
		return nil, err
	}
	var f *frame
	b.locked(func() { f = b.frames[created.Context] })
	if f == nil {
		return nil, engine.ErrTabClosed
	}
	return f.tab, f.tab.Focus(ctx)
}

func (c *userContext) allTabs() (tabs []*tab) {
	c.browser.locked(func() { tabs = slices.Clone(c.tabs) })
	return tabs
}

func (c *userContext) Close(ctx context.Context) error {
	b := c.browser
	var scripts []*preload
	var collectors []*link.Call
	b.locked(func() {
		b.contexts = slices.DeleteFunc(b.contexts, func(other *userContext) bool { return other == c })
		scripts, collectors = slices.Clone(c.scripts), c.collectors
	})
	// Firefox keeps these past their context, and sends them to every later document's process.
	for _, script := range scripts {
		c.removeScript(ctx, script)
	}
	for _, added := range collectors {
		var reply struct{ Collector string }
		if added.Wait(ctx, &reply) == nil {
			b.send("network.removeDataCollector", params{"collector": reply.Collector})
		}
	}
	var err error
	if c.id != defaultContext {
		err = b.send("browser.removeUserContext", params{"userContext": c.id}).Wait(ctx, nil)
	}
	b.applyInterception()
	// A page that never yields holds the process of all later pages too.
	_, frozen := b.Version(ctx)
	return errors.Join(err, frozen)
}
