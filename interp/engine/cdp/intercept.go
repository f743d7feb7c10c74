package cdp

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/internal/bounded"
)

func (c *browserContext) Intercept(rules engine.Interception) engine.Change {
	c.mu.Lock()
	c.interception = rules
	c.mu.Unlock()
	var ofWorkers []*wire.Call
	for _, w := range c.allWorkers() {
		ofWorkers = append(ofWorkers, w.intercept(rules)...)
	}
	change := c.inAllSessions(func(s *session) []*wire.Call { return s.intercept(rules) })
	change = append(change, c.guardDocuments())
	change = append(change, c.discardPrerenders()...)
	return append(change, engine.Pending{Wait: func(ctx context.Context) error {
		// The browser holds a worker's requests at once, but answers only when the worker is free, which a busy one may never be.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		for _, call := range ofWorkers {
			_ = call.Wait(ctx, nil) // A worker may have ended meanwhile.
		}
		return nil
	}})
}

func (s *session) intercept(rules engine.Interception) []*wire.Call {
	// Requests are held ahead of the HTTP cache, so only the renderer's own can hide one. Turning the cache off empties that.
	held := s.Send(s.tab.context.browser.fetchRequest(rules))
	calls := []*wire.Call{held, s.Send(proto.NetworkSetCacheDisabled{CacheDisabled: rules.SkipCache})}
	if rules.SkipCache && !s.tab.context.repliedWithFile.Load() {
		calls = append(calls, s.Send(proto.NetworkSetCacheDisabled{}))
	}
	// In a person's profile a service worker may have been running before we came, out of our reach.
	if s.tab.context.isPersons() {
		calls = append(calls, s.Send(proto.NetworkSetBypassServiceWorker{Bypass: rules.SkipCache}))
	}
	return calls
}

func (w *worker) intercept(rules engine.Interception) []*wire.Call {
	w.Send(proto.NetworkSetCacheDisabled{CacheDisabled: rules.SkipCache})
	if !w.hasOwnLoader() {
		return nil
	}
	return []*wire.Call{w.Send(w.context.browser.fetchRequest(rules))}
}

func (b *Browser) fetchRequest(rules engine.Interception) proto.Request {
	// A challenge can be declined only for a request that was held. The page then gets the 401, as in the headless shell.
	if b.promptsForPasswords {
		return proto.FetchEnable{HandleAuthRequests: true}
	}
	if !rules.Active {
		return proto.FetchDisable{}
	}
	// The first pattern fits nothing. Without any, the browser would hold every request.
	enable := proto.FetchEnable{HandleAuthRequests: rules.Credentials != nil, Patterns: []*proto.FetchRequestPattern{{URLPattern: "none:"}}}
	for _, wildcard := range rules.Wildcards {
		enable.Patterns = append(enable.Patterns, &proto.FetchRequestPattern{URLPattern: wildcard})
	}
	return enable
}

// pausedRequest is Fetch.requestPaused, with the bytes of the body that lib/proto lacks.
type pausedRequest struct {
	RequestID    proto.FetchRequestID
	NetworkID    string
	FrameID      engine.FrameID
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

// interceptor sees to the requests that one session holds.
type interceptor struct {
	context *browserContext
	link    *wire.Session
	// isTop tells the top frame of the page that a tab shows.
	isTop func(engine.FrameID) bool
	// forwarded holds a channel for each request whose real answer a route awaits.
	forwarded sync.Map
	// challenged is used in the read loop alone.
	challenged []challengeKey
}

func (c *browserContext) watchHeldRequests(link *wire.Session, isTop func(engine.FrameID) bool) {
	in := &interceptor{context: c, link: link, isTop: isTop}
	wire.OnRaw(link, "Fetch.requestPaused", func(event pausedRequest) {
		if waiting, ok := in.forwarded.LoadAndDelete(event.RequestID); ok {
			waiting.(chan pausedRequest) <- event
			return
		}
		go in.onPaused(event)
	})
	wire.OnRaw(link, "Fetch.authRequired", in.onChallenge)
}

// neverKept lists the types of request whose answers a renderer does not use again.
var neverKept = []proto.NetworkResourceType{
	proto.NetworkResourceTypeDocument, proto.NetworkResourceTypeXHR, proto.NetworkResourceTypeFetch,
	proto.NetworkResourceTypePreflight, proto.NetworkResourceTypePing, proto.NetworkResourceTypeEventSource,
}

func (in *interceptor) onPaused(event pausedRequest) {
	id, rules := event.RequestID, in.context.current().interception
	if len(rules.Wildcards) == 0 {
		in.link.Send(proto.FetchContinueRequest{RequestID: id})
		return
	}
	request := engine.HeldRequest{
		ID: event.NetworkID, Method: event.Request.Method, URL: event.Request.URL,
		Headers: http.Header{}, Body: event.Request.PostDataEntries.bytes(),
		Page: in.isTop(event.FrameID) && event.ResourceType == proto.NetworkResourceTypeDocument,
		Send: func(headers http.Header) *engine.Reply { return in.forward(id, headers) },
	}
	for name, text := range event.Request.Headers {
		request.Headers.Set(name, text)
	}
	reply, headers := rules.Decide(request)
	if reply != nil && !slices.Contains(neverKept, event.ResourceType) && !in.context.repliedWithFile.Swap(true) {
		in.context.inAllSessions(func(s *session) []*wire.Call {
			return []*wire.Call{s.Send(proto.NetworkSetCacheDisabled{CacheDisabled: true})}
		})
	}
	switch {
	case reply == nil:
		in.link.Send(proto.FetchContinueRequest{RequestID: id, Headers: headerEntries(headers)})
	case reply.Abort && reply.Quietly:
		in.link.Send(proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonAborted})
	case reply.Abort:
		in.link.Send(proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonFailed})
	default:
		in.link.Send(proto.FetchFulfillRequest{
			RequestID: id, ResponseCode: reply.Status, ResponsePhrase: cmp.Or(http.StatusText(reply.Status), "Unknown"),
			ResponseHeaders: headerEntries(reply.Headers), Body: append([]byte{}, reply.Body...),
		})
	}
}

// forward has the browser send a request, and returns the server's answer, which the page has not seen yet.
func (in *interceptor) forward(id proto.FetchRequestID, headers http.Header) *engine.Reply {
	// Nothing tells of a request that its page has given up meanwhile.
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	answered := make(chan pausedRequest, 1)
	in.forwarded.Store(id, answered)
	defer in.forwarded.Delete(id)
	in.link.Send(proto.FetchContinueRequest{RequestID: id, Headers: headerEntries(headers), InterceptResponse: true})
	var event pausedRequest
	select {
	case event = <-answered:
	case <-in.context.browser.Lost():
	case <-ctx.Done():
	}
	if event.ResponseStatusCode == 0 || event.ResponseErrorReason != "" {
		return &engine.Reply{Abort: true}
	}
	reply := &engine.Reply{Status: event.ResponseStatusCode, Headers: http.Header{}, FromServer: true}
	for _, header := range event.ResponseHeaders {
		reply.Headers.Add(header.Name, header.Value)
	}
	// The browser gives the body uncompressed.
	reply.Headers.Del("Content-Encoding")
	reply.Headers.Del("Content-Length")
	if reply.IsRedirect() {
		return reply
	}
	var given proto.FetchGetResponseBodyResult
	err := in.link.Call(ctx, proto.FetchGetResponseBody{RequestID: id}, &given)
	body, undecoded := bodyOf(given.Body, given.Base64Encoded)
	reply.Body, reply.Abort = body.Data, err != nil || undecoded != nil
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

// challenge is a server's or a proxy's question who is calling.
type challenge struct {
	RequestID     proto.FetchRequestID
	AuthChallenge struct{ Source, Origin string }
}

type challengeKey struct {
	id     proto.FetchRequestID
	source string
}

// onChallenge gives a password once for each request.
func (in *interceptor) onChallenge(event challenge) {
	const remembered = 1000
	in.context.residue.note("a server asked for a password")
	var user *url.Userinfo
	if credentials := in.context.current().interception.Credentials; credentials != nil {
		user = credentials(event.AuthChallenge.Origin, event.AuthChallenge.Source == "Proxy")
	}
	answer := &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth}
	key := challengeKey{event.RequestID, event.AuthChallenge.Source}
	if user != nil && !slices.Contains(in.challenged, key) {
		in.challenged = bounded.Append(in.challenged, key, remembered, nil)
		answer.Response, answer.Username = proto.FetchAuthChallengeResponseResponseProvideCredentials, user.Username()
		answer.Password, _ = user.Password()
	}
	in.link.Send(proto.FetchContinueWithAuth{RequestID: event.RequestID, AuthChallengeResponse: answer})
}
