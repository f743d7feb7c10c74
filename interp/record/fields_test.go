package record_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"seq/interp/page/pagetest"
	"seq/interp/record"
)

func TestInputThatThePageInterceptsReplays(t *testing.T) {
	recording, err := perform(t, pagetest.NewSite(t).Page("/", `
		<script>
			function say(word) { document.querySelector('output').append(word + ' ') }
			function edit() {
				const inner = document.body.appendChild(document.createElement('iframe')).contentDocument
				inner.write('<body contenteditable oninput="parent.framed = innerText">')
				inner.close()
			}
		</script>
		<button id=more onclick="say('+')">More</button>
		<textarea id=note aria-label=Note></textarea>
		<input id=tags aria-label=Tags oninput="if (value.endsWith(',')) { say(value); value = '' }">
		<input id=to aria-label=To onkeydown="if (event.key == ';') { say(value); value = ''; return false }">
		<input id=code aria-label=Code
			onkeydown="if (event.key.length == 1 && !event.ctrlKey) { value += event.key.toUpperCase(); return false }">
		<input id=city aria-label=City onclick="cities.hidden = false">
		<select id=size aria-label=Size><option value=eu>38<option value=us>38</select>
		<button id=editor onclick="edit()">Edit</button>
		<button id=send onclick="say([note.value.length, code.value, size.value, framed])">Send</button>
		<ul id=cities hidden><li onmousedown="say('picked'); this.remove()">Paris</ul><p><output></output>`), record.Options{HideOverlay: true}, `
		click "#more", clickCount: 4
		click "#note"
		press "a"
		press "Enter"
		press "b"
		type "#tags", "x,y,", verify: false
		type "#to", "z;", verify: false
		type "#code", "ab", verify: false
		click "#city"
		press "p"
		click "li"
		press "End", target: "#size"
		click "#editor"
		click frame("iframe").css("body")
		type text: "hi"
		click "#send"`)
	must(t, err)
	wantLines(t, recording.Source("intercepted", ""), `
		click button("More"), clickCount: 4
		fill label("Note"), "a\nb"
		type label("Tags"), "x,", verify: false
		type label("Tags"), "y,", verify: false
		type label("To"), "z"
		press ";"
		type label("Code"), "AB", verify: false
		click label("City")
		type label("City"), "p"
		click text("Paris")
		select label("Size"), "us"
		click button("Edit")
		click frame("iframe").css("body")
		type text: "hi"
		click button("Send")`)
	replay(t, recording, t.TempDir(), `expect text of "output" == "+ + + + x, y, z picked 3,AB,us,hi"`)
}

func TestNoPasswordIsWritten(t *testing.T) {
	site := pagetest.NewSite(t)
	site.Page("/in", `<form action=/in><input name=who value=ada hidden><input name=key type=password aria-label=Password>`+
		`<button>Go</button></form>`)
	url := site.Page("/", `
		<input id=shown type=password aria-label=Password><button id=show onclick="shown.type = 'text'">Show</button>
		<span id=slot><input type=password aria-label=Again></span>
		<button id=swap onclick="slot.innerHTML = '<input aria-label=Again>'">Swap</button>
		<input id=pin aria-label=PIN style="-webkit-text-security: disc"><a href=/in>Next</a>`)
	recording, err := perform(t, url, record.Options{Start: strings.Replace(url, "//", "//ada:lamp-gate@", 1)}, `
		click "#show"
		type "#shown", "lamp-one"
		click "#swap"
		type "#slot input", "lamp-one"
		type "#pin", "lamp-pin"
		click "a"
		type "[name=key]", "lamp two"
		click "button"
		expect url contains "key="
		reload`)
	must(t, err)
	source := recording.Source("in", "")
	wantLines(t, source, `
		secret site-password = env("SITE_PASSWORD")
		secret password = env("PASSWORD")
		secret pin-password = env("PIN_PASSWORD")
		secret password-2 = env("PASSWORD_2")
		click button("Show")
		type label("Password"), password
		click button("Swap")
		type label("Again"), password
		type label("PIN"), pin-password
		click link("Next")
		expect path == "/in"
		type label("Password"), password-2
		click button("Go")
		reload`)
	events, err := json.Marshal(recording.Events)
	must(t, err)
	if strings.Contains(source+string(events)+recording.Review(), "lamp") {
		t.Errorf("a password was kept: %s\n%s", events, source)
	}
	for _, name := range recording.Secrets() {
		t.Setenv(name, name)
	}
	replay(t, recording, t.TempDir(), `expect url contains "key=PASSWORD_2"`)
}

func TestNoCardNumberOrAnswerIsWritten(t *testing.T) {
	recording, err := perform(t, pagetest.NewSite(t).Page("/", `
		<input id=unmarked aria-label=Payment oninput="echo.textContent = 'Paying with ' + value"><p id=echo>…</p>
		<input id=cvc aria-label=CVC><button id=unlock onclick="prompt('Kennwort?')">Unlock</button>`), record.Options{}, `
		type "#unmarked", "4111 1111 1111 1111"
		type "#cvc", "977"
		click "#unlock"
		acceptDialog "lamp-gate"
		bar "Expect", pick: "#echo"
		bar "Finish"`)
	must(t, err)
	source := recording.Source("pay", "")
	wantLines(t, source, `
		secret card-number = env("CARD_NUMBER")
		secret cvc-password = env("CVC_PASSWORD")
		secret kennwort-password = env("KENNWORT_PASSWORD")
		type label("Payment"), card-number
		type label("CVC"), cvc-password
		click button("Unlock")
		acceptDialog kennwort-password
		expect css("#echo") is visible`)
	if all := source + recording.Review(); strings.Contains(all, "4111") || strings.Contains(all, "lamp") {
		t.Errorf("a secret was kept: %s", all)
	}
}

func TestSlidersAndRichTextReplay(t *testing.T) {
	const long = "This text is a good deal longer than forty characters."
	site := pagetest.NewSite(t)
	recording, err := perform(t, site.Page("/", `
		<input id=volume type=range aria-label=Volume step=10 style="width: 200px; margin: 0">
		<div id=editor role=textbox aria-label=Message contenteditable style="height: 50px"></div>
		<p id=count onclick="textContent++">0</p><p id=terms>`+long+`</p>
		<button id=menu>&#xF0C9;</button>`), record.Options{BaseURL: site.URL}, `
		click "#volume", at: {x: 138, y: 8}
		click "#editor"
		type text: "a "
		press "Control+b"
		type text: "bold"
		click "#count"
		click "#menu"
		bar "Expect", pick: "#terms"
		bar "Finish"`)
	must(t, err)
	source := recording.Source("rich", "")
	wantLines(t, source, `
		fill label("Volume"), "70"
		click textbox("Message")
		type text: "a "
		press "Control+b"
		type text: "bold"
		click css("#count")
		click css("#menu")
		expect text of css("#terms") == "`+long+`"`)
	if !strings.Contains(source, `start "/"`) {
		t.Errorf("the start is not relative to the base URL:\n%s", source)
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "seq.toml"), []byte("baseUrl = "+strconv.Quote(site.URL)), 0o600))
	replay(t, recording, dir, `expect value of "#volume" == "70" and text of "#editor b" == "bold"`)
}

func TestClosedShadowRootsReplay(t *testing.T) {
	dir := t.TempDir()
	photo := filepath.Join(dir, "photo.txt")
	must(t, os.WriteFile(photo, []byte("x"), 0o600))
	// The bar answers after the recorder has looked at the page. The first click is by place, since a lookup would open the root.
	recording, err := perform(t, pagetest.NewSite(t).Page("/", `
		<x-outer><template shadowrootmode=closed><x-inner><template shadowrootmode=closed>
			<input aria-label=City style="position: fixed; left: 0; top: 200px" oninput="say(value)">
		</template></x-inner></template></x-outer><div id=host></div><output></output>
		<script>
			function say(word) { document.querySelector('output').append(word + ' ') }
			host.attachShadow({mode: 'closed'}).innerHTML = '<input type=password aria-label=Password onchange="say(value)">' +
				'<label><input type=checkbox hidden onchange="say(checked)">Wrap</label>' +
				'<label>Photo<input type=file hidden onchange="say(files[0].name)"></label><button onclick="say(1)">Send</button>'
		</script>`), record.Options{}, `
		bar "Pause"
		bar "Resume"
		click x: 20, y: 210
		press "x"
		type label("Password"), "lamp"
		click text("Wrap")
		upload label("Photo"), `+strconv.Quote(photo)+`
		click button("Send")
		bar "Finish"`)
	must(t, err)
	wantLines(t, recording.Source("closed", dir), `
		secret password = env("PASSWORD")
		type label("City"), "x"
		type label("Password"), password
		check label("Wrap")
		upload label("Photo"), "photo.txt"
		click button("Send")`)
	t.Setenv("PASSWORD", "lamp")
	replay(t, recording, dir, `expect text of "output" == "x lamp true photo.txt 1"`)
}

func TestFilesReplayHoweverThePageTakesThem(t *testing.T) {
	dir := t.TempDir()
	photo := filepath.Join(dir, "photo.txt")
	must(t, os.WriteFile(photo, []byte("x"), 0o600))
	recording, err := perform(t, pagetest.NewSite(t).Page("/", `
		<script>
			function say(files) { document.querySelector('output').append(files[0].name + ' ') }
			function chooser() { return Object.assign(document.createElement('input'), {type: 'file', onchange() { say(this.files) }}) }
		</script>
		<button onclick="chooser().click()">Click</button><button onclick="chooser().showPicker()">Show</button>
		<button onclick="chooser().dispatchEvent(new MouseEvent('click'))">Dispatch</button>
		<button onclick="const input = document.body.appendChild(chooser()); input.click(); input.remove()">Remove</button>
		<p ondragover="return false" ondrop="say(event.dataTransfer.files); return false">Drop here</p>
		<button onclick="showOpenFilePicker({types: 1}).catch(() => {})">Handle</button><output></output>`), record.Options{}, `
		forEach name in ["Click", "Show", "Dispatch", "Remove"] {
			upload button(name), `+strconv.Quote(photo)+`
		}
		upload "p", `+strconv.Quote(photo)+`
		click button("Handle")
		bar "Finish"`)
	must(t, err)
	wantLines(t, recording.Source("files", dir), `
		upload button("Click"), "photo.txt"
		upload button("Show"), "photo.txt"
		upload button("Dispatch"), "photo.txt"
		upload button("Remove"), "photo.txt"
		upload text("Drop here"), "photo.txt"
		click button("Handle")
		# Not recorded: a choice in a picker of the File System Access API.`)
	replay(t, recording, dir, `expect text of "output" == "photo.txt photo.txt photo.txt photo.txt photo.txt"`)
}
