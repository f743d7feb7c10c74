package puppeteer

import (
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/diag"
	"seq/lang/internal/seqgen"
	"seq/lang/ir"
	"seq/stdlib"
)

func TestEveryActionHasARowOrARefusal(t *testing.T) {
	for _, tool := range stdlib.Schemas().Tools() {
		for _, action := range tool.Actions {
			if refusalOf(action) == "" && !slices.ContainsFunc(rows, func(r row) bool { return r.action == action.FullName() }) {
				t.Errorf("%s has neither", action.FullName())
			}
		}
	}
}

func TestRowsNameWhatExists(t *testing.T) {
	exported := jsgen.Exports(supportSource() + jsgen.Values)
	for _, r := range rows {
		if stdlib.Schemas().Verb(r.action) == nil {
			t.Errorf("there is no action %s", r.action)
		}
		if r.call != "" && !strings.HasPrefix(r.call, "page.") && !slices.Contains(exported, r.call) {
			t.Errorf("the support file lacks %s", r.call)
		}
	}
}

func TestGeneratedProgramsBecomeValidJavaScript(t *testing.T) {
	for seed := range uint64(200) {
		generate := seqgen.Program
		if seed%2 == 1 {
			generate = seqgen.WildProgram
		}
		file, _ := ir.Parse(diag.NewSource("case.seq", ir.Print(generate(seed, stdlib.Schemas()))), stdlib.Schemas())
		files, _ := Export(file.Sequences[:1], Options{Resolver: ir.OwnFile{}, Partial: true, Place: func(_ []*ir.Sequence, ending string) string { return "case" + ending }})
		if found := api.Transform(files[0].Text, api.TransformOptions{Format: api.FormatESModule}).Errors; len(found) > 0 {
			t.Fatalf("seed %d: %s in: %s", seed, found[0].Text, found[0].Location.LineText)
		}
	}
}
