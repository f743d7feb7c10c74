package page

import (
	"context"
	"strings"
	"time"

	"seq/interp/engine"
)

const (
	mostExchanges = 20_000
	longestURL    = 8000
)

// Network is the log of a tab's requests, which also tells what its documents are still loading.
type Network struct {
	tab       *Tab
	exchanges []*Exchange
	count     int
	// inFlight holds, by id, the requests of the current documents that have not ended.
	inFlight map[string]*Exchange
	// loadsEnded counts the scripts and styles that have come.
	loadsEnded int
	// wireHeaders holds those of each hop.
	wireHeaders map[wireKey][]engine.Headers
}

// Exchange is a request of a page, with its response if that has come. Each hop of a redirect is one.
type Exchange struct {
	// Number counts the tab's exchanges from 1.
	Number int
	// Type is document, script, fetch and so on.
	Method, URL, Type   string
	Status              int
	StatusText, Failure string
	Started             time.Time
	Duration            time.Duration
	// Size counts the bytes on the wire.
	Size int

	tab            *Tab
	id, navigation string
	frame          engine.FrameID
	// source last told of it, and has its body.
	source         engine.Source
	hop            int
	began          float64
	sent, received engine.Headers
	// posted is nil for a long body, which the browser is asked for.
	posted            []byte
	hasPost           bool
	ended, redirected bool
	taken             bool
	// givenUp is set once a settling has stopped waiting for it.
	givenUp bool
	// byServiceWorker is set for a service worker's own request.
	byServiceWorker bool
	// passedOn is the service worker's copy of a page's request, which has no entry of its own.
	passedOn *Exchange
}

type wireKey struct {
	id       string
	received bool
}

// Headers returns those of the request and of the response, with names in lower case.
func (x Exchange) Headers() (sent, received map[string]string) {
	t := x.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	merge := func(seen engine.Headers, hops []engine.Headers) map[string]string {
		merged := map[string]string{}
		for _, headers := range append([]engine.Headers{seen}, hops[min(x.hop, len(hops)):min(x.hop+1, len(hops))]...) {
			if headers == nil {
				continue
			}
			for name, text := range headers() {
				merged[strings.ToLower(name)] = text
			}
		}
		return merged
	}
	return merge(x.sent, t.Network.wireHeaders[wireKey{x.id, false}]), merge(x.received, t.Network.wireHeaders[wireKey{x.id, true}])
}

// KeepBodies has the browser keep response bodies past a navigation, and has the logs keep the headers
// that carry cookies. Call it before the first tab opens.
func (c *Context) KeepBodies() {
	if keeper, ok := c.engine.(engine.BodyKeeper); ok {
		keeper.KeepBodies()
	}
}

// Exchanges returns the tab's requests, as many as the log has room for, oldest first. The log lasts across navigations.
func (n *Network) Exchanges() []Exchange {
	n.tab.mu.Lock()
	defer n.tab.mu.Unlock()
	all := make([]Exchange, len(n.exchanges))
	for i, x := range n.exchanges {
		all[i] = *x
	}
	return all
}

// TakeResponse waits for the oldest response that is wanted and has not been taken.
func (n *Network) TakeResponse(ctx context.Context, wanted func(Exchange) (bool, error)) (Exchange, error) {
	t := n.tab
	defer t.spend(&t.stats.Waiting)()
	unwanted := map[int]bool{}
	for {
		updated := t.updated.Next()
		for _, x := range n.untakenResponses(unwanted) {
			if ok, err := wanted(x); err != nil || ok {
				t.locked(func() { n.numbered(x).taken = true })
				return x, err
			}
			unwanted[x.Number] = true
		}
		err := t.usable(ctx)
		if err == nil {
			err = t.context.browser.sleep(ctx, updated)
		}
		if err != nil {
			return Exchange{}, err
		}
	}
}

func (n *Network) untakenResponses(except map[int]bool) (untaken []Exchange) {
	n.tab.mu.Lock()
	defer n.tab.mu.Unlock()
	for _, x := range n.exchanges {
		if x.Status != 0 && !x.taken && x.Type != "preflight" && !except[x.Number] {
			untaken = append(untaken, *x)
		}
	}
	return untaken
}

// numbered returns the log's own record of an exchange, or a copy if that has been dropped.
func (n *Network) numbered(x Exchange) *Exchange {
	if i := len(n.exchanges) - 1 - (n.count - x.Number); i >= 0 {
		return n.exchanges[i]
	}
	return &x
}

// ForgetResponses counts every response that has come as taken.
func (n *Network) ForgetResponses() {
	n.tab.locked(func() {
		for _, x := range n.exchanges {
			x.taken = x.Status != 0
		}
	})
}
