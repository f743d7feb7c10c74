// Package playwright converts sequences to Playwright Test specs, and specs to sequences.
// Both directions read the tables in table.go, so what export writes, import reads back.
package playwright

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// File is the text of one converted file, and its path inside the output folder.
type File struct {
	Path string
	Text string
	// Holds lists the blocks in it. The files that they upload belong beside it.
	Holds []*ir.Sequence
}

// ExportOptions says what export needs to know beyond the sequences.
type ExportOptions struct {
	Resolver ir.Resolver
	// Partial turns a step that has no equivalent into code that throws, and its error into a warning.
	Partial bool
}

const helpersFolder = "helpers"

// Export writes a spec for each file that holds roots, a module for each file whose blocks other files call,
// and the support file if any of them needs it. With an error among the diagnostics, it gives no files.
func Export(roots []*ir.Sequence, options ExportOptions) ([]File, []diag.Diagnostic) {
	e := &export{ExportOptions: options, program: jsgen.NewProgram(options.Resolver, roots), home: map[*ir.Sequence]*module{}, paths: map[string]bool{}}
	e.plan()
	supported := false
	for _, m := range e.modules {
		m.writeBlocks()
		supported = supported || len(m.Used) > 0
	}
	var files []File
	var found []diag.Diagnostic
	for _, m := range e.modules {
		files = append(files, File{m.path, m.text(), slices.Concat(m.tests, m.functions)})
		for _, refusal := range m.Refusals {
			found = append(found, refusal.Diagnostic("Playwright", options.Partial))
		}
	}
	if diag.HasErrors(found) {
		return nil, found
	}
	if supported {
		files = append(files, supportFile())
	}
	return files, found
}

type export struct {
	ExportOptions
	program *jsgen.Program
	modules []*module
	// home is the module that holds a block's function.
	home  map[*ir.Sequence]*module
	paths map[string]bool
}

// plan gives each block its module. A spec cannot be imported, so what other files call goes elsewhere.
func (e *export) plan() {
	for _, source := range e.program.Sources() {
		functions := source.Functions
		if source.Lent || len(source.Tests) == 0 {
			e.add(source.File, helpersFolder+"/"+stemOf(source.File, functions), ".ts", nil, functions)
			functions = nil
		}
		e.add(source.File, stemOf(source.File, source.Tests), ".spec.ts", source.Tests, functions)
	}
}

// stemOf names a file after its one block, or else after its source.
func stemOf(source *ir.File, blocks []*ir.Sequence) string {
	name := fileio.Stem(source.Source.Path)
	if len(blocks) == 1 {
		name = blocks[0].Name.Text
	}
	return fileio.SafeName(name)
}

func freePath(taken map[string]bool, stem, ending string) string {
	free := stem + ending
	for i := 2; taken[strings.ToLower(free)]; i++ {
		free = stem + "-" + strconv.Itoa(i) + ending
	}
	taken[strings.ToLower(free)] = true
	return free
}

func (e *export) add(source *ir.File, stem, ending string, tests, functions []*ir.Sequence) {
	if len(tests)+len(functions) == 0 {
		return
	}
	reserved := append(jsgen.Exports(supportFile().Text), "page", "expect", "route", "Page", "Locator")
	m := &module{
		File: jsgen.NewFile(e.program, true, reserved...), export: e, source: source, path: freePath(e.paths, stem, ending),
		tests: tests, functions: functions, playwright: map[string]bool{},
	}
	for _, seq := range functions {
		e.home[seq] = m
	}
	e.modules = append(e.modules, m)
}

// module is one spec, or one file of helpers.
type module struct {
	*jsgen.File
	*export
	source           *ir.File
	path             string
	tests, functions []*ir.Sequence
	// playwright holds the names that it needs from @playwright/test.
	playwright map[string]bool
}

func (m *module) writeBlocks() {
	for _, seq := range m.functions {
		m.FunctionName(seq)
	}
	for _, seq := range m.tests {
		m.Blank()
		m.writeTest(seq)
	}
	for _, seq := range m.functions {
		m.Blank()
		m.writeFunction(seq)
	}
}

// needsSupport reports whether the module, or one that it leads to, uses the support file.
func (m *module) needsSupport() bool {
	return len(m.Used) > 0 || slices.ContainsFunc(ir.Reachable(m.Resolver, m.Called...), func(seq *ir.Sequence) bool {
		return len(m.home[seq].Used) > 0
	})
}

func (m *module) text() string {
	var head jsgen.Writer
	head.Comment(table.ExportedMark + filepath.Base(m.source.Source.Path) + ".")
	m.writeNames(&head)
	fromSupport := maps.Clone(m.Used)
	if m.playwright["test"] && m.needsSupport() {
		fromSupport["test"] = true
		delete(m.playwright, "test")
	}
	head.Import(slices.Collect(maps.Keys(m.playwright)), "@playwright/test")
	head.Import(slices.Collect(maps.Keys(fromSupport)), m.pathTo(table.SupportName+".ts"))
	for _, other := range m.modules {
		var names []string
		for _, seq := range m.Called {
			if theirs, ours := other.Names.Of(seq, seq.Name.Text), m.FunctionName(seq); other != m && m.home[seq] == other {
				names = append(names, strings.TrimSuffix(theirs+" as "+ours, " as "+theirs))
			}
		}
		head.Import(names, m.pathTo(other.path))
	}
	return head.String() + "\n" + m.String()
}

// writeNames says which identifiers stand for names that cannot be told from them.
func (m *module) writeNames(w *jsgen.Writer) {
	var pairs []string
	for ident, name := range m.Variables {
		if ident != name {
			pairs = append(pairs, fmt.Sprintf("%s is %q", ident, name))
		}
	}
	for _, seq := range m.functions {
		if ident := m.FunctionName(seq); table.KebabCase(ident) != seq.Name.Text {
			pairs = append(pairs, fmt.Sprintf("%s is %q", ident, seq.Name.Text))
		}
	}
	if slices.Sort(pairs); len(pairs) > 0 {
		w.Comment(table.NamesMark + strings.Join(pairs, ", ") + ".")
	}
}

func (m *module) pathTo(other string) string {
	other = strings.TrimSuffix(other, ".ts")
	switch {
	case path.Dir(m.path) == path.Dir(other):
		return "./" + path.Base(other)
	case path.Dir(m.path) == helpersFolder:
		return "../" + other
	}
	return "./" + other
}
