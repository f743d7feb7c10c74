package workspace

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
)

// CheckOptions changes what Check does.
type CheckOptions struct{}

// Report is what Check found.
type Report struct {
	// Diagnostics are sorted by file and place.
	Diagnostics []diag.Diagnostic
}

// Check gives the diagnostics of the selected files, of what they call, and of their settings.
func (l *Loader) Check(s *Selection, _ CheckOptions) *Report {
	report := &Report{}
	files, workspaces := slices.Clone(s.Files), slices.Clone(s.workspaces)
	var roots []*ir.Sequence
	for _, file := range s.Files {
		roots = append(roots, file.IR.Sequences...)
	}
	for _, sequence := range ir.Reachable(l, roots...) {
		if file := l.FileOf(sequence.File); !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	for _, file := range files {
		report.Diagnostics = append(report.Diagnostics, file.Diagnostics...)
		if !slices.Contains(workspaces, file.Workspace) {
			workspaces = append(workspaces, file.Workspace)
		}
	}
	for _, w := range workspaces {
		report.Diagnostics = append(report.Diagnostics, w.Diagnostics...)
	}
	diag.Sort(report.Diagnostics)
	return report
}
