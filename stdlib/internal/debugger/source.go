package debugger

import (
	"cmp"
	"context"
	"math"
	"strings"

	"seq/interp"
	v8 "seq/interp/engine/cdp/debugger"
	"seq/interp/fault"
	"seq/lang/schema"
)

func getSourceCodeTool() interp.Tool {
	return interp.Tool{Name: "getSourceCode", Doc: "Reads a loaded script.", Actions: []interp.Action{
		interp.NewAction(debugging(sourceCode), schema.Action{
			Effect: schema.Looks, Result: schema.String,
			Doc:     "Gives lines of a script that the program has loaded.",
			Example: `let code = getSourceCode url: "cart.js", startLine: 10, endLine: 14`,
		}),
	}}
}

type sourceArgs struct {
	URL       string `is:"required" doc:"The script: its address, with or without the query, or the end of that."`
	StartLine int    `doc:"The first line, from 1."`
	EndLine   int    `doc:"The last line."`
}

func sourceCode(ctx context.Context, _ *interp.Call, d *v8.Debugger, args sourceArgs) (interp.Answer, error) {
	lines, err := d.Source(ctx, args.URL)
	from, to := args.StartLine, cmp.Or(args.EndLine, math.MaxInt)
	var texts []string
	for _, line := range lines {
		if from <= line.Number && line.Number <= to {
			texts = append(texts, line.Text)
		}
	}
	if err == nil && texts == nil {
		err = fault.New(fault.NotFound, "%s has no code on those lines", args.URL)
	}
	return interp.Gives(strings.Join(texts, "\n"), err)
}
