package inspect

import (
	"context"

	"seq/interp"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func findTool() interp.Tool {
	return interp.Tool{Name: "find", Doc: "Lists elements by text, role or selector.", Actions: []interp.Action{
		interp.NewAction(findElements, schema.Action{
			Verbs: tool.Verb("find", "text"), Effect: schema.Looks, Settles: true,
			Doc: "Lists the visible elements of the page and its frames that meet all that is given, each with a ref and a locator. " +
				"None is not a failure.",
			Example: "let found = find \"Pay\", role: \"button\"\nclick ref(found.elements[0].ref)",
			OneOf:   [][]string{{"text"}, {"role"}, {"selector"}},
			Result:  foundElementsType(elementType(locatorField)),
		}),
	}}
}

type findArgs struct {
	Text     string `doc:"Part of the text, name or label, in any case."`
	Role     role   `doc:"The ARIA role."`
	Selector string `is:"css" doc:"CSS, as [css()] takes it."`
	Max      *int   `min:"1" doc:"The most to list. Without it, all if [let] keeps the result, and else 20."`
}

type role string

func (role) Type() *schema.Type { return schema.Enum(schema.Roles...) }

func findElements(ctx context.Context, call *interp.Call, args findArgs) (interp.Answer, error) {
	return interp.Gives(findInAllFrames(ctx, call, "findElements", tool.Most(call, args.Max, 20)))
}
