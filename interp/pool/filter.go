package pool

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"sync"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/policy"
)

// originFilter is a proxy on this machine that passes on only what the policy allows, and only to servers whose certificates
// may be accepted. Firefox lets no driver hold a socket or a shared or service worker's requests, but it sends them through
// its context's proxy.
type originFilter struct {
	address string
	rules   policy.Policy
	origins interp.Origins
	// trusted holds each host:port whose certificate has been found good.
	trusted sync.Map
	forward *httputil.ReverseProxy
	close   func() error

	mu      sync.Mutex
	stopped func(address string)
}

func startFilter(ctx context.Context, rules policy.Policy, origins interp.Origins) (*originFilter, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fault.New(fault.NoBrowser, "Firefox needs a proxy's port on this machine: %w", err)
	}
	transport := &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 8}
	f := &originFilter{address: "http://" + listener.Addr().String(), rules: rules, origins: origins, stopped: func(string) {}}
	f.forward = &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(request *httputil.ProxyRequest) { request.Out.URL = request.In.URL },
		// A server that cannot be reached must not look like one that has answered.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	server := &http.Server{Handler: f, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return life }}
	f.close = func() error {
		end()
		transport.CloseIdleConnections()
		return server.Close()
	}
	go func() { _ = server.Serve(listener) }() // It ends when it is closed.
	return f, nil
}

func (f *originFilter) onStopped(stopped func(address string)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopped = stopped
}

// allows tells of an address that it stops.
func (f *originFilter) allows(address string) bool {
	if f.rules.CheckRequest(address) == nil {
		return true
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopped(address)
	return false
}

func (f *originFilter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A tunnel names no scheme, and a plain WebSocket goes through one too.
	switch isTunnel := r.Method == http.MethodConnect; {
	case isTunnel && (f.rules.CheckRequest("http://"+r.Host) == nil || f.allows("https://"+r.Host)):
		f.tunnel(w, r)
	case !isTunnel && f.allows(r.URL.String()):
		f.forward.ServeHTTP(w, r)
	default:
		panic(http.ErrAbortHandler)
	}
}

// admits judges a tunnel once its first byte has shown the scheme.
func (f *originFilter) admits(ctx context.Context, host string, first byte) bool {
	const tlsHandshake = 0x16
	if first != tlsHandshake {
		return f.allows("http://" + host)
	}
	origin := interp.OriginOf("https://" + host)
	if !f.allows(origin) {
		return false
	}
	// Firefox checks all certificates itself unless one origin is exempt.
	if _, isTrusted := f.trusted.Load(host); isTrusted || !exemptsCertificates(f.origins) || f.origins[origin].IgnoreCertificateErrors {
		return true
	}
	checked, err := new(tls.Dialer).DialContext(ctx, "tcp", host)
	if err != nil {
		return false
	}
	_ = checked.Close() // The handshake was all that was wanted.
	f.trusted.Store(host, true)
	return true
}

func (f *originFilter) tunnel(w http.ResponseWriter, r *http.Request) {
	server, err := new(net.Dialer).DialContext(r.Context(), "tcp", r.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	browser, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer browser.Close()
	if _, err := io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	first, err := buffered.Peek(1)
	if err != nil || !f.admits(r.Context(), r.Host, first[0]) {
		return
	}
	ended := make(chan struct{}, 2)
	relay := func(to io.Writer, from io.Reader) {
		_, _ = io.Copy(to, from) // The tunnel ends either way.
		ended <- struct{}{}
	}
	go relay(server, buffered)
	go relay(browser, server)
	select {
	case <-ended:
	case <-r.Context().Done():
	}
}

// filtered gives a launched Firefox's context a filter as its proxy, if it needs one and there is no other.
func (r *runBrowsers) filtered(ctx context.Context, spec interp.BrowserSpec, proxy string) (_ string, err error) {
	r.filter = nil
	if !r.job.firefox || !needsFilter(spec) || proxy != "" || !r.pool.options.launches() {
		return proxy, nil
	}
	r.filter, err = startFilter(ctx, spec.Policy, spec.Origins)
	if err != nil {
		return "", err
	}
	r.releases = append(r.releases, r.filter.close)
	return r.filter.address, nil
}

func needsFilter(spec interp.BrowserSpec) bool {
	return spec.Policy.LimitsOrigins() || exemptsCertificates(spec.Origins)
}

func exemptsCertificates(origins interp.Origins) bool {
	return anyOrigin(origins, func(origin interp.Origin) bool { return origin.IgnoreCertificateErrors })
}

// serviceWorkersEscape reports whether a run in Firefox has, from its start, a rule that such a worker's requests would escape.
func serviceWorkersEscape(spec interp.BrowserSpec, isFiltered bool) bool {
	addsHeaders := anyOrigin(spec.Origins, func(origin interp.Origin) bool { return len(origin.Headers) > 0 })
	return spec.Uses.Any("mock") || addsHeaders || needsFilter(spec) && !isFiltered
}

func anyOrigin(origins interp.Origins, fits func(interp.Origin) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(origins)), fits)
}
