package main

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"seq/lang/convert"
	"seq/stdlib"
)

// newExportCommand converts sequences to other notations.
func newExportCommand() command {
	return command{
		name: "export", args: "PATH…", summary: "Convert sequences to JSON, Playwright or Puppeteer",
		details: "It takes along what the files call and the data that they name, and keeps the layout of their folders.\n" +
			"A step is never dropped: one without an equivalent refuses the export.",
		setup: func(flags *pflag.FlagSet) action {
			var options convert.ExportOptions
			formats := strings.Join(convert.Formats(), ", ")
			flags.StringVar(&options.Format, "format", "", "the `NOTATION` to write: "+formats)
			target := destinationFlags(flags)
			flags.BoolVar(&options.Partial, "partial", false, "write code that throws for a step without an equivalent")
			flags.StringVar(&options.Environment, "env", "", "take the settings of the environment `NAME` of seq.toml")
			return func(c console, paths []string) int {
				if options.Format == "" {
					return c.refuse(errors.New("say what to write with --format: " + formats))
				}
				options.Out = target.out
				return target.convert(c, paths, func() (*convert.Plan, error) { return convert.Export(paths, stdlib.Schemas(), options) })
			}
		},
	}
}
