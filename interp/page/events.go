package page

import (
	"cmp"
	"errors"
	"slices"

	"seq/interp/engine"
)

// listener hears a tab's events after the tab itself has. It must not wait.
type listener func(*Tab, engine.Event)

func (c *Context) listen(hear listener) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listeners = append(slices.Clip(c.listeners), &hear)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.listeners = slices.DeleteFunc(slices.Clone(c.listeners), func(other *listener) bool { return other == &hear })
	}
}

// onEvent is where every event of the engine comes in.
func (c *Context) onEvent(link engine.Tab, event engine.Event) {
	tab := c.tabOf(link)
	switch event := event.(type) {
	case engine.TabOpened:
		tab = newTab(c, link, event)
		c.changeTabs(func() { c.tabs = append(c.tabs, tab) })
	case engine.DownloadChanged:
		c.onDownload(event)
	}
	if tab == nil {
		return
	}
	tab.onEvent(event)
	if ended, ok := event.(engine.TabEnded); ok && errors.Is(ended.Reason, engine.ErrTabClosed) {
		c.changeTabs(func() { c.tabs = slices.DeleteFunc(c.tabs, func(other *Tab) bool { return other == tab }) })
	}
	c.mu.Lock()
	listeners := c.listeners
	c.mu.Unlock()
	for _, hear := range listeners {
		(*hear)(tab, event)
	}
}

func (c *Context) changeTabs(change func()) {
	c.mu.Lock()
	change()
	c.mu.Unlock()
	c.changed.Fire()
}

func (t *Tab) onEvent(event engine.Event) {
	t.update(func() { t.apply(event) })
	switch event := event.(type) {
	case engine.Report:
		if event.Channel == reportChannel && event.Payload == changeReport {
			t.changed.Fire()
		}
	case engine.NavigationCommitted:
		// A frame has storage of its own under this site, which no later visit can reach.
		if event.Frame == t.main.id {
			t.context.noteOrigin(event.URL)
		}
		t.changed.Fire()
	case engine.TabEnded, engine.FrameDetached, engine.WorldCreated, engine.NavigatedWithin, engine.SourceGone, engine.DialogOpened:
		t.changed.Fire()
	}
}

// apply hands an event to the part of the tab that follows its kind. It needs the tab's mutex.
func (t *Tab) apply(event engine.Event) {
	switch event := event.(type) {
	case engine.TabEnded:
		t.gone = cmp.Or(t.gone, event.Reason)
	case engine.FrameAttached:
		t.frames.onAttached(event)
	case engine.FrameDetached:
		t.frames.onDetached(event)
	case engine.WorldCreated:
		t.frames.onWorldCreated(event)
	case engine.WorldDestroyed:
		t.frames.onWorldDestroyed(event)
	case engine.Report:
		if event.Channel == reportChannel {
			t.Input.noteReport(event.Payload)
		}
	case engine.NavigationRequested:
		t.frames.navigationIn(event.Frame).begin(event.URL)
	case engine.NavigationStarted:
		t.frames.navigationIn(event.Frame).start(event)
	case engine.NavigationProgressed:
		t.frames.onProgress(event)
	case engine.NavigationCommitted:
		t.frames.onCommit(event)
	case engine.PageActivated:
		t.frames.onActivated(event)
	case engine.NavigatedWithin:
		t.frames.onMoveWithin(event)
	case engine.RequestBegan:
		t.Network.onRequest(event)
	case engine.RequestAnswered:
		t.Network.onResponse(event)
	case engine.RequestEnded:
		t.Network.onRequestEnd(event)
	case engine.WireHeaders:
		t.Network.onWireHeaders(event)
	case engine.SourceGone:
		t.Network.forgetInFlight(func(x *Exchange) bool { return x.source == event.Source })
	case engine.SocketChanged:
		t.Sockets.onChange(event)
	case engine.DialogOpened:
		t.Dialogs.onOpened(event)
	case engine.DialogClosed:
		t.Dialogs.close(t.Dialogs.open, event.Accepted)
	case engine.ConsoleMessage:
		t.console.Add(event)
		t.blame.notePageError(event.Error)
	case engine.Issue:
		t.Issues.add(event)
	}
}
