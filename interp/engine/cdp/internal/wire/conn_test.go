package wire_test

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// link returns a connection, and the browser's end of it.
func link(t *testing.T) (*wire.Conn, engine.Transport) {
	ourIn, theirOut := io.Pipe()
	theirIn, ourOut := io.Pipe()
	conn := wire.NewConn(wire.Pipe(ourIn, ourOut))
	t.Cleanup(conn.Close)
	return conn, wire.Pipe(theirIn, theirOut)
}

func say(t *testing.T, browser engine.Transport, messages ...string) {
	t.Helper()
	for _, message := range messages {
		if err := browser.Write([]byte(message)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEventsAreHandledBeforeALaterReply(t *testing.T) {
	conn, browser := link(t)
	session := conn.Session("s")
	var urls []string
	off := wire.On(session, func(event proto.PageNavigatedWithinDocument) { urls = append(urls, event.URL) })
	event := func(session, params string) string {
		return `{"method":"Page.navigatedWithinDocument","sessionId":"` + session + `","params":` + params + `}`
	}
	first, second := session.Send(proto.PageEnable{}), session.Send(proto.PageEnable{})
	say(t, browser, event("s", `{"frameId":7,"url":"a"}`), event("other", `{"url":"b"}`), `{"method":"Unknown.event"}`, `{"id":1,"result":{}}`)
	if err := first.Wait(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	off()
	say(t, browser, event("s", `{"url":"c"}`), `{"id":2,"error":{"code":-1,"message":"no"}}`)
	if err := second.Wait(t.Context(), nil); err == nil || err.Error() != "Page.enable: no" || len(urls) != 1 || urls[0] != "a" {
		t.Errorf("got %v and the events %q", err, urls)
	}
}

func TestCallsFailWithTheirContextSessionOrLink(t *testing.T) {
	conn, browser := link(t) // The browser reads nothing, so the first write blocks.
	gone := errors.New("gone")
	ended := conn.Session("s")
	ofSession, ofRoot := ended.Send(proto.PageEnable{}), conn.Root().Send(proto.BrowserGetVersion{})

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := conn.Root().Call(cancelled, proto.BrowserGetVersion{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("with a cancelled context: %v", err)
	}
	ended.End(gone)
	for _, call := range []*wire.Call{ofSession, ended.Send(proto.PageEnable{})} {
		if err := call.Wait(t.Context(), nil); !errors.Is(err, gone) {
			t.Errorf("on an ended session: %v", err)
		}
	}
	say(t, browser, "not JSON")
	<-conn.Lost()
	for _, call := range []*wire.Call{ofRoot, conn.Root().Send(proto.BrowserGetVersion{})} {
		if err := call.Wait(t.Context(), nil); !errors.Is(err, engine.ErrLinkLost) {
			t.Errorf("on a lost link: %v", err)
		}
	}
}

func TestANodeThatWentWithItsDocumentCountsAsReplaced(t *testing.T) {
	for message, want := range map[string]bool{"Node with given id does not belong to the document": true, "Invalid parameters": false} {
		err := &wire.Error{Message: message}
		if errors.Is(err, engine.ErrReplaced) != want || !errors.Is(err, engine.ErrRefused) {
			t.Errorf("%q: want a refusal that is replaced: %v", message, want)
		}
	}
}
