package page

import (
	"seq/interp/engine"
	"seq/interp/fault"
)

// certificateChannel is how js/mainworld/certificates.js reports.
const certificateChannel = "seqUncheckedCertificate"

// refuseUncheckedSockets is for a browser that accepts all bad certificates once one site may have one, and no filter checks them.
// Its engine checks those of requests, and sees no socket. Call it before the first tab opens.
func (c *Context) refuseUncheckedSockets() {
	var exempt []string
	for origin, site := range c.options.Sites {
		if site.IgnoreCertificateErrors {
			exempt = append(exempt, origin)
		}
	}
	if exempt == nil || c.options.Filtered || !c.hasUnseenWorkers() {
		return
	}
	c.listen(func(_ *Tab, event engine.Event) {
		if report, ok := event.(engine.Report); ok && report.Channel == certificateChannel {
			c.Guard.Fail(uncheckedSocketFault(report.Payload))
		}
	})
	source, _ := withConstants(bundle("certificates"), map[string]any{"exemptOrigins": exempt}) // Texts always encode.
	c.engine.AddScript(engine.Preload{Source: source, InBlank: true, Channel: certificateChannel})
}

func uncheckedSocketFault(stopped string) error {
	if stopped == "worker" {
		return workerFault("dedicated", certificateRule)
	}
	return fault.New(fault.ToolFailed, "the page opens a socket to %s, which would escape %s in Firefox", stopped, certificateRule).
		WithNext("Give that origin `ignoreCertificateErrors` too, or let seq launch Firefox with no `proxy`.")
}
