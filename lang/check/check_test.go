package check_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/internal/seqgen"
	"seq/lang/ir"
	"seq/lang/workspace"
	"seq/stdlib"
)

var cases = filepath.Join("..", "..", "testdata", "check")

// TestCases checks each file of testdata/check alone, and each workspace in it as a whole.
// A line says `# want error: WORD` for each diagnostic that it must have; a surplus one fails too.
func TestCases(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(cases, "*.seq"))
	configs, _ := filepath.Glob(filepath.Join(cases, "*", workspace.ConfigName))
	for _, config := range configs {
		files = append(files, filepath.Dir(config))
	}
	if len(configs) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range files {
		t.Run(filepath.Base(path), func(t *testing.T) {
			loader := workspace.NewLoader(stdlib.Schemas())
			selection, err := loader.Select([]string{path})
			if err != nil {
				t.Fatal(err)
			}
			report := loader.Check(selection, workspace.CheckOptions{})
			left := report.Diagnostics
			for _, file := range report.Files {
				left = matchWants(t, file.Source, left)
			}
			for _, d := range left {
				t.Errorf("surplus: %v", d)
			}
		})
	}
}

func matchWants(t *testing.T, source *diag.Source, left []diag.Diagnostic) []diag.Diagnostic {
	t.Helper()
	for line := 1; line <= source.Line(len(source.Text)); line++ {
		for _, want := range strings.Split(source.Slice(source.LineSpan(line)), "# want ")[1:] {
			severity, word, _ := strings.Cut(strings.TrimSpace(want), ": ")
			at := slices.IndexFunc(left, func(d diag.Diagnostic) bool {
				return d.Source == source && source.Line(d.Span.Start) == line && string(d.Severity) == severity &&
					strings.Contains(d.Message+"\n"+d.Advice, word)
			})
			if at < 0 {
				t.Errorf("%s:%d: want %s", source.Path, line, want)
			} else {
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	return left
}

func checkText(t testing.TB, text string) []diag.Diagnostic {
	t.Helper()
	loader, path := workspace.NewLoader(stdlib.Schemas()), filepath.Join(t.TempDir(), "a.seq")
	loader.SetText(path, text)
	return loader.Check(workspace.SelectionOf(loader.Open(path)), workspace.CheckOptions{}).Diagnostics
}

func TestExplanationsHold(t *testing.T) {
	for _, e := range check.Explanations() {
		if e.Wrong == "" {
			continue
		}
		if wrong := checkText(t, e.Wrong); !slices.ContainsFunc(wrong,
			func(d diag.Diagnostic) bool { return d.Code == e.Code && d.Severity == e.Severity }) {
			t.Errorf("the wrong example of %s gives %v", e.Code, wrong)
		}
		if right := checkText(t, e.Right); len(right) > 0 {
			t.Errorf("the right example of %s gives %v", e.Code, right)
		}
	}
}

func TestEveryCodeIsExplained(t *testing.T) {
	source, err := os.ReadFile("codes.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, code := range regexp.MustCompile(`diag.Code = "(.*)"`).FindAllSubmatch(source, -1) {
		if !slices.ContainsFunc(check.Explanations(), func(e diag.Explanation) bool { return e.Code == diag.Code(code[1]) }) {
			t.Errorf("%s is not explained", code[1])
		}
	}
}

func TestSpansPointInsideLiterals(t *testing.T) {
	for step, want := range map[string]string{
		`click "form input[name=a.b] + p"`:     "a.b",
		`click "[a=\"b\"] .c\:d \u{e9} :hovr"`: ":hovr",
		`click "nav #2fa"`:                     "#2fa",
		`press "Control+Shfit+A"`:              "Shfit",
		`expect url matches /a(b(c)/`:          "(",
		`expect url matches /a/iq`:             "q",
		"eval js`[{{url}}, 1 2]`":              "2",
		"eval js`f('a', '{{url}}')`":           "{{url}}",
		`expect heading(levl: 2) is visible`:   "levl",
	} {
		got := checkText(t, "helper a {\n"+step+"\n}")
		if len(got) != 1 || got[0].Source.Slice(got[0].Span) != want {
			t.Errorf("%s: got %v, want a span on %s", step, got, want)
		}
	}
}

func TestOnlyCertainFixesAreMade(t *testing.T) {
	for step, want := range map[string]string{
		`press Control+A`:                    `press "Control+A"`,
		`request "/a", method: PUT`:          `request "/a", method: "PUT"`,
		`let _d = downlaod`:                  `let _d = download`,
		`expect "Payment failed" is absent`:  `expect text("Payment failed") is absent`,
		`socket ""`:                          `socket "://"`,
		`mock "/a", json: null`:              `mock "/a", body: "null", headers: {content-type: "application/json"}`,
		`mock "/a", json: null, headers: {}`: "",
		`log date(0, "yyyy")`:                "",
		`expect "spinner" is absent`:         "",
		`press "hello"`:                      "",
		`press "Control+"`:                   "",
		`click row("a").click()`:             "",
		`goto example.com`:                   "",
		"let _row1 = 1\nlog _row2":           "",
		"let _as = 1\nlog _a\nlet _a = 2":    "",
	} {
		wrap := func(steps string) string { return "sequence a {\n" + steps + "\nexpect title == 'a'\n}" }
		found := checkText(t, wrap(step))
		if len(found) != 1 {
			t.Fatalf("%s: got %v", step, found)
		}
		if got, _ := diag.ApplyFixes(found[0].Source, found); got != wrap(cmp.Or(want, step)) {
			t.Errorf("%s becomes %s", step, got)
		}
	}
}

func TestExpectationsThatCannotFailTheRunDoNotCount(t *testing.T) {
	for steps, counts := range map[string]bool{
		"reload\nteardown { expect title == 'a' }":                 false,
		"reload\nteardown required: true { expect title == 'a' }":  true,
		"try {\nexpect title == 'a'\nreload\n} catch { log 'no' }": false,
		"try { expect title == 'a' } catch { fail 'no' }":          true,
	} {
		found := checkText(t, "sequence a {\n"+steps+"\n}")
		if counts && len(found) > 0 || !counts && (len(found) != 1 || found[0].Code != "no-expectation") {
			t.Errorf("%s: got %v", steps, found)
		}
	}
}

func TestInfoTracesVariablesToTheirBindings(t *testing.T) {
	text := "sequence a {\n  let n = count of 'li'\n  run b\n  log word\n}\nhelper b {\n  let word = string(n)\n}\n"
	file, _ := ir.Parse(diag.NewSource("a.seq", text), stdlib.Schemas())
	info := check.Files(check.Input{Files: []*ir.File{file}, Registry: stdlib.Schemas(), Record: true}).Info
	var got []string
	for read, bindings := range info.Uses {
		got = append(got, fmt.Sprintf("%s: %v from line %d", read.Name, info.Types[read], file.Source.Line(bindings[0].Name.Span.Start)))
	}
	slices.Sort(got)
	if !slices.Equal(got, []string{"n: number from line 2", "word: string from line 7"}) {
		t.Errorf("got %q", got)
	}
}

// layers writes a call graph with 2^depth paths, each helper of which sets a variable and reads its caller's.
func layers(depth int) string {
	var text strings.Builder
	text.WriteString("sequence top {\n  let v0 = 0\n  run h1\n  expect v1 > 0\n}\n")
	for i := 1; i < depth; i++ {
		fmt.Fprintf(&text, "helper h%d {\n  let v%[1]d = v%d + v0\n  run h%d\n  if title == 'a' { run h%[3]d }\n}\n", i, i-1, i+1)
	}
	fmt.Fprintf(&text, "helper h%d {\n  log v%d\n}\n", depth, depth-1)
	return text.String()
}

func TestWorkGrowsInStepWithTheCallGraph(t *testing.T) {
	allocations := func(depth int) float64 {
		file, _ := ir.Parse(diag.NewSource("a.seq", layers(depth)), stdlib.Schemas())
		return testing.AllocsPerRun(1, func() {
			if found := check.Files(check.Input{Files: []*ir.File{file}, Registry: stdlib.Schemas()}).Diagnostics; len(found) > 0 {
				t.Fatal(found[0])
			}
		})
	}
	if small, large := allocations(600), allocations(3000); large > 6*small {
		t.Errorf("five times the helpers take %.1f times the allocations", large/small)
	}
}

func TestDiagnosticsStopAtAHundredWithErrorsFirst(t *testing.T) {
	got := checkText(t, "helper a {\n"+strings.Repeat("wait 1s\n", 300)+"clik '#a'\n}")
	if len(got) != 100 || !diag.HasErrors(got) ||
		!slices.ContainsFunc(got, func(d diag.Diagnostic) bool { return strings.Contains(d.Message, "202 more") }) {
		t.Errorf("got %d diagnostics, the last being %v", len(got), got[len(got)-1])
	}
}

func TestGeneratedProgramsHaveNoFalseErrors(t *testing.T) {
	for seed := range uint64(150) {
		text := ir.Print(seqgen.Program(seed, stdlib.Schemas()))
		for _, d := range checkText(t, text) {
			if d.Severity == diag.Error {
				t.Fatalf("seed %d: %v\n%s", seed, d, d.Source.Slice(d.Source.LineSpan(d.Source.Line(d.Span.Start))))
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	files, _ := filepath.Glob(filepath.Join(cases, "*.seq"))
	for _, path := range files {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	for seed := range uint64(40) {
		f.Add(ir.Print(seqgen.WildProgram(seed, stdlib.Schemas())))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := ir.Parse(diag.NewSource(filepath.Join(cases, "a.seq"), text), stdlib.Schemas())
		for _, d := range check.Files(check.Input{Files: []*ir.File{file}, Registry: stdlib.Schemas(), Record: true}).Diagnostics {
			if d.Message == "" || d.Span.Start < 0 || d.Span.Start > d.Span.End || d.Span.End > len(text) {
				t.Errorf("malformed: %v at %v", d, d.Span)
			}
		}
	})
}
