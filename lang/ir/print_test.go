package ir_test

import (
	"slices"
	"strings"
	"testing"

	"seq/lang/diag"
	"seq/lang/internal/seqgen"
	"seq/lang/ir"
	"seq/lang/syntax"
	"seq/stdlib"
)

var tools = stdlib.Schemas()

func parse(t *testing.T, text string) *ir.File {
	t.Helper()
	file, found := ir.Parse(diag.NewSource("test.seq", text), tools)
	if diag.HasErrors(found) {
		t.Fatalf("%v\nin:\n%s", found, text)
	}
	return file
}

func format(t *testing.T, text string) string {
	t.Helper()
	formatted, found := syntax.Format(diag.NewSource("test.seq", text))
	if len(found) > 0 {
		t.Fatalf("%v\nin:\n%s", found, text)
	}
	return formatted
}

func programs(seed uint64) []*ir.File {
	return []*ir.File{seqgen.Program(seed, tools), seqgen.WildProgram(seed, tools)}
}

func TestPrintedProgramsReadBackAndAreFormatted(t *testing.T) {
	for seed := range uint64(150) {
		for _, program := range programs(seed) {
			text := ir.Print(program)
			if diff := seqgen.Diff(program, parse(t, text)); diff != "" {
				t.Fatalf("seed %d: %s\nin:\n%s", seed, diff, text)
			}
			if diff := seqgen.Diff(text, format(t, text)); diff != "" {
				t.Fatalf("seed %d: the formatter changes the printed text: %s", seed, diff)
			}
		}
	}
}

func comments(text string) (all []string) {
	for _, token := range syntax.Tokens(diag.NewSource("", text)) {
		if token.Kind == syntax.KindComment {
			all = append(all, token.Text)
		}
	}
	return all
}

func TestFormatIsStableAndKeepsMeaningAndComments(t *testing.T) {
	for seed := range uint64(150) {
		for _, program := range programs(seed) {
			messy := seqgen.Scramble(seed, ir.Print(program))
			once := format(t, messy)
			if diff := seqgen.Diff(once, format(t, once)); diff != "" {
				t.Fatalf("seed %d: a second pass changes the text: %s", seed, diff)
			}
			if diff := seqgen.Diff(program, parse(t, once)); diff != "" {
				t.Fatalf("seed %d: the meaning changed: %s\nfrom:\n%s", seed, diff, messy)
			}
			if !slices.Equal(comments(messy), comments(once)) {
				t.Fatalf("seed %d: the comments changed:\n%s", seed, once)
			}
		}
	}
}

func TestPrintSpelling(t *testing.T) {
	for written, want := range map[string]string{
		`expect ((a + b)) * (c) == (-(1))`:        `expect (a + b) * c == -(1)`,
		`expect (not (a == b)) and (c or d)`:      `expect not a == b and (c or d)`,
		`expect a - (b - c) == (a - b) - c`:       `expect a - (b - c) == a - b - c`,
		`log [120000ms, 1.5s, 0s, 60m, 1e3, 1.0]`: `log [2m, 1500ms, 0ms, 1h, 1000, 1]`,
		`log ['a', "say \"hi\"", "{{ x }}"]`:      `log ["a", 'say "hi"', "{{x}}"]`,
		`log {"a": 1, "b c": 2, not: 3,}`:         `log {a: 1, "b c": 2, not: 3}`,
		`log [var("a"), var("url"), var("a b")]`:  `log [a, var("url"), var("a b")]`,
		`run "sign in", timeout: 1s, user: 1`:     `run "sign in", user: 1, timeout: 1s`,
		`let r = (request)`:                       `let r = (request)`,
		`on "guest", after: 1s { reload }`:        "on guest, after: 1s {\n  reload\n}",
		`if a {} else { if b {} }`:                "if a {\n} else if b {\n}",
	} {
		steps, found := ir.ParseSteps(diag.NewSource("", written), tools)
		if len(found) > 0 {
			t.Errorf("%s: %v", written, found)
		} else if got := ir.PrintStep(steps[0]); got != want {
			t.Errorf("%s\n got %s\nwant %s", written, got, want)
		}
	}
}

func TestPrintEscapesWhatALiteralCannotHold(t *testing.T) {
	for want, e := range map[string]ir.Expr{
		`/a\/b[/]\n/i`:       &ir.Regex{Pattern: "a/b[/]\n", Flags: "i"},
		`/(?:)/`:             &ir.Regex{},
		`a["b c"]`:           &ir.Field{X: &ir.Var{Name: "a"}, Name: ir.Name{Text: "b c"}},
		"js`f('{\\{x}}')`":   &ir.JS{Parts: []ir.Part{{Text: "f('{{x}}')"}}},
		"js`if (a) {{ ; }}`": &ir.JS{Parts: []ir.Part{{Text: "if (a) {{ ; }}"}}},
	} {
		if got := ir.PrintExpr(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if ir.FitsJS("f('{{x}}')") || !ir.FitsJS("`a` + '```'") || !ir.FitsJS("") {
		t.Error("FitsJS must refuse holes, and nothing that a fence can hold")
	}
	if ir.FitsComment("a \nb") || ir.FitsComment("a\rb") || !ir.FitsComment(" a\n\nseq:ignore b") {
		t.Error("FitsComment must refuse trailing blanks and carriage returns only")
	}
}

func TestPrintKeepsDirectives(t *testing.T) {
	const text = `sequence a {
  # seq:ignore unused-param
  param p

  # Why.
  # seq:lenient
  # seq:deny a, b
  reload
  if p {
    # seq:ignore c
    reload
  }
}
`
	if got := ir.Print(parse(t, text)); got != text {
		t.Errorf("got:\n%s", got)
	}
	inline := strings.Replace(text, "    # seq:ignore c\n    reload", "    reload # seq:ignore c because", 1)
	if got := ir.Print(parse(t, inline)); got != text {
		t.Errorf("from a line's end, got:\n%s", got)
	}
}
