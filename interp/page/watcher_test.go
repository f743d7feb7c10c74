package page_test

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"seq/interp/engine"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

const npmPackages = "../../.ci/node_modules"

// timerPatchers serves Zone.js and Sinon's fake timers, and returns the tags that load each.
func timerPatchers(t *testing.T) (*pagetest.Site, map[string]string) {
	site := pagetest.NewSite(t, "testdata/watcher", npmPackages)
	bundle := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join(npmPackages, "@sinonjs/fake-timers/src/fake-timers-src.js")},
		Bundle:      true, GlobalName: "FakeTimers", External: []string{"timers", "timers/promises", "perf_hooks", "util"},
	})
	if len(bundle.Errors) > 0 {
		t.Fatalf("run `npm ci` in .ci: %v", bundle.Errors)
	}
	site.Mux.HandleFunc("/fake-timers.js", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(bundle.OutputFiles[0].Contents) })
	return site, map[string]string{
		"plain":       "",
		"Zone.js":     `<script src="/zone.js/bundles/zone.umd.js"></script>`,
		"fake timers": `<script src="/fake-timers.js"></script>`,
	}
}

func TestWatcherChangesNothingThatAPageCanRelyOn(t *testing.T) {
	site, patchers := timerPatchers(t)
	for name, tags := range patchers {
		t.Run(name, func(t *testing.T) {
			ctx := pagetest.Deadline(t)
			url := site.Page("/", tags+`<script src="/contract.js"></script>`)
			observe := func(tab *page.Tab, wantWatcher string) (seen []string) {
				wantValue(t, tab, `let answered = false; performance.addEventListener('seq:answer', () => { answered = true });
					performance.dispatchEvent(new CustomEvent('seq:ask', {detail: 'state'})); answered`, wantWatcher)
				result, err := tab.Scripts.Evaluate(ctx, "await observe()", nil)
				succeed(t, err)
				succeed(t, json.Unmarshal(result, &seen))
				return seen
			}
			with := observe(pagetest.Open(t, url), "true")
			if diff := cmp.Diff(observe(openWithoutWatcher(t, url), "false"), with); diff != "" || len(with) < 15 {
				t.Errorf("without (-) and with (+) the watcher:\n%s", diff)
			}
		})
	}
}

func TestSettlingOnPagesThatPatchTimers(t *testing.T) {
	site, patchers := timerPatchers(t)
	for name, tags := range patchers {
		t.Run(name, func(t *testing.T) {
			ctx := pagetest.Deadline(t)
			tab := pagetest.Open(t, site.Page("/", tags+`<button id=b>B</button><script>
				window.FakeTimers?.install();
				setInterval(() => { b.title = Date.now() }, 10);
				b.onclick = () => fetch('/api/echo?delay=100').then((response) => response.json())
					.then(() => window.FakeTimers ? (window.done = true) : setTimeout(() => { window.done = true }, 100));
				</script>`))
			_, err := tab.Input.Click(ctx, at("#b"), page.ClickOptions{})
			succeed(t, err)
			succeed(t, tab.Settle(ctx))
			wantValue(t, tab, "window.done", "true")
		})
	}
}

func TestWithoutTheWatcherTimersStillShow(t *testing.T) {
	ctx := pagetest.Deadline(t)
	tab := openWithoutWatcher(t, pagetest.NewSite(t).Page("/", `<input oninput="setTimeout(() => {}, 400)"><input id=quiet>`))
	for selector, wantFrames := range map[string]bool{"[oninput]": true, "#quiet": false} {
		cost := costOf(tab, func() {
			_, err := tab.Input.Fill(ctx, at(selector), "a", page.FieldOptions{})
			succeed(t, err)
		})
		if cost[1] > 0 != wantFrames {
			t.Errorf("filling %s waited for %d frames", selector, cost[1])
		}
	}
}

// withoutWatcher is a browser that leaves out the one script for the page's own world.
type withoutWatcher struct{ engine.Browser }

func (b withoutWatcher) NewContext(ctx context.Context, options engine.ContextOptions) (engine.Context, error) {
	options.Scripts = slices.DeleteFunc(options.Scripts, func(script engine.Preload) bool { return !script.Isolated })
	return b.Browser.NewContext(ctx, options)
}

func openWithoutWatcher(t *testing.T, url string) *page.Tab {
	tab, err := pagetest.ContextOf(t, withoutWatcher{pagetest.Engine(t)}).NewTab(pagetest.Deadline(t))
	succeed(t, err)
	succeed(t, tab.Goto(pagetest.Deadline(t), url))
	return tab
}

func TestSettlingFollowsALoopOnlyWhileItDoesSomething(t *testing.T) {
	for name, each := range map[string]struct{ script, want string }{
		"an idle loop": {`let turns = 0; (function again() { out.text = ++turns < 90; setTimeout(again, 20) })()`, "true"},
		"a countdown":  {`let n = 8; const id = setInterval(() => { out.title = --n; if (!n) { clearInterval(id); out.text = 1 } }, 100)`, "1"},
		"a wait for an answer": {`let answered; fetch('/api/echo?delay=700').then(() => { answered = true });
			(function again() { if (answered) out.text = 1; else setTimeout(again, 100) })()`, "1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := pagetest.Deadline(t)
			tab := pagetest.Show(t, `<button id=b>B</button><p id=out></p>
				<script>b.onclick = () => { `+each.script+` }</script>`)
			_, err := tab.Input.Click(ctx, at("#b"), page.ClickOptions{})
			succeed(t, err)
			succeed(t, tab.Settle(ctx))
			wantValue(t, tab, "out.text", each.want)
		})
	}
}
