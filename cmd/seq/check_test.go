package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"seq/lang/fileio"
)

func TestFixKeepsEncodingAndLineEnds(t *testing.T) {
	encoding, path := fileio.Encoding{UTF16: true, BOM: true}, filepath.Join(t.TempDir(), "My File.SEQ")
	file := func(verb string) []byte { return encoding.Encode("helper é {\r\n\t" + verb + " \"#a\"\r\n}") }
	if err := os.WriteFile(path, file("clik"), 0o600); err != nil {
		t.Fatal(err)
	}
	status := run([]string{"check", "--fix", path}, console{out: io.Discard, err: io.Discard})
	if saved, _ := os.ReadFile(path); status != exitOK || !bytes.Equal(saved, file("click")) {
		t.Errorf("exit status %d, and the file holds %q", status, saved)
	}
}
