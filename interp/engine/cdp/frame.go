package cdp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// frame is where the top page or a frame runs. The tab's mutex guards it.
type frame struct {
	parent  engine.FrameID
	session *session
	url     string
}

// worldCreated is Runtime.executionContextCreated with its auxiliary data typed.
type worldCreated struct {
	Context struct {
		ID             proto.RuntimeExecutionContextID
		UniqueID, Name string
		AuxData        struct {
			FrameID   engine.FrameID
			IsDefault bool
		}
	}
}

func (worldCreated) ProtoEvent() string { return "Runtime.executionContextCreated" }

func (s *session) watchFrames() {
	t := s.tab
	wire.On(s.Session, func(event proto.PageFrameAttached) {
		s.noteFrame(engine.FrameAttached{Frame: engine.FrameID(event.FrameID), Parent: engine.FrameID(event.ParentFrameID)})
	})
	wire.On(s.Session, func(event proto.PageFrameDetached) {
		id := engine.FrameID(event.FrameID)
		if id == s.page.frame || event.Reason == proto.PageFrameDetachedReasonSwap {
			return
		}
		t.mu.Lock()
		t.dropFramesIn(id)
		delete(t.frames, id)
		t.mu.Unlock()
		t.emit(engine.FrameDetached{Frame: id})
	})
	wire.On(s.Session, s.onWorldCreated)
	wire.On(s.Session, func(event proto.RuntimeExecutionContextDestroyed) {
		t.dropWorlds(func(w *world) bool { return w.uniqueID == event.ExecutionContextUniqueID })
	})
	wire.On(s.Session, func(proto.RuntimeExecutionContextsCleared) {
		t.dropWorlds(func(w *world) bool { return w.session == s })
	})
}

// frameByID returns a frame, noting it first as the session's if it is new. It needs the tab's mutex.
func (s *session) frameByID(id engine.FrameID) *frame {
	frames := s.tab.frames
	if frames[id] == nil {
		frames[id] = &frame{session: s}
	}
	return frames[id]
}

func (s *session) noteFrame(event engine.FrameAttached) {
	s.tab.mu.Lock()
	f := s.frameByID(event.Frame)
	f.parent, f.url = cmp.Or(event.Parent, f.parent), cmp.Or(event.URL, f.url)
	s.tab.mu.Unlock()
	if s.isShown() {
		s.tab.emit(event)
	}
}

// moveFrame notes that a frame runs in a session, and so no longer in any other.
func (t *tab) moveFrame(id engine.FrameID, to *session) {
	t.mu.Lock()
	to.frameByID(id).session = to
	t.mu.Unlock()
	t.dropWorlds(func(w *world) bool { return w.frame == id && w.session != to })
}

// dropFramesIn needs t.mu.
func (t *tab) dropFramesIn(parent engine.FrameID) {
	for id, f := range t.frames {
		if f.parent == parent {
			delete(t.frames, id)
			t.dropFramesIn(id)
		}
	}
}

func (t *tab) hasFrame(matches func(engine.FrameID, *frame) bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id, f := range t.frames {
		if matches(id, f) {
			return true
		}
	}
	return false
}

func (s *session) onWorldCreated(event worldCreated) {
	t, created := s.tab, event.Context
	if created.Name != worldName && !created.AuxData.IsDefault {
		return
	}
	w := &world{session: s, frame: created.AuxData.FrameID, id: created.ID, uniqueID: created.UniqueID, isolated: !created.AuxData.IsDefault}
	t.moveFrame(w.frame, s)
	t.mu.Lock()
	t.worlds = append(t.worlds, w)
	t.mu.Unlock()
	if s.isShown() {
		t.emit(w.created())
	}
	// A sandboxed srcdoc frame does not wait for its session, which may then miss the navigation's end.
	if s.arriving == w.frame {
		s.arriving = ""
		t.emit(engine.NavigationProgressed{Frame: w.frame, Stage: engine.Ended})
	}
}

func (w *world) created() engine.WorldCreated {
	return engine.WorldCreated{Frame: w.frame, World: w, Isolated: w.isolated}
}

func (t *tab) dropWorlds(isGone func(*world) bool) {
	var destroyed []engine.Event
	t.mu.Lock()
	for _, w := range t.worlds {
		if isGone(w) {
			destroyed = append(destroyed, engine.WorldDestroyed{World: w})
		}
	}
	t.worlds = slices.DeleteFunc(t.worlds, isGone)
	t.mu.Unlock()
	t.emit(destroyed...)
}

func (s *session) worldWithID(id proto.RuntimeExecutionContextID) engine.World {
	s.tab.mu.Lock()
	defer s.tab.mu.Unlock()
	for _, w := range slices.Backward(s.tab.worlds) {
		if w.session == s && w.id == id {
			return w
		}
	}
	return nil
}

func (t *tab) MakeWorld(ctx context.Context, id engine.FrameID) error {
	var s *session
	t.mu.Lock()
	if f := t.frames[id]; f != nil {
		s = f.session
	}
	t.mu.Unlock()
	if s == nil {
		return engine.ErrReplaced
	}
	return s.Call(ctx, proto.PageCreateIsolatedWorld{FrameID: proto.PageFrameID(id), WorldName: worldName}, nil)
}

// FindFrames goes on until no more sessions turn up: frames from other sites attach during their parent's set-up.
func (*browserContext) FindFrames(ctx context.Context, of engine.Tab) error {
	seen := map[*session]bool{}
	for {
		fresh := slices.DeleteFunc(of.(*tab).allSessions(), func(s *session) bool { return seen[s] || !s.isShown() })
		if len(fresh) == 0 {
			return nil
		}
		for _, s := range fresh {
			var listed proto.PageGetFrameTreeResult
			if err := s.Call(ctx, proto.PageGetFrameTree{}, &listed); err != nil && !errors.Is(err, engine.ErrReplaced) {
				return err
			}
			seen[s] = true
			s.noteFrames(listed.FrameTree)
		}
	}
}

func (s *session) noteFrames(tree *proto.PageFrameTree) {
	if tree == nil || tree.Frame == nil {
		return
	}
	f := tree.Frame
	s.noteFrame(engine.FrameAttached{Frame: engine.FrameID(f.ID), Parent: engine.FrameID(f.ParentID), URL: f.URL + f.URLFragment})
	for _, child := range tree.ChildFrames {
		s.noteFrames(child)
	}
}
