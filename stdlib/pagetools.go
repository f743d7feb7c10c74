package stdlib

import (
	"context"
	_ "embed"
	"encoding/json"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/schema"
)

//go:embed mainworld/pagetools.js
var pageToolsSource string

const usePageTools = "\nusePageTools(toolName, toolArgs)"

// PageTools lists and calls the tools that a page declares.
func (library) PageTools() interp.Tool {
	tool := schema.Record(field("name", schema.String, ""), field("description", schema.String, ""), field("inputSchema", schema.Any, "A JSON Schema."))
	return interp.Tool{Name: "pageTools", Doc: "Lists and calls the tools that a page declares, by WebMCP or to developer tools.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "list", Effect: schema.Looks, Settles: true,
			Doc: "Lists the page's tools. Most pages have none, which is not a failure.", Example: `let declared = pageTools.list`,
			Result: schema.Record(field("tools", schema.ListOf(tool), ""), field("reason", schema.String, "Why the list is empty, if it is.")),
		}, Run: listPageTools},
		{Action: schema.Action{
			Name: "call", Effect: schema.Acts, Settles: true,
			Doc: "Calls one of the page's tools, and gives its result.", Example: `let cart = pageTools.call name: "addToCart", args: {sku: "lamp"}`,
			Params: schema.Params{
				need("name", schema.String, "The tool."),
				may("args", schema.Object.Or(schema.KindString), "Its input: an object, or the JSON of one."),
			},
			Result: schema.Any,
		}, Run: callPageTool},
	}}
}

// pageToolsOutcome is what mainworld/pagetools.js gives.
type pageToolsOutcome struct {
	Tools []struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"inputSchema"`
	}
	HasWebMCP, Called bool
	Result            json.RawMessage
}

func (o pageToolsOutcome) whyNone() string {
	switch {
	case len(o.Tools) > 0:
		return ""
	case o.HasWebMCP:
		return "The page declares no tools."
	}
	return "The page declares no tools to developer tools, and the browser offers it no WebMCP, which needs a secure context and --enable-features=WebMCP."
}

func listPageTools(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	tab, err := tabFor(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	var outcome pageToolsOutcome
	answer, err := tab.Evaluate(ctx, pageToolsSource+usePageTools, map[string]any{"toolName": nil, "toolArgs": nil})
	if err == nil {
		err = json.Unmarshal(answer, &outcome)
	}
	return interp.Gives(map[string]any{"tools": outcome.Tools, "reason": outcome.whyNone()}, err)
}

func callPageTool(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	args, err := pageToolInput(call.Args.Get("args"))
	if err != nil {
		return interp.Done(err)
	}
	tab, err := tabFor(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	name := call.Args.String("name")
	// A tool that opens a dialog has been called, and gives null, which leaves this as it is.
	outcome := pageToolsOutcome{Called: true, Result: json.RawMessage("null")}
	answer, err := tab.Execute(ctx, pageToolsSource+usePageTools, map[string]any{"toolName": name, "toolArgs": args})
	if err == nil {
		err = json.Unmarshal(answer, &outcome)
	}
	if err != nil || outcome.Called {
		return interp.Gives(outcome.Result, err)
	}
	names := make([]string, len(outcome.Tools))
	for i, tool := range outcome.Tools {
		names[i] = tool.Name
	}
	return interp.Done(fault.New(fault.NotFound, "the page has no tool `%s`%s", name, diag.DidYouMean(name, names)).
		WithFound(names...).WithNext("%s", outcome.whyNone()))
}

func pageToolInput(given value.Value) (*value.Object, error) {
	if text, ok := given.(string); ok {
		given, _ = value.Parse([]byte(text))
	} else if given == nil {
		return value.NewObject(), nil
	}
	if object, ok := given.(*value.Object); ok {
		return object, nil
	}
	return nil, fault.New(fault.BadArgs, "`args` is not a JSON object")
}
