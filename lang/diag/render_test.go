package diag

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func spanOf(source *Source, word string) Span {
	at := strings.Index(source.Text, word)
	return Span{at, at + len(word)}
}

func sample() Diagnostic {
	source := NewSource("my tests/a,b.seq", "sequence a {\r\n  clik \"#a\"\r\n}\r\n")
	span := spanOf(source, "clik")
	return Diagnostic{
		Source: source, Span: span, Severity: Error, Code: "unknown-verb", Message: "`clik` is 100% no step",
		Advice: "Write a step.", Fix: Replace(span, "click"), Related: []Related{{Span: spanOf(source, "a {"), Message: "in here"}},
	}
}

func TestText(t *testing.T) {
	var out strings.Builder
	if err := WriteText(&out, []Diagnostic{sample()}, Style{}); err != nil {
		t.Fatal(err)
	}
	want := "error[unknown-verb]: `clik` is 100% no step" + `
  --> my tests/a,b.seq:2:3
   |
 2 |   clik "#a"
   |   ^^^^
  --> my tests/a,b.seq:1:10
   |
 1 | sequence a {
   |          --- in here
   = help: Write a step.
   = fix: Change to click

`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestCaretsStandUnderTheSpan(t *testing.T) {
	for _, c := range []struct{ text, word, line, carets string }{
		{"\tlog x", "x", "    log x", "        ^"},
		{"log 日本 語x", "語x", "log 日本 語x", "         ^^^"},
		{"e\u0301 x", "x", "e\u0301 x", "  ^"},
		{"\x1b[2J\u202e x", "x", "␛[2J\ufffd x", "      ^"},
		{"a b\nc", "b\nc", "a b", "  ^"},
		{strings.Repeat("é", 500) + "x", "x", "…" + strings.Repeat("é", 40) + "x", strings.Repeat(" ", 41) + "^"},
	} {
		source := NewSource("a", c.text)
		lines := strings.Split(Excerpt(source, spanOf(source, c.word), Style{}), "\n")
		if lines[2] != " 1 | "+c.line || lines[3] != "   | "+c.carets {
			t.Errorf("%q:\n%s\n%s", c.text, lines[2], lines[3])
		}
	}
}

func TestGitHubEscapes(t *testing.T) {
	t.Chdir(t.TempDir())
	want := "::error file=my tests/a%2Cb.seq,line=2,col=3,endColumn=7,title=unknown-verb::`clik` is 100%25 no step%0AWrite a step."
	if got := GitHubAnnotation(sample()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestJSONAndSARIF(t *testing.T) {
	t.Chdir(t.TempDir())
	var empty, full, sarif strings.Builder
	list := []Diagnostic{sample()}
	for _, err := range []error{WriteJSON(&empty, nil), WriteJSON(&full, list), WriteSARIF(&sarif, list, "1", nil)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for text, wants := range map[string][]string{
		empty.String(): {`"diagnostics": []`},
		full.String():  {`"line": 2`, `"column": 3`, `"severity": "error"`, `"code": "unknown-verb"`, `"text": "click"`},
		sarif.String(): {`"version": "2.1.0"`, `"uri": "my%20tests/a,b.seq"`, `"startColumn": 3`, `"ruleId": "unknown-verb"`},
	} {
		for _, want := range wants {
			if !json.Valid([]byte(text)) || !strings.Contains(text, want) {
				t.Errorf("want %s in %s", want, text)
			}
		}
	}
}

func TestOverlappingFixWaitsForTheNextRound(t *testing.T) {
	source := NewSource("a", "one two three")
	fix := func(word, text string) Diagnostic {
		return Diagnostic{Source: source, Fix: Replace(spanOf(source, word), text)}
	}
	text, applied := ApplyFixes(source, []Diagnostic{fix("three", "3"), fix("one", "1"), fix("one two", "12"), sample()})
	if text != "1 two 3" || applied != 2 {
		t.Errorf("got %q after %d fixes", text, applied)
	}
}
