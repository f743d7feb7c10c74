package report_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"path/filepath"
	"testing"

	"seq/interp/page/pagetest"
	"seq/interp/report"
	"seq/stdlib/seqtest"
)

func TestTimeTravel(t *testing.T) {
	t.Parallel()
	app, folder := pagetest.NewSite(t, "testdata/traced/site"), t.TempDir()
	for name, traced := range map[string]bool{"traced.html": true, "plain.html": false} {
		r := seqtest.Report(t, "testdata/traced", seqtest.Options{BaseURL: app.URL, Trace: traced, Output: t.TempDir()})
		wantNoSecretInTraces(t, r)
		write(t, r, "html", filepath.Join(folder, name))
	}
	viewer := pagetest.NewSite(t, folder)
	viewer.Fallback = func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the report asked for %s", r.URL) }
	seqtest.Run(t, "testdata/travel", seqtest.Options{BaseURL: viewer.URL, Output: t.TempDir()})
}

func wantNoSecretInTraces(t *testing.T, r *report.Report) {
	t.Helper()
	if len(r.Traces) == 0 {
		t.Fatal("the report has no trace")
	}
	for _, packed := range r.Traces {
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(reader)
		if at := bytes.Index(text, []byte("hush-")); err != nil || at >= 0 {
			t.Errorf("a trace shows a secret (%v): %s", err, text[max(0, at-80):min(len(text), at+40)])
		}
	}
}
