package network

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/httpbody"
)

// outgoing is a request that is ready to send. Its body is nil if it has none.
type outgoing struct {
	method, address string
	headers         http.Header
	body            []byte
	// stopsAtRedirect makes a redirect the answer.
	stopsAtRedirect bool
	// cookies names the store of its cookies, if it has one.
	cookies string
}

var (
	verifyingTransport = sync.OnceValue(func() *http.Transport { return newTransport(true) })
	trustingTransport  = sync.OnceValue(func() *http.Transport { return newTransport(false) })
)

func newTransport(verify bool) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: !verify}
	// Servers drop idle connections after a few seconds, and a POST that meets one cannot be sent again.
	transport.IdleConnTimeout = time.Second
	transport.Proxy = func(req *http.Request) (*url.URL, error) {
		if isLocalhost(req.URL.Hostname()) {
			return nil, nil
		}
		return httpproxy.FromEnvironment().ProxyFunc()(req.URL)
	}
	var dialer net.Dialer
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if host, port, err := net.SplitHostPort(address); err == nil && isLocalhost(host) {
			address = net.JoinHostPort("localhost", port)
		}
		return dialer.DialContext(ctx, network, address)
	}
	return transport
}

// isLocalhost reports whether a name is this machine. As in a browser, every name under localhost is.
func isLocalhost(host string) bool {
	return strings.HasSuffix("."+strings.ToLower(strings.TrimSuffix(host, ".")), ".localhost")
}

// send sends a request from seq itself and follows its redirects. The caller closes the body, which is decompressed.
//
// Go's client would add a Referer, and pass headers on to other hosts and ports. So each hop is sent on its own, with
// the headers that were given for its origin and the cookies that the hops before it set.
func (out outgoing) send(ctx context.Context, call *interp.Call) (*http.Response, error) {
	const mostRedirects = 20
	jar, err := storeNamed(ctx, call, out.cookies)
	if err != nil {
		return nil, err
	}
	given := originHeaders{}
	hop := out
	for range mostRedirects + 1 {
		reply, err := hop.sendOnce(ctx, call, given, jar)
		if err != nil {
			return nil, err
		}
		if out.stopsAtRedirect || !isRedirect(reply) {
			return hop.decompressed(ctx, reply)
		}
		_ = reply.Body.Close()
		hop, err = hop.redirectedBy(reply)
		if err != nil {
			return nil, out.failure(ctx, err)
		}
		if err := call.Settings().Policy.CheckPage(hop.address); err != nil {
			return nil, err
		}
	}
	return nil, out.failure(ctx, fmt.Errorf("it was redirected over %d times", mostRedirects))
}

// originHeaders holds the headers for each origin that a request has been to.
type originHeaders map[string]http.Header

// sendOnce sends one hop. If its origin is new, given gains its headers.
func (out outgoing) sendOnce(ctx context.Context, call *interp.Call, given originHeaders, jar cookieStore) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, out.method, escapedAddress(out.address), bytes.NewReader(out.body))
	if err != nil || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, fault.New(fault.RequestFailed, "%q is not an http or https address", withoutPassword(out.address))
	}
	user := req.URL.User
	req.URL.User = nil
	site, err := call.Settings().Origins.For(req.URL.String())
	if err != nil {
		return nil, err
	}
	origin := interp.OriginOf(req.URL.String())
	if given[origin] == nil {
		given[origin] = headersFor(site, user, out.headers)
	}
	req.Header = given[origin].Clone()
	out.describeBody(req.Header)
	req.Host = req.Header.Get("Host")
	if out.headers.Get("Cookie") == "" {
		cookies, err := jar.cookiesFor(ctx, req.URL)
		if err != nil {
			return nil, err
		}
		addCookies(req, cookies)
	}

	transport := verifyingTransport
	if site.IgnoreCertificateErrors {
		transport = trustingTransport
	}
	reply, err := transport().RoundTrip(req)
	if err != nil {
		return nil, out.failure(ctx, err)
	}
	for _, cookie := range reply.Cookies() {
		if err := jar.keep(ctx, req.URL, cookie); err != nil {
			_ = reply.Body.Close()
			return nil, err
		}
	}
	return reply, nil
}

// headersFor puts together the headers for one origin. The step's win over the address's, and those over seq.toml's.
func headersFor(site interp.Origin, user *url.Userinfo, own http.Header) http.Header {
	headers := http.Header{"Accept": {"*/*"}, "User-Agent": {"seq"}}
	if site.Auth != nil {
		headers.Set("Authorization", basicAuth(site.Auth.User, site.Auth.Password))
	}
	for name, text := range site.Headers {
		headers.Set(name, text)
	}
	if user != nil {
		password, _ := user.Password()
		headers.Set("Authorization", basicAuth(user.Username(), password))
	}
	maps.Copy(headers, own)
	return headers
}

// bodyHeaders say what a body is, and so go wherever it goes.
var bodyHeaders = []string{"Content-Type", "Content-Encoding", "Content-Language"}

// describeBody gives a hop the headers of its own body, in place of those of an earlier one.
func (out outgoing) describeBody(headers http.Header) {
	for _, name := range bodyHeaders {
		headers.Del(name)
		if out.headers[name] != nil {
			headers[name] = out.headers[name]
		}
	}
	if out.body != nil && headers["Content-Type"] == nil {
		headers.Set("Content-Type", "text/plain;charset=UTF-8")
	}
}

// addCookies adds the stored cookies, each in place of any that was given under its name.
func addCookies(req *http.Request, cookies []*http.Cookie) {
	if len(cookies) == 0 {
		return
	}
	pairs := slices.DeleteFunc(strings.Split(req.Header.Get("Cookie"), ";"), func(pair string) bool {
		name, _, _ := strings.Cut(strings.TrimSpace(pair), "=")
		return name == "" || slices.ContainsFunc(cookies, func(cookie *http.Cookie) bool { return cookie.Name == name })
	})
	for _, cookie := range cookies {
		pairs = append(pairs, " "+cookie.Name+"="+writtenValue(cookie))
	}
	req.Header.Set("Cookie", strings.TrimSpace(strings.Join(pairs, ";")))
}

func isRedirect(reply *http.Response) bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, reply.StatusCode) && reply.Header.Get("Location") != ""
}

// redirectedBy returns the next hop, by the rules of the Fetch standard.
func (out outgoing) redirectedBy(reply *http.Response) (outgoing, error) {
	location, err := reply.Location()
	if err != nil {
		return out, fmt.Errorf("it was redirected to no address: %w", err)
	}
	next := outgoing{method: out.method, address: location.String(), headers: http.Header{}}
	seeOther := reply.StatusCode == http.StatusSeeOther && out.method != http.MethodHead
	if seeOther || reply.StatusCode <= http.StatusFound && out.method == http.MethodPost {
		next.method = http.MethodGet
		return next, nil
	}
	next.body = out.body
	for _, name := range bodyHeaders {
		next.headers[name] = out.headers[name]
	}
	return next, nil
}

func (out outgoing) decompressed(ctx context.Context, reply *http.Response) (*http.Response, error) {
	plain, err := httpbody.Decompress(reply.Body, strings.Join(reply.Header.Values("Content-Encoding"), ","))
	if err != nil {
		_ = reply.Body.Close()
		return nil, out.failure(ctx, fmt.Errorf("its body cannot be read: %w", err))
	}
	reply.Body = struct {
		io.Reader
		io.Closer
	}{plain, reply.Body}
	return reply, nil
}

// escapedAddress escapes what a browser would in a query, which Go sends as it is.
func escapedAddress(address string) string {
	before, query, hasQuery := strings.Cut(address, "?")
	if !hasQuery {
		return address
	}
	escaped := []byte(before + "?")
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"<>'`, b) >= 0 {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}

func withoutPassword(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		return parsed.Redacted()
	}
	return address
}

func (out outgoing) String() string { return out.method + " " + withoutPassword(out.address) }

// failure says why a request got no whole answer, and what to do.
func (out outgoing) failure(ctx context.Context, err error) error {
	failure := fault.New(fault.RequestFailed, "%s failed: %w", out, err).WithNext("Look in the server's log.")
	failure.MayHaveActed = true
	dial, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case ctx.Err() != nil:
		failure.Code, failure.Message = fault.StepTimeout, out.String()+" was not answered in time"
		failure.Next = "If the server is only slow, raise the step's timeout."
	case dial != nil && dial.Op == "dial" && dial.Addr != nil:
		failure = fault.New(fault.RequestFailed, "%s failed: nothing listens on %s (%w)", out, dial.Addr, dial.Err).
			WithNext("Start the server, or point --base-url at the one that runs.")
	case dial != nil && dial.Op == "dial":
		failure.MayHaveActed, failure.Next = false, "Check the host's name."
	case untrusted:
		failure.MayHaveActed = false
		failure.Next = fmt.Sprintf("If you trust the site, set ignoreCertificateErrors = true under [origins.%q] in seq.toml, "+
			"or add the certificate's issuer to the system's store.", interp.OriginOf(out.address))
	}
	return failure
}
