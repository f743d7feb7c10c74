package devharness_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/stdlib"
)

// Each case marks with » where its one finding starts.
var mistakes = map[string]string{
	`»`:                                 "empty",
	`{"commands": []»,}`:                "trailing comma",
	`{"commands": [1»,]}`:               "trailing comma",
	`{"commands": [], »"commands": []}`: "duplicate key `commands`",
	`{"commands": [»{"tool": "wait"`:    "cut off",
	`{"commands": [{"tool": »"wa`:       "cut off",
	`{"commands": [] »// note` + "\n}":  "no comments",
	`{»'commands': []}`:                 "double quotes",
	`{"commands": []} »x`:               "the end of the file",
	`{"a": 0»1}`:                        "`,` or `}`",
	`{"a": »1e999}`:                     "too large",
	`{"a": "»\ud800"}`:                  "no whole character",
	`{"a": "»\d"}`:                      "no whole character",
	"{\"a\": »\"b\n\"}":                 "not closed on its line",
	`{"a": 1 »"b": 2}`:                  "`,` or `}`",
	`{"a": »tru}`:                       "a value",
	`{"a" »1}`:                          "`:`",
	`{»,}`:                              "a key",
	`[1,»,]`:                            "a value",
	`[1»}`:                              "`,` or `]`",
	`{"a": 1, »2: 3}`:                   "a key",
	`{"a": 1}»,`:                        "the end of the file",
	"[\"a»\t\"]":                        "control character",
	inFile(`{»"tool": "seq.break"}`):    "stands in no",
	inFile(`{"tool": "seq.node", "params": {"code": »"1"}}`):       "node`…`",
	inFile(`{"tool": "seq.declare", "params": {"retries": »1.5}}`): "whole number",
	`{"commands": [], "teardown": [{»"tool": "seq.return"}]}`:      "teardown",
	`»[]`:                                        "`commands`",
	`{"commands": [»3]}`:                         "a step is due",
	`{"commands": [], "tags": »"ui"}`:            "no effect",
	strings.Repeat("[", 1000) + "»[":             "nest more than",
	inFile(`{"tool": »"inptu"}`):                 "`input`",
	inFile(`{"tool": »"click"}`):                 "the tool `input` with the action `click`",
	inFile(`{"tool": »"input"}`):                 "needs an `action`",
	inFile(`{"tool": "wait", "params": »[]}`):    "must be an object",
	inFile(`{"tool": »"forEach", "params": {}}`): "needs the parameter `in`",

	inFile(`{"tool": "input", "params": {"action": »"clik"}}`):                                      "`click`",
	inFile(`{"tool": "conditional", "params": {"if": "{{url:a}}", "then": "a", »"else": "b"}}`):     "never runs it",
	inFile(`{"tool": "conditional", "params": {"if": »"{{title:a}}", "then": "a"}}`):                "is no condition",
	inFile(`{"tool": "seq.expect", "params": {"condition": "text of \"\u00e9\" »=== \"a\""}}`):      "`==`",
	inFile(`{"tool": "wait", "params": {"ms": 1}}, {"tool": »"seq.declare", "params": {"a": "b"}}`): "must be the first",
}

func TestMistakesAreNamedWhereTheyStand(t *testing.T) {
	for marked, want := range mistakes {
		_, found := devharness.Read(diag.NewSource("case.json", strings.Replace(marked, "»", "", 1)), stdlib.Schemas())
		if len(found) != 1 || found[0].Span.Start != strings.Index(marked, "»") || !strings.Contains(found[0].Message, want) {
			t.Errorf("%.100s: got %v, want %q", marked, found, want)
		}
	}
}

func TestVariablesKeepTheirPlace(t *testing.T) {
	src := diag.NewSource("case.json", inFile(`{"tool": "log", "params": {"value": "\"é\u00e9\" {{var:first.a}} {{ var:second}}"}}`))
	file, _ := devharness.Read(src, stdlib.Schemas())
	var got []string
	ir.Inspect(ir.Exprs(file.Sequences[0].Steps[0])[0], func(e ir.Expr) bool {
		if _, ok := e.(*ir.Var); ok {
			got = append(got, src.Slice(e.Where()))
		}
		return true
	})
	if fmt.Sprint(got) != "[first second]" {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	for marked := range mistakes {
		f.Add(strings.Replace(marked, "»", "", 1))
	}
	for _, name := range []string{"portable.txt", "refused.txt", "spellings.txt"} {
		for _, form := range readForms(f, name) {
			f.Add(inFile(form.json))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, found := devharness.Read(diag.NewSource("case.json", text), stdlib.Schemas())
		for _, d := range found {
			if d.Span.Start < 0 || d.Span.Start > d.Span.End || d.Span.End > len(text) {
				t.Errorf("%v is outside the text", d)
			}
		}
		if !diag.HasErrors(found) && utf8.ValidString(text) {
			lawOne(t, text)
		}
	})
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{
		"{{var:a.b['c.d'].0}}", "x{{ timestamp+10 }}{{var:a[0]}}", "{{!url:matches:{{var:a}}/}}", "{{indexedDB:a/{{var:b}}/c/d}}",
		"{{selectorAll:li}}", "{{{var:a.body}}}", `^a\s+b$`, "{{var:url}} {{var:not.is}}", "```{{a}}`",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted, _ := json.Marshal(text)
		lawOne(t, inFile(fmt.Sprintf(`
			{"tool": "assert", "params": {"left": %[1]s, "operator": "matches", "right": %[1]s}, "comment": %[1]s},
			{"tool": "assert", "params": {"selector": "a", "condition": "text", "operator": "matches", "right": %[1]s}},
			{"tool": "inspect", "params": {"action": "evaluateExpression", "expression": %[1]s, "connectionReason": %[1]s}},
			{"tool": "conditional", "params": {"if": %[1]s, "then": "a"}},
			{"tool": "forEach", "params": {"in": %[1]s, "as": "a", "do": "a", "where": %[1]s}}`, quoted)))
	})
}
