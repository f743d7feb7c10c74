package stdlib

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
)

// Mock answers the page's requests in the server's place.
func (library) Mock() interp.Tool {
	return interp.Tool{Name: "mock", Doc: "Answers the page's requests in the server's place.", Actions: []interp.Action{{Action: schema.Action{
		Verbs:   verb("mock", "url"),
		Doc:     "Answers matching requests from now on. The latest mock that matches wins; one that is never hit is a warning.",
		Example: `mock "**/api/items", json: {items: []}`,
		Params: schema.Params{
			need("url", schema.Pattern, "A path, a glob or a regex for the address."),
			may("status", schema.Number, "The status of the answer; by default 200."),
			may("json", schema.Any, "The body, as JSON; sets the content type."),
			executable(may("body", schema.String, "The body, as text.")),
			executable(holding(schema.InputFile, may("file", schema.String,
				"A file that holds the body. Its name sets the content type."))),
			executable(may("headers", schema.MapOf(schema.String), "The headers of the answer.")),
			may("abort", schema.Boolean, "Fail the request instead."),
			may("method", schema.String, "Only this HTTP method."),
			may("times", schema.Number, "Answer only this many requests."),
			may("delay", schema.Number, "How long each request waits first."),
			may("passThrough", schema.Boolean, "Ask the server, and change only what is given of its answer."),
			may("patch", schema.Any, "Ask the server, and merge this into its JSON. A null takes a key out."),
			executable(holding(schema.InputFile, may("har", schema.String, "A HAR file with the answers. A request that it lacks fails."))),
			executable(holding(schema.SequenceName, may("with", schema.String,
				"A helper that is given each `request`, and may return `status`, `json`, `body`, `headers`, `patch` or `abort` for it."))),
		},
	}, Run: onTab(mock)}}}
}

// Unmock lets requests reach the server again.
func (library) Unmock() interp.Tool {
	return interp.Tool{Name: "unmock", Doc: "Lets requests reach the server again.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("unmock", "url"), Settles: true,
		Doc:     "Removes the browser's mocks that were set with this glob or regex, or without one, all of them.",
		Example: "mock \"**/api/items\", abort: true\nunmock \"**/api/items\"",
		Params:  schema.Params{may("url", schema.Pattern, "As it was given to `mock`.")},
	}, Run: onTab(unmock)}}}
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

func mock(ctx context.Context, call *interp.Call, tab *page.Tab) (_ interp.Answer, err error) {
	m := &activeMock{delay: call.Duration("delay"), times: math.MaxInt64, removed: make(chan struct{})}
	if err := cmp.Or(inRange(call, "times", 1, math.MaxInt32), inRange(call, "delay", 0, math.MaxInt32)); err != nil {
		return interp.Done(err)
	}
	if call.Args.Has("times") {
		m.times = int64(call.Args.Int("times"))
	}
	if m.pattern, err = addressPatternOf(ctx, call); err != nil {
		return interp.Done(err)
	}
	if m.answer, err = mockAnswerOf(call); err != nil {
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
	remove, err := tab.Context().Intercept(ctx, page.Route{Wildcard: m.pattern.wildcard, Answer: answer})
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
			call.Warn("MOCK_MISSED", call.Args.String("har")+" has no answer to "+missed+", which therefore failed")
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

func unmock(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	set := page.Noted[mocks](&tab.Context().Notes)
	var kept mocks
	var shown []string
	for _, m := range *set {
		if call.Args.Has("url") && m.pattern.shown != value.Show(call.Args.Get("url")) {
			kept, shown = append(kept, m), append(shown, m.pattern.shown)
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
