package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"seq/lang/fileio"
)

func run(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := fileio.WriteAtomic(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func runsASequence(t *testing.T, folder, program string, args ...string) {
	t.Helper()
	run(t, folder, program, append(args, "init")...)
	if out := run(t, folder, program, append(args, "run")...); !strings.Contains(out, "1 passed, 0 failed") {
		t.Error(out)
	}
}

func TestZip(t *testing.T) {
	packed, err := asZip([]file{{"seq.exe", 0o755, []byte("program")}})
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := fs.ReadFile(archive, "seq.exe"); string(got) != "program" {
		t.Errorf("got %q, %v", got, err)
	}
}

// TestFromAClone installs what is committed, and uses it as a library from another module.
func TestFromAClone(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	work := t.TempDir()
	clone, other := filepath.Join(work, "seq"), filepath.Join(work, "other")
	run(t, work, "git", "clone", "--quiet", "--depth=1", "file://"+filepath.ToSlash(root), clone)
	t.Setenv("GOBIN", filepath.Join(work, "bin"))
	run(t, clone, "go", "install", "./cmd/seq")

	if err := os.CopyFS(other, os.DirFS(filepath.Join(root, "examples", "library"))); err != nil {
		t.Fatal(err)
	}
	run(t, other, "go", "mod", "init", "other")
	run(t, other, "go", "mod", "edit", "-require=seq@v0.0.0", "-replace=seq=../seq")
	if out := run(t, other, "go", "test", "-mod=mod", "-v", "."); !strings.Contains(out, "--- PASS: Example_ownTool") {
		t.Error(out)
	}

	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	runsASequence(t, t.TempDir(), filepath.Join(work, "bin", "seq"))
}
