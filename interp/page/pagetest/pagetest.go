// Package pagetest gives Go tests a real browser, and a site for it to open.
package pagetest

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"seq/interp/engine"
	"seq/interp/engine/cdp"
	"seq/interp/page"
)

// shared is the one browser of a test binary.
var shared struct {
	sync.Mutex
	browser *cdp.Browser
}

// Main runs a package's tests, and then closes the shared browser. Call it from TestMain.
func Main(m *testing.M) {
	status := m.Run()
	if shared.browser != nil {
		if err := shared.browser.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			status = 1
		}
	}
	os.Exit(status)
}

// Deadline returns a context that ends with the test, or after a time that only a hang uses up.
func Deadline(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// Engine returns the shared browser, launching it on first use. A test must not close it.
func Engine(t testing.TB) *cdp.Browser {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.browser == nil {
		launched, err := cdp.Launch(Deadline(t), engine.LaunchOptions{})
		if err != nil {
			t.Fatal(err)
		}
		shared.browser = launched
	}
	return shared.browser
}

// Context returns a fresh context of the shared browser, which is closed when the test ends.
func Context(t testing.TB) *page.Context {
	t.Helper()
	return ContextOf(t, Engine(t))
}

// ContextOf is Context for another browser.
func ContextOf(t testing.TB, browser engine.Browser) *page.Context {
	t.Helper()
	c, err := page.NewBrowser(browser).NewContext(Deadline(t), page.ContextOptions{Width: 1280, Height: 720})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		if err := c.Close(ctx); err != nil {
			t.Error(err)
		}
	})
	return c
}

// Open returns a tab of a fresh context that has loaded the given URL.
func Open(t testing.TB, url string) *page.Tab {
	t.Helper()
	tab, err := Context(t).NewTab(Deadline(t))
	if err == nil {
		err = tab.Goto(Deadline(t), url)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tab
}

// Show returns a tab that shows the given HTML, served by a Site of its own.
func Show(t testing.TB, html string) *page.Tab {
	t.Helper()
	return Open(t, NewSite(t).Page("/", html))
}
