package page

import (
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
)

// session is the link to one of a tab's renderers: the top page's, or that of a frame from another site.
type session struct {
	*cdp.Session
	tab *Tab
	// arriving is the frame that the session came for, until its document is there. Tab.mu guards it.
	arriving *frame
	// setUp holds the requests that the proofs depend on. A tab is handed out only once they have succeeded.
	setUp []*cdp.Call
}

// isTop reports whether s is the session of the tab itself.
func (s *session) isTop() bool { return s == s.tab.top }

// allSessions returns the tab's sessions as they are now.
func (t *Tab) allSessions() []*session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.sessions))
}

// setUp prepares a new session and then lets its page run. It is called in the read loop, and
// waits for nothing: the browser takes a session's requests in order.
func (t *Tab) setUp(s *session, scriptsNow bool) {
	t.locked(func() { t.sessions[s.ID()] = s })
	t.watchFrames(s)
	t.watchNavigations(s)
	t.watchRequests(s)
	t.keepRecords(s)
	t.watchReports(s)
	cdp.On(s.Session, func(event frameTarget) { t.onChildAttached(s, event) })
	cdp.On(s.Session, func(event proto.TargetDetachedFromTarget) {
		t.dropSession(event.SessionID)
		t.context.dropWorkers(event.SessionID)
	})
	cdp.On(s.Session, func(proto.InspectorTargetCrashed) { t.onCrash(s) })

	s.prepare(
		proto.PageEnable{}, proto.RuntimeEnable{}, proto.NetworkEnable{},
		proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: worldName},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: watcherScript(), RunImmediately: scriptsNow},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: pageScript(), WorldName: worldName, RunImmediately: scriptsNow},
		attachChildren(),
	)
	t.context.watchPausedRequests(s.Session, t)
	if t.context.interception().isActive() {
		s.setUp = append(s.setUp, s.intercept()...)
	}
	if s.isTop() {
		t.setUpTop()
	}

	t.context.mu.Lock()
	hooks := t.context.hooks
	t.context.mu.Unlock()
	for _, hook := range hooks {
		hook(s)
	}
	s.prepare(proto.RuntimeRunIfWaitingForDebugger{})
}

func (s *session) prepare(requests ...proto.Request) {
	for _, request := range requests {
		s.setUp = append(s.setUp, s.Send(request))
	}
}

func (t *Tab) setUpTop() {
	t.watchDialogs()
	if t.context.ignoresSomeCertificate() {
		t.judgeCertificates()
	}
	// A tab in the background then draws frames and holds the focus like the one in front.
	t.top.prepare(proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	if options := t.context.options; options.Width > 0 && options.Height > 0 {
		t.top.prepare(proto.EmulationSetDeviceMetricsOverride{Width: options.Width, Height: options.Height, DeviceScaleFactor: 1})
	}
}

// frameTarget is Target.attachedToTarget with the parent's id, which lib/proto lacks.
type frameTarget struct {
	SessionID  string `json:"sessionId"`
	TargetInfo struct {
		TargetID      proto.PageFrameID `json:"targetId"`
		ParentFrameID proto.PageFrameID `json:"parentFrameId"`
		Type          string            `json:"type"`
	} `json:"targetInfo"`
}

func (frameTarget) ProtoEvent() string { return "Target.attachedToTarget" }

// attachChildren asks for the frames, workers and worklets that a page or a worker starts. The browser holds each of them,
// whether it is asked for or not, until it is told to run. Service workers come through the browser's own session.
func attachChildren() proto.TargetSetAutoAttach {
	request := autoAttach(serviceWorker, sharedWorker, "browser", "tab")
	for _, entry := range request.Filter {
		entry.Exclude = true
	}
	request.Filter = append(request.Filter, &proto.TargetFilterEntry{})
	return request
}

func (t *Tab) onChildAttached(parent *session, event frameTarget) {
	link := t.context.browser.conn.Session(event.SessionID)
	if kind := event.TargetInfo.Type; kind != "iframe" {
		w := &worker{Session: link, context: t.context, kind: kind, tab: t, parent: parent.Session}
		w.setUp()
		return
	}
	s := &session{Session: link, tab: t}
	t.update(func() {
		f := t.frameByID(event.TargetInfo.TargetID, s)
		f.moveTo(s)
		s.arriving = f
		if f.parent == nil {
			f.parent = t.frames[event.TargetInfo.ParentFrameID]
		}
	})
	t.setUp(s, true)
}

func (t *Tab) onCrash(s *session) {
	if s.isTop() {
		t.end(errTabCrashed)
		return
	}
	t.dropSession(s.ID())
}

// dropSession forgets the renderer of a frame that has gone, or has moved to another.
func (t *Tab) dropSession(id proto.TargetSessionID) {
	t.update(func() {
		s := t.sessions[id]
		if s == nil {
			return
		}
		delete(t.sessions, id)
		s.End(errReplaced)
		for _, f := range t.frames {
			if f.session == s && f.parent != nil {
				f.moveTo(f.parent.session)
				f.navigation.pending = false
			}
		}
		maps.DeleteFunc(t.requests, func(_ proto.NetworkRequestID, r *request) bool { return r.session == s })
	})
	t.changed.fire()
}
