package assist

import (
	"math/rand/v2"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"seq/lang/diag"
)

// TestEveryQuestionOnDamagedText cuts and copies pieces of a file at random, and asks everything there.
func TestEveryQuestionOnDamagedText(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/navigation.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p, random := newProject(t, archive), rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		file := archive.Files[random.IntN(len(archive.Files))]
		text, at := string(file.Data), 0
		for range 1 + random.IntN(3) {
			from := random.IntN(len(text))
			at = random.IntN(len(text))
			text = text[:at] + text[from:min(len(text), from+random.IntN(12))] + text[min(len(text), at+random.IntN(8)):]
		}
		v, _ := p.edit(file.Name, text)
		at = min(at+random.IntN(6), len(text))
		span, _ := v.Complete(at)
		if v.isSeq() && (!span.Contains(at) || span.End > len(text)) {
			t.Fatalf("completion at %d replaces %v in:\n%s", at, span, text)
		}
		v.Hover(at)
		v.Signature(at)
		v.Highlights(at)
		v.Words()
		v.Folds()
		v.Hints(diag.Span{End: len(text)})
		v.Actions(diag.Span{Start: at, End: min(at+random.IntN(60), len(text))})
		_, _ = v.Definition(t.Context(), at)
		_, _ = v.Rename(t.Context(), at, "renamed")
		p.edit(file.Name, string(file.Data))
	}
}
