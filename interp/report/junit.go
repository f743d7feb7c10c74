package report

import (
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
	for _, s := range r.Sequences {
		if byFile[s.File] == nil {
			files = append(files, s.File)
		}
		byFile[s.File] = append(byFile[s.File], s)
	}
	all := junitSuites{Name: "seq", junitTotals: totalsOf(r.Summary.Counts, r.DurationMs)}
	for _, file := range files {
		suite := junitSuite{Name: filepath.ToSlash(file), Timestamp: r.StartedAt.UTC().Format("2006-01-02T15:04:05")}
		var ms float64
		for _, s := range byFile[file] {
			suite.Cases, ms = append(suite.Cases, caseOf(s)), ms+s.DurationMs
		}
		suite.junitTotals = totalsOf(summarize(byFile[file]).Counts, ms)
		all.Suites = append(all.Suites, suite)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

func totalsOf(counts Counts, ms float64) junitTotals {
	return junitTotals{Tests: counts.total(), Failures: counts.Failed, Errors: counts.Cancelled, Skipped: counts.Skipped, Time: seconds(ms)}
}

func seconds(ms float64) string { return fmt.Sprintf("%.3f", ms/1000) }

func caseOf(s *Sequence) junitCase {
	file := filepath.ToSlash(s.File)
	// Jenkins takes what stands before a class name's last dot as its package.
	class := strings.NewReplacer("../", "", ".", "_", "/", ".").Replace(strings.TrimPrefix(strings.TrimSuffix(file, filepath.Ext(file)), "/"))
	c := junitCase{Name: s.Title, Classname: class, File: file, Time: seconds(s.DurationMs), Out: s.Notes(diag.Style{})}
	problem := &junitProblem{Message: string(s.Status)}
	if s.Error != nil {
		problem = &junitProblem{Message: s.Error.Message, Type: string(s.Error.Code), Text: s.Error.Describe(diag.Style{})}
		if s.Error.Screenshot != "" {
			// Both Jenkins and GitLab show a file that is named in this way.
			c.Out += "[[ATTACHMENT|" + filepath.ToSlash(s.Error.Screenshot) + "]]\n"
		}
	}
	switch s.Status {
	case interp.Failed:
		c.Failure = problem
	case interp.Cancelled:
		c.Error = problem
	case interp.Skipped:
		c.Skipped = &junitProblem{Message: s.SkipReason}
	}
	return c
}
