package chromerecorder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"seq/lang/convert/internal/irbuild"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// writer collects the steps that a recording becomes.
type writer struct {
	registry *schema.Registry
	flow     flow
	steps    []ir.Step
	// tabs names the tab that each address was seen in.
	tabs    map[string]string
	adopted int
	// held lists the modifier keys that are down.
	held   []string
	screen screen
}

// screen is what `emulate` has said of it.
type screen struct {
	mobile, touch bool
	pixelRatio    float64
}

// documentID changes with each navigation. The Recorder asserts that one follows a step, and not where it leads.
const documentID = "performance.timeOrigin + location.href"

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
	steps, err := w.step(s)
	// A popup may close on arrival, before it can be asked.
	if len(steps) > 0 && len(s.AssertedEvents) > 0 && tab == "" && len(s.Frame) == 0 && s.Type != "navigate" {
		before := &ir.Let{Name: ir.Name{Text: "before"}, Value: script(documentID)}
		moved := &ir.WaitUntil{StepInfo: w.timed(s), Condition: irbuild.Binary(script(documentID), "!=", &ir.Var{Name: "before"})}
		steps = slices.Concat([]ir.Step{before}, steps, []ir.Step{moved})
	}
	w.add(tab, steps...)
	return err
}

// add appends steps that run in a tab. The main one has no name.
func (w *writer) add(tab string, steps ...ir.Step) {
	if tab == "" || len(steps) == 0 {
		w.steps = append(w.steps, steps...)
		return
	}
	// A tab's `adoptTab` comes first, so there is a last step.
	if open, ok := w.steps[len(w.steps)-1].(*ir.On); ok {
		if name, _ := ir.Text(open.Page); name == tab {
			open.Body = append(open.Body, steps...)
			return
		}
	}
	w.steps = append(w.steps, &ir.On{Page: literal(tab), Body: steps})
}

// addFailure stands for a step that cannot be converted.
func (w *writer) addFailure(raw json.RawMessage, why error) {
	var compact bytes.Buffer
	_ = json.Compact(&compact, raw) // It has been parsed.
	failure := w.call("fail", arg("message", "not converted: "+why.Error()))
	failure.Comment = diag.Printable(compact.String())
	w.add("", failure)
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
		w.add("", w.call("adoptTab", arg("reference", w.tabs[target]), arg("url", part)))
	}
	return w.tabs[target]
}

// close leaves the main tab to the end of the run, which closes it.
func (w *writer) close(tab string) {
	if tab != "" {
		w.add("", w.call("closeTab", arg("reference", tab)))
		maps.DeleteFunc(w.tabs, func(_, name string) bool { return name == tab })
	}
}

func one(step ir.Step) ([]ir.Step, error) { return []ir.Step{step}, nil }

func (w *writer) step(s step) ([]ir.Step, error) {
	switch s.Type {
	case "navigate":
		return one(w.call("goto", arg("url", s.URL), w.timeout(s)))
	case "setViewport":
		return w.viewport(s)
	case "emulateNetworkConditions":
		return one(w.call("network.setConditions", arg("preset", nearestPreset(s))))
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
		return one(w.call("wait", arg("expression", script(s.Expression)), w.timeout(s)))
	case "customStep":
		return nil, fmt.Errorf("only its extension knows what the custom step %s does", diag.Quote(s.Name))
	}
	return nil, fmt.Errorf("there is no step of the type %s", diag.Quote(s.Type))
}

// viewport adds what the screen is like if that is not a desktop's, or was not before.
func (w *writer) viewport(s step) ([]ir.Step, error) {
	if s.Width < 1 || s.Height < 1 {
		return nil, errors.New("a viewport needs its width and height")
	}
	steps := []ir.Step{w.call("viewport", arg("width", s.Width), arg("height", s.Height))}
	if next := (screen{s.IsMobile, s.HasTouch, cmp.Or(s.DeviceScaleFactor, 1)}); next != w.screen {
		w.screen = next
		steps = append(steps, w.call("emulate", arg("mobile", next.mobile), arg("touch", next.touch), arg("pixelRatio", next.pixelRatio)))
	}
	return steps, nil
}

// usualTimeout is the Recorder's, in milliseconds. seq waits at least as long by itself.
const usualTimeout = 5000

// timeout gives that option. It has no value if the step needs none.
func (w *writer) timeout(s step) ir.Arg {
	if ms := cmp.Or(s.Timeout, w.flow.Timeout); ms > 0 && ms != usualTimeout {
		return arg("timeout", &ir.Literal{Value: ms, Duration: true})
	}
	return ir.Arg{}
}

func (w *writer) timed(s step) ir.StepInfo {
	if limit := w.timeout(s); limit.Value != nil {
		return ir.StepInfo{Options: ir.Args{limit}}
	}
	return ir.StepInfo{}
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
func (w *writer) key(s step) ([]ir.Step, error) {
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
	return one(w.call("press", arg("key", strings.Join(append(slices.Clip(w.held), key), "+"))))
}

func (w *writer) pointer(s step) ([]ir.Step, error) {
	target, err := w.target(s)
	if err != nil {
		return nil, err
	}
	verb, args := s.Type, []ir.Arg{arg("selector", target), w.timeout(s)}
	switch {
	case verb == "hover":
		return one(w.call("hover", args...))
	case verb == "click" && s.DeviceType == "touch":
		return one(w.call("tap", args...))
	case verb == "click" && (s.Button == "back" || s.Button == "forward"):
		return one(w.call(s.Button))
	case verb == "click" && s.Button == "secondary":
		verb = "rightClick"
	case s.Button == "secondary":
		args = append(args, arg("button", "right"))
	case s.Button == "auxiliary":
		args = append(args, arg("button", "middle"))
	}
	if len(w.held) > 0 {
		keys := &ir.List{}
		for _, key := range w.held {
			keys.Items = append(keys.Items, literal(key))
		}
		args = append(args, arg("modifiers", keys))
	}
	// Elsewhere the middle is as good, and survives a change of layout.
	if tag := tagOf(s.Selectors); tag == "canvas" || tag == "svg" || roleOf(s.Selectors) == "slider" {
		args = append(args, arg("position", &ir.Object{Fields: ir.Args{arg("x", math.Round(s.OffsetX)), arg("y", math.Round(s.OffsetY))}}))
	}
	return one(w.call(verb, args...))
}

func (w *writer) change(s step) ([]ir.Step, error) {
	target, err := w.target(s)
	if err != nil {
		return nil, err
	}
	if tagOf(s.Selectors) == "select" {
		return one(w.call("select", arg("selector", target), arg("option", s.Value), w.timeout(s)))
	}
	return one(w.call("fill", arg("selector", target), arg("text", s.Value), w.timeout(s)))
}

func (w *writer) scroll(s step) ([]ir.Step, error) {
	scrollTo := func(subject string) ir.Step {
		return w.call("eval", arg("expression", script(subject+".scrollTo("+jsValue(s.X)+", "+jsValue(s.Y)+")")))
	}
	if len(s.Selectors) == 0 && len(s.Frame) == 0 {
		return one(scrollTo("window"))
	}
	css, ok := plainCSS(s)
	if !ok {
		return nil, errors.New("scrolling to a position needs a CSS selector in the top document")
	}
	wait := &ir.WaitUntil{StepInfo: w.timed(s), Condition: irbuild.Is(literal(css), "present")}
	return []ir.Step{wait, scrollTo("document.querySelector(" + jsValue(css) + ")")}, nil
}
