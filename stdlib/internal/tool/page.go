package tool

import (
	"context"

	"seq/interp"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/value"
)

// Script is the page side of the tools.
var Script = page.ScriptNamed("tools")

// InspectPage calls look with the top document of the step's tab.
func InspectPage(ctx context.Context, call *interp.Call, look func(top page.Document) error) error {
	tab, err := TabFor(ctx, call)
	if err != nil {
		return err
	}
	return tab.Inspector.Inspect(ctx, look)
}

// AskPage gives what a function of Script says of the top document.
func AskPage[T any](ctx context.Context, call *interp.Call, function string, args ...any) (answer T, err error) {
	err = InspectPage(ctx, call, func(top page.Document) error {
		return top.Call(ctx, Script, function, &answer, args...)
	})
	return answer, err
}

// AskElement gives what a function of Script says of a target. It looks once.
func AskElement[T any](ctx context.Context, call *interp.Call, target locator.Locator, function string, args ...any) (answer T, err error) {
	err = InspectPage(ctx, call, func(top page.Document) error {
		element, err := top.Find(ctx, target)
		if err != nil {
			return err
		}
		call.WarnIfSeveral(target, element.Matches)
		return element.Call(ctx, Script, function, &answer, args...)
	})
	return answer, err
}

// Read looks at a page once, and gives the answer and the number of matches.
func Read(ctx context.Context, page interp.Page, query locator.Query) (value.Value, int, error) {
	answer, err := page.Read(ctx, query)
	if err != nil {
		return nil, 0, err
	}
	v, err := value.Parse(answer.Value)
	return v, answer.Matches, err
}

// RefTarget is the target that `ref()` makes.
func RefTarget(ref string) locator.Locator {
	return locator.Locator{{Kind: locator.Ref, Selector: ref}}
}
