package page

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"seq/interp/engine"
	"seq/interp/internal/bounded"
)

// This file follows each request, both for the log and for what waits on loads. All of it needs the tab's mutex.

func (n *Network) onRequest(event engine.RequestBegan) {
	const longestPost = 4000
	x := &Exchange{
		Method: event.Method, URL: bounded.Text(event.URL, longestURL), Type: event.Type, Started: time.Now(),
		tab: n.tab, id: event.ID, navigation: event.Navigation, frame: event.Frame, source: event.Source,
		began: event.Clock, sent: event.Headers, hasPost: event.HasBody, byServiceWorker: event.ByServiceWorker,
	}
	if len(event.Body) <= longestPost {
		x.posted = event.Body
	}
	if event.Redirect != nil {
		if before := n.heardOf(event.RequestEvent); before != nil {
			before.answer(*event.Redirect)
			before.ended, before.redirected, x.hop = true, true, before.hop+1
		} else if x.byServiceWorker {
			return // It is a later hop of a page's request, which the page's entry stands for.
		}
	}
	if !strings.HasPrefix(x.URL, "data:") {
		x = n.enter(x)
	}
	if event.Navigation != "" {
		n.inFlight[x.id] = x
		n.tab.settler.noteProgress(x)
	}
}

// enter adds a request to the log, and returns its entry. One that a service worker passes on has
// only the page's entry, whichever is told of first.
func (n *Network) enter(x *Exchange) *Exchange {
	const mostInFlight = 500
	for _, other := range n.exchanges[max(0, len(n.exchanges)-mostInFlight):] {
		if !other.isPassedOnAs(x) && !x.isPassedOnAs(other) {
			continue
		}
		if other.byServiceWorker {
			x.Number, x.taken = other.Number, other.taken
			*other, *x = *x, *other
		}
		other.passedOn = x
		return other
	}
	n.count++
	x.Number = n.count
	n.exchanges = bounded.Append(n.exchanges, x, mostExchanges, nil)
	return x
}

// isPassedOnAs reports whether a service worker sent the same request while this one of a page was under way.
func (x *Exchange) isPassedOnAs(workers *Exchange) bool {
	if x.byServiceWorker || !workers.byServiceWorker || x.passedOn != nil || x.URL != workers.URL || x.Method != workers.Method {
		return false
	}
	return x.began <= workers.began && (!x.ended || workers.began <= x.began+x.Duration.Seconds())
}

// latest returns the last hop of a request, or nil.
func (n *Network) latest(id string) *Exchange {
	if x := n.inFlight[id]; x != nil {
		return x
	}
	for _, x := range slices.Backward(n.exchanges) {
		if x.id == id {
			return x
		}
	}
	return nil
}

// heardOf returns the request that an event is about, or nil, and notes how long it has taken so far.
func (n *Network) heardOf(event engine.RequestEvent) *Exchange {
	x := n.latest(event.ID)
	if x != nil {
		x.source, x.Duration = event.Source, max(0, time.Duration((event.Clock-x.began)*float64(time.Second)))
	}
	return x
}

func (x *Exchange) answer(response engine.Response) {
	x.Status, x.StatusText, x.received = response.Status, response.StatusText, response.Headers
}

func (n *Network) onResponse(event engine.RequestAnswered) {
	x := n.heardOf(event.RequestEvent)
	if x == nil {
		return
	}
	x.answer(event.Response)
	status, isError := strconv.Itoa(x.Status), x.Status >= http.StatusBadRequest
	if isError {
		n.logFailedLoad(x, "the server responded with a status of "+status+" ("+x.StatusText+")")
	}
	if n.inFlight[x.id] != x {
		return
	}
	if x.Type == "document" {
		n.tab.frames.navigationIn(x.frame).status = x.Status
	}
	if isError {
		n.tab.blame.noteFailedLoad(x, "status "+status)
	}
}

func (n *Network) onRequestEnd(event engine.RequestEnded) {
	t := n.tab
	x := n.heardOf(event.RequestEvent)
	if x == nil {
		return
	}
	x.ended, x.Size = true, event.Size
	// The browser calls a body that nobody waits for, such as a 204's, cancelled.
	if x.Status == 0 || !event.Canceled {
		x.Failure = strings.TrimSpace(event.Failure.Text + " " + event.Failure.Detail)
	}
	failed := event.Failure.Text != ""
	if failed && !event.Canceled {
		n.logFailedLoad(x, x.Failure)
	}
	if n.inFlight[x.id] != x {
		return
	}
	delete(n.inFlight, x.id)
	if x.isAwaited() {
		n.loadsEnded++
	}
	t.settler.noteProgress(x)
	if failed && x.Type == "document" {
		t.frames.navigationIn(x.frame).onLoadFailed(x.navigation, event)
	}
	if failed && !event.Canceled {
		t.blame.noteFailedLoad(x, event.Failure.Text)
	}
}

// logFailedLoad adds the line that the browser's own console would show.
func (n *Network) logFailedLoad(x *Exchange, reason string) {
	if x.Number > 0 && !x.isFavicon() {
		n.tab.console.Add(engine.ConsoleMessage{Level: "error", Text: "Failed to load " + x.URL + ": " + reason, URL: x.URL})
	}
}

func (x *Exchange) isFavicon() bool { return strings.HasSuffix(x.URL, "/favicon.ico") }

// isAwaited reports whether settling waits for the request. The watcher in the page sees to fetch and
// XMLHttpRequest, since it knows what started them; these it cannot see.
func (x *Exchange) isAwaited() bool {
	return !x.givenUp && (x.Type == "script" || x.Type == "stylesheet")
}

func (n *Network) forgetInFlight(isGone func(*Exchange) bool) {
	maps.DeleteFunc(n.inFlight, func(_ string, x *Exchange) bool { return isGone(x) })
}

func (n *Network) onWireHeaders(event engine.WireHeaders) {
	if len(n.wireHeaders) == 0 || len(n.wireHeaders) > 4*mostExchanges {
		n.wireHeaders = n.stillLogged()
	}
	key := wireKey{event.ID, event.Received}
	n.wireHeaders[key] = append(n.wireHeaders[key], event.Headers)
}

func (n *Network) stillLogged() map[wireKey][]engine.Headers {
	kept := map[wireKey][]engine.Headers{}
	for _, x := range n.exchanges {
		for _, key := range []wireKey{{x.id, false}, {x.id, true}} {
			if hops, ok := n.wireHeaders[key]; ok {
				kept[key] = hops
			}
		}
	}
	return kept
}
