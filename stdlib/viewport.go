package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Viewport sets the size of the page.
func (library) Viewport() interp.Tool {
	return interp.Tool{Name: "viewport", Doc: "Sets the size of the page.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("viewport", "width", "height"), Effect: schema.Navigates,
		Doc: "Sets the size of the page, in CSS pixels.", Example: `viewport 390, 844`,
		Params: schema.Params{need("width", schema.Number, "The width."), need("height", schema.Number, "The height.")},
	}}}}
}
