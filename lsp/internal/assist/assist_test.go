package assist

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/workspace"
	"seq/stdlib"
)

var (
	update   = flag.Bool("update", false, "rewrite the expected output in testdata")
	registry = stdlib.Schemas()
)

// In test files, caret marks the cursor, and a second one the end of a selection.
const caret = "‸"

// project is a workspace on disk.
type project struct {
	root   string
	loader *workspace.Loader
}

func newProject(t *testing.T, archive *txtar.Archive) project {
	t.Helper()
	p := project{t.TempDir(), workspace.NewLoader(registry)}
	if err := txtar.Write(archive, p.root); err != nil {
		t.Fatal(err)
	}
	p.loader.AddFolder(p.root)
	return p
}

// edit gives a file unsaved text, and returns the span between its carets.
func (p project) edit(name, text string) (*View, diag.Span) {
	start, end := strings.Index(text, caret), strings.LastIndex(text, caret)
	if end > start {
		end -= len(caret)
	}
	path := filepath.Join(p.root, name)
	p.loader.SetText(path, strings.ReplaceAll(text, caret, ""))
	return Open(p.loader, registry, path), diag.Span{Start: start, End: end}
}

func (p project) place(at Location) string {
	name, _ := filepath.Rel(p.root, at.Source.Path)
	line := at.Source.Line(at.Span.Start)
	whole := at.Source.LineSpan(line)
	text := at.Source.Text[whole.Start:at.Span.Start] + "«" + at.Source.Slice(at.Span) + "»" + at.Source.Text[at.Span.End:whole.End]
	return fmt.Sprintf("%s:%d: %s\n", filepath.ToSlash(name), line, strings.TrimSpace(text))
}

func applied(src *diag.Source, edits []diag.Edit) string {
	text, _ := diag.ApplyFixes(src, []diag.Diagnostic{{Source: src, Fix: &diag.Fix{Edits: edits}}})
	return text
}

// changedLines lists the lines of the new text that the old one lacks.
func changedLines(src *diag.Source, edits []diag.Edit) string {
	old := slices.Collect(strings.Lines(src.Text))
	var out strings.Builder
	for line := range strings.Lines(applied(src, edits)) {
		if !slices.Contains(old, line) {
			out.WriteString(filepath.Base(src.Path) + ": " + strings.TrimSpace(line) + "\n")
		}
	}
	return out.String()
}

// ask answers one line of a script: `QUESTION FILE TEXT`, where TEXT is a part of the file with carets in it.
func (p project) ask(t *testing.T, files *txtar.Archive, line string) string {
	t.Helper()
	words := strings.SplitN(line, " ", 3)
	question, argument, _ := strings.Cut(words[0], "=")
	text := string(files.Files[slices.IndexFunc(files.Files, func(f txtar.File) bool { return f.Name == words[1] })].Data)
	marked := strings.ReplaceAll(words[2], `\n`, "\n")
	if !strings.Contains(text, strings.ReplaceAll(marked, caret, "")) {
		t.Fatalf("%s does not hold %s", words[1], marked)
	}
	v, at := p.edit(words[1], strings.Replace(text, strings.ReplaceAll(marked, caret, ""), marked, 1))
	switch question {
	case "definition", "references", "highlights", "rename":
		return p.navigate(t, v, at.Start, question, strings.ReplaceAll(argument, "_", " "))
	}
	return p.describe(v, at, question)
}

func (p project) navigate(t *testing.T, v *View, offset int, question, name string) (out string) {
	t.Helper()
	var references []Reference
	var changes []Change
	var places []Location
	var err error
	switch question {
	case "definition":
		places, err = v.Definition(t.Context(), offset)
	case "references":
		references, err = v.References(t.Context(), offset)
	case "highlights":
		references = v.Highlights(offset)
	case "rename":
		changes, err = v.Rename(t.Context(), offset, name)
	}
	if err != nil {
		return "refused: " + strings.ReplaceAll(err.Error(), p.root, "") + "\n"
	}
	for _, reference := range references {
		places = append(places, reference.Location)
	}
	for _, place := range places {
		out += p.place(place)
	}
	for _, change := range changes {
		out += changedLines(change.Source, change.Edits)
	}
	return out
}

func (p project) describe(v *View, at diag.Span, question string) string {
	var out strings.Builder
	src := v.File.Source
	switch question {
	case "hover":
		_, text := v.Hover(at.Start)
		out.WriteString(text + "\n")
	case "signature":
		if s := v.Signature(at.Start); s != nil {
			out.WriteString(strings.Replace(s.Label, s.Params[s.Active].Label, "«"+s.Params[s.Active].Label+"»", 1) + "\n")
		}
	case "actions":
		for _, action := range v.Actions(at) {
			fmt.Fprintf(&out, "%s: %s\n%s", action.Kind, action.Title, changedLines(src, action.Edits))
		}
	case "hints":
		for _, hint := range v.Hints(diag.Span{End: len(src.Text)}) {
			fmt.Fprintf(&out, "%d%s\n", src.Line(hint.Offset), hint.Label)
		}
	case "folds":
		fmt.Fprintln(&out, v.Folds())
	case "symbols":
		for _, symbol := range Symbols(v.File.IR) {
			for _, s := range append([]Symbol{symbol}, symbol.Children...) {
				fmt.Fprintf(&out, "%s %s\n", s.Detail, s.Text)
			}
		}
	}
	return out.String()
}

// TestQuestions runs the scripts of testdata. In each, the comment holds questions, which start with
// `? `, and their answers; the files are the workspace.
func TestQuestions(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/*.txtar")
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			archive, err := txtar.ParseFile(script)
			if err != nil {
				t.Fatal(err)
			}
			p, got := newProject(t, archive), ""
			for line := range strings.Lines(string(archive.Comment)) {
				if question, ok := strings.CutPrefix(line, "? "); ok {
					got += line + p.ask(t, archive, strings.TrimSuffix(question, "\n")) + "\n"
				}
			}
			if diff := cmp.Diff(string(archive.Comment), got); diff != "" && !*update {
				t.Error(diff)
			}
			archive.Comment = []byte(got)
			if *update {
				if err := os.WriteFile(script, txtar.Format(archive), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

const neighbours = `
-- helpers.seq --
helper sign-in {
  param user
  param remember = true
  let session = text of "#session"
}
let basket = region("Basket")
let column(name) = css(".column").having(heading(name))
let sizes = {small: 1, large: 2}
helper new-order {
  return 7
}
sequence "other one" {
  tags smoke, slow
}
`

// TestCompletion types each line into a sequence. Labels with a minus must not be offered, and one with a ^ comes first.
func TestCompletion(t *testing.T) {
	p := newProject(t, txtar.Parse([]byte(neighbours)))
	for typed, want := range map[string]string{
		`‸`:                                          "click expect teardown navigate.goto -param -else -sequence -reply",
		`cli‸`:                                       "click",
		`navigate.‸`:                                 "goto reload -click",
		`if a { reload } ‸`:                          "^else",
		`if a { reload } else if ‸`:                  "reply button",
		`if a { cl‸ }`:                               "click -teardown",
		`click ‸`:                                    "^cart button label testid x -len -true",
		`click button("a", exact: ‸`:                 "^true false",
		`click "#a", ‸`:                              "timeout -label -selector -reply",
		`click "#a", timeout: 1s, ‸`:                 "after -timeout",
		"request \"/a\",\n    ‸":                     "method json -url -click",
		`request "/a", method: ‸`:                    "^GET POST",
		`request "/a", method: "P‸"`:                 "POST -reply",
		`let r = request "/a", method: "‸`:           "POST",
		`press "Control+‸"`:                          "Enter ArrowUp",
		`click role("‸")`:                            "button row",
		`click heading("a", ‸)`:                      "level exact -name",
		`click row("a").‸`:                           "^nth having button -len",
		`click cart.bu‸`:                             "button first",
		`expect "#a" is ‸`:                           "^present visible not -button",
		`expect "#a" is not v‸`:                      "visible -not",
		`expect "#a" ‸`:                              "is contains and",
		`expect attr("a") ‸`:                         "^of",
		`expect text of ‸`:                           "button cookie -len",
		`expect reply.‸`:                             "status body headers -nth",
		`expect reply.sta‸ == 200`:                   "status",
		`expect ‸`:                                   "reply session size url not text_of -later",
		`wait ‸`:                                     "^until",
		`wait until a, ‸`:                            "message timeout",
		`let x = ‸`:                                  "request reply text_of -click -x",
		`let ‸`:                                      "-reply -click",
		`forEach x ‸`:                                "^in",
		`forEach x in all("a") ‸`:                    "where max",
		`forEach x in all("a") where x.‸`:            "href text",
		`forEach x in all("a") { log x.‸ }`:          "href",
		"forEach x in [1] { reload }\n  log ‸":       "reply -x",
		`run ‸`:                                      "sign-in other_one -main",
		`run sign-in, ‸`:                             "^user remember timeout",
		`run sign-in, user: 1, ‸`:                    "remember -user",
		`run sign-in, user: ‸`:                       "reply",
		`on ‸`:                                       "guest -reply",
		`closeTab "‸"`:                               "guest",
		`tags slow, ‸`:                               "smoke -slow",
		`param p: ‸`:                                 "number locator",
		`browser b, ‸`:                               "url role given",
		`browser b, given: ‸`:                        "sign-in",
		`examples [{‸`:                               "size",
		`log "a {{‸}}"`:                              "reply url",
		`log "a {{reply.‸`:                           "status",
		`log "{{size}} {{len("{{re‸`:                 "reply",
		`log "{{size}} ‸"`:                           "-reply",
		"eval js`f({{re‸}})`":                        "reply",
		"eval js`re‸`":                               "-reply",
		`reload # ‸`:                                 "-timeout -click",
		`ret‸`:                                       "return while try -break -catch -assert -launchChrome -killChrome",
		`while a { ‸ }`:                              "break continue",
		`try { reload } ‸`:                           "^catch",
		`try { reload } catch error { log error.‸ }`: "code message",
		`while "#a" is visible ‸`:                    "max and",
		`return ‸`:                                   "reply basket",
		`expect a, ‸`:                                "soft message -meta",
		`teardown ‸`:                                 "^required",
		`let x = r‸`:                                 "run",
		`let x = run ‸`:                              "^new-order -sign-in",
		`let x = run sign-in, ‸`:                     "^user",
		`click col‸`:                                 "column basket",
		`click column("Done").‸`:                     "^nth link",
		`click basket.‸`:                             "^nth button",
		`log sizes.‸`:                                "^small large",
		`log reversed(all("a"))[-1].‸`:               "href",
		`log [‸ for a in all("a")]`:                  "^a",
		`log [a.‸ for a in all("a")]`:                "href",
		`log [a ‸`:                                   "for",
		`log [a for a ‸`:                             "^in",
		`log [a for a in all("a") ‸`:                 "^where",
		`log [a for a in all("a") where a.‸`:         "href",
		`log h‸`:                                     "-holds -rawBody",
		`request "/a", ‸`:                            "-timeoutMs",
		"}\n‸\nhelper b {":                           "sequence helper let -click",
		"}\nlet card(name) = ‸\nhelper b {":          "^name column region -reply",
		"}\nlet card(name) = basket.‸\nhelper b {":   "having",
		"}\nlet card(name) = text('{{‸}}')\nhelper b {": "^name",
		`wait 5‸`: "-reply",
	} {
		v, at := p.edit("main.seq", `sequence main {
  param size = 1
  browser guest
  run sign-in, user: "ada"
  let reply = request "/api"
  let cart = region("Cart")
  `+typed+`
  let later = 1
}
`)
		_, completions := v.Complete(at.Start)
		var labels []string
		for _, completion := range completions {
			labels = append(labels, strings.ReplaceAll(completion.Label, " ", "_"))
		}
		for label := range strings.FieldsSeq(want) {
			place := slices.Index(labels, strings.TrimLeft(label, "-^"))
			if label[0] == '-' && place >= 0 || label[0] == '^' && place != 0 || label[0] != '-' && place < 0 {
				t.Errorf("%s: want %s, got %.200s", typed, label, strings.Join(labels, " "))
			}
		}
	}
}

func TestWhatCompletionWrites(t *testing.T) {
	p := newProject(t, txtar.Parse([]byte(neighbours)))
	for _, c := range [][3]string{
		{`fi‸`, "fill", `fill $1, "$2"`},
		{`fi‸ "#a", "b"`, "fill", `fill "#a", "b"`},
		{`reloa‸`, "reload", `reload`},
		{`navigate.g‸`, "goto", `navigate.goto url: "$1"`},
		{`click b‸`, "button", `click button("$1")`},
		{`expect at‸`, "attr", `expect attr("$1") of `},
		{`click "#a", ti‸`, "timeout", `click "#a", timeout: `},
		{`click col‸`, "column", `click column("$1")`},
		{`run s‸`, "sign-in", `run sign-in, user: $1`},
		{`run ‸`, "other one", `run "other one"`},
		{`run "oth‸er x"`, "other one", `run "other one"`},
		{`request "/", method: ‸`, "PUT", `request "/", method: "PUT"`},
		{`press "Shift+T‸"`, "Tab", `press "Shift+Tab"`},
	} {
		const head = "sequence main {\n  "
		v, at := p.edit("main.seq", head+c[0]+"\n}\n")
		span, completions := v.Complete(at.Start)
		got := ""
		if i := slices.IndexFunc(completions, func(item Completion) bool { return item.Label == c[1] }); i >= 0 {
			got = completions[i].Snippet
			if got == "" {
				got = completions[i].Text
			}
		}
		got = applied(v.File.Source, []diag.Edit{{Span: span, Text: got}})
		if got != head+c[2]+"\n}\n" {
			t.Errorf("%s with %s gives %s", c[0], c[1], got)
		}
	}
}

func TestAnExtractedStepTakesItsCommentsAlong(t *testing.T) {
	v, at := newProject(t, &txtar.Archive{}).edit("a.seq",
		"helper a {\n  back  # stays\n  # Why.\n  # seq:ignore fixed-wait\n  ‸wait 1s‸\n}\n")
	const want = "helper a {\n  back  # stays\n  run extracted\n}\n\nhelper extracted {\n  # Why.\n  # seq:ignore fixed-wait\n  wait 1s\n}\n"
	if got := applied(v.File.Source, v.extractHelper(at)[0].Edits); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestPrompt(t *testing.T) {
	prompt := Prompt{Registry: registry, Pages: []string{"guest"}, Variables: map[string]*schema.Type{
		"order": TypeOfValue(map[string]any{"lines": []any{map[string]any{"price": 1.0, "product": "Lamp"}}}),
	}}
	for line, want := range map[string]string{
		"doubleC": "doubleClick", "log ord": "log order", "log order.lines[0].pri": "log order.lines[0].price", "on g": "on guest",
		`press "Esc`: `press "Escape`,
	} {
		start, completions := prompt.Complete(line, len(line))
		if len(completions) != 1 || line[:start]+completions[0].Text != want {
			t.Errorf("%s: got %v from %d, want %s", line, completions, start, want)
		}
	}
}
