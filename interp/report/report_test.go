package report_test

import (
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"seq/interp"
	"seq/interp/page/pagetest"
	"seq/interp/report"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/stdlib/seqtest"
)

func TestMain(m *testing.M) { pagetest.Main(m) }

func write(t testing.TB, r *report.Report, kind, path string) {
	t.Helper()
	if err := (report.Destination{Kind: kind, Path: path}).Write(r); err != nil {
		t.Fatal(err)
	}
}

func mixed(t testing.TB) *report.Report {
	return seqtest.Report(t, "testdata/suite", seqtest.Options{BaseURL: pagetest.NewSite(t, "../../testdata/site").URL, Trace: true})
}

func TestUnprovedInputTakesOneLine(t *testing.T) {
	var sequence report.Sequence
	sequence.Steps = []report.Step{{Text: "focus name", Unproved: true}, {Text: "click save"}, {Text: "focus city", Unproved: true}}
	if got := sequence.Notes(diag.Style{}); got != "unproved: focus name (and 1 more)\n" {
		t.Errorf("got %q", got)
	}
}

func TestFormats(t *testing.T) {
	r, folder := mixed(t), t.TempDir()

	t.Run("json", func(t *testing.T) {
		write(t, r, "json", filepath.Join(folder, "r.json"))
		read, err := report.Read(filepath.Join(folder, "r.json"))
		if err != nil {
			t.Fatal(err)
		}
		sameValue := cmp.Comparer(func(a, b report.Value) bool { return value.Equal(a.V, b.V) })
		if diff := cmp.Diff(r, read, sameValue, cmpopts.IgnoreFields(interp.NetworkLine{}, "Started")); diff != "" {
			t.Error(diff)
		}
	})

	t.Run("junit", func(t *testing.T) {
		write(t, r, "junit", filepath.Join(folder, "r.xml"))
		data, err := os.ReadFile(filepath.Join(folder, "r.xml"))
		var suites struct {
			Cases []struct {
				Name      string `xml:"name,attr"`
				Classname string `xml:"classname,attr"`
				Failure   struct {
					Type string `xml:"type,attr"`
				} `xml:"failure"`
				Skipped struct {
					Message string `xml:"message,attr"`
				} `xml:"skipped"`
			} `xml:"testsuite>testcase"`
		}
		if err != nil || xml.Unmarshal(data, &suites) != nil {
			t.Fatalf("%v in\n%s", err, data)
		}
		const want = "[{greets testdata.suite.mixed {} {}} {breaks testdata.suite.mixed {ASSERT_FAILED} {}} {waits-its-turn " +
			"testdata.suite.mixed {} {not <yet>}}]"
		// In a checkout, class names count from the repository's root.
		if got := strings.ReplaceAll(fmt.Sprint(suites.Cases), "interp.report.", ""); got != want {
			t.Errorf("got %s", got)
		}
		for _, part := range []string{`tests="3" failures="1" errors="0" skipped="1"`, "[[ATTACHMENT|"} {
			if !strings.Contains(string(data), part) {
				t.Errorf("want %s in\n%s", part, data)
			}
		}
	})

	t.Run("html", func(t *testing.T) {
		write(t, r, "html", filepath.Join(folder, "report.html"))
		seqtest.Run(t, "testdata/views", seqtest.Options{BaseURL: pagetest.NewSite(t, folder).URL})
	})
}

func TestAPagesTextCannotDriveTheTerminal(t *testing.T) {
	var out strings.Builder
	failure := &report.Failure{Code: "ASSERT_FAILED", Message: "it says \x1b[2J\r\n::error::forged", Found: []string{"\x1b]0;title\a"}}
	(&report.Terminal{Out: &out}).Ended(&report.Sequence{Title: "a", Attempt: report.Attempt{Status: interp.Failed, Error: failure}})
	if strings.ContainsAny(out.String(), "\x1b\r\a") || strings.Contains(out.String(), " ::") {
		t.Errorf("%q", out.String())
	}
}

// BenchmarkOpenReport opens the report of 1,000 sequences, 20 of them with long traces, from disk, until it shows them all.
func BenchmarkOpenReport(b *testing.B) {
	r, path := mixed(b), filepath.Join(b.TempDir(), "report.html")
	for i := 0; len(r.Sequences) < 1000; i++ {
		r.Sequences = append(r.Sequences, r.Sequences[i])
	}
	traced := seqtest.Options{BaseURL: pagetest.NewSite(b, "testdata/traced/site").URL, Trace: true}
	for i := range 20 {
		other := seqtest.Report(b, "testdata/traced", traced)
		r.Sequences[i] = other.Sequences[0]
		maps.Copy(r.Traces, other.Traces)
		maps.Copy(r.Pictures, other.Pictures)
	}
	write(b, r, "html", path)
	tab := pagetest.Open(b, "about:blank")
	for b.Loop() {
		if err := tab.Goto(b.Context(), "file://"+path); err != nil {
			b.Fatal(err)
		}
		shown, err := tab.Scripts.Evaluate(b.Context(), `new Promise(requestAnimationFrame).then(() => shown.textContent)`, nil)
		if string(shown) != `"Showing 1000 of 1000"` {
			b.Fatalf("%s, %v", shown, err)
		}
	}
}
