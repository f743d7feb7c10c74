package pool

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"

	"seq/interp/fault"
	"seq/interp/policy"
)

// originFilter is a proxy on this machine that passes on only what the policy allows. Firefox lets no driver hold
// a shared worker's requests or any worker's sockets, but it sends them through its context's proxy.
type originFilter struct {
	address string
	rules   policy.Policy
	forward *httputil.ReverseProxy
	close   func() error

	mu      sync.Mutex
	stopped func(address string)
}

func startFilter(ctx context.Context, rules policy.Policy) (*originFilter, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fault.New(fault.NoBrowser, "the policy needs a port on this machine: %w", err)
	}
	transport := &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 8}
	f := &originFilter{address: "http://" + listener.Addr().String(), rules: rules, stopped: func(string) {}}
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

func (f *originFilter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address, isTunnel := r.URL.String(), r.Method == http.MethodConnect
	if isTunnel {
		address = "https://" + r.Host
	}
	// A tunnel names no scheme, and a plain WebSocket goes through one too.
	if f.rules.CheckRequest(address) != nil && (!isTunnel || f.rules.CheckRequest("http://"+r.Host) != nil) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.stopped(address)
		panic(http.ErrAbortHandler)
	}
	if isTunnel {
		tunnel(w, r)
	} else {
		f.forward.ServeHTTP(w, r)
	}
}

func tunnel(w http.ResponseWriter, r *http.Request) {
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

// filtered gives a launched Firefox's context a filter as its proxy, if the policy needs one and there is no other.
func (r *runBrowsers) filtered(ctx context.Context, rules policy.Policy, proxy string) (_ string, err error) {
	r.filter = nil
	if !r.job.firefox || !rules.LimitsOrigins() || proxy != "" || !r.pool.options.launches() {
		return proxy, nil
	}
	r.filter, err = startFilter(ctx, rules)
	if err != nil {
		return "", err
	}
	r.releases = append(r.releases, r.filter.close)
	return r.filter.address, nil
}
