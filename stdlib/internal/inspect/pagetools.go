package inspect

import (
	"context"
	_ "embed"
	"encoding/json"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

//go:embed mainworld/pagetools.js
var pageToolsSource string

const usePageTools = "\nusePageTools(toolName, toolArgs)"

func pageToolsTool() interp.Tool {
	const doc = "Lists and calls the tools that a page declares, by WebMCP or to developer tools."
	return interp.Tool{Name: "pageTools", Doc: doc, Actions: []interp.Action{
		interp.NewAction(tool.OnTab(listPageTools), schema.Action{
			Name: "list", Effect: schema.Looks, Settles: true, Result: interp.ResultOf[pageToolList](),
			Doc:     "Lists the page's tools. Most pages have none, which is not a failure.",
			Example: "let declared = pageTools.list",
		}),
		interp.NewAction(callPageTool, schema.Action{
			Name: "call", Settles: true, Result: schema.Any,
			Doc:     "Calls one of the page's tools, and gives its result.",
			Example: `let cart = pageTools.call name: "addToCart", args: {sku: "lamp"}`,
		}),
	}}
}

type pageTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema" doc:"A JSON Schema."`
}

type pageToolList struct {
	Tools  []pageTool `json:"tools"`
	Reason string     `json:"reason" doc:"Why the list is empty, if it is."`
}

// pageToolsOutcome is what mainworld/pagetools.js gives.
type pageToolsOutcome struct {
	Tools             []pageTool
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
	return "The page declares no tools to developer tools, and the browser offers it no WebMCP, " +
		"which needs a secure context and --enable-features=WebMCP."
}

func listPageTools(ctx context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	var outcome pageToolsOutcome
	answer, err := tab.Scripts.Evaluate(ctx, pageToolsSource+usePageTools, map[string]any{"toolName": nil, "toolArgs": nil})
	if err == nil {
		err = json.Unmarshal(answer, &outcome)
	}
	return interp.Gives(pageToolList{outcome.Tools, outcome.whyNone()}, err)
}

type pageToolArgs struct {
	Name string    `is:"required" doc:"The tool."`
	Args toolInput `doc:"Its input: an object, or the JSON of one."`
}

func callPageTool(ctx context.Context, call *interp.Call, args pageToolArgs) (interp.Answer, error) {
	input, err := args.Args.object()
	if err != nil {
		return interp.Done(err)
	}
	tab, err := tool.TabFor(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	name := args.Name
	// A tool that opens a dialog has been called, and gives null, which leaves this as it is.
	outcome := pageToolsOutcome{Called: true, Result: json.RawMessage("null")}
	answer, err := tab.Scripts.Execute(ctx, pageToolsSource+usePageTools, map[string]any{"toolName": name, "toolArgs": input})
	if err == nil {
		err = json.Unmarshal(answer, &outcome)
	}
	if err != nil || outcome.Called {
		return interp.Gives(outcome.Result, err)
	}
	names := make([]string, len(outcome.Tools))
	for i, declared := range outcome.Tools {
		names[i] = declared.Name
	}
	return interp.Done(fault.New(fault.NotFound, "the page has no tool `%s`%s", name, diag.DidYouMean(name, names)).
		WithFound(names...).WithNext("%s", outcome.whyNone()))
}

// toolInput is an object, or the JSON of one.
type toolInput struct{ Value value.Value }

func (toolInput) Type() *schema.Type { return schema.Object.Or(schema.KindString) }

func (in toolInput) object() (*value.Object, error) {
	given := in.Value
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
