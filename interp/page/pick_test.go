package page_test

import (
	"fmt"
	"testing"

	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

func TestBestLocator(t *testing.T) {
	site := pagetest.NewSite(t)
	site.Page("/pay", `<label>Card <input data-n=card></label>`)
	tab := pagetest.Open(t, site.Page("/", `<button data-n=save>Save</button><button data-n=all>Save all</button>
		<label>Size <select data-n=size><option>S</select></label><input data-n=search placeholder=Search>
		<table><tr><td>1001<td>Ada<td><button data-n=ada>Delete</button><tr><td>1002<td>Bob<td><button>Delete</button></table>
		<ul><li><input type=checkbox data-n=milk>Milk<li><input type=checkbox>Tea</ul>
		<nav aria-label=Top><a href=/ data-n=home>Home</a></nav><nav aria-label=Bottom><a href=/>Home</a></nav>
		<div class=card><h3>Lamp</h3><button data-n=lamp>Buy</button></div><div class=card><h3>Desk</h3><button>Buy</button></div>
		<canvas id=board data-n=board></canvas><canvas id=c-48213></canvas>
		<p><button>Same</button><button data-n=same>Same</button></p><iframe name=pay src=OTHER_SITE/pay></iframe>`))
	for mark, want := range map[string]string{
		"save": `button("Save", exact: true)`, "all": `button("Save all")`, "size": `label("Size")`, "search": `placeholder("Search")`,
		"ada": `row("Ada").button("Delete")`, "milk": `listitem().having("Milk").checkbox()`, "home": `navigation("Top").link("Home")`,
		"lamp": `css(".card").having("Lamp").button("Buy")`, "board": `css("#board")`, "same": `button("Same").nth(1)`,
		"card": `frame("iframe").label("Card")`,
	} {
		target := css("[data-n=" + mark + "]")
		if mark == "card" {
			target = inFrame("[name=pay]", target)
		}
		if got, err := tab.Inspector.BestLocator(pagetest.Deadline(t), target); err != nil || got.String() != want {
			t.Errorf("%s: got %s, %v; want %s", mark, got, err, want)
		}
	}
}

func TestBestLocatorIsUniqueForEveryControl(t *testing.T) {
	tab := pagetest.Open(t, pagetest.NewSite(t, "testdata/locate").URL+"/controls.html")
	ctx := pagetest.Deadline(t)
	all, err := tab.Read(ctx, locator.Query{Target: css("body *"), What: "count"})
	succeed(t, err)
	for i := range all.Matches {
		target := css("body *").Then(locator.Link{Kind: locator.Nth, Index: i})
		best, err := tab.Inspector.BestLocator(ctx, target)
		succeed(t, err)
		either, err := tab.Read(ctx, locator.Query{Target: best.Then(inner(locator.Or, target...)), What: "count"})
		succeed(t, err)
		if either.Matches != 1 {
			t.Errorf("%s is not element %d alone", best, i)
		}
	}
}

func TestHighlightLeavesThePageAsItWas(t *testing.T) {
	tab := pagetest.Show(t, `<button>One</button><button>Two</button>`)
	ctx := pagetest.Deadline(t)
	matches, described, err := tab.Highlight(ctx, chain(roleLink("button", "")))
	if err != nil || matches != 2 || described[1] != `<button> "Two"` {
		t.Fatalf("got %d, %q, %v", matches, described, err)
	}
	wantValue(t, tab, `[document.querySelector('seq-layer').shadowRoot, document.elementFromPoint(15, 15).localName]`, `[null,"button"]`)
	_, _, err = tab.Highlight(ctx, nil)
	succeed(t, err)
	wantValue(t, tab, `document.querySelector('seq-layer')`, "null")
}

func TestPickGivesTheBestLocatorAndKeepsTheClickFromThePage(t *testing.T) {
	site := pagetest.NewSite(t)
	site.Page("/inner", `<button style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="textContent = 'Clicked'">`+
		`<b>Pay</b></button>`)
	tab := pagetest.Open(t, site.Page("/", `<iframe id=pay src=OTHER_SITE/inner></iframe>`))
	ctx := pagetest.Deadline(t)
	hover := func(x int) {
		_, err := tab.Input.Hover(ctx, page.Target{Point: &page.Point{X: float64(x), Y: 50}})
		succeed(t, err)
	}
	hover(40) // The pointer is on the element before picking begins, and never leaves it.
	picked := make(chan string, 1)
	go func() {
		best, err := tab.Pick(ctx)
		picked <- fmt.Sprint(best, err)
	}()
	// The outline under a moving pointer shows that the frame is listening.
	for x := 0; matchedCount(t, tab, inFrame("#pay", css("seq-layer"))) == 0; x++ {
		hover(50 + x%2)
	}
	_, err := tab.Input.Click(ctx, page.Target{Point: &page.Point{X: 50, Y: 50}}, page.ClickOptions{Unverified: true})
	succeed(t, err)
	if got := <-picked; got != `frame("#pay").button("Pay") <nil>` || matchedCount(t, tab, inFrame("#pay", css("b"))) != 1 {
		t.Errorf("got %s, or the page got the click", got)
	}
}

func TestShowInputDrawsWithoutGettingInTheWay(t *testing.T) {
	c, ctx := pagetest.Context(t), pagetest.Deadline(t)
	c.ShowInput()
	tab, err := c.NewTab(ctx)
	succeed(t, err)
	succeed(t, tab.Goto(ctx, pagetest.NewSite(t).Page("/", `<button onclick="value++" value=0>Add</button>`)))
	for range 2 {
		_, err = tab.Input.Click(ctx, page.Target{Locator: css("button")}, page.ClickOptions{})
		succeed(t, err)
	}
	wantValue(t, tab, `[document.querySelector('button').value, document.querySelectorAll('seq-layer:popover-open').length]`, `["2",1]`)
}

func matchedCount(t *testing.T, tab *page.Tab, target locator.Locator) int {
	t.Helper()
	answer, err := tab.Read(pagetest.Deadline(t), locator.Query{Target: target, What: "count"})
	succeed(t, err)
	return answer.Matches
}
