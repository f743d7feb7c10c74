package page

import (
	"context"
	"errors"
	"io"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Profiler measures a tab's page.
type Profiler struct{ tab *Tab }

// Vitals is how the top page's current document has loaded and behaved. Times are in milliseconds;
// what has not happened is nil.
type Vitals struct {
	LCP  *float64 `json:"lcp"`
	CLS  float64  `json:"cls"`
	INP  *float64 `json:"inp"`
	FCP  *float64 `json:"fcp"`
	TTFB *float64 `json:"ttfb"`
	// LCPElement describes the largest content, and Shifted what moved most.
	LCPElement string   `json:"lcpElement"`
	Shifted    []string `json:"shifted"`
	// LongTasks counts the tasks over 50 ms, and BlockingMs totals their time beyond that.
	LongTasks  int     `json:"longTasks"`
	BlockingMs float64 `json:"blockingMs"`
}

// Vitals reads what the browser keeps of every page anyway.
func (pr *Profiler) Vitals(ctx context.Context) (vitals Vitals, err error) {
	// Any other browser would give no layout shifts and no long tasks, as if there were none.
	if _, err := capability[engine.Profiler](pr.tab.engine, profiling); err != nil {
		return vitals, err
	}
	err = pr.tab.Scripts.Call(ctx, ScriptNamed("vitals"), "readVitals", &vitals)
	return vitals, err
}

const profiling = "measure its performance"

// StartTrace begins a performance trace. A browser makes one at a time, so it waits for another run's to end.
func (pr *Profiler) StartTrace(ctx context.Context, categories []string) error {
	t := pr.tab
	for {
		err := using(ctx, t, t.engine, profiling, func(ctx context.Context, p engine.Profiler) error { return p.StartTrace(ctx, categories) })
		if !errors.Is(err, engine.ErrBusy) {
			return err
		}
		if t.pause(ctx, nil, lookAgain) != nil {
			return fault.New(fault.StepTimeout, "the browser is busy with another trace").
				WithNext("End that with `performance.stopTrace`, or run with --jobs 1.")
		}
	}
}

// StopTrace writes the trace, as the JSON that the Performance panel of DevTools opens.
func (pr *Profiler) StopTrace(ctx context.Context, to io.Writer) error {
	return using(ctx, pr.tab, pr.tab.engine, profiling, func(ctx context.Context, p engine.Profiler) error { return p.StopTrace(ctx, to) })
}

// Heap collects the garbage first, so that it counts only what is still held.
func (pr *Profiler) Heap(ctx context.Context) (heap Heap, err error) {
	err = using(ctx, pr.tab, pr.tab.engine, profiling, func(ctx context.Context, p engine.Profiler) (err error) {
		heap, err = p.Heap(ctx)
		return err
	})
	return heap, err
}
