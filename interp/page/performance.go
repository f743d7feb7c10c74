package page

import (
	"cmp"
	"context"
	"io"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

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
func (t *Tab) Vitals(ctx context.Context) (vitals Vitals, err error) {
	err = t.Call(ctx, ScriptNamed("vitals"), "readVitals", &vitals)
	return vitals, err
}

// StartTrace begins a performance trace. A browser makes one at a time, so it waits for another run's to end.
func (t *Tab) StartTrace(ctx context.Context, categories []string) error {
	if len(categories) == 0 {
		categories = []string{
			"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
			"disabled-by-default-v8.cpu_profiler", "v8.execute", "blink.user_timing", "loading", "latencyInfo",
		}
	}
	request := proto.TracingStart{
		TransferMode: proto.TracingStartTransferModeReturnAsStream,
		TraceConfig:  &proto.TracingTraceConfig{IncludedCategories: categories, ExcludedCategories: []string{"*"}},
	}
	for {
		err := t.call(ctx, t.top, request, nil)
		if !refusedWith(err, "already been started") {
			return err
		}
		if t.pause(ctx, nil, lookAgain) != nil {
			return fault.New(fault.StepTimeout, "the browser is busy with another trace").WithNext("End that with `performance.stopTrace`, or run with --jobs 1.")
		}
	}
}

// StopTrace writes the trace, as the JSON that the Performance panel of DevTools opens.
func (t *Tab) StopTrace(ctx context.Context, to io.Writer) error {
	var stream proto.IOStreamHandle
	defer cdp.On(t.top.Session, func(event proto.TracingTracingComplete) { t.update(func() { stream = event.Stream }) })()
	err := t.call(ctx, t.top, proto.TracingEnd{}, nil)
	if err == nil {
		err = t.until(ctx, func() bool { return stream != "" })
	}
	if err != nil {
		return err
	}
	return drain(ctx, t.top.Session, stream, to)
}

// Heap is what the top page's renderer holds.
type Heap struct {
	UsedBytes float64 `json:"usedBytes"`
	Nodes     int     `json:"nodes"`
	Listeners int     `json:"listeners"`
}

// Heap collects the garbage first, so that it counts only what is still held.
func (t *Tab) Heap(ctx context.Context) (Heap, error) {
	var usage proto.RuntimeGetHeapUsageResult
	var counters proto.MemoryGetDOMCountersResult
	err := t.call(ctx, t.top, proto.HeapProfilerCollectGarbage{}, nil)
	if err == nil {
		err = cmp.Or(t.call(ctx, t.top, proto.RuntimeGetHeapUsage{}, &usage), t.call(ctx, t.top, proto.MemoryGetDOMCounters{}, &counters))
	}
	return Heap{usage.UsedSize, counters.Nodes, counters.JsEventListeners}, err
}
