package page

import (
	"maps"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
)

// frame is the top page or one frame in it. Tab.mu guards all but its id.
type frame struct {
	id      proto.PageFrameID
	parent  *frame
	session *session
	url     string
	// isolated is the world of the page script in the current document, and own is the page's.
	// Either is nil until the browser has announced it.
	isolated, own *world
	navigation    navigation
}

// world is a JavaScript context of one document.
type world struct {
	frame   *frame
	session *session
	id      proto.RuntimeExecutionContextID
	// uniqueID, unlike id, is never used again by the renderer of a later document.
	uniqueID string
	// children holds the frames by the numbers that the page script gave to their elements.
	// Tab.mu guards it.
	children map[int]proto.PageFrameID
}

func (f *frame) moveTo(s *session) {
	if f.session != s {
		f.session, f.isolated, f.own = s, nil, nil
	}
}

func (f *frame) isInside(ancestor *frame) bool {
	return f.parent != nil && (f.parent == ancestor || f.parent.isInside(ancestor))
}

// frameByID returns a frame, noting it first if it is new. It needs t.mu.
func (t *Tab) frameByID(id proto.PageFrameID, s *session) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{id: id, session: s}
	}
	return t.frames[id]
}

// dropContent forgets the frames and requests of f's document. It needs t.mu.
func (t *Tab) dropContent(f *frame, keep proto.NetworkLoaderID) {
	maps.DeleteFunc(t.frames, func(_ proto.PageFrameID, other *frame) bool { return other.isInside(f) })
	maps.DeleteFunc(t.requests, func(_ proto.NetworkRequestID, r *request) bool {
		return t.frames[r.frame] == nil || r.frame == f.id && r.loader != keep
	})
}

// worldCreated is Runtime.executionContextCreated with its auxiliary data typed.
type worldCreated struct {
	Context struct {
		ID       proto.RuntimeExecutionContextID `json:"id"`
		UniqueID string                          `json:"uniqueId"`
		Name     string                          `json:"name"`
		AuxData  struct {
			FrameID   proto.PageFrameID `json:"frameId"`
			IsDefault bool              `json:"isDefault"`
		} `json:"auxData"`
	} `json:"context"`
}

func (worldCreated) ProtoEvent() string { return "Runtime.executionContextCreated" }

func (t *Tab) watchFrames(s *session) {
	cdp.On(s.Session, func(event proto.PageFrameAttached) {
		t.update(func() { t.frameByID(event.FrameID, s).parent = t.frames[event.ParentFrameID] })
	})
	cdp.On(s.Session, func(event proto.PageFrameDetached) {
		t.update(func() {
			if f := t.frames[event.FrameID]; f != nil && f != t.main && event.Reason != proto.PageFrameDetachedReasonSwap {
				delete(t.frames, f.id)
				t.dropContent(f, "")
				f.navigation = navigation{}
			}
		})
		t.changed.fire()
	})
	cdp.On(s.Session, func(event worldCreated) { t.addWorld(s, event) })
	cdp.On(s.Session, func(event proto.RuntimeExecutionContextDestroyed) {
		t.dropWorlds(func(w *world) bool { return w.uniqueID == event.ExecutionContextUniqueID })
	})
	cdp.On(s.Session, func(proto.RuntimeExecutionContextsCleared) {
		t.dropWorlds(func(w *world) bool { return w.session == s })
	})
}

func (t *Tab) addWorld(s *session, event worldCreated) {
	created := event.Context
	if created.Name != worldName && !created.AuxData.IsDefault {
		return
	}
	t.update(func() {
		f := t.frameByID(created.AuxData.FrameID, s)
		f.moveTo(s)
		// A sandboxed srcdoc frame does not wait for its session, which may then miss the navigation's end.
		if s.arriving == f {
			s.arriving, f.navigation.pending = nil, false
		}
		w := &world{frame: f, session: s, id: created.ID, uniqueID: created.UniqueID, children: map[int]proto.PageFrameID{}}
		if created.AuxData.IsDefault {
			f.own = w
		} else {
			f.isolated = w
		}
	})
	t.changed.fire()
}

func (t *Tab) dropWorlds(gone func(*world) bool) {
	t.update(func() {
		for _, f := range t.frames {
			if f.isolated != nil && gone(f.isolated) {
				f.isolated = nil
			}
			if f.own != nil && gone(f.own) {
				f.own = nil
			}
		}
	})
}

// scriptedWorlds returns the page script's world in every frame that has one, the top page's aside.
func (t *Tab) scriptedWorlds() []*world {
	t.mu.Lock()
	defer t.mu.Unlock()
	var worlds []*world
	for _, f := range t.frames {
		if f != t.main && f.isolated != nil {
			worlds = append(worlds, f.isolated)
		}
	}
	return worlds
}
