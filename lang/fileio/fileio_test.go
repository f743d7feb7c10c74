package fileio

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryEncodingComesBackAsItWasSaved(t *testing.T) {
	const text = "sequence café {\r\n  log \"日本語 😀\"\r\n}"
	for _, want := range []Encoding{
		{}, {BOM: true},
		{UTF16: true, BOM: true}, {UTF16: true, BigEndian: true, BOM: true},
	} {
		source, got, err := Decode("a.seq", want.Encode(text))
		if err != nil || got != want || source.Text != text {
			t.Errorf("%+v: got %+v, %v", want, got, err)
		}
	}
	if got := (Encoding{UTF16: true, BOM: true}).Encode("a"); !bytes.Equal(got, []byte{0xFF, 0xFE, 'a', 0}) {
		t.Errorf("UTF-16 LE = % X", got)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for want, data := range map[string]string{
		"line 2 has the byte 0xE9":   "a\ncaf\xe9\n",
		"line 901 has the byte 0xFF": strings.Repeat("é\n", 900) + "\xff",
		"without a byte order mark":  "a\x00b\x00",
		"UTF-32":                     "\xff\xfe\x00\x00a\x00\x00\x00",
		"binary":                     "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
		"damaged":                    "\xff\xfea\x00\x00\xd8",
		"16 MiB":                     strings.Repeat("a", MaxSize+1),
	} {
		if _, _, err := ReadFrom("a.seq", strings.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, _, err := ReadSource(filepath.Join(t.TempDir(), "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestWriteAtomicKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "new", "a.seq"), filepath.Join(dir, "link.seq")
	err := errors.Join(WriteAtomic(file, []byte("old")), os.Chmod(file, 0o660),
		os.Symlink(filepath.Join("new", "a.seq"), link), WriteAtomic(link, []byte("new")))
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(file); string(data) != "new" {
		t.Errorf("the link's target holds %q", data)
	}
	if info, _ := os.Stat(file); info.Mode().Perm() != 0o660 {
		t.Errorf("mode = %v", info.Mode())
	}
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
	if err := WriteAtomic(dir, nil); err == nil {
		t.Error("a folder was overwritten")
	}
}

func TestFailedStreamLeavesTheOldFile(t *testing.T) {
	file, cut := filepath.Join(t.TempDir(), "a"), errors.New("cut off")
	if err := WriteAtomic(file, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := StreamAtomic(file, func(w io.Writer) error {
		_, err := w.Write([]byte("ne"))
		return errors.Join(err, cut)
	})
	data, _ := os.ReadFile(file)
	if entries, _ := os.ReadDir(filepath.Dir(file)); !errors.Is(err, cut) || string(data) != "old" || len(entries) != 1 {
		t.Errorf("error %v, content %q, folder %v", err, data, entries)
	}
}
