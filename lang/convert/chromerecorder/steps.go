package chromerecorder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// writer collects the lines of .seq that the steps become.
type writer struct {
	flow  flow
	lines []string
	// tabs names the tab that each address was seen in; tab is that of the open `on` block, or "".
	tabs    map[string]string
	tab     string
	adopted int
	// held lists the modifier keys that are down.
	held []string
	// screen is the last `emulate` step.
	screen string
}

// place changes with each navigation. The Recorder asserts that one follows a step, and not where it leads.
const place = "js`performance.timeOrigin + location.href`"

func (w *writer) convert(raw json.RawMessage) error {
	var s step
	if err := json.Unmarshal(raw, &s); err != nil {
		if cause, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return wrongType(cause)
		}
		return err
	}
	if s.Target != "" && s.Target != "main" && !strings.Contains(s.Target, ":") {
		return fmt.Errorf("its target %s is neither `main` nor an address", diag.Quote(s.Target))
	}
	tab := w.tabOf(s.Target)
	for _, event := range append(s.AssertedEvents, struct{ URL string }{s.URL}) {
		if tab != "" && event.URL != "" {
			w.tabs[event.URL] = tab
		}
	}
	if s.Type == "close" {
		w.close(tab)
		return nil
	}
	lines, err := w.step(s)
	// A popup may close on arrival, before it can be asked.
	if len(lines) > 0 && len(s.AssertedEvents) > 0 && tab == "" && len(s.Frame) == 0 && s.Type != "navigate" {
		lines = slices.Concat([]string{"let before = " + place}, lines, []string{"wait until " + place + " != before" + w.timeout(s)})
	}
	for _, line := range lines {
		w.enter(tab)
		w.lines = append(w.lines, line)
	}
	return err
}

func (w *writer) giveUp(raw json.RawMessage, why error) {
	var compact bytes.Buffer
	_ = json.Compact(&compact, raw)
	w.lines = append(w.lines, "# "+diag.Printable(compact.String()), "fail "+syntax.Quote("not converted: "+why.Error()))
}

// tabOf returns the name of the tab at an address, adopting it at its first step. The main one has none.
func (w *writer) tabOf(target string) string {
	if target == "" || target == "main" {
		return ""
	}
	if w.tabs[target] == "" {
		w.adopted++
		w.tabs[target] = strings.TrimSuffix("popup-"+strconv.Itoa(w.adopted), "-1")
		part := target
		// The origin may be another one in a run.
		if address, err := url.Parse(target); err == nil && len(address.EscapedPath()) > 1 {
			part = address.EscapedPath()
		}
		w.enter("")
		w.lines = append(w.lines, "adoptTab "+syntax.Quote(w.tabs[target])+", url: "+syntax.Quote(part))
	}
	return w.tabs[target]
}

// enter makes the lines that follow run in a tab.
func (w *writer) enter(tab string) {
	if w.tab != tab && w.tab != "" {
		w.lines = append(w.lines, "}")
	}
	if w.tab != tab && tab != "" {
		w.lines = append(w.lines, "on "+tab+" {")
	}
	w.tab = tab
}

// close leaves the main tab to the end of the run, which closes it.
func (w *writer) close(tab string) {
	if w.enter(""); tab != "" {
		w.lines = append(w.lines, "closeTab "+syntax.Quote(tab))
		for address, name := range w.tabs {
			if name == tab {
				delete(w.tabs, address)
			}
		}
	}
}

func (w *writer) step(s step) ([]string, error) {
	switch s.Type {
	case "navigate":
		return []string{"goto " + syntax.Quote(s.URL) + w.timeout(s)}, nil
	case "setViewport":
		if s.Width < 1 || s.Height < 1 {
			return nil, errors.New("a viewport needs its width and height")
		}
		return w.viewport(s), nil
	case "emulateNetworkConditions":
		return []string{"network.setConditions preset: " + syntax.Quote(nearestPreset(s))}, nil
	case "keyDown", "keyUp":
		return w.key(s)
	case "click", "doubleClick", "hover":
		return w.pointer(s)
	case "change":
		return w.change(s)
	case "scroll":
		return w.scroll(s)
	case "waitForElement":
		return w.waitForElement(s)
	case "waitForExpression":
		if len(s.Frame) > 0 {
			return nil, errors.New("JavaScript runs in the top document only")
		}
		return []string{"wait expression: " + script(s.Expression) + w.timeout(s)}, nil
	case "customStep":
		return nil, fmt.Errorf("only its extension knows what the custom step %s does", diag.Quote(s.Name))
	}
	return nil, fmt.Errorf("there is no step of the type %s", diag.Quote(s.Type))
}

// viewport adds what the screen is like if that is not a desktop's, or was not before.
func (w *writer) viewport(s step) []string {
	lines := []string{"viewport " + number(s.Width) + ", " + number(s.Height)}
	screen := fmt.Sprintf("emulate mobile: %t, touch: %t, pixelRatio: %s", s.IsMobile, s.HasTouch, number(cmp.Or(s.DeviceScaleFactor, 1)))
	if screen != cmp.Or(w.screen, "emulate mobile: false, touch: false, pixelRatio: 1") {
		lines, w.screen = append(lines, screen), screen
	}
	return lines
}

// usualTimeout is the Recorder's, in milliseconds. seq waits at least as long by itself.
const usualTimeout = 5000

func (w *writer) timeout(s step) string {
	if ms := cmp.Or(s.Timeout, w.flow.Timeout); ms > 0 && ms != usualTimeout {
		return ", timeout: " + number(ms) + "ms"
	}
	return ""
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func script(code string) string {
	if code != "" && ir.FitsJS(code) {
		return syntax.Fence(code)
	}
	return syntax.Quote(code)
}

// nearestPreset chooses by latency, which is what the Recorder's own presets differ in most.
func nearestPreset(s step) string {
	switch {
	case s.Download == 0 && s.Upload == 0:
		return "offline"
	case s.Download < 0 && s.Latency == 0:
		return "online"
	case s.Latency >= 1200:
		return "slow-3g"
	case s.Latency >= 350:
		return "fast-3g"
	}
	return "fast-4g"
}

// key presses a key as it goes down, with the modifiers that are held.
func (w *writer) key(s step) ([]string, error) {
	key := s.Key
	if key == " " {
		key = "Space"
	}
	isModifier := slices.Contains([]string{"Alt", "Control", "Meta", "Shift"}, key)
	w.held = slices.DeleteFunc(w.held, func(held string) bool { return held == key })
	switch _, unknown := schema.ParseChord(key); {
	case s.Type == "keyUp":
		return nil, nil
	case isModifier:
		w.held = append(w.held, key)
		return nil, nil
	case unknown != "" || key == "":
		return nil, fmt.Errorf("there is no key %s", diag.Quote(key))
	}
	return []string{"press " + syntax.Quote(strings.Join(append(slices.Clip(w.held), key), "+"))}, nil
}

func (w *writer) pointer(s step) ([]string, error) {
	target, err := w.target(s, toActOn)
	if err != nil {
		return nil, err
	}
	verb, options := s.Type, ""
	switch {
	case verb == "hover":
		return []string{"hover " + target + w.timeout(s)}, nil
	case verb == "click" && s.DeviceType == "touch":
		return []string{"tap " + target + w.timeout(s)}, nil
	case verb == "click" && (s.Button == "back" || s.Button == "forward"):
		return []string{s.Button}, nil
	case verb == "click" && s.Button == "secondary":
		verb = "rightClick"
	case s.Button == "secondary":
		options = `, button: "right"`
	case s.Button == "auxiliary":
		options = `, button: "middle"`
	}
	if len(w.held) > 0 {
		options += `, modifiers: ["` + strings.Join(w.held, `", "`) + `"]`
	}
	// Elsewhere the middle is as good, and survives a change of layout.
	if tag := tagOf(s.Selectors); tag == "canvas" || tag == "svg" || roleOf(s.Selectors) == "slider" {
		options += ", position: {x: " + number(math.Round(s.OffsetX)) + ", y: " + number(math.Round(s.OffsetY)) + "}"
	}
	return []string{verb + " " + target + options + w.timeout(s)}, nil
}

func (w *writer) change(s step) ([]string, error) {
	target, err := w.target(s, toActOn)
	if err != nil {
		return nil, err
	}
	verb := "fill "
	if tagOf(s.Selectors) == "select" {
		verb = "select "
	}
	return []string{verb + target + ", " + syntax.Quote(s.Value) + w.timeout(s)}, nil
}

func (w *writer) scroll(s step) ([]string, error) {
	to := ".scrollTo(" + number(s.X) + ", " + number(s.Y) + ")"
	if len(s.Selectors) == 0 && len(s.Frame) == 0 {
		return []string{"eval " + script("window"+to)}, nil
	}
	if css, ok := plainCSS(s); ok {
		return []string{"wait until " + syntax.Quote(css) + " is present" + w.timeout(s), "eval " + script("document.querySelector("+jsValue(css)+")"+to)}, nil
	}
	return nil, errors.New("scrolling to a position needs a CSS selector in the top document")
}

func jsValue(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	return strings.TrimSpace(text.String())
}
