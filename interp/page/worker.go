package page

import (
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
)

// The kinds of worker that belong to a whole context. All others belong to the tab that started them.
const (
	sharedWorker  = "shared_worker"
	serviceWorker = "service_worker"
)

// worker is the link to a dedicated, shared or service worker, or to a worklet.
type worker struct {
	*cdp.Session
	context      *Context
	kind, origin string
	// tab is nil for a shared or a service worker, and for the workers that those start.
	tab *Tab
	// parent is the session that attached to it.
	parent *cdp.Session
}

// hasOwnLoader reports whether the worker's requests are intercepted in its own session. The others' go through their parent's.
func (w *worker) hasOwnLoader() bool { return w.kind == sharedWorker || w.kind == serviceWorker }

// tabs returns those whose logs get the worker's requests and messages: its own tab, else those that show its site, else the oldest.
func (w *worker) tabs() []*Tab {
	if w.tab != nil {
		return []*Tab{w.tab}
	}
	all := w.context.Tabs()
	showing := slices.DeleteFunc(slices.Clone(all), func(t *Tab) bool { return !t.showsOrigin(w.origin) })
	if len(showing) == 0 {
		return all[:min(len(all), 1)]
	}
	return showing
}

func (t *Tab) showsOrigin(origin string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.frames {
		if originOf(f.url) == origin {
			return true
		}
	}
	return false
}

// setUp prepares a worker and then lets it run. It is called in the read loop, and waits for nothing.
func (w *worker) setUp() {
	c := w.context
	c.mu.Lock()
	c.workers = append(c.workers, w)
	hooks := c.workerHooks
	c.mu.Unlock()

	cdp.On(w.Session, func(event frameTarget) {
		link := c.browser.conn.Session(event.SessionID)
		nested := &worker{Session: link, context: c, kind: event.TargetInfo.Type, origin: w.origin, tab: w.tab, parent: w.Session}
		nested.setUp()
	})
	cdp.On(w.Session, func(event proto.TargetDetachedFromTarget) { c.dropWorkers(event.SessionID) })
	// A shared or service worker that stops and starts again keeps its session, and waits as it did at first.
	cdp.On(w.Session, func(proto.InspectorTargetReloadedAfterCrash) { w.run() })
	cdp.OnRaw(w.Session, "Debugger.paused", w.onFirstStatement)
	w.keepRecords()

	w.Send(proto.RuntimeEnable{})
	w.Send(proto.NetworkEnable{})
	w.Send(attachChildren())
	w.emulate(Emulation{}, c.Emulation())
	if w.hasOwnLoader() {
		c.watchPausedRequests(w.Session, nil)
	}
	if c.interception().isActive() {
		w.intercept()
	}
	for _, hook := range hooks {
		hook(w)
	}
	w.run()
}

// run lets the worker go on. If scripts are to run before its own, it stops once more at its first statement:
// until then it lacks the classes of a secure context, such as WebTransport.
func (w *worker) run() {
	if len(w.context.scriptsForWorkers()) > 0 {
		w.Send(proto.DebuggerEnable{})
		w.Send(proto.DebuggerSetInstrumentationBreakpoint{
			Instrumentation: proto.DebuggerSetInstrumentationBreakpointInstrumentationBeforeScriptExecution,
		})
	}
	w.Send(proto.RuntimeRunIfWaitingForDebugger{})
}

func (w *worker) onFirstStatement(struct{}) {
	for _, source := range w.context.scriptsForWorkers() {
		w.Send(proto.RuntimeEvaluate{Expression: source, Silent: true, DisableBreaks: true})
	}
	w.Send(proto.DebuggerDisable{})
}

func (c *Context) scriptsForWorkers() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.workerScripts
}

func (w *worker) keepRecords() {
	watchConsole(w.Session, func() (consoles []*Console) {
		for _, tab := range w.tabs() {
			consoles = append(consoles, &tab.console)
		}
		return consoles
	})
	watchExchanges(exchangeSource{link: w.Session, tabs: w.tabs, isServiceWorker: w.kind == serviceWorker})
	watchSockets(w.Session, w.tabs)
}

// onWorker has hook set up each worker that the context gets from now on, and script, unless it is empty, run before the worker's own.
func (c *Context) onWorker(script string, hook func(*worker)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.workerHooks = append(c.workerHooks, hook)
	if script != "" {
		c.workerScripts = append(c.workerScripts, script)
	}
}

func (c *Context) allWorkers() []*worker {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.workers)
}

// dropWorkers forgets the worker with that session, if there is one, and all those that the session had attached to.
func (c *Context) dropWorkers(id proto.TargetSessionID) {
	for _, w := range c.allWorkers() {
		switch id {
		case w.parent.ID():
			c.dropWorkers(w.ID())
		case w.ID():
			c.mu.Lock()
			c.workers = slices.DeleteFunc(c.workers, func(other *worker) bool { return other == w })
			c.mu.Unlock()
			w.End(errReplaced)
			for _, tab := range c.Tabs() {
				tab.endSockets(id)
			}
		}
	}
}

// onWorkerAttached sets up a shared or service worker, and reports false if it is not ours to drive.
func (b *Browser) onWorkerAttached(link *cdp.Session, info *proto.TargetTargetInfo) bool {
	w := &worker{Session: link, kind: string(info.Type), origin: originOf(info.URL), parent: b.conn.Root()}
	b.mu.Lock()
	w.context = b.contexts[info.BrowserContextID]
	tabs := slices.Collect(maps.Values(b.tabs))
	b.mu.Unlock()
	for _, tab := range tabs {
		// In a person's own profile, only the workers of the sites that the run shows are its business.
		if w.context == nil && tab.storageID == info.BrowserContextID && (!b.IsShared() || tab.showsOrigin(w.origin)) {
			w.context = tab.context
		}
	}
	if w.context == nil {
		return false
	}
	b.mu.Lock()
	b.workers[link.ID()] = w.context
	b.mu.Unlock()
	w.setUp()
	return true
}
