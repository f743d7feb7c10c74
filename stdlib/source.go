package stdlib

import (
	"cmp"
	"context"
	"math"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
)

// GetSourceCode reads a script that a program has loaded.
func (library) GetSourceCode() interp.Tool {
	return interp.Tool{Name: "getSourceCode", Doc: "Reads a loaded script.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Looks, Result: schema.String,
		Doc: "Gives lines of a script that the program has loaded.", Example: `let code = getSourceCode url: "cart.js", startLine: 10, endLine: 14`,
		Params: schema.Params{
			need("url", schema.String, "The script: its address, with or without the query, or the end of that."),
			may("startLine", schema.Number, "The first line, from 1."),
			may("endLine", schema.Number, "The last line."),
		},
	}, Run: debugging(sourceCode)}}}
}

func sourceCode(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	lines, err := d.Source(ctx, call.Args.String("url"))
	from, to := call.Args.Int("startLine"), cmp.Or(call.Args.Int("endLine"), math.MaxInt)
	var texts []string
	for _, line := range lines {
		if from <= line.Number && line.Number <= to {
			texts = append(texts, line.Text)
		}
	}
	if err == nil && texts == nil {
		err = fault.New(fault.NotFound, "%s has no code on those lines", call.Args.String("url"))
	}
	return interp.Gives(strings.Join(texts, "\n"), err)
}
