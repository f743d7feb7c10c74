package puppeteer

import (
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/internal/steptable/steptabletest"
	"seq/lang/diag"
	"seq/lang/internal/seqgen"
	"seq/lang/ir"
	"seq/stdlib"
)

func TestTheTableIsWhole(t *testing.T) {
	for _, fault := range steptabletest.Faults(steps, stdlib.Schemas(), jsgen.ReservedNames(supportText())) {
		t.Error(fault)
	}
	// esbuild refuses a name that two parts declare.
	if found := api.Transform(supportText(), api.TransformOptions{Format: api.FormatESModule}).Errors; len(found) > 0 {
		t.Errorf("%s in: %s", found[0].Text, found[0].Location.LineText)
	}
}

func TestGeneratedProgramsBecomeValidJavaScript(t *testing.T) {
	for seed := range uint64(200) {
		generate := seqgen.Program
		if seed%2 == 1 {
			generate = seqgen.WildProgram
		}
		file, _ := ir.Parse(diag.NewSource("case.seq", ir.Print(generate(seed, stdlib.Schemas()))), stdlib.Schemas())
		place := func(_ *ir.File, _, ending string) string { return "case" + ending }
		files, _ := Export(file.Sequences[:1], jsgen.Options{Resolver: ir.OwnFile{}, Partial: true, Place: place})
		if found := api.Transform(files[0].Text, api.TransformOptions{Format: api.FormatESModule}).Errors; len(found) > 0 {
			t.Fatalf("seed %d: %s in: %s", seed, found[0].Text, found[0].Location.LineText)
		}
	}
}
