package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// GetSourceCode reads a script that a program has loaded.
func (library) GetSourceCode() interp.Tool {
	return interp.Tool{Name: "getSourceCode", Doc: "Reads a loaded script.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Looks, Devharness: true, Result: schema.String,
		Doc: "Gives lines of a script that the program has loaded.", Example: `let code = getSourceCode url: "cart.js", startLine: 10, endLine: 14`,
		Params: schema.Params{
			need("url", schema.String, "The script: its address, with or without the query, or the end of that."),
			may("startLine", schema.Number, "The first line, from 1."),
			may("endLine", schema.Number, "The last line."),
		},
	}}}}
}
