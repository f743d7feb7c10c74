package syntax

import (
	"testing"

	"seq/lang/diag"
)

func TestLinesOfOneShapeKeepTheirOwnTokens(t *testing.T) {
	src := diag.NewSource("", "click button(\"Save\")\nhover link(\"Help\")\nforEach a in b max c {}\n"+
		"forEach a in b where c {}\nforEach a in b d c {}")
	tree, found := ParseSteps(src)
	for i, want := range []string{`button("Save")`, `link("Help")`} {
		if got := src.Slice(SpanOf(tree.Statements[i].Line.Step.Args[0].Value.First.Tokens...)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	// These three differ only in a word that the grammar names.
	if tree.Statements[2].Line.ForEach.Max == nil || tree.Statements[3].Line.ForEach.Where == nil || len(found) != 1 {
		t.Errorf("one loop was read as another: %v", found)
	}
}
