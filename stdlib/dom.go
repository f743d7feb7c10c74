package stdlib

import (
	"context"
	"encoding/json"

	"seq/interp"
	"seq/lang/schema"
)

// DOM reports on the elements of a page.
func (library) DOM() interp.Tool {
	target := schema.Params{targetParam}
	attributes := field("attributes", schema.MapOf(schema.String), "")
	box := schema.Record(field("x", schema.Number, ""), field("y", schema.Number, ""), field("width", schema.Number, ""), field("height", schema.Number, ""))
	return interp.Tool{Name: "dom", Doc: "Reports on the elements of a page.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "querySelector", Effect: schema.Looks, Settles: true, Params: target,
			Doc: "Looks once for an element, and fails if there is none.", Example: `let pay = dom.querySelector selector: "#pay"`,
			Result: elementType(locatorField),
		}, Run: givesJSON("locatedSummary")},
		{Action: schema.Action{
			Name: "getProperties", Effect: schema.Looks, Settles: true, Params: target,
			Doc: "Gives an element's attributes, box and main styles.", Example: `let pay = dom.getProperties selector: button("Pay")`,
			Result: elementType(attributes,
				field("value", schema.String.Or(schema.KindNull), "What a field holds; null for a password."),
				field("enabled", schema.Boolean, ""),
				field("box", box, "In pixels from the viewport of its frame."),
				field("styles", schema.MapOf(schema.String), "Computed, under their CSS names.")),
		}, Run: givesJSON("elementProperties")},
		{Action: schema.Action{
			Name: "hitTest", Effect: schema.Looks, Settles: true, Params: target,
			Doc:     "Says what a click at an element's centre would reach, without scrolling. A covered element passes.",
			Example: "let hit = dom.hitTest selector: \"#pay\"\nexpect hit.hittable",
			Result: elementType(field("x", schema.Number, ""), field("y", schema.Number, ""),
				field("inViewport", schema.Boolean, ""), field("hittable", schema.Boolean, ""),
				field("coveredBy", schema.String.Or(schema.KindNull), "What is there instead.")),
		}, Run: givesJSON("hitTestOf")},
		{Action: schema.Action{
			Name: "snapshot", Effect: schema.Looks, Settles: true,
			Doc: "Gives the tree of elements under the body, or under a target.", Example: `let tree = dom.snapshot maxDepth: 2`,
			Params: schema.Params{preset("maxDepth", schema.Number, 5.0, "How many levels of children to give."), optionalTargetParam},
			Result: schema.Record(field("tag", schema.String, ""), attributes, field("text", schema.String, "The text directly in it."),
				field("childCount", schema.Number, ""), field("children", schema.ListOf(schema.Object), "Each has these fields too.")),
		}, Run: domSnapshot},
	}}
}

func domSnapshot(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	depth, err := atLeast(call, "maxDepth", 0)
	if err != nil {
		return interp.Done(err)
	}
	if call.Args.Has("selector") {
		return interp.Gives(askElement[json.RawMessage](ctx, call, "domTreeOf", depth))
	}
	return interp.Gives(askPage[json.RawMessage](ctx, call, "domTreeOf", nil, depth))
}
