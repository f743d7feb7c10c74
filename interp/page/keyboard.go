package page

import (
	"context"
	"slices"
	"time"
	"unicode"

	"seq/interp/engine"
	"seq/interp/fault"
)

// keyboard makes the events of keys, with the modifiers that KeyDown holds.
type keyboard struct {
	tab       *Tab
	modifiers engine.Modifiers
	// down holds the codes of the keys that KeyDown holds.
	down []string
}

func (b *keyboard) heldModifiers() engine.Modifiers {
	b.tab.mu.Lock()
	defer b.tab.mu.Unlock()
	return b.modifiers
}

// release notes that a key is up, and reports whether it was down. To press such a key repeats it.
func (b *keyboard) release(k key) (wasDown bool) {
	b.tab.locked(func() {
		wasDown = k.Code != "" && slices.Contains(b.down, k.Code)
		b.down = slices.DeleteFunc(b.down, func(code string) bool { return code == k.Code })
	})
	return wasDown
}

// keystroke returns the events of a key going down and up.
func (b *keyboard) keystroke(k key, modifiers engine.Modifiers) []engine.Input {
	modifiers |= b.heldModifiers()
	if modifiers == 0 && k.needsShift && !b.tab.context.likePlaywright.Load() {
		modifiers = engine.Shift
	}
	press := k.event(true, modifiers|modifierKeys[k.Key].bit)
	press.Repeats = b.release(k)
	return []engine.Input{press, k.event(false, modifiers)}
}

// typing returns the events that type a character. What no one key can type is inserted, as an input method does.
func (b *keyboard) typing(char rune) []engine.Input {
	hasNoKey := char > 0xFFFF || char > unicode.MaxASCII && b.tab.context.likePlaywright.Load()
	if char != '\n' && char != '\r' && (hasNoKey || unicode.IsControl(char)) {
		return []engine.Input{engine.Text(string(char))}
	}
	return b.keystroke(charKey(char), 0)
}

// holding returns the events of keys going down, then those that meanwhile gives, then the keys coming up.
func (b *keyboard) holding(keys []key, meanwhile func(modifiers engine.Modifiers) []engine.Input) []engine.Input {
	var events []engine.Input
	modifiers := b.heldModifiers()
	for _, k := range keys {
		modifiers |= modifierKeys[k.Key].bit
		events = append(events, k.event(true, modifiers))
	}
	events = append(events, meanwhile(modifiers)...)
	for _, k := range slices.Backward(keys) {
		modifiers &^= modifierKeys[k.Key].bit
		events = append(events, k.event(false, modifiers))
	}
	return events
}

// chord returns the events that press the last key while the others are held, and the name that it has then.
func (b *keyboard) chord(keys []key) (events []engine.Input, name string) {
	last := keys[len(keys)-1]
	events = b.holding(keys[:len(keys)-1], func(modifiers engine.Modifiers) []engine.Input {
		name = last.under(modifiers).Key
		return b.keystroke(last, modifiers)
	})
	return events, name
}

// Press presses the last key of a chord while the others are held: on the target, which first gets
// the focus, or without one on whatever has it. The keys stay down for hold.
func (in *Input) Press(ctx context.Context, target Target, chord []string, hold time.Duration) (Outcome, error) {
	keys, err := keysNamed(chord)
	if err != nil {
		return Outcome{}, err
	}
	if len(keys) == 0 {
		return Outcome{}, fault.New(fault.BadArgs, "no key was named")
	}
	if last := keys[len(keys)-1]; in.tab.context.likePlaywright.Load() && last.Code == "" {
		return Outcome{}, fault.New(fault.BadArgs, "%q is no key of a US keyboard", last.Key).WithNext("To enter it, use `type` or `fill`.")
	}
	if target.Locator != nil && in.tab.context.likePlaywright.Load() {
		atFocus := Target{Timeout: target.Timeout}
		return in.afterOfferingFocus(ctx, target, func() (Outcome, error) { return in.Press(ctx, atFocus, chord, hold) })
	}
	events, name := in.tab.keyboard.chord(keys)
	p := plan{Gesture: "keys", Key: name, Proof: []string{"keydown", "keypress", "input", "click"}}
	return in.sendKeys(ctx, target, p, func(a *action) error { return a.sendHolding(hold, events, len(keys)) })
}

// afterOfferingFocus sends keys as Playwright does: to whatever has the focus once the target has been asked to take it.
func (in *Input) afterOfferingFocus(ctx context.Context, target Target, send func() (Outcome, error)) (Outcome, error) {
	offered, err := in.act(ctx, target, func(a *action) error { return a.offerFocus(plan{Typed: true}) })
	if err != nil {
		return offered, err
	}
	outcome, err := send()
	outcome.Matches = offered.Matches
	return outcome, err
}

// KeyDown presses a key on whatever has the focus, and holds it.
func (in *Input) KeyDown(ctx context.Context, name string) (Outcome, error) {
	return in.moveKey(ctx, name, true)
}

// KeyUp releases a key.
func (in *Input) KeyUp(ctx context.Context, name string) (Outcome, error) {
	return in.moveKey(ctx, name, false)
}

func (in *Input) moveKey(ctx context.Context, name string, down bool) (Outcome, error) {
	t := in.tab
	keys, err := keysNamed([]string{name})
	if err != nil {
		return Outcome{}, err
	}
	k, p := keys[0], plan{Gesture: "release", Proof: []string{"keyup"}}
	repeats := t.keyboard.release(k) && down
	t.locked(func() {
		t.keyboard.modifiers &^= modifierKeys[k.Key].bit
		if down {
			t.keyboard.down = append(t.keyboard.down, k.Code)
			t.keyboard.modifiers |= modifierKeys[k.Key].bit
			p = plan{Gesture: "keys", Proof: []string{"keydown"}}
		}
	})
	p.Key = k.under(t.keyboard.heldModifiers()).Key
	event := k.event(down, t.keyboard.heldModifiers())
	event.Repeats = repeats
	return in.sendKeys(ctx, Target{}, p, func(a *action) error { return a.send(event) })
}

func (in *Input) sendKeys(ctx context.Context, target Target, p plan, send func(*action) error) (Outcome, error) {
	return in.act(ctx, target, func(a *action) error {
		prepare := a.focus
		if target.Locator == nil {
			prepare = a.aimAnywhere
		}
		if _, err := prepare(p); err != nil {
			return err
		}
		return a.conclude(send(a), "the key")
	})
}
