package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
	"seq/lsp"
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

// listFile describes a file for an editor's tree of tests.
func listFile(loader *workspace.Loader, file *workspace.File) lsp.ListedFile {
	listed := lsp.ListedFile{ID: suite.FileID(file), Path: file.Path, Root: file.Workspace.Root}
	selection := workspace.SelectionOf(file)
	for _, sequence := range selection.Sequences() {
		name := sequence.Name.Text
		if name == "" || file.IR.Named(name) != sequence {
			continue
		}
		test := lsp.ListedTest{ID: suite.SequenceID(file, sequence), Title: name}
		test.Line, test.EndLine = file.Source.Line(sequence.Span.Start), file.Source.Line(sequence.Span.End-1)
		// A sequence whose examples cannot be read is listed without them, and its run says why.
		cases, _ := suite.Cases(loader, selection, suite.Choice{Names: []string{name}})
		mask := interp.MaskOf(sequence, loader)
		for _, each := range cases {
			test.Tags = each.Tags()
			if each.ID != test.ID && each.Sequence == sequence {
				title := strings.TrimPrefix(each.Title(), name+" ")
				test.Cases = append(test.Cases, lsp.ListedTest{ID: each.ID, Title: mask(title), Line: lineOfRow(each)})
			}
		}
		listed.Sequences = append(listed.Sequences, test)
	}
	return listed
}

// lineOfRow is 0 unless the case has a row that is written in the sequence.
func lineOfRow(c *suite.Case) int {
	rows, inPlace := c.Sequence.Examples.(*ir.List)
	if !inPlace || fileio.IsJSON(c.Sequence.File.Source.Path) {
		return 0
	}
	return c.Sequence.File.Source.Line(rows.Items[c.Example-1].Where().Start)
}
