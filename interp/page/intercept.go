package page

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
)

// spreadInterception tells the context's pages and workers which requests to hold.
func (c *Context) spreadInterception(ctx context.Context) error {
	// The browser holds a worker's requests at once, but answers only when the worker is free, which a busy one may never be.
	const workersPatience = time.Second
	var calls []*cdp.Call
	for _, w := range c.allWorkers() {
		calls = append(calls, w.intercept()...)
	}
	if err := c.spread(ctx, (*session).intercept); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, workersPatience)
	defer cancel()
	for _, call := range calls {
		_ = call.Wait(ctx, nil) // A worker may have ended meanwhile.
	}
	return nil
}

func (s *session) intercept() []*cdp.Call {
	c := s.tab.context
	now := c.interception()
	calls := []*cdp.Call{s.Send(now.fetchRequest()), s.Send(now.cacheRequest())}
	// In a person's profile a service worker may have been running before we came, out of our reach.
	if c.IsDefault() && c.browser.IsShared() {
		calls = append(calls, s.Send(proto.NetworkSetBypassServiceWorker{Bypass: len(now.routes) > 0}))
	}
	return calls
}

func (w *worker) intercept() []*cdp.Call {
	now := w.context.interception()
	w.Send(now.cacheRequest())
	if !w.hasOwnLoader() {
		return nil
	}
	return []*cdp.Call{w.Send(now.fetchRequest())}
}

func (i interception) fetchRequest() proto.Request {
	if !i.isActive() {
		return proto.FetchDisable{}
	}
	// The first pattern fits nothing. Without any, the browser would hold every request.
	enable := proto.FetchEnable{HandleAuthRequests: i.hasCredentials(), Patterns: []*proto.FetchRequestPattern{{URLPattern: "none:"}}}
	for _, wildcard := range i.wildcards() {
		enable.Patterns = append(enable.Patterns, &proto.FetchRequestPattern{URLPattern: wildcard})
	}
	return enable
}

// cacheRequest turns the cache off while there are routes, since what the renderer has cached would never reach one.
func (i interception) cacheRequest() proto.Request {
	return proto.NetworkSetCacheDisabled{CacheDisabled: len(i.routes) > 0}
}

// pausedRequest is Fetch.requestPaused, with the bytes of the body that lib/proto lacks.
type pausedRequest struct {
	RequestID    proto.FetchRequestID
	NetworkID    proto.NetworkRequestID
	FrameID      proto.PageFrameID
	ResourceType proto.NetworkResourceType
	Request      struct {
		URL, Method     string
		Headers         map[string]string
		PostDataEntries postData
	}
	// The rest is set when the request is held a second time, with the server's answer.
	ResponseStatusCode  int
	ResponseHeaders     []proto.FetchHeaderEntry
	ResponseErrorReason string
}

type postData []struct{ Bytes []byte }

// isWhole reports false if a part is a file or a blob, which comes without its bytes.
func (p postData) isWhole() bool {
	return !slices.ContainsFunc(p, func(entry struct{ Bytes []byte }) bool { return entry.Bytes == nil })
}

func (p postData) bytes() (all []byte) {
	for _, entry := range p {
		all = append(all, entry.Bytes...)
	}
	return all
}

// interceptor decides on the requests that one session holds.
type interceptor struct {
	context *Context
	link    *cdp.Session
	// tab is nil for a worker.
	tab *Tab
	// forwarded holds a channel for each request whose real answer a route awaits.
	forwarded sync.Map
	// challenged is used in the read loop alone.
	challenged []challengeKey
}

func (c *Context) watchPausedRequests(link *cdp.Session, tab *Tab) {
	in := &interceptor{context: c, link: link, tab: tab}
	cdp.OnRaw(link, "Fetch.requestPaused", func(event pausedRequest) {
		if waiting, ok := in.forwarded.LoadAndDelete(event.RequestID); ok {
			waiting.(chan pausedRequest) <- event
			return
		}
		go in.onPaused(event)
	})
	cdp.OnRaw(link, "Fetch.authRequired", in.onChallenge)
}

func (in *interceptor) onPaused(event pausedRequest) {
	now := in.context.interception()
	request := Request{Method: event.Request.Method, URL: event.Request.URL, Headers: http.Header{}}
	request.Body = event.Request.PostDataEntries.bytes()
	for name, text := range event.Request.Headers {
		request.Headers.Set(name, text)
	}
	request.Page = in.tab != nil && event.ResourceType == proto.NetworkResourceTypeDocument && event.FrameID == in.tab.main.id
	if method := request.Headers.Get("Access-Control-Request-Method"); method != "" && request.Method == http.MethodOptions {
		request.Method, request.Preflight = method, true
	}
	onward := proto.FetchContinueRequest{RequestID: event.RequestID}
	if added := now.addedHeaders(request.URL); len(added) > 0 {
		maps.Copy(request.Headers, added)
		onward.Headers = headerEntries(request.Headers)
	}

	switch reply := answerBy(now.routes, request, func() *Reply { return in.forward(onward) }); {
	case reply == nil:
		in.link.Send(onward)
	case request.Preflight:
		in.fulfil(event, preflightReply(request), request.Headers)
	case reply.Abort && reply.Quietly:
		in.link.Send(proto.FetchFailRequest{RequestID: event.RequestID, ErrorReason: proto.NetworkErrorReasonAborted})
	case reply.Abort:
		in.link.Send(proto.FetchFailRequest{RequestID: event.RequestID, ErrorReason: proto.NetworkErrorReasonFailed})
	default:
		in.context.keepMockedBody(event.NetworkID, reply.Body)
		in.fulfil(event, reply, request.Headers)
	}
}

func (in *interceptor) fulfil(event pausedRequest, reply *Reply, asked http.Header) {
	in.link.Send(proto.FetchFulfillRequest{
		RequestID: event.RequestID, ResponseCode: reply.Status, ResponsePhrase: cmp.Or(http.StatusText(reply.Status), "Unknown"),
		ResponseHeaders: headerEntries(reply.readableBy(asked)), Body: append([]byte{}, reply.Body...),
	})
}

// forward has the browser send a request, and returns the server's answer, which the page has not seen yet.
func (in *interceptor) forward(onward proto.FetchContinueRequest) *Reply {
	// Nothing tells of a request that its page has given up meanwhile.
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	answered := make(chan pausedRequest, 1)
	in.forwarded.Store(onward.RequestID, answered)
	defer in.forwarded.Delete(onward.RequestID)
	onward.InterceptResponse = true
	in.link.Send(onward)

	var event pausedRequest
	select {
	case event = <-answered:
	case <-in.context.browser.Lost():
	case <-ctx.Done():
	}
	if event.ResponseStatusCode == 0 || event.ResponseErrorReason != "" {
		return &Reply{Abort: true}
	}
	reply := &Reply{Status: event.ResponseStatusCode, Headers: http.Header{}, fromServer: true}
	for _, header := range event.ResponseHeaders {
		reply.Headers.Add(header.Name, header.Value)
	}
	// The browser gives the body uncompressed.
	reply.Headers.Del("Content-Encoding")
	reply.Headers.Del("Content-Length")
	if reply.IsRedirect() {
		return reply
	}
	var body proto.FetchGetResponseBodyResult
	err := in.link.Send(proto.FetchGetResponseBody{RequestID: onward.RequestID}).Wait(ctx, &body)
	if err == nil {
		reply.Body, err = decoded(body.Body, body.Base64Encoded)
	}
	reply.Abort = err != nil
	return reply
}

func headerEntries(headers http.Header) (entries []*proto.FetchHeaderEntry) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for _, text := range headers[name] {
			entries = append(entries, &proto.FetchHeaderEntry{Name: name, Value: text})
		}
	}
	return entries
}
