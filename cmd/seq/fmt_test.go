package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"seq/lang/fileio"
)

func TestFmtKeepsEncodingAndLineEnds(t *testing.T) {
	for _, encoding := range []fileio.Encoding{{}, {BOM: true}, {UTF16: true, BOM: true}, {UTF16: true, BigEndian: true, BOM: true}} {
		path := filepath.Join(t.TempDir(), "with space.SEQ")
		if err := os.WriteFile(path, encoding.Encode("sequence größe{\r\n\tlog\u00a0'😀'\r\n}"), 0o600); err != nil {
			t.Fatal(err)
		}
		status := run([]string{"fmt", filepath.Dir(path)}, console{out: io.Discard, err: io.Discard})
		got, err := os.ReadFile(path)
		if want := encoding.Encode("sequence größe {\r\n  log \"😀\"\r\n}\r\n"); status != exitOK || err != nil || !bytes.Equal(got, want) {
			t.Errorf("%+v: status %d, %v, %q", encoding, status, err, got)
		}
	}
}
