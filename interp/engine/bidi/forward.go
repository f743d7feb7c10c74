package bidi

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"seq/interp/engine"
)

// This file does from the driver's side what Firefox lets no driver do: it changes no real response's body,
// and accepts the bad certificates of every site or of none.

// transport reaches a server as the context does.
func (c *userContext) transport(address string) *http.Transport {
	accepts := c.options.AcceptsCertificate != nil && c.options.AcceptsCertificate(address)
	security := &tls.Config{InsecureSkipVerify: accepts} //nolint:gosec // The user asked for it.
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: security}
	if proxy, err := url.Parse(c.options.Proxy); err == nil && proxy.Host != "" && !c.options.Filtered {
		if credentials := c.rules().Credentials; credentials != nil {
			proxy.User = credentials("", true)
		}
		transport.Proxy = http.ProxyURL(proxy)
	}
	return transport
}

// forward sends a held request, with the browser's cookies, and gives the server's answer.
func (c *userContext) forward(ctx context.Context, held engine.HeldRequest, headers http.Header) *engine.Reply {
	request, err := http.NewRequestWithContext(ctx, held.Method, held.URL, bytes.NewReader(held.Body))
	if err != nil {
		return &engine.Reply{Abort: true}
	}
	if headers == nil {
		headers = held.Headers
	}
	request.Header = headers.Clone()
	request.Header.Del("Accept-Encoding") // The transport then gives the body uncompressed.
	if credentials := c.rules().Credentials; credentials != nil && request.Header.Get("Authorization") == "" {
		if user := credentials(engine.OriginOf(held.URL), false); user != nil {
			password, _ := user.Password()
			request.SetBasicAuth(user.Username(), password)
		}
	}
	response, err := c.transport(held.URL).RoundTrip(request)
	if err != nil {
		return &engine.Reply{Abort: true}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Header.Del("Content-Length")
	return &engine.Reply{Abort: err != nil, Status: response.StatusCode, Headers: response.Header, Body: body, FromServer: true}
}

// certificateVerdicts holds, by origin, what is wrong with a site's certificate, or nil.
type certificateVerdicts struct{ sync.Map }

// checkCertificate looks at the certificate of a site that may not have a bad one, in a context where Firefox would accept it.
// It shakes hands, and sends no request.
func (c *userContext) checkCertificate(ctx context.Context, address string) error {
	origin, accepts := engine.OriginOf(address), c.options.AcceptsCertificate
	if accepts == nil || !strings.HasPrefix(origin, "https:") || accepts(address) {
		return nil
	}
	if verdict, known := c.verdicts.Load(origin); known {
		bad, _ := verdict.(error)
		return bad
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, origin, nil)
	if err != nil {
		return err
	}
	trusted := errors.New("trusted")
	transport := c.transport(address)
	transport.TLSClientConfig.VerifyConnection = func(tls.ConnectionState) error { return trusted }
	_, err = transport.RoundTrip(request) //nolint:bodyclose // The handshake always fails.
	if errors.Is(err, trusted) {
		err = nil
	}
	if _, isBad := errors.AsType[*tls.CertificateVerificationError](err); isBad || err == nil {
		c.verdicts.Store(origin, err)
	}
	return err
}

func (t *tab) refuseCertificate(held engine.HeldRequest, why error) {
	failure := engine.Failure{Text: why.Error()}
	if _, isBad := errors.AsType[*tls.CertificateVerificationError](why); isBad {
		failure.Kind = engine.BadCertificate
	}
	if held.Page {
		t.browser.locked(func() { t.refused = engine.Navigation{Failure: failure, FailedAt: held.URL} })
	}
}
