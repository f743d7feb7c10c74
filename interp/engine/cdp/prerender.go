package cdp

import (
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/internal/bounded"
)

// A prerendered page is a further page of its tab. Its requests and messages are told at once, and its frames and
// worlds only when the tab shows it.

// prerender is what the tab is to be told of such a page. Only the read loop uses it.
type prerender struct {
	document engine.NavigationCommitted
	stages   []engine.Stage
	thrown   []string
}

func (p *prerender) noteError(raised *engine.PageError) {
	const mostKept = 20
	if raised.Uncaught {
		p.thrown = bounded.Append(p.thrown, raised.Text, mostKept, nil)
	}
}

// isShown reports whether the session belongs to the page that its tab shows.
func (s *session) isShown() bool { return s.page == s.tab.top() }

// prerenders returns the top session of each page that is not shown.
func (t *tab) prerenders() []*session {
	return slices.DeleteFunc(t.allSessions(), func(s *session) bool { return !s.isTop() || s.isShown() })
}

func (t *tab) onPrerender(link *wire.Session, event proto.TargetAttachedToTarget) {
	b, id := t.context.browser, engine.FrameID(event.TargetInfo.TargetID)
	t.context.residue.note("a page was prerendered")
	if t.prerendersForNewTab {
		t.prerendersForNewTab = false
		b.refused[id] = true
		link.Send(closePage)
		link.Send(proto.RuntimeRunIfWaitingForDebugger{})
		return
	}
	s := t.newPage(link, id)
	t.mu.Lock()
	s.frameByID(id)
	t.mu.Unlock()
	s.setUp(!event.WaitingForDebugger)
}

// closePage has the browser give up a prerendered page.
var closePage = proto.RuntimeEvaluate{Expression: "document.prerendering && close()", Silent: true}

// show makes a prerendered page the tab's own.
func (t *tab) show(s *session) {
	b, before := t.context.browser, t.top()
	t.dropPage(before.ID())
	t.shown.Store(s)
	b.mu.Lock()
	delete(b.tabs, proto.TargetTargetID(before.frame))
	b.tabs[proto.TargetTargetID(s.frame)] = t
	b.mu.Unlock()
	s.Send(keepFocus)
	s.Send(t.metrics(t.context.current().emulation.Screen))

	events := []engine.Event{engine.PageActivated{Main: s.frame, Thrown: s.prerender.thrown}}
	// The renderer's word of the document may still be on its way.
	if s.prerender.document.Frame != "" {
		events = append(events, s.prerender.document)
	}
	t.mu.Lock()
	events = t.appendFramesIn(s.frame, events)
	for _, w := range t.worlds {
		if w.session.page == s {
			events = append(events, w.created())
		}
	}
	t.mu.Unlock()
	for _, stage := range s.prerender.stages {
		events = append(events, engine.NavigationProgressed{Frame: s.frame, Stage: stage})
	}
	t.emit(events...)
}

// appendFramesIn tells of each frame after its parent. It needs t.mu.
func (t *tab) appendFramesIn(parent engine.FrameID, events []engine.Event) []engine.Event {
	for id, f := range t.frames {
		if f.parent == parent {
			events = t.appendFramesIn(id, append(events, engine.FrameAttached{Frame: id, Parent: parent, URL: f.url}))
		}
	}
	return events
}

// dropPage forgets a page, with its frames and workers, while its tab stays.
func (t *tab) dropPage(id proto.TargetSessionID) {
	for _, s := range t.allSessions() {
		if s.page.ID() != id {
			continue
		}
		t.mu.Lock()
		t.dropFramesIn(s.page.frame)
		delete(t.frames, s.page.frame)
		t.mu.Unlock()
		t.dropSession(s.ID())
		t.context.dropWorkers(s.ID())
	}
	t.context.browser.conn.Session(string(id)).End(engine.ErrReplaced)
	t.pageDropped.Fire()
}

// discardPrerenders is for a setting that those pages would have missed. Their links then load them afresh.
func (t *tab) discardPrerenders() engine.Pending {
	stale := t.prerenders()
	for _, s := range stale {
		s.Send(closePage)
	}
	return engine.Pending{Wait: func(ctx context.Context) error {
		// One whose document is still on its way hears of it only when that has come.
		patience := time.After(time.Second)
		for {
			dropped := t.pageDropped.Next()
			if !slices.ContainsFunc(t.prerenders(), func(s *session) bool { return slices.Contains(stale, s) }) {
				return nil
			}
			select {
			case <-dropped:
			case <-patience:
				return nil
			case <-ctx.Done():
				return nil
			}
		}
	}}
}

func (c *browserContext) discardPrerenders() (change engine.Change) {
	for _, t := range c.allTabs() {
		if len(t.prerenders()) > 0 {
			change = append(change, t.discardPrerenders())
		}
	}
	return change
}

// stopPrerendering is for a tool that cannot follow the tab to another page's session.
func (t *tab) stopPrerendering() engine.Pending {
	t.top().Send(proto.PageSetPrerenderingAllowed{})
	return t.discardPrerenders()
}

// watchPrerenders looks out for a prerender with `target_hint: "_blank"`. The browser makes a hidden tab for it, and asks for its
// document before any session can hold the request. So it is refused, and its link loads the page.
func (s *session) watchPrerenders() {
	t, b := s.tab, s.tab.context.browser
	type status struct {
		Status string
		Key    struct{ TargetHint string }
	}
	var hidden []*tabTarget
	// The hidden tab attaches just before this event, and the prerender just after.
	wire.OnRaw(s.Session, "Preload.prerenderStatusUpdated", func(event status) {
		if event.Status == "Pending" && event.Key.TargetHint == "Blank" && b.newestTarget.tab == nil {
			t.prerendersForNewTab, b.newestTarget.isHidden = true, true
			hidden = append(hidden, b.newestTarget)
		}
	})
	// A link that is followed before the refusal has taken effect gets the hidden tab.
	wire.OnRaw(s.Session, "Page.windowOpen", func(struct{}) {
		for _, target := range hidden {
			target.reveal()
		}
		hidden = nil
	})
	s.Send(proto.PreloadEnable{})
}
