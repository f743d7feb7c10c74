package page

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/internal/bounded"
)

const (
	mostSockets = 1000
	// socketChannel is how js/mainworld/sockets.js reports.
	socketChannel = "seqSocketBroke"
)

// Sockets is the log of a tab's WebSockets.
type Sockets struct {
	tab   *Tab
	all   []*Socket
	count int
	// broken lists the closes that neither the page nor the run brought about.
	broken []socketBreak
}

// Socket is a WebSocket that a page has opened.
type Socket struct {
	URL      string `json:"url"`
	Open     bool   `json:"open"`
	Sent     int    `json:"sent" doc:"Messages."`
	Received int    `json:"received" doc:"Messages."`
	Failure  string `json:"failure" doc:"Why it broke, or empty."`

	id string
}

type socketBreak struct{ URL, How string }

// onChange needs the tab's mutex.
func (s *Sockets) onChange(event engine.SocketChanged) {
	if event.Change == engine.SocketCreated {
		socket := &Socket{URL: bounded.Text(event.Text, longestURL), id: event.ID}
		s.count++
		s.all = bounded.Append(s.all, socket, mostSockets, func(old *Socket) bool { return !old.Open })
	}
	i := slices.IndexFunc(s.all, func(socket *Socket) bool { return socket.id == event.ID })
	if i < 0 {
		return
	}
	switch socket := s.all[i]; event.Change {
	case engine.SocketCreated:
	case engine.SocketOpened:
		socket.Open = true
	case engine.SocketSent:
		socket.Sent++
	case engine.SocketReceived:
		socket.Received++
	case engine.SocketFailed:
		socket.Open, socket.Failure = false, event.Text
	case engine.SocketClosed:
		socket.Open = false
	}
}

// WatchSockets has the context's pages and workers tell whose doing each close of a
// WebSocket is, which no engine does. Call it before the first tab opens.
func (c *Context) WatchSockets() {
	c.listen(func(t *Tab, event engine.Event) {
		var broke socketBreak
		report, _ := event.(engine.Report)
		if report.Channel == socketChannel && json.Unmarshal([]byte(report.Payload), &broke) == nil && !c.Emulation().Network.Offline {
			t.update(func() { t.Sockets.broken = bounded.Append(t.Sockets.broken, broke, mostSockets, nil) })
		}
	})
	c.engine.AddScript(engine.Preload{Source: bundle("sockets"), InWorkers: true, Channel: socketChannel})
}

// List returns the tab's WebSockets, oldest first.
func (s *Sockets) List() []Socket {
	s.tab.mu.Lock()
	defer s.tab.mu.Unlock()
	sockets := make([]Socket, len(s.all))
	for i, socket := range s.all {
		sockets[i] = *socket
	}
	return sockets
}

// CheckSocket fails if a socket whose address holds the text has broken, or if none is open by the
// time that ctx ends. With no text it checks every socket, and none need be open.
func (t *Tab) CheckSocket(ctx context.Context, text string) error {
	var broken []string
	err := t.until(ctx, func() bool {
		for _, broke := range t.Sockets.broken {
			if strings.Contains(broke.URL, text) {
				broken = append(broken, broke.URL+" "+broke.How)
			}
		}
		return broken != nil || text == "" ||
			slices.ContainsFunc(t.Sockets.all, func(socket *Socket) bool { return socket.Open && strings.Contains(socket.URL, text) })
	})
	if broken != nil {
		return fault.New(fault.SocketFailed, "the socket %s during the run, and the page had not asked for that", broken[0]).
			WithFound(broken[1:min(len(broken), 6)]...).WithNext("Look in the server's log. What the steps saw after that may have been stale.")
	}
	if !timedOut(err) {
		return err
	}
	var found []string
	for _, socket := range t.Sockets.List() {
		if !socket.Open {
			socket.URL += " (closed)"
		}
		found = append(found, socket.URL)
	}
	return fault.New(fault.SocketFailed, "no socket whose address holds %q is open at the end of the run", text).
		WithFound(found[max(0, len(found)-6):]...).WithNext("See that the page opens it, and that `socket` names a part of its address.")
}
