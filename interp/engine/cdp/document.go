package cdp

import (
	"context"
	"reflect"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// Two requests for a document go out before any page's session can hold them: that of a prerender which was refused,
// and in a full browser the first of a tab that Control and a click opens. The browser's own session holds those.

// guardDocuments is for a context whose settings have changed. Where the browser is somebody's, their pages
// wait for us too, so documents are held only while there is a setting that a new tab could miss.
func (c *browserContext) guardDocuments() engine.Pending {
	now := c.current()
	hasSettings := len(now.scripts) > 0 || !reflect.ValueOf(now.emulation).IsZero()
	needed := len(now.interception.Wildcards) > 0 || c.browser.IsShared() && hasSettings
	return engine.Pending{Wait: all(c.browser.guardDocuments(c, needed))}
}

// guardDocuments has every document held for as long as any context needs that.
func (b *Browser) guardDocuments(c *browserContext, needed bool) []*wire.Call {
	if b.isFull {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	before := len(b.guarded) > 0
	delete(b.guarded, c)
	if needed {
		b.guarded[c] = true
	}
	if before == (len(b.guarded) > 0) {
		return nil
	}
	return []*wire.Call{b.holdDocuments(!before)}
}

func (b *Browser) holdDocuments(hold bool) *wire.Call {
	patterns := []proto.FetchRequestPattern{}
	if hold {
		patterns = append(patterns, proto.FetchRequestPattern{ResourceType: proto.NetworkResourceTypeDocument})
	}
	return b.conn.Root().SendRaw("Fetch.enable", map[string]any{"patterns": patterns})
}

func (b *Browser) onDocumentHeld(event pausedRequest) {
	root := b.conn.Root()
	if b.refused[event.FrameID] {
		root.Send(proto.FetchFailRequest{RequestID: event.RequestID, ErrorReason: proto.NetworkErrorReasonAborted})
		return
	}
	go func() {
		// A request has a network id only if a session has seen it begin.
		if event.NetworkID != "" || !b.restartFirstLoad(proto.TargetTargetID(event.FrameID)) {
			root.Send(proto.FetchContinueRequest{RequestID: event.RequestID})
		}
	}()
}

// restartFirstLoad has a new tab ask for its first document again once it is set up, and reports whether it has.
// The browser repeats the link's own navigation, with its referrer and its form data; the page does not see a reload.
func (b *Browser) restartFirstLoad(id proto.TargetTargetID) bool {
	const patience = time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// The tab's page attaches before the answer to any later call.
	if _, err := b.Version(ctx); err != nil {
		return false
	}
	b.mu.Lock()
	t := b.tabs[id]
	b.mu.Unlock()
	if t == nil || !t.hasFrame(func(_ engine.FrameID, f *frame) bool { return f.parent == "" && f.url == "" && f.session.isShown() }) {
		return false
	}
	return t.Ready(ctx) == nil && t.top().Call(ctx, proto.PageReload{}, nil) == nil
}
