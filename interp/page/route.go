package page

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"seq/interp/engine"
)

// Route answers some of a context's requests in the server's place.
type Route struct {
	// Wildcard spares the requests that cannot be meant a round trip: * is any text, ? any character.
	Wildcard string
	// IsMock is set if it must get the requests of workers too, which no other guard holds.
	IsMock bool
	// Answer gives nil to leave the request to the earlier routes, and then to the server.
	// It may be called from several goroutines at once, and may take its time.
	Answer func(Request) *Reply
}

// Request is what a route is asked about.
type Request struct {
	Method, URL string
	Headers     http.Header
	Body        []byte
	// Preflight is set when the browser only asks whether another origin takes such a request.
	Preflight bool
	// Page is set when the answer is to be the tab's next page.
	Page bool
	// Forward gives what the earlier routes answer, or else the server. A route that calls it must give a reply.
	Forward func() *Reply
}

// Site is what the requests to one origin need.
type Site struct {
	// User, if set, answers the site's HTTP authentication.
	User                    *url.Userinfo
	Headers                 map[string]string
	IgnoreCertificateErrors bool
}

// routing is what steps have set on a context's requests.
type routing struct {
	routes []*Route
	// proxyUser answers a proxy that asks who is calling.
	proxyUser *url.Userinfo
	// expected is set when a step may add a route or headers later.
	expected bool
}

// AnyOrigin stands for every site among the origins of emulated headers.
const AnyOrigin = "*"

// interception is all that decides on a context's requests at one moment.
type interception struct {
	routing
	sites map[string]Site
	// emulated holds headers by origin.
	emulated map[string]map[string]string
}

func (c *Context) interception() interception {
	c.mu.Lock()
	defer c.mu.Unlock()
	return interception{routing: c.routes, sites: c.options.Sites, emulated: c.emulation.Headers}
}

// wildcards returns patterns that cover the addresses of all the requests that must be looked at.
func (i interception) wildcards() []string {
	if i.proxyUser != nil || i.emulated[AnyOrigin] != nil {
		return []string{"*"}
	}
	var wildcards []string
	for _, route := range i.routes {
		wildcards = append(wildcards, cmp.Or(route.Wildcard, "*"))
	}
	for origin, site := range i.sites {
		if site.User != nil || len(site.Headers) > 0 {
			wildcards = append(wildcards, origin+"/*")
		}
	}
	for origin := range i.emulated {
		wildcards = append(wildcards, origin+"/*")
	}
	return wildcards
}

// addedHeaders returns those that go with a request to this address, and with no other hop of its redirects.
func (i interception) addedHeaders(address string) http.Header {
	origin := engine.OriginOf(address)
	added := http.Header{}
	for _, headers := range []map[string]string{i.sites[origin].Headers, i.emulated[AnyOrigin], i.emulated[origin]} {
		for name, text := range headers {
			added.Set(name, text)
		}
	}
	return added
}

// answerBy asks the routes, latest first, and gives nil if none answers. fromServer sends the request and waits for the reply.
func answerBy(routes []*Route, request Request, fromServer func() *Reply) *Reply {
	for i, route := range slices.Backward(routes) {
		request.Forward = func() *Reply {
			if reply := answerBy(routes[:i], request, fromServer); reply != nil {
				return reply
			}
			return fromServer()
		}
		if reply := route.Answer(request); reply != nil {
			return reply
		}
	}
	return nil
}

// preflightReply allows the request that a preflight asks about.
func preflightReply(request Request) *Reply {
	return &Reply{Status: http.StatusNoContent, Headers: http.Header{
		"Access-Control-Allow-Methods": {request.Method},
		"Access-Control-Max-Age":       {"0"},
		"Access-Control-Allow-Headers": {request.Headers.Get("Access-Control-Request-Headers")},
	}}
}

// Intercept puts a route ahead of the others, for all the context's tabs, frames and workers, until it is removed.
func (c *Context) Intercept(ctx context.Context, route Route) (remove func(context.Context) error, err error) {
	remove = func(ctx context.Context) error {
		return c.reroute(ctx, func(r *routing) {
			r.routes = slices.DeleteFunc(slices.Clone(r.routes), func(other *Route) bool { return other == &route })
		})
	}
	return remove, c.reroute(ctx, func(r *routing) { r.routes = append(slices.Clip(r.routes), &route) })
}

// SignInToProxy answers the context's proxy with this name and password.
func (c *Context) SignInToProxy(ctx context.Context, user *url.Userinfo) error {
	return c.reroute(ctx, func(r *routing) { r.proxyUser = user })
}

// ExpectRoutes prepares for routes and headers that come once pages are open. A dedicated worker's requests can be
// intercepted only if its page's were when it started. Call it before the first tab opens.
func (c *Context) ExpectRoutes(ctx context.Context) error {
	if _, canRoute := c.engine.(engine.Router); !canRoute {
		return nil // The step that needs routes will say so.
	}
	return c.reroute(ctx, func(r *routing) { r.expected = true })
}

func (c *Context) reroute(ctx context.Context, change func(*routing)) error {
	c.mu.Lock()
	change(&c.routes)
	c.mu.Unlock()
	if err := c.applyRoutes(ctx); err != nil {
		return err
	}
	return c.applyWorkerRules(ctx)
}

func (c *Context) applySites(ctx context.Context) error {
	c.refuseUncheckedSockets()
	if err := c.applyWorkerRules(ctx); err != nil || len(c.interception().wildcards()) == 0 {
		return err
	}
	return c.applyRoutes(ctx)
}

// applyRoutes tells the engine which requests to hold.
func (c *Context) applyRoutes(ctx context.Context) error {
	router, err := capability[engine.Router](c.engine, "intercept requests")
	if err != nil {
		return err
	}
	c.applyingRoutes.Lock()
	now := c.interception()
	rules := engine.Interception{Wildcards: now.wildcards(), SkipCache: len(now.routes) > 0, Decide: c.decide}
	rules.Active = now.expected || len(rules.Wildcards) > 0
	hasUser := func(site Site) bool { return site.User != nil }
	if now.proxyUser != nil || slices.ContainsFunc(slices.Collect(maps.Values(now.sites)), hasUser) {
		rules.Credentials = now.credentials
	}
	change := router.Intercept(rules)
	c.applyingRoutes.Unlock()
	return c.await(ctx, change)
}

// credentials gives a password only to the proxy or the origin that it is for.
func (i interception) credentials(origin string, isProxy bool) *url.Userinfo {
	if isProxy {
		return i.proxyUser
	}
	return i.sites[origin].User
}

func (c *Context) decide(held engine.HeldRequest) (*Reply, http.Header) {
	now := c.interception()
	request := Request{Method: held.Method, URL: held.URL, Headers: held.Headers, Body: held.Body, Page: held.Page}
	if method := request.Headers.Get("Access-Control-Request-Method"); method != "" && request.Method == http.MethodOptions {
		request.Method, request.Preflight = method, true
	}
	var changed http.Header
	if added := now.addedHeaders(request.URL); len(added) > 0 {
		maps.Copy(request.Headers, added)
		changed = request.Headers.Clone()
	}
	reply := answerBy(now.routes, request, func() *Reply { return held.Send(changed) })
	switch {
	case reply == nil:
		return nil, changed
	case request.Preflight:
		reply = preflightReply(request)
	case !reply.Abort:
		c.keepMockedBody(held.ID, reply.Body)
	}
	return readableBy(request.Headers.Get("Origin"), *reply), nil
}

// readableBy returns a reply with leave for the origin that asked to read it, unless the reply itself says who may.
func readableBy(origin string, reply Reply) *Reply {
	if origin != "" && !reply.FromServer && reply.Headers.Get("Access-Control-Allow-Origin") == "" {
		headers := http.Header{}
		maps.Copy(headers, reply.Headers)
		headers.Set("Access-Control-Allow-Origin", origin)
		headers.Set("Access-Control-Allow-Credentials", "true")
		reply.Headers = headers
	}
	return &reply
}
