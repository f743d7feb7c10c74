package stdlib

import (
	"cmp"
	"context"
	"io"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
)

var (
	measure      = schema.Number.Or(schema.KindNull)
	vitalsFields = []schema.Field{
		field("lcp", measure, "Largest Contentful Paint, in ms."),
		field("cls", schema.Number, "Cumulative Layout Shift."),
		field("inp", measure, "Interaction to Next Paint, in ms; null until the page has been drawn after an input."),
		field("fcp", measure, "First Contentful Paint, in ms."),
		field("ttfb", measure, "Time to First Byte, in ms."),
		field("lcpElement", schema.String, "The largest content."),
		field("shifted", schema.ListOf(schema.String), "The elements that moved most."),
		field("longTasks", schema.Number, "How many tasks took over 50 ms."),
		field("blockingMs", schema.Number, "Their time beyond that."),
	}
)

// Performance measures a page.
func (library) Performance() interp.Tool {
	const trace = "performance.startTrace\ngoto \"/\"\nlet trace = performance.stopTrace\nexpect trace.cls < 0.1"
	return interp.Tool{Name: "performance", Doc: "Measures how a page loads, answers and uses memory.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "vitals", Effect: schema.Looks, Settles: true, Result: schema.Record(vitalsFields...),
			Doc: "Gives the Core Web Vitals of the current document so far.", Example: "let vitals = performance.vitals\nexpect vitals.cls < 0.1",
		}, Run: onTab(func(ctx context.Context, _ *interp.Call, tab *page.Tab) (interp.Answer, error) {
			return interp.Gives(tab.Vitals(ctx))
		})},
		{Action: schema.Action{
			Name: "startTrace", Effect: schema.Looks, Settles: true, Doc: "Begins a performance trace.", Example: trace,
			Params: schema.Params{may("categories", schema.ListOf(schema.String), "Chromium's trace categories. Without them, those that the Performance panel shows.")},
		}, Run: onTab(startTrace)},
		{Action: schema.Action{
			Name: "stopTrace", Effect: schema.Looks, Settles: true, Example: trace,
			Doc:    "Saves the trace for the Performance panel of DevTools, and gives the current document's vitals.",
			Params: schema.Params{may("saveToDisk", schema.String, "The file to write, from the sequence's folder. Without it, one in the run's output folder.")},
			Result: schema.Record(append([]schema.Field{field("path", schema.String, ""), field("size", schema.Number, "In bytes.")}, vitalsFields...)...),
		}, Run: onTab(stopTrace)},
		{Action: schema.Action{
			Name: "heap", Effect: schema.Looks, Settles: true,
			Doc:     "Collects the garbage and measures what the page still holds, once or several times.",
			Example: "let heap = performance.heap samples: 3, every: 500ms\nexpect heap.growthBytes < 1000000",
			Params:  schema.Params{preset("samples", schema.Number, 1.0, "How many, from 1 to 100."), preset("every", schema.Number, 500.0, "The time from one to the next.")},
			Result: schema.Record(
				field("usedBytes", schema.Number, "The JavaScript heap, at the last sample."), field("nodes", schema.Number, "DOM nodes, detached ones included."),
				field("listeners", schema.Number, "Event listeners."), field("growthBytes", schema.Number, "From the first sample to the last."),
				field("samples", schema.ListOf(schema.Number), "`usedBytes` at each."),
			),
		}, Run: onTab(sampleHeap)},
		fieldDataAction(),
	}}
}

// tracing says whether a tab is being traced.
type tracing bool

func startTrace(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	traced := page.Noted[tracing](&tab.Notes)
	if *traced {
		return interp.Done(fault.New(fault.BadArgs, "this tab is being traced already").WithNext("End that trace with `performance.stopTrace` first."))
	}
	err := tab.StartTrace(ctx, call.Args.Strings("categories"))
	*traced = err == nil
	return interp.Done(err)
}

func stopTrace(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	traced := page.Noted[tracing](&tab.Notes)
	if !*traced {
		return interp.Done(fault.New(fault.BadArgs, "this tab is not being traced").WithNext("Begin with `performance.startTrace`."))
	}
	*traced = false
	var trace strings.Builder
	vitals, err := tab.Vitals(ctx)
	if err = cmp.Or(err, tab.StopTrace(ctx, &trace)); err != nil {
		return interp.Done(err)
	}
	var file savedFile
	if file.Path, err = chosenFile(call, "saveToDisk", traceFile, "trace.json"); err == nil {
		file.Size, err = writeOutput(call, "trace", file.Path, func(to io.Writer) error {
			_, err := io.WriteString(to, call.Mask(trace.String()))
			return err
		})
	}
	return interp.Gives(struct {
		savedFile
		page.Vitals
	}{file, vitals}, err)
}

func sampleHeap(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	var result struct {
		page.Heap
		GrowthBytes float64   `json:"growthBytes"`
		Samples     []float64 `json:"samples"`
	}
	err := inRange(call, "samples", 1, 100)
	for i := 0; i < call.Args.Int("samples") && err == nil; i++ {
		if i > 0 {
			err = call.Pause(ctx, call.Duration("every"))
		}
		if err == nil {
			result.Heap, err = tab.Heap(ctx)
			result.Samples = append(result.Samples, result.UsedBytes)
			result.GrowthBytes = result.UsedBytes - result.Samples[0]
		}
	}
	return interp.Gives(result, err)
}
