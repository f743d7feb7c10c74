package browser

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/browser/internal/cdp"
)

// Route answers some of a context's requests in the server's place.
type Route struct {
	// Wildcard spares the requests that cannot be meant a round trip: * is any text, ? any character.
	Wildcard string
	// Answer gives nil to leave the request to the earlier routes, and then to the server.
	// It may be called from several goroutines at once.
	Answer func(Request) *Reply
}

// Request is what a route is asked about.
type Request struct {
	Method, URL string
	// Preflight is set when the browser only asks whether another origin takes such a request.
	Preflight bool
	// Page is set when the answer is to be the tab's next page.
	Page bool
}

// Reply is a route's answer.
type Reply struct {
	// Abort fails the request, as a broken connection would.
	Abort bool
	// Quietly has an aborted navigation leave the page that is there, rather than show an error.
	Quietly bool
	Status  int
	Headers http.Header
	Body    []byte
}

type routing struct {
	routes  []*Route
	started bool
	// proxyUser answers a proxy that asks who is calling.
	proxyUser  *url.Userinfo
	challenged []proto.FetchRequestID
}

// Intercept puts a route ahead of the others, for all the context's tabs and frames, until it is removed.
func (c *Context) Intercept(ctx context.Context, route Route) (remove func(context.Context) error, err error) {
	remove = func(ctx context.Context) error {
		return c.reroute(ctx, func(r *routing) {
			r.routes = slices.DeleteFunc(slices.Clone(r.routes), func(other *Route) bool { return other == &route })
		})
	}
	return remove, c.reroute(ctx, func(r *routing) { r.routes = append(slices.Clip(r.routes), &route) })
}

func (c *Context) reroute(ctx context.Context, change func(*routing)) error {
	c.mu.Lock()
	change(&c.routes)
	started := c.routes.started
	c.routes.started = true
	c.mu.Unlock()
	if started {
		return c.spread(ctx, c.sendRoutes)
	}
	return c.keep(ctx, func(s *session) []*cdp.Call {
		cdp.OnRaw(s.Session, "Fetch.requestPaused", func(event pausedRequest) { go c.onPaused(s, event) })
		cdp.OnRaw(s.Session, "Fetch.authRequired", func(event challenge) { c.onChallenge(s, event) })
		return c.sendRoutes(s)
	})
}

func (c *Context) routing() routing {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.routes
}

func (c *Context) sendRoutes(s *session) []*cdp.Call {
	r := c.routing()
	var enable proto.FetchEnable
	for _, route := range r.routes {
		enable.Patterns = append(enable.Patterns, &proto.FetchRequestPattern{URLPattern: cmp.Or(route.Wildcard, "*")})
	}
	var request proto.Request = enable
	switch {
	case r.proxyUser != nil:
		request = proto.FetchEnable{HandleAuthRequests: true}
	case len(r.routes) == 0:
		request = proto.FetchDisable{}
	}
	// What the renderer has cached would never reach a route.
	return []*cdp.Call{s.Send(request), s.Send(proto.NetworkSetCacheDisabled{CacheDisabled: len(r.routes) > 0})}
}

type pausedRequest struct {
	RequestID    proto.FetchRequestID
	NetworkID    proto.NetworkRequestID
	FrameID      proto.PageFrameID
	ResourceType proto.NetworkResourceType
	Request      struct {
		URL, Method string
		Headers     map[string]string
	}
}

func (c *Context) onPaused(s *session, event pausedRequest) {
	asked := http.Header{}
	for name, text := range event.Request.Headers {
		asked.Set(name, text)
	}
	request := Request{Method: event.Request.Method, URL: event.Request.URL}
	request.Page = event.ResourceType == proto.NetworkResourceTypeDocument && event.FrameID == s.tab.main.id
	if method := asked.Get("Access-Control-Request-Method"); method != "" && request.Method == http.MethodOptions {
		request.Method, request.Preflight = method, true
	}
	var reply *Reply
	for _, route := range slices.Backward(c.routing().routes) {
		if reply = route.Answer(request); reply != nil {
			break
		}
	}
	switch {
	case reply == nil:
		s.Send(proto.FetchContinueRequest{RequestID: event.RequestID})
	case request.Preflight:
		s.Send(fulfilment(event.RequestID, asked, &Reply{Status: http.StatusNoContent, Headers: http.Header{
			"Access-Control-Allow-Methods": {request.Method}, "Access-Control-Allow-Headers": {asked.Get("Access-Control-Request-Headers")},
		}}))
	case reply.Abort && reply.Quietly:
		s.Send(proto.FetchFailRequest{RequestID: event.RequestID, ErrorReason: proto.NetworkErrorReasonAborted})
	case reply.Abort:
		s.Send(proto.FetchFailRequest{RequestID: event.RequestID, ErrorReason: proto.NetworkErrorReasonFailed})
	default:
		s.tab.keepMockedBody(event.NetworkID, reply.Body)
		s.Send(fulfilment(event.RequestID, asked, reply))
	}
}

// fulfilment lets the page that asked read the reply, unless the reply itself says who may.
func fulfilment(id proto.FetchRequestID, asked http.Header, reply *Reply) proto.FetchFulfillRequest {
	request := proto.FetchFulfillRequest{
		RequestID: id, ResponseCode: reply.Status, ResponsePhrase: cmp.Or(http.StatusText(reply.Status), "Unknown"), Body: append([]byte{}, reply.Body...),
	}
	add := func(name, text string) {
		request.ResponseHeaders = append(request.ResponseHeaders, &proto.FetchHeaderEntry{Name: name, Value: text})
	}
	for name, texts := range reply.Headers {
		for _, text := range texts {
			add(name, text)
		}
	}
	if origin := asked.Get("Origin"); origin != "" && reply.Headers.Get("Access-Control-Allow-Origin") == "" {
		add("Access-Control-Allow-Origin", origin)
		add("Access-Control-Allow-Credentials", "true")
	}
	return request
}

type challenge struct {
	RequestID     proto.FetchRequestID
	AuthChallenge struct{ Source string }
}

// onChallenge gives the proxy's password to the proxy alone, and once for each request.
func (c *Context) onChallenge(s *session, event challenge) {
	answer := &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth}
	c.mu.Lock()
	defer c.mu.Unlock()
	if user := c.routes.proxyUser; user != nil && event.AuthChallenge.Source == "Proxy" && !slices.Contains(c.routes.challenged, event.RequestID) {
		c.routes.challenged = bounded(c.routes.challenged, event.RequestID, mostExchanges, nil)
		answer.Response, answer.Username = proto.FetchAuthChallengeResponseResponseProvideCredentials, user.Username()
		answer.Password, _ = user.Password()
	}
	s.Send(proto.FetchContinueWithAuth{RequestID: event.RequestID, AuthChallengeResponse: answer})
}

// SignInToProxy answers the context's proxy with this name and password.
func (c *Context) SignInToProxy(ctx context.Context, user *url.Userinfo) error {
	return c.reroute(ctx, func(r *routing) { r.proxyUser = user })
}
