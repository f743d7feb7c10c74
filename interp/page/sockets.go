package page

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

const (
	mostSockets = 1000
	// socketBinding is how mainworld/sockets.js reports.
	socketBinding = "seqSocketBroke"
)

// Socket is a WebSocket that a page has opened.
type Socket struct {
	URL      string `json:"url"`
	Open     bool   `json:"open"`
	Sent     int    `json:"sent"`
	Received int    `json:"received"`
	Failure  string `json:"failure"`

	id   proto.NetworkRequestID
	link *cdp.Session
}

type socketLog struct {
	all   []*Socket
	count int
	// broken lists the closes that neither the page nor the run brought about.
	broken []socketBreak
}

type socketBreak struct{ URL, How string }

type socketEvent struct {
	RequestID         proto.NetworkRequestID
	URL, ErrorMessage string
}

func watchSockets(link *cdp.Session, tabs func() []*Tab) {
	cdp.OnRaw(link, "Network.webSocketCreated", func(event socketEvent) {
		for _, t := range tabs() {
			socket := &Socket{URL: clipped(event.URL, longestURL), id: event.RequestID, link: link}
			t.locked(func() {
				t.sockets.count++
				t.sockets.all = bounded(t.sockets.all, socket, mostSockets, func(old *Socket) bool { return !old.Open })
			})
		}
	})
	on := func(method string, change func(*Socket, socketEvent)) {
		cdp.OnRaw(link, method, func(event socketEvent) {
			for _, t := range tabs() {
				t.update(func() {
					if i := slices.IndexFunc(t.sockets.all, func(socket *Socket) bool { return socket.id == event.RequestID }); i >= 0 {
						change(t.sockets.all[i], event)
					}
				})
			}
		})
	}
	on("Network.webSocketHandshakeResponseReceived", func(socket *Socket, _ socketEvent) { socket.Open = true })
	on("Network.webSocketFrameSent", func(socket *Socket, _ socketEvent) { socket.Sent++ })
	on("Network.webSocketFrameReceived", func(socket *Socket, _ socketEvent) { socket.Received++ })
	on("Network.webSocketFrameError", func(socket *Socket, event socketEvent) { socket.Open, socket.Failure = false, event.ErrorMessage })
	on("Network.webSocketClosed", func(socket *Socket, _ socketEvent) { socket.Open = false })
	// A renderer or a worker that goes says nothing of its sockets.
	end := func(id proto.TargetSessionID) {
		for _, t := range tabs() {
			t.endSockets(id)
		}
	}
	cdp.On(link, func(proto.RuntimeExecutionContextsCleared) { end(link.ID()) })
	cdp.On(link, func(proto.InspectorTargetCrashed) { end(link.ID()) })
	cdp.On(link, func(event proto.TargetDetachedFromTarget) { end(event.SessionID) })
}

func (t *Tab) endSockets(of proto.TargetSessionID) {
	t.locked(func() {
		for _, socket := range t.sockets.all {
			socket.Open = socket.Open && socket.link.ID() != of
		}
	})
}

// WatchSockets has the context's pages and workers tell whose doing each close of a
// WebSocket is, which the protocol does not. Call it before the first tab opens.
func (c *Context) WatchSockets() {
	c.onWorker(bundle("sockets"), func(w *worker) { c.hearBreaks(w.Session, w.tabs) })
	c.onSession(func(s *session) {
		c.hearBreaks(s.Session, func() []*Tab { return []*Tab{s.tab} })
		s.Send(proto.PageAddScriptToEvaluateOnNewDocument{Source: bundle("sockets")})
	})
}

func (c *Context) hearBreaks(link *cdp.Session, tabs func() []*Tab) {
	cdp.On(link, func(event proto.RuntimeBindingCalled) {
		var broke socketBreak
		if event.Name != socketBinding || json.Unmarshal([]byte(event.Payload), &broke) != nil || c.Emulation().Network.Offline {
			return
		}
		for _, t := range tabs() {
			t.update(func() { t.sockets.broken = bounded(t.sockets.broken, broke, mostSockets, nil) })
		}
	})
	link.Send(proto.RuntimeAddBinding{Name: socketBinding})
}

// Sockets returns the tab's WebSockets, oldest first.
func (t *Tab) Sockets() []Socket {
	t.mu.Lock()
	defer t.mu.Unlock()
	sockets := make([]Socket, len(t.sockets.all))
	for i, socket := range t.sockets.all {
		sockets[i] = *socket
	}
	return sockets
}

// CheckSocket fails if a socket whose address holds the text has broken, or if none is open by the
// time that ctx ends. With no text it checks every socket, and none need be open.
func (t *Tab) CheckSocket(ctx context.Context, text string) error {
	var broken []string
	err := t.until(ctx, func() bool {
		for _, broke := range t.sockets.broken {
			if strings.Contains(broke.URL, text) {
				broken = append(broken, broke.URL+" "+broke.How)
			}
		}
		return broken != nil || text == "" ||
			slices.ContainsFunc(t.sockets.all, func(socket *Socket) bool { return socket.Open && strings.Contains(socket.URL, text) })
	})
	if broken != nil {
		return fault.New(fault.SocketFailed, "the socket %s during the run, and the page had not asked for that", broken[0]).
			WithFound(broken[1:min(len(broken), 6)]...).WithNext("Look in the server's log. What the steps saw after that may have been stale.")
	}
	if !timedOut(err) {
		return err
	}
	var found []string
	for _, socket := range t.Sockets() {
		if !socket.Open {
			socket.URL += " (closed)"
		}
		found = append(found, socket.URL)
	}
	return fault.New(fault.SocketFailed, "no socket whose address holds %q is open at the end of the run", text).
		WithFound(found[max(0, len(found)-6):]...).WithNext("See that the page opens it, and that `socket` names a part of its address.")
}
