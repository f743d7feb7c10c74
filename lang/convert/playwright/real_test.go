package playwright_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"seq/examples/shop"
	"seq/interp"
	"seq/interp/engine/cdp"
	"seq/interp/page/pagetest"
	"seq/lang/convert"
	"seq/lang/ir"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

// These tests ask the real thing. A test whose title starts with "fails" must fail, one that starts
// with "skipped" must be skipped, and any other must pass: in seq and in Playwright Test alike.

// failsInGroup matches such a title after that of a group in testdata/import.
var failsInGroup = regexp.MustCompile(`^(hooks|on-a-page|page-objects|with-a-hook-that-finds-nothing)-fails`)

func wanted(name string) interp.Status {
	switch {
	case strings.HasPrefix(name, "fails"), failsInGroup.MatchString(name), name == "missing-read":
		return interp.Failed
	case strings.HasPrefix(name, "skipped"):
		return interp.Skipped
	}
	return interp.Passed
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// project makes a folder in which Node finds the packages of .ci.
func project(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.Symlink(must(filepath.Abs("../../../.ci/node_modules")), filepath.Join(folder, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return folder
}

func node(t *testing.T, folder string, args ...string) ([]byte, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "node", args...)
	command.Dir, command.Stderr = folder, os.Stderr
	return command.Output()
}

type annotation struct{ Type, Description string }

type playwrightSuite struct {
	Suites []playwrightSuite
	Specs  []struct {
		Title string
		Tests []struct {
			Annotations []annotation
			Results     []struct {
				Status string
				Errors []struct{ Message string }
			}
		}
	}
	Errors []struct{ Message string }
}

// expectFailures tells Playwright which tests are meant to fail, or it would start a new worker and browser after each.
func expectFailures(t *testing.T, folder string) {
	t.Helper()
	marks := strings.NewReplacer("test('fails", "test.fail('fails", "test('missing-read", "test.fail('missing-read")
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*.spec.?s"))) {
		write(t, path, marks.Replace(string(must(os.ReadFile(path)))))
	}
}

// checkUnderPlaywright runs the specs of each subfolder against its base URL, in one process, and counts the tests.
func checkUnderPlaywright(t *testing.T, folder string, baseURLs map[string]string) int {
	t.Helper()
	var projects []any
	for name, baseURL := range baseURLs {
		expectFailures(t, filepath.Join(folder, name))
		projects = append(projects, map[string]any{"testDir": name, "name": name, "use": map[string]any{"baseURL": baseURL}})
	}
	launch := map[string]any{"executablePath": must(cdp.Find(false))}
	use := map[string]any{"launchOptions": launch}
	config := must(json.Marshal(map[string]any{"workers": 1, "timeout": 60_000, "projects": projects, "use": use}))
	write(t, filepath.Join(folder, "playwright.config.js"), fmt.Sprintf("module.exports = %s;", config))
	return runPlaywright(t, folder)
}

func runPlaywright(t *testing.T, folder string, args ...string) int {
	t.Helper()
	// The report says more than the exit status.
	output, _ := node(t, folder, append([]string{"node_modules/@playwright/test/cli.js", "test", "--reporter=json"}, args...)...)
	var report playwrightSuite
	if err := json.Unmarshal(output, &report); err != nil || len(report.Errors) > 0 {
		t.Fatalf("Playwright ran nothing: %v %v\n%.2000s", err, report.Errors, output)
	}
	return report.check(t)
}

// runWithOwnConfig runs an export under the config that came with it.
func runWithOwnConfig(t *testing.T, folder string) int {
	t.Helper()
	write(t, filepath.Join(folder, "local.config.js"), fmt.Sprintf(`import config from './playwright.config';
export default { ...config, use: { ...config.use, launchOptions: { executablePath: %q } } };`, must(cdp.Find(false))))
	return runPlaywright(t, folder, "--config=local.config.js")
}

// checkSuiteUnderBoth runs a folder that has a seq.toml, with the addresses of its sites filled in.
func checkSuiteUnderBoth(t *testing.T, source string, sites *strings.Replacer) {
	t.Helper()
	suite, folder := t.TempDir(), project(t)
	for _, path := range must(filepath.Glob(filepath.Join(source, "*"))) {
		write(t, filepath.Join(suite, filepath.Base(path)), sites.Replace(string(must(os.ReadFile(path)))))
	}
	exportTo(t, folder, suite)
	expectFailures(t, folder)
	if theirs, ours := runWithOwnConfig(t, folder), checkUnderSeq(t, suite, ""); theirs != ours {
		t.Errorf("Playwright ran %d tests for %d sequences", theirs, ours)
	}
}

func (s playwrightSuite) check(t *testing.T) (count int) {
	for _, spec := range s.Specs {
		test := spec.Tests[0]
		want := wanted(spec.Title)
		if spec.Title == "known-failure" {
			want = interp.Failed // Playwright reports what happened, beside what was expected.
		}
		if result := test.Results[0]; result.Status != string(want) {
			t.Errorf("under Playwright, %q is %s: %v", spec.Title, result.Status, result.Errors)
		}
		untidy := slices.ContainsFunc(test.Annotations, func(note annotation) bool { return note.Type == "teardown failed" })
		if untidy != (spec.Title == "failing-teardown-is-a-note") {
			t.Errorf("under Playwright, %q has the annotations %v", spec.Title, test.Annotations)
		}
	}
	for _, inner := range s.Suites {
		count += inner.check(t)
	}
	return count + len(s.Specs)
}

func checkUnderSeq(t *testing.T, folder, baseURL string) int {
	t.Helper()
	report := seqtest.Report(t, folder, seqtest.Options{BaseURL: baseURL})
	for _, run := range report.Sequences {
		if run.Status != wanted(run.Name) {
			t.Errorf("under seq, %s is %s: %.600s", run.Name, run.Status, fmt.Sprintf("%+v", run.Error))
		} else if run.Error != nil && strings.Contains(run.Error.Message, "not imported") {
			t.Errorf("under seq, %s fails for another reason: %s", run.Name, run.Error.Message)
		}
	}
	return len(report.Sequences)
}

func save(t *testing.T, plan *convert.Plan, folder string) {
	t.Helper()
	for _, d := range plan.Diagnostics {
		t.Errorf("%s:%d: %s", d.Source.Path, d.Source.Line(d.Span.Start), d.Message)
	}
	if _, err := plan.Write(folder, false); err != nil {
		t.Fatal(err)
	}
}

func exportTo(t *testing.T, folder string, paths ...string) {
	t.Helper()
	save(t, must(convert.Export(paths, stdlib.Schemas(), convert.ExportOptions{Format: "playwright", Out: folder})), folder)
}

func TestExportsPassTheCompiler(t *testing.T) {
	t.Parallel()
	folder := project(t)
	suites := must(filepath.Glob("../../../testdata/apps/*/seq.toml"))
	for _, path := range append(suites, "testdata/export/", "../../../examples/", "../../../testdata/language/") {
		exportTo(t, filepath.Join(folder, filepath.Base(filepath.Dir(path))), filepath.Dir(path))
	}
	for seed := range uint64(10) {
		writeExport(t, filepath.Join(folder, fmt.Sprint("generated", seed)), ir.OwnFile{}, generated(t, seed))
	}
	write(t, filepath.Join(folder, "tsconfig.json"), `{"compilerOptions": {
  "strict": true, "noEmit": true, "skipLibCheck": true, "target": "ES2022", "module": "NodeNext", "types": ["node"]
}}`)
	if output, err := node(t, folder, "node_modules/typescript/bin/tsc"); err != nil {
		t.Errorf("tsc --strict: %v\n%s", err, output)
	}
}

func TestExportsGiveSeqsVerdicts(t *testing.T) {
	t.Parallel()
	site, store := pagetest.NewSite(t, "testdata/site", "../../../testdata/site"), httptest.NewServer(shop.Handler())
	t.Cleanup(store.Close)
	language := must(filepath.Glob("../../../testdata/language/*.seq"))
	language = slices.DeleteFunc(language, func(path string) bool {
		sample := []string{
			"browser-isolation", "foreach-where-max", "helper-teardown-order", "js-holes",
			"locator-chains", "missing-read", "request-json", "storage-conditions",
		}
		return !slices.Contains(sample, strings.TrimSuffix(filepath.Base(path), ".seq"))
	})
	folder := project(t)
	for name, paths := range map[string][]string{"own": {"testdata/export"}, "language": language, "examples": {"../../../examples"}} {
		exportTo(t, filepath.Join(folder, name), paths...)
	}
	ran := checkUnderPlaywright(t, folder, map[string]string{"own": site.URL, "language": site.URL, "examples": store.URL})
	// An audit looks for axe-core above its sequence.
	if err := os.CopyFS(filepath.Join(folder, "original"), os.DirFS("testdata/export")); err != nil {
		t.Fatal(err)
	}
	if own := checkUnderSeq(t, filepath.Join(folder, "original"), site.URL); ran <= own+len(language) {
		t.Errorf("Playwright ran only %d tests", ran)
	}
}

func TestExportedSettingsGiveSeqsVerdicts(t *testing.T) {
	var state atomic.Value
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		switch {
		case user != "qa" || password != "hush":
			w.Header().Set("WWW-Authenticate", `Basic realm="shop"`)
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/seed":
			state.Store("seeded")
		case r.URL.Path == "/wipe":
			state.Store("wiped")
		default:
			fmt.Fprintf(w, `<!doctype html><meta name="viewport" content="width=device-width"><p data-qa="state">%s, team %s</p>
<button data-qa="seed" onclick="fetch('/seed').then(() => this.textContent = 'Done')">Seed</button>`, state.Load(), r.Header.Get("X-Team"))
		}
	}))
	t.Cleanup(site.Close)
	t.Setenv("SEQ_TEST_TOKEN", "hush")
	suite, folder := t.TempDir(), project(t)
	if err := os.CopyFS(suite, os.DirFS("testdata/settings")); err != nil {
		t.Fatal(err)
	}
	settings := filepath.Join(suite, "seq.toml")
	write(t, settings, strings.ReplaceAll(string(must(os.ReadFile(settings))), "SITE", site.URL))
	exportTo(t, folder, suite)
	if ran := runWithOwnConfig(t, folder); ran != 2 || state.Load() != "wiped" {
		t.Errorf("Playwright ran %d tests, and left the site %s", ran, state.Load())
	}
}

func TestClickValidationIsExported(t *testing.T) {
	t.Parallel()
	checkSuiteUnderBoth(t, "testdata/clicks", strings.NewReplacer("SITE", pagetest.NewSite(t, "testdata/site").URL))
}

func TestImportsGivePlaywrightsVerdicts(t *testing.T) {
	t.Parallel()
	site, folder := pagetest.NewSite(t, "testdata/site"), project(t)
	if err := os.CopyFS(filepath.Join(folder, "specs"), os.DirFS("testdata/import")); err != nil {
		t.Fatal(err)
	}
	theirs := checkUnderPlaywright(t, folder, map[string]string{"specs": site.URL})
	out := t.TempDir()
	save(t, must(convert.Import([]string{"testdata/import"}, out, stdlib.Schemas())), out)
	// The three tests of serial.spec.js share a page, and so are one sequence.
	if ours := checkUnderSeq(t, out, site.URL); ours != theirs-2 {
		t.Errorf("seq ran %d sequences for %d tests", ours, theirs)
	}
}

func TestAnImportKeepsItsVerdictsWhenExported(t *testing.T) {
	t.Parallel()
	site, folder, imported := pagetest.NewSite(t, "testdata/site"), project(t), t.TempDir()
	save(t, must(convert.Import([]string{"testdata/import/values.spec.ts"}, imported, stdlib.Schemas())), imported)
	exportTo(t, folder, imported)
	expectFailures(t, folder)
	write(t, filepath.Join(folder, "local.config.js"), fmt.Sprintf(`import config from './playwright.config';
export default { ...config, use: { ...config.use, baseURL: %q, launchOptions: { executablePath: %q } } };`, site.URL, must(cdp.Find(false))))
	if ran := runPlaywright(t, folder, "--config=local.config.js"); ran < 20 {
		t.Errorf("Playwright ran only %d tests", ran)
	}
}
