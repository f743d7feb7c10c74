package bidi

import (
	"context"
	"slices"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
)

type tab struct {
	context *userContext
	browser *Browser
	main    *frame
	scope   link.Scope
	// redirects holds the answers whose next hop has not begun. Only the read loop uses it, and challenged.
	redirects  map[string]engine.Response
	challenged []challenge
	exceptions exceptions

	// The browser's mutex guards the rest.
	ended error
	input inputState
	// refused is the navigation that a bad certificate has ended. Firefox says only that it was aborted.
	refused engine.Navigation
	// skipsCache is set from a reload that ignores the cache until its page has loaded.
	skipsCache bool
}

// frame is the top page or one frame in it. The browser's mutex guards what changes.
type frame struct {
	tab    *tab
	id     engine.FrameID
	parent *frame
	// isolated and own are the worlds of its document, once those have spoken.
	isolated, own *world
	navigation    navigation
}

// frameInfo is how Firefox describes a tab or a frame.
type frameInfo struct {
	Context, Parent, OriginalOpener engine.FrameID
	UserContext, URL                string
}

// onFrameCreated is given no parent for a tab, and for a frame of somebody else's.
func (b *Browser) onFrameCreated(parent *frame, info frameInfo) {
	var known bool
	var opener *frame
	b.locked(func() {
		known, opener = b.frames[info.Context] != nil, b.frames[info.OriginalOpener]
		if !known {
			b.frames[info.Context] = nil
		}
	})
	switch {
	case known:
	case parent != nil:
		b.locked(func() { b.frames[info.Context] = &frame{tab: parent.tab, id: info.Context, parent: parent} })
		parent.tab.emit(engine.FrameAttached{Frame: info.Context, Parent: parent.id})
	case info.Parent != "":
	case opener != nil:
		b.locked(func() { b.focused = nil }) // A popup may take the focus.
		if c := opener.tab.context; c.options.TakesPopupOf(opener.tab) {
			c.addTab(engine.TabOpened{Opener: opener.tab, Main: info.Context, URL: info.URL})
		}
	default:
		if c := b.ownerOf(info); c != nil {
			c.addTab(engine.TabOpened{Main: info.Context, URL: info.URL})
		}
	}
}

func (b *Browser) ownerOf(info frameInfo) *userContext {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.contexts {
		if c.id == info.UserContext && (c.id != defaultContext || c.opening > 0) {
			return c
		}
	}
	return nil
}

func (c *userContext) addTab(opened engine.TabOpened) {
	b := c.browser
	t := &tab{context: c, browser: b, redirects: map[string]engine.Response{}}
	t.main = &frame{tab: t, id: opened.Main}
	t.emit(opened)
	b.locked(func() { b.frames[t.main.id], c.tabs = t.main, append(c.tabs, t) })
}

func (f *frame) onDestroyed(frameInfo) {
	t, b := f.tab, f.tab.browser
	if f != t.main {
		b.forget(func(other *frame) bool { return other == f || other.isInside(f) }, engine.ErrReplaced)
		t.emit(engine.FrameDetached{Frame: f.id})
		return
	}
	t.end(engine.ErrTabClosed)
	b.locked(func() {
		t.context.tabs = slices.DeleteFunc(t.context.tabs, func(other *tab) bool { return other == t })
	})
	b.forget(func(other *frame) bool { return other.tab == t }, engine.ErrTabClosed)
}

func (f *frame) isInside(ancestor *frame) bool {
	return f.parent != nil && (f.parent == ancestor || f.parent.isInside(ancestor))
}

// forget fails the calls to frames that have gone. Their late events are then dropped, as a stranger's are.
func (b *Browser) forget(isGone func(*frame) bool, reason error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, f := range b.frames {
		if f != nil && isGone(f) {
			f.endWorlds(reason)
			b.frames[id] = nil
		}
	}
}

// endWorlds needs the browser's mutex.
func (f *frame) endWorlds(reason error) {
	for _, w := range []*world{f.isolated, f.own} {
		if w != nil {
			f.tab.browser.Link.End(&w.scope, reason)
		}
	}
}

// end fails all the tab's calls, now and later.
func (t *tab) end(reason error) {
	t.emit(engine.TabEnded{Reason: reason})
	t.browser.Link.End(&t.scope, reason)
	t.browser.locked(func() { t.ended = reason })
	for _, f := range t.frames() {
		t.browser.locked(func() { f.endWorlds(reason) })
	}
}

func (t *tab) frames() (frames []*frame) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	for _, f := range t.browser.frames {
		if f != nil && f.tab == t {
			frames = append(frames, f)
		}
	}
	return frames
}

// emit must be called without the browser's mutex.
func (t *tab) emit(events ...engine.Event) {
	for _, event := range events {
		t.context.options.OnEvent(t, event)
	}
}

// send sends a command about the top page.
func (t *tab) send(method string, with params) *link.Call {
	with["context"] = t.main.id
	return t.browser.Link.Send(&t.scope, method, with)
}

func (t *tab) ID() string { return string(t.main.id) }

// Ready does not wait: Firefox gives a tab its context's scripts and settings before its page runs.
func (*tab) Ready(context.Context) error { return nil }

func (t *tab) Activate(ctx context.Context) error { return t.Focus(ctx) }

// Focus does not wait for Firefox's reply if the page has the focus sooner. That reply waits for the other tab to be hidden.
func (t *tab) Focus(ctx context.Context) error {
	var has bool
	t.browser.locked(func() { has, t.browser.focused = t.browser.focused == t, t })
	if has {
		return nil
	}
	activated := t.send("browsingContext.activate", params{})
	focused := t.main.callInSandbox(`() => globalThis.seqEngine.untilFocused()`)
	select {
	case <-focused.Done():
		if _, err := resultOf(ctx, focused); err == nil {
			return nil
		}
	case <-activated.Done():
	case <-ctx.Done():
	}
	return activated.Wait(ctx, nil)
}

func (t *tab) Close(ctx context.Context) error {
	return t.browser.send("browsingContext.close", params{"context": t.main.id}).Wait(ctx, nil)
}

func (t *tab) AnswerDialog(accept bool, text string) engine.Wait {
	return all(t.send("browsingContext.handleUserPrompt", params{"accept": accept, "userText": text}))
}

type dialogEvent struct {
	Type, Message, DefaultValue, UserText string
	Accepted                              bool
}

func (f *frame) onDialogOpened(event dialogEvent) {
	if event.Type == "beforeunload" {
		event.Message = "" // It is Firefox's own text, not the page's.
	}
	f.tab.emit(engine.DialogOpened{Type: event.Type, Message: event.Message, Default: event.DefaultValue})
}

func (f *frame) onDialogClosed(event dialogEvent) {
	f.tab.emit(engine.DialogClosed{Accepted: event.Accepted, Text: event.UserText})
}

// InterceptChooser has nothing to do: Firefox tells of every chooser, and shows none.
func (*tab) InterceptChooser(bool) {}

func (f *frame) onChooser(event struct{ Element remoteValue }) {
	f.tab.emit(engine.ChooserOpened{Frame: f.id, Input: event.Element.SharedID})
}
