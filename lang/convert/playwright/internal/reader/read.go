package reader

import (
	"cmp"
	"maps"
	"slices"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/output"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Result is what some specs become.
type Result struct {
	// Files holds one file for each spec, and one for each module that gave helpers. Their Source is that code.
	Files       []*ir.File
	Diagnostics []diag.Diagnostic
	// Settings is the text of a seq.toml under which the sequences give the specs' verdicts. It may be empty.
	Settings string
	// MissingGuards lists the guards of seq that some spec does not have.
	MissingGuards []string
	// Total counts the statements of the tests and of all that they call, each once, and Converted those that were read.
	Converted, Total int
	Tests            []Test
	// Misses has the one that fails the most tests first.
	Misses []*Miss
	// Notes say what else the user should know.
	Notes []string
	// Places lists the absolute paths that the files and the settings mention, with slashes.
	Places []string
}

// Read converts specs, following their relative imports.
func Read(sources []*diag.Source, registry *schema.Registry) *Result {
	r := newReader(registry)
	sources = r.withoutConfigs(sources)
	result := &Result{}
	var configs []*config
	ofExport := true
	for _, src := range saversFirst(sources) {
		m := r.spec(src, result)
		if m == nil {
			continue
		}
		configs, ofExport = append(configs, r.config), ofExport && m.exported
		missing := slices.DeleteFunc(slices.Clone(jsgen.GuardNames), func(guard string) bool { return slices.Contains(m.guards, guard) })
		result.MissingGuards = slices.Compact(slices.Sorted(slices.Values(append(result.MissingGuards, missing...))))
	}
	// A project that only signs in may lack settings that the others have.
	for _, c := range configs {
		if settings := r.configs.settings(c, ofExport); len(settings) > len(result.Settings) {
			result.Settings = settings
		}
		if c.exported == nil {
			r.configs.leftOut(c)
		}
	}
	r.count(result)
	result.Files = r.program().Files()
	r.fixtures.addGivens()
	if around := r.around.helper(); around != nil {
		around.File = slices.Concat(r.around.before, r.around.after)[0].File
		around.File.Sequences = append(around.File.Sequences, around)
	}
	result.Diagnostics, result.Notes, result.Places = append(result.Diagnostics, r.warnings...), r.configs.configNotes(configs), r.places
	return result
}

// withoutConfigs notes the configs among the sources, and gives the others.
func (r *suiteReader) withoutConfigs(sources []*diag.Source) (specs []*diag.Source) {
	for _, src := range sources {
		if IsConfig(src) {
			r.configs.givenConfigs = append(r.configs.givenConfigs, fileio.Absolute(src.Path))
		} else {
			specs, r.configs.sources = append(specs, src), append(r.configs.sources, fileio.Absolute(src.Path))
		}
	}
	// Playwright takes this one unless it is told another.
	isUsual := func(path string) bool { return fileio.Stem(path) == "playwright.config" }
	if slices.ContainsFunc(r.configs.givenConfigs, isUsual) {
		r.configs.givenConfigs = slices.DeleteFunc(r.configs.givenConfigs, func(path string) bool { return !isUsual(path) })
	}
	return specs
}

// spec reads the tests of one. It gives nil if it has none, or cannot be parsed.
func (r *suiteReader) spec(src *diag.Source, result *Result) *module {
	r.position, r.test, r.work = position{scope: &scope{module: &module{}}}, newTestState(&ir.Sequence{}, nil), 0
	r.config = r.configs.readConfig(src.Path)
	for _, h := range r.globalSetUp(r.config) {
		r.addRoot(h.sequence, h.module)
	}
	var tests []*test
	r.group = &group{hooks: map[string][]*test{}, tests: &tests}
	m, failure := r.loader.load(src, true)
	if failure != nil {
		result.Diagnostics = append(result.Diagnostics, diag.Diagnostic{
			Source: src, Span: failure.Span, Severity: diag.Error, Code: CodeSyntax, Message: "cannot parse this file: " + failure.Message,
		})
		return nil
	}
	if len(tests) == 0 {
		return nil
	}
	for _, seq := range r.sequences(tests) {
		r.addRoot(seq, m)
		r.around.add(r, seq, r.configs.purposeOf(r.config))
	}
	return m
}

func blocksOf(seq *ir.Sequence) [][]ir.Step {
	blocks := [][]ir.Step{seq.Steps, seq.Teardown}
	for _, name := range seq.Calls() {
		blocks = append(blocks, []ir.Step{&ir.Run{Name: name}})
	}
	return blocks
}

func (r *suiteReader) addRoot(seq *ir.Sequence, m *module) {
	r.roots = append(r.roots, &output.Block{
		Sequence: seq, Source: m.script.Source, Wanted: seq.Name.Text, Groups: r.groups[seq], Verbatim: m.exported,
	})
}

// program gathers all that was read.
func (r *suiteReader) program() *output.Program {
	p := &output.Program{
		Registry: r.registry, Roots: r.roots, Helpers: map[string]*output.Block{}, Unnumbered: r.unnumbered, Terms: r.definitions.terms,
		Uses: r.definitions.uses, Scripts: r.definitions.scripts,
		Constants: func(e ir.Expr) *output.Constant { return r.fact(e).constant },
	}
	for number, h := range r.numbered {
		p.Helpers[number] = &output.Block{
			Sequence: h.sequence, Source: h.module.script.Source, Offset: int(h.node.Idx0()), Wanted: h.name, Function: h.node,
			Class: h.class, Omitted: h.omitted, Nullable: h.nullable, Verbatim: h.module.exported,
		}
	}
	if r.configs.before != nil {
		p.Roots = append(p.Roots, p.Helpers[r.configs.before.sequence.Name.Text])
	}
	inOrder := func(a, b *definition) int {
		return cmp.Or(cmp.Compare(a.module.script.Source.Path, b.module.script.Source.Path), int(a.node.Idx0()-b.node.Idx0()))
	}
	for _, d := range slices.SortedFunc(maps.Values(r.exports.exportedDefinitions), inOrder) {
		p.Definitions = append(p.Definitions, &output.Definition{Definition: d.Definition, Source: d.module.script.Source, Verbatim: true})
	}
	for _, d := range r.definitions.namedLocators {
		p.Definitions = append(p.Definitions, &output.Definition{Definition: d.Definition, Source: d.module.script.Source})
	}
	return p
}
