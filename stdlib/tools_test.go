package stdlib_test

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"seq/interp"
	"seq/interp/page/pagetest"
	"seq/interp/report"
	"seq/stdlib"
	"seq/stdlib/seqtest"
	"seq/stdlib/seqtest/verdicts"
)

const toolCases = "../testdata/tools"

// toolWant is an entry of want.json. A sequence that has none, or whose entry has no code, must pass.
type toolWant struct {
	verdicts.Want
	// Logs must each be in what a step logged.
	Logs []string
}

// TestTools runs the sequences of testdata/tools, and then fails for any action that none of them carried out.
func TestTools(t *testing.T) {
	site := toolSite(t)
	var wants map[string]toolWant
	data, err := os.ReadFile(filepath.Join(toolCases, "want.json"))
	if err := cmp.Or(err, json.Unmarshal(data, &wants)); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(toolCases, "*.seq"))
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	defer pool.Close()
	var mu sync.Mutex
	exercised, ran := map[string]bool{}, 0
	t.Run("files", func(t *testing.T) {
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				record := seqtest.Report(t, file, seqtest.Options{BaseURL: site.URL, Pool: pool, Output: t.TempDir()})
				mu.Lock()
				defer mu.Unlock()
				ran++
				for _, got := range record.Sequences {
					t.Run(got.Name, func(t *testing.T) { wants[got.Name].judge(t, got) })
					noteActions(got, exercised)
					delete(wants, got.Name)
				}
			})
		}
	})
	if ran < len(files) {
		return // Only some were chosen with -run.
	}
	for name := range wants {
		t.Errorf("want.json names %s, which did not run", name)
	}
	for _, tool := range stdlib.Schemas().Tools() {
		for _, action := range tool.Actions {
			if action.Refusal == "" && !exercised[action.FullName()] {
				t.Errorf("no sequence in %s carries out %s", toolCases, action.FullName())
			}
		}
	}
}

func (want toolWant) judge(t *testing.T, got *report.Sequence) {
	if want.Code != nil {
		want.Status = interp.Failed
	}
	want.Status = cmp.Or(want.Status, interp.Passed)
	want.Judge(t, &report.Report{Sequences: []*report.Sequence{got}})
	var logged []string
	for _, step := range got.Steps {
		logged = append(logged, step.Logs...)
	}
	for _, text := range want.Logs {
		if !strings.Contains(strings.Join(logged, "\n"), text) {
			t.Errorf("want %q among %q", text, logged)
		}
	}
}

var stepVerb = regexp.MustCompile(`^(?:let \S+ = )?([\w.]+)`)

// noteActions notes those that passed, and those whose job is to end the run.
func noteActions(got *report.Sequence, exercised map[string]bool) {
	for _, step := range got.Steps {
		if verb := stdlib.Schemas().Verb(stepVerb.FindStringSubmatch(step.Text)[1]); verb != nil &&
			(step.Status == interp.Passed || verb.Action.Ends) {
			exercised[verb.Action.FullName()] = true
		}
	}
}

// toolSite starts the site and the other servers that the sequences need, and names them in the environment.
func toolSite(t *testing.T) *pagetest.Site {
	site := pagetest.NewSite(t, "../testdata/site/tools")
	site.Mux.HandleFunc("POST /crux", serveFieldData)
	site.Mux.HandleFunc("/broken-download", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Length", "100000")
		_, _ = w.Write(make([]byte, 5000))
	})
	site.Mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: first\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	site.Mux.HandleFunc("/bytes", func(w http.ResponseWriter, r *http.Request) {
		data, _ := hex.DecodeString(r.URL.Query().Get("hex"))
		w.Header().Set("Content-Type", r.URL.Query().Get("type"))
		_, _ = w.Write(data)
	})
	site.Mux.HandleFunc("/zipped", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Content-Type", "application/json")
		zipped := gzip.NewWriter(w)
		_, _ = io.WriteString(zipped, `{"user": {"name": "Zoë", "plan": "free"}, "ads": true}`)
		_ = zipped.Close()
	})
	t.Setenv("OTHER_SITE", site.OtherURL)
	proxy, closed := httptest.NewServer(http.HandlerFunc(serveProxy)), httptest.NewServer(nil)
	t.Cleanup(proxy.Close)
	t.Setenv("NODE_PORT", startNode(t))
	closed.Close()
	t.Setenv("CLOSED_PORT", closed.URL)
	t.Setenv("PROXY", strings.Replace(proxy.URL, "//", "//ada:pw@", 1))
	t.Setenv("BASELINE", filepath.Join(t.TempDir(), "baseline.png"))
	t.Setenv("SEQ_PROFILES", t.TempDir())
	t.Setenv("SEQ_CRUX_URL", site.URL+"/crux")
	t.Setenv("SEQ_CRUX_KEY", "key-for-the-test")
	return site
}

// serveProxy answers by itself, once it has been told who is calling.
func serveProxy(w http.ResponseWriter, r *http.Request) {
	r.Header.Set("Authorization", r.Header.Get("Proxy-Authorization"))
	user, password, _ := r.BasicAuth()
	if password != "pw" {
		w.Header().Set("Proxy-Authenticate", "Basic")
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	fmt.Fprintf(w, "proxied %s for %s", r.URL.Path, user)
}

// serveFieldData answers in the forms of the Chrome UX Report API.
func serveFieldData(w http.ResponseWriter, r *http.Request) {
	var query struct{ URL, Origin, FormFactor string }
	refuse := func(code int, status string) {
		w.WriteHeader(code)
		fmt.Fprintf(w, `{"error": {"code": %d, "message": "refused for %s", "status": %q}}`, code, r.Header.Get("X-Goog-Api-Key"), status)
	}
	switch err := json.NewDecoder(r.Body).Decode(&query); {
	case err != nil || r.Header.Get("X-Goog-Api-Key") != "key-for-the-test" || !strings.HasPrefix(query.URL+query.Origin, "https://"):
		refuse(http.StatusBadRequest, "INVALID_ARGUMENT")
	case query.Origin == "" || query.FormFactor != "PHONE":
		refuse(http.StatusNotFound, "NOT_FOUND")
	default:
		_, _ = io.WriteString(w, `{"record": {"key": {"origin": "https://shop.example"}, "metrics": {
			"largest_contentful_paint": {"histogram": [{"start": 0, "end": 2500, "density": 0.8}], "percentiles": {"p75": 2100}},
			"cumulative_layout_shift": {"percentiles": {"p75": "0.05"}},
			"experimental_time_to_first_byte": {"percentiles": {"p75": 300}},
			"navigation_types": {"fractions": {"navigate": 1}}}}}`)
	}
}

// startNode starts a process that waits for a debugger and then calls cart.js over and over. It returns the port.
func startNode(t *testing.T) string {
	code, err := os.ReadFile("../testdata/site/tools/cart.js")
	script := filepath.Join(t.TempDir(), "cart.js")
	if err := cmp.Or(err,
		os.WriteFile(script, append(code, "globalThis.total = total; setInterval(total, 20, 2, 3);\n"...), 0o600)); err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "--inspect-brk=127.0.0.1:0", script)
	output, err := node.StderrPipe()
	if err := cmp.Or(err, node.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() })
	line, _ := bufio.NewReader(output).ReadString('\n')
	port := regexp.MustCompile(`:(\d+)/`).FindStringSubmatch(line)
	if port == nil {
		t.Fatalf("node said %q", line)
	}
	return port[1]
}
