package lsp

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"seq/lang/pagenames"
	"seq/lang/workspace"
)

func TestCompletionOffersTheNamesOfTheLastRun(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const ran = "sequence a {\n  click link(\"Cart\")\n  reload\n  reload\n  click button(\"Pay\")\n}\n"
	c := start(t, watching, map[string]string{"a.seq": ran})
	sequence := workspace.NewLoader(registry).Open(filepath.Join(c.root, "a.seq")).IR.Sequences[0]
	err := pagenames.Save(sequence, map[int]pagenames.Names{
		2: {"button": {"Search"}},
		4: {"button": {"Reloaded"}},
		5: {"button": {`Pay "{{now}}"`}, "label": {"Card"}, "text": {"Total"}},
		6: {"button": {"Print"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	const toCart = "\n\n# Lines have moved.\nsequence a {\n  click link(\"Cart\")\n  reload\n"
	for text, want := range map[string]string{
		"sequence a {\n  click button(\"|\")\n}":                      "Search",
		toCart + "  click button(\"|\n  reload\n}":                    "Reloaded",
		toCart + "  reload\n  log 1\n  click row().button(\"P|\")\n}": `Pay \"\{\{now}}\"`,
		toCart + "  reload\n  fill label('|'), 1\n}":                  "Card",
		toCart + "  reload\n  click row().having(\"|\")\n}":           "Total",
		toCart + "  reload\n  log len(\"|\")\n}":                      "",
		strings.Replace(ran, "}", "click role('button', '|')\n}", 1):  "Print",
		"sequence other {\n  click button(\"|\")\n}":                  "",
	} {
		before, after, _ := strings.Cut(text, "|")
		c.open("a.seq", before+after)
		caret := position{strings.Count(before, "\n"), len(before) - strings.LastIndex(before, "\n") - 1}
		var list struct {
			Items []struct{ TextEdit struct{ NewText string } }
		}
		if err := json.Unmarshal([]byte(c.answer("textDocument/completion", c.at("a.seq", caret))), &list); err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, item := range list.Items {
			got += item.TextEdit.NewText
		}
		if got != want {
			t.Errorf("offered %q, want %q, in\n%s", got, want, text)
		}
	}
}
