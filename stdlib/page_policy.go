package stdlib

import (
	"context"
	"errors"
	"slices"
	"sync"

	"seq/interp/browser"
	"seq/interp/browser/lease"
	"seq/interp/fault"
	"seq/interp/policy"
)

// guard is a context's part in the policy and in the leases.
type guard struct {
	// holder is nil in a browser that nobody shares.
	holder *lease.Holder
	force  bool

	mu       sync.Mutex
	page     error
	requests []string
}

func guardOf(c *browser.Context) *guard { return browser.Noted[guard](&c.Notes) }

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

// enforce stops each of a context's requests to a blocked origin before it is sent, at every hop of a redirect.
func enforce(ctx context.Context, c *browser.Context, rules policy.Policy) error {
	if !rules.LimitsOrigins() {
		return nil
	}
	g := guardOf(c)
	_, err := c.Intercept(ctx, browser.Route{Answer: func(request browser.Request) *browser.Reply {
		refusal, refused := errors.AsType[*fault.Error](rules.CheckPage(request.URL))
		if !refused || refusal.Code != fault.OriginBlocked {
			return nil
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		if request.Page && g.page == nil {
			refusal.Message += ", where a page was about to go"
			g.page = refusal
		} else if said := refusal.Message + ", and a page's request there was stopped"; !slices.Contains(g.requests, said) {
			g.requests = append(g.requests, said)
		}
		// A tab stays on the page that it has, which may be a person's.
		return &browser.Reply{Abort: true, Quietly: request.Page}
	}})
	return err
}
