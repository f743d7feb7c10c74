package bidi

import (
	"context"
	"math"
	"runtime"
	"slices"
	"strconv"
	"unicode/utf8"

	"seq/interp/engine"
	"seq/interp/fault"
)

// inputState is what a tab's input has left behind.
type inputState struct {
	mouse   engine.Point
	fingers int
	// shifted is set while Shift is down.
	shifted bool
	// dragged is the data of a native drag, which began in source and was last over target.
	dragged        string
	source, target *frame
}

// Send needs no destination: all frames share the top page's process, where Firefox routes input as a person's.
// Events go out as one command, unless a script must stand in for one. What follows that waits its turn.
func (t *tab) Send(_ engine.Destination, events ...engine.Input) engine.Wait {
	var actions actionList
	for i, event := range events {
		standIn, err := t.translate(&actions, event)
		switch {
		case err != nil:
			return func(context.Context) error { return err }
		case standIn != nil:
			return t.sendAround(t.perform(actions), standIn, events[i+1:])
		}
	}
	return t.perform(actions)
}

func (t *tab) sendAround(before, standIn engine.Wait, after []engine.Input) engine.Wait {
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		// Each call is answered, or fails with the tab or the link.
		ctx := context.Background()
		err = before(ctx)
		if err == nil {
			err = standIn(ctx)
		}
		if err == nil {
			err = t.Send(engine.Destination{}, after...)(ctx)
		}
	}()
	return func(ctx context.Context) error {
		select {
		case <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// actionList holds a command's ticks. In each, some of the input sources act.
type actionList []map[string]params

func (l *actionList) add(source string, action params) {
	*l = append(*l, map[string]params{source: action})
}

func (t *tab) perform(ticks actionList) engine.Wait {
	if len(ticks) == 0 {
		return all()
	}
	var names []string
	for _, tick := range ticks {
		for name := range tick {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var sources []params
	for _, name := range slices.Compact(names) {
		actions := make([]params, len(ticks))
		for i, tick := range ticks {
			actions[i] = tick[name]
			if actions[i] == nil {
				actions[i] = params{"type": "pause"}
			}
		}
		source := params{"id": name, "type": "pointer", "actions": actions}
		switch name {
		case "key", "wheel":
			source["type"] = name
		case "mouse":
		default:
			source["parameters"] = params{"pointerType": "touch"}
		}
		sources = append(sources, source)
	}
	return all(t.send("input.performActions", params{"actions": sources}))
}

// translate adds an event's actions to the list, or gives what stands in for it.
func (t *tab) translate(actions *actionList, event engine.Input) (standIn engine.Wait, err error) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	switch event := event.(type) {
	case engine.Mouse:
		if event.Phase == engine.Up && (event.Count == 0 || t.input.source != nil) {
			return t.release(event.Button, event.Count > 0), nil
		}
		if event.Phase == engine.Move && t.input.source != nil {
			return t.dragTo(event.At), nil
		}
		t.input.addMouse(actions, event)
	case engine.Drag:
		if event.Phase == engine.Up || event.Phase == engine.Cancel {
			return t.release(engine.Left, event.Phase == engine.Up), nil
		}
		return t.dragTo(event.At), nil
	case engine.Key:
		return nil, t.input.addKey(actions, event)
	case engine.Touch:
		t.input.addTouch(actions, event)
	case engine.Text:
		return func(ctx context.Context) error { return t.main.insertText(ctx, string(event)) }, nil
	case engine.Paste:
		modifier := "ControlLeft"
		if runtime.GOOS == "darwin" {
			modifier = "MetaLeft"
		}
		actions.add("key", params{"type": "keyDown", "value": keyValue(engine.Key{Code: modifier})})
		actions.add("key", params{"type": "keyDown", "value": "v"})
		actions.add("key", params{"type": "keyUp", "value": "v"})
		actions.add("key", params{"type": "keyUp", "value": keyValue(engine.Key{Code: modifier})})
	default:
		return nil, unable("type as an input method does")
	}
	return nil, nil
}

func unable(what string) error {
	return fault.New(fault.ToolFailed, "Firefox lets no driver %s", what).WithNext("Run this sequence in Chromium only.")
}

var buttonNumbers = map[engine.Button]int{engine.Left: 0, engine.Middle: 1, engine.Right: 2}

func (s *inputState) addMouse(actions *actionList, event engine.Mouse) {
	switch event.Phase {
	case engine.Move:
		// Firefox sends nothing for a move to where the pointer is.
		if event.At == s.mouse {
			event.At.X += 1.0 / 64
		}
		s.mouse = event.At
		actions.add("mouse", params{"type": "pointerMove", "x": event.At.X, "y": event.At.Y})
	case engine.Down:
		actions.add("mouse", params{"type": "pointerDown", "button": buttonNumbers[event.Button]})
	case engine.Up:
		actions.add("mouse", params{"type": "pointerUp", "button": buttonNumbers[event.Button]})
	default:
		whole := func(length float64) int { return int(math.Round(length)) }
		actions.add("wheel", params{
			"type": "scroll", "x": whole(event.At.X), "y": whole(event.At.Y), "deltaX": whole(event.Delta.X), "deltaY": whole(event.Delta.Y),
		})
	}
}

func (s *inputState) addTouch(actions *actionList, event engine.Touch) {
	each := func(action func(finger int) params) {
		tick := map[string]params{}
		for finger := range s.fingers {
			tick["finger"+strconv.Itoa(finger)] = action(finger)
		}
		*actions = append(*actions, tick)
	}
	if event.Phase == engine.Up || event.Phase == engine.Cancel {
		each(func(int) params { return params{"type": "pointerUp", "button": 0} })
		return
	}
	s.fingers = len(event.Fingers)
	each(func(i int) params {
		return params{"type": "pointerMove", "x": event.Fingers[i].X, "y": event.Fingers[i].Y}
	})
	if event.Phase == engine.Down {
		each(func(int) params { return params{"type": "pointerDown", "button": 0} })
	}
}

func (s *inputState) addKey(actions *actionList, event engine.Key) error {
	values := []string{keyValue(event)}
	switch {
	case event.Key == "Process":
		return unable("type as an input method does")
	case values[0] == "":
		return unable("press " + event.Key)
	case event.Key == "Shift":
		s.shifted = event.Down
	case event.Modifiers&engine.Shift != 0 && !s.shifted:
		// Firefox sets shiftKey only while that key is really down.
		values = append(values, keyValue(engine.Key{Code: "ShiftLeft"}))
	}
	kind := "keyUp"
	if event.Down {
		kind = "keyDown"
		slices.Reverse(values)
	}
	for _, value := range values {
		actions.add("key", params{"type": kind, "value": value})
	}
	return nil
}

// keyRuns lists the keys that WebDriver spells with private characters, by the first of each run of those.
var keyRuns = map[rune][]string{
	0xE001: {
		"Cancel", "Help", "Backspace", "Tab", "Clear", "Enter", "NumpadEnter", "ShiftLeft", "ControlLeft", "AltLeft", "Pause", "Escape",
	},
	0xE00E: {"PageUp", "PageDown", "End", "Home", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown", "Insert", "Delete"},
	0xE019: {
		"NumpadEqual", "Numpad0", "Numpad1", "Numpad2", "Numpad3", "Numpad4", "Numpad5", "Numpad6", "Numpad7", "Numpad8", "Numpad9",
		"NumpadMultiply", "NumpadAdd", "NumpadComma", "NumpadSubtract", "NumpadDecimal", "NumpadDivide",
	},
	0xE031: {"F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12", "MetaLeft"},
	0xE050: {"ShiftRight", "ControlRight", "AltRight", "MetaRight"},
}

// keyValue gives "" for a key that WebDriver lacks.
func keyValue(key engine.Key) string {
	for first, codes := range keyRuns {
		if i := slices.Index(codes, key.Code); i >= 0 {
			return string(first + rune(i))
		}
	}
	if utf8.RuneCountInString(key.Key) == 1 {
		return key.Key
	}
	return ""
}

// insertText follows the focus down through the frames.
func (f *frame) insertText(ctx context.Context, text string) error {
	answer, err := f.standIn(ctx, "insertText", text)
	inner := answer.frameID()
	if err != nil || inner == "" {
		return err
	}
	return (&frame{tab: f.tab, id: inner}).insertText(ctx, text)
}
