package page

import "seq/interp/engine"

// connectionChannel is how js/mainworld/connections.js reports.
const connectionChannel = "seqConnectionStopped"

// ConnectionRules limit the traffic that no route is asked about: WebSockets, WebTransport, WebRTC and speculative prefetches.
type ConnectionRules struct {
	// Allowed is the source of a JavaScript regex for the origins that may be reached, as scheme://host:port with http or https.
	Allowed string
	// Stopped is told the address of each connection that was stopped, or "" for WebRTC, which has none.
	Stopped func(address string)
	// WorkerStopped is told of each worker that was not started, in a browser that cannot put one under the rules.
	WorkerStopped func()
	// Prefetched is told of each prefetch that the browser made nonetheless. None may wait.
	Prefetched func(address string)
}

// LimitConnections puts the context's pages and workers under the rules. Call it before the first tab opens.
func (c *Context) LimitConnections(rules ConnectionRules) error {
	source, err := withConstants(bundle("connections"), map[string]any{
		"allowedOrigins": rules.Allowed, "browserPrefetches": c.browser.IsShared(), "outlastsRun": c.browser.IsShared() && c.IsDefault(),
		"workersEscape": c.hasUnseenWorkers() && !c.options.Filtered,
	})
	if err != nil {
		return err
	}
	c.listen(func(_ *Tab, event engine.Event) {
		switch event := event.(type) {
		case engine.Report:
			switch {
			case event.Channel != connectionChannel:
			case event.Payload == "worker":
				rules.WorkerStopped()
			default:
				rules.Stopped(event.Payload)
			}
		case engine.RequestBegan:
			if event.Type == "prefetch" {
				rules.Prefetched(event.URL)
			}
		}
	})
	c.engine.AddScript(engine.Preload{Source: source, InBlank: true, InWorkers: true, Channel: connectionChannel})
	return nil
}
