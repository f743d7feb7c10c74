package page_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/page/pagetest"
	"seq/lang/schema"
)

func TestEveryKeyThatChecksCanBePressed(t *testing.T) {
	for _, name := range schema.KeyNames() {
		if key, code := page.KeyEvent(name); key == "" || !strings.HasPrefix(code, name) && name != "ControlOrMeta" {
			t.Errorf("%s gives the key %q with the code %q", name, key, code)
		}
	}
}

func TestHeldButtonsAndKeys(t *testing.T) {
	ctx := pagetest.Deadline(t)
	tab := pagetest.Show(t, `<input autofocus><script>const seen = [];
		for (const type of ['mousedown', 'mouseup', 'keyup']) addEventListener(type, (e) => seen.push(type + ' ' + e.shiftKey))</script>`)
	done := func(_ page.Outcome, err error) { t.Helper(); succeed(t, err) }
	done(tab.Input.Hover(ctx, at("input")))
	done(tab.Input.KeyDown(ctx, "Shift"))
	done(tab.Input.MouseDown(ctx, page.Target{}, page.Left))
	done(tab.Input.KeyUp(ctx, "Shift"))
	done(tab.Input.MouseUp(ctx, page.Target{}, page.Left))
	wantValue(t, tab, "seen", `["mousedown true","keyup false","mouseup false"]`)
}

func TestCancelledDragLetsGo(t *testing.T) {
	for kind, want := range map[string]string{"false": `["mouseup"]`, "true": `["dragend"]`} {
		site := pagetest.NewSite(t)
		ctx, cancel := context.WithCancel(pagetest.Deadline(t))
		site.Mux.HandleFunc("/moving", func(http.ResponseWriter, *http.Request) { cancel() })
		tab := pagetest.Open(t, site.Page("/", `<p draggable=`+kind+` style="user-select:none" ondragstart="fetch('/moving')"
			onmousemove="event.buttons && fetch('/moving')">A</p>
			<script>const seen = []; const ended = new Promise((done) => {
				for (const type of ['mouseup', 'click', 'dragend', 'drop']) addEventListener(type, () => done(seen.push(type))) })</script>`))
		_, err := tab.Input.Drag(ctx, at("p"), at("#never"), 10)
		wantFault(t, err, fault.Cancelled, "")
		wantValue(t, tab, "ended.then(() => seen)", want)
	}
}
