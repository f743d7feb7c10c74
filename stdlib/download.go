package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Download takes a file that the page downloaded.
func (library) Download() interp.Tool {
	return interp.Tool{Name: "download", Doc: "Takes a file that the page downloaded.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("download"), Effect: schema.Looks, Asserts: true,
		Doc: "Waits until the oldest download that no step has taken yet is complete.", Example: `let file = download`,
		Result: schema.Record(field("name", schema.String, "The name that the page suggested."), field("path", schema.String, "Where it is on disk."), field("size", schema.Number, "In bytes.")),
	}}}}
}
