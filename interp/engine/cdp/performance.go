package cdp

import (
	"cmp"
	"context"
	"io"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

func (t *tab) StartTrace(ctx context.Context, categories []string) error {
	if len(categories) == 0 {
		categories = []string{
			"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
			"disabled-by-default-v8.cpu_profiler", "v8.execute", "blink.user_timing", "loading", "latencyInfo",
		}
	}
	if err := t.stopPrerendering().Wait(ctx); err != nil {
		return err
	}
	err := t.top().Call(ctx, proto.TracingStart{
		TransferMode: proto.TracingStartTransferModeReturnAsStream,
		TraceConfig:  &proto.TracingTraceConfig{IncludedCategories: categories, ExcludedCategories: []string{"*"}},
	}, nil)
	if wire.RefusedWith(err, "already been started") {
		return engine.ErrBusy
	}
	return err
}

func (t *tab) StopTrace(ctx context.Context, to io.Writer) error {
	complete := make(chan proto.IOStreamHandle, 1)
	defer wire.On(t.top().Session, func(event proto.TracingTracingComplete) {
		select {
		case complete <- event.Stream:
		default:
		}
	})()
	if err := t.top().Call(ctx, proto.TracingEnd{}, nil); err != nil {
		return err
	}
	select {
	case stream := <-complete:
		return t.copyStream(ctx, stream, to)
	case <-t.ended.Done():
		return context.Cause(t.ended)
	case <-t.context.browser.Lost():
		return t.context.browser.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *tab) Heap(ctx context.Context) (engine.Heap, error) {
	var usage proto.RuntimeGetHeapUsageResult
	var counters proto.MemoryGetDOMCountersResult
	err := t.top().Call(ctx, proto.HeapProfilerCollectGarbage{}, nil)
	if err == nil {
		err = cmp.Or(t.top().Call(ctx, proto.RuntimeGetHeapUsage{}, &usage), t.top().Call(ctx, proto.MemoryGetDOMCounters{}, &counters))
	}
	return engine.Heap{UsedBytes: usage.UsedSize, Nodes: counters.Nodes, Listeners: counters.JsEventListeners}, err
}
