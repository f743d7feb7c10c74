package page

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"seq/interp/engine"
	"seq/interp/internal/signal"
	"seq/interp/locator"
)

// observerChannel is the function behind tellObserver in js/inspect/elements.js.
const observerChannel = "seqObserve"

// Happening is something that an Observer saw in a tab. One of the fields after Tab is set.
type Happening struct {
	Tab *Tab
	// Report is what the script passed to tellObserver.
	Report     json.RawMessage
	Navigation *ObservedNavigation
	Dialog     *ObservedDialog
	Opened     bool
	Closed     bool

	world *world
}

// ObservedNavigation is the top document's arrival at an address.
type ObservedNavigation struct {
	URL string
	// ByPage is set when the page asked for it, and not the address bar or the browser's buttons.
	// A page's moves in the history are not told apart.
	ByPage            bool
	Reload, InHistory bool
}

// ObservedDialog is a dialog that has been answered.
type ObservedDialog struct {
	Type     string
	Question string
	Accepted bool
	Text     string
}

// Observer watches a person use the tabs of a context, through a script in every document.
type Observer struct {
	context *Context
	script  *Script
	stop    func()

	mu      sync.Mutex
	queue   []Happening
	arrived signal.Signal
	// asked holds the question of each tab's open dialog.
	asked map[*Tab]engine.DialogOpened
	// open holds the tabs whose closing is still to be told.
	open map[*Tab]bool

	// frames remembers the way to each frame, which may be gone by the time its report is read.
	frames map[*frame]locator.Locator
}

// Observe runs a function of a script in each document that the context has or gets.
func (c *Context) Observe(ctx context.Context, script *Script, function string) (*Observer, error) {
	o := &Observer{
		context: c, script: script,
		open: map[*Tab]bool{}, asked: map[*Tab]engine.DialogOpened{}, frames: map[*frame]locator.Locator{},
	}
	for _, tab := range c.Tabs() {
		// A blank tab gets the page script only when it is called.
		if err := tab.Scripts.Call(ctx, nil, "readLocation", nil); err != nil {
			return nil, err
		}
		o.open[tab] = true
	}
	stopListening := c.listen(o.hear)
	added, remove := c.engine.AddScript(observing(script.starter(function)))
	o.stop = sync.OnceFunc(func() {
		stopListening()
		go remove(context.WithoutCancel(ctx)) // The replies that it needs come, or their calls fail with the tab.
	})
	if err := c.await(ctx, added); err != nil {
		o.Stop()
		return nil, err
	}
	return o, nil
}

func observing(source string) engine.Preload {
	return engine.Preload{Source: source, Isolated: true, Now: true, InBlank: true, Channel: observerChannel}
}

// ShowInput draws a cursor, a ripple for each press and the keys over every page that the context loads from now on.
func (c *Context) ShowInput() {
	c.engine.AddScript(engine.Preload{Source: inspectScript().starter("showInput"), Isolated: true, InBlank: true})
}

// Watch looks out for the targets in every page that the context loads from now on. Matched must not block.
func (c *Context) Watch(targets []locator.Locator, matched func(locator.Locator)) {
	c.listen(func(_ *Tab, event engine.Event) {
		var found struct{ Matched *int }
		report, _ := event.(engine.Report)
		if report.Channel == observerChannel && json.Unmarshal([]byte(report.Payload), &found) == nil && found.Matched != nil {
			matched(targets[*found.Matched])
		}
	})
	c.engine.AddScript(observing(inspectScript().starter("watchTargets", targets)))
}

// hear reads what the tab itself has made of each event.
func (o *Observer) hear(t *Tab, event engine.Event) {
	switch event := event.(type) {
	case engine.TabOpened:
		o.mu.Lock()
		o.open[t] = true
		o.mu.Unlock()
		o.add(Happening{Tab: t, Opened: true})
	case engine.Report:
		if event.Channel == observerChannel {
			happening := Happening{Tab: t, Report: json.RawMessage(event.Payload)}
			t.locked(func() { happening.world = t.frames.worldFor(event.World) })
			o.add(happening)
		}
	case engine.NavigationCommitted:
		if event.Frame == t.main.id {
			o.arrive(t, event.URL)
		}
	case engine.NavigatedWithin:
		// A move in a document that is being left is of no account.
		if n := t.frames.navigationOf(t.main); event.Frame == t.main.id && (!n.pending || !n.started) {
			o.arrive(t, event.URL)
		}
	case engine.DialogOpened:
		o.asked[t] = event
	case engine.DialogClosed:
		asked := o.asked[t]
		o.add(Happening{Tab: t, Dialog: &ObservedDialog{Type: asked.Type, Question: asked.Message, Accepted: event.Accepted, Text: event.Text}})
	}
}

func (o *Observer) arrive(t *Tab, address string) {
	cause := t.frames.navigationOf(t.main).arrivedBy
	arrival := &ObservedNavigation{URL: address, ByPage: !cause.byBrowser, Reload: cause.Reload, InHistory: cause.InHistory}
	o.add(Happening{Tab: t, Navigation: arrival})
}

func (o *Observer) add(happening Happening) {
	o.mu.Lock()
	o.queue = append(o.queue, happening)
	o.mu.Unlock()
	o.arrived.Fire()
}

// Next waits for the next happening. What has happened is handed out even after ctx or the link has ended.
func (o *Observer) Next(ctx context.Context) (Happening, error) {
	for {
		arrived, changed := o.arrived.Next(), o.context.changed.Next()
		if happening, ok := o.take(); ok {
			return happening, nil
		}
		if err := o.context.browser.engine.Err(); err != nil {
			return Happening{}, engine.Explain(ctx, err)
		}
		if ctx.Err() != nil {
			return Happening{}, engine.ContextFault(ctx)
		}
		select {
		case <-arrived:
		case <-changed:
		case <-o.context.browser.Lost():
		case <-ctx.Done():
		}
	}
}

func (o *Observer) take() (Happening, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) > 0 {
		first := o.queue[0]
		o.queue = o.queue[1:]
		return first, true
	}
	for tab := range o.open {
		if tab.Err() != nil {
			delete(o.open, tab)
			return Happening{Tab: tab, Closed: true}, true
		}
	}
	return Happening{}, false
}

// FrameOf returns the way to the document that a report came from, and whether there is one.
func (o *Observer) FrameOf(ctx context.Context, h Happening) (locator.Locator, bool) {
	if h.world == nil || h.world.frame == h.Tab.main {
		return nil, h.world != nil
	}
	// If the page cannot be asked now, what it said before stands.
	if top, err := h.Tab.frames.worldOf(ctx, h.Tab.main); err == nil {
		documents, _ := Document{world: top}.WithFrames(ctx)
		for _, document := range documents {
			o.frames[document.world.frame] = document.Frame
		}
	}
	way, known := o.frames[h.world.frame]
	return way, known
}

// FindClosedRoots lets the document that a report came from see into the closed shadow roots that came with its HTML.
func (o *Observer) FindClosedRoots(ctx context.Context, h Happening) {
	if h.world != nil {
		_, _ = h.world.findClosedRoots(ctx) // The document may be gone, and then it takes no more input.
	}
}

// FilePath returns where on the browser's disk a File is, which a function of the script gives for the index.
func (o *Observer) FilePath(ctx context.Context, h Happening, function string, index int) (string, error) {
	var path string
	file := fmt.Sprintf("seqPage.scripts[%q][%q](%d)", o.script.Name, function, index)
	err := using(ctx, h.Tab, h.world.engine, "say where a file is", func(ctx context.Context, inspector engine.NodeInspector) (err error) {
		path, err = inspector.FilePath(ctx, file)
		return err
	})
	return path, err
}

// Broadcast calls a function of the script in every document, and waits for none.
func (o *Observer) Broadcast(function string, args ...any) {
	for _, tab := range o.context.Tabs() {
		tab.Inspector.broadcast(o.script, function, args...)
	}
}

// Stop ends the watching. Documents that are open keep the script.
func (o *Observer) Stop() { o.stop() }
