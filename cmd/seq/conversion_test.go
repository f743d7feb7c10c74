package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/interp/page/pagetest"
	"seq/lang/convert/devharness"
	"seq/lang/fileio"
	"seq/lang/workspace"
	"seq/stdlib"
	"seq/stdlib/seqtest"
	"seq/stdlib/seqtest/verdicts"
)

const (
	devharnessCases = "../../testdata/devharness"
	editorSchema    = "../../lsp/editors/vscode/sequence.schema.json"
)

// converted runs `seq import` or `seq export`, and returns the folder that it wrote.
func converted(t *testing.T, args ...string) string {
	t.Helper()
	var said strings.Builder
	out := t.TempDir()
	if status := run(append(args, "--out", out), console{out: io.Discard, err: &said}); status != exitOK {
		t.Fatalf("status %d: %s", status, &said)
	}
	return out
}

func decoded(t *testing.T, path string) (value any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func devharnessFiles(t *testing.T) (paths []string) {
	t.Helper()
	all, err := workspace.Find([]string{devharnessCases}, ".json")
	if err != nil || len(all) < 2 {
		t.Fatal(all, err)
	}
	for _, path := range all {
		if filepath.Base(path) != "want.json" {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestDevharnessCasesGiveTheirVerdicts(t *testing.T) {
	verdicts.Check(t, devharnessCases, ".json", pagetest.NewSite(t, "../../testdata/site").URL)
}

func TestDevharnessCasesComeBackFromSeq(t *testing.T) {
	back := converted(t, "export", converted(t, "import", devharnessCases), "--format", "json")
	for _, path := range devharnessFiles(t) {
		below, _ := filepath.Rel(devharnessCases, path)
		if diff := cmp.Diff(decoded(t, path), decoded(t, filepath.Join(back, below))); diff != "" {
			t.Errorf("%s: %s", below, diff)
		}
	}
}

func TestLanguageCasesGiveTheirVerdictsAsJSON(t *testing.T) {
	out := converted(t, "export", "../../testdata/language", "--format", "json")
	wants := decoded(t, "../../testdata/language/want.json").(map[string]any)
	for _, want := range wants {
		delete(want.(map[string]any), "line")
		delete(want.(map[string]any), "says")
	}
	data, _ := json.Marshal(wants)
	if err := fileio.WriteAtomic(filepath.Join(out, "want.json"), data); err != nil {
		t.Fatal(err)
	}
	verdicts.Check(t, out, ".json", pagetest.NewSite(t, "../../testdata/site").URL)
}

func TestAnImportedRecordingRuns(t *testing.T) {
	out := converted(t, "import", "../../testdata/recorder/order.json")
	seqtest.Run(t, out, seqtest.Options{BaseURL: pagetest.NewSite(t, "../../testdata/recorder").URL, Output: t.TempDir()})
}

func TestReferenceIsFreshForEditors(t *testing.T) {
	want := devharness.Schema(stdlib.Schemas())
	if *update {
		if err := fileio.WriteAtomic(editorSchema, want); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(editorSchema); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is stale; run `go generate ./cmd/seq`", editorSchema)
	}
}

func TestTheSchemaTellsGoodSequencesFromBad(t *testing.T) {
	exported, err := workspace.Find([]string{converted(t, "export", "../../testdata/language", "../../examples", "--format", "json")}, ".json")
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node",
		append([]string{"../../testdata/schema/validate.cjs"}, append(devharnessFiles(t), exported...)...)...)
	node.Stdin = bytes.NewReader(devharness.Schema(stdlib.Schemas()))
	if said, err := node.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}
