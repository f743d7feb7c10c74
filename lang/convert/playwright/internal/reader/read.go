package reader

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/check"
	"seq/lang/convert/internal/jsgen"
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
	r := &reader{
		registry: registry, typer: check.NewTyper(nil), definitions: map[ast.Node]*definition{},
		modules: map[string]*module{}, config: &config{}, facts: map[ir.Expr]*fact{}, owners: map[string]any{},
		helpers: map[string]*helper{}, unneeded: map[ir.Step]bool{}, copies: map[*ir.Let]*ir.Var{},
		alwaysHelper: map[ast.Node]bool{}, seen: map[ast.Node]bool{}, misses: map[ir.Step]*miss{},
		savers: map[string]*ir.Sequence{}, matchers: map[string]value{}, contexts: map[*ir.Sequence][]string{},
		unusedKeys: map[string]bool{}, usedOptions: map[string]bool{},
	}
	sources = r.withoutConfigs(sources)
	result, files := &Result{}, map[*module]*ir.File{}
	var configs []*config
	ofExport := true
	for _, src := range saversFirst(sources) {
		m := r.spec(src, result, files)
		if m == nil || files[m] == nil {
			continue
		}
		configs, ofExport = append(configs, r.config), ofExport && m.exported
		missing := slices.DeleteFunc(slices.Clone(jsgen.GuardNames), func(guard string) bool { return slices.Contains(m.guards, guard) })
		result.MissingGuards = slices.Compact(slices.Sorted(slices.Values(append(result.MissingGuards, missing...))))
	}
	// A project that only signs in may lack settings that the others have.
	for _, c := range configs {
		if settings := r.settings(c, ofExport); len(settings) > len(result.Settings) {
			result.Settings = settings
		}
		if c.exported == nil {
			r.leftOut(c)
		}
	}
	r.count(result)
	r.addHelpers(result, files)
	r.addDefinitions(result, files)
	r.addNamedLocators(result, files)
	r.addGivens()
	if around := r.suite.helper(); around != nil {
		around.File = slices.Concat(r.suite.before, r.suite.after)[0].File
		around.File.Sequences = append(around.File.Sequences, around)
	}
	result.Diagnostics, result.Notes, result.Places = append(result.Diagnostics, r.warnings...), r.configNotes(configs), r.places
	return result
}

// withoutConfigs notes the configs among the sources, and gives the others.
func (r *reader) withoutConfigs(sources []*diag.Source) (specs []*diag.Source) {
	for _, src := range sources {
		if IsConfig(src) {
			r.givenConfigs = append(r.givenConfigs, fileio.Absolute(src.Path))
		} else {
			specs, r.sources = append(specs, src), append(r.sources, fileio.Absolute(src.Path))
		}
	}
	// Playwright takes this one unless it is told another.
	isUsual := func(path string) bool { return fileio.Stem(path) == "playwright.config" }
	if slices.ContainsFunc(r.givenConfigs, isUsual) {
		r.givenConfigs = slices.DeleteFunc(r.givenConfigs, func(path string) bool { return !isUsual(path) })
	}
	return specs
}

// spec adds the sequences of one to the files. It gives nil if it cannot be parsed.
func (r *reader) spec(src *diag.Source, result *Result, files map[*module]*ir.File) *module {
	r.position, r.test, r.work = position{scope: &scope{module: &module{}}}, newTestState(&ir.Sequence{}, nil), 0
	r.config = r.readConfig(src.Path)
	for _, h := range r.globalSetUp(r.config) {
		file := fileOf(h.module, result, files)
		file.Sequences = append(file.Sequences, h.sequence)
	}
	var tests []*test
	r.group = &group{hooks: map[string][]*test{}, tests: &tests}
	m, failure := r.load(src, true)
	if failure != nil {
		result.Diagnostics = append(result.Diagnostics, diag.Diagnostic{
			Source: src, Span: failure.Span, Severity: diag.Error, Code: CodeSyntax, Message: "cannot parse this file: " + failure.Message,
		})
		return nil
	}
	for _, seq := range r.sequences(tests) {
		file := fileOf(m, result, files)
		file.Sequences = append(file.Sequences, seq)
		r.suite.add(r, seq, r.purposeOf(r.config))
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

// addHelpers puts the helpers that are called in the files of their modules, and gives every block its final name.
func (r *reader) addHelpers(result *Result, files map[*module]*ir.File) {
	taken, names := map[string]bool{}, map[string]string{}
	var queue []*ir.Sequence
	r.tellApart(result.Files)
	for _, file := range result.Files {
		for _, seq := range file.Sequences {
			if own := r.ownFunction(seq); own != nil {
				names[own.sequence.Name.Text] = seq.Name.Text
				seq.Steps, seq.Teardown, seq.TeardownRequired = own.sequence.Steps, own.sequence.Teardown, own.sequence.TeardownRequired
			}
			seq.Name.Text = freeName(taken, seq.Name.Text)
			queue = append(queue, seq)
		}
	}
	if r.before != nil {
		taken[strings.ToLower(r.before.name)], names[r.before.sequence.Name.Text] = true, r.before.name
		queue = append(queue, r.before.sequence)
	}
	for i := 0; i < len(queue); i++ {
		for _, called := range queue[i].Calls() {
			if h := r.helpers[called.Text]; names[called.Text] == "" {
				names[called.Text] = freeName(taken, h.name)
				queue = append(queue, h.sequence)
			}
		}
	}
	r.placeHelpers(result, files, names, queue)
	for _, seq := range queue {
		renameCalls(seq, names)
	}
}

// tellApart puts the title of a group, or the name of the file, before the names that several sequences have.
func (r *reader) tellApart(files []*ir.File) {
	for changed := true; changed; {
		namesakes := map[string][]*ir.Sequence{}
		for _, file := range files {
			for _, seq := range file.Sequences {
				namesakes[strings.ToLower(seq.Name.Text)] = append(namesakes[strings.ToLower(seq.Name.Text)], seq)
			}
		}
		changed = false
		for _, all := range namesakes {
			innermost := func(seq *ir.Sequence) string {
				return strings.Join(r.contexts[seq][max(len(r.contexts[seq])-1, 0):], "")
			}
			differ := slices.ContainsFunc(all, func(seq *ir.Sequence) bool { return innermost(seq) != innermost(all[0]) })
			for _, seq := range all {
				if len(all) == 1 || len(r.contexts[seq]) == 0 {
					continue
				}
				if prefix := shortName(tagInTitle.ReplaceAllString(innermost(seq), "")); differ && prefix != "" {
					seq.Name.Text = prefix + "-" + seq.Name.Text
				}
				r.contexts[seq], changed = r.contexts[seq][:len(r.contexts[seq])-1], true
			}
		}
	}
}

// ownFunction gives the function that holds the steps of an exported sequence which is also called.
func (r *reader) ownFunction(seq *ir.Sequence) *helper {
	if len(seq.Steps) != 1 {
		return nil
	}
	if run, ok := seq.Steps[0].(*ir.Run); ok {
		if h := r.helpers[run.Name.Text]; !h.sequence.Helper && h.name == seq.Name.Text {
			return h
		}
	}
	return nil
}

func (r *reader) placeHelpers(result *Result, files map[*module]*ir.File, names map[string]string, used []*ir.Sequence) {
	helpers := slices.SortedFunc(maps.Values(r.helpers), func(a, b *helper) int {
		return cmp.Or(cmp.Compare(a.module.script.Source.Path, b.module.script.Source.Path), int(a.node.Idx0()-b.node.Idx0()),
			cmp.Compare(names[a.sequence.Name.Text], names[b.sequence.Name.Text]))
	})
	for _, h := range helpers {
		if !slices.Contains(used, h.sequence) {
			continue
		}
		file := fileOf(h.module, result, files)
		src := h.module.script.Source
		if !h.sequence.Helper && !h.module.isSpec && !strings.HasPrefix(filepath.Base(filepath.Dir(src.Path)), "_") {
			// A sequence that is only called must stay out of the suite.
			file.Source = diag.NewSource(filepath.Join(filepath.Dir(src.Path), "_called", filepath.Base(src.Path)), src.Text)
		}
		h.sequence.Name.Text = names[h.sequence.Name.Text]
		file.Sequences = append(file.Sequences, h.sequence)
	}
	for _, file := range result.Files {
		for _, seq := range file.Sequences {
			seq.File = file
		}
	}
}

// fileOf gives the file that a module becomes.
func fileOf(m *module, result *Result, files map[*module]*ir.File) *ir.File {
	if files[m] == nil {
		files[m] = &ir.File{Source: m.script.Source}
		result.Files = append(result.Files, files[m])
	}
	return files[m]
}

func (r *reader) addDefinitions(result *Result, files map[*module]*ir.File) {
	inOrder := func(a, b *definition) int {
		return cmp.Or(cmp.Compare(a.module.script.Source.Path, b.module.script.Source.Path), int(a.node.Idx0()-b.node.Idx0()))
	}
	for _, d := range slices.SortedFunc(maps.Values(r.definitions), inOrder) {
		d.File = fileOf(d.module, result, files)
		d.File.Definitions = append(d.File.Definitions, d.Definition)
	}
}

func freeName(taken map[string]bool, base string) string {
	name := base
	for i := 2; taken[strings.ToLower(name)]; i++ {
		name = base + "-" + strconv.Itoa(i)
	}
	taken[strings.ToLower(name)] = true
	return name
}

func renameCalls(seq *ir.Sequence, names map[string]string) {
	for _, given := range jsgen.Givens(seq) {
		given.Name.Text = names[given.Name.Text]
	}
	for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
		switch step := step.(type) {
		case *ir.Run:
			step.Name.Text = names[step.Name.Text]
		case *ir.Call:
			if name := jsgen.NamedHelper(step); name != nil {
				name.Value = names[name.Value.(string)]
			}
		}
	}
}
