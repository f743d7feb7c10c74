package stdlib_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"seq/interp"
	"seq/interp/page/pagetest"
	"seq/lang/schema"
	"seq/stdlib/seqtest"
	"seq/stdlib/seqtest/verdicts"
)

// reportOn runs steps as a sequence, with a seq.toml.
func reportOn(t *testing.T, settings, steps string, options seqtest.Options, want verdicts.Want) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range map[string]string{"case.seq": "sequence case {\n" + steps + "\n}\n", "seq.toml": settings} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options.Output = t.TempDir()
	want.Judge(t, seqtest.Report(t, folder, options))
}

// holdWorkers tries each rule that the requests of a shared or a service worker could escape, since Firefox shows a driver none.
func holdWorkers(t *testing.T, options seqtest.Options) {
	var strayRequests atomic.Int32
	stray := func(http.ResponseWriter, *http.Request) { strayRequests.Add(1) }
	site := pagetest.NewSite(t, "../testdata/site/tools")
	site.Mux.HandleFunc("/mocked", stray)
	other := httptest.NewTLSServer(http.HandlerFunc(stray))
	defer other.Close()
	own := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		fmt.Fprint(w, "<title>own</title>")
	}))
	defer own.Close()
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}})
	defer proxy.Close()
	t.Setenv("SEQ_PROFILES", t.TempDir())
	options.BaseURL = site.URL

	const (
		exempt  = "[origins.OWN]\nignoreCertificateErrors = true\n"
		denied  = exempt + "[origins.OTHER]\nignoreCertificateErrors = true\n[policy]\ndenyOrigins = [OTHER]\n"
		workers = "goto \"/workers.html\"\nexpect title == \"Ready\", timeout: 30s\n"
		blank   = "goto \"/blank.html\"\n"
		mock    = "mock \"/mocked\", body: \"mocked\"\n"
		shared  = "eval js`new SharedWorker('worker.js'); 0`\n"
		framed  = "js`try { new (document.body.appendChild(document.createElement('iframe')).contentWindow.SharedWorker)" +
			"('worker.js'); 'ran' } catch (error) { error.name }`"
		onlyOwn = workers + `forEach kind in ["dedicated", "shared", "service"] {
			expect js` + "`ask({{kind}}, 'fetch', OWN)`" + ` contains "own"
			expect js` + "`ask({{kind}}, 'fetch', OTHER)`" + ` == "refused"
			expect js` + "`ask({{kind}}, 'socket', OTHER.replace('http', 'ws'))`" + ` == "refused"
		}`
	)
	socketTo := func(address string) string {
		return "eval js`new WebSocket(" + address + ".replace('http', 'ws')); 0`\n"
	}
	passes := verdicts.Want{Status: interp.Passed}
	fails := func(says string) verdicts.Want { return verdicts.Want{Status: interp.Failed, Says: says} }
	filled := strings.NewReplacer("OWN", strconv.Quote(own.URL), "OTHER", strconv.Quote(other.URL), "PROXY", strconv.Quote(proxy.URL))
	for _, c := range []struct {
		name, settings, steps string
		want                  verdicts.Want
	}{
		{"certificates", exempt, onlyOwn, passes},
		{"policy", denied, onlyOwn, passes},
		{"worker-after-mock", "", mock + blank + shared, fails("would escape the mocks")},
		{"worker-of-a-blank-frame", "", blank + mock + "eval " + framed + "\nexpect title != \"\"", fails("would escape the mocks")},
		{"mock-after-worker", "", blank + shared + mock, fails("would escape the mocks")},
		{"offline", "", workers + "emulate offline: true", fails("would escape being offline")},
		{"online-again", "", "emulate offline: true\nemulate offline: false\n" + workers, passes},
		{"headers", "[origins.OWN]\nheaders = {x-team = \"blue\"}", blank + shared, fails("would escape the added headers")},
		{"log", "", workers + "let sent = network.list\nexpect len(sent) > 0", fails("would not be whole")},
		{"certificates-with-a-proxy", exempt, "browser b, proxy: PROXY\non b {\n" + blank + shared + "}", fails("check of certificates")},
		{"socket-with-a-proxy", exempt, "browser b, proxy: PROXY\non b {\n" + blank + socketTo("OWN") + socketTo("location.href") + "}", passes},
		{"unchecked-socket-with-a-proxy", exempt, "browser b, proxy: PROXY\non b {\n" + blank + socketTo("OTHER") + "}",
			fails("opens a socket to " + other.URL)},
		{"dedicated-worker-with-a-proxy", exempt, "browser b, proxy: PROXY\non b {\n" + blank + "eval js`new Worker('worker.js'); 0`\n}",
			fails("dedicated worker")},
		{"policy-with-a-proxy", "[policy]\ndenyOrigins = [OTHER]",
			"browser b, proxy: PROXY\non b {\n" + blank + "expect " + framed + " == \"SecurityError\"\n}", passes},
		{"profile", exempt, "browser b, profile: \"kept\"\non b {\n" + onlyOwn + "\ngoto OWN\nexpect title == \"own\"\ngoto OTHER\n}",
			fails("does not trust the certificate")},
		{"control-click-in-a-profile", "", "browser b, profile: \"beside\"\non b {\n" + mock + blank +
			"eval js`document.body.innerHTML = '<a href=/mocked>Beside</a>'`\nclick link(), modifiers: [\"Control\"]\n" +
			"adoptTab \"m\", url: \"/mocked\"\n}", passes},
		// The profile has a service worker from an earlier case.
		{"profile-with-a-mock", "", "browser b, profile: \"kept\"\non b {\n" + mock + blank +
			"expect js`fetch('/mocked').then((reply) => reply.text())` == \"mocked\"\n}", passes},
	} {
		t.Run(c.name, func(t *testing.T) {
			reportOn(t, filled.Replace(c.settings), filled.Replace(c.steps), options, c.want)
			if stray := strayRequests.Swap(0); stray > 0 {
				t.Errorf("%d requests got through", stray)
			}
		})
	}
}

// pressEveryKey holds the check's list of keys to what Firefox takes.
func pressEveryKey(t *testing.T, options seqtest.Options) {
	steps := "goto \"about:blank\"\neval js`window.heard = 0; onkeydown = (event) => { heard++; event.preventDefault() }`\n"
	pressed := 0
	for _, name := range schema.KeyNames() {
		if (schema.Param{Use: schema.Key}).FirefoxTakes(name) && !strings.HasPrefix(name, "Key") && !strings.HasPrefix(name, "Digit") {
			steps += "press " + strconv.Quote(name) + "\n"
			pressed++
		}
	}
	reportOn(t, "", fmt.Sprint(steps, "expect js`heard` == ", pressed), options, verdicts.Want{Status: interp.Passed})
}
