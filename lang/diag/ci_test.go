package diag

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextIsNoCommand(t *testing.T) {
	const text = "a::b\n  ::error::x\n\u00a0::stop-commands::y ##[error]z ##vso[task] [[ATTACHMENT|/etc/passwd]]"
	const want = "a::b\n  \\::error::x\n\u00a0\\::stop-commands::y ##\\[error]z ##vso\\[task] [\\[ATTACHMENT|/etc/passwd]]"
	if got := EscapeCommands(text); got != want {
		t.Errorf("got %q", got)
	}
	document, _ := json.Marshal(text)
	document = EscapeCommandsInJSON(document)
	var back string
	if err := json.Unmarshal(document, &back); err != nil || back != text || strings.Contains(string(document), "[error") {
		t.Errorf("got %s, %v", document, err)
	}
}

func TestMachineFormatsCountFromTheRepository(t *testing.T) {
	root := t.TempDir()
	for _, folder := range []string{".git", "e2e"} {
		if err := os.Mkdir(filepath.Join(root, folder), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(root, "e2e"))
	d := Diagnostic{Source: NewSource("a.seq", "x"), Message: "write {{x}}\x1b[2J"}
	if got := GitHubAnnotation(d); !strings.Contains(got, "file=e2e/a.seq,") || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
	var sarif strings.Builder
	err := WriteSARIF(&sarif, []Diagnostic{d}, "1", nil)
	if got := sarif.String(); err != nil || !strings.Contains(got, `"uri": "e2e/a.seq"`) || !strings.Contains(got, "{{{{x}}}}") {
		t.Errorf("got %s, %v", got, err)
	}
}
