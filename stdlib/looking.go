package stdlib

import (
	"context"
	"encoding/json"
	"slices"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
)

// toolsScript is the page side of the tools that inspect a page.
var toolsScript = page.ScriptNamed("tools")

// elementType is what those tools say of any element, and more.
func elementType(more ...schema.Field) *schema.Type {
	return schema.Record(slices.Concat([]schema.Field{
		field("ref", schema.String, "Its name for `ref()`."),
		field("tag", schema.String, ""),
		field("role", schema.String, "Its ARIA role; empty if it has none."),
		field("name", schema.String, "Its accessible name."),
		field("text", schema.String, "The start of its text."),
		field("visible", schema.Boolean, ""),
	}, more)...)
}

var locatorField = field("locator", schema.String, "The best locator for it, as a .seq file spells it.")

// foundElements is a list of elements that may have been cut short.
type foundElements struct {
	Count    int              `json:"count"`
	Elements []map[string]any `json:"elements"`
}

func foundElementsType(element *schema.Type) *schema.Type {
	return schema.Record(field("count", schema.Number, "How many there are, listed or not."), field("elements", schema.ListOf(element), ""))
}

// inspectPage calls look with the top document of the step's tab.
func inspectPage(ctx context.Context, call *interp.Call, look func(top page.Document) error) error {
	tab, err := tabFor(ctx, call)
	if err != nil {
		return err
	}
	return tab.Inspect(ctx, look)
}

// askPage gives what a function of lookingScript says of the top document.
func askPage[T any](ctx context.Context, call *interp.Call, function string, args ...any) (answer T, err error) {
	err = inspectPage(ctx, call, func(top page.Document) error { return top.Call(ctx, toolsScript, function, &answer, args...) })
	return answer, err
}

// askElement gives what a function of lookingScript says of the step's target. It looks once.
func askElement[T any](ctx context.Context, call *interp.Call, function string, args ...any) (answer T, err error) {
	err = inspectPage(ctx, call, func(top page.Document) error {
		element, err := top.Find(ctx, call.Target("selector"))
		if err != nil {
			return err
		}
		call.WarnIfSeveral(call.Target("selector"), element.Matches)
		return element.Call(ctx, toolsScript, function, &answer, args...)
	})
	return answer, err
}

// findInAllFrames joins what a function of lookingScript finds in the page and in its frames, up to limit.
func findInAllFrames(ctx context.Context, call *interp.Call, function string, limit int) (foundElements, error) {
	var all foundElements
	err := inspectPage(ctx, call, func(top page.Document) error {
		all = foundElements{Elements: []map[string]any{}}
		documents, err := top.WithFrames(ctx)
		for _, document := range documents {
			var found foundElements
			if err := document.Call(ctx, toolsScript, function, &found, call.Args, limit-len(all.Elements)); err != nil {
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

// givesJSON is the behaviour of an action whose result the page works out.
func givesJSON(function string) interp.Behaviour {
	return func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		return interp.Gives(askElement[json.RawMessage](ctx, call, function))
	}
}

// atLeast returns a whole-number argument, or says that it is too small.
func atLeast(call *interp.Call, name string, least int) (int, error) {
	if n := call.Args.Number(name); n < float64(least) {
		return 0, fault.New(fault.BadArgs, "`%s` must be at least %d, not %v", name, least, n)
	}
	const plenty = 1 << 30
	return int(min(call.Args.Number(name), plenty)), nil
}
