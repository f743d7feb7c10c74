package page

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"seq/interp/engine"
)

// frame is the top page or one frame in it. The tab's mutex guards all but its id.
type frame struct {
	id     engine.FrameID
	parent *frame
	url    string
	// isolated is the world of the page script in the current document, and own is the page's.
	// Either is nil until the browser has announced it.
	isolated, own *world
	navigation    navigation
}

func (f *frame) isInside(ancestor *frame) bool {
	return f.parent != nil && (f.parent == ancestor || f.parent.isInside(ancestor))
}

// frameByID returns a frame, noting it first if it is new. It needs the tab's mutex.
func (t *Tab) frameByID(id engine.FrameID) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{id: id}
	}
	return t.frames[id]
}

func (t *Tab) onFrameAttached(event engine.FrameAttached) {
	f := t.frameByID(event.Frame)
	f.parent, f.url = cmp.Or(t.frames[event.Parent], f.parent), cmp.Or(event.URL, f.url)
}

func (t *Tab) onFrameDetached(event engine.FrameDetached) {
	if f := t.frames[event.Frame]; f != nil {
		delete(t.frames, f.id)
		t.dropContent(f, "")
		f.navigation = navigation{}
	}
}

// dropContent forgets the frames and requests of f's document, except those of the navigation to keep. It needs the tab's mutex.
func (t *Tab) dropContent(f *frame, keep string) {
	maps.DeleteFunc(t.frames, func(_ engine.FrameID, other *frame) bool { return other.isInside(f) })
	t.forgetInFlight(func(x *Exchange) bool { return t.frames[x.frame] == nil || x.frame == f.id && x.navigation != keep })
}

func (t *Tab) onWorldCreated(event engine.WorldCreated) {
	f := t.frameByID(event.Frame)
	w := &world{tab: t, frame: f, engine: event.World, children: map[int]engine.FrameID{}}
	if event.Isolated {
		f.isolated = w
	} else {
		f.own = w
	}
}

func (t *Tab) onWorldDestroyed(event engine.WorldDestroyed) {
	switch w := t.worldFor(event.World); {
	case w == nil:
	case w == w.frame.own:
		w.frame.own = nil
	default:
		w.frame.isolated = nil
	}
}

// worldFor returns nil for a world that has gone. It needs the tab's mutex.
func (t *Tab) worldFor(link engine.World) *world {
	for _, f := range t.frames {
		for _, w := range []*world{f.isolated, f.own} {
			if w != nil && w.engine == link {
				return w
			}
		}
	}
	return nil
}

// worlds returns the one that choose gives for each frame, unless that is nil.
func (t *Tab) worlds(choose func(*frame) *world) (worlds []*world) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.frames {
		if w := choose(f); w != nil {
			worlds = append(worlds, w)
		}
	}
	return worlds
}

// allWorlds returns the page script's world in every document that has one.
func (t *Tab) allWorlds() []*world { return t.worlds(func(f *frame) *world { return f.isolated }) }

// innerWorlds is allWorlds without the top page's.
func (t *Tab) innerWorlds() []*world {
	return slices.DeleteFunc(t.allWorlds(), func(w *world) bool { return w.frame == t.main })
}

// worldOf returns the isolated world of a frame's current document.
func (t *Tab) worldOf(ctx context.Context, f *frame) (*world, error) {
	var w *world
	var address string
	t.locked(func() { w, address = f.isolated, f.url })
	if err := t.context.admits(address); err != nil {
		return nil, err
	}
	if w != nil {
		return w, nil
	}
	if err := t.call(ctx, func(ctx context.Context) error { return t.engine.MakeWorld(ctx, f.id) }); err != nil {
		return nil, err
	}
	t.locked(func() { w = f.isolated })
	if w == nil {
		return nil, engine.Explain(ctx, engine.ErrReplaced)
	}
	return w, nil
}

// childFrame returns the frame of a numbered frame element, or nil if it has none.
func (t *Tab) childFrame(ctx context.Context, w *world, number int) (*frame, error) {
	var f *frame
	t.locked(func() { f = t.frames[w.children[number]] })
	if f != nil {
		return f, nil
	}
	id, err := ask(ctx, t, func(ctx context.Context) (engine.FrameID, error) {
		return w.engine.FrameOf(ctx, resultOf("frameByNumber", number))
	})
	if err != nil {
		return nil, err
	}
	t.locked(func() { f, w.children[number] = t.frames[id], id })
	return f, nil
}
