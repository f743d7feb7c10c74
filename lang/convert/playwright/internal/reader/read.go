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
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/diag"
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
}

// Read converts specs, following their relative imports.
func Read(sources []*diag.Source, registry *schema.Registry) *Result {
	r := &reader{
		registry: registry, typer: check.NewTyper(nil), definitions: map[ast.Node]*definition{},
		modules: map[string]*module{}, config: &config{}, facts: map[ir.Expr]*fact{}, owners: map[string]any{},
		helpers: map[string]*helper{}, unneeded: map[ir.Step]bool{}, copies: map[*ir.Let]*ir.Var{},
		alwaysHelper: map[ast.Node]bool{}, seen: map[ast.Node]bool{}, misses: map[ir.Step]*miss{},
		savers: map[string]*ir.Sequence{},
	}
	result, files := &Result{}, map[*module]*ir.File{}
	settings := map[*diag.Source]string{}
	for _, src := range saversFirst(sources) {
		m, sequences, failure := r.spec(src)
		if failure != nil {
			result.Diagnostics = append(result.Diagnostics, diag.Diagnostic{
				Source: src, Span: failure.Span, Severity: diag.Error, Code: CodeSyntax,
				Message: "cannot parse this file: " + failure.Message,
			})
			continue
		}
		if len(sequences) > 0 {
			files[m] = &ir.File{Source: src, Sequences: sequences}
			result.Files = append(result.Files, files[m])
			settings[src] = r.settings(!m.exported)
			missing := slices.DeleteFunc(slices.Clone(jsgen.GuardNames), func(guard string) bool {
				return slices.Contains(m.guards, guard)
			})
			result.MissingGuards = slices.Compact(slices.Sorted(slices.Values(append(result.MissingGuards, missing...))))
		}
	}
	// A project that only signs in may lack settings that the others have.
	for _, src := range sources {
		if len(settings[src]) > len(result.Settings) {
			result.Settings = settings[src]
		}
	}
	r.count(result)
	r.addHelpers(result, files)
	r.addDefinitions(result, files)
	r.addGivens()
	result.Diagnostics = append(result.Diagnostics, r.warnings...)
	return result
}

func (r *reader) spec(src *diag.Source) (*module, []*ir.Sequence, *script.Error) {
	r.position, r.test, r.work = position{scope: &scope{module: &module{}}}, newTestState(&ir.Sequence{}, nil), 0
	r.config = r.readConfig(src.Path)
	var tests []*test
	r.group = &group{hooks: map[string][]*test{}, tests: &tests}
	m, failure := r.load(src, true)
	if failure != nil {
		return nil, nil, failure
	}
	return m, r.sequences(tests), nil
}

func blocksOf(seq *ir.Sequence) [][]ir.Step {
	blocks := [][]ir.Step{seq.Steps, seq.Teardown}
	for _, name := range seq.Calls() {
		blocks = append(blocks, []ir.Step{&ir.Run{Name: name}})
	}
	return blocks
}

// count warns of each statement that was missed. Those inside it count as missed too.
func (r *reader) count(result *Result) {
	missed, warned := map[ast.Node]bool{}, map[ast.Node]bool{}
	for _, file := range result.Files {
		for _, seq := range file.Sequences {
			r.allSteps(func(step ir.Step) {
				m := r.misses[step]
				if m == nil || warned[m.node] {
					return
				}
				warned[m.node] = true
				r.warn(m.script.Source, m.script.Span(m.node), "this statement became a `fail` step: "+m.why,
					"Write its steps by hand. The code stands above the `fail`, as a comment.")
				script.Walk(m.node, func(node ast.Node) bool {
					if isCounted(node) {
						r.seen[node], missed[node] = true, true
					}
					return true
				})
			}, blocksOf(seq)...)
		}
	}
	result.Total, result.Converted = len(r.seen), len(r.seen)-len(missed)
}

// addHelpers puts the helpers that are called in the files of their modules, and gives every block its final name.
func (r *reader) addHelpers(result *Result, files map[*module]*ir.File) {
	taken, names := map[string]bool{}, map[string]string{}
	var queue []*ir.Sequence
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
