package playwright_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"seq/lang/convert"
	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/internal/seqgen"
	"seq/lang/ir"
	"seq/lang/workspace"
	"seq/stdlib"
)

func parse(t testing.TB, text string) *ir.File {
	t.Helper()
	file, problems := ir.Parse(diag.NewSource("flow.seq", text), stdlib.Schemas())
	if diag.HasErrors(problems) {
		t.Fatalf("%s in\n%s", problems[0].Message, text)
	}
	return file
}

func suiteOf(file *ir.File) []*ir.Sequence {
	return slices.DeleteFunc(slices.Clone(file.Sequences), func(seq *ir.Sequence) bool { return seq.Helper })
}

// options gives each file of an export a name of its own, in one folder.
func options(resolver ir.Resolver) jsgen.Options {
	taken := map[string]bool{}
	return jsgen.Options{Resolver: resolver, Place: func(_ *ir.File, name, ending string) string {
		name = fileio.SafeName(name)
		for taken[name+ending] {
			name += "-again"
		}
		taken[name+ending] = true
		return name + ending
	}}
}

// writeExport exports into a folder, and gives the specs.
func writeExport(t *testing.T, folder string, resolver ir.Resolver, roots []*ir.Sequence) (specs []*diag.Source) {
	t.Helper()
	files, refusals := playwright.Export(roots, options(resolver))
	if len(refusals) > 0 {
		t.Fatalf("refused: %s", refusals[0].Message)
	}
	for _, file := range files {
		path := filepath.Join(folder, file.Path)
		write(t, path, file.Text)
		if strings.HasSuffix(path, ".spec.ts") {
			specs = append(specs, diag.NewSource(path, file.Text))
		}
	}
	return specs
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// canonical prints sequences and definitions without what is a matter of spelling:
// the order of blocks and of named arguments, the names of a definition's arguments, and the units of numbers.
func canonical(t *testing.T, sequences []*ir.Sequence, definitions []*ir.Definition) string {
	t.Helper()
	file := parse(t, ir.Print(&ir.File{Sequences: sequences, Definitions: definitions}))
	byName := func(a, b ir.Arg) int { return strings.Compare(a.Name.Text, b.Name.Text) }
	respell := func(e ir.Expr) bool {
		if literal, ok := e.(*ir.Literal); ok {
			literal.Duration = false
		}
		if call, ok := e.(*ir.Apply); ok && call.Receiver == nil && file.Defined(call.Name.Text) != nil {
			for i, value := range file.Defined(call.Name.Text).Arguments(call.Args) {
				call.Args[i] = ir.Arg{Positional: true, Value: value}
			}
		}
		return true
	}
	for _, seq := range file.Sequences {
		for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
			slices.SortFunc(step.Info().Options, byName)
			if call, ok := step.(*ir.Call); ok {
				named := slices.IndexFunc(append(slices.Clip(call.Args), ir.Arg{}), func(arg ir.Arg) bool { return !arg.Positional })
				slices.SortFunc(call.Args[named:], byName)
			}
		}
		for _, e := range seq.Exprs() {
			ir.Inspect(e, respell)
		}
	}
	for _, definition := range file.Definitions {
		ir.Inspect(definition.Value, respell)
	}
	slices.SortFunc(file.Sequences, func(a, b *ir.Sequence) int { return strings.Compare(a.Name.Text, b.Name.Text) })
	slices.SortFunc(file.Definitions, func(a, b *ir.Definition) int { return strings.Compare(a.Name.Text, b.Name.Text) })
	return ir.Print(file)
}

func checkRoundTrip(t *testing.T, resolver ir.Resolver, roots []*ir.Sequence) {
	t.Helper()
	specs := writeExport(t, t.TempDir(), resolver, roots)
	back := playwright.Import(specs, stdlib.Schemas())
	for _, d := range back.Diagnostics {
		t.Errorf("%s: %s", d.Source.Slice(d.Span), d.Message)
	}
	var got ir.File
	for _, file := range back.Files {
		got.Sequences, got.Definitions = append(got.Sequences, file.Sequences...), append(got.Definitions, file.Definitions...)
	}
	all := ir.Reachable(resolver, roots...)
	want := canonical(t, all, ir.Link(resolver, all...).Definitions(all...))
	if diff := seqgen.Diff(want, canonical(t, got.Sequences, got.Definitions)); diff != "" {
		t.Error(diff)
	}
}

func generated(t *testing.T, seed uint64) []*ir.Sequence {
	t.Helper()
	return suiteOf(parse(t, ir.Print(seqgen.Program(seed, stdlib.Schemas()))))
}

func TestGeneratedProgramsComeBackTheSame(t *testing.T) {
	for seed := range uint64(200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			checkRoundTrip(t, ir.OwnFile{}, generated(t, seed))
		})
	}
}

func TestWrittenProgramsComeBackTheSame(t *testing.T) {
	for _, folder := range []string{"../../../examples", "../../../testdata/language", "testdata/export"} {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			loader, roots := load(t, folder)
			checkRoundTrip(t, loader, roots)
		})
	}
}

func load(t *testing.T, paths ...string) (*workspace.Loader, []*ir.Sequence) {
	t.Helper()
	loader := workspace.NewLoader(stdlib.Schemas())
	selection, err := loader.Select(paths)
	if err != nil {
		t.Fatal(err)
	}
	return loader, selection.Sequences()
}

// The specs under testdata/released are as the first release exported them.
func TestReleasedExportsImportWhole(t *testing.T) {
	out := t.TempDir()
	plan := must(convert.Import([]string{"testdata/released"}, out, stdlib.Schemas()))
	save(t, plan, out)
	if plan.Converted != plan.Total {
		t.Errorf("converted %d of %d statements", plan.Converted, plan.Total)
	}
	loader := workspace.NewLoader(stdlib.Schemas())
	selection := must(loader.Select([]string{out}))
	for _, d := range loader.Errors(selection) {
		t.Errorf("%s: %s", d.Source.Slice(d.Span), d.Message)
	}
	if got := len(selection.Sequences()); got != 15 {
		t.Errorf("got %d sequences", got)
	}
	if guards := selection.Files[0].Workspace.Config.Guards; guards.ErrorPage != "warn" || guards.NearMiss != "warn" {
		t.Errorf("they were written under no guard, and have %+v", guards)
	}
}
