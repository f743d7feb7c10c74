package cdp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/debugger"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/internal/signal"
)

type tab struct {
	context *browserContext
	// id is that of its first page.
	id proto.TargetTargetID
	// target is nil in a browser that was connected to.
	target *tabTarget
	// storageID is the browser's name for the tab's context, which the default one has too.
	storageID proto.BrowserBrowserContextID
	isPopup   bool
	// hasPointer is set once the mouse has been over it.
	hasPointer atomic.Bool
	// shown is the top session of the page that it shows.
	shown       atomic.Pointer[session]
	pageDropped signal.Signal
	// prerendersForNewTab says that the next prerender is one for a new tab. Only the read loop uses it.
	prerendersForNewTab bool
	// ended has the reason why the tab has ended as its cause.
	ended  context.Context //nolint:containedctx // It stands for the life of the tab.
	cancel context.CancelCauseFunc

	mu       sync.Mutex
	sessions map[proto.TargetSessionID]*session
	frames   map[engine.FrameID]*frame
	worlds   []*world
	// width and height are those of the tab's own viewport, if it has one.
	width, height int
	debugger      *debugger.Debugger
	// refused is the navigation that the last bad certificate would end. The browser says only that it was aborted.
	refused engine.Navigation
}

func newTab(owner *browserContext, link *wire.Session, info *proto.TargetTargetInfo, isPopup bool) *tab {
	t := &tab{
		context: owner, id: info.TargetID, storageID: info.BrowserContextID, isPopup: isPopup,
		sessions: map[proto.TargetSessionID]*session{},
	}
	t.ended, t.cancel = context.WithCancelCause(context.Background())
	top := t.newPage(link, engine.FrameID(info.TargetID))
	t.shown.Store(top)
	t.frames = map[engine.FrameID]*frame{top.frame: {session: top, url: info.URL}}
	return t
}

func (t *tab) top() *session { return t.shown.Load() }

// outermost returns the target and the session that last as long as the tab.
func (t *tab) outermost() (proto.TargetTargetID, proto.TargetSessionID) {
	if t.target != nil {
		return t.target.id, t.target.ID()
	}
	return t.id, t.top().ID()
}

// emit must be called without t.mu.
func (t *tab) emit(events ...engine.Event) {
	for _, event := range events {
		t.context.options.OnEvent(t, event)
	}
}

func (t *tab) ID() string { return string(t.id) }

func (t *tab) Ready(ctx context.Context) error { return all(t.top().required)(ctx) }

func (t *tab) Activate(ctx context.Context) error {
	return t.context.browser.conn.Root().Call(ctx, proto.TargetActivateTarget{TargetID: proto.TargetTargetID(t.top().frame)}, nil)
}

func (t *tab) Close(ctx context.Context) error {
	return t.context.browser.conn.Root().Call(ctx, proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.top().frame)}, nil)
}

// end fails all the tab's calls, now and later.
func (t *tab) end(reason error) {
	t.emit(engine.TabEnded{Reason: reason})
	t.cancel(reason)
	for _, s := range t.allSessions() {
		s.End(reason)
	}
}

func (t *tab) allSessions() []*session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.sessions))
}

func (t *tab) inAllSessions(send func(*session) []*wire.Call) engine.Pending {
	var calls []*wire.Call
	for _, s := range t.allSessions() {
		// A prerendered page answers nothing until its document has come.
		if sent := send(s); s.isShown() {
			calls = append(calls, sent...)
		}
	}
	return engine.Pending{Tab: t, Wait: whereStillThere(calls)}
}

// all waits for calls that went out together.
func all(calls []*wire.Call) engine.Wait {
	return func(ctx context.Context) error {
		for _, call := range calls {
			if err := call.Wait(ctx, nil); err != nil {
				return err
			}
		}
		return nil
	}
}

// whereStillThere is all for a setting. A frame that has gone has no use for it, and sessions that share a process share some.
func whereStillThere(calls []*wire.Call) engine.Wait {
	return func(ctx context.Context) error {
		for _, call := range calls {
			err := call.Wait(ctx, nil)
			if err != nil && !errors.Is(err, engine.ErrReplaced) && !wire.RefusedWith(err, "already in effect") {
				return err
			}
		}
		return nil
	}
}

func (t *tab) AnswerDialog(accept bool, text string) engine.Wait {
	return all([]*wire.Call{t.top().Send(proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text})})
}

func (t *tab) StartDebugger(page engine.Debuggee) (engine.Debugger, engine.Change) {
	d := debugger.New(page, t.context.browser.conn, t.top().Session, func(message engine.ConsoleMessage) { t.emit(message) })
	t.mu.Lock()
	t.debugger = d
	t.mu.Unlock()
	return d, engine.Change{t.stopPrerendering(), t.inAllSessions(func(s *session) []*wire.Call { return d.Attach(s.Session) })}
}

func (t *tab) startedDebugger() *debugger.Debugger {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.debugger
}

// log passes a console message on, unless a logpoint has logged its most.
func (t *tab) log(message wire.Message) {
	if d := t.startedDebugger(); d == nil || d.Admit(&message) {
		t.emit(message.ConsoleMessage)
	}
}
