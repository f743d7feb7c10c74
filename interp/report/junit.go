package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"

	"seq/interp"
	"seq/lang/diag"
)

type junitTotals struct {
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitTotals
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Time      string        `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Skipped   *junitProblem `xml:"skipped"`
	Out       string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// asJUnit writes one testsuite for each file. A cancelled sequence is an error, so that it cannot read as green.
func asJUnit(r *Report) ([]byte, error) {
	var files []string
	byFile := map[string][]*Sequence{}
	var whole Counts
	for _, s := range r.Verdicts() {
		file := s.repositoryFile()
		if byFile[file] == nil {
			files = append(files, file)
		}
		byFile[file] = append(byFile[file], s)
		whole = whole.with(s)
	}
	all := junitSuites{Name: "seq", junitTotals: totalsOf(whole, r.DurationMs)}
	for _, file := range files {
		suite := junitSuite{Name: file, Timestamp: r.StartedAt.UTC().Format("2006-01-02T15:04:05")}
		var counts Counts
		var ms float64
		for _, s := range byFile[file] {
			suite.Cases = append(suite.Cases, caseOf(s))
			counts = counts.with(s)
			ms += s.DurationMs
		}
		suite.junitTotals = totalsOf(counts, ms)
		all.Suites = append(all.Suites, suite)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

func totalsOf(counts Counts, ms float64) junitTotals {
	return junitTotals{Tests: counts.total(), Failures: counts.Failed, Errors: counts.Cancelled, Skipped: counts.Skipped, Time: seconds(ms)}
}

func seconds(ms float64) string { return fmt.Sprintf("%.3f", ms/1000) }

func (s *Sequence) repositoryFile() string { return cmp.Or(s.RepositoryFile, filepath.ToSlash(s.File)) }

func caseOf(s *Sequence) junitCase {
	file := s.repositoryFile()
	// Jenkins takes what stands before a class name's last dot as its package.
	stem := strings.TrimPrefix(strings.TrimSuffix(file, filepath.Ext(file)), "/")
	class := strings.NewReplacer("../", "", ".", "_", "/", ".").Replace(stem)
	c := junitCase{Name: s.label(), Classname: class, File: file, Time: seconds(s.DurationMs)}
	c.Out = diag.EscapeCommands(s.Notes(diag.Style{}))
	problem := &junitProblem{Message: string(s.Status)}
	if s.Error != nil {
		problem.Type = string(s.Error.Code)
		problem.Message = Printable(s.Error.Message, "")
		problem.Text = diag.EscapeCommands(s.DescribeFailures(diag.Style{}))
		if s.Error.Screenshot != "" {
			// Both Jenkins and GitLab show a file that is named in this way.
			c.Out += "[[ATTACHMENT|" + diag.RepositoryPath(s.Error.Screenshot) + "]]\n"
		}
	}
	switch s.Status {
	case interp.Failed:
		c.Failure = problem
	case interp.Cancelled:
		c.Error = problem
	case interp.Skipped:
		c.Skipped = &junitProblem{Message: Printable(s.SkipReason, "")}
	}
	return c
}
