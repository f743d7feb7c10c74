package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Screenshot saves a picture of the page.
func (library) Screenshot() interp.Tool {
	return interp.Tool{Name: "screenshot", Doc: "Saves a picture of the page.", Actions: []interp.Action{{Action: schema.Action{
		Name: "viewport", Verbs: verb("screenshot", "saveToDisk"), Effect: schema.Looks, Settles: true, Devharness: true,
		Doc: "Saves a picture of what is in view.", Example: `screenshot "cart.png"`,
		Params: schema.Params{may("saveToDisk", schema.String, "The file to write."), may("fullPage", schema.Boolean, "Take the whole page.")},
	}}}}
}
