package workspace

import (
	"path/filepath"
	"slices"
	"testing"

	"seq/lang/diag"
	"seq/stdlib"
)

// FuzzWorkspace checks settings, a .seq file and a JSON file together.
func FuzzWorkspace(f *testing.F) {
	f.Add("jobs = 2\n[timeouts]\nexpect = \"5s\"\n[vars]\na = [1, {b = 2}]\n[warnings]\nfixed-wait = \"off\"\n",
		"sequence a {\n  run j\n} helper 'b c'{ reload }\n",
		`{"name": "j", "commands": [{"tool": "conditional", "params": {"if": "{{selector:a}}", "then": "b c"}}]}`)
	f.Add("server.env = {A = 'b'}\n[[policy]]\n", "helper a # b\n{}\r\nsequence\u00a0j {", `{"commands": [`)
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, settings, text, json string) {
		l := NewLoader(stdlib.Schemas())
		l.AddFolder(root)
		found := parseSettings(diag.NewSource(ConfigName, settings), fileSettings(l.registry)).diagnostics
		paths := []string{filepath.Join(root, "a.seq"), filepath.Join(root, "j.json")}
		l.SetText(paths[0], text)
		l.SetText(paths[1], json)
		files := l.openAll(paths)
		for _, d := range slices.Concat(found, l.Check(SelectionOf(files...), CheckOptions{Namesakes: true}).Diagnostics) {
			if d.Message == "" || d.Span.Start < 0 || d.Span.Start > d.Span.End || d.Span.End > len(d.Source.Text) {
				t.Errorf("malformed: %v at %v", d, d.Span)
			}
		}
		if names, sure := skimSeq(text); sure && !diag.HasErrors(files[0].Diagnostics) {
			for name := range files[0].named {
				if !slices.Contains(names, name) {
					t.Errorf("skimming finds %q, and misses %q", names, name)
				}
			}
		}
	})
}
