package stdlib_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"seq/interp"
	"seq/interp/page/pagetest"
	"seq/lang/schema"
	"seq/lang/workspace"
	"seq/stdlib"
	"seq/stdlib/seqtest"
	"seq/stdlib/seqtest/verdicts"
)

// firefoxLacks holds the cases that the check lets through and Firefox cannot pass. Each has its reason.
var firefoxLacks = map[string]string{
	"editor-edit-context":                  "it has no EditContext",
	"dead-edit-context":                    "it has no EditContext",
	"edit-context-draws-beside":            "it has no EditContext",
	"worklets-run":                         "it has no paint worklets",
	"closed-root-on-an-ordinary-host":      "it cannot say cheaply whether a document has a closed root",
	"worker-mock":                          "a run that mocks has no service workers",
	"workers-obey-a-mock-that-comes-later": "a run that mocks has no service workers",
	"shared-worker-that-starts-again":      "a run that mocks has no service workers",
	"workers-are-in-the-logs":              "the requests of shared and service workers are unseen",
	"workers-are-emulated":                 "the requests of shared and service workers are unseen",
	"response-that-never-ends":             "it gives no body before its end",
	"indexed-db":                           "it closes no database that a page keeps open",
	"request-from-page-refused":            "it gives no reason for a refusal by CORS",
	"input":                                "it has no ontouchend without a touch screen",
	"swipe-and-pinch":                      "it sends a touchend for each finger",
	"chords":                               "Shift itself is pressed for a shifted character",
	"response-bodies-are-text":             "it garbles a body in Shift JIS",
	"console-log":                          "it words a formatted message its own way",
	"fill-keeps-paragraphs":                "its editor drops the paragraphs that all text replaces",
	"clock-and-baseline":                   "the case names the file of Chromium's baseline",
}

// TestFirefoxConforms holds one Firefox to the cases and verdicts that the other tests hold Chromium to.
// Every case takes it a second or more, so of the longer folders it runs one in so many, unless SEQ_CONFORMANCE=all.
func TestFirefoxConforms(t *testing.T) {
	options := seqtest.Options{Engine: schema.Firefox, Pool: newPool(t)}
	folder := func(name string, oneIn int, site func(*testing.T) *pagetest.Site) {
		t.Run(name, func(t *testing.T) { conform(t, "../testdata/"+name, site(t), options, firefoxSample(oneIn)) })
	}
	serving := func(root string) func(*testing.T) *pagetest.Site {
		return func(t *testing.T) *pagetest.Site { return pagetest.NewSite(t, "../testdata/"+root) }
	}
	folder("engines", 1, enginesSite)
	t.Run("origins", func(t *testing.T) { holdToOrigins(t, options) })
	t.Run("workers", func(t *testing.T) { holdWorkers(t, options) })
	t.Run("keys", func(t *testing.T) { pressEveryKey(t, options) })
	folder("hard", 1, serving("site"))
	folder("language", 1, serving("site"))
	folder("reported", 4, serving("site"))
	folder("looking", 4, serving("site"))
	folder("seeing", 2, serving("seeing/site"))
	folder("tools", 4, toolSite)
	t.Run("delivery", func(t *testing.T) { runDeliveryCases(t, options, firefoxSample(6)) })
}

func everyCase(string) bool { return true }

// firefoxSample chooses by name, so that a new case changes nothing for the others.
func firefoxSample(oneIn int) func(name string) bool {
	if os.Getenv("SEQ_CONFORMANCE") == "all" {
		oneIn = 1
	}
	return func(name string) bool {
		return firefoxLacks[name] == "" && crc32.ChecksumIEEE([]byte(name))%uint32(oneIn) == 0
	}
}

// TestWhereEnginesDiffer is Chromium's turn at the cases for what each engine does its own way.
func TestWhereEnginesDiffer(t *testing.T) {
	options := seqtest.Options{Pool: newPool(t)}
	conform(t, "../testdata/engines", enginesSite(t), options, everyCase)
	holdToOrigins(t, options)
}

func enginesSite(t *testing.T) *pagetest.Site {
	site := pagetest.NewSite(t, "../testdata/engines/site")
	t.Setenv("OTHER_SITE", site.OtherURL)
	return site
}

func newPool(t *testing.T) *stdlib.Pool {
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	return pool
}

// conform runs a folder's sequences one by one, since a Firefox has one focus. want.json names them, or their files.
func conform(t *testing.T, folder string, site *pagetest.Site, options seqtest.Options, takes func(name string) bool) {
	var wants map[string]toolWant
	data, err := os.ReadFile(filepath.Join(folder, "want.json"))
	loader := workspace.NewLoader(stdlib.Schemas())
	selection, unread := loader.Select([]string{folder})
	if err := cmp.Or(err, unread, json.Unmarshal(data, &wants)); err != nil {
		t.Fatal(err)
	}
	for _, sequence := range selection.Sequences() {
		name, source := sequence.Name.Text, sequence.File.Source
		if !takes(name) || options.Engine == schema.Firefox && loader.ChromiumOnly(sequence) != nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			want, isNamed := wants[name]
			if !isNamed {
				want = wants[strings.TrimSuffix(filepath.Base(source.Path), ".seq")]
			}
			want.Runs, options.BaseURL, options.Output = 0, site.URL, t.TempDir()
			place := fmt.Sprint(loader.FileOf(sequence.File).Path, ":", source.Line(sequence.Name.Span.Start))
			for _, got := range seqtest.Report(t, place, options).Sequences {
				want.judge(t, got)
			}
		})
	}
}

// holdToOrigins tries what seq.toml says of single origins, with two servers whose certificates are bad.
func holdToOrigins(t *testing.T, options seqtest.Options) {
	var strayRequests atomic.Int32
	other := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayRequests.Add(1) }))
	defer other.Close()
	own := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if password != "open-sesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="shop"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, "<!doctype html><title>%s %s</title>", user, r.Header.Get("X-Team"))
	}))
	defer own.Close()
	const origins = `[origins.OWN]
ignoreCertificateErrors = true
auth = {user = "ada", password = "open-sesame"}
headers = {x-team = "blue"}
`
	const policy = "[origins.OTHER]\nignoreCertificateErrors = true\n[policy]\nallowOrigins = [OWN]\n"
	const reaches = `const script = (code) => URL.createObjectURL(new Blob([code]));
		const heard = (port) => new Promise((done) => { port.onmessage = done });
		Promise.all([
			fetch(OTHER, {mode: 'no-cors'}).catch(() => {}),
			heard(new Worker(script('new WebSocket(OTHER.replace("http", "ws")).onclose = () => postMessage(0)'))),
		]).then(() => 0)`
	filled := strings.NewReplacer("OWN", strconv.Quote(own.URL), "OTHER", strconv.Quote(other.URL))
	for _, c := range []struct {
		name, settings, steps string
		want                  verdicts.Want
	}{
		{"certificate", origins, "goto OTHER", verdicts.Want{Status: interp.Failed, Step: 3, Says: "does not trust the certificate"}},
		{"policy", origins + policy, "eval js`" + reaches + "`\ngoto OTHER", verdicts.Want{Status: interp.Failed, Step: 4, Says: "policy"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			steps := "goto OWN\nexpect title == \"ada blue\"\n" + c.steps
			reportOn(t, filled.Replace(c.settings), filled.Replace(steps), options, c.want)
			if stray := strayRequests.Load(); stray > 0 {
				t.Errorf("%d requests reached the other server", stray)
			}
		})
	}
}
