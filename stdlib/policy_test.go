package stdlib_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page/pagetest"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

// TestPolicy tries each way to reach a server that the policy keeps out of reach. None may arrive.
func TestPolicy(t *testing.T) {
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	t.Cleanup(func() { _ = pool.Close() })
	const allow, deny = `allowOrigins = ["localhost"]`, `denyOrigins = ["AWAY", "127.0.0.1:UDP"]`
	const tryAll = "goto \"/connections.html?away={{away}}&udp={{udp}}\"\nexpect title == \"refused\", timeout: 30s"
	for _, c := range []struct {
		policy, steps string
		want          fault.Code
	}{
		{allow, `goto away`, fault.OriginBlocked},
		{deny, `openTab "t", url: away`, fault.OriginBlocked},
		{deny, `goto "/api/redirect?to={{away}}"`, fault.OriginBlocked},
		{deny, `request away`, fault.OriginBlocked},
		{allow, `request "/api/redirect?to={{away}}"`, fault.OriginBlocked},
		{allow, `request "/api/redirect?to={{away}}", destination: "browser"`, fault.OriginBlocked},
		{allow, `click link("Same tab")`, fault.OriginBlocked},
		{allow, "click link(\"New tab\")\nadoptTab \"t\", url: away", fault.OriginBlocked},
		{deny, "click button(\"Popup\")\nadoptTab \"t\", url: away", fault.OriginBlocked},
		{deny, "click button(\"Later\")\nwait until url contains away", fault.OriginBlocked},
		{allow, "click button(\"Frame\")\nclick frame(\"iframe\").button()", fault.OriginBlocked},
		{allow, "click button(\"Send\")\nexpect text of status() == \"failed\"", ""},
		{allow, tryAll + "\nclick link()\nexpect title == \"Blank\"", ""},
		{deny, tryAll + "\ngoto \"/blank.html\"\n" + tryAll, ""}, // The second time, the shared worker starts again.
		{deny, "mock \"**/*\", passThrough: true, status: 201\nclick button(\"Send\")\nexpect text of status() == \"failed\"", ""},
		{"readOnly = true", `click button("Send")`, fault.ReadOnly},
		{"readOnly = true", `request away, method: "POST"`, fault.ReadOnly},
		{"readOnly = true", "let r = js`fetch({{away}})`", fault.ReadOnly},
		{"readOnly = true", "reload\nrequest \"/\"\nexpect count of button() == 4", ""},
		{"noEval = true", "eval js`fetch({{away}})`", fault.EvalBlocked},
		{"noEval = true", "expect js`fetch({{away}}).then(() => true)`", fault.EvalBlocked},
		{"noEval = true", `wait expression: "fetch('{{away}}')"`, fault.EvalBlocked},
		{"noEval = true", `forEach x in [1], filter: "fetch('{{away}}')" { log x }`, fault.EvalBlocked},
		{"noEval = true", `goto "javascript:fetch('{{away}}')"`, fault.EvalBlocked},
		{"noEval = true", `goto "data:text/html,<script>fetch('{{away}}')</script>"`, fault.EvalBlocked},
		{"noEval = true", "mock \"**/*\", body: \"<script>fetch('{{away}}')</script>\"\nreload", fault.EvalBlocked},
		{"noEval = true", `audit axePath: "a.seq"`, fault.EvalBlocked},
		{"", `goto "chrome://version"`, fault.RestrictedPage},
	} {
		t.Run(c.policy+" "+c.steps, func(t *testing.T) {
			t.Parallel()
			away := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was reached", r.URL) }))
			defer away.Close()
			udp := forbiddenPort(t)
			site, folder := pagetest.NewSite(t, "../testdata/site/tools"), t.TempDir()
			withAway := strings.NewReplacer("AWAY", away.URL, "UDP", udp).Replace
			site.Page("/", withAway(`<a href="AWAY">Same tab</a> <a href="AWAY" target="_blank">New tab</a> <output></output>
				<button onclick="window.open('AWAY')">Popup</button> <button onclick="setTimeout(() => location = 'AWAY', 700)">Later</button>
				<button onclick="document.body.appendChild(document.createElement('iframe')).src = 'AWAY'">Frame</button>
				<button onclick="fetch('AWAY', {method: 'POST'}).catch(() => document.querySelector('output').value = 'failed')">Send</button>`))
			for name, text := range map[string]string{
				"seq.toml": withAway("[policy]\n" + c.policy),
				"a.seq":    fmt.Sprintf("sequence a {\nparam away\nparam udp: string\ngoto \"/\"\n%s\n}\n", c.steps),
			} {
				if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			vars := map[string]string{"away": away.URL, "udp": udp}
			got := seqtest.Report(t, folder, seqtest.Options{BaseURL: site.URL, Pool: pool, Vars: vars}).Sequences[0]
			if c.want == "" && got.Status != interp.Passed || c.want != "" && (got.Error == nil || got.Error.Code != c.want) {
				t.Errorf("%s with %+v and %+v, want %q", got.Status, got.Error, got.Warnings, c.want)
			}
		})
	}
}

// forbiddenPort returns a UDP port, and fails the test if a packet arrives there.
func forbiddenPort(t *testing.T) (port string) {
	listener, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var reading sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		reading.Wait()
	})
	reading.Go(func() {
		if _, _, err := listener.ReadFrom(make([]byte, 2000)); err == nil {
			t.Error("a UDP packet arrived")
		}
	})
	_, port, _ = net.SplitHostPort(listener.LocalAddr().String())
	return port
}
