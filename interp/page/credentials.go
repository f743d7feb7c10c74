package page

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

// challenge is a server's or a proxy's question who is calling.
type challenge struct {
	RequestID     proto.FetchRequestID
	AuthChallenge struct{ Source, Origin string }
}

type challengeKey struct {
	id     proto.FetchRequestID
	source string
}

// onChallenge gives a password only to the proxy or the origin that it is for, and once for each request.
func (in *interceptor) onChallenge(event challenge) {
	const remembered = 1000
	now := in.context.interception()
	user := now.sites[event.AuthChallenge.Origin].User
	if event.AuthChallenge.Source == "Proxy" {
		user = now.proxyUser
	}
	answer := &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth}
	key := challengeKey{event.RequestID, event.AuthChallenge.Source}
	if user != nil && !slices.Contains(in.challenged, key) {
		in.challenged = bounded(in.challenged, key, remembered, nil)
		answer.Response, answer.Username = proto.FetchAuthChallengeResponseResponseProvideCredentials, user.Username()
		answer.Password, _ = user.Password()
	}
	in.link.Send(proto.FetchContinueWithAuth{RequestID: event.RequestID, AuthChallengeResponse: answer})
}

// ignoresCertificateOf reports whether a bad certificate is to be accepted from an https or wss address.
func (c *Context) ignoresCertificateOf(address string) bool {
	if rest, isSocket := strings.CutPrefix(address, "wss:"); isSocket {
		address = "https:" + rest
	}
	return c.options.Sites[originOf(address)].IgnoreCertificateErrors
}

func (c *Context) ignoresSomeCertificate() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.options.Sites)), func(site Site) bool { return site.IgnoreCertificateErrors })
}

// judgeCertificates has the tab ask about each bad certificate. The protocol's newer way accepts those of every site or of none.
func (t *Tab) judgeCertificates() {
	cdp.On(t.top.Session, func(event proto.SecurityCertificateError) {
		action := proto.SecurityCertificateErrorActionContinue
		if !t.context.ignoresCertificateOf(event.RequestURL) {
			action = proto.SecurityCertificateErrorActionCancel
			refused := refusedCertificate{event.RequestURL, "net::" + strings.TrimPrefix(event.ErrorType, "net::")}
			t.locked(func() { t.refusedCertificate = refused })
			t.console.add(Message{Level: "error", Text: "Failed to load " + refused.address + ": " + refused.reason, URL: refused.address})
		}
		t.top.Send(proto.SecurityHandleCertificateError{EventID: event.EventID, Action: action})
	})
	t.top.prepare(proto.SecurityEnable{}, proto.SecuritySetOverrideCertificateErrors{Override: true})
}

// refusedCertificate is the last one that judgeCertificates turned down. The browser says only that its request was aborted.
type refusedCertificate struct{ address, reason string }

// notOpened is the failure of a navigation that the browser ended for that reason.
func (t *Tab) notOpened(address, reason string) *fault.Error {
	t.mu.Lock()
	defer t.mu.Unlock()
	refused := t.refusedCertificate
	t.refusedCertificate = refusedCertificate{}
	if reason == "net::ERR_ABORTED" && refused.address != "" {
		return unreachable(refused.address, refused.reason)
	}
	return unreachable(address, reason)
}
