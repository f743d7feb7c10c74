package stdlib_test

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"seq/stdlib/seqtest"
)

const outsideCases = "../testdata/outside"

// TestOutsideThePage runs the sequences of data, requests, programs and Node. None starts a browser.
func TestOutsideThePage(t *testing.T) {
	site, other, secure := apiServer(t, httptest.NewServer), apiServer(t, httptest.NewServer), apiServer(t, httptest.NewTLSServer)
	t.Setenv("OTHER", other)
	t.Setenv("SECURE", secure)
	t.Setenv("QA_PASSWORD", "Hush-4471")
	var wants map[string]toolWant
	data, err := os.ReadFile(filepath.Join(outsideCases, "want.json"))
	if err := cmp.Or(err, json.Unmarshal(data, &wants)); err != nil {
		t.Fatal(err)
	}
	for _, got := range seqtest.Report(t, outsideCases, seqtest.Options{BaseURL: site, Output: t.TempDir()}).Sequences {
		t.Run(got.Name, func(t *testing.T) { wants[got.Name].judge(t, got) })
		delete(wants, got.Name)
	}
	for name := range wants {
		t.Errorf("want.json names %s, which did not run", name)
	}
}

// runSteps runs one sequence in a workspace of its own, and holds it to a code, or to passing.
func runSteps(t *testing.T, toml, code string, steps ...string) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range map[string]string{"seq.toml": toml, "a.seq": "sequence a {\n" + strings.Join(steps, "\n") + "\n}\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var want toolWant
	if code != "" {
		want.Code = json.RawMessage(strconv.Quote(code))
	}
	want.judge(t, seqtest.Report(t, folder, seqtest.Options{Output: t.TempDir()}).Sequences[0])
}

func TestOutsideOriginsApplyToEachHop(t *testing.T) {
	site, secure := apiServer(t, httptest.NewServer), apiServer(t, httptest.NewTLSServer)
	toml := fmt.Sprintf(`[origins.%q]
auth = {user = "qa", password = "open"}
headers = {x-team = "shop"}
ignoreCertificateErrors = true`, secure)
	runSteps(t, toml, "",
		fmt.Sprintf(`let in-there = request "%s/to?status=302&url=%s/echo"`, site, secure),
		`expect [in-there.body.headers.Authorization, in-there.body.headers.X-Team] == ["Basic cWE6b3Blbg==", "shop"]`,
		fmt.Sprintf(`let out = request "%s/to?status=302&url=%s/echo"`, secure, site),
		`expect out.body.headers.Authorization is not defined and out.body.headers.X-Team is not defined`)
}

func TestOutsideLocalhostGoesPastAProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }))
	defer proxy.Close()
	t.Setenv("HTTP_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "none.invalid")
	site := strings.Replace(apiServer(t, httptest.NewServer), "127.0.0.1", "shop.LocalHost", 1)
	runSteps(t, "", "", `request "`+site+`/echo"`, `request "http://shop.invalid/", status: 418`)
}

func TestOutsidePolicies(t *testing.T) {
	for _, step := range []string{`exec ["true"]`, "node`1`", `log readFile("seq.toml")`} {
		runSteps(t, "[policy]\nnoEval = true", "EVAL_BLOCKED", step)
		runSteps(t, "[policy]\nreadOnly = true", "READ_ONLY", step)
	}
}

func TestOutsideWithoutNodeNothingRuns(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	runSteps(t, "", "EXEC_FAILED", `expect timestamp < 0`, "teardown {", "node`1`", "}")
}

// The child holds a connection to the test, which closes only when it has ended.
func TestOutsideChildrenEndWithTheRun(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	child := fmt.Sprintf(`process.on("SIGTERM", () => {}); require("net").connect(%d, "127.0.0.1", () => console.log("up"))`,
		listener.Addr().(*net.TCPAddr).Port)
	parent := `await new Promise((up) => require("child_process").spawn("node", ["-e", process.env.CHILD]).stdout.on("data", up))`
	t.Setenv("CHILD", child)
	t.Setenv("PARENT", parent+"; process.exit()")
	for _, step := range []string{"node`" + parent + "`", `exec ["node", "-e", "(async () => { {{env('PARENT')}} })()"]`} {
		runSteps(t, "", "", step)
		conn, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, conn) // It ends, cleanly or not, or the test times out.
		_ = conn.Close()
	}
	runSteps(t, "", "STEP_TIMEOUT", `exec ["sh", "-c", "sleep 600 & sleep 600"], timeout: 100ms`)
}

func apiServer(t *testing.T, start func(http.Handler) *httptest.Server) string {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/coded", serveCoded)
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		headers := map[string]string{}
		for name := range r.Header {
			headers[name] = r.Header.Get(name)
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"method": r.Method, "headers": headers, "body": string(body)})
	})
	mux.HandleFunc("/bytes", func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(cmp.Or(r.FormValue("status"), "200"))
		w.Header().Set("Content-Type", r.FormValue("type"))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, r.FormValue("body"))
	})
	mux.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.FormValue("status"))
		w.Header().Set("Set-Cookie", "sid=new")
		w.Header().Set("Location", r.FormValue("url"))
		w.WriteHeader(status)
	})
	mux.HandleFunc("/parts", func(w http.ResponseWriter, r *http.Request) {
		parts, err := r.MultipartReader()
		for err == nil {
			part, err := parts.NextPart()
			if err != nil {
				return
			}
			start, _ := io.ReadAll(io.LimitReader(part, 4))
			fmt.Fprintf(w, "%s=%s %s;", part.FormName(), part.FileName(), start)
		}
	})
	server := start(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func serveCoded(w http.ResponseWriter, r *http.Request) {
	body := []byte("denied")
	for coding := range strings.SplitSeq(r.FormValue("as"), ",") {
		var out bytes.Buffer
		var coder io.WriteCloser
		switch coding {
		case "br":
			coder = brotli.NewWriter(&out)
		case "zstd":
			coder, _ = zstd.NewWriter(&out)
		case "deflate":
			coder = zlib.NewWriter(&out)
		case "raw":
			coder, _ = flate.NewWriter(&out, flate.DefaultCompression)
		default:
			coder = gzip.NewWriter(&out)
		}
		_, _ = coder.Write(body)
		_ = coder.Close()
		body = out.Bytes()
	}
	if r.FormValue("cut") != "" {
		body = body[:len(body)-3]
	}
	w.Header().Set("Content-Encoding", strings.Replace(r.FormValue("as"), "raw", "deflate", 1))
	w.Header().Set("X-Accepted", r.Header.Get("Accept-Encoding"))
	_, _ = w.Write(body)
}
