package page

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

const (
	mostExchanges = 20_000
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
	Started             time.Time
	Duration            time.Duration
	// Size counts the bytes on the wire.
	Size int

	id  proto.NetworkRequestID
	tab *Tab
	// link is the session that last told of it, which has its body.
	link           *cdp.Session
	hop            int
	began          float64
	sent, received json.RawMessage
	// posted is nil for a long body, which the browser is asked for.
	posted            []byte
	hasPost           bool
	ended, redirected bool
	taken             bool
	// byServiceWorker is set for a service worker's own request.
	byServiceWorker bool
	// passedOn is the service worker's copy of a page's request, which has no entry of its own.
	passedOn *Exchange
}

type networkLog struct {
	exchanges []*Exchange
	count     int
	// These hold the headers as they were on the wire, cookies included, by request and hop.
	bareSent, bareReceived bareHeaders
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
		URL, Method     string
		PostDataEntries postData
		HasPostData     bool
		Headers         json.RawMessage
	}
	Response, RedirectResponse *responseHead
	EncodedDataLength          float64
	ErrorText, BlockedReason   string
	Canceled                   bool
	CorsErrorStatus            struct{ CorsError string }
}

// exchangeSource is a session that tells of requests, and the tabs whose logs get them.
type exchangeSource struct {
	link            *cdp.Session
	tabs            func() []*Tab
	isServiceWorker bool
}

func watchExchanges(source exchangeSource) {
	cdp.OnRaw(source.link, "Network.requestWillBeSent", func(event exchangeEvent) {
		for _, t := range source.tabs() {
			t.update(func() { t.beginExchange(source, event) })
		}
	})
	on := func(method string, change func(*Exchange, exchangeEvent)) {
		cdp.OnRaw(source.link, method, func(event exchangeEvent) {
			for _, t := range source.tabs() {
				t.update(func() {
					if x := t.network.latest(event.RequestID); x != nil {
						x.link, x.Duration = source.link, x.since(event)
						change(x, event)
					}
				})
			}
		})
	}
	on("Network.responseReceived", func(x *Exchange, event exchangeEvent) {
		x.answer(event.Response)
		if x.Status >= http.StatusBadRequest {
			x.tab.logFailedLoad(x, "the server responded with a status of "+strconv.Itoa(x.Status))
		}
	})
	on("Network.loadingFinished", func(x *Exchange, event exchangeEvent) { x.ended, x.Size = true, int(event.EncodedDataLength) })
	on("Network.loadingFailed", func(x *Exchange, event exchangeEvent) {
		x.ended = true
		// The browser calls a body that nobody waits for, such as a 204's, cancelled.
		if x.Status == 0 || !event.Canceled {
			x.Failure = strings.Join(strings.Fields(event.ErrorText+" "+event.BlockedReason+" "+event.CorsErrorStatus.CorsError), " ")
		}
		if !event.Canceled {
			x.tab.logFailedLoad(x, x.Failure)
		}
	})
}

// logFailedLoad adds the line that the browser's own console would show.
func (t *Tab) logFailedLoad(x *Exchange, reason string) {
	if !strings.HasSuffix(x.URL, "/favicon.ico") {
		t.console.add(Message{Level: "error", Text: "Failed to load " + x.URL + ": " + reason, URL: x.URL})
	}
}

// beginExchange needs t.mu.
func (t *Tab) beginExchange(source exchangeSource, event exchangeEvent) {
	const longestPost = 4000
	l, request := &t.network, event.Request
	if strings.HasPrefix(request.URL, "data:") {
		return
	}
	x := &Exchange{
		Started: time.Now(),
		Method:  request.Method, URL: clipped(request.URL, longestURL), Type: strings.ToLower(event.Type),
		id: event.RequestID, tab: t, link: source.link, began: event.Timestamp, sent: request.Headers, hasPost: request.HasPostData,
		byServiceWorker: source.isServiceWorker,
	}
	if request.PostDataEntries.isWhole() && len(request.PostDataEntries.bytes()) <= longestPost {
		x.posted = request.PostDataEntries.bytes()
	}
	if event.RedirectResponse != nil {
		if before := l.latest(x.id); before != nil {
			before.answer(event.RedirectResponse)
			before.ended, before.redirected, before.Duration, x.hop = true, true, before.since(event), before.hop+1
		} else if source.isServiceWorker {
			return // It is a later hop of a page's request, which the page's entry stands for.
		}
	}
	if !l.joinPassedOn(x) {
		l.count++
		x.Number = l.count
		l.exchanges = bounded(l.exchanges, x, mostExchanges, nil)
	}
}

// joinPassedOn keeps one entry, the page's, for a request that a service worker passes on. Either may be told of first.
func (l *networkLog) joinPassedOn(x *Exchange) (joined bool) {
	const mostInFlight = 500
	for _, other := range l.exchanges[max(0, len(l.exchanges)-mostInFlight):] {
		if !other.isPassedOnAs(x) && !x.isPassedOnAs(other) {
			continue
		}
		if other.byServiceWorker {
			x.Number, x.taken = other.Number, other.taken
			*other, *x = *x, *other
		}
		other.passedOn = x
		return true
	}
	return false
}

// isPassedOnAs reports whether a service worker sent the same request while this one of a page was under way.
func (x *Exchange) isPassedOnAs(workers *Exchange) bool {
	if x.byServiceWorker || !workers.byServiceWorker || x.passedOn != nil || x.URL != workers.URL || x.Method != workers.Method {
		return false
	}
	return x.began <= workers.began && (!x.ended || workers.began <= x.began+x.Duration.Seconds())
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
	keep := func(link *cdp.Session, tabs func() []*Tab) {
		// Network.configureDurableMessages would turn off the renderer's store, which alone has the bodies that a service worker makes.
		link.SendRaw("Network.enable", map[string]any{
			"maxTotalBufferSize": 100 << 20, "maxResourceBufferSize": 32 << 20, "enableDurableMessages": true,
		})
		keepBareHeaders(link, tabs)
	}
	c.onWorker("", func(w *worker) { keep(w.Session, w.tabs) })
	c.onSession(func(s *session) { keep(s.Session, func() []*Tab { return []*Tab{s.tab} }) })
}

type bareHeaders = map[proto.NetworkRequestID][]json.RawMessage

func keepBareHeaders(link *cdp.Session, tabs func() []*Tab) {
	type extraInfo struct {
		RequestID proto.NetworkRequestID
		Headers   json.RawMessage
	}
	on := func(method string, store func(*networkLog) *bareHeaders) {
		cdp.OnRaw(link, method, func(event extraInfo) {
			for _, t := range tabs() {
				t.locked(func() {
					kept := store(&t.network)
					if len(*kept) == 0 || len(*kept) > 2*mostExchanges {
						*kept = t.network.stillLogged(*kept)
					}
					(*kept)[event.RequestID] = append((*kept)[event.RequestID], event.Headers)
				})
			}
		})
	}
	on("Network.requestWillBeSentExtraInfo", func(l *networkLog) *bareHeaders { return &l.bareSent })
	on("Network.responseReceivedExtraInfo", func(l *networkLog) *bareHeaders { return &l.bareReceived })
}

func (l *networkLog) stillLogged(headers bareHeaders) bareHeaders {
	kept := bareHeaders{}
	for _, x := range l.exchanges {
		if hops, ok := headers[x.id]; ok {
			kept[x.id] = hops
		}
	}
	return kept
}

// Exchanges returns the tab's requests, as many as the log has room for, oldest first. The log lasts across navigations.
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
	t := x.tab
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
		for _, x := range t.untakenResponses(unwanted) {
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

func (t *Tab) untakenResponses(except map[int]bool) (untaken []Exchange) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, x := range t.network.exchanges {
		if x.Status != 0 && !x.taken && x.Type != "preflight" && !except[x.Number] {
			untaken = append(untaken, *x)
		}
	}
	return untaken
}

// numbered returns the log's own record of an exchange, or a copy if that has been dropped.
func (l *networkLog) numbered(x Exchange) *Exchange {
	if i := len(l.exchanges) - 1 - (l.count - x.Number); i >= 0 {
		return l.exchanges[i]
	}
	return &x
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
	if err = w.callScript(ctx, ScriptNamed("fetch"), "send", &reply, method, address, headers, body); isReplaced(err) {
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
