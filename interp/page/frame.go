package page

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"seq/interp/engine"
)

// frameTree holds a tab's frames, with their worlds and navigations, as the engine's events tell of them.
type frameTree struct {
	tab  *Tab
	byID map[engine.FrameID]*frame
}

// frame is the top page or one frame in it. The tab's mutex guards it.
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

// idOf is for callers without the tab's mutex: the top frame gets another id with a prerendered page.
func (tree *frameTree) idOf(f *frame) (id engine.FrameID) {
	tree.tab.locked(func() { id = f.id })
	return id
}

// frameByID returns a frame, noting it first if it is new. It needs the tab's mutex.
func (tree *frameTree) frameByID(id engine.FrameID) *frame {
	if tree.byID[id] == nil {
		tree.byID[id] = &frame{id: id}
	}
	return tree.byID[id]
}

func (tree *frameTree) onAttached(event engine.FrameAttached) {
	f := tree.frameByID(event.Frame)
	f.parent, f.url = cmp.Or(tree.byID[event.Parent], f.parent), cmp.Or(event.URL, f.url)
}

func (tree *frameTree) onDetached(event engine.FrameDetached) {
	if f := tree.byID[event.Frame]; f != nil {
		delete(tree.byID, f.id)
		tree.dropContent(f, "")
		f.navigation = navigation{}
	}
}

// dropContent forgets the frames and requests of f's document, except those of the navigation to keep. It needs the tab's mutex.
func (tree *frameTree) dropContent(f *frame, keep string) {
	maps.DeleteFunc(tree.byID, func(_ engine.FrameID, other *frame) bool { return other.isInside(f) })
	tree.tab.Network.forgetInFlight(func(x *Exchange) bool { return tree.byID[x.frame] == nil || x.frame == f.id && x.navigation != keep })
}

func (tree *frameTree) onWorldCreated(event engine.WorldCreated) {
	f := tree.frameByID(event.Frame)
	w := &world{tab: tree.tab, frame: f, engine: event.World, children: map[int]engine.FrameID{}}
	if event.Isolated {
		f.isolated = w
	} else {
		f.own = w
	}
}

func (tree *frameTree) onWorldDestroyed(event engine.WorldDestroyed) {
	w := tree.worldFor(event.World)
	if w == nil {
		return
	}
	if w == w.frame.own {
		w.frame.own = nil
	} else {
		w.frame.isolated = nil
	}
}

// worldFor returns nil for a world that has gone. It needs the tab's mutex.
func (tree *frameTree) worldFor(link engine.World) *world {
	for _, f := range tree.byID {
		for _, w := range []*world{f.isolated, f.own} {
			if w != nil && w.engine == link {
				return w
			}
		}
	}
	return nil
}

// worlds returns the one that choose gives for each frame, unless that is nil.
func (tree *frameTree) worlds(choose func(*frame) *world) (worlds []*world) {
	tree.tab.mu.Lock()
	defer tree.tab.mu.Unlock()
	for _, f := range tree.byID {
		if w := choose(f); w != nil {
			worlds = append(worlds, w)
		}
	}
	return worlds
}

// allWorlds returns the page script's world in every document that has one.
func (tree *frameTree) allWorlds() []*world {
	return tree.worlds(func(f *frame) *world { return f.isolated })
}

// innerWorlds is allWorlds without the top page's.
func (tree *frameTree) innerWorlds() []*world {
	return slices.DeleteFunc(tree.allWorlds(), func(w *world) bool { return w.frame == tree.tab.main })
}

// worldOf returns the isolated world of a frame's current document.
func (tree *frameTree) worldOf(ctx context.Context, f *frame) (*world, error) {
	t := tree.tab
	var w *world
	var address string
	t.locked(func() { w, address = f.isolated, f.url })
	if err := t.context.admits(address); err != nil {
		return nil, err
	}
	if w != nil {
		return w, nil
	}
	if err := t.call(ctx, func(ctx context.Context) error { return t.engine.MakeWorld(ctx, t.frames.idOf(f)) }); err != nil {
		return nil, err
	}
	t.locked(func() { w = f.isolated })
	if w == nil {
		return nil, engine.Explain(ctx, engine.ErrReplaced)
	}
	return w, nil
}

// childFrame returns the frame of a numbered frame element, or nil if it has none.
func (tree *frameTree) childFrame(ctx context.Context, w *world, number int) (*frame, error) {
	t := tree.tab
	var f *frame
	t.locked(func() { f = tree.byID[w.children[number]] })
	if f != nil {
		return f, nil
	}
	id, err := ask(ctx, t, func(ctx context.Context) (engine.FrameID, error) {
		return w.engine.FrameOf(ctx, resultOf("frameByNumber", number))
	})
	if err != nil {
		return nil, err
	}
	t.locked(func() { f, w.children[number] = tree.byID[id], id })
	return f, nil
}
