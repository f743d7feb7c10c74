package main

import (
	"errors"

	"github.com/spf13/pflag"

	"seq/lang/convert"
	"seq/lang/diag"
)

// destination is where `import` and `export` write.
type destination struct {
	out   string
	force bool
}

func destinationFlags(flags *pflag.FlagSet) *destination {
	target := &destination{}
	flags.StringVar(&target.out, "out", "", "write the files into `DIR`")
	flags.BoolVar(&target.force, "force", false, "overwrite files that are there already")
	return target
}

// convert makes a plan, and carries it out unless something stands against it.
func (target *destination) convert(c console, paths []string, makePlan func() (*convert.Plan, error)) int {
	switch {
	case len(paths) == 0:
		return c.refuse(errors.New("name the files or folders to convert"))
	case target.out == "":
		return c.refuse(errors.New("say where to write with --out DIR"))
	}
	plan, err := makePlan()
	if err != nil {
		return c.refuse(err)
	}
	diag.Sort(plan.Diagnostics)
	_ = diag.WriteText(c.err, plan.Diagnostics, diag.Style{Color: colourful(c.err)})
	if diag.HasErrors(plan.Diagnostics) {
		return c.fail(exitFailed, errors.New("nothing was written"))
	}
	written, err := plan.Write(target.out, target.force)
	for _, path := range written {
		c.printf("wrote %s\n", diag.Printable(path))
	}
	if err != nil {
		return c.refuse(err)
	}
	for _, note := range plan.Notes {
		c.notef("note: %s\n", note)
	}
	if plan.Total > 0 {
		c.printf("converted %d of %d statements\n", plan.Converted, plan.Total)
	}
	return exitOK
}
