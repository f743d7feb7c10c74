package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/stdlib"
)

// List shows what would run.
func (commands) List() command {
	return command{name: "list", args: "[PATH or NAME…]", summary: "List what `seq run` would run", setup: func(flags *pflag.FlagSet) action {
		var choosing choiceFlags
		choosing.declare(flags)
		asJSON := flags.Bool("json", false, "print one JSON document")
		return func(c console, args []string) int {
			paths, names := suite.SplitNames(args)
			loader := workspace.NewLoader(stdlib.Schemas())
			selection, err := loader.Select(paths)
			if err != nil {
				return c.refuse(err)
			}
			if !passesCheck(c, loader, selection) {
				return exitUsage
			}
			var cases []*suite.Case
			choice, err := choosing.chosen(selection, names)
			if err == nil {
				cases, err = suite.Cases(loader, selection, choice)
			}
			if err == nil {
				cases, _, err = choosing.sharded(cases)
			}
			if err == nil {
				err = printCases(c, cases, *asJSON)
			}
			if err != nil {
				return c.refuse(err)
			}
			return exitOK
		}
	}}
}

func printCases(c console, cases []*suite.Case, asJSON bool) error {
	type entry struct {
		Name  string   `json:"name"`
		File  string   `json:"file"`
		Line  int      `json:"line"`
		ID    string   `json:"id"`
		Title string   `json:"title"`
		Tags  []string `json:"tags"`
	}
	entries := make([]entry, len(cases))
	for i, each := range cases {
		source, name := each.Sequence.File.Source, each.Sequence.Name
		entries[i] = entry{name.Text, source.Path, source.Line(name.Span.Start), each.ID, each.Title(), each.Tags()}
	}
	if asJSON {
		return json.NewEncoder(c.out).Encode(map[string]any{"sequences": entries})
	}
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, e := range entries {
		row := fmt.Sprintf("%s\t%s:%d\t%s", diag.Printable(e.Title), diag.Printable(e.File), e.Line, diag.Printable(strings.Join(e.Tags, ", ")))
		if _, err := fmt.Fprintln(table, strings.TrimSuffix(row, "\t")); err != nil {
			return err
		}
	}
	return table.Flush()
}
