package playwright_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"seq/lang/convert"
	"seq/stdlib"
)

// secureSite has a certificate that no browser trusts.
func secureSite(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	site := httptest.NewUnstartedServer(handler)
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	return site.URL
}

func showHeaders(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	fmt.Fprintf(w, `<!doctype html><p>site=%s team=%s</p><a href="/popup" target="_blank">Open</a>`,
		r.Header.Get("X-Site"), r.Header.Get("X-Team"))
	if r.URL.Path == "/framed" {
		fmt.Fprint(w, `<iframe src="/"></iframe>`)
	}
}

func TestAnOriginsSettingsHoldForItAlone(t *testing.T) {
	t.Parallel()
	plain := httptest.NewServer(http.HandlerFunc(showHeaders))
	t.Cleanup(plain.Close)
	untrusted := secureSite(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s reached the untrusted site", r.URL) })
	sites := strings.NewReplacer("EXEMPT", secureSite(t, showHeaders), "UNTRUSTED", untrusted, "PLAIN", plain.URL)
	checkSuiteUnderBoth(t, "testdata/origins", sites)
}

func TestFirefoxIsRefusedWhatWouldHoldForAllOrigins(t *testing.T) {
	for _, engine := range []string{`engine = "firefox"`, "[projects.one]\n[projects.two]\nengine = \"firefox\""} {
		suite := t.TempDir()
		write(t, filepath.Join(suite, "seq.toml"), engine+"\n[origins.\"https://a.test\"]\nignoreCertificateErrors = true\n")
		write(t, filepath.Join(suite, "a.seq"), "sequence a {\n  goto \"https://a.test\"\n  expect title == \"A\"\n}\n")
		plan := must(convert.Export([]string{suite}, stdlib.Schemas(), convert.ExportOptions{Format: "playwright", Out: t.TempDir()}))
		if len(plan.Diagnostics) != 1 || !strings.Contains(plan.Diagnostics[0].Message, "ignoreCertificateErrors") {
			t.Errorf("with %s, got %+v", engine, plan.Diagnostics)
		}
	}
}
