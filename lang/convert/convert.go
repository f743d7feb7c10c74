// Package convert turns files of one notation into files of another. It first makes a Plan of
// everything to be written, so that a conversion that is refused leaves nothing behind.
package convert

import (
	"slices"

	"seq/lang/check"
	"seq/lang/convert/playwright"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Plan is a conversion that has been worked out.
type Plan struct {
	// Diagnostics that are errors refuse the conversion.
	Diagnostics []diag.Diagnostic
	// Notes say what else the user should know.
	Notes []string
	// Converted of Total statements were understood; Total is 0 where none can be missed.
	Converted, Total int
	// Specs says what has become of each Playwright test. It is nil if none was read.
	Specs *playwright.Imported

	outputs []output
}

// output is one file to be written.
type output struct {
	// path is relative to the folder written to, with slashes.
	path string
	text []byte
	// holds lists the sequences whose data files must lie beside it.
	holds      []*ir.Sequence
	role       role
	executable bool
}

// role says what happens when a file is there already.
type role int

const (
	// converted replaces it only by force.
	converted role = iota
	// companion does the same, but an identical file is no obstacle.
	companion
	// settings never replace the user's own.
	settings
)

// checkLeniently returns what stands in the way of a conversion: bad syntax and unknown names.
// Findings about types, variables and flow are for the run to decide. The loader's files stay lenient.
func checkLeniently(loader *workspace.Loader, selection *workspace.Selection) []diag.Diagnostic {
	makeLenient(loader, selection)
	report := loader.Check(selection, workspace.CheckOptions{})
	return slices.DeleteFunc(diag.Errors(report.Diagnostics), func(d diag.Diagnostic) bool {
		ofReading := slices.ContainsFunc(report.Files, func(file *workspace.File) bool {
			isSame := func(own diag.Diagnostic) bool { return own.Span == d.Span }
			return file.Source == d.Source && slices.ContainsFunc(file.Diagnostics, isSame)
		})
		return !ofReading && !check.BlocksConversion(d.Code)
	})
}

func makeLenient(loader *workspace.Loader, selection *workspace.Selection) {
	for _, s := range ir.Reachable(loader, sequencesOf(selection.Files)...) {
		s.File.Lenient = true
	}
}

func sequencesOf(files []*workspace.File) []*ir.Sequence {
	var sequences []*ir.Sequence
	for _, file := range files {
		sequences = append(sequences, file.IR.Sequences...)
	}
	return sequences
}

// filesOf returns the files that hold the sequences, each once.
func filesOf(sequences []*ir.Sequence) []*ir.File {
	var files []*ir.File
	seen := map[*ir.File]bool{}
	for _, s := range sequences {
		if !seen[s.File] {
			seen[s.File] = true
			files = append(files, s.File)
		}
	}
	return files
}
