package stdlib

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/page/lease"
	"seq/interp/policy"
)

// guard is a context's part in the policy and in the leases, and holds what its routes have to tell the run.
type guard struct {
	// holder is nil in a browser that nobody shares.
	holder *lease.Holder
	force  bool

	mu       sync.Mutex
	page     error
	requests []string
	// failure is the first that a route has met and no step has heard of.
	failure error
}

func guardOf(c *page.Context) *guard { return page.Noted[guard](&c.Notes) }

func (p tabPage) Claim(acting bool) error {
	switch g := guardOf(p.Context()); {
	case g.holder == nil:
		return nil
	case acting:
		return g.holder.Claim(p.ID(), g.force)
	default:
		return g.holder.Keep(p.ID())
	}
}

func (p tabPage) Blocked() (requests []string, page error) {
	g := guardOf(p.Context())
	g.mu.Lock()
	defer g.mu.Unlock()
	requests, page = g.requests, g.page
	g.requests, g.page = nil, nil
	return requests, page
}

// AsyncError reports what went wrong in a route, or a pause that no step asked for.
func (p tabPage) AsyncError() error {
	g := guardOf(p.Context())
	g.mu.Lock()
	failure := g.failure
	g.failure = nil
	g.mu.Unlock()
	return cmp.Or(failure, p.StartedDebugger().Unexpected())
}

// fail has the step that is running, or the next one, fail.
func (g *guard) fail(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.failure = cmp.Or(g.failure, err)
}

func (g *guard) noteStopped(description string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.requests, description) {
		g.requests = append(g.requests, description)
	}
}

// noteStoppedPage reports false if another page has been stopped that no step has heard of.
func (g *guard) noteStoppedPage(refusal error) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	isFirst := g.page == nil
	g.page = cmp.Or(g.page, refusal)
	return isFirst
}

// enforce stops each of a context's requests and connections to a blocked origin before it is sent, at every hop of a redirect.
func enforce(ctx context.Context, c *page.Context, rules policy.Policy) error {
	if !rules.LimitsOrigins() {
		return nil
	}
	g := guardOf(c)
	// refusalOf gives nil for an address that is allowed.
	refusalOf := func(address, outcome string) *fault.Error {
		refusal, refused := errors.AsType[*fault.Error](rules.CheckRequest(address))
		if refused {
			refusal.Message += ", " + outcome
		}
		return refusal
	}
	err := c.LimitConnections(page.ConnectionRules{
		Allowed: rules.AllowedOrigins(),
		Stopped: func(address string) {
			if address == "" {
				g.noteStopped("the policy limits origins, and a page's WebRTC connection, whose peer has none, was stopped")
			} else if refusal := refusalOf(address, "and a page's connection there was stopped"); refusal != nil {
				g.noteStopped(refusal.Message)
			}
		},
		Prefetched: func(address string) {
			if refusal := refusalOf(address, "and this browser prefetched a page from there, which seq could not stop"); refusal != nil {
				g.fail(refusal.WithNext("Let seq launch the browser, or turn off page preloading in its settings."))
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
		if !request.Page || !g.noteStoppedPage(refusalOf(request.URL, "where a page was about to go")) {
			g.noteStopped(refusal.Message)
		}
		// A tab stays on the page that it has, which may be a person's.
		return &page.Reply{Abort: true, Quietly: request.Page}
	}})
	return err
}
