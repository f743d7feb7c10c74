package playwright_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"seq/lang/convert/playwright"
	"seq/lang/diag"
	"seq/lang/internal/seqgen"
	"seq/lang/ir"
	"seq/lang/workspace"
	"seq/stdlib"
)

func parse(t *testing.T, text string) *ir.File {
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

// writeExport exports into a folder, and gives the specs.
func writeExport(t *testing.T, folder string, resolver ir.Resolver, roots []*ir.Sequence) (specs []*diag.Source) {
	t.Helper()
	files, refusals := playwright.Export(roots, playwright.ExportOptions{Resolver: resolver})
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

// canonical sorts blocks and named arguments, whose order is a matter of spelling.
func canonical(t *testing.T, sequences []*ir.Sequence) []*ir.Sequence {
	t.Helper()
	sequences = parse(t, ir.Print(&ir.File{Sequences: sequences})).Sequences
	byName := func(a, b ir.Arg) int { return strings.Compare(a.Name.Text, b.Name.Text) }
	for _, seq := range sequences {
		for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
			slices.SortFunc(step.Info().Options, byName)
			if call, ok := step.(*ir.Call); ok {
				slices.SortFunc(call.Args, byName)
			}
		}
	}
	slices.SortFunc(sequences, func(a, b *ir.Sequence) int { return strings.Compare(a.Name.Text, b.Name.Text) })
	return sequences
}

func checkRoundTrip(t *testing.T, resolver ir.Resolver, roots []*ir.Sequence) {
	t.Helper()
	specs := writeExport(t, t.TempDir(), resolver, roots)
	back := playwright.Import(specs, stdlib.Schemas())
	for _, d := range back.Diagnostics {
		t.Errorf("%s: %s", d.Source.Slice(d.Span), d.Message)
	}
	var got []*ir.Sequence
	for _, file := range back.Files {
		got = append(got, file.Sequences...)
	}
	want, got := canonical(t, ir.Reachable(resolver, roots...)), canonical(t, got)
	if seqgen.Diff(want, got, "Duration") != "" {
		t.Error(seqgen.Diff(ir.Print(&ir.File{Sequences: want}), ir.Print(&ir.File{Sequences: got})))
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
