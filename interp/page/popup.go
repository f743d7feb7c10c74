package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Popup says which tab to wait for. An empty text fits any.
type Popup struct {
	// URL and Title are parts of the tab's address and title.
	URL, Title string
	// Except lists the tabs that are spoken for.
	Except []*Tab
	// Within, if set, ends the search early. The page of a tab that is found by then may take longer.
	Within time.Duration
}

// AwaitPopup waits for the oldest of the context's tabs that fits, and for its page to be usable.
func (c *Context) AwaitPopup(ctx context.Context, wanted Popup) (*Tab, error) {
	search := ctx
	if wanted.Within > 0 {
		var cancel context.CancelFunc
		search, cancel = context.WithTimeout(ctx, wanted.Within)
		defer cancel()
	}
	tab, err := c.findPopup(search, wanted)
	if err != nil {
		return nil, err
	}
	return tab, tab.Navigator.awaitPopupPage(ctx)
}

func (c *Context) findPopup(ctx context.Context, wanted Popup) (*Tab, error) {
	// A popup's title changes with no event, and there is seldom more than one to ask.
	const askAgain = 20 * time.Millisecond
	var others []string
	for {
		changed := c.changed.Next()
		var seen []string
		for _, tab := range c.Tabs() {
			if slices.Contains(wanted.Except, tab) {
				continue
			}
			fits, description := tab.fits(ctx, wanted)
			if fits {
				return tab, nil
			}
			seen = append(seen, description)
		}
		if ctx.Err() == nil {
			others = seen
		}
		limited, cancel := context.WithTimeout(ctx, askAgain)
		err := c.browser.sleep(limited, changed)
		cancel()
		switch {
		case timedOut(err) && ctx.Err() != nil:
			return nil, wanted.missing().WithFound(others...)
		case err != nil && !timedOut(err):
			return nil, err
		}
	}
}

func (t *Tab) fits(ctx context.Context, wanted Popup) (bool, string) {
	address := t.URL()
	// In a browser that seq did not launch, a tab may have its page before the browser tells of any.
	isUntold := address == "" && wanted.URL != ""
	if !isUntold && (wanted.Title == "" || !strings.Contains(address, wanted.URL)) {
		return strings.Contains(address, wanted.URL), address
	}
	ctx, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	current, title, err := t.Location(ctx)
	if err != nil {
		return false, address
	}
	return strings.Contains(current, wanted.URL) && strings.Contains(title, wanted.Title), current + ` "` + title + `"`
}

func (nav *Navigator) awaitPopupPage(ctx context.Context) error {
	t := nav.tab
	t.beginAction()
	err := t.await(ctx, t.engine.Ready)
	if err == nil {
		err = nav.awaitArrival(ctx, t.main, navigation{})
	}
	return engine.UnlessEffect(err)
}

func (p Popup) missing() *fault.Error {
	failure := fault.New(fault.NotFound, "no popup opened").WithNext("Put this step after the one that opens the popup, in the same browser.")
	if p.URL != "" {
		failure.Message += ` whose address holds "` + p.URL + `"`
	}
	if p.Title != "" {
		failure.Message += ` with a title that holds "` + p.Title + `"`
	}
	return failure
}
