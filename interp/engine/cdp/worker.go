package cdp

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// The kinds of worker that belong to a whole context. All others belong to the tab that started them.
const (
	sharedWorker  = "shared_worker"
	serviceWorker = "service_worker"
)

// worker is the link to a dedicated, shared or service worker, or to a worklet.
type worker struct {
	*source
	context      *browserContext
	kind, origin string
	// tab is nil for a shared or a service worker, and for the workers that those start.
	tab *tab
	// parent is the session that attached to it.
	parent *wire.Session
	// stopped is set while a shared or service worker, whose session stays, does not run.
	stopped atomic.Bool
}

// hasOwnLoader reports whether the worker's requests are intercepted in its own session. The others' go through their parent's.
func (w *worker) hasOwnLoader() bool { return w.kind == sharedWorker || w.kind == serviceWorker }

// served returns the tabs that get the worker's events: its own tab, else those that show its site, else the oldest.
func (w *worker) served() []*tab {
	if w.tab != nil {
		return []*tab{w.tab}
	}
	tabs := w.context.allTabs()
	showing := slices.DeleteFunc(slices.Clone(tabs), func(t *tab) bool { return !t.showsOrigin(w.origin) })
	if len(showing) == 0 {
		return tabs[:min(len(tabs), 1)]
	}
	return showing
}

func (t *tab) showsOrigin(origin string) bool {
	return t.hasFrame(func(_ engine.FrameID, f *frame) bool { return engine.OriginOf(f.url) == origin })
}

// setUp prepares a worker and then lets it run. It is called in the read loop, and waits for nothing.
func (w *worker) setUp(link *wire.Session) {
	c := w.context
	w.source = &source{Session: link, tabs: w.served, workerKind: w.kind, residue: &c.residue}
	if w.kind == serviceWorker {
		c.residue.note("a service worker ran")
	}
	c.mu.Lock()
	c.workers = append(c.workers, w)
	now := c.settings
	c.mu.Unlock()
	w.watch()
	w.watchNetwork(now.keepsBodies)
	w.Send(proto.RuntimeEnable{})
	w.Send(networkEnable(now.keepsBodies))
	w.Send(attachChildren())
	w.emulate(engine.Emulation{}, now.emulation)
	if w.hasOwnLoader() {
		c.watchHeldRequests(link, func(engine.FrameID) bool { return false })
	}
	if now.interception.Active || c.browser.promptsForPasswords {
		w.intercept(now.interception)
	}
	for _, script := range w.scripts() {
		if script.Channel != "" {
			w.Send(proto.RuntimeAddBinding{Name: script.Channel})
		}
	}
	w.run()
}

func (w *worker) watch() {
	c := w.context
	wire.On(w.Session, func(event childTarget) {
		nested := &worker{context: c, kind: event.TargetInfo.Type, origin: w.origin, tab: w.tab, parent: w.Session}
		nested.setUp(c.browser.conn.Session(event.SessionID))
	})
	wire.On(w.Session, func(event proto.TargetDetachedFromTarget) { c.dropWorkers(event.SessionID) })
	// A shared or service worker that stops and starts again keeps its session, and waits as it did at first.
	wire.On(w.Session, func(proto.InspectorTargetReloadedAfterCrash) {
		w.stopped.Store(false)
		w.run()
	})
	wire.On(w.Session, func(proto.InspectorTargetCrashed) {
		w.stopped.Store(true)
		c.residue.changed.Fire()
	})
	wire.OnRaw(w.Session, "Debugger.paused", w.onFirstStatement)
	wire.On(w.Session, func(event proto.RuntimeBindingCalled) {
		w.emit(engine.Report{Channel: event.Name, Payload: event.Payload})
	})
	wire.OnConsole(w.Session, func(message wire.Message) {
		if message.Error != nil && message.Error.Uncaught {
			message.Error.InWorker = true
		} else {
			message.Error = nil
		}
		for _, t := range w.served() {
			t.log(message)
		}
	})
}

func (w *worker) scripts() []*preload {
	return slices.DeleteFunc(slices.Clone(w.context.current().scripts), func(script *preload) bool { return !script.InWorkers })
}

// run lets the worker go on. If scripts are to run before its own, it stops once more at its first statement:
// until then it lacks the classes of a secure context, such as WebTransport.
func (w *worker) run() {
	if len(w.scripts()) > 0 {
		w.Send(proto.DebuggerEnable{})
		w.Send(proto.DebuggerSetInstrumentationBreakpoint{
			Instrumentation: proto.DebuggerSetInstrumentationBreakpointInstrumentationBeforeScriptExecution,
		})
	}
	w.Send(proto.RuntimeRunIfWaitingForDebugger{})
}

func (w *worker) onFirstStatement(struct{}) {
	for _, script := range w.scripts() {
		w.Send(proto.RuntimeEvaluate{Expression: script.Source, Silent: true, DisableBreaks: true})
	}
	w.Send(proto.DebuggerDisable{})
}

func (c *browserContext) allWorkers() []*worker {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.workers)
}

// dropWorkers forgets the worker with that session, if there is one, and all those that the session had attached to.
func (c *browserContext) dropWorkers(id proto.TargetSessionID) {
	for _, w := range c.allWorkers() {
		if id != w.ID() && id != w.parent.ID() {
			continue
		}
		c.mu.Lock()
		c.workers = slices.DeleteFunc(c.workers, func(other *worker) bool { return other == w })
		c.mu.Unlock()
		c.residue.changed.Fire()
		w.End(engine.ErrReplaced)
		// The tabs that it served may have left its site since.
		w.tabs = c.allTabs
		w.closeSockets()
		c.dropWorkers(w.ID())
	}
}

// onWorkerAttached sets up a shared or service worker, and reports false if it is not ours to drive.
func (b *Browser) onWorkerAttached(link *wire.Session, info *proto.TargetTargetInfo) bool {
	w := &worker{kind: string(info.Type), origin: engine.OriginOf(info.URL), parent: b.conn.Root()}
	b.mu.Lock()
	w.context = b.contexts[info.BrowserContextID]
	tabs := slices.Collect(maps.Values(b.tabs))
	b.mu.Unlock()
	for _, t := range tabs {
		// In a person's own profile, only the workers of the sites that the run shows are its business.
		if w.context == nil && t.storageID == info.BrowserContextID && (!b.IsShared() || t.showsOrigin(w.origin)) {
			w.context = t.context
		}
	}
	if w.context == nil {
		return false
	}
	b.mu.Lock()
	b.workers[link.ID()] = w.context
	b.mu.Unlock()
	w.setUp(link)
	return true
}
