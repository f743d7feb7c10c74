package page_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

func TestMain(m *testing.M) { pagetest.Main(m) }

func ownBrowser(t *testing.T, options page.LaunchOptions) *page.Browser {
	b, err := page.Launch(pagetest.Deadline(t), options)
	succeed(t, err)
	t.Cleanup(func() {
		succeed(t, b.Close())
		if _, err := os.Stat(b.Scratch()); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is left: %v", b.Scratch(), err)
		}
	})
	return b
}

func openIn(t *testing.T, b *page.Browser, url string) *page.Tab {
	ctx := pagetest.Deadline(t)
	c, err := b.NewContext(ctx, page.ContextOptions{})
	succeed(t, err)
	tab, err := c.NewTab(ctx)
	succeed(t, err)
	succeed(t, tab.Goto(ctx, url))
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
func wantValue(t *testing.T, tab *page.Tab, code, want string) {
	t.Helper()
	got, err := tab.Evaluate(pagetest.Deadline(t), code, nil)
	if err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("%s: got %s, %v; want %s", code, got, err, want)
	}
}
