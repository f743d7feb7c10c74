package main

import (
	"github.com/spf13/pflag"

	"seq/lang/convert"
	"seq/stdlib"
)

// newImportCommand converts other notations to .seq.
func newImportCommand() command {
	return command{
		name: "import", args: "PATH…", summary: "Convert JSON sequences, Playwright tests or Chrome recordings to .seq",
		details: "It takes along what the files call and the data that they name, and keeps the layout of their folders.",
		setup: func(flags *pflag.FlagSet) action {
			target := destinationFlags(flags)
			return func(c console, paths []string) int {
				return target.convert(c, paths, func() (*convert.Plan, error) { return convert.Import(paths, target.out, stdlib.Schemas()) })
			}
		},
	}
}
