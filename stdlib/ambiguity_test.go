package stdlib_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/interp/page/pagetest"
	"seq/stdlib/seqtest"
)

func TestAmbiguityGivesALocatorForEachMatchAndNoWarning(t *testing.T) {
	site := pagetest.NewSite(t)
	site.Page("/inner", `<button aria-label="Sort by title">^</button><label>Title <input></label><input aria-label="Old title" hidden>`)
	site.Page("/", `<iframe src="/inner"></iframe>`)
	path := filepath.Join(t.TempDir(), "case.seq")
	source := "sequence case {\ngoto \"/\"\nfill frame(\"iframe\").label(\"Title\"), \"x\"\n}\n"
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	run := seqtest.Report(t, path, seqtest.Options{BaseURL: site.URL, Output: t.TempDir()}).Sequences[0]
	if run.Error == nil || len(run.Warnings) > 0 {
		t.Fatalf("failure %v, warnings %v", run.Error, run.Warnings)
	}
	want := []string{
		`<button> "^", which is frame("iframe").button("Sort by title")`,
		`<input type=text> "Title", which is frame("iframe").label("Title", exact: true)`,
		`<input type=text> "Old title" (hidden), which is frame("iframe").label("Old title")`,
	}
	if diff := cmp.Diff(want, run.Error.Found); diff != "" {
		t.Error(diff)
	}
}
