package devharness_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/stdlib"
)

// form is a paragraph of a file in testdata: lines of .seq, then lines of JSON steps.
type form struct{ seq, json string }

func readForms(t testing.TB, name string) []form {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var forms []form
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		if seq, steps, ok := strings.Cut(paragraph, "\n{"); ok {
			forms = append(forms, form{seq, strings.ReplaceAll("{"+steps, "\n", ",")})
		}
	}
	return forms
}

func (f form) check(t *testing.T) {
	t.Helper()
	commands := jsonValue(t, string(export(t, inSequence(f.seq))[0].Text)).(map[string]any)["commands"]
	if diff := cmp.Diff(jsonValue(t, "["+f.json+"]"), commands); diff != "" {
		t.Errorf("%s\nexports as something else:\n%s", f.seq, diff)
	}
	file := importJSON(t, inFile(f.json))[0]
	file.Sequences[0].Meta = nil
	if got, want := oneLine(ir.Print(file)), oneLine(inSequence(f.seq)); got != want {
		t.Errorf("%s\nimports as %s\nwant       %s", f.json, got, want)
	}
}

func gaps(t *testing.T, steps string) []diag.Diagnostic {
	t.Helper()
	return devharness.Gaps(parse(t, inSequence(steps)).Sequences[0], ir.OwnFile{}, stdlib.Schemas())
}

func TestPortableForms(t *testing.T) {
	for _, f := range readForms(t, "portable.txt") {
		f.check(t)
		if found := gaps(t, f.seq); len(found) > 0 {
			t.Errorf("%s: %v", f.seq, found)
		}
	}
}

func TestFormsThatDevharnessRefuses(t *testing.T) {
	for _, f := range readForms(t, "refused.txt") {
		f.check(t)
		if len(gaps(t, f.seq)) == 0 {
			t.Errorf("%s is taken for portable", f.seq)
		}
	}
}

func TestListedActionsExist(t *testing.T) {
	text, err := os.ReadFile("actions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		verb := stdlib.Schemas().Verb(words[0])
		if verb == nil {
			t.Fatalf("there is no action %s", words[0])
		}
		for _, param := range words[1:] {
			if verb.Action.Params.Named(param) == nil {
				t.Errorf("%s has no parameter %s", words[0], param)
			}
		}
	}
}

func TestOddSpellingsAreKept(t *testing.T) {
	for _, f := range readForms(t, "spellings.txt") {
		f.check(t)
	}
}

func TestOddFilesAreKept(t *testing.T) {
	for _, text := range []string{
		`{"commands": []}`,
		`{"id": null, "name": "", "commands": [], "teardown": [], "tags": [], "requiredSockets": [], "requiredConnections": []}`,
		`{"id": 7, "name": 7, "description": "", "expectedOutcome": null, "startUrl": 1, "tags": "ui", "teardown": {}, "commands": []}`,
		`{"name": "Two words", "tags": ["UI", "UI", "a b", 3, ""], "startUrl": "http://x/{{var:a}}", "commands": [], "": {"a": [null, -1.5e-7]}}`,
		`{"name": "a", "requiredConnections": [{"reference": "A b c", "url": null, "forceNewInstance": true, "note": 1}], "commands": []}`,
		`{"name": "a", "seq.kind": "helper", "commands": [], "teardown": [{"tool": "wait", "params": {"ms": 1}}]}`,
		`{"name": "a", "commands": [{"tool": "seq.declare", "params": {"params": [{"name": "x", "secret": false}],
			"given": []}, "comment": "hi"}]}`,
	} {
		lawOne(t, text)
	}
}

func TestAnEditOverrulesAnOldSpelling(t *testing.T) {
	printed := lawOne(t, `{"name": "a", "tags": ["ui", 1], "commands": [
		{"tool": "input", "params": {"action": "click", "selector": "#{{ var:old}}"}, "note": 1}]}`)
	edited := strings.NewReplacer("#{{old}}", "#new", "tags ui", "tags api").Replace(printed)
	want := `{"name": "a", "tags": ["api"], "commands": [{"tool": "input", "params": {"action": "click", "selector": "#new"}, "note": 1}]}`
	if diff := cmp.Diff(jsonValue(t, want), jsonValue(t, string(export(t, edited)[0].Text))); diff != "" {
		t.Errorf("%s\n%s", edited, diff)
	}
}

func TestBlocksMoveOutAndFoldBack(t *testing.T) {
	text := inSequence(`if "#a" is present { forEach x in [1, 2] { click "#b" } }`)
	documents := export(t, text)
	var names []string
	for _, document := range documents[1:] {
		if document.Helper {
			names = append(names, document.Name)
		}
	}
	if diff := cmp.Diff([]string{"case-block-2", "case-block-1"}, names); diff != "" {
		t.Error(diff)
	}
	if got := importAll(t, documents); oneLine(got) != oneLine(text) {
		t.Errorf("came back as\n%s", got)
	}
}

func TestStepsKeepTheirNumbers(t *testing.T) {
	const step = `{"tool": "navigate", "params": {"action": "reload", "connectionReason": "a"}}`
	exported := string(export(t, inSequence("param p = 1\non a {\nreload\nreload\n}\non a { reload }"))[0].Text)
	for text, want := range map[string]int{inFile(step + "," + step + "," + step): 3, exported: 2} {
		file, _ := devharness.Read(diag.NewSource("case.json", text), stdlib.Schemas())
		if got := len(file.Sequences[0].Steps); got != want {
			t.Errorf("%d steps, want %d, in %s", got, want, text)
		}
	}
}

func TestComputedMetaIsRefused(t *testing.T) {
	_, refusals := devharness.Export(parse(t, inSequence("reload meta: {at: timestamp}")).Sequences, ir.OwnFile{}, stdlib.Schemas())
	if len(refusals) != 1 || refusals[0].Code != devharness.CodeLossy {
		t.Errorf("got %v", refusals)
	}
}

func TestAHelpersSocketIsNotLeftForDevharnessToIgnore(t *testing.T) {
	text := inSequence(`if "#a" is present { run listens }`) + "helper listens {\nsocket \"/sync\"\nreload\n}\n"
	documents := export(t, text)
	for _, document := range documents {
		if strings.Contains(string(document.Text), "requiredSockets") {
			t.Errorf("written as\n%s", document.Text)
		}
	}
	if got := importAll(t, documents); !strings.Contains(got, `socket "/sync"`) {
		t.Errorf("came back as\n%s", got)
	}
}
