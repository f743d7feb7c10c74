package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// maxDiagnostics is how many are shown for one file.
const maxDiagnostics = 100

// CheckOptions changes what Check does.
type CheckOptions struct {
	// Callers are files whose calls count, and which are not reported on: see Loader.Callers.
	Callers []*File
	// AllCallers says that Callers is complete, so that a helper which none of them calls is unused.
	AllCallers bool
	// Namesakes compares the names of sequences with those of the whole workspace, and not only of the selection.
	Namesakes bool
	// Record asks for Report.Info.
	Record bool
	// Extra, if set, gives further findings about each sequence that is checked.
	Extra func(*ir.Sequence) []diag.Diagnostic
}

// Report is what Check found.
type Report struct {
	// Diagnostics are sorted by file and place.
	Diagnostics []diag.Diagnostic
	// Files are the selected ones, and then those that hold what they call or use.
	Files []*File
	Info  *check.Info
}

// Errors checks a selection, and returns what keeps it from running.
func (l *Loader) Errors(s *Selection) []diag.Diagnostic {
	return diag.Errors(l.Check(s, CheckOptions{}).Diagnostics)
}

// Check gives every diagnostic of the selected files, of the sequences that they call, and of
// their settings, at the levels that directives and seq.toml give them.
func (l *Loader) Check(s *Selection, options CheckOptions) *Report {
	l.readCallees(s.Files)
	result := check.Files(check.Input{
		Files: irsOf(s.Files), Callers: irsOf(options.Callers), Registry: l.registry, Resolver: l, Record: options.Record,
		Describe: func(file *ir.File) check.FileFacts { return s.describe(l.owner(file), options) },
	})
	findings, called := map[*diag.Source][]diag.Diagnostic{}, map[*ir.File][]diag.Span{}
	report := &Report{Files: slices.Clone(s.Files), Info: result.Info}
	reach := func(in *ir.File, span diag.Span) {
		file := l.owner(in)
		if _, selected := s.suite[file]; selected {
			return
		}
		if called[file.IR] == nil {
			report.Files = append(report.Files, file)
		}
		called[file.IR] = append(called[file.IR], span)
	}
	for _, definition := range result.Definitions {
		reach(definition.File, definition.Span)
	}
	for _, sequence := range result.Sequences {
		reach(sequence.File, sequence.Span)
		if options.Extra != nil {
			result.Diagnostics = append(result.Diagnostics, options.Extra(sequence)...)
		}
	}
	for _, d := range slices.Concat(result.Diagnostics, l.checkEngines(s), sharedNames(l.suiteOf(s, options))) {
		findings[d.Source] = append(findings[d.Source], d)
	}
	workspaces := map[*Workspace]bool{}
	for _, w := range s.workspaces {
		workspaces[w] = true
	}
	for _, file := range report.Files {
		workspaces[file.Workspace] = true
		report.Diagnostics = append(report.Diagnostics, file.gather(findings[file.Source], called[file.IR])...)
	}
	for w := range workspaces {
		report.Diagnostics = append(report.Diagnostics, capped(slices.Clone(w.Diagnostics))...)
	}
	diag.Sort(report.Diagnostics)
	l.maskSecrets(report)
	return report
}

func irsOf(files []*File) []*ir.File {
	irs := make([]*ir.File, len(files))
	for i, file := range files {
		irs[i] = file.IR
	}
	return irs
}

// owner is FileOf, for a file that may have changed while it was being checked.
func (l *Loader) owner(file *ir.File) *File {
	if known := l.FileOf(file); known != nil {
		return known
	}
	return &File{Path: l.absolute(file.Source.Path), Source: file.Source, IR: file, Workspace: l.WorkspaceOf(file.Source.Path)}
}

// readCallees reads what the files call on every core, so that the checker finds it ready.
func (l *Loader) readCallees(files []*File) {
	inParallel(len(files), func(i int) {
		for _, name := range files[i].calls() {
			l.Resolve(files[i].IR, name)
		}
	})
}

func (s *Selection) describe(file *File, options CheckOptions) check.FileFacts {
	w := file.Workspace
	_, selected := s.suite[file]
	return check.FileFacts{
		Library:    underLibrary(w.Root, file.Path) || isLibrary(filepath.Base(filepath.Dir(file.Path))),
		AllCallers: selected && (options.AllCallers || slices.ContainsFunc(s.folders, w.liesWithin) && !isLibrary(filepath.Base(w.Root))),
		Vars:       w.file.allVars(),
	}
}

func (w *Workspace) liesWithin(folder string) bool { return fileio.IsWithin(w.Root, folder) }

// gather joins the checker's findings to the file's own. If only some of its sequences are
// called, the syntax errors inside the others are no concern of this check.
func (f *File) gather(findings []diag.Diagnostic, called []diag.Span) []diag.Diagnostic {
	all := slices.Clone(f.Diagnostics)
	if called != nil {
		all = slices.DeleteFunc(all, func(d diag.Diagnostic) bool {
			isCalled := slices.ContainsFunc(called, func(span diag.Span) bool { return span.Contains(d.Span.Start) })
			return !isCalled && slices.ContainsFunc(f.IR.Sequences, func(s *ir.Sequence) bool { return s.Span.Contains(d.Span.Start) })
		})
	}
	// A line with a syntax error was understood only in part, so anything else found there may follow from it.
	broken := map[int]bool{}
	for _, d := range all {
		broken[f.Source.Line(d.Span.Start)] = broken[f.Source.Line(d.Span.Start)] || d.Severity == diag.Error && !f.IR.Lenient
	}
	for _, d := range findings {
		if len(broken) == 0 || !broken[f.Source.Line(d.Span.Start)] {
			all = append(all, d)
		}
	}
	all = slices.DeleteFunc(all, f.callsBeforeUnused)
	all = append(all, check.Directives(f.IR, Explanations)...)
	return capped(check.Adjust(f.IR, all, f.Workspace.Config.Warnings))
}

// capped keeps the first diagnostics of one file, errors before warnings, and says how many it drops.
func capped(list []diag.Diagnostic) []diag.Diagnostic {
	if len(list) <= maxDiagnostics {
		return list
	}
	slices.SortStableFunc(list, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	kept, dropped := list[:maxDiagnostics-1], list[maxDiagnostics-1:]
	return append(kept, diag.Diagnostic{
		Source: dropped[0].Source, Span: dropped[0].Span, Severity: diag.Warning, Code: codeTooMany,
		Message: fmt.Sprintf("too many diagnostics: %d more in this file are not shown", len(dropped)),
	})
}
