package devharness_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
	"seq/stdlib"
)

// exportFiles exports a workspace of the given files.
func exportFiles(t *testing.T, files map[string]string) ([]devharness.Document, []diag.Diagnostic) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	loader := workspace.NewLoader(stdlib.Schemas())
	selection, err := loader.Select([]string{folder})
	if err != nil {
		t.Fatal(err)
	}
	var selected []*ir.File
	for _, file := range selection.Files {
		selected = append(selected, file.IR)
	}
	return devharness.Export(selection.Sequences(), loader, stdlib.Schemas(), selected...)
}

func importFiles(t *testing.T, documents []devharness.Document) map[string]string {
	t.Helper()
	var texts []string
	for _, document := range documents {
		texts = append(texts, string(document.Text))
	}
	files := map[string]string{}
	for i, file := range importJSON(t, texts...) {
		files[documents[i].Name+".seq"] = ir.Print(file)
	}
	return files
}

var board = map[string]string{
	"board.seq": "let column(name, n) = cart.having(name).nth(n)\n\n# The basket.\nlet cart = region(\"Cart\")\nlet unused() = 1\n",
	"a.seq":     "let own = 1\n\nsequence a {\n  if \"#a\" is present {\n    click column(\"Done\", own)\n  }\n}\n",
	"b.seq":     "sequence b {\n  click cart\n}\n",
}

func TestAFileOfDefinitionsComesBack(t *testing.T) {
	documents, refusals := exportFiles(t, board)
	if len(refusals) > 0 {
		t.Fatal(refusals)
	}
	if diff := cmp.Diff(board, importFiles(t, documents)); diff != "" {
		t.Error(diff)
	}
}

func TestASequenceCarriesWhatItUses(t *testing.T) {
	documents, _ := exportFiles(t, board)
	want := "# The basket.\nlet cart = region(\"Cart\")\nlet column(name, n) = cart.having(name).nth(n)\n" + board["a.seq"]
	if diff := cmp.Diff(want, lawOne(t, string(documents[0].Text))); diff != "" {
		t.Error(diff)
	}
}

func TestAnEditedCopyStays(t *testing.T) {
	documents, _ := exportFiles(t, board)
	documents[1].Text = []byte(strings.Replace(string(documents[1].Text), "Cart", "Basket", 1))
	if got := importFiles(t, documents)["b.seq"]; !strings.Contains(got, `let cart = region("Basket")`) {
		t.Errorf("came back as\n%s", got)
	}
}

func TestTwoDefinitionsOfOneNameAreRefused(t *testing.T) {
	_, refusals := exportFiles(t, map[string]string{
		"board.seq": board["board.seq"],
		"a.seq":     "let cart = css(\"#cart\")\nsequence a {\n  drag cart, column(\"Done\", 1)\n}\n",
	})
	if len(refusals) != 1 || !strings.Contains(refusals[0].Message, "two definitions named `cart`") {
		t.Errorf("got %v", refusals)
	}
}

func TestOnlyDevharnessOwnFilesAreForeign(t *testing.T) {
	const reload = `{"tool": "navigate", "params": {"action": "reload"}}`
	for text, want := range map[string]bool{
		inFile(reload): true,
		inFile(reload + `, {"tool": "seq.return"}`):                         false,
		inFile(`{"tool": "wait", "params": {"ms": {"seq.expr": "1 + 1"}}}`): false,
		string(export(t, inSequence("reload"))[0].Text):                     false,
	} {
		if file, _ := devharness.Read(diag.NewSource("case.json", text), stdlib.Schemas()); file.Foreign != want {
			t.Errorf("foreign is %v for %s", file.Foreign, text)
		}
	}
}
