package page_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

func takeSnapshot(t *testing.T, tab *page.Tab, limit int) page.Snapshot {
	t.Helper()
	snapshot, err := tab.Inspector.Snapshot(pagetest.Deadline(t), page.SnapshotOptions{MaxLength: limit})
	succeed(t, err)
	return snapshot
}

func TestSnapshotShowsTheTreeAcrossFrames(t *testing.T) {
	site := pagetest.NewSite(t)
	site.Page("/pay", `<button id=pay>Pay</button>`)
	tab := pagetest.Open(t, site.Page("/", `<h1>Cart</h1><p>Two <b>new</b> items</p><p hidden>Secret</p>
		<table><tr><td><label>PIN <input type=password value=hunter2></label></table>
		<label><input type=checkbox checked disabled>Wrap</label><iframe src=OTHER_SITE/pay title=Payment></iframe>`))
	want := `- heading "Cart" [level=1] [ref=e2]
- paragraph [ref=e3]
  - text: Two new items
- table [ref=e4]
  - row "PIN" [ref=e5]
    - cell "PIN" [ref=e6]
      - textbox "PIN" [ref=e7]: ••••
- checkbox "Wrap" [checked] [disabled] [ref=e8]
- text: Wrap
- iframe "Payment" [ref=e1]
  - button "Pay" [ref=f1:e9]
`
	for range 2 {
		if got := takeSnapshot(t, tab, 0); got.Text != want || got.Truncated {
			t.Fatalf("got\n%s\nwant\n%s", got.Text, want)
		}
	}
	if got := matchedIDs(t, tab, chain(link(locator.Ref, "f1:e9"))); got != "pay" {
		t.Errorf("the ref in the frame matches %q", got)
	}
}

func TestRefsGoStale(t *testing.T) {
	tab := pagetest.Show(t, `<button>One</button><button>Two</button>`)
	ctx := pagetest.Deadline(t)
	takeSnapshot(t, tab, 0)
	wantValue(t, tab, `document.querySelector('button').remove(); 1`, "1")
	_, err := tab.Read(ctx, locator.Query{Target: chain(link(locator.Ref, "e1")), What: "text"})
	wantFault(t, err, fault.StaleRef, "has left the page")

	succeed(t, tab.Navigator.Reload(ctx, false, page.Load))
	takeSnapshot(t, tab, 0)
	_, err = tab.Read(ctx, locator.Query{Target: chain(link(locator.Ref, "e2")), What: "text"})
	wantFault(t, err, fault.StaleRef, "not from a snapshot of this page")
}

func TestCutSnapshotKeepsOverlaysAndWhatIsInView(t *testing.T) {
	filler := strings.Repeat(`<li><a href=/x>Some product with a long name</a>`, 1000)
	tab := pagetest.Show(t, `<main><ul>`+filler+`<li id=here><button>In view</button>`+filler+`</ul></main>
		<div style="position: fixed; bottom: 0">`+strings.Repeat("<p>Terms and conditions apply.", 20)+`<button>Accept cookies</button></div>`)
	wantValue(t, tab, `here.scrollIntoView(); 1`, "1")
	for _, limit := range []int{0, 3000} {
		got := takeSnapshot(t, tab, limit)
		if limit == 0 {
			limit = page.DefaultSnapshotLength
		}
		ordered := regexp.MustCompile(`(?s)button "Accept cookies".*- main.*button "In view".*\d+ lines are left out`)
		if !got.Truncated || got.Omitted == 0 || utf8.RuneCountInString(got.Text) > limit || !ordered.MatchString(got.Text) {
			t.Errorf("with a limit of %d, got %d characters:\n%.3000s", limit, len(got.Text), got.Text)
		}
	}
}

func TestTooManyFramesAreNotPassedOver(t *testing.T) {
	tab := pagetest.Show(t, strings.Repeat(`<iframe width=9 height=9></iframe>`, 101))
	_, err := tab.Inspector.Snapshot(pagetest.Deadline(t), page.SnapshotOptions{})
	wantFault(t, err, fault.Limit, "more than 100 documents")
}
