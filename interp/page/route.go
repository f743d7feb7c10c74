package page

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
)

// Route answers some of a context's requests in the server's place.
type Route struct {
	// Wildcard spares the requests that cannot be meant a round trip: * is any text, ? any character.
	Wildcard string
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

// Reply is a route's answer.
type Reply struct {
	// Abort fails the request, as a broken connection would.
	Abort bool
	// Quietly has an aborted navigation leave the page that is there, rather than show an error.
	Quietly bool
	Status  int
	Headers http.Header
	Body    []byte

	// fromServer keeps the server's own word on which origins may read the reply.
	fromServer bool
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
	if i.proxyUser != nil {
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

func (i interception) isActive() bool { return i.expected || len(i.wildcards()) > 0 }

func (i interception) hasCredentials() bool {
	return i.proxyUser != nil || slices.ContainsFunc(slices.Collect(maps.Values(i.sites)), func(site Site) bool { return site.User != nil })
}

// addedHeaders returns those that go with a request to this address, and with no other hop of its redirects.
func (i interception) addedHeaders(address string) http.Header {
	origin := originOf(address)
	added := http.Header{}
	for _, headers := range []map[string]string{i.sites[origin].Headers, i.emulated[origin]} {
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

// readableBy returns the reply's headers, with leave for the page that asked to read it, unless the reply itself says who may.
func (r *Reply) readableBy(asked http.Header) http.Header {
	headers := http.Header{}
	maps.Copy(headers, r.Headers)
	if origin := asked.Get("Origin"); origin != "" && !r.fromServer && headers.Get("Access-Control-Allow-Origin") == "" {
		headers.Set("Access-Control-Allow-Origin", origin)
		headers.Set("Access-Control-Allow-Credentials", "true")
	}
	return headers
}

// preflightReply allows the request that a preflight asks about.
func preflightReply(request Request) *Reply {
	return &Reply{Status: http.StatusNoContent, Headers: http.Header{
		"Access-Control-Allow-Methods": {request.Method},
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

// ExpectRoutes prepares for routes and headers that come once pages are open. A dedicated worker's requests can be
// intercepted only if its page's were when it started. Call it before the first tab opens.
func (c *Context) ExpectRoutes() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.routes.expected = true
}

// SignInToProxy answers the context's proxy with this name and password.
func (c *Context) SignInToProxy(ctx context.Context, user *url.Userinfo) error {
	return c.reroute(ctx, func(r *routing) { r.proxyUser = user })
}

func (c *Context) reroute(ctx context.Context, change func(*routing)) error {
	c.mu.Lock()
	change(&c.routes)
	c.mu.Unlock()
	return c.spreadInterception(ctx)
}

// IsRedirect reports whether the reply sends the browser to another address.
func (r *Reply) IsRedirect() bool { return r.Status/100 == 3 && r.Headers.Get("Location") != "" }
