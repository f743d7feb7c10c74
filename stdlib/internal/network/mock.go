package network

import (
	"cmp"
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func mockTool() interp.Tool {
	return interp.Tool{Name: "mock", Doc: "Answers the page's requests in the server's place.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(mock), schema.Action{
			Verbs:   tool.Verb("mock", "url"),
			Doc:     "Answers matching requests from now on. The latest mock that matches wins; one that is never hit is a warning.",
			Example: `mock "**/api/items", json: {items: []}`,
		}),
	}}
}

type mockArgs struct {
	URL         pattern           `is:"required" doc:"A path, a glob or a regex for the address."`
	Status      int               `min:"200" max:"599" doc:"The status of the answer; by default 200."`
	JSON        *value.Value      `doc:"The body, as JSON; sets the content type."`
	Body        *string           `is:"executable" doc:"The body, as text."`
	File        *string           `is:"file executable" doc:"A file that holds the body. Its name sets the content type."`
	Headers     map[string]string `is:"executable" doc:"The headers of the answer."`
	Abort       bool              `doc:"Fail the request instead."`
	Method      string            `doc:"Only this HTTP method."`
	Times       int               `min:"1" max:"2147483647" doc:"Answer only this many requests."`
	Delay       time.Duration     `min:"0" max:"2147483647" doc:"How long each request waits first."`
	PassThrough bool              `doc:"Ask the server, and change only what is given of its answer."`
	Patch       value.Value       `doc:"Ask the server, and merge this into its JSON. A null takes a key out."`
	HAR         *string           `is:"file executable" doc:"A HAR file with the answers. A request that it lacks fails."`

	With *string `is:"sequence executable" doc:"A helper for each [request]. It may return status, json, body, headers, patch or abort."`
}

// mocks is what is set on one browser.
type mocks []*activeMock

type activeMock struct {
	pattern addressPattern
	answer  *mockAnswer
	delay   time.Duration
	times   int64
	hits    atomic.Int64
	// remove also lets the requests go that are still waiting out their delay.
	remove  func(context.Context) error
	removed chan struct{}
}

func mock(ctx context.Context, call *interp.Call, tab *page.Tab, args mockArgs) (_ interp.Answer, err error) {
	m := &activeMock{delay: args.Delay, times: cmp.Or(int64(args.Times), math.MaxInt64), removed: make(chan struct{})}
	m.pattern, err = addressPatternOf(ctx, call, args.URL, args.Method)
	if err != nil {
		return interp.Done(err)
	}
	m.answer, err = mockAnswerOf(call, args)
	if err != nil {
		return interp.Done(err)
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	answer := func(request page.Request) *page.Reply {
		reply, err := m.reply(life, request)
		if err != nil {
			tab.Context().Guard.Fail(err)
			return &page.Reply{Abort: true} // The server must not get what may have been meant for a mock.
		}
		return reply
	}
	remove, err := tab.Context().Intercept(ctx, page.Route{Wildcard: m.pattern.wildcard, IsMock: true, Answer: answer})
	release := sync.OnceFunc(func() { close(m.removed) })
	m.remove = func(ctx context.Context) error {
		release()
		return remove(ctx)
	}
	set := page.Noted[mocks](&tab.Context().Notes)
	*set = append(*set, m)
	call.AtEnd(func(ctx context.Context) {
		end()
		_ = remove(ctx) // The browser may outlive the run. One that is gone has no mock.
		if m.hits.Load() == 0 {
			call.Warn("MOCK_UNUSED", "no request matched the mock "+m.pattern.shown+"; a glob must match the whole address, its query too")
		}
		if missed := m.answer.har.firstMissed(); missed != "" {
			call.Warn("MOCK_MISSED", *args.HAR+" has no answer to "+missed+", which therefore failed")
		}
	})
	return interp.Done(err)
}

// reply gives nil for a request that is not the mock's to answer. life ends with the run.
func (m *activeMock) reply(life context.Context, request page.Request) (*page.Reply, error) {
	matches, err := m.pattern.matches(request.Method, request.URL)
	switch {
	case err != nil || !matches || m.hits.Load() >= m.times:
		return nil, err
	case request.Preflight && m.answer.passThrough:
		return nil, nil
	case request.Preflight:
		return &page.Reply{}, nil
	case m.hits.Add(1) > m.times:
		return nil, nil
	}
	select {
	case <-time.After(m.delay):
	case <-m.removed:
	case <-life.Done():
		return &page.Reply{Abort: true}, nil
	}
	return m.answer.to(life, request)
}

func unmockTool() interp.Tool {
	return interp.Tool{Name: "unmock", Doc: "Lets requests reach the server again.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(unmock), schema.Action{
			Verbs: tool.Verb("unmock", "url"), Settles: true,
			Doc:     "Removes the browser's mocks that were set with this glob or regex, or without one, all of them.",
			Example: "mock \"**/api/items\", abort: true\nunmock \"**/api/items\"",
		}),
	}}
}

type unmockArgs struct {
	URL pattern `doc:"As it was given to [mock]."`
}

func unmock(ctx context.Context, _ *interp.Call, tab *page.Tab, args unmockArgs) (interp.Answer, error) {
	set := page.Noted[mocks](&tab.Context().Notes)
	var kept mocks
	var shown []string
	for _, m := range *set {
		if args.URL.Value != nil && m.pattern.shown != value.Show(args.URL.Value) {
			kept, shown = append(kept, m), append(shown, m.pattern.shown)
		} else if err := m.remove(ctx); err != nil {
			return interp.Done(err)
		}
	}
	if args.URL.Value != nil && len(kept) == len(*set) {
		return interp.Done(fault.New(fault.NotFound, "no mock was set with %s", value.Show(args.URL.Value)).WithFound(shown...))
	}
	*set = kept
	return interp.Done(nil)
}
