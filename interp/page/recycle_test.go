package page_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/interp/engine"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

// viewScript gives all that a page can see of its past. OTHER_SITE is the same server under another name.
const viewScript = `(async () => {
	const text = (url, options) => fetch(url, options).then((r) => r.text());
	const count = async (entries) => (await Array.fromAsync(entries)).length;
	const permission = async (name) => (await navigator.permissions.query({name})).state;
	await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
	return Object.entries({
		cookie: document.cookie, local: localStorage.length, session: sessionStorage.length, name, referrer: document.referrer,
		databases: (await indexedDB.databases()).length, caches: (await caches.keys()).length,
		files: await count((await navigator.storage.getDirectory()).keys()), buckets: (await navigator.storageBuckets.keys()).length,
		workers: (await navigator.serviceWorker.getRegistrations()).length, locks: (await navigator.locks.query()).held.length,
		history: [history.length, history.state, navigation.entries().length, navigation.activation?.from?.url, history.scrollRestoration],
		script: window.scriptFor, style: getComputedStyle(document.body).getPropertyValue("--for"), image: document.images[0].naturalWidth,
		document: document.title, api: await text("/api/who"), moved: await text("/moved"), secret: await text("/secret?quiet"),
		preflighted: await text("OTHER_SITE/api/who", {method: "PUT"}), injected: window.injected,
		permissions: await Promise.all(["geolocation", "notifications", "camera", "clipboard-read", "clipboard-write"].map(permission)),
		screen: [innerWidth, innerHeight, devicePixelRatio, visualViewport.scale, scrollY, navigator.maxTouchPoints],
		place: [navigator.language, new Date(0).toString(), (1234.5).toLocaleString(), navigator.userAgent, navigator.onLine],
		dark: matchMedia("(prefers-color-scheme: dark)").matches, hovered: document.querySelectorAll("button:hover").length,
		focus: [document.hasFocus(), document.activeElement.localName, navigator.userActivation.hasBeenActive, document.visibilityState],
		field: field.value, opener: window.opener,
	}).map(([name, value]) => name + ": " + JSON.stringify(value)).join("\n");
})()`

// tellingSite gives each user other content, which may be cached for long, and records what it is asked.
type tellingSite struct {
	*pagetest.Site
	mu    sync.Mutex
	user  int
	asked []string
	// held keeps the answers to /late back until the next user has come.
	held chan struct{}
}

func newTellingSite(t *testing.T) *tellingSite {
	s := &tellingSite{Site: pagetest.NewSite(t), held: make(chan struct{})}
	for path, content := range map[string][2]string{
		"/{$}": {"text/html", `<title>%d</title><link rel=icon href="data:,"><link rel=stylesheet href=/who.css>
			<script src=/who.js></script>
			<body style="height: 3000px"><input id=field><img src=/who.svg><button style="width: 99%%; height: 600px">B</button>`},
		"/who.js":  {"text/javascript", "window.scriptFor = %d"},
		"/who.css": {"text/css", "body { --for: %d }"},
		"/who.svg": {"image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="1"/>`},
		"/api/who": {"text/plain", "%d"},
		"/busy.js": {"text/javascript", `navigator.locks.request("a", () => new Promise(() => {}));
			setInterval(() => caches.open("a"), %d)`},
		"/leaving": {"text/html", `<script>localStorage.a = sessionStorage.a = %d; onpagehide = () => { localStorage.b = 1 }</script>`},
	} {
		s.Mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			maps.Copy(w.Header(), http.Header{
				"Content-Type": {content[0]}, "Cache-Control": {"max-age=999"},
				"Access-Control-Allow-Origin": {"*"}, "Access-Control-Allow-Methods": {"*"}, "Access-Control-Max-Age": {"999"},
			})
			fmt.Fprintf(w, content[1], s.note(r))
		})
	}
	s.Mux.HandleFunc("/moved", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, fmt.Sprint("/api/who?", s.note(r)), http.StatusMovedPermanently)
	})
	s.Mux.HandleFunc("/secret", func(w http.ResponseWriter, r *http.Request) {
		s.note(r)
		if _, _, signedIn := r.BasicAuth(); !signedIn && !r.URL.Query().Has("quiet") {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	s.Mux.HandleFunc("/hints", func(w http.ResponseWriter, _ *http.Request) {
		maps.Copy(w.Header(), http.Header{"Content-Type": {"text/html"}, "Accept-Ch": {"Sec-CH-UA-Arch"}})
	})
	s.Mux.HandleFunc("/late", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		held := s.held
		s.mu.Unlock()
		select {
		case <-held:
			w.Header().Set("Set-Cookie", "late=1")
		case <-t.Context().Done():
		}
	})
	return s
}

func (s *tellingSite) note(r *http.Request) (user int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, fmt.Sprint(r.Method, " ", r.URL, " ", r.Header))
	return s.user
}

// serve changes the user, and returns what the last one asked.
func (s *tellingSite) serve(user int) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if user == viewer {
		close(s.held)
		s.held = make(chan struct{})
	}
	asked := s.asked
	s.user, s.asked = user, nil
	return slices.Sorted(slices.Values(asked))
}

// The users of a tellingSite.
const (
	viewer = iota + 1
	earlierUser
)

// view returns what the page and the server see in a context's first tab.
func (s *tellingSite) view(t *testing.T, tab *page.Tab) []string {
	t.Helper()
	ctx := pagetest.Deadline(t)
	s.serve(viewer)
	blank, err := tab.Scripts.Evaluate(ctx, "[location.href, origin, name, history.length]", nil)
	succeed(t, err)
	succeed(t, tab.Goto(ctx, s.URL))
	seen, err := tab.Scripts.Evaluate(ctx, strings.ReplaceAll(viewScript, "OTHER_SITE", s.OtherURL), nil)
	succeed(t, err)
	cookies, err := tab.Storage.AllCookies(ctx)
	succeed(t, err)
	logs := fmt.Sprint(string(blank), cookies, len(tab.Log().Messages()), len(tab.Network.Exchanges()), len(tab.Context().Tabs()))
	return slices.Concat(strings.Split(string(seen), `\n`), s.serve(earlierUser), []string{logs})
}

// trace is something that a run leaves. One that is cleanable must not cost the context its recycling.
type trace struct {
	cleanable bool
	leave     func(context.Context, *page.Tab, *tellingSite) error
}

func byScript(cleanable bool, code string) trace {
	return trace{cleanable, func(ctx context.Context, tab *page.Tab, s *tellingSite) error {
		_, err := tab.Scripts.Evaluate(ctx, "(async () => {"+strings.ReplaceAll(code, "OTHER_SITE", s.OtherURL)+"})()", nil)
		return err
	}}
}

func byEmulation(cleanable bool, emulation page.Emulation) trace {
	return trace{cleanable, func(ctx context.Context, tab *page.Tab, _ *tellingSite) error {
		return tab.Context().Emulate(ctx, emulation)
	}}
}

func byInput[T any](cleanable bool, act func(*page.Input, context.Context, page.Target) (T, error)) trace {
	return trace{cleanable, func(ctx context.Context, tab *page.Tab, _ *tellingSite) error {
		_, err := act(&tab.Input, ctx, at("button"))
		return err
	}}
}

func byVisit(cleanable bool, address func(*tellingSite) string) trace {
	return trace{cleanable, func(ctx context.Context, tab *page.Tab, s *tellingSite) error { return tab.Goto(ctx, address(s)) }}
}

const framing = `await new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), {onload, src: %q})))`

var traces = map[string]trace{
	"cookies": byScript(true, `document.cookie = "a=1; max-age=999";
		document.cookie = "b=1; secure; partitioned"; await fetch("/api/login")`),
	"web storage": byScript(true, `for (let i = 0; i < 2000; i++) localStorage[i] = sessionStorage[i] = i`),
	"endless writing": byScript(true, `(async () => {
		for (;;) localStorage.a = sessionStorage.a = (await caches.open("a"), Math.random()) })()`),
	"leaving": byScript(true, `onbeforeunload = (e) => e.preventDefault();
		onpagehide = () => { localStorage.a = name = 1; document.cookie = "a=1"; navigator.sendBeacon("/late") }`),
	"an open database": byScript(true, `await new Promise((done) => { (window.db = indexedDB.open("a")).onsuccess = done })`),
	"files and buckets": byScript(true, `await (await navigator.storage.getDirectory()).getFileHandle("a", {create: true});
		await navigator.storageBuckets.open("a")`),
	"a lock":          byScript(true, `await new Promise((held) => navigator.locks.request("b", () => new Promise(held)))`),
	"history":         byScript(true, `name = "a"; history.scrollRestoration = "manual"; history.pushState(1, "", "?a"); scrollTo(0, 500)`),
	"cached answers":  byScript(true, `for (const url of ["/api/who", "/moved"]) await fetch(url, {cache: "reload"})`),
	"a worker":        byScript(true, `new Worker("/busy.js"); while (!await caches.has("a"));`),
	"a shared worker": byScript(true, `new SharedWorker("/busy.js"); while (!await caches.has("a"));`),
	"a long poll": byScript(true, `const call = new XMLHttpRequest(); call.open("GET", "/late?poll");
		call.send(); await fetch("/api/who?poll")`),
	"a frame": byScript(true, fmt.Sprintf(framing, "/leaving")),
	"a log":   byScript(true, `console.error("a"); field.value = "a"; field.focus()`),
	"cached files": {true, func(ctx context.Context, tab *page.Tab, _ *tellingSite) error {
		return tab.Navigator.Reload(ctx, true, page.Load)
	}},
	"a mocked script": {true, func(ctx context.Context, tab *page.Tab, s *tellingSite) error {
		reply := &page.Reply{Status: http.StatusOK, Headers: http.Header{"Cache-Control": {"max-age=999"}}, Body: []byte("scriptFor = 9")}
		_, err := tab.Context().Intercept(ctx, page.Route{Wildcard: "*who.js", Answer: func(page.Request) *page.Reply { return reply }})
		if err != nil {
			return err
		}
		return tab.Goto(ctx, s.URL)
	}},
	"an init script": {true, func(ctx context.Context, tab *page.Tab, _ *tellingSite) error {
		_, err := tab.Context().AddInitScript(ctx, page.InitScript{Code: "window.injected = 1"})
		return err
	}},
	"a viewport": {true, func(ctx context.Context, tab *page.Tab, _ *tellingSite) error {
		return tab.Screen.SetViewport(ctx, 700, 900)
	}},
	"emulation": byEmulation(true, page.Emulation{
		Locale: "de-DE", Timezone: "Asia/Tokyo", UserAgent: "a", Media: engine.Media{ColorScheme: "dark"},
		Screen: engine.Screen{Width: 400, Height: 800, Scale: 2, Mobile: true, Touch: true},
	}),
	"a click": byInput(true, func(in *page.Input, ctx context.Context, target page.Target) (page.Clicked, error) {
		return in.Click(ctx, target, page.ClickOptions{})
	}),
	"a held key": byInput(true, func(in *page.Input, ctx context.Context, _ page.Target) (page.Outcome, error) {
		return in.KeyDown(ctx, "Shift")
	}),

	"a held button": byInput(false, func(in *page.Input, ctx context.Context, target page.Target) (page.Outcome, error) {
		return in.MouseDown(ctx, target, page.Left)
	}),
	"no network":             byEmulation(true, page.Emulation{Network: page.Conditions{Offline: true}}),
	"a permission":           byEmulation(false, page.Emulation{Permissions: []string{"camera", "notifications"}}),
	"a passing permission":   byEmulation(true, page.Emulation{Permissions: []string{"clipboard-read", "geolocation"}}),
	"a refused permission":   byScript(false, `await new Promise((done) => navigator.geolocation.getCurrentPosition(done, done))`),
	"a service worker":       byScript(false, `await navigator.serviceWorker.register("/busy.js")`),
	"a service worker, late": byScript(false, `navigator.serviceWorker.register("/busy.js")`),
	"a beacon":               byScript(false, `navigator.sendBeacon("/late")`),
	"a request kept alive":   byScript(false, `fetch("/late", {keepalive: true})`),
	"a request put off":      byScript(false, `fetchLater("/late")`),
	"a password":             byScript(false, `const call = new XMLHttpRequest(); call.open("GET", "/secret", false, "a", "b"); call.send()`),
	"a popup":                byScript(false, `await new Promise((done) => { open("/leaving").onload = done })`),
	"another site's frame":   byScript(false, fmt.Sprintf(framing, "OTHER_SITE/leaving")),
	"another site":           byVisit(false, func(s *tellingSite) string { return s.OtherURL + "/leaving" }),
	"a blank page at the end": {false, func(ctx context.Context, tab *page.Tab, s *tellingSite) error {
		return errors.Join(tab.Goto(ctx, s.URL+"/leaving"), tab.Goto(ctx, "about:blank"))
	}},
	"client hints": byVisit(false, func(s *tellingSite) string { return s.URL + "/hints" }),
	"a request that its page has left": {false, func(ctx context.Context, tab *page.Tab, s *tellingSite) error {
		if _, err := tab.Scripts.Evaluate(ctx, `void fetch("/late", {keepalive: true})`, nil); err != nil {
			return err
		}
		return tab.Goto(ctx, s.URL+"/leaving")
	}},
}

// Runs leave each trace alone, and then random sets of those that are cleanable.
func TestWarmContextSeesWhatANewOneDoes(t *testing.T) {
	const mixes, perMix = 6, 5
	var runs [][]string
	var cleanable []string
	for _, name := range slices.Sorted(maps.Keys(traces)) {
		runs = append(runs, []string{name})
		// After either of these a later trace could not load a page.
		if traces[name].cleanable && name != "leaving" && name != "no network" {
			cleanable = append(cleanable, name)
		}
	}
	random := rand.New(rand.NewPCG(21, 0))
	for range mixes {
		random.Shuffle(len(cleanable), func(i, j int) { cleanable[i], cleanable[j] = cleanable[j], cleanable[i] })
		runs = append(runs, slices.Clone(cleanable[:perMix]))
	}

	site, browser := newTellingSite(t), page.NewBrowser(pagetest.Engine(t))
	tab := warmTab(t, browser)
	want := site.view(t, tab)
	for _, names := range runs {
		ctx, last := pagetest.Deadline(t), tab
		for _, name := range names {
			if err := traces[name].leave(ctx, tab, site); err != nil {
				t.Fatalf("%s of %q: %v", name, names, err)
			}
		}
		refusal := tab.Context().Recycle(ctx)
		if refusal != nil {
			succeed(t, tab.Context().Close(ctx))
		}
		tab = warmTab(t, browser)
		if traces[names[0]].cleanable && tab.ID() != last.ID() {
			t.Errorf("after %q the context was not recycled: %v", names, refusal)
		}
		if diff := cmp.Diff(want, site.view(t, tab)); diff != "" {
			t.Errorf("after %q (-new +warm):\n%s", names, diff)
		}
	}
	succeed(t, tab.Context().Close(pagetest.Deadline(t)))
}

// A browser hovers over what a new page has under the mouse, at a frame after its layout has changed.
// The page has no doctype, so that a bare :hover would match only links.
func TestWarmTabHasNoMouseOverIt(t *testing.T) {
	const hoveredSoon = `(async () => {
		for (let width = 99; width > 69 && !document.querySelector("button:hover"); width--) {
			document.querySelector("button").style.width = width + "%";
			await new Promise(requestAnimationFrame);
		}
		return document.querySelectorAll("button:hover").length;
	})()`
	ctx, site, browser := pagetest.Deadline(t), newTellingSite(t), page.NewBrowser(pagetest.Engine(t))
	first := warmTab(t, browser)
	succeed(t, first.Goto(ctx, site.URL))
	_, err := first.Input.Hover(ctx, at("button"))
	succeed(t, err)
	succeed(t, first.Context().Recycle(ctx))

	next := warmTab(t, browser)
	if next.ID() != first.ID() {
		t.Fatal("the tab was not kept warm")
	}
	succeed(t, next.Goto(ctx, site.URL))
	wantValue(t, next, hoveredSoon, "0")
	succeed(t, next.Context().Close(ctx))
}

func warmTab(t *testing.T, browser *page.Browser) *page.Tab {
	t.Helper()
	c, err := browser.WarmContext(pagetest.Deadline(t), page.ContextOptions{Width: 1280, Height: 720})
	succeed(t, err)
	tab, err := c.NewTab(pagetest.Deadline(t))
	succeed(t, err)
	return tab
}
