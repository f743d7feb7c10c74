package stdlib

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"seq/interp"
	"seq/interp/fault"
)

var httpTransport = sync.OnceValue(func() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// Servers drop idle connections after a few seconds, and a POST that meets one cannot be sent again.
	transport.IdleConnTimeout = time.Second
	var dialer net.Dialer
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		// As in a browser, every name under localhost is this machine.
		if host, port, err := net.SplitHostPort(address); err == nil && strings.HasSuffix(host, ".localhost") {
			address = net.JoinHostPort("localhost", port)
		}
		return dialer.DialContext(ctx, network, address)
	}
	return transport
})

// send sends a request from seq itself, with no cookies, and follows its redirects. The caller closes the body.
func (out outgoing) send(ctx context.Context, call *interp.Call) (*http.Response, error) {
	var body io.Reader
	if out.body != nil {
		body = strings.NewReader(*out.body)
	}
	req, err := http.NewRequestWithContext(ctx, out.method, escapedAddress(out.address), body)
	if err != nil || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, fault.New(fault.RequestFailed, "%q is not an http or https address", out.address)
	}
	req.Header = http.Header{"Accept": {"*/*"}, "User-Agent": {"seq"}}
	if body != nil {
		req.Header.Set("Content-Type", "text/plain;charset=UTF-8")
	}
	maps.Copy(req.Header, out.headers)
	req.Host = req.Header.Get("Host")
	req.Header.Del("Accept-Encoding") // With one of the user's, the body would come back compressed.
	client := http.Client{Transport: httpTransport(), CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if most := 20; len(earlier) >= most {
			return fmt.Errorf("it was redirected %d times", most)
		}
		return call.Settings().Policy.CheckPage(next.URL.String())
	}}
	reply, err := client.Do(req)
	if err != nil {
		return nil, out.failure(ctx, err)
	}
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

func (out outgoing) failure(ctx context.Context, err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	failure := fault.New(fault.RequestFailed, "%s %s failed: %w", out.method, out.address, err).WithNext("Look in the server's log.")
	failure.MayHaveActed = true
	dial, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case ctx.Err() != nil:
		failure.Code, failure.Message = fault.StepTimeout, out.method+" "+out.address+" was not answered in time"
		failure.Next = "If the server is only slow, raise the step's timeout."
	case dial != nil && dial.Op == "dial" && dial.Addr != nil:
		failure = fault.New(fault.RequestFailed, "%s %s failed: nothing listens on %s (%w)", out.method, out.address, dial.Addr, dial.Err).
			WithNext("Start the server, or point --base-url at the one that runs.")
	case dial != nil && dial.Op == "dial":
		failure.MayHaveActed, failure.Next = false, "Check the host's name."
	case untrusted:
		failure.MayHaveActed, failure.Next = false, "Add the certificate's issuer to the system's store, or name it in SSL_CERT_FILE."
	}
	return failure
}
