package page_test

import (
	"slices"
	"strings"
	"testing"

	"seq/interp/page"
	"seq/interp/page/pagetest"
	"seq/lang/schema"
)

func TestSwitches(t *testing.T) {
	asUser := page.Switches(page.LaunchOptions{Headed: true, Args: []string{"--enable-features=Mine"}}, false)
	merged := slices.ContainsFunc(asUser, func(arg string) bool {
		return strings.HasPrefix(arg, "--enable-features=NetworkServiceInProcess2,") && strings.HasSuffix(arg, ",Mine")
	})
	if slices.Contains(asUser, "--no-sandbox") || slices.Contains(asUser, "--headless") || !merged {
		t.Errorf("headed, as a user: %v", asUser)
	}
	if asRoot := page.Switches(page.LaunchOptions{}, true); !slices.Contains(asRoot, "--no-sandbox") {
		t.Errorf("as root: %v", asRoot)
	}
}

func TestEveryKeyThatChecksCanBePressed(t *testing.T) {
	for _, name := range schema.KeyNames() {
		if key, code := page.KeyEvent(name); key == "" || !strings.HasPrefix(code, name) && name != "ControlOrMeta" {
			t.Errorf("%s gives the key %q with the code %q", name, key, code)
		}
	}
}

func TestHeldButtonsAndKeys(t *testing.T) {
	ctx := pagetest.Deadline(t)
	tab := pagetest.Show(t, `<input autofocus><script>const seen = []; for (const type of ['mousedown', 'mouseup', 'keyup']) addEventListener(type, (e) => seen.push(type + ' ' + e.shiftKey))</script>`)
	done := func(_ page.Outcome, err error) { t.Helper(); succeed(t, err) }
	done(tab.Hover(ctx, at("input")))
	done(tab.KeyDown(ctx, "Shift"))
	done(tab.MouseDown(ctx, page.Target{}, page.Left))
	done(tab.KeyUp(ctx, "Shift"))
	done(tab.MouseUp(ctx, page.Target{}, page.Left))
	wantValue(t, tab, "seen", `["mousedown true","keyup false","mouseup false"]`)
}
