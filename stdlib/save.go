package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// SaveToDisk fetches an address into a file.
func (library) SaveToDisk() interp.Tool {
	return interp.Tool{Name: "saveToDisk", Doc: "Fetches an address into a file.", Actions: []interp.Action{{Action: schema.Action{
		Settles: true, Devharness: true, Result: schema.Record(field("path", schema.String, ""), field("size", schema.Number, "In bytes.")),
		Doc:     "Fetches an address from seq itself, with no cookies, into the `downloads` folder of the run's output. An error status fails.",
		Example: `saveToDisk url: "/report.csv", filename: "report.csv", overwriteIfExists: true`,
		Params: schema.Params{
			holding(schema.URL, need("url", schema.String, "What to fetch.")),
			need("filename", schema.String, "The file's name, with no folder."),
			may("overwriteIfExists", schema.Boolean, "Replace a file that this run saved under that name."),
		},
	}}}}
}
