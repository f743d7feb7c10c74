package record_test

import (
	"encoding/json"
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"seq/examples/shop"
	"seq/interp/page/pagetest"
	"seq/interp/record"
)

func TestRecordingOfTheShopReplays(t *testing.T) {
	server := httptest.NewServer(shop.Handler())
	defer server.Close()
	recording, err := perform(t, server.URL, record.Options{}, `
		click "#sign-in-link"
		click ".cookie-banner button"
		click "[name=email]"
		type "[name=email]", "ada@example.comm"
		press "Backspace"
		press "Tab"
		type "[name=password]", "lamplight"
		press "Enter"
		click css("#products li").having("Lamp").css("button")
		expect text of "#cart-count" == "1"
		press "ArrowDown", target: "#delivery"
		bar "Expect", pick: "#cart-count"
		click "#pay"
		expect path == "/thanks"
		bar "Finish"`)
	must(t, err)
	source := recording.Source("buy", "")
	wantLines(t, source, `
		secret password = env("PASSWORD")
		click link("Sign in")
		expect path == "/sign-in"
		click button("Accept")
		type label("Email"), "ada@example.com"
		type label("Password"), password
		press "Enter"
		expect path == "/"
		click listitem().having("Lamp").button("Add to cart")
		select label("Delivery"), "Express"
		expect text of css("#cart-count") == "1"
		click button("Pay")
		expect path == "/thanks"`)
	events, err := json.Marshal(recording.Events)
	must(t, err)
	if strings.Contains(source+string(events)+recording.Review(), "lampli") {
		t.Errorf("the password was kept: %s", events)
	}
	t.Setenv("PASSWORD", "lamplight")
	replay(t, recording, t.TempDir(), `expect heading("Thank you") is visible`)
}

func TestRecordsControlsDialogsFramesAndPopups(t *testing.T) {
	dir := t.TempDir()
	photo := filepath.Join(dir, "photo.txt")
	must(t, os.WriteFile(photo, []byte("x"), 0o600))
	site := pagetest.NewSite(t)
	site.Page("/pay", `<label>Card <input></label>`)
	site.Page("/help", `<button onclick="opener.say('helped')">Thanks</button>`)
	recording, err := perform(t, site.Page("/",
		`<style>li a { display: none } li:hover a { display: inline } seq-layer { display: none !important }</style>
		<script>function say(word) { document.querySelector('output').append(word + ' ') }</script><output></output>
		<label id=wrap><input type=checkbox onchange="say('ticked')"> Gift wrap</label>
		<input id=phone aria-label=Phone oninput="value = value.replace(/^(\d\d)(\d)/, '$1-$2')">
		<button id=attach onclick="file.click()">Attach</button><input id=file type=file hidden onchange="say(files[0].name)">
		<button id=rename onclick="say(prompt('Name?'))">Rename</button><button id=wipe onclick="say(confirm('Sure?'))">Wipe</button>
		<p id=note ondblclick="say('edit')">A note</p>
		<ul><li id=milk>Milk <a href=#gone onclick="say('removed')">Remove</a></ul>
		<p id=task draggable=true>Task</p><p id=done ondragover="return false" ondrop="say('dropped')">Done</p>
		<button id=help onclick="window.open('/help')">Help</button><iframe id=pay src=OTHER_SITE/pay></iframe>`), record.Options{}, `
		click "#wrap"
		type "#phone", "1234", verify: false
		upload "#attach", `+strconv.Quote(photo)+`
		click "#rename"
		acceptDialog "Ada"
		click "#wipe"
		dismissDialog
		doubleClick "#note"
		hover "#milk"
		click "#milk a"
		drag "#task", "#done"
		fill frame("#pay").css("input"), "4242"
		click "#help"
		adoptTab "help"
		on help { click "button" }
		bar "Finish"`)
	must(t, err)
	wantLines(t, recording.Source("all", dir), `
		check checkbox("Gift wrap")
		type label("Phone"), "12-34", verify: false
		upload button("Attach"), "photo.txt"
		click button("Rename")
		acceptDialog "Ada"
		click button("Wipe")
		dismissDialog
		doubleClick text("A note")
		hover listitem().having("Milk")
		click link("Remove")
		drag text("Task"), css("#done")
		type frame("#pay").label("Card"), "4242"
		click button("Help")
		adoptTab "popup"
		on popup {
			expect path == "/help"
			click button("Thanks")
		}`)
	replay(t, recording, dir, `expect text of "output" == "ticked photo.txt Ada false edit removed dropped helped"`)
}

func TestPointsInAFrameReplayInThatFrame(t *testing.T) {
	site := pagetest.NewSite(t)
	site.Page("/board", `<body style="margin: 0; user-select: none"><div id=knob style="position: absolute; width: 40px; height: 40px"></div>
		<div id=list style="margin-left: 200px; height: 50px; overflow: auto"><p style="height: 900px">Rows</p></div>
		<script>knob.onpointerdown = (down) => { onpointermove = (e) => { if (e.buttons) knob.style.left = e.x - down.x + 'px' } }
		onpointerup = (e) => { top.document.title = e.x + ',' + e.y }</script>`)
	page := site.Page("/", `<body style="margin: 100px"><iframe id=board src=/board style="border: 0"></iframe>`)
	recording, err := perform(t, page, record.Options{RawEvents: true}, `
		drag from: {x: 110, y: 110}, to: {x: 220, y: 190}
		scroll deltaY: 100, x: 320, y: 125
		bar "Finish"`)
	must(t, err)
	replay(t, recording, t.TempDir(), "expect title == \"120,90\"\nexpect js`{{frame(\"#board\").css(\"#list\")}}.scrollTop` == 100")
}

func TestOnlyThePersonsOwnNavigationsBecomeSteps(t *testing.T) {
	site := pagetest.NewSite(t)
	site.Page("/orders/17", `<button onclick="history.back()">Return</button>`)
	site.Page("/about", `About`)
	recording, err := perform(t, site.Page("/", `<a href=/orders/17>Order</a>`), record.Options{}, `
		click "a"
		click "button"
		expect path == "/"
		goto "/about"
		reload
		back
		forward`)
	must(t, err)
	wantLines(t, recording.Source("moves", ""), `
		click link("Order")
		click button("Return")
		expect path == "/"
		goto "/about"
		reload
		back
		forward`)
}

const buttons = `<button id=a>A</button><button id=b>B</button><button id=c onclick="ask.showModal()">C</button>` +
	`<dialog id=ask>Sure?</dialog>`

func TestPauseResetAndComments(t *testing.T) {
	site := pagetest.NewSite(t)
	site.Page("/next", buttons)
	recording, err := perform(t, site.Page("/", buttons), record.Options{}, `
		click "#b"
		bar "Move"
		bar "Reset"
		click "#a"
		press "Control+Shift+B"
		press "N"
		press "o"
		bar "Add"
		bar "Pause"
		click "#b"
		goto "/next"
		bar "Resume"
		click "#c"
		wait until "dialog seq-layer" is present
		bar "Finish"`)
	must(t, err)
	wantLines(t, recording.Source("steered", ""), "# BUG: No\nclick button(\"A\")\ngoto \"/next\"\nclick button(\"C\")")
	repros := recording.Repros("steered", "")
	if len(repros) != 1 || repros[0].Name != "steered-bug-1-repro" {
		t.Fatalf("got %+v", repros)
	}
	wantLines(t, repros[0].Source, "description \"No\"\ntags bug, repro\n# BUG: No\nclick button(\"A\")")
}

func TestCancelKeepsNothing(t *testing.T) {
	recording, err := perform(t, pagetest.NewSite(t).Page("/", buttons), record.Options{}, "click \"#a\"\nbar \"Cancel\"")
	if recording != nil || !errors.Is(err, record.ErrCancelled) {
		t.Errorf("got %v, %v", recording, err)
	}
}

func TestCoordinatesAndHovers(t *testing.T) {
	url := pagetest.NewSite(t).Page("/", `<body style="margin: 0"><button style="width: 100px; height: 40px">Go</button><br><canvas></canvas>`)
	for want, opts := range map[string]record.Options{
		`click button("Go"); viewport 1280, 720; click x: 30, y: 90`: {},
		`viewport 1280, 720; click x: 10, y: 10; click x: 30, y: 90`: {PreferCoordinates: true},
		`click button("Go"); click css("canvas")`: {
			PreferCoordinates: true, PreferSelectors: true,
		},
		`input.mousemove x: 10, y: 10; click button("Go"); input.mousemove x: 30, y: 90; viewport 1280, 720; ` +
			`click x: 30, y: 90`: {IncludeHovers: true},
	} {
		opts.HideOverlay = true
		recording, err := perform(t, url, opts,
			"input.mousemove x: 5, y: 5\nclick x: 10, y: 10\nclick x: 30, y: 90\nexpect \"seq-layer\" is absent")
		must(t, err)
		if strings.Join(recording.Steps(), "; ") != want {
			t.Errorf("got %q, want %s", recording.Steps(), want)
		}
	}
}

func TestTypingThatCannotBeSeenIsNotKept(t *testing.T) {
	// A root that is parsed after the browser was asked for them stays unknown.
	url := pagetest.NewSite(t).Page("/", `<div onclick="this.onclick = null;
		this.setHTMLUnsafe('<div><template shadowrootmode=closed><input type=password></template>.</div>')">.</div>`)
	recording, err := perform(t, url, record.Options{}, "click x: 200, y: 15\nclick x: 20, y: 15\npress \"q\"\npress \"z\"")
	must(t, err)
	events, err := json.Marshal(recording.Events)
	must(t, err)
	isLeftOut := strings.Contains(recording.Source("x", ""), "# Not recorded: input in a closed")
	isSecret := strings.Contains(string(events), `"secret":true`) // On a busy machine the browser may be asked late.
	if strings.Contains(string(events), `"key"`) || !isLeftOut && !isSecret {
		t.Errorf("got %s", events)
	}
}

func TestAClickInADiagramNamesItsShape(t *testing.T) {
	recording, err := perform(t, pagetest.NewSite(t).Page("/", `<body style="margin: 0">
		<svg id=board width=400 height=200 onclick="out.append(event.target.closest('g')?.id ?? event.clientX, ' ')">
			<g id=1 class=node><rect width=90 height=30 /><text y=50>Ping</text></g>
			<g id=2 class=node><rect x=100 width=90 height=30 /><text x=100 y=50>Pong</text></g>
			<line x1=300 x2=300 y2=200 stroke=gray stroke-width=4 />
		</svg><output id=out></output>`), record.Options{HideOverlay: true}, "click x: 120, y: 10\nclick x: 300, y: 150")
	must(t, err)
	wantLines(t, recording.Source("diagram", ""), `
		click css(".node").having("Pong").css("rect")
		click css("#board"), at: {x: 300, y: 150}`)
	replay(t, recording, t.TempDir(), `expect text of "output" == "2 300"`)
}
