package cdp

import (
	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// session is the link to one of a tab's renderers: the top page's, or that of a frame from another site.
type session struct {
	*source
	tab *tab
	// page is the top session of its page. In that one, frame is the page's top frame.
	page      *session
	frame     engine.FrameID
	prerender prerender
	// arriving is the frame that the session came for, until its document is there. Only the read loop uses it.
	arriving engine.FrameID
	// required holds the requests that the proofs depend on.
	required []*wire.Call
}

func (t *tab) newSession(link *wire.Session) *session {
	return &session{tab: t, source: &source{Session: link, residue: &t.context.residue, tabs: func() []*tab { return []*tab{t} }}}
}

func (t *tab) newPage(link *wire.Session, top engine.FrameID) *session {
	s := t.newSession(link)
	s.page, s.frame = s, top
	return s
}

func (s *session) isTop() bool { return s == s.page }

// isShownTop reports whether a frame is the top one of the page that the tab shows.
func (s *session) isShownTop(id engine.FrameID) bool { return id == s.tab.top().frame }

// setUp prepares a new session and then lets its page run. It is called in the read loop, and
// waits for nothing: the browser takes a session's requests in order.
func (s *session) setUp(hasDocument bool) {
	t, c := s.tab, s.tab.context
	t.mu.Lock()
	t.sessions[s.ID()] = s
	t.mu.Unlock()
	now := c.current()
	s.watchFrames()
	s.watchNavigations()
	s.watchNetwork(now.keepsBodies)
	s.watchPage()
	c.watchHeldRequests(s.Session, s.isShownTop)

	s.require(proto.PageEnable{}, proto.RuntimeEnable{}, networkEnable(now.keepsBodies))
	// V8 otherwise takes 200 frames for each Error that is made and each message that is logged. One gives a message its place.
	s.Send(proto.RuntimeSetMaxCallStackSizeToCapture{Size: 1})
	for _, script := range c.options.Scripts {
		s.required = append(s.required, s.addScript(script, hasDocument)...)
	}
	s.require(attachChildren())
	if now.interception.Active {
		s.required = append(s.required, s.intercept(now.interception)...)
	} else if c.browser.promptsForPasswords {
		s.require(c.browser.fetchRequest(now.interception))
	}
	if s.isTop() {
		s.setUpTop()
	}
	for _, script := range now.scripts {
		// A popup's first document is there before its session is, and its opener may write to it.
		s.required = append(s.required, script.addTo(s, script.InBlank || t.isPopup && s == t.top())...)
	}
	s.emulate(engine.Emulation{}, now.emulation)
	if now.keepsIssues {
		s.Send(proto.AuditsEnable{})
	}
	if d := t.startedDebugger(); d != nil {
		d.Attach(s.Session)
	}
	s.require(proto.RuntimeRunIfWaitingForDebugger{})
}

func (s *session) require(requests ...proto.Request) {
	for _, request := range requests {
		s.required = append(s.required, s.Send(request))
	}
}

func (s *session) watchPage() {
	t := s.tab
	wire.On(s.Session, func(event proto.RuntimeBindingCalled) {
		t.emit(engine.Report{Channel: event.Name, Payload: event.Payload, World: s.worldWithID(event.ExecutionContextID)})
	})
	wire.OnConsole(s.Session, func(message wire.Message) {
		if message.Error != nil && !s.isShown() {
			s.page.prerender.noteError(message.Error)
			message.Error = nil
		}
		if message.Error != nil {
			message.Error.World = s.worldWithID(message.World)
		}
		t.log(message)
	})
	wire.On(s.Session, func(event proto.PageFileChooserOpened) {
		t.emit(engine.ChooserOpened{Frame: engine.FrameID(event.FrameID), Input: nodeID(event.BackendNodeID)})
	})
	wire.OnRaw(s.Session, "Audits.issueAdded", func(event issueAdded) { t.emit(event.summary()) })
	wire.On(s.Session, s.onChildAttached)
	wire.On(s.Session, func(event proto.TargetDetachedFromTarget) {
		t.dropSession(event.SessionID)
		t.context.dropWorkers(event.SessionID)
	})
	wire.On(s.Session, func(proto.InspectorTargetCrashed) {
		if s == t.top() {
			t.end(engine.ErrTabCrashed)
		} else {
			t.dropSession(s.ID())
		}
	})
}

func (s *session) setUpTop() {
	t, options := s.tab, s.tab.context.options
	wire.On(s.Session, func(event proto.PageJavascriptDialogOpening) {
		t.emit(engine.DialogOpened{Type: string(event.Type), Message: event.Message, Default: event.DefaultPrompt})
	})
	wire.On(s.Session, func(event proto.PageJavascriptDialogClosed) {
		t.emit(engine.DialogClosed{Accepted: event.Result, Text: event.UserInput})
	})
	wire.OnRaw(s.Session, "Input.dragIntercepted", func(event engine.DragBegan) { t.emit(event) })
	if options.AcceptsCertificate != nil {
		// The protocol's newer way accepts the bad certificates of every site or of none.
		wire.On(s.Session, s.onBadCertificate)
		s.require(proto.SecurityEnable{}, proto.SecuritySetOverrideCertificateErrors{Override: true})
	}
	if t.target != nil {
		s.watchPrerenders()
	}
	if !s.isShown() {
		return
	}
	s.require(keepFocus)
	if options.Width > 0 && options.Height > 0 {
		s.require(t.metrics(engine.Screen{}))
	}
}

// keepFocus has a tab in the background draw frames and hold the focus like the one in front.
var keepFocus = proto.EmulationSetFocusEmulationEnabled{Enabled: true}

// childTarget is Target.attachedToTarget with the parent's id, which lib/proto lacks.
type childTarget struct {
	SessionID  string
	TargetInfo struct {
		TargetID, ParentFrameID engine.FrameID
		Type                    string
	}
}

func (childTarget) ProtoEvent() string { return "Target.attachedToTarget" }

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

func (s *session) onChildAttached(event childTarget) {
	t, info := s.tab, event.TargetInfo
	link := t.context.browser.conn.Session(event.SessionID)
	if info.Type != "iframe" {
		w := &worker{context: t.context, kind: info.Type, tab: t, parent: s.Session}
		w.setUp(link)
		return
	}
	t.context.residue.note("a frame ran in another process")
	child := t.newSession(link)
	child.page, child.arriving = s.page, info.TargetID
	child.noteFrame(engine.FrameAttached{Frame: info.TargetID, Parent: info.ParentFrameID})
	t.moveFrame(info.TargetID, child)
	child.setUp(true)
}

// dropSession forgets the renderer of a frame that has gone, or has moved to another.
func (t *tab) dropSession(id proto.TargetSessionID) {
	t.mu.Lock()
	s := t.sessions[id]
	delete(t.sessions, id)
	var ended []engine.Event
	for frameID, f := range t.frames {
		if parent := t.frames[f.parent]; f.session == s && parent != nil {
			f.session = parent.session
			ended = append(ended, engine.NavigationProgressed{Frame: frameID, Stage: engine.Ended})
		}
	}
	t.mu.Unlock()
	if s == nil {
		return
	}
	t.dropWorlds(func(w *world) bool { return w.session == s })
	s.closeSockets()
	t.emit(append(ended, engine.SourceGone{Source: s.source})...)
	s.End(engine.ErrReplaced)
}
