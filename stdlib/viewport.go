package stdlib

import (
	"cmp"
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
)

// Viewport sets the size of the page.
func (library) Viewport() interp.Tool {
	return interp.Tool{Name: "viewport", Doc: "Sets the size of the page.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("viewport", "width", "height"), Effect: schema.Navigates,
		Doc: "Sets the size of the page, in CSS pixels.", Example: `viewport 390, 844`,
		Params: schema.Params{need("width", schema.Number, "The width."), need("height", schema.Number, "The height.")},
	}, Run: onTab(viewport)}}}
}

const largestViewport = 16384

func viewport(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	if err := cmp.Or(inRange(call, "width", 1, largestViewport), inRange(call, "height", 1, largestViewport)); err != nil {
		return interp.Done(err)
	}
	return interp.Done(tab.SetViewport(ctx, call.Args.Int("width"), call.Args.Int("height")))
}

// inRange fails for a number that was given and lies outside the bounds.
func inRange(call *interp.Call, param string, least, most float64) error {
	return argInRange(call.Args, param, least, most)
}

func argInRange(args *value.Object, param string, least, most float64) error {
	if n := args.Number(param); args.Has(param) && (n < least || n > most) {
		return fault.New(fault.BadArgs, "`%s` must be from %s to %s, not %s", param, value.Text(least), value.Text(most), value.Text(n))
	}
	return nil
}
