package stdlib

import (
	"context"
	"sync/atomic"

	"seq/interp"
	"seq/interp/browser"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/schema"
)

// Mock answers the page's requests in the server's place.
func (library) Mock() interp.Tool {
	return interp.Tool{Name: "mock", Doc: "Answers the page's requests in the server's place.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("mock", "url"),
		Doc:   "Answers matching requests from now on. The latest mock that matches wins; one that is never hit is a warning.", Example: `mock "**/api/items", json: {items: []}`,
		Params: schema.Params{
			need("url", schema.Pattern, "A glob or a regex for the address."),
			preset("status", schema.Number, 200.0, "The status of the answer."),
			may("json", schema.Any, "The body, as JSON; sets the content type."),
			executable(may("body", schema.String, "The body, as text.")),
			executable(may("headers", schema.MapOf(schema.String), "The headers of the answer.")),
			may("abort", schema.Boolean, "Fail the request instead."),
			may("method", schema.String, "Only this HTTP method."),
		},
	}, Run: onTab(mock)}}}
}

// Unmock lets requests reach the server again.
func (library) Unmock() interp.Tool {
	return interp.Tool{Name: "unmock", Doc: "Lets requests reach the server again.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("unmock", "url"), Settles: true,
		Doc: "Removes the browser's mocks that were set with this glob or regex, or without one, all of them.", Example: "mock \"**/api/items\", abort: true\nunmock \"**/api/items\"",
		Params: schema.Params{may("url", schema.Pattern, "As it was given to `mock`.")},
	}, Run: onTab(unmock)}}}
}

// mocks is what is set on one browser.
type mocks []activeMock

type activeMock struct {
	shown  string
	remove func(context.Context) error
}

func mock(ctx context.Context, call *interp.Call, tab *browser.Tab) (interp.Answer, error) {
	pattern, err := addressPatternOf(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	reply, err := mockReply(call.Args)
	if err != nil {
		return interp.Done(err)
	}
	var hit atomic.Bool
	remove, err := tab.Context().Intercept(ctx, browser.Route{Wildcard: pattern.wildcard, Answer: func(request browser.Request) *browser.Reply {
		switch matches, err := pattern.matches(request.Method, request.URL); {
		case err != nil:
			return &browser.Reply{Abort: true} // The server must not get what may have been meant for a mock.
		case !matches:
			return nil
		}
		hit.Store(true)
		return reply
	}})
	set := browser.Noted[mocks](&tab.Context().Notes)
	*set = append(*set, activeMock{pattern.shown, remove})
	call.AtEnd(func(ctx context.Context) {
		// The browser may outlive the run, and the next one must reach the server.
		if remove != nil {
			_ = remove(ctx) // A browser that is gone has no mock.
		}
		if !hit.Load() {
			call.Warn("MOCK_UNUSED", "no request matched the mock "+pattern.shown+"; a glob must match the whole address, its query too")
		}
	})
	return interp.Done(err)
}

func mockReply(args *value.Object) (*browser.Reply, error) {
	reply := &browser.Reply{Abort: args.Bool("abort"), Status: args.Int("status")}
	if reply.Status < 200 || reply.Status > 599 {
		return nil, fault.New(fault.BadArgs, "`status` must be from 200 to 599, not %v", args.Number("status"))
	}
	body, headers, err := payloadOf(args)
	if reply.Headers = headers; body != nil {
		reply.Body = []byte(*body)
	}
	return reply, err
}

func unmock(ctx context.Context, call *interp.Call, tab *browser.Tab) (interp.Answer, error) {
	set := browser.Noted[mocks](&tab.Context().Notes)
	var kept mocks
	var shown []string
	for _, m := range *set {
		if call.Args.Has("url") && m.shown != value.Show(call.Args.Get("url")) {
			kept, shown = append(kept, m), append(shown, m.shown)
		} else if err := m.remove(ctx); err != nil {
			return interp.Done(err)
		}
	}
	if call.Args.Has("url") && len(kept) == len(*set) {
		return interp.Done(fault.New(fault.NotFound, "no mock was set with %s", value.Show(call.Args.Get("url"))).WithFound(shown...))
	}
	*set = kept
	return interp.Done(nil)
}
