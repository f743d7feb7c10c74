package inspect

import (
	"cmp"
	"context"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/output"
	"seq/stdlib/internal/tool"
)

var (
	measure      = schema.Number.Or(schema.KindNull)
	vitalsFields = []schema.Field{
		tool.Field("lcp", measure, "Largest Contentful Paint, in ms."),
		tool.Field("cls", schema.Number, "Cumulative Layout Shift."),
		tool.Field("inp", measure, "Interaction to Next Paint, in ms; null until the page has been drawn after an input."),
		tool.Field("fcp", measure, "First Contentful Paint, in ms."),
		tool.Field("ttfb", measure, "Time to First Byte, in ms."),
		tool.Field("lcpElement", schema.String, "The largest content."),
		tool.Field("shifted", schema.ListOf(schema.String), "The elements that moved most."),
		tool.Field("longTasks", schema.Number, "How many tasks took over 50 ms."),
		tool.Field("blockingMs", schema.Number, "Their time beyond that."),
	}
)

var traceType = schema.Record(append(interp.ResultOf[output.Saved]().Fields, vitalsFields...)...)

func performanceTool() interp.Tool {
	return interp.Tool{Name: "performance", Doc: "Measures how a page loads, answers and uses memory.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(readVitals), schema.Action{
			Name: "vitals", ChromiumOnly: true, Effect: schema.Looks, Settles: true, Result: schema.Record(vitalsFields...),
			Doc:     "Gives the Core Web Vitals of the current document so far.",
			Example: "let vitals = performance.vitals\nexpect vitals.cls < 0.1",
		}),
		interp.NewAction(tool.OnTab(startTrace), schema.Action{
			Name: "startTrace", ChromiumOnly: true, Effect: schema.Looks, Settles: true,
			Doc:     "Begins a performance trace.",
			Example: "performance.startTrace\ngoto \"/\"\nlet trace = performance.stopTrace\nexpect trace.cls < 0.1",
		}),
		interp.NewAction(tool.OnTab(stopTrace), schema.Action{
			Name: "stopTrace", ChromiumOnly: true, Effect: schema.Looks, Settles: true, Result: traceType,
			Doc:     "Saves the trace for the Performance panel of DevTools, and gives the current document's vitals.",
			Example: "performance.startTrace\ngoto \"/\"\nlet trace = performance.stopTrace\nexpect trace.cls < 0.1",
		}),
		interp.NewAction(tool.OnTab(sampleHeap), schema.Action{
			Name: "heap", ChromiumOnly: true, Effect: schema.Looks, Settles: true,
			Doc:     "Collects the garbage and measures what the page still holds, once or several times.",
			Example: "let heap = performance.heap samples: 3, every: 500ms\nexpect heap.growthBytes < 1000000",
			Result: schema.Record(
				tool.Field("usedBytes", schema.Number, "The JavaScript heap, at the last sample."),
				tool.Field("nodes", schema.Number, "DOM nodes, detached ones included."),
				tool.Field("listeners", schema.Number, "Event listeners."),
				tool.Field("growthBytes", schema.Number, "From the first sample to the last."),
				tool.Field("samples", schema.ListOf(schema.Number), "`usedBytes` at each."),
			),
		}),
		interp.NewAction(fieldData, schema.Action{
			Name: "fieldData", Effect: schema.Looks, OneOf: [][]string{{"url"}, {"origin"}}, Result: fieldDataType(),
			Doc: "Gives the vitals that real visitors had, from the Chrome UX Report. It sends the address to Google, " +
				"and needs your key in SEQ_CRUX_KEY.",
			Example: "let real = performance.fieldData origin: \"https://example.com\"\nlog real.lcp",
		}),
	}}
}

func readVitals(ctx context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	return interp.Gives(tab.Profiler.Vitals(ctx))
}

// tracing says whether a tab is being traced.
type tracing bool

type startTraceArgs struct {
	Categories []string `doc:"Chromium's trace categories. Without them, those that the Performance panel shows."`
}

func startTrace(ctx context.Context, _ *interp.Call, tab *page.Tab, args startTraceArgs) (interp.Answer, error) {
	traced := page.Noted[tracing](&tab.Notes)
	if *traced {
		return interp.Done(fault.New(fault.BadArgs, "this tab is being traced already").
			WithNext("End that trace with `performance.stopTrace` first."))
	}
	err := tab.Profiler.StartTrace(ctx, args.Categories)
	*traced = err == nil
	return interp.Done(err)
}

type stopTraceArgs struct {
	SaveToDisk string `doc:"The file to write, from the sequence's folder. Without it, one in the run's output folder."`
}

func stopTrace(ctx context.Context, call *interp.Call, tab *page.Tab, args stopTraceArgs) (interp.Answer, error) {
	traced := page.Noted[tracing](&tab.Notes)
	if !*traced {
		return interp.Done(fault.New(fault.BadArgs, "this tab is not being traced").WithNext("Begin with `performance.startTrace`."))
	}
	*traced = false
	var trace strings.Builder
	vitals, err := tab.Profiler.Vitals(ctx)
	if err := cmp.Or(err, tab.Profiler.StopTrace(ctx, &trace)); err != nil {
		return interp.Done(err)
	}
	var file output.Saved
	file.Path, err = output.Chosen(call, "saveToDisk", args.SaveToDisk, output.Trace, "trace.json")
	if err == nil {
		file.Size, err = output.WriteText(call, "trace", file.Path, trace.String())
	}
	return interp.Gives(struct {
		output.Saved
		page.Vitals
	}{file, vitals}, err)
}

type heapArgs struct {
	Samples int           `default:"1" min:"1" max:"100" doc:"How many, from 1 to 100."`
	Every   time.Duration `default:"500" doc:"The time from one to the next."`
}

func sampleHeap(ctx context.Context, call *interp.Call, tab *page.Tab, args heapArgs) (interp.Answer, error) {
	var result struct {
		page.Heap
		GrowthBytes float64   `json:"growthBytes"`
		Samples     []float64 `json:"samples"`
	}
	var err error
	for i := 0; i < args.Samples && err == nil; i++ {
		if i > 0 {
			err = call.Pause(ctx, args.Every)
		}
		if err == nil {
			result.Heap, err = tab.Profiler.Heap(ctx)
			result.Samples = append(result.Samples, result.UsedBytes)
			result.GrowthBytes = result.UsedBytes - result.Samples[0]
		}
	}
	return interp.Gives(result, err)
}
