package pool

import (
	"context"
	"errors"

	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/policy"
)

// enforce stops each of a context's requests and connections to a blocked origin before it is sent, at every hop of a redirect.
// The context may have a filter as its proxy.
func enforce(ctx context.Context, c *page.Context, rules policy.Policy, filter *originFilter) error {
	if !rules.LimitsOrigins() {
		return nil
	}
	g := &c.Guard
	// refusalOf gives nil for an address that is allowed.
	refusalOf := func(address, outcome string) *fault.Error {
		refusal, refused := errors.AsType[*fault.Error](rules.CheckRequest(address))
		if refused {
			refusal.Message += ", " + outcome
		}
		return refusal
	}
	if filter != nil {
		filter.onStopped(func(address string) {
			if refusal := refusalOf(address, "and a worker's request there was stopped"); refusal != nil {
				g.NoteStopped(refusal.Message)
			}
		})
	}
	err := c.LimitConnections(page.ConnectionRules{
		Allowed: rules.AllowedOrigins(),
		Stopped: func(address string) {
			if address == "" {
				g.NoteStopped("the policy limits origins, and a page's WebRTC connection, whose peer has none, was stopped")
			} else if refusal := refusalOf(address, "and a page's connection there was stopped"); refusal != nil {
				g.NoteStopped(refusal.Message)
			}
		},
		WorkerStopped: func() {
			g.NoteStopped("the policy limits origins, and a page's worker, which this browser cannot hold to that, was not started")
		},
		Prefetched: func(address string) {
			if refusal := refusalOf(address, "and this browser prefetched a page from there, which seq could not stop"); refusal != nil {
				g.Fail(refusal.WithNext("Let seq launch the browser, or turn off page preloading in its settings."))
			}
		},
	})
	if err != nil {
		return err
	}
	_, err = c.Intercept(ctx, page.Route{Answer: func(request page.Request) *page.Reply {
		refusal := refusalOf(request.URL, "and a page's request there was stopped")
		if refusal == nil {
			return nil
		}
		if !request.Page || !g.NoteStoppedPage(refusalOf(request.URL, "where a page was about to go")) {
			g.NoteStopped(refusal.Message)
		}
		// A tab stays on the page that it has, which may be a person's.
		return &page.Reply{Abort: true, Quietly: request.Page}
	}})
	return err
}
