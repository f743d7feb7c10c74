package browser_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"seq/interp/browser"
	"seq/interp/browser/browsertest"
	"seq/lang/schema"
)

func TestSwitches(t *testing.T) {
	asUser := browser.Switches(browser.LaunchOptions{Headed: true, Args: []string{"--enable-features=Mine"}}, false)
	if slices.Contains(asUser, "--no-sandbox") || slices.Contains(asUser, "--headless") || !slices.Contains(asUser, "--enable-features=NetworkServiceInProcess2,Mine") {
		t.Errorf("headed, as a user: %v", asUser)
	}
	if asRoot := browser.Switches(browser.LaunchOptions{}, true); !slices.Contains(asRoot, "--no-sandbox") {
		t.Errorf("as root: %v", asRoot)
	}
}

func TestEveryKeyThatChecksCanBePressed(t *testing.T) {
	for _, name := range schema.KeyNames() {
		if key, code := browser.KeyEvent(name); key == "" || !strings.HasPrefix(code, name) && name != "ControlOrMeta" {
			t.Errorf("%s gives the key %q with the code %q", name, key, code)
		}
	}
}

func TestHeldButtonsAndKeys(t *testing.T) {
	ctx := browsertest.Deadline(t)
	tab := browsertest.Show(t, `<input autofocus><script>const seen = []; for (const type of ['mousedown', 'mouseup', 'keyup']) addEventListener(type, (e) => seen.push(type + ' ' + e.shiftKey))</script>`)
	_, err := tab.Hover(ctx, at("input"))
	succeed(t, errors.Join(err, tab.KeyDown(ctx, "Shift"), tab.MouseDown(ctx, browser.Left), tab.KeyUp(ctx, "Shift"), tab.MouseUp(ctx, browser.Left)))
	wantValue(t, tab, "seen", `["mousedown true","keyup false","mouseup false"]`)
}
