package puppeteer_test

import (
	"encoding/json"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"seq/examples/shop"
	"seq/interp/page/pagetest"
	"seq/lang/convert"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/stdlib"
)

func plan(t *testing.T, path string, partial bool) *convert.Plan {
	t.Helper()
	plan, err := convert.Export([]string{path}, stdlib.Schemas(), convert.ExportOptions{Format: "puppeteer", Partial: partial})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// outcomes runs an export under real Puppeteer, in one process, and returns which tests passed and all that it printed.
func outcomes(t *testing.T, plan *convert.Plan, baseURL string) (passed map[string]bool, said string) {
	t.Helper()
	out := t.TempDir()
	written, err := plan.Write(out, false)
	if err != nil {
		t.Fatal(err, plan.Diagnostics)
	}
	var all strings.Builder
	for _, path := range written {
		if strings.HasSuffix(path, ".test.js") {
			all.WriteString("import './" + filepath.Base(path) + "';\n")
		}
	}
	packages, _ := filepath.Abs("../../../../.ci/node_modules")
	err = fileio.WriteAtomic(filepath.Join(out, "all.mjs"), []byte(all.String()))
	err = errors.Join(err, os.Symlink(packages, filepath.Join(out, "node_modules")))
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "--test", "--test-reporter=tap", "all.mjs")
	node.Dir, node.Env = out, append(os.Environ(), "SEQ_BASE_URL="+baseURL)
	output, _ := node.CombinedOutput() // Some cases are meant to fail.
	passed = map[string]bool{}
	for _, line := range regexp.MustCompile(`(?m)^(not )?ok \d+ - ([\w.-]+)`).FindAllStringSubmatch(string(output), -1) {
		earlier, seen := passed[line[2]]
		passed[line[2]] = line[1] == "" && (earlier || !seen)
	}
	if len(passed) < 2 {
		t.Fatalf("too few tests ran:\n%s", output)
	}
	return passed, string(output)
}

func TestLanguageCasesGiveTheirVerdicts(t *testing.T) {
	var wants map[string]struct{ Status, NeverShows string }
	data, err := os.ReadFile("../../../../testdata/language/want.json")
	err = errors.Join(err, json.Unmarshal(data, &wants))
	if err != nil {
		t.Fatal(err)
	}
	passed, said := outcomes(t, plan(t, "../../../../testdata/language", false), pagetest.NewSite(t, "../../../../testdata/site").URL)
	for name, want := range wants {
		got, ran := passed[name]
		if !ran || got != (want.Status != "failed") || want.NeverShows != "" && strings.Contains(said, want.NeverShows) {
			t.Errorf("%s: want %v", name, want)
		}
	}
	if t.Failed() || strings.Contains(said, "teardown failed") {
		t.Error(said)
	}
}

func TestExamplesPass(t *testing.T) {
	site := httptest.NewServer(shop.Handler())
	defer site.Close()
	_, said := outcomes(t, plan(t, "../../../../examples", false), site.URL)
	if strings.Contains(said, "not ok") || strings.Contains(said, "teardown failed") {
		t.Error(said)
	}
}

func TestStepsPassOrFailAsTheirNamesSay(t *testing.T) {
	passed, said := outcomes(t, plan(t, "testdata/cases", true), pagetest.NewSite(t, "testdata/cases").URL)
	for name, got := range passed {
		if got == strings.HasPrefix(name, "fails-") {
			t.Fatalf("%s has the wrong verdict:\n%s", name, said)
		}
	}
	for _, why := range []string{"caused an error in the page", "elements match", "`execution.pause`", "a popup opened", "/live broke"} {
		if !strings.Contains(said, why) {
			t.Errorf("no failure says %q:\n%s", why, said)
		}
	}
}

// The cases are those that the export to Playwright is held to.
func TestErrorsAndFieldsGiveSeqsVerdicts(t *testing.T) {
	const shared = "../../playwright/testdata/"
	site := pagetest.NewSite(t, shared+"site")
	for _, file := range []string{"errors.seq", "fields.seq"} {
		passed, said := outcomes(t, plan(t, shared+"export/"+file, false), site.URL)
		if strings.Contains(said, "q7z") {
			t.Errorf("a part of a secret is shown:\n%s", said)
		}
		for name, got := range passed {
			if got == strings.HasPrefix(name, "fails-") {
				t.Fatalf("%s has the wrong verdict:\n%s", name, said)
			}
		}
	}
}

func TestAStepWithoutAnEquivalentRefusesTheExport(t *testing.T) {
	refused := plan(t, "testdata/cases", false)
	if _, err := refused.Write(t.TempDir(), false); err == nil || !slices.ContainsFunc(refused.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Severity == diag.Error && strings.HasPrefix(d.Source.Slice(d.Span), "execution.pause")
	}) {
		t.Errorf("got %v, %v", err, refused.Diagnostics)
	}
}
