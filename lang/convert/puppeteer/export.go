// Package puppeteer writes sequences as tests for `node --test` that drive Chrome through puppeteer-core.
package puppeteer

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/diag"
	"seq/lang/ir"
)

// Options says what an export needs to know beyond the sequences.
type Options struct {
	Resolver ir.Resolver
	// Place gives a new file its path, with slashes, from the blocks that it holds and its ending.
	Place func(blocks []*ir.Sequence, ending string) string
	// Partial turns a step that has no equivalent into code that throws, and its error into a warning.
	Partial bool
	// BaseURL, Params and AllowErrors are the workspace's settings.
	BaseURL     string
	Params      map[string]any
	AllowErrors bool
}

// File is one exported file.
type File struct {
	Path, Text string
	// Holds lists the blocks in it. The files that they upload belong beside it.
	Holds []*ir.Sequence
}

// Export writes a test file for each file that holds roots, a module for each file whose blocks other
// files call, and the support file. With an error among the diagnostics, it gives no files.
func Export(roots []*ir.Sequence, options Options) ([]File, []diag.Diagnostic) {
	e := &export{Options: options, program: jsgen.NewProgram(options.Resolver, roots), home: map[*ir.Sequence]*module{}}
	e.plan()
	var found []diag.Diagnostic
	supported := false
	for _, m := range e.modules {
		m.writeBlocks()
		for _, refusal := range m.Refusals {
			found = append(found, refusal.Diagnostic("Puppeteer", options.Partial))
		}
		supported = supported || len(m.Used) > 0
	}
	if diag.HasErrors(found) {
		return nil, found
	}
	var files []File
	for _, m := range e.modules {
		files = append(files, File{m.path, m.text(), slices.Concat(m.tests, m.functions)})
	}
	if supported {
		files = append(files, File{Path: SupportFile, Text: supportText()})
	}
	return files, found
}

type export struct {
	Options
	program *jsgen.Program
	modules []*module
	// home is the module that holds a block's function.
	home map[*ir.Sequence]*module
}

// plan gives each block its module. Importing a test file would run its tests, so what other files call goes elsewhere.
func (e *export) plan() {
	for _, source := range e.program.Sources() {
		if source.Lent || len(source.Tests) == 0 {
			e.add(".js", nil, source.Functions)
			source.Functions = nil
		}
		e.add(".test.js", source.Tests, source.Functions)
	}
}

func (e *export) add(ending string, tests, functions []*ir.Sequence) {
	if len(tests)+len(functions) == 0 {
		return
	}
	blocks := functions
	if len(tests) > 0 {
		blocks = tests
	}
	reserved := append(jsgen.Exports(supportSource()), "page", "assert")
	m := &module{File: jsgen.NewFile(e.program, false, reserved...), export: e, path: e.Place(blocks, ending), tests: tests, functions: functions}
	for _, s := range functions {
		e.home[s] = m
	}
	e.modules = append(e.modules, m)
}

// module is one file of tests, or of helpers.
type module struct {
	*jsgen.File
	*export
	path             string
	tests, functions []*ir.Sequence
	asserts          bool
}

func (m *module) writeBlocks() {
	for _, s := range m.functions {
		m.FunctionName(s)
	}
	if settings := m.settings(); len(settings) > 0 && len(m.tests) > 0 {
		m.Line(m.Support("configure", jsgen.Object(settings...)).Text, ";")
	}
	for _, s := range m.tests {
		m.Blank()
		m.writeTest(s)
	}
	for _, s := range m.functions {
		m.Blank()
		m.writeFunction(s)
	}
}

func (m *module) settings() []jsgen.Entry {
	var settings, params []jsgen.Entry
	if m.BaseURL != "" {
		settings = append(settings, jsgen.Entry{Key: "baseUrl", Value: jsgen.String(m.BaseURL)})
	}
	if m.AllowErrors {
		settings = append(settings, jsgen.Entry{Key: "allowErrors", Value: jsgen.Literal(true)})
	}
	for _, name := range slices.Sorted(maps.Keys(m.Params)) {
		if slices.ContainsFunc(m.tests, func(s *ir.Sequence) bool { return s.Param(name) != nil }) {
			data, _ := json.Marshal(m.Params[name])
			text, _ := m.Params[name].(string)
			params = append(params, jsgen.Entry{Key: name, Value: jsgen.String(cmp.Or(text, strings.Trim(string(data), `"`)))})
		}
	}
	if len(params) > 0 {
		settings = append(settings, jsgen.Entry{Key: "params", Value: jsgen.Object(params...)})
	}
	return settings
}

func (m *module) text() string {
	var head jsgen.Writer
	head.Comment("Exported by seq from " + filepath.Base(slices.Concat(m.tests, m.functions)[0].File.Source.Path) + ".")
	if m.asserts {
		head.Line("import assert from 'node:assert/strict';")
	}
	head.Import(slices.Collect(maps.Keys(m.Used)), m.pathTo(SupportFile))
	imported := map[*module][]string{}
	for _, s := range m.Called {
		theirs, ours := m.home[s].Names.Of(s, s.Name.Text), m.FunctionName(s)
		imported[m.home[s]] = append(imported[m.home[s]], strings.TrimSuffix(theirs+" as "+ours, " as "+theirs))
	}
	for _, other := range m.modules {
		if other != m {
			head.Import(imported[other], m.pathTo(other.path))
		}
	}
	return head.String() + "\n" + m.String()
}

// pathTo gives the specifier of another file of the export, which Node reads as a URL.
func (m *module) pathTo(other string) string {
	rel, _ := filepath.Rel(path.Dir(m.path), other)
	rel = strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F").Replace(filepath.ToSlash(rel))
	if strings.HasPrefix(rel, "../") {
		return rel
	}
	return "./" + rel
}
