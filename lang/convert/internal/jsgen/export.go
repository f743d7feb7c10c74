package jsgen

import (
	"slices"

	"seq/lang/convert/internal/steptable"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Options says what an export needs to know beyond the sequences.
type Options struct {
	Resolver ir.Resolver
	// Place gives a new file its path, with slashes, from its source, its name and its ending.
	Place func(source *ir.File, name, ending string) string
	// Partial turns a step that has no equivalent into code that throws, and its error into a warning.
	Partial bool
	// Config is the workspace's settings, without the values of secrets.
	Config workspace.Config
	// Before is the block that runs once before the suite, or nil.
	Before *ir.Sequence
}

// Dialect is what differs between the libraries that tests are written for.
type Dialect struct {
	Table *steptable.Table
	// Typed is set for TypeScript.
	Typed bool
	// TestEnding and ModuleEnding end the names of files with tests and without.
	TestEnding, ModuleEnding string
	// SupportFile is the path of the module that all tests share.
	SupportFile string
	// Reserved holds the names that no variable may take.
	Reserved map[string]bool
	// Specifier spells a relative path as an import needs it.
	Specifier func(path string) string
	// NewTarget gives the library's part of the writer of one block.
	NewTarget func(*Func) Target
}

// File is one exported file.
type File struct {
	Path, Text string
	// Holds lists the blocks in it. The files that they name belong beside it.
	Holds []*ir.Sequence
}

// Export is one conversion of sequences to code.
type Export struct {
	Options
	Dialect Dialect
	Program *Program
	Modules []*Module

	// home is the module that holds the function of a block or a definition.
	home map[any]*Module
	guards
}

// NewExport studies the roots, and gives each block and definition its module.
func NewExport(roots []*ir.Sequence, options Options, dialect Dialect) *Export {
	all := roots
	if options.Before != nil {
		all = append(slices.Clip(roots), options.Before)
	}
	e := &Export{Options: options, Dialect: dialect, Program: newProgram(options.Resolver, all), home: map[any]*Module{}}
	e.planGuards()
	// Importing a file of tests would run them, so what other files use goes elsewhere.
	for _, source := range e.sources(roots) {
		if source.imported || len(source.Tests) == 0 {
			e.add(contents{Source: source.Source, functions: source.functions, definitions: source.definitions}, dialect.ModuleEnding)
			source.functions, source.definitions = nil, nil
		}
		e.add(source.contents, dialect.TestEnding)
	}
	return e
}

// contents is what one file holds. A sequence may be both a test and a function.
type contents struct {
	Source      *ir.File
	Tests       []*ir.Sequence
	functions   []*ir.Sequence
	definitions []*ir.Definition
}

type source struct {
	contents
	// imported is set when another file uses one of the functions or definitions.
	imported bool
}

func (e *Export) sources(roots []*ir.Sequence) []*source {
	p := e.Program
	var sources []*source
	byFile := map[*ir.File]*source{}
	of := func(file *ir.File) *source {
		if byFile[file] == nil {
			byFile[file] = &source{contents: contents{Source: file}}
			sources = append(sources, byFile[file])
		}
		return byFile[file]
	}
	used := map[*ir.Definition]bool{}
	noteUses := func(from *ir.File, names []ir.FreeName) {
		own := of(from)
		for _, name := range names {
			if d := p.Links[name.Use]; d != nil {
				used[d] = true
				of(d.File).imported = of(d.File).imported || of(d.File) != own
			}
		}
	}
	for _, seq := range p.Sequences {
		noteUses(seq.File, seq.FreeNames())
	}
	for _, d := range p.Links.Definitions(p.Sequences...) {
		noteUses(d.File, d.FreeNames())
	}
	isTest := map[*ir.Sequence]bool{}
	for _, root := range roots {
		isTest[root] = !root.Helper
	}
	for _, s := range sources {
		s.definitions = slices.DeleteFunc(slices.Clone(s.Source.Definitions), func(d *ir.Definition) bool { return !used[d] })
		for _, seq := range s.Source.Sequences {
			if isTest[seq] {
				s.Tests = append(s.Tests, seq)
			}
			if e.isFunction(seq) {
				s.functions = append(s.functions, seq)
			}
			calledFromElsewhere := slices.ContainsFunc(p.callers[seq], func(site callSite) bool { return site.from.File != seq.File })
			s.imported = s.imported || calledFromElsewhere || seq == e.Before
		}
	}
	return sources
}

// isFunction reports whether a block's steps stand in a function of their own.
func (e *Export) isFunction(seq *ir.Sequence) bool {
	return e.Program.IsCalled(seq) || e.Program.isRoot[seq] && seq.Helper || seq == e.Before
}

// add makes a module, which is named after its one block, or else after its source.
func (e *Export) add(held contents, ending string) {
	blocks := held.Tests
	if len(blocks) == 0 {
		blocks = held.functions
	}
	if len(blocks)+len(held.definitions) == 0 {
		return
	}
	name := fileio.Stem(held.Source.Source.Path)
	if len(blocks) == 1 && !blocks[0].Imported() && !fileio.IsJSON(held.Source.Source.Path) {
		name = blocks[0].Name.Text
	}
	m := e.NewModule(e.Place(held.Source, name, ending))
	m.contents = held
	for _, seq := range held.functions {
		e.home[seq] = m
		m.FunctionName(seq)
	}
	for _, d := range held.definitions {
		e.home[d] = m
		m.definitionName(d)
	}
	e.Modules = append(e.Modules, m)
}

// Files writes the modules. With an error among the diagnostics, it gives no files.
func (e *Export) Files() (files []File, found []diag.Diagnostic) {
	for _, m := range e.Modules {
		m.writeContents()
		for _, refusal := range m.refusals {
			found = append(found, e.diagnostic(refusal))
		}
	}
	if diag.HasErrors(found) {
		return nil, found
	}
	for _, m := range e.Modules {
		files = append(files, File{m.path, m.header() + m.Text(), slices.Concat(m.Tests, m.functions)})
	}
	return files, found
}

// refusal is a step or a declaration that has no equivalent.
type refusal struct {
	source *diag.Source
	span   diag.Span
	// why names the step, and says what is lacking.
	why string
}

// codeNoEquivalent is the code of a step that cannot be exported.
const codeNoEquivalent diag.Code = "no-equivalent"

func (e *Export) diagnostic(r refusal) diag.Diagnostic {
	d := diag.Diagnostic{
		Source: r.source, Span: r.span, Severity: diag.Error, Code: codeNoEquivalent,
		Message: "cannot export to " + e.Dialect.Table.Library + ": " + r.why,
		Advice:  "Change the step, or pass --partial to write code that throws in its place.",
	}
	if e.Partial {
		d.Severity, d.Advice = diag.Warning, "The exported test throws here."
	}
	return d
}
