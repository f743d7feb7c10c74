package page

import (
	"context"
	"slices"
	"strings"
	"sync"

	"seq/interp/engine"
	"seq/interp/fault"
)

// workerChannel is how js/mainworld/workers.js reports.
const workerChannel = "seqWorkerStarted"

const certificateRule = "the check of certificates"

// unseenWorkers is for a browser that shows a driver no request of a shared or a service worker.
// Such a worker may not run while the context has a rule that its requests would escape.
type unseenWorkers struct {
	listening sync.Once
	// applying guards readmit, which is set while workers are refused.
	applying sync.Mutex
	readmit  func(context.Context) engine.Change

	// The context's mutex guards the rest. started is "shared" or "service" once one has, and rule is the last that refused them.
	started, rule string
}

func (c *Context) hasUnseenWorkers() bool { return engine.LimitsOf(c.browser.engine).NoWorkerScripts }

// ExpectMocks takes service workers away from the pages of a browser in which their requests would pass every route.
// Call it before the first tab opens.
func (c *Context) ExpectMocks() {
	if c.hasUnseenWorkers() {
		c.engine.AddScript(engine.Preload{Source: "delete Navigator.prototype.serviceWorker", InBlank: true})
	}
}

// WatchWorkers prepares for a step that must know of an UnseenWorker. Call it before the first tab opens.
func (c *Context) WatchWorkers() {
	if c.hasUnseenWorkers() {
		c.addWorkerScript(false)
	}
}

// UnseenWorker gives "shared" or "service" once a page has started such a worker, if the browser hides its requests.
func (c *Context) UnseenWorker() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.workers.started
}

func (c *Context) addWorkerScript(refuses bool) (added engine.Change, remove func(context.Context) engine.Change) {
	c.workers.listening.Do(func() {
		c.listen(func(_ *Tab, event engine.Event) {
			if report, ok := event.(engine.Report); ok && report.Channel == workerChannel {
				c.onWorker(report.Payload)
			}
		})
	})
	source, _ := withConstants(bundle("workers"), map[string]any{"refusesWorkers": refuses}) // A boolean always encodes.
	return c.engine.AddScript(engine.Preload{Source: source, Now: true, InBlank: true, Channel: workerChannel})
}

func (c *Context) onWorker(report string) {
	kind, wasRefused := strings.CutPrefix(report, "refused ")
	isEscaping := c.escapedRule() != ""
	c.mu.Lock()
	if !wasRefused {
		c.workers.started = kind
	}
	rule := c.workers.rule
	c.mu.Unlock()
	if wasRefused || isEscaping && rule != "" {
		c.Guard.Fail(workerFault(kind, rule))
	}
}

func workerFault(kind, rule string) error {
	return fault.New(fault.ToolFailed, "the page uses a %s worker, whose requests would escape %s in Firefox", kind, rule).
		WithNext("Run this sequence in Chromium only: give it a tag, and name that in the Firefox project's `notTags`.")
}

// escapedRule names a rule of the context that an unseen worker's requests would escape, or is "".
func (c *Context) escapedRule() string {
	now := c.interception()
	addsHeaders, exempts := len(now.emulated) > 0, false
	for _, site := range now.sites {
		addsHeaders, exempts = addsHeaders || len(site.Headers) > 0, exempts || site.IgnoreCertificateErrors
	}
	switch {
	case slices.ContainsFunc(now.routes, func(route *Route) bool { return route.IsMock }):
		return "the mocks"
	case addsHeaders:
		return "the added headers"
	case c.Emulation().Network.Offline:
		return "being offline"
	case exempts && !c.options.Filtered:
		return certificateRule
	}
	return ""
}

// applyWorkerRules refuses or readmits unseen workers, as the context's rules now ask. It fails if it is too late to refuse one.
func (c *Context) applyWorkerRules(ctx context.Context) error {
	if !c.hasUnseenWorkers() {
		return nil
	}
	w := &c.workers
	w.applying.Lock()
	defer w.applying.Unlock()
	rule := c.escapedRule()
	if rule == "" {
		if readmit := w.readmit; readmit != nil {
			w.readmit = nil
			return c.await(ctx, readmit(ctx))
		}
		return nil
	}
	c.mu.Lock()
	w.rule = rule
	c.mu.Unlock()
	if w.readmit == nil {
		var added engine.Change
		added, w.readmit = c.addWorkerScript(true)
		if err := c.await(ctx, added); err != nil {
			return err
		}
	}
	if kind := c.UnseenWorker(); kind != "" {
		return workerFault(kind, rule)
	}
	return nil
}
