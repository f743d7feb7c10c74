// Package inspect holds the tools that report what a page shows, offers and costs.
package inspect

import (
	"context"
	"slices"

	"seq/interp"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

// Tools returns this package's tools.
func Tools() []interp.Tool {
	return []interp.Tool{
		auditTool(), contentTool(), domTool(), expectTreeTool(), findTool(), pageToolsTool(), performanceTool(), readPageTool(), snapshotTool(),
	}
}

type scopeArgs struct {
	Selector locator.Locator `doc:"The element."`
}

// ask gives what a function of tool.Script says of the step's target or, without one, of the page.
func ask[T any](ctx context.Context, call *interp.Call, scope scopeArgs, function string, arg any) (T, error) {
	if scope.Selector != nil {
		return tool.AskElement[T](ctx, call, scope.Selector, function, arg)
	}
	return tool.AskPage[T](ctx, call, function, nil, arg)
}

// elementType is what these tools say of any element, and more.
func elementType(more ...schema.Field) *schema.Type {
	return schema.Record(slices.Concat([]schema.Field{
		tool.Field("ref", schema.String, "Its name for `ref()`."),
		tool.Field("tag", schema.String, ""),
		tool.Field("role", schema.String, "Its ARIA role; empty if it has none."),
		tool.Field("name", schema.String, "Its accessible name."),
		tool.Field("text", schema.String, "The start of its text."),
		tool.Field("visible", schema.Boolean, ""),
	}, more)...)
}

var locatorField = tool.Field("locator", schema.String, "The best locator for it, as a .seq file spells it.")

// foundElements is a list of elements that may have been cut short.
type foundElements struct {
	Count    int              `json:"count"`
	Elements []map[string]any `json:"elements"`
}

func foundElementsType(element *schema.Type) *schema.Type {
	return schema.Record(
		tool.Field("count", schema.Number, "How many there are, listed or not."),
		tool.Field("elements", schema.ListOf(element), ""),
	)
}

// findInAllFrames joins what a function of tool.Script finds in the page and in its frames, up to limit.
// The function reads the step's arguments.
func findInAllFrames(ctx context.Context, call *interp.Call, function string, limit int) (foundElements, error) {
	var all foundElements
	err := tool.InspectPage(ctx, call, func(top page.Document) error {
		all = foundElements{Elements: []map[string]any{}}
		documents, err := top.WithFrames(ctx)
		for _, document := range documents {
			var found foundElements
			if err := document.Call(ctx, tool.Script, function, &found, call.Args, limit-len(all.Elements)); err != nil {
				return err
			}
			for _, element := range found.Elements {
				if inner, ok := element["locator"].(string); ok && document.Frame != nil {
					element["locator"] = document.Frame.String() + "." + inner
				}
			}
			all.Count += found.Count
			all.Elements = append(all.Elements, found.Elements...)
		}
		return err
	})
	return all, err
}
