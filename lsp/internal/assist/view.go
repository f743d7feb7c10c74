// Package assist answers an editor's questions about a file: what may be typed here, what a word
// means, where else it stands, how the text could be changed. It speaks in byte offsets and knows
// nothing of the protocol. What it knows about types and variables comes from the checker.
package assist

import (
	"path/filepath"
	"sync"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// View is one file as it is now, with what has been worked out about it.
// It is out of date as soon as any file of the workspace changes.
type View struct {
	File *workspace.File

	loader      *workspace.Loader
	registry    *schema.Registry
	callers     func() []*workspace.File
	report      func() *workspace.Report
	occurrences func() []occurrence
}

// Open returns a view of the file at path. The loader must have been made with the registry.
func Open(loader *workspace.Loader, registry *schema.Registry, path string) *View {
	v := &View{File: loader.Open(path), loader: loader, registry: registry}
	v.callers = sync.OnceValue(func() []*workspace.File { return loader.Callers(v.File) })
	v.report = sync.OnceValue(func() *workspace.Report { return v.check(min(len(v.callers()), quickCallers)) })
	v.occurrences = sync.OnceValue(func() []occurrence { return occurrencesIn(v.File.IR, loader) })
	return v
}

// quickCallers is how many calling files are looked at while the user waits. A helper may have a thousand.
const quickCallers = 32

func (v *View) check(callers int) *workspace.Report {
	options := workspace.CheckOptions{
		Record: true, Namesakes: true, Callers: v.callers()[:callers], AllCallers: callers == len(v.callers()),
	}
	return v.loader.Check(workspace.SelectionOf(v.File), options)
}

// Diagnostics returns what `seq check` says of the file: of it, of what it calls and of its settings.
// If the file has very many callers, only some are counted, and final is false.
func (v *View) Diagnostics() (found []diag.Diagnostic, final bool) {
	return v.report().Diagnostics, len(v.callers()) <= quickCallers
}

// FinalDiagnostics is Diagnostics with every caller counted.
func (v *View) FinalDiagnostics() []diag.Diagnostic { return v.check(len(v.callers())).Diagnostics }

// Callers returns the other files that call a sequence or use a definition of this one, directly or through others.
func (v *View) Callers() []*workspace.File { return v.callers() }

// isSeq is false for JSON and for settings, which get no help that writes .seq text.
func (v *View) isSeq() bool {
	return !fileio.IsJSON(v.File.Path) && filepath.Base(v.File.Path) != workspace.ConfigName
}

func (v *View) info() *check.Info { return v.report().Info }

func (v *View) text() string { return v.File.Source.Text }

// sequenceAt returns the last sequence that starts before offset, or nil. While its block is
// half typed, its span may end too early.
func (v *View) sequenceAt(offset int) *ir.Sequence {
	var found *ir.Sequence
	for _, sequence := range v.File.IR.Sequences {
		if sequence.Span.Start <= offset {
			found = sequence
		}
	}
	return found
}

// Location is a span of some file.
type Location struct {
	Source *diag.Source
	Span   diag.Span
}

// Change is the edits of one file.
type Change struct {
	Source *diag.Source
	Edits  []diag.Edit
}
