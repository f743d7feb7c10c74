package stdlib_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"seq/interp"
	"seq/interp/engine/cdp"
	"seq/interp/page/pagetest"
	"seq/stdlib/seqtest"
	"seq/stdlib/seqtest/verdicts"
)

// TestBothChromiumsAgree runs the cases of testdata/chromiums, which are written as those of testdata/delivery,
// in the headless shell and in the full browser. FORBIDDEN is the address of a server that no request may reach.
func TestBothChromiumsAgree(t *testing.T) {
	forbidden := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was reached", r.URL) }))
	defer forbidden.Close()
	site := pagetest.NewSite(t)
	site.Mux.HandleFunc("/locked", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = io.WriteString(w, "<p>locked</p>")
	})
	site.Mux.HandleFunc("/mocked", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s went past its mock", r.URL) })
	source, err := os.ReadFile("../testdata/chromiums/cases.txtar")
	pagetest.Succeed(t, err)
	// It has the site's host, since a page of another site is never prerendered.
	source = []byte(strings.ReplaceAll(string(source), "FORBIDDEN", strings.Replace(forbidden.URL, "127.0.0.1", "localhost", 1)))
	files := map[string]string{}
	var names []string
	for _, file := range txtar.Parse(source).Files {
		files[file.Name] = string(file.Data)
		if name, isCase := strings.CutSuffix(file.Name, ".seq"); isCase {
			names = append(names, name)
		} else if strings.HasSuffix(file.Name, ".html") {
			site.Page("/"+file.Name, string(file.Data))
		}
	}
	var executables []string
	for _, headed := range []bool{false, true} {
		executable, err := cdp.Find(headed)
		pagetest.Succeed(t, err)
		executables = append(executables, executable)
	}
	for _, executable := range slices.Compact(executables) {
		t.Run(filepath.Base(executable), func(t *testing.T) {
			t.Setenv("SEQ_BROWSER", executable)
			t.Setenv("SEQ_PROFILES", t.TempDir())
			pool := newPool(t)
			t.Run("control-click-in-a-profile", func(t *testing.T) {
				const steps = `browser kept, profile: "kept", url: "/control-click-meets-mocks.html"
				on kept {
					mock "/mocked", body: "<title>from the mock</title>", headers: {"content-type": "text/html"}
					click link("Beside"), modifiers: ["Control"]
					adoptTab "mocked", title: "from the mock"
				}`
				reportOn(t, "", steps, seqtest.Options{BaseURL: site.URL, Pool: pool}, verdicts.Want{Status: interp.Passed})
			})
			for _, name := range names {
				t.Run(name, func(t *testing.T) {
					runDeliveryCase(t, name, files, seqtest.Options{BaseURL: site.URL, Pool: pool, Output: t.TempDir()})
				})
			}
		})
	}
}
