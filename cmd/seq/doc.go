package main

//go:generate go test -run TestReferenceIsFresh -update

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp/fault"
	"seq/lang/convert"
	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/manual"
	"seq/lang/workspace"
	"seq/stdlib"
)

// newDocCommand looks a name up in the manual.
func newDocCommand() command {
	return command{
		name: "doc", args: "[NAME]", summary: "Explain a step, a tool, a built-in, a keyword or an error code",
		details: "For example: click, storage, storage.setCookie, row, forEach, unknown-verb, NOT_FOUND. With no name, it lists them all.",
		setup: func(flags *pflag.FlagSet) action {
			asSchema := flags.Bool("json-schema", false, "print the JSON Schema of sequences in JSON, for an editor")
			return func(c console, args []string) int {
				if !*asSchema {
					return showDoc(c, args)
				}
				c.printf("%s", devharness.Schema(stdlib.Schemas()))
				return exitOK
			}
		},
	}
}

func theManual() *manual.Manual {
	codes := slices.Concat(workspace.Explanations(), convert.Explanations())
	slices.SortStableFunc(codes, func(a, b diag.Explanation) int { return cmp.Compare(a.Code, b.Code) })
	codes = slices.CompactFunc(codes, func(a, b diag.Explanation) bool { return a.Code == b.Code })
	return &manual.Manual{Registry: stdlib.Schemas(), Diagnostics: codes, Failures: fault.Explanations()}
}

func showDoc(c console, args []string) int {
	m, style, name := theManual(), diag.Style{Color: colourful(c.out)}, strings.Join(args, " ")
	if name == "" {
		c.printf("%s\n`seq doc NAME` explains any of them.\n", m.Index(style))
		return exitOK
	}
	entries := m.Lookup(name)
	if len(entries) == 0 {
		entries = m.Lookup(strings.Join(args, "."))
	}
	if len(entries) == 0 {
		hint := diag.DidYouMean(name, m.Names())
		if _, err := findCommand(name); err == nil {
			hint = "; for the command, see `seq help " + name + "`"
		}
		return c.refuse(fmt.Errorf("the manual has no entry for `%s`%s", name, cmp.Or(hint, "; `seq doc` lists them")))
	}
	var texts []string
	for _, entry := range entries {
		texts = append(texts, entry.Terminal(style))
	}
	c.printf("%s", strings.Join(texts, "\n\n"))
	return exitOK
}
