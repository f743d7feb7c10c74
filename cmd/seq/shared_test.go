//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"seq/interp/page/pagetest"
)

// draftPage holds a person's unsaved text, and tells the server whenever it is left, hidden or changed.
const draftPage = `<title>Draft</title><textarea autofocus>unsaved words</textarea>
<button onclick="this.textContent = 'Pressed'">Press</button> <a href="/popup" target="_blank">More</a>
<iframe id="near" src="/inner"></iframe> <iframe id="far" src="OTHER_SITE/inner"></iframe>
<script>
  const tell = (key, body) => navigator.sendBeacon('/api/log?key=' + key, body);
  const [field, ownTimer] = [document.querySelector('textarea'), setTimeout];
  document.cookie = 'person=ada';
  for (const type of ['pagehide', 'visibilitychange', 'input']) addEventListener(type, () => tell('disturbed', type), true);
  setInterval(() => tell('state', [field.value, document.activeElement == field, setTimeout == ownTimer, innerWidth == 1280,
    new Date().getFullYear() == 2031]), 100);
</script>`

// person is a full Chromium, started apart from seq, in which somebody has a tab open.
type person struct {
	*process
	site    *pagetest.Site
	address string
	leases  string
}

func startPerson(t *testing.T) *person {
	site := pagetest.NewSite(t, "../../testdata/site")
	site.Page("/inner", `<button onclick="this.textContent = 'Pressed'">Inner</button>`)
	site.Page("/popup", `<title>Popup</title>`)
	site.Page("/opens", `<a href="/popup" target="_blank">More</a>`)
	profile, err := os.MkdirTemp("", "person")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--window-size=1000,700", "--remote-debugging-port=0", "--user-data-dir=" + profile, site.Page("/draft", draftPage),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	p := &person{process: start(t, profile, "chromium", args...), site: site, leases: t.TempDir()}
	p.until("the person's page is up", func() bool { return len(site.Record("state")) > 0 })
	announced, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	if err != nil {
		t.Fatal(err)
	}
	p.address = "http://127.0.0.1:" + strings.Fields(string(announced))[0]
	return p
}

func (p *person) seq(t *testing.T, steps string, args ...string) *process {
	folder := folderWith(t, map[string]string{"a.seq": "sequence a {\n" + steps + "\n}\n"})
	return start(t, folder, "env", slices.Concat([]string{"SEQ_LEASES=" + p.leases, "seq"}, args, []string{"--connect", p.address})...)
}

func (p *person) run(t *testing.T, steps string, flags ...string) *process {
	return p.seq(t, steps, append([]string{"run", "--base-url", p.site.URL}, flags...)...)
}

// isUnharmed waits until the person's tab is the only one, and then wants it as it was.
func (p *person) isUnharmed(t *testing.T) {
	t.Helper()
	p.until("no tab is left behind", func() bool {
		resp, err := http.Get(p.address + "/json/list")
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		var targets []struct{ Type, URL string }
		if err := json.NewDecoder(resp.Body).Decode(&targets); err != nil {
			t.Fatal(err)
		}
		pages := slices.DeleteFunc(targets, func(target struct{ Type, URL string }) bool { return target.Type != "page" })
		return len(pages) == 1 && pages[0].URL == p.site.URL+"/draft"
	})
	told := len(p.site.Record("state"))
	p.until("the page has spoken again", func() bool { return len(p.site.Record("state")) > told+2 })
	states := p.site.Record("state")
	if got, want := states[len(states)-1], "unsaved words,true,true,false,false"; got != want {
		t.Errorf("the person's page says %s, want %s", got, want)
	}
}

func (p *person) hold(key string) string {
	return fmt.Sprintf("request \"/api/log?key=%s\", method: \"POST\"\nwait until text of \"body\" == \"never\", timeout: 4m", key)
}

func (p *person) awaitHolding(holder *process, key string) {
	holder.until("it holds", func() bool { return len(p.site.Record(key)) > 0 })
}

func TestSharingAPersonsBrowser(t *testing.T) {
	t.Parallel()
	p := startPerson(t)
	const works = "goto \"/language/greet.html\"\nfill label(\"Name\"), \"Ada\"\nclick button(\"Greet\")\nexpect text of \"#letters\" == " +
		"\"3\"\nscreenshot \"a.png\"\n"

	t.Run("own tabs", func(t *testing.T) {
		private := p.run(t, works+`expect cookie("person") is absent`)
		signedIn := p.run(t, works+`expect value of cookie("person") == "ada"`, "--signed-in")
		private.endsWith(exitOK)
		signedIn.endsWith(exitOK)
		p.run(t, works+`fail "on purpose"`, "--signed-in").endsWith(exitFailed)
		cancelled := p.run(t, works+p.hold("cancelled"), "--signed-in")
		p.awaitHolding(cancelled, "cancelled")
		cancelled.signal(syscall.SIGINT)
		cancelled.endsWith(exitCancelled)
		// With nothing to go by, and without a name, the tab in front is never taken.
		p.run(t, `adoptTab "any", timeout: 300ms`, "--signed-in").endsWith(exitFailed, "NOT_FOUND")
		p.run(t, `expect "textarea" is present, timeout: 0`, "--signed-in").endsWith(exitFailed, "ASSERT_FAILED")
		p.isUnharmed(t)
		if disturbed := p.site.Record("disturbed"); len(disturbed) > 0 {
			t.Errorf("the person's page was disturbed: %v", disturbed)
		}
	})

	t.Run("runs that read the clipboard find only their own text", func(t *testing.T) {
		p.site.Page("/copy", `<button onclick="navigator.clipboard.writeText(location.search).then(() => this.append('!'))">Copy</button>`)
		const copies = "goto \"/copy?%s\"\nclick button()\nexpect text of button() == \"Copy!\"\n"
		p.run(t, fmt.Sprintf(copies, "theirs")).endsWith(exitOK)
		reads := "expect clipboard == \"\", timeout: 0\n" + fmt.Sprintf(copies, "own") + `expect clipboard == "?own"`
		p.run(t, reads, "--repeat", "2", "--jobs", "2").endsWith(exitOK)
		p.run(t, `expect clipboard == "?theirs"`, "--signed-in").endsWith(exitOK)
	})

	t.Run("what an input queued runs before the next", func(t *testing.T) {
		p.site.Page("/routes", `<title>0</title><button onclick="location.hash = +document.title + 1; this.append('.')">Next</button>
<script>onhashchange = () => { document.title = location.hash.slice(1) }</script>`)
		p.run(t, "goto \"/routes\"\n"+strings.Repeat("click button()\n", 20)+`expect title == "20"`).endsWith(exitOK)
		p.site.Page("/posts", `<input oninput="value = value.toUpperCase(); posted++; postMessage(1)">
<button onclick="if (heard < posted) document.title = 'overtaken'">Ask</button>
<script>let posted = 0, heard = 0; onmessage = () => heard++</script>`)
		p.run(t, "goto \"/posts\"\n"+strings.Repeat("fill \"input\", \"a\", verify: false\nclick button()\n",
			20)+"expect title == \"\" and js`heard` == 20").endsWith(exitOK)
	})

	t.Run("popups", func(t *testing.T) {
		p.run(t, "goto \"/opens\"\nclick link()\nadoptTab \"p\", title: \"Popup\"", "--signed-in").endsWith(exitOK)
		p.run(t, "adoptTab \"d\", title: \"Draft\"\non d {\nclick link()\nadoptTab \"p\", title: \"Popup\"\nfocus \"textarea\"\n}").
			endsWith(exitOK)
		p.isUnharmed(t)
	})

	t.Run("a tab that Control and a click opens is held", func(t *testing.T) {
		p.site.Page("/beside", `<a href="OTHER_SITE/escaped">Away</a> <a href="/early">Early</a>`)
		p.site.Mux.HandleFunc("/early", func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(300 * time.Millisecond) // It must not matter that one look for the tab ends meanwhile.
			fmt.Fprint(w, `<script>document.title = window.early + ' ' + navigator.language</script>`)
		})
		opens := func(link string) string {
			return "goto \"/beside\"\nclick link(\"" + link + "\"), modifiers: [\"ControlOrMeta\"]\nadoptTab \"b\"\n"
		}
		p.site.Mux.HandleFunc("/escaped", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was reached", r.URL) })
		for _, mode := range []string{"--signed-in=false", "--signed-in"} {
			p.run(t, opens("Away"), mode, "--deny-origin", "127.0.0.1").endsWith(exitFailed, "ORIGIN_BLOCKED")
			p.run(t, "mock \"**/escaped\", status: 200, body: \"mocked\"\n"+opens("Away")+`on b { expect text of "body" == "mocked" }`, mode).
				endsWith(exitOK)
			p.run(t, "initScript js`window.early = 1`\n"+opens("Early")+`on b { expect title matches /^1 / }`, mode).endsWith(exitOK)
			p.run(t, "emulate locale: \"de-DE\"\n"+opens("Early")+`on b { expect title contains "de-DE" }`, mode).endsWith(exitOK)
		}
		p.isUnharmed(t)
	})

	t.Run("adopting", func(t *testing.T) {
		p.run(t, `adoptTab "d", url: "/draft"
			on d {
				expect value of "textarea" == "unsaved words"
				click frame("#near").button("Inner")
				click frame("#far").button("Inner")
				expect frame("#far").button("Pressed") is visible
				focus "textarea"
				viewport 1280, 720
				setClock "2031-01-02"
				mock "**/api/log?key=state", abort: true
			}
			fail "on purpose"`).endsWith(exitFailed, "on purpose")
		p.run(t, "adoptTab \"d\", url: \"/draft\"\ncloseTab \"d\"").endsWith(exitOK)
		p.run(t, `adoptTab "d", url: "/draft"`, "--deny-origin", "localhost").endsWith(exitFailed, "ORIGIN_BLOCKED")
		p.run(t, "adoptTab \"d\", url: \"/draft\"\non d { log text of frame(\"#far\").button() }", "--deny-origin", "127.0.0.1").
			endsWith(exitFailed, "ORIGIN_BLOCKED")
		p.isUnharmed(t)
	})

	t.Run("leases", func(t *testing.T) {
		acts := func(more string) string {
			return "adoptTab \"d\", url: \"/draft\"\non d {\nfocus \"textarea\"\n" + more + "\n}"
		}
		first := p.run(t, acts(p.hold("first")), "--client-name", "nightly")
		p.awaitHolding(first, "first")
		p.run(t, acts("")).endsWith(exitFailed, "TAB_CLAIMED: nightly (process")
		p.run(t, "adoptTab \"d\", url: \"/draft\"\non d { expect title == \"Draft\" }").endsWith(exitOK)
		p.seq(t, "", "status", "--read-only").endsWith(exitOK, "link: CONNECTED", `"Draft"  driven by nightly`, "policy: read-only")

		second := p.run(t, acts(p.hold("second")), "--force-claim", "--client-name", "urgent")
		p.awaitHolding(second, "second")
		first.endsWith(exitFailed, "LEASE_LOST: urgent")
		second.signal(syscall.SIGKILL)
		_ = second.Wait()
		p.run(t, acts("")).endsWith(exitOK)
		p.isUnharmed(t)
	})
}
