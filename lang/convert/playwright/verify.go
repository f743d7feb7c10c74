package playwright

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/lang/convert/playwright/internal/reader"
	"seq/lang/fileio"
)

// Verdict is "passed", "failed" or "skipped", and the first line of any failure.
type Verdict struct{ Status, Why string }

// Comparison is what became of one test under Playwright, and of its import under seq.
type Comparison struct {
	File, Title     string
	Line            int
	Playwright, Seq Verdict
}

// Original is a way to run the imported tests of one config under the project's own Playwright.
type Original struct {
	Folder string
	// Args are for Node.
	Args []string
}

// Originals gives the runs that cover the tests. Each writes a JSON report.
func Originals(tests []reader.Test) ([]Original, error) {
	var runs []Original
	var configs []string
	for _, t := range tests {
		at := slices.Index(configs, t.Config)
		if at < 0 {
			run, err := originalFor(t)
			if err != nil {
				return nil, err
			}
			at, configs, runs = len(runs), append(configs, t.Config), append(runs, run)
		}
		// Playwright takes a file as a regex.
		wanted := []string{regexp.QuoteMeta(filepath.ToSlash(t.Spec)) + "$"}
		if t.Project != "" {
			wanted = append(wanted, "--project="+t.Project)
		}
		for _, arg := range wanted {
			if !slices.Contains(runs[at].Args, arg) {
				runs[at].Args = append(runs[at].Args, arg)
			}
		}
	}
	for _, run := range runs {
		// --project takes all the words after it.
		slices.SortStableFunc(run.Args[2:], func(a, b string) int { return isFlag(a) - isFlag(b) })
	}
	return runs, nil
}

func isFlag(arg string) int {
	if strings.HasPrefix(arg, "--") {
		return 1
	}
	return 0
}

func originalFor(t reader.Test) (Original, error) {
	run := Original{Folder: filepath.Dir(t.Spec)}
	for folder := run.Folder; run.Args == nil; folder = filepath.Dir(folder) {
		for _, name := range []string{"@playwright/test", "playwright"} {
			if program := filepath.Join(folder, "node_modules", name, "cli.js"); run.Args == nil && fileio.IsFile(program) {
				run.Args = []string{program, "test", "--reporter=json"}
			}
		}
		if run.Args == nil && folder == filepath.Dir(folder) {
			return run, fmt.Errorf("Playwright Test is not installed in or above %s", run.Folder)
		}
	}
	if t.Config != "" {
		run.Folder, run.Args = t.WorkFolder, append(run.Args, "--config="+t.Config)
	}
	return run, nil
}

// Report is the JSON report of Playwright Test, or a suite in it.
type Report struct {
	Config struct{ RootDir string }
	Errors []struct{ Message string }
	Title  string
	Suites []Report
	Specs  []struct {
		Title, File string
		Line        int
		Tests       []struct {
			ProjectName, Status string
			Results             []struct{ Errors []struct{ Message string } }
		}
	}
}

// ReadReport fails if Playwright ran no test.
func ReadReport(path string) (*Report, error) {
	text, err := os.ReadFile(path)
	var report Report
	if err != nil || json.Unmarshal(text, &report) != nil {
		return nil, errors.New("Playwright wrote no report")
	}
	if len(report.Errors) > 0 && len(report.outcomes(report.Config.RootDir, "")) == 0 {
		return nil, errors.New("Playwright ran no test: " + firstLine(report.Errors[0].Message))
	}
	return &report, nil
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(colours.ReplaceAllString(text, "")), "\n")
	return line
}

// outcome is one test of a report.
type outcome struct {
	Comparison
	project string
}

var statuses = map[string]string{"expected": "passed", "flaky": "passed", "unexpected": "failed", "skipped": "skipped"}

func (r Report) outcomes(root, titles string) (all []outcome) {
	for _, spec := range r.Specs {
		for _, test := range spec.Tests {
			verdict := Verdict{Status: statuses[test.Status]}
			if last := len(test.Results) - 1; verdict.Status == "failed" && last >= 0 && len(test.Results[last].Errors) > 0 {
				verdict.Why = firstLine(test.Results[last].Errors[0].Message)
			}
			found := Comparison{File: filepath.Join(root, spec.File), Line: spec.Line, Title: titles + spec.Title, Playwright: verdict}
			all = append(all, outcome{found, test.ProjectName})
		}
	}
	for _, inner := range r.Suites {
		within := titles
		if r.Config.RootDir == "" { // The outermost suites are files.
			within += inner.Title + " › "
		}
		all = append(all, inner.outcomes(root, within)...)
	}
	return all
}

// Compare pairs each test of the reports with its import. The verdict of that comes from underSeq.
func Compare(tests []reader.Test, reports []*Report, underSeq func(name string, row int) Verdict) (all []Comparison) {
	var outcomes []outcome
	for _, report := range reports {
		outcomes = append(outcomes, report.outcomes(report.Config.RootDir, "")...)
	}
	// The tests that go on in one page are one sequence, which fails with any of them.
	failsWith, paired := map[string]bool{}, map[int]reader.Test{}
	for _, t := range tests {
		at := slices.IndexFunc(outcomes, func(o outcome) bool {
			return o.project == t.Project && o.Line == t.Line && fileio.Canonical(o.File) == fileio.Canonical(t.File)
		})
		if at < 0 {
			continue // The config runs no such test.
		}
		paired[len(all)], all = t, append(all, outcomes[at].Comparison)
		failsWith[t.Sequence.Name.Text] = failsWith[t.Sequence.Name.Text] || t.Row == 0 && outcomes[at].Playwright.Status == "failed"
		outcomes = slices.Delete(outcomes, at, at+1)
	}
	for i, t := range paired {
		all[i].Seq = underSeq(t.Sequence.Name.Text, t.Row)
		if failsWith[t.Sequence.Name.Text] && all[i].Seq.Status == "failed" {
			all[i].Seq.Status = all[i].Playwright.Status
		}
	}
	for _, o := range outcomes {
		isImported := func(t reader.Test) bool {
			return t.Project == o.project && fileio.Canonical(t.Spec) == fileio.Canonical(o.File)
		}
		if slices.ContainsFunc(tests, isImported) {
			o.Seq = Verdict{"failed", "no sequence stands for this test"}
			all = append(all, o.Comparison)
		}
	}
	return all
}
