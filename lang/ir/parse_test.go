package ir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"seq/lang/diag"
	"seq/lang/internal/seqgen"
	"seq/lang/ir"
	"seq/lang/syntax"
)

func TestExplanations(t *testing.T) {
	seen := map[diag.Code]bool{}
	for _, entry := range ir.Explanations() {
		if seen[entry.Code] || entry.Title == "" || entry.Text == "" {
			t.Errorf("%s is explained twice, or not in full", entry.Code)
		}
		seen[entry.Code] = true
		_, found := ir.Parse(diag.NewSource("", entry.Wrong), tools)
		if len(found) != 1 || found[0].Code != entry.Code || found[0].Severity != entry.Severity {
			t.Errorf("%s: the wrong example gives %v", entry.Code, found)
		}
		if _, found := ir.Parse(diag.NewSource("", entry.Right), tools); len(found) > 0 {
			t.Errorf("%s: the right example gives %v", entry.Code, found)
		}
	}
}

func TestPositionDecidesWhatANameIs(t *testing.T) {
	for lines, want := range map[string]string{
		"let x = title":                      "*ir.Global",
		"let title = title":                  "*ir.Global",
		"let title = 1\nlet x = title":       "*ir.Var",
		"param title\nlet x = title":         "*ir.Var",
		"param title\nlet x = global('url')": "*ir.Global",
		"let x = var('title')":               "*ir.Var",
		"let x = title('Help')":              "*ir.Apply",
		"let x = reload":                     "call reload",
		"let x = reload, timeout: 1s":        "call reload",
		"let x = navigate.reload":            "call navigate.reload",
		"let reload = 1\nlet x = reload":     "*ir.Var",
		"let reload = 1\nlet x = reload()":   "call reload",
		"let x = goto (a + b)":               "call goto",
		"let x = goto url: a":                "call goto",
		"let x = goto[0]":                    "*ir.Index",
		"let x = goto - 1":                   "*ir.Binary",
		"let x = a / b / c":                  "*ir.Binary",
		"let x = run h":                      "*ir.Run",
		"let x = run":                        "*ir.Var",
		"let x = while + try":                "*ir.Binary",
		"let x = node":                       "*ir.Var",
		"let x = [for, in]":                  "*ir.List",
		"let x = [in for in in in]":          "*ir.Comprehension",
		"let x = a + 1..b":                   "*ir.Range",
		"let x = 1..2 == a":                  "*ir.Binary",
		"let x = -1":                         "*ir.Literal",
	} {
		steps := parse(t, syntax.Example(lines)).Sequences[0].Steps
		var got string
		switch last := steps[len(steps)-1].(type) {
		case *ir.Let:
			got = fmt.Sprintf("%T", last.Value)
		case *ir.Call:
			got = "call " + last.Verb.Name
		default:
			got = fmt.Sprintf("%T", last)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", lines, got, want)
		}
	}
}

func TestBrokenStatementsStillBind(t *testing.T) {
	for line, want := range map[string]string{
		`let x = 1 +`: "x", `const x = 1`: "x", `x = 1`: "x", `let x = request /a`: "x", `let x = await f()`: "x", `let x = expect a`: "x",
		`let x = goto("/a")`: "x", `forEach x of a { }`: "x xIndex", `for (const x of a) { }`: "x xIndex", `let = 1`: "",
	} {
		steps, found := ir.ParseSteps(diag.NewSource("", line), tools)
		bad, ok := steps[0].(*ir.BadStep)
		if !ok || len(found) != 1 {
			t.Errorf("%s: got %T with %v", line, steps[0], found)
			continue
		}
		var names []string
		for _, name := range bad.Binds {
			names = append(names, name.Text)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s binds %q, want %q", line, got, want)
		}
	}
}

func TestWhereAStatementMayStand(t *testing.T) {
	in := func(kind, lines string) string { return kind + " a {\n" + lines + "\n}" }
	for text, want := range map[string]string{
		in("sequence", "break"):                                                 "stands in no",
		in("sequence", "while a { wait until b { continue } }"):                 "stands in no",
		in("sequence", "while a { try { on b { break } } catch { continue } }"): "",
		in("helper", "teardown { return }"):                                     "cannot stand in a teardown",
		in("sequence", "let f(x) = x"):                                          "outside any block",
		`let r = request "/a"`:                                                  "cannot run a step",
		in("helper", "timeout 1s"):                                              "a helper has no `timeout`",
		in("helper", "lock 'a'\nlock 'b'"):                                      "",
		in("sequence", "timeout 0"):                                             "from 1ms",
		in("sequence", "timeout a"):                                             "written out",
		in("sequence", "retries 1.5"):                                           "whole number",
		in("sequence", "retries 1\nretries 2"):                                  "a second `retries`",
		in("sequence", "lock a"):                                                "plain string",
		in("sequence", "fails ''"):                                              "the reason",
		in("sequence", "reload\nfails 'a'"):                                     "before the first step",
		in("sequence", "start '/', state: 1"):                                   "only `status:`",
		in("sequence", "teardown required: 1 { }"):                              "true or false",
	} {
		_, found := ir.Parse(diag.NewSource("", text), tools)
		if want == "" && len(found) > 0 || want != "" && (len(found) != 1 || !strings.Contains(found[0].Message, want)) {
			t.Errorf("%s\ngot %v, want %q", text, found, want)
		}
	}
}

func TestStringValues(t *testing.T) {
	for written, want := range map[string]string{
		`"a\n\t\r\\\"\'\{"`: "a\n\t\r\\\"'{", `'\u{1F600}\u{e9}'`: "😀é", `"#a\:b\u0041"`: `#a\:b\u0041`, `"\{{a}} {b} }}"`: "{{a}} {b} }}",

		`"""a "b""""`:    `a "b"`,
		`""""""`:         "",
		"\"\"\"\n\"\"\"": "",
		"\"\"\"  \n    a\n\n      b\\t\n  \"\"\"": "a\n\n  b\t",
		"\"\"\"\r\n\ta\r\n\t\tb\r\n\r\n\t\"\"\"":  "a\n\tb\n",
		"\"\"\"a\n   b\n    # c\"\"\"":            "a\nb\n # c",
	} {
		e, found := ir.ParseExpr(diag.NewSource("", written))
		if got, _ := ir.Text(e); got != want || len(found) > 0 {
			t.Errorf("%s: got %q and %v, want %q", written, got, found, want)
		}
	}
}

func TestSpansCoverTheirText(t *testing.T) {
	const text = "\"é {{ a.b[\"{{c}}\"] }}\" + js`f({{d}})`"
	src := diag.NewSource("", text)
	e, _ := ir.ParseExpr(src)
	var got []string
	ir.Inspect(e, func(e ir.Expr) bool {
		got = append(got, src.Slice(e.Where()))
		return true
	})
	want := []string{text, `"é {{ a.b["{{c}}"] }}"`, `a.b["{{c}}"]`, "a.b", "a", `"{{c}}"`, "c", "js`f({{d}})`", "d"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# About it.\nsequence größe {\n  let 名前 = [1,\n    2]\n" +
		"  # Why.\n  goto \"/\"  # aside\n  if नमस्ते { reload }\n  else { back }\n}\n"
	for _, change := range [][2]string{
		{"\n", "\r\n"}, {"\n", "\r"}, {"  ", "\t"}, {"  ", "\u00a0\u202f"}, {" = ", "\u00a0=\u200b"}, {"}\n}\n", "}\n}"},
	} {
		if diff := seqgen.Diff(parse(t, clean), parse(t, strings.ReplaceAll(clean, change[0], change[1]))); diff != "" {
			t.Errorf("%q: %s", change, diff)
		}
	}
}

// benchmarkFile is fifty lines of the usual kinds.
var benchmarkFile = syntax.Example("param email = \"ada@example.com\"\n" + strings.Repeat(`goto "/orders/{{email}}"
fill label("Email"), email
click row("Lamp").button("Add to cart")
expect text of "#cart-count" == "1"
let total = text of testid("total")
if ".banner" is present {
  click button("Accept")
}
`, 6))

func BenchmarkParse(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		ir.Parse(diag.NewSource("", benchmarkFile), tools)
	}
	b.ReportMetric(float64(b.N*strings.Count(benchmarkFile, "\n"))/b.Elapsed().Seconds(), "lines/s")
}

// FuzzParse holds the parser, the printer and the formatter to their laws on any text.
func FuzzParse(f *testing.F) {
	for _, entry := range ir.Explanations() {
		f.Add(entry.Wrong)
		f.Add(entry.Right)
	}
	f.Add(benchmarkFile)
	for seed := range uint64(8) {
		f.Add(ir.Print(seqgen.Program(seed, tools)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, found := ir.Parse(diag.NewSource("", text), tools)
		if len(found) > 0 || strings.ToValidUTF8(text, "") != text {
			return
		}
		if diff := seqgen.Diff(file, parse(t, format(t, text))); diff != "" {
			t.Fatalf("formatting changed the meaning: %s", diff)
		}
		if diff := seqgen.Diff(file, parse(t, ir.Print(file)), "Directives"); diff != "" {
			t.Fatalf("printing changed the meaning: %s", diff)
		}
	})
}
