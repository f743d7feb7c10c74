package page

import (
	"context"

	"seq/interp/fault"
)

// Fetched is the answer to Fetch.
type Fetched struct {
	Status                int
	StatusText, URL, Text string
	Headers               map[string]string
	// Unreadable says why there is no Text.
	Unreadable error `json:"-"`
}

// Fetch sends a request from the page, once, with its cookies and under its origin's rules.
// It returns the body apart, for the caller to decode.
func (n *Network) Fetch(ctx context.Context, method, address string, headers map[string]string, body []byte) (Fetched, []byte, error) {
	t := n.tab
	var reply struct {
		Fetched
		Body    []byte
		Failure string
	}
	var before int
	t.locked(func() { before = n.count })
	w, err := t.frames.worldOf(ctx, t.main)
	if err != nil {
		return Fetched{}, nil, err
	}
	err = w.callScript(ctx, ScriptNamed("fetch"), "send", &reply, method, address, headers, body)
	if isReplaced(err) {
		reply.Failure = "the page navigated before the answer came"
	} else if err != nil || reply.Failure == "" {
		return reply.Fetched, reply.Body, afterInput(ctx, err)
	}
	for _, x := range n.Exchanges() {
		if x.Number > before && x.URL == address && x.Failure != "" {
			reply.Failure = x.Failure
		}
	}
	return Fetched{}, nil, afterInput(ctx, fault.New(fault.RequestFailed, "%s %s failed in the page: %s", method, address, reply.Failure).
		WithNext("See that the server runs, and that the page (%s) may send to it. Without `destination`, seq itself sends it.", t.URL()))
}
