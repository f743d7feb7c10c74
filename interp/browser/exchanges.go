package browser

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/browser/internal/cdp"
	"seq/interp/fault"
)

const (
	mostExchanges = 4000
	longestURL    = 8000
)

// Exchange is a request of a page, with its response if that has come. Each hop of a redirect is one.
type Exchange struct {
	// Number counts the tab's exchanges from 1.
	Number int
	// Type is document, script, fetch and so on.
	Method, URL, Type   string
	Status              int
	StatusText, Failure string
	Duration            time.Duration
	// Size counts the bytes on the wire.
	Size int

	id                proto.NetworkRequestID
	session           *session
	hop               int
	began             float64
	sent, received    json.RawMessage
	posted            string
	hasPost           bool
	ended, redirected bool
	taken             bool
}

type networkLog struct {
	exchanges []*Exchange
	count     int
	// These hold the headers as they were on the wire, cookies included, by request and hop.
	bareSent, bareReceived map[proto.NetworkRequestID][]json.RawMessage
}

type responseHead struct {
	Status     int
	StatusText string
	Headers    json.RawMessage
}

// exchangeEvent holds the few fields that are kept of each of the Network domain's events.
type exchangeEvent struct {
	RequestID proto.NetworkRequestID
	Timestamp float64
	Type      string
	Request   struct {
		URL, Method, PostData string
		HasPostData           bool
		Headers               json.RawMessage
	}
	Response, RedirectResponse *responseHead
	EncodedDataLength          float64
	ErrorText, BlockedReason   string
	Canceled                   bool
	CorsErrorStatus            struct{ CorsError string }
}

func (t *Tab) watchExchanges(s *session) {
	cdp.OnRaw(s.Session, "Network.requestWillBeSent", func(event exchangeEvent) {
		t.update(func() { t.network.begin(s, event) })
	})
	cdp.OnRaw(s.Session, "Page.frameNavigated", func(event struct{ Frame struct{ URL string } }) {
		// A frame from another site has storage of its own under this site, which no later visit can reach.
		if s.isTop() {
			t.context.noteOrigin(event.Frame.URL)
		}
	})
	on := func(method string, change func(*Exchange, exchangeEvent)) {
		cdp.OnRaw(s.Session, method, func(event exchangeEvent) {
			t.update(func() {
				if x := t.network.latest(event.RequestID); x != nil {
					x.session, x.Duration = s, x.since(event)
					change(x, event)
				}
			})
		})
	}
	on("Network.responseReceived", func(x *Exchange, event exchangeEvent) {
		if x.answer(event.Response); x.Status >= http.StatusBadRequest {
			t.logFailedLoad(x, "the server responded with a status of "+strconv.Itoa(x.Status))
		}
	})
	on("Network.loadingFinished", func(x *Exchange, event exchangeEvent) { x.ended, x.Size = true, int(event.EncodedDataLength) })
	on("Network.loadingFailed", func(x *Exchange, event exchangeEvent) {
		// The browser calls a body that nobody waits for, such as a 204's, cancelled.
		if x.ended = true; x.Status == 0 || !event.Canceled {
			x.Failure = strings.Join(strings.Fields(event.ErrorText+" "+event.BlockedReason+" "+event.CorsErrorStatus.CorsError), " ")
		}
		if !event.Canceled {
			t.logFailedLoad(x, x.Failure)
		}
	})
}

// logFailedLoad adds the line that the browser's own console would show.
func (t *Tab) logFailedLoad(x *Exchange, reason string) {
	if !strings.HasSuffix(x.URL, "/favicon.ico") {
		t.console.add(Message{Level: "error", Text: "Failed to load " + x.URL + ": " + reason, URL: x.URL})
	}
}

func (l *networkLog) begin(s *session, event exchangeEvent) {
	const longestPost = 4000
	request := event.Request
	if strings.HasPrefix(request.URL, "data:") {
		return
	}
	l.count++
	x := &Exchange{
		Number: l.count, Method: request.Method, URL: clipped(request.URL, longestURL), Type: strings.ToLower(event.Type),
		id: event.RequestID, session: s, began: event.Timestamp, sent: request.Headers, hasPost: request.HasPostData,
	}
	if len(request.PostData) <= longestPost {
		x.posted = request.PostData
	}
	if event.RedirectResponse != nil {
		if before := l.latest(x.id); before != nil {
			before.answer(event.RedirectResponse)
			before.ended, before.redirected, before.Duration, x.hop = true, true, before.since(event), before.hop+1
		}
	}
	l.exchanges = bounded(l.exchanges, x, mostExchanges, nil)
}

// latest looks from the end, where a request in flight nearly always is.
func (l *networkLog) latest(id proto.NetworkRequestID) *Exchange {
	for _, x := range slices.Backward(l.exchanges) {
		if x.id == id {
			return x
		}
	}
	return nil
}

func (x *Exchange) since(event exchangeEvent) time.Duration {
	return max(0, time.Duration((event.Timestamp-x.began)*float64(time.Second)))
}

func (x *Exchange) answer(head *responseHead) {
	if head != nil {
		x.Status, x.StatusText, x.received = head.Status, head.StatusText, head.Headers
	}
}

// KeepBodies has the browser keep response bodies past a navigation, up to 100 MB a tab, and
// has the logs keep the headers that carry cookies. Call it before the first tab opens.
func (c *Context) KeepBodies() {
	c.onSession(func(s *session) {
		s.SendRaw("Network.configureDurableMessages", map[string]int{"maxTotalBufferSize": 100 << 20, "maxResourceBufferSize": 32 << 20})
		log := &s.tab.network
		for method, kept := range map[string]*map[proto.NetworkRequestID][]json.RawMessage{
			"Network.requestWillBeSentExtraInfo": &log.bareSent, "Network.responseReceivedExtraInfo": &log.bareReceived,
		} {
			cdp.OnRaw(s.Session, method, func(event struct {
				RequestID proto.NetworkRequestID
				Headers   json.RawMessage
			}) {
				s.tab.locked(func() {
					if len(*kept) == 0 || len(*kept) > 2*mostExchanges {
						*kept = log.stillLogged(*kept)
					}
					(*kept)[event.RequestID] = append((*kept)[event.RequestID], event.Headers)
				})
			})
		}
	})
}

func (l *networkLog) stillLogged(headers map[proto.NetworkRequestID][]json.RawMessage) map[proto.NetworkRequestID][]json.RawMessage {
	kept := map[proto.NetworkRequestID][]json.RawMessage{}
	for _, x := range l.exchanges {
		if hops, ok := headers[x.id]; ok {
			kept[x.id] = hops
		}
	}
	return kept
}

// Exchanges returns the tab's last few thousand requests, oldest first. The log lasts across navigations.
func (t *Tab) Exchanges() []Exchange {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := make([]Exchange, len(t.network.exchanges))
	for i, x := range t.network.exchanges {
		all[i] = *x
	}
	return all
}

// Headers returns those of the request and of the response, with names in lower case.
func (x Exchange) Headers() (sent, received map[string]string) {
	t := x.session.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	merge := func(seen json.RawMessage, bare []json.RawMessage) map[string]string {
		merged := map[string]string{}
		for _, raw := range append([]json.RawMessage{seen}, bare[min(x.hop, len(bare)):min(x.hop+1, len(bare))]...) {
			var headers map[string]string
			_ = json.Unmarshal(raw, &headers) // There are none before the response.
			for name, text := range headers {
				merged[strings.ToLower(name)] = strings.ReplaceAll(text, "\n", ", ")
			}
		}
		return merged
	}
	return merge(x.sent, t.network.bareSent[x.id]), merge(x.received, t.network.bareReceived[x.id])
}

// TakeResponse waits for the oldest response that is wanted and has not been taken.
func (t *Tab) TakeResponse(ctx context.Context, wanted func(Exchange) (bool, error)) (Exchange, error) {
	defer t.spend(&t.stats.Waiting)()
	unwanted := map[int]bool{}
	for {
		updated := t.updated.next()
		for _, x := range t.Exchanges() {
			if x.Status == 0 || x.taken || x.Type == "preflight" || unwanted[x.Number] {
				continue
			}
			if ok, err := wanted(x); err != nil || ok {
				t.locked(func() { t.network.numbered(x).taken = true })
				return x, err
			}
			unwanted[x.Number] = true
		}
		err := t.usable(ctx)
		if err == nil {
			err = t.context.sleep(ctx, updated)
		}
		if err != nil {
			return Exchange{}, err
		}
	}
}

// numbered returns the log's own record of an exchange, or a copy if that has been dropped.
func (l *networkLog) numbered(x Exchange) *Exchange {
	if i := len(l.exchanges) - 1 - (l.count - x.Number); i >= 0 {
		return l.exchanges[i]
	}
	return &x
}

// Body waits for the response's body. Of one that does not end, such as a stream, it gives what has come.
func (x Exchange) Body(ctx context.Context) ([]byte, error) {
	const patience = 5 * time.Second
	t := x.session.tab
	if deadline, ok := ctx.Deadline(); ok {
		err := t.untilOrAfter(ctx, min(patience, time.Until(deadline)/2), func() bool { x = *t.network.numbered(x); return x.ended })
		if err != nil {
			return nil, err
		}
	}
	if x.redirected || x.Status == 0 || x.Status == http.StatusNoContent || x.Method == http.MethodHead {
		return nil, nil
	}
	if body, mocked := t.mockedBody(x.id); mocked {
		return body, nil
	}
	var reply struct {
		Body          string
		Base64Encoded bool
		BufferedData  []byte
	}
	method := "Network.getResponseBody"
	if !x.ended {
		method = "Network.streamResourceContent"
	}
	err := t.await(ctx, &reply, x.session.SendRaw(method, map[string]any{"requestId": x.id}))
	switch {
	case fault.CodeOf(err) == fault.ToolFailed:
		return nil, fault.New(fault.RequestFailed, "the browser does not have the body of %s: %w", x.URL, err).
			WithNext("It keeps no download and nothing over 32 MB. Fetch it with `request` instead.")
	case err != nil || !x.ended:
		return reply.BufferedData, err
	}
	return decoded(reply.Body, reply.Base64Encoded)
}

// Posted returns the body of the request.
func (x Exchange) Posted(ctx context.Context) (string, error) {
	if !x.hasPost || x.posted != "" {
		return x.posted, nil
	}
	var reply struct{ PostData string }
	err := x.session.tab.call(ctx, x.session, proto.NetworkGetRequestPostData{RequestID: x.id}, &reply)
	return reply.PostData, err
}

// Fetched is the answer to Fetch.
type Fetched struct {
	Status                int
	StatusText, URL, Text string
	Headers               map[string]string
	// Unreadable says why there is no Text.
	Unreadable error `json:"-"`
}

// Fetch sends a request from the page, once, with its cookies and under its origin's rules.
// It returns the body apart, for the caller to decode.
func (t *Tab) Fetch(ctx context.Context, method, address string, headers map[string]string, body []byte) (Fetched, []byte, error) {
	var reply struct {
		Fetched
		Body    []byte
		Failure string
	}
	var before int
	t.locked(func() { before = t.network.count })
	w, err := t.worldOf(ctx, t.main)
	if err != nil {
		return Fetched{}, nil, err
	}
	if err = w.callScript(ctx, lazyScript("fetch"), "send", &reply, method, address, headers, body); isReplaced(err) {
		reply.Failure = "the page navigated before the answer came"
	} else if err != nil || reply.Failure == "" {
		return reply.Fetched, reply.Body, afterInput(ctx, err)
	}
	for _, x := range t.Exchanges() {
		if x.Number > before && x.URL == address && x.Failure != "" {
			reply.Failure = x.Failure
		}
	}
	return Fetched{}, nil, afterInput(ctx, fault.New(fault.RequestFailed, "%s %s failed in the page: %s", method, address, reply.Failure).
		WithNext("See that the server runs, and that the page (%s) may send to it. Without `destination`, seq itself sends it.", t.URL()))
}

// ForgetResponses counts every response that has come as taken.
func (t *Tab) ForgetResponses() {
	t.locked(func() {
		for _, x := range t.network.exchanges {
			x.taken = x.Status != 0
		}
	})
}
