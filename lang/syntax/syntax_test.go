package syntax

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"seq/lang/diag"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// A case is its input, this line, and the output that is expected.
const divider = "=>\n"

func cases(tb testing.TB, name string) *txtar.Archive {
	tb.Helper()
	archive, err := txtar.ParseFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return archive
}

func golden(t *testing.T, name string, output func(t *testing.T, input string) string) {
	t.Helper()
	archive := cases(t, name)
	for i, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			input, want, _ := strings.Cut(string(file.Data), divider)
			got := output(t, input)
			archive.Files[i].Data = []byte(input + divider + got)
			if diff := cmp.Diff(want, got); diff != "" && !*update {
				t.Error(diff)
			}
		})
	}
	if *update {
		if err := os.WriteFile("testdata/"+name, txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// report lists the mistakes of a file, each with its line as its fix leaves it.
func report(t *testing.T, text string) string {
	t.Helper()
	var out strings.Builder
	src := diag.NewSource("", text)
	_, found := Parse(src)
	for _, d := range found {
		at := src.Position(d.Span.Start)
		fmt.Fprintf(&out, "%d:%d %s: %s\n", at.Line, at.Column, d.Code, d.Message)
		if text, applied := diag.ApplyFixes(src, []diag.Diagnostic{d}); applied > 0 {
			fixed := diag.NewSource("", text)
			fmt.Fprintf(&out, "  fix: %s\n", strings.TrimSpace(fixed.Slice(fixed.LineSpan(at.Line))))
			if _, left := Parse(fixed); len(left) != len(found)-1 {
				t.Errorf("after the fix for %v there is still %v", d, left)
			}
		}
	}
	return out.String()
}

// TestMistakes puts each line of a case, alone, between two correct ones.
func TestMistakes(t *testing.T) {
	golden(t, "mistakes.txtar", func(t *testing.T, input string) string {
		t.Helper()
		var out strings.Builder
		for line := range strings.Lines(input) {
			got := report(t, Example("reload\n"+line+`click "#next"`))
			if !strings.HasPrefix(got, "3:") || strings.Count(strings.ReplaceAll(got, "\n  fix", ""), "\n") != 1 {
				t.Errorf("want one mistake, on the line of %sgot:\n%s", line, got)
			}
			out.WriteString(strings.TrimPrefix(got, "3:"))
		}
		return out.String()
	})
}

func TestRecovery(t *testing.T) { golden(t, "recovery.txtar", report) }

func TestFormat(t *testing.T) {
	golden(t, "format.txtar", func(t *testing.T, input string) string {
		t.Helper()
		once, found := Format(diag.NewSource("", input))
		if len(found) > 0 {
			t.Fatal(found)
		}
		if twice, _ := Format(diag.NewSource("", once)); twice != once {
			t.Errorf("a second pass gives:\n%s", twice)
		}
		crlf := strings.NewReplacer("\n", "\r\n")
		if got, _ := Format(diag.NewSource("", crlf.Replace(input))); got != crlf.Replace(once) {
			t.Errorf("with CRLF: %q", got)
		}
		return once
	})
}

func TestLimits(t *testing.T) {
	nest := func(open, inside, closer string) func(int) string {
		return func(n int) string { return "log " + strings.Repeat(open, n) + inside + strings.Repeat(closer, n) }
	}
	for name, limit := range map[string]struct {
		text func(n int) string
		most int
	}{
		"parentheses": {nest("(", "1", ")"), MaxNesting},
		"lists":       {nest("[", "1", "]"), MaxNesting},
		"objects":     {nest("{a: ", "1", "}"), MaxNesting},
		"calls":       {nest("f(", "1", ")"), MaxNesting},
		"holes":       {nest(`"{{`, "1", `}}"`), MaxNesting},
		"not":         {nest("not ", "a", ""), MaxNesting},
		"minus":       {nest("-", "a", ""), MaxNesting},
		"of":          {nest("text of ", "a", ""), MaxNesting},
		"sums":        {nest("", "a", " + a"), MaxChain},
		"fields":      {nest("", "a", ".a"), MaxChain},
		"blocks":      {func(n int) string { return strings.Repeat("if a {\n", n) + strings.Repeat("}\n", n) }, MaxNesting},
		"else if":     {func(n int) string { return "if a {}" + strings.Repeat(" else if a {}", n-1) }, MaxChain},
	} {
		if _, found := Parse(diag.NewSource("", Example(limit.text(limit.most)))); len(found) > 0 {
			t.Errorf("%s at the limit: %v", name, found)
		}
		for _, n := range []int{limit.most + 1, 30_000} {
			if _, found := Parse(diag.NewSource("", Example(limit.text(n)))); len(found) != 1 || found[0].Code != codeTooDeep {
				t.Errorf("%d %s: %v", n, name, found)
			}
		}
	}
	openHoles := Example("eval js`" + strings.Repeat("{{a ", 100_000) + "`")
	if _, found := Parse(diag.NewSource("", openHoles)); len(found) != 1 || found[0].Code != codeTooDeep {
		t.Errorf("JavaScript of nothing but open holes: %v", found)
	}
	if _, found := Parse(diag.NewSource("", Example(strings.Repeat("goto /a\nreload;\n", 500)))); len(found) != maxDiagnostics {
		t.Errorf("got %d diagnostics, want %d", len(found), maxDiagnostics)
	}
}

func addSeeds(f *testing.F) {
	f.Helper()
	for _, name := range []string{"recovery.txtar", "format.txtar"} {
		for _, file := range cases(f, name).Files {
			input, _, _ := strings.Cut(string(file.Data), divider)
			f.Add(input)
		}
	}
	for _, file := range cases(f, "mistakes.txtar").Files {
		input, _, _ := strings.Cut(string(file.Data), divider)
		f.Add(Example(input))
	}
}

func FuzzTokens(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, token := range Tokens(diag.NewSource("", text)) {
			if token.Start < end || token.Text == "" || text[token.Start:token.End()] != token.Text {
				t.Fatalf("%+v is not the text after offset %d", token, end)
			}
			end = token.End()
		}
	})
}

func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		src := diag.NewSource("", text)
		_, inFile := Parse(src)
		_, inSteps := ParseSteps(src)
		_, _, inExpr := ParseExpr(src)
		for _, d := range append(append(inFile, inSteps...), inExpr...) {
			if d.Span.Start < 0 || d.Span.Start > d.Span.End || d.Span.End > len(text) || d.Code == "" {
				t.Fatalf("%+v is not inside the text", d)
			}
		}
	})
}

func FuzzFormat(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		once, found := Format(diag.NewSource("", text))
		if len(found) > 0 && once != text {
			t.Fatalf("a file with errors was changed to %q", once)
		}
		if twice, again := Format(diag.NewSource("", once)); twice != once || len(again) != len(found) {
			t.Fatalf("%q became %q, with %v", once, twice, again)
		}
	})
}
