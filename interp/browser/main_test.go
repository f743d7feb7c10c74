package browser_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"seq/interp/browser"
	"seq/interp/browser/browsertest"
	"seq/interp/fault"
	"seq/interp/locator"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func ownBrowser(t *testing.T, options browser.LaunchOptions) *browser.Browser {
	b, err := browser.Launch(browsertest.Deadline(t), options)
	succeed(t, err)
	t.Cleanup(func() {
		succeed(t, b.Close())
		if _, err := os.Stat(b.Scratch()); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is left: %v", b.Scratch(), err)
		}
	})
	return b
}

func openIn(t *testing.T, b *browser.Browser, url string) *browser.Tab {
	ctx := browsertest.Deadline(t)
	c, err := b.NewContext(ctx, browser.ContextOptions{})
	succeed(t, err)
	tab, err := c.NewTab(ctx)
	succeed(t, err)
	succeed(t, tab.Goto(ctx, url, browser.Load))
	return tab
}

func css(selector string) locator.Locator {
	return locator.Locator{{Kind: locator.CSS, Selector: selector}}
}

func inFrame(frame string, inner locator.Locator) locator.Locator {
	return append(locator.Locator{{Kind: locator.Frame, Selector: frame}}, inner...)
}

// wantFault fails the test unless err has the code, and the text in its message or findings.
func wantFault(t *testing.T, err error, code fault.Code, text string) *fault.Error {
	t.Helper()
	failure, ok := err.(*fault.Error) //nolint:errorlint // The package promises the fault itself.
	if !ok || failure.Code != code || !strings.Contains(failure.Message+"\n"+strings.Join(failure.Found, "\n"), text) {
		t.Fatalf("got %#v, want %s with %q", err, code, text)
	}
	return failure
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%#v", err)
	}
}

// wantValue fails the test unless the script gives that JSON.
func wantValue(t *testing.T, tab *browser.Tab, code, want string) {
	t.Helper()
	got, err := tab.Eval(browsertest.Deadline(t), code, nil)
	if err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("%s: got %s, %v; want %s", code, got, err, want)
	}
}
