package page

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/locator"
	"seq/interp/page/internal/cdp"
)

// observerBinding is the function behind tellObserver in inspect/elements.js.
const observerBinding = "seqObserve"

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

	mu      sync.Mutex
	queue   []Happening
	arrived signal
	undo    []func()
	stopped bool
	// open holds the tabs whose closing is still to be told.
	open map[*Tab]bool

	// frames remembers the way to each frame, which may be gone by the time its report is read.
	frames map[*frame]locator.Locator
}

// Observe runs a function of a script in each document that the context has or gets.
func (c *Context) Observe(ctx context.Context, script *Script, function string) (*Observer, error) {
	o := &Observer{context: c, script: script, open: map[*Tab]bool{}, frames: map[*frame]locator.Locator{}}
	source := script.starter(function)
	c.onSession(func(s *session) { o.watch(s, source, true) })
	for _, tab := range c.Tabs() {
		err := tab.Call(ctx, nil, "readLocation", nil) // A blank tab gets the page script only when it is called.
		for _, s := range tab.allSessions() {
			if installed := o.watch(s, source, false); err == nil && s.isTop() {
				err = tab.await(ctx, nil, installed)
			}
		}
		if err != nil {
			o.Stop()
			return nil, err
		}
	}
	return o, nil
}

// ShowInput draws a cursor, a ripple for each press and the keys over every page that the context loads from now on.
func (c *Context) ShowInput() {
	source := inspectScript().starter("showInput")
	c.onSession(func(s *session) {
		s.Send(proto.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: worldName, RunImmediately: true})
	})
}

func (o *Observer) watch(s *session, source string, isNew bool) *cdp.Call {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.stopped {
		return nil
	}
	o.undo = append(o.undo, cdp.On(s.Session, func(event proto.RuntimeBindingCalled) {
		if event.Name == observerBinding {
			o.add(Happening{Tab: s.tab, Report: json.RawMessage(event.Payload), world: s.worldByID(event.ExecutionContextID)})
		}
	}))
	if s.isTop() {
		o.open[s.tab] = true
		o.undo = append(o.undo, o.watchNavigations(s)...)
		o.undo = append(o.undo, o.watchDialogs(s)...)
		if isNew {
			o.queue = append(o.queue, Happening{Tab: s.tab, Opened: true})
			o.arrived.fire()
		}
	}
	s.Send(proto.RuntimeAddBinding{Name: observerBinding, ExecutionContextName: worldName})
	installed := s.Send(proto.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: worldName, RunImmediately: true})
	o.undo = append(o.undo, func() {
		go func() { // The reply comes, or the call fails with the session.
			var script proto.PageAddScriptToEvaluateOnNewDocumentResult
			if installed.Wait(context.Background(), &script) == nil {
				s.Send(proto.PageRemoveScriptToEvaluateOnNewDocument(script))
			}
		}()
	})
	return installed
}

func (s *session) worldByID(id proto.RuntimeExecutionContextID) (found *world) {
	s.tab.locked(func() {
		for _, f := range s.tab.frames {
			if w := f.isolated; w != nil && w.session == s && w.id == id {
				found = w
			}
		}
	})
	return found
}

// watchNavigations reads what the tab's own handlers, which run first, have made of each event.
func (o *Observer) watchNavigations(s *session) []func() {
	main := s.tab.main
	arrive := func(url string) {
		cause := s.tab.navigationOf(main).arrivedBy
		o.add(Happening{Tab: s.tab, Navigation: &ObservedNavigation{
			URL: url, ByPage: !cause.byBrowser,
			Reload: strings.HasPrefix(cause.kind, "reload"), InHistory: strings.HasPrefix(cause.kind, "history"),
		}})
	}
	return []func(){
		cdp.On(s.Session, func(event proto.PageFrameNavigated) {
			if event.Frame != nil && event.Frame.ID == main.id {
				arrive(event.Frame.URL + event.Frame.URLFragment)
			}
		}),
		cdp.On(s.Session, func(event proto.PageNavigatedWithinDocument) {
			// A move in a document that is being left is of no account.
			if n := s.tab.navigationOf(main); event.FrameID == main.id && (!n.pending || !n.started) {
				arrive(event.URL)
			}
		}),
	}
}

func (o *Observer) watchDialogs(s *session) []func() {
	var opened proto.PageJavascriptDialogOpening
	return []func(){
		cdp.On(s.Session, func(event proto.PageJavascriptDialogOpening) { opened = event }),
		cdp.On(s.Session, func(event proto.PageJavascriptDialogClosed) {
			dialog := &ObservedDialog{Type: string(opened.Type), Question: opened.Message, Accepted: event.Result, Text: event.UserInput}
			o.add(Happening{Tab: s.tab, Dialog: dialog})
		}),
	}
}

func (o *Observer) add(happening Happening) {
	o.mu.Lock()
	o.queue = append(o.queue, happening)
	o.mu.Unlock()
	o.arrived.fire()
}

// Next waits for the next happening. What has happened is handed out even after ctx or the link has ended.
func (o *Observer) Next(ctx context.Context) (Happening, error) {
	for {
		arrived, changed := o.arrived.next(), o.context.changed.next()
		if happening, ok := o.take(); ok {
			return happening, nil
		}
		if err := o.context.browser.conn.Err(); err != nil {
			return Happening{}, explain(ctx, err)
		}
		if ctx.Err() != nil {
			return Happening{}, ended(ctx)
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
	if top, err := h.Tab.worldOf(ctx, h.Tab.main); err == nil {
		documents, _ := Document{world: top}.WithFrames(ctx)
		for _, document := range documents {
			o.frames[document.world.frame] = document.Frame
		}
	}
	way, known := o.frames[h.world.frame]
	return way, known
}

// FilePath returns where on the browser's disk a File is, which a function of the script gives for the index.
func (o *Observer) FilePath(ctx context.Context, h Happening, function string, index int) (string, error) {
	var file proto.RuntimeCallFunctionOnResult
	err := h.Tab.call(ctx, h.world.session, functionCall{
		Declaration: `(script, name, index) => seqPage.scripts[script][name](index)`, World: h.world.uniqueID,
		Arguments: []argument{{o.script.Name}, {function}, {index}},
	}, &file)
	if err != nil {
		return "", err
	}
	defer h.world.release(file.Result.ObjectID)
	var info proto.DOMGetFileInfoResult
	err = h.Tab.call(ctx, h.world.session, proto.DOMGetFileInfo{ObjectID: file.Result.ObjectID}, &info)
	return info.Path, err
}

// Broadcast calls a function of the script in every document, and waits for none.
func (o *Observer) Broadcast(function string, args ...any) {
	for _, tab := range o.context.Tabs() {
		tab.broadcast(o.script, function, args...)
	}
}

// Stop ends the watching. Documents that are open keep the script.
func (o *Observer) Stop() {
	o.mu.Lock()
	undo := o.undo
	o.undo, o.stopped = nil, true
	o.mu.Unlock()
	for _, each := range undo {
		each()
	}
}
