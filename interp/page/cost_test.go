package page_test

import (
	"fmt"
	"strings"
	"testing"

	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
	"seq/interp/value"
)

func at(selector string) page.Target { return page.Target{Locator: css(selector)} }

// costOf returns the round trips and frames that work takes.
func costOf(tab *page.Tab, work func()) [2]int {
	before := tab.Stats()
	work()
	after := tab.Stats()
	return [2]int{after.RoundTrips - before.RoundTrips, after.Frames - before.Frames}
}

func TestCostOfStepsOnAQuietPage(t *testing.T) {
	ctx := pagetest.Deadline(t)
	tab := pagetest.Show(t, `<form onsubmit="event.preventDefault(); out.textContent = note.value"><input id=note><button>Add</button></form>
		<input id=box type=checkbox><select><option>A<option>B</select><p id=out></p>`)
	done := func(_ page.Outcome, err error) { t.Helper(); succeed(t, err) }
	click := func() {
		_, err := tab.Input.Click(ctx, at("button"), page.ClickOptions{})
		succeed(t, err)
	}
	click() // The first action waits until the document has drawn.

	for _, step := range []struct {
		name string
		want [2]int
		work func()
	}{
		{"fill, click and expect", [2]int{7, 0}, func() {
			done(tab.Input.Fill(ctx, at("#note"), "milk", page.FieldOptions{}))
			click()
			answer, err := tab.Read(ctx, locator.Query{Target: css("#out"), What: "text"})
			if err != nil || string(answer.Value) != `"milk"` {
				t.Errorf("read %s, %v", answer.Value, err)
			}
		}},
		{"type four keys", [2]int{6, 0}, func() { done(tab.Input.Type(ctx, at("#note"), "eggs", page.FieldOptions{})) }},
		{"press", [2]int{3, 0}, func() { done(tab.Input.Press(ctx, page.Target{}, []string{"Enter"}, 0)) }},
		{"select", [2]int{3, 0}, func() { done(tab.Input.Select(ctx, at("select"), []string{"B"}, page.FieldOptions{})) }},
		{"check", [2]int{4, 0}, func() { done(tab.Input.SetChecked(ctx, at("#box"), true, page.FieldOptions{})) }},
		{"hover", [2]int{3, 0}, func() { done(tab.Input.Hover(ctx, at("button"))) }},
		{"settle", [2]int{1, 1}, func() { succeed(t, tab.Settle(ctx)) }},
		{"settle again", [2]int{0, 0}, func() { succeed(t, tab.Settle(ctx)) }},
		{"script", [2]int{1, 0}, func() { wantValue(t, tab, "1", "1") }},
	} {
		if got := costOf(tab, step.work); got != step.want {
			t.Errorf("%s: %v round trips and frames, want %v", step.name, got, step.want)
		}
	}
}

func TestBackgroundCostsOneFrame(t *testing.T) {
	for name, script := range map[string]string{
		"a clock":        `setInterval(() => { out.textContent = Date.now(); tick() }, 5)`,
		"a drawing loop": `(function draw() { out.textContent = Date.now(); tick(); requestAnimationFrame(draw) })()`,
		"a poll": `let n = 0; (async () => { for (;;) {
			out.textContent = await (await fetch('/api/echo?delay=5&n=' + n++)).text(); tick() } })()`,
		"a poll by XHR": `(function poll() { const call = new XMLHttpRequest(); call.open('GET', '/api/echo');
			call.onload = () => { out.textContent = Date.now(); tick(); setTimeout(poll, 5) }; call.send() })()`,
		"a scheduled loop": `const { port1, port2 } = new MessageChannel();
			port1.onmessage = () => { out.textContent = Date.now(); tick(); setTimeout(() => port2.postMessage(0), 5) }; port2.postMessage(0)`,
		// This one is owed until it has used up a settling.
		"a loop that a click began":          `b.onclick = () => setInterval(() => { out.textContent = Date.now(); tick() }, 5)`,
		"a long poll that each click begins": `b.onclick = () => { fetch('/api/echo?delay=60000&n=' + ticks); ticks = 5; tick() }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := pagetest.Deadline(t)
			tab := pagetest.Show(t, fmt.Sprintf(`<button id=b>B</button><p id=out></p>
				<script>let ticks = 0, tick; const warm = new Promise((done) => { tick = () => ++ticks > 5 && done() }); %s</script>`, script))
			var cost [2]int
			for range 2 {
				_, err := tab.Input.Click(ctx, at("#b"), page.ClickOptions{})
				succeed(t, err)
				wantValue(t, tab, "warm", "null")
				cost = costOf(tab, func() { succeed(t, tab.Settle(ctx)) })
			}
			if cost != [2]int{1, 1} {
				t.Errorf("settling took %v round trips and frames", cost)
			}
		})
	}
}

func TestLongRunLeavesNothingBehind(t *testing.T) {
	ctx := pagetest.Deadline(t)
	tab := pagetest.Show(t, `<button onclick="this.replaceWith(this.cloneNode(true)); old.push(new WeakRef(this));
		fetch('/api/echo'); clearTimeout(setTimeout(() => this))">B</button>
		<script>const old = []</script>`)
	for range 12 {
		_, err := tab.Input.Click(ctx, at("button"), page.ClickOptions{})
		succeed(t, err)
	}
	succeed(t, tab.Settle(ctx))
	_, err := tab.Profiler.Heap(ctx) // This collects the garbage.
	succeed(t, err)
	// The last target is kept for a failure's message, and the browser remembers a node or two of its own.
	wantValue(t, tab, `old.filter((node) => node.deref()).length <= 3`, "true")
}

func BenchmarkFillClickRead(b *testing.B) {
	ctx := b.Context()
	tab := pagetest.Show(b, `<form onsubmit="event.preventDefault(); out.textContent = note.value">
		<input id=note><button>Add</button></form><p id=out>`)
	for b.Loop() {
		_, err := tab.Input.Fill(ctx, at("#note"), "milk", page.FieldOptions{})
		if err == nil {
			_, err = tab.Input.Click(ctx, at("button"), page.ClickOptions{})
		}
		if err == nil {
			_, err = tab.Read(ctx, locator.Query{Target: css("#out"), What: "text"})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func TestAllMatchesReachAScriptAtTheCostOfTwo(t *testing.T) {
	tab := pagetest.Show(t, "<ul>"+strings.Repeat("<li>", 200))
	cost := func(count int) [2]int {
		var matches []value.Value
		for i := range count {
			matches = append(matches, css("li").Then(locator.Link{Kind: locator.Nth, Index: i}))
		}
		code := value.HoleName(0) + `.filter((el, i) => el === el.parentNode.children[i]).length`
		script := value.Script{Code: code, Args: []value.Value{matches}}
		return costOf(tab, func() {
			if got, err := tab.Eval(pagetest.Deadline(t), script); got != float64(count) {
				t.Errorf("of %d elements the script found %v in their places: %v", count, got, err)
			}
		})
	}
	cost(2)
	if few, many := cost(2), cost(200); many != few {
		t.Errorf("200 elements took %v round trips and frames, and two took %v", many, few)
	}
}
