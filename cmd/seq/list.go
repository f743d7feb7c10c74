package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"seq/interp/suite"
	"seq/lang/diag"
	"seq/stdlib"
)

// newListCommand shows what would run.
func newListCommand() command {
	return command{
		name: "list", args: "[PATH, FILE:LINE or NAME…]", summary: "List what `seq run` would run",
		setup: func(flags *pflag.FlagSet) action {
			var choosing choiceFlags
			choosing.declare(flags)
			asJSON := flags.Bool("json", false, "print one JSON document")
			return func(c console, args []string) int {
				if err := listCases(c, choosing, args, *asJSON); err != nil {
					return c.refuse(err)
				}
				return exitOK
			}
		},
	}
}

func listCases(c console, choosing choiceFlags, args []string, asJSON bool) error {
	request, err := choosing.parse(args)
	if err != nil {
		return err
	}
	plan, err := request.List(request.NewLoader(stdlib.Schemas()))
	if err != nil {
		return err
	}
	for _, note := range plan.Notes {
		c.notef("note: %s\n", diag.Printable(note))
	}
	return printCases(c, plan.Cases, asJSON)
}

func printCases(c console, cases []*suite.Case, asJSON bool) error {
	type entry struct {
		Name    string   `json:"name"`
		File    string   `json:"file"`
		Line    int      `json:"line"`
		ID      string   `json:"id"`
		Title   string   `json:"title"`
		Tags    []string `json:"tags"`
		Project string   `json:"project,omitempty"`
	}
	entries := make([]entry, len(cases))
	for i, each := range cases {
		source, name := each.Sequence.File.Source, each.Sequence.Name
		entries[i] = entry{name.Text, source.Path, source.Line(name.Span.Start), each.ID, each.Title(), each.Tags(), each.Settings.Project}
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
