package examples_test

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"seq/interp/page/pagetest"
)

// manualSite is the app that the manual speaks of: one page at every path, a folder's scripts, and an API.
func manualSite(t *testing.T, folder, page string) *pagetest.Site {
	t.Helper()
	shop, err := os.ReadFile(filepath.Join(manualData, "shop.html"))
	succeed(t, err)
	if page == "" {
		page = string(shop)
	}
	site := pagetest.NewSite(t)
	site.Fallback = func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/api/sync":
			r.URL.Path = "/live"
			site.Mux.ServeHTTP(w, r)
		case strings.HasPrefix(r.URL.Path, "/api/"):
			w.Header().Set("Content-Type", "application/json")
			if r.Method == http.MethodPost {
				w.WriteHeader(http.StatusCreated)
			}
			_, _ = io.WriteString(w, `{"id": 7, "name": "Ada", "orders": [{"id": 7}]}`)
		case path.Ext(r.URL.Path) == ".js":
			http.ServeFile(w, r, filepath.Join(folder, path.Base(r.URL.Path)))
		default:
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, page)
		}
	}
	return site
}

// setManualEnvironment sets the variables that samples read, and stands in for the services that they name.
func setManualEnvironment(t *testing.T) {
	t.Helper()
	answering := func(text string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }))
		t.Cleanup(server.Close)
		return server.URL
	}
	t.Setenv("PROXY_URL", answering(`<p id=currency>NOK`))
	t.Setenv("SEQ_CRUX_URL", answering(`{"record": {"metrics": {"largest_contentful_paint": {"percentiles": {"p75": 2100}}}}}`))
	t.Setenv("SEQ_CRUX_KEY", "key-for-the-test")
	t.Setenv("SEQ_PROFILES", t.TempDir())
	t.Setenv("PASSWORD", "open sesame")
	t.Setenv("SHOP_PASSWORD", "open sesame")
}

// startOrderServer has a Node process take the site's orders, and returns its inspector's port.
func startOrderServer(t *testing.T, folder string, site *pagetest.Site) string {
	t.Helper()
	node := exec.CommandContext(t.Context(), "node", "--inspect=127.0.0.1:0", filepath.Join(folder, "orders.js"))
	stdout, outErr := node.StdoutPipe()
	stderr, errErr := node.StderrPipe()
	succeed(t, cmp.Or(outErr, errErr, node.Start()))
	t.Cleanup(func() { _ = node.Wait() })
	greeting, _ := bufio.NewReader(stderr).ReadString('\n')
	address, _ := bufio.NewReader(stdout).ReadString('\n')
	port := regexp.MustCompile(`:(\d+)/`).FindStringSubmatch(greeting)
	server, err := url.Parse(strings.TrimSpace(address))
	if port == nil || err != nil {
		t.Fatalf("node said %q and %q", greeting, address)
	}
	site.Mux.Handle("/api/orders", httputil.NewSingleHostReverseProxy(server))
	return port[1]
}
