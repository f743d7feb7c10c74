package inspect

import (
	"context"
	"encoding/json"

	"seq/interp"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func domTool() interp.Tool {
	return interp.Tool{Name: "dom", Doc: "Reports on the elements of a page.", Actions: []interp.Action{
		interp.NewAction(describing("locatedSummary"), schema.Action{
			Name: "querySelector", Effect: schema.Looks, Settles: true, Result: elementType(locatorField),
			Doc:     "Looks once for an element, and fails if there is none.",
			Example: `let pay = dom.querySelector selector: "#pay"`,
		}),
		interp.NewAction(tool.OnTab(querySelectorAll), schema.Action{
			Name: "querySelectorAll", Effect: schema.Looks, Settles: true, Result: schema.ListOf(elementType()),
			Doc:     "Looks once for all the matches. Their refs keep to these elements while others come and go.",
			Example: "let rows = dom.querySelectorAll selector: row()\nforEach each in rows { click ref(each.ref).button(\"Delete\") }",
		}),
		interp.NewAction(describing("elementProperties"), schema.Action{
			Name: "getProperties", Effect: schema.Looks, Settles: true, Result: propertiesType,
			Doc:     "Gives an element's attributes, box and main styles.",
			Example: `let pay = dom.getProperties selector: button("Pay")`,
		}),
		interp.NewAction(describing("hitTestOf"), schema.Action{
			Name: "hitTest", Effect: schema.Looks, Settles: true, Result: hitTestType,
			Doc:     "Says what a click at an element's centre would reach, without scrolling. A covered element passes.",
			Example: "let hit = dom.hitTest selector: \"#pay\"\nexpect hit.hittable",
		}),
		interp.NewAction(domSnapshot, schema.Action{
			Name: "snapshot", Effect: schema.Looks, Settles: true,
			Doc:     "Gives the tree of elements under the body, or under a target.",
			Example: "let tree = dom.snapshot maxDepth: 2",
			Result: schema.Record(
				tool.Field("tag", schema.String, ""),
				tool.Field("attributes", schema.MapOf(schema.String), ""),
				tool.Field("text", schema.String, "The text directly in it."),
				tool.Field("childCount", schema.Number, ""),
				tool.Field("children", schema.ListOf(schema.Object), "Each has these fields too."),
			),
		}),
	}}
}

var propertiesType = elementType(
	tool.Field("attributes", schema.MapOf(schema.String), ""),
	tool.Field("value", schema.String.Or(schema.KindNull), "What a field holds; null for a password."),
	tool.Field("enabled", schema.Boolean, ""),
	tool.Field("box", interp.ResultOf[box](), "In pixels from the viewport of its frame."),
	tool.Field("styles", schema.MapOf(schema.String), "Computed, under their CSS names."),
)

type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

var hitTestType = elementType(
	tool.Field("x", schema.Number, ""),
	tool.Field("y", schema.Number, ""),
	tool.Field("inViewport", schema.Boolean, ""),
	tool.Field("hittable", schema.Boolean, ""),
	tool.Field("coveredBy", schema.String.Or(schema.KindNull), "What is there instead."),
)

type elementArgs struct {
	Selector locator.Locator `is:"required" doc:"The element."`
}

// describing is the behaviour of an action whose result a function of tool.Script works out.
func describing(function string) tool.Behaviour[elementArgs] {
	return func(ctx context.Context, call *interp.Call, args elementArgs) (interp.Answer, error) {
		return interp.Gives(tool.AskElement[json.RawMessage](ctx, call, args.Selector, function))
	}
}

func querySelectorAll(ctx context.Context, _ *interp.Call, tab *page.Tab, args elementArgs) (interp.Answer, error) {
	var found []json.RawMessage
	err := tab.Inspector.Inspect(ctx, func(top page.Document) (err error) {
		found, err = top.FindAll(ctx, args.Selector)
		return err
	})
	return interp.Gives(found, err)
}

type domSnapshotArgs struct {
	MaxDepth int `default:"5" min:"0" doc:"How many levels of children to give."`
	scopeArgs
}

func domSnapshot(ctx context.Context, call *interp.Call, args domSnapshotArgs) (interp.Answer, error) {
	return interp.Gives(ask[json.RawMessage](ctx, call, args.scopeArgs, "domTreeOf", args.MaxDepth))
}
