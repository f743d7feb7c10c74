package page

import (
	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
)

// connectionBinding is how mainworld/connections.js reports.
const connectionBinding = "seqConnectionStopped"

// ConnectionRules limit the traffic that no route is asked about: WebSockets, WebTransport, WebRTC and speculative prefetches.
type ConnectionRules struct {
	// Allowed is the source of a JavaScript regex for the origins that may be reached, as scheme://host:port with http or https.
	Allowed string
	// Stopped is told the address of each connection that was stopped, or "" for WebRTC, which has none.
	Stopped func(address string)
	// Prefetched is told of each prefetch that the browser made nonetheless. Neither may wait.
	Prefetched func(address string)
}

// LimitConnections puts the context's pages and workers under the rules. Call it before the first tab opens.
func (c *Context) LimitConnections(rules ConnectionRules) error {
	source, err := withConstants(bundle("connections"), map[string]any{
		"allowedOrigins": rules.Allowed, "browserPrefetches": c.browser.IsShared(), "outlastsRun": c.browser.IsShared() && c.IsDefault(),
	})
	if err != nil {
		return err
	}
	listen := func(link *cdp.Session) {
		cdp.On(link, func(event proto.RuntimeBindingCalled) {
			if event.Name == connectionBinding {
				rules.Stopped(event.Payload)
			}
		})
		link.Send(proto.RuntimeAddBinding{Name: connectionBinding})
	}
	c.onWorker(source, func(w *worker) { listen(w.Session) })
	c.onSession(func(s *session) {
		listen(s.Session)
		s.prepare(proto.PageAddScriptToEvaluateOnNewDocument{Source: source, RunImmediately: true})
		cdp.OnRaw(s.Session, "Network.requestWillBeSent", func(event requestSent) {
			if event.Type == proto.NetworkResourceTypePrefetch {
				rules.Prefetched(event.Request.URL)
			}
		})
	})
	return nil
}
