package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Screenshot saves a picture of the page.
func (library) Screenshot() interp.Tool {
	file := may("saveToDisk", schema.String, "The file to write, from the sequence's folder. Without it, one in the run's output folder.")
	picture := schema.Params{
		file,
		may("type", schema.Enum("png", "jpeg"), "The format. Without it the file's ending decides, else it is PNG."),
		may("quality", schema.Number, "For JPEG, from 0 to 100."),
		may("autoSaveThreshold", schema.Number, "Accepted for devharness. seq always writes a file."),
	}
	clip := may("clip", schema.Record(field("x", schema.Number, ""), field("y", schema.Number, ""), field("width", schema.Number, ""), field("height", schema.Number, "")),
		"Only this part, in CSS pixels from the top left of the page.")
	saved := schema.Record(field("path", schema.String, ""), field("size", schema.Number, "In bytes."), field("width", schema.Number, "In pixels."), field("height", schema.Number, ""))
	return interp.Tool{Name: "screenshot", Doc: "Saves a picture of the page, with its secrets covered.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "viewport", Verbs: verb("screenshot", "saveToDisk"), Effect: schema.Looks, Settles: true, Devharness: true, Result: saved,
			Doc: "Saves a picture of what is in view.", Example: `screenshot "cart.png"`,
			Params: append(schema.Params{may("fullPage", schema.Boolean, "Take the whole page."), clip}, picture...),
		}},
		{Action: schema.Action{
			Name: "fullPage", Effect: schema.Looks, Settles: true, Devharness: true, Result: saved,
			Doc: "Saves a picture of the whole page.", Example: `screenshot.fullPage saveToDisk: "terms.png"`,
			Params: append(schema.Params{clip}, picture...),
		}},
		{Action: schema.Action{
			Name: "element", Effect: schema.Looks, Settles: true, Devharness: true, Result: saved,
			Doc: "Saves a picture of one element.", Example: `screenshot.element selector: region("Cart"), saveToDisk: "cart.png"`,
			Params: append(schema.Params{need("selector", schema.Target, "The element.")}, picture...),
		}},
		{Action: schema.Action{
			Name: "strip", Effect: schema.Looks, Result: saved,
			Doc: "Saves several pictures, taken one after another, side by side in one, to show a movement.", Example: `screenshot.strip frames: 6, every: 100ms`,
			Params: schema.Params{file, preset("frames", schema.Number, 6.0, "How many, from 2 to 30."), preset("every", schema.Number, 200.0, "The time from one to the next.")},
		}},
		{Action: schema.Action{
			Name: "pdf", Effect: schema.Looks, Settles: true, Devharness: true,
			Result: schema.Record(field("path", schema.String, ""), field("size", schema.Number, "In bytes.")),
			Doc:    "Prints the page to a PDF file.", Example: `screenshot.pdf saveToDisk: "invoice.pdf"`,
			Params: schema.Params{
				file,
				may("landscape", schema.Boolean, "Turn the paper."),
				preset("printBackground", schema.Boolean, true, "Print background colours and images."),
				preset("scale", schema.Number, 1.0, "From 0.1 to 2."),
				preset("paperWidthCm", schema.Number, 21.0, "The paper's width."),
				preset("paperHeightCm", schema.Number, 29.7, "The paper's height."),
				may("mediaType", schema.Enum("print", "screen"), "Which style sheets apply. Without it, those for print."),
				may("engine", schema.Enum("chrome", "weasyprint"), "Accepted for devharness. seq prints with the browser, and warns if another is named."),
				may("baseUrl", schema.String, "Accepted for devharness's weasyprint."),
				may("stylesheets", schema.ListOf(schema.String), "Accepted for devharness's weasyprint."),
				may("optimizeImages", schema.Boolean, "Accepted for devharness's weasyprint."),
			},
		}},
	}}
}
