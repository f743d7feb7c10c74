package workspace

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
)

// Namesakes returns the other files of a file's suite in which a sequence has the name of one of its own.
func (l *Loader) Namesakes(file *File) []*File {
	if !file.inSuite() {
		return nil
	}
	var found []*File
	seen := map[*File]bool{file: true}
	for name, own := range file.named {
		if own.Helper || name == "" {
			continue
		}
		var paths []string
		file.Workspace.withIndex(func(x *index) { paths = x.byName[name] })
		for _, path := range paths {
			if other := l.Open(path); !seen[other] && other.inSuite() && other.named[name] != nil && !other.named[name].Helper {
				seen[other], found = true, append(found, other)
			}
		}
	}
	return found
}

// inSuite reports whether a suite of the whole workspace runs the file.
func (f *File) inSuite() bool { return !underLibrary(f.Workspace.Root, f.Path) }

// suiteOf returns the files whose sequences must differ in name, in the order in which a suite meets them.
func (l *Loader) suiteOf(s *Selection, options CheckOptions) []*File {
	if !options.Namesakes {
		return slices.DeleteFunc(slices.Clone(s.Files), func(file *File) bool { return !s.suite[file] })
	}
	var files []*File
	for _, file := range s.Files {
		if file.inSuite() {
			files = append(append(files, file), l.Namesakes(file)...)
		}
	}
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(files)
}

// sharedNames reports the sequences of one workspace's suite that a report could not tell apart.
func sharedNames(suite []*File) []diag.Diagnostic {
	type identity struct {
		workspace *Workspace
		name      string
	}
	first := map[identity]*ir.Sequence{}
	var found []diag.Diagnostic
	for _, file := range suite {
		for _, sequence := range file.IR.Sequences {
			id := identity{file.Workspace, sequence.Name.Text}
			switch earlier := first[id]; {
			case sequence.Helper || id.name == "":
			case earlier == nil:
				first[id] = sequence
			case earlier.File != file.IR:
				found = append(found, diag.Diagnostic{
					Source: file.Source, Span: sequence.Name.Span, Severity: diag.Warning, Code: codeSharedName,
					Message: fmt.Sprintf("the name %s is a duplicate: a sequence in %s has it too", diag.Quote(id.name), earlier.File.Source.Path),
					Advice:  "Rename one, so that reports and exports can tell them apart.",
					Related: []diag.Related{{Source: earlier.File.Source, Span: earlier.Name.Span, Message: "first here"}},
				})
			}
		}
	}
	return found
}
