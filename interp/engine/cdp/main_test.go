package cdp_test

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"seq/interp/engine"
	"seq/interp/engine/cdp"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

func TestMain(m *testing.M) { pagetest.Main(m) }

var (
	succeed   = pagetest.Succeed
	wantFault = pagetest.WantFault
	wantValue = pagetest.WantValue
)

func ownBrowser(t *testing.T, options engine.LaunchOptions) *cdp.Browser {
	b, err := cdp.Launch(pagetest.Deadline(t), options)
	succeed(t, err)
	t.Cleanup(func() {
		succeed(t, b.Close())
		if _, err := os.Stat(b.Scratch()); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is left: %v", b.Scratch(), err)
		}
	})
	return b
}

func openIn(t *testing.T, b *cdp.Browser, url string) *page.Tab {
	ctx := pagetest.Deadline(t)
	c, err := page.NewBrowser(b).NewContext(ctx, page.ContextOptions{})
	succeed(t, err)
	tab, err := c.NewTab(ctx)
	succeed(t, err)
	succeed(t, tab.Goto(ctx, url))
	return tab
}

func css(selector string) locator.Locator {
	return locator.Locator{{Kind: locator.CSS, Selector: selector}}
}

func at(selector string) page.Target { return page.Target{Locator: css(selector)} }
