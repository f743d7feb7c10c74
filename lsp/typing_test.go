package lsp

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"testing"
	"unicode/utf16"
)

func exampleFiles(tb testing.TB) map[string]string {
	tb.Helper()
	files, examples := map[string]string{}, os.DirFS("../examples")
	err := fs.WalkDir(examples, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".seq" {
			return err
		}
		text, err := fs.ReadFile(examples, name)
		files[name] = string(text)
		return err
	})
	if err != nil || len(files) == 0 {
		tb.Fatalf("no examples: %v", err)
	}
	return files
}

// TestTypingEveryExample types each example key by key, now and then a wrong one that is taken back.
// At each key it asks for completion and hover, and at some for everything else.
func TestTypingEveryExample(t *testing.T) {
	files := exampleFiles(t)
	others := []string{"signatureHelp", "definition", "documentHighlight", "documentSymbol", "foldingRange", "semanticTokens/full",
		"inlayHint", "codeAction", "formatting"}
	slips := []rune("\"'`{}()[],.:#/\\=😀")
	for name, text := range files {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(len(text)), 8))
			c := start(t, watching, files)
			c.open(name, "")
			at, version := position{}, 1
			press := func(key rune) position {
				version++
				c.insert(name, version, at, string(key))
				after := position{at.Line, at.Character + utf16.RuneLen(key)}
				if key == '\n' {
					after = position{at.Line + 1, 0}
				}
				var ignored json.RawMessage
				params := c.at(name, after, "range", textRange{End: after}.json(), "context", object{"triggerKind": 1, "diagnostics": []any{}})
				c.call("textDocument/completion", params, &ignored)
				c.call("textDocument/hover", params, &ignored)
				c.call("textDocument/"+others[random.IntN(len(others))], params, &ignored)
				return after
			}
			for _, key := range text {
				if random.IntN(10) == 0 {
					after := press(slips[random.IntN(len(slips))])
					version++
					c.change(name, version, textRange{at, after}, "")
				}
				at = press(key)
			}
			c.shows(name, version, "")
			c.until("no report of a bug", func() bool { return !strings.Contains(strings.Join(c.messages, ""), "bug") })
		})
	}
}
