package stdlib_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"seq/interp"
	"seq/interp/fault"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

// TestSettingsInPages gives one of two alike servers a password, a header and trust, and sees that the other gets none of them.
func TestSettingsInPages(t *testing.T) {
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	t.Cleanup(func() { _ = pool.Close() })
	const (
		trusted = "[origins.\"OWN\"]\nignoreCertificateErrors = true\n"
		whole   = trusted + "auth = {user = \"qa\", password = \"open\"}\nheaders = {x-team = \"shop\"}\n"
		both    = whole + "[origins.\"OTHER\"]\nignoreCertificateErrors = true\n"
	)
	for name, c := range map[string]struct {
		toml, steps string
		want        fault.Code
		says        string
	}{
		"all three": {toml: whole, steps: "goto \"OWN/\"\nexpect text of \"p\" == \"team shop\""},
		"a worker and its socket": {toml: whole, steps: "goto \"OWN/\"\n" + `expect js` + "`" + `
			const worker = new Worker("/worker.js");
			const ask = (job, argument) => new Promise((answered) => {
				const { port1, port2 } = new MessageChannel();
				port1.onmessage = ({ data }) => answered(data);
				worker.postMessage({ job, argument }, [port2]);
			});
			Promise.all([ask("fetch", "/"), ask("socket", "/live")])` + "`" + ` == ["<p>team shop</p>", "open"]`},
		"no trust":          {steps: `goto "OWN/"`, want: fault.NavigationFailed, says: "ignoreCertificateErrors = true"},
		"no password":       {toml: trusted, steps: `goto "OWN/"`, want: fault.NavigationFailed, says: "`auth` under [origins"},
		"a 401 that is due": {toml: trusted, steps: "goto \"OWN/\", status: 401\nexpect url == \"OWN/\""},
		"wrong password": {
			toml: trusted + `auth = {user = "qa", password = "shut"}`, steps: `goto "OWN/"`,
			want: fault.NavigationFailed, says: "answered 401",
		},
		"unset variable": {
			toml: trusted + `auth = {user = "qa", password = "${SEQ_UNSET}"}`, steps: `goto "OWN/"`, want: fault.BadArgs, says: "SEQ_UNSET",
		},
		"trust is for one port": {toml: whole, steps: "goto \"OWN/\"\ngoto \"OTHER/\"", want: fault.NavigationFailed, says: "CERT_"},
		"a redirect takes nothing along": {
			toml: both, steps: "goto \"OWN/away?to=OTHER/\", status: 401\nexpect url == \"OTHER/\"",
		},
		"[emulate]": {toml: whole + "[emulate]\nlocale = \"de-DE\"\nheaders = {x-team = \"web\"}",
			steps: `emulate clear: true, timezone: "UTC"
			goto "OWN/"
			expect text of "p" == "team web" and js` + "`navigator.language`" + ` == "de-DE"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			own := lockedSite(t, func(*http.Request) {})
			other := lockedSite(t, func(r *http.Request) {
				if sent := r.Header.Get("Authorization") + r.Header.Get("X-Team"); sent != "" {
					t.Errorf("the other origin got %q", sent)
				}
			})
			folder, placed := t.TempDir(), strings.NewReplacer("OWN", own, "OTHER", other).Replace
			for file, text := range map[string]string{"seq.toml": c.toml, "a.seq": "sequence a {\n" + c.steps + "\n}\n"} {
				if err := os.WriteFile(filepath.Join(folder, file), []byte(placed(text)), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			switch got := seqtest.Report(t, folder, seqtest.Options{Pool: pool}).Sequences[0]; {
			case c.want == "" && got.Status == interp.Passed:
			case got.Error == nil || got.Error.Code != c.want || !strings.Contains(got.Error.Message+got.Error.Next, c.says):
				t.Errorf("%s with %+v, want %q and %q", got.Status, got.Error, c.want, c.says)
			}
		})
	}
}

// lockedSite starts a server with a self-signed certificate and a password, and returns its origin.
func lockedSite(t *testing.T, inspect func(*http.Request)) string {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		inspect(r)
		switch _, password, _ := r.BasicAuth(); {
		case password != "open":
			w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, "<p>locked</p>")
		case r.URL.Path == "/":
			_, _ = io.WriteString(w, "<p>team "+r.Header.Get("X-Team")+"</p>")
		case r.URL.Path == "/away":
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		case r.URL.Path == "/live":
			if socket, err := websocket.Accept(w, r, nil); err == nil {
				_ = socket.Write(r.Context(), websocket.MessageText, []byte("hello"))
				_ = socket.Close(websocket.StatusNormalClosure, "")
			}
		default:
			http.FileServer(http.Dir("../testdata/site/tools")).ServeHTTP(w, r)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // Each refused certificate would be a line.
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}
