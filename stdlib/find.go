package stdlib

import (
	"context"

	"seq/interp"
	"seq/lang/schema"
)

// Find lists elements by text, role or selector.
func (library) Find() interp.Tool {
	return interp.Tool{Name: "find", Doc: "Lists elements by text, role or selector.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("find", "text"), Effect: schema.Looks, Settles: true, OneOf: [][]string{{"text"}, {"role"}, {"selector"}},
		Doc:     "Lists the visible elements of the page and its frames that meet all that is given, each with a ref and a locator. None is not a failure.",
		Example: "let found = find \"Pay\", role: \"button\"\nclick ref(found.elements[0].ref)",
		Params: schema.Params{
			may("text", schema.String, "Part of the text, name or label, in any case."),
			may("role", schema.Enum(schema.Roles...), "The ARIA role."),
			holding(schema.CSS, may("selector", schema.String, "CSS, as `css()` takes it.")),
			preset("max", schema.Number, 20.0, "The most to list."),
		},
		Result: foundElementsType(elementType(locatorField)),
	}, Run: findElements}}}
}

func findElements(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	limit, err := atLeast(call, "max", 1)
	if err != nil {
		return interp.Done(err)
	}
	return interp.Gives(findInAllFrames(ctx, call, "findElements", limit))
}
