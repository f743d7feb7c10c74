package page

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"seq/interp/engine"
	"seq/interp/fault"
)

// FieldOptions vary how a field is set.
type FieldOptions struct {
	// Unverified passes once the input has arrived, whatever the field makes of it.
	Unverified bool
	// Secret keeps the text, and any part of it that the field took, out of a failure's message.
	Secret bool
	// Append keeps the field's text, and adds to its end.
	Append bool
	// Delay is the pause between typed keys.
	Delay time.Duration
	// Compose types as an input method does: the text is put together first, and then committed.
	Compose bool
	// By says what names a list's options: "label", "value" or "index". Without it, a label or a value does.
	By string
	// OnPassword, if set, is called before text goes into a password field.
	OnPassword func()

	// probed is set once findEditor has had its try.
	probed bool
}

// editorKeys says how to replace or add to the text of an editor that keeps its own selection.
type editorKeys struct {
	// Chord selects all the text, or moves to its end.
	Chord []string
	// Lags is set if the editor may learn of its selection only a frame later.
	Lags bool
	// Pastes is set if the editor would rework the text unless it came as a paste.
	Pastes bool
	// Terminal is set where any chord would be input, and only keys are taken. Erase counts the characters on its line.
	Terminal bool
	Erase    int
}

// textPlan is the plan for entering text. The field's value is the proof, unless that is not to be
// read: a mask may then take the keys and cancel them.
func textPlan(text string, options FieldOptions) plan {
	p := plan{Gesture: "keys", Proof: []string{"input"}, Enabled: true, Text: &text, Append: options.Append}
	if options.Unverified {
		p.Proof = append(p.Proof, "beforeinput", "keydown")
	}
	return p
}

// Fill replaces a field's content in one insertion. With no text it empties the field.
// Without a target it inserts at the focus, and replaces nothing.
func (in *Input) Fill(ctx context.Context, target Target, text string, options FieldOptions) (Outcome, error) {
	if target.Locator == nil {
		return in.insertAtFocus(ctx, text, options)
	}
	return in.setField(ctx, target, textPlan(text, options), options, func(a *action, editor editorKeys) error {
		insertion := engine.Text(text)
		switch {
		case editor.Terminal:
			return a.typeKeys(text, 0)
		case editor.Pastes:
			var taken bool
			if err := a.way.world.call(ctx, "pasteText", &taken, a.id); err != nil || taken {
				return err
			}
			return a.send(insertion)
		case editor.Chord != nil:
			return a.send(insertion)
		}
		return a.sendAndAsk(a.fieldReading(true), aimed, insertion)
	})
}

// Type replaces a field's content key by key. Without a target it types at the focus, and replaces nothing.
func (in *Input) Type(ctx context.Context, target Target, text string, options FieldOptions) (Outcome, error) {
	if target.Locator == nil {
		return in.typeAtFocus(ctx, text, options)
	}
	if options.Append && options.Unverified && in.tab.context.likePlaywright.Load() {
		return in.afterOfferingFocus(ctx, target, func() (Outcome, error) { return in.typeAtFocus(ctx, text, options) })
	}
	p := textPlan(text, options)
	p.Typed = true
	return in.setField(ctx, target, p, options, func(a *action, _ editorKeys) error {
		if options.Compose {
			return a.compose(text, options.Delay)
		}
		return a.typeKeys(text, options.Delay)
	})
}

// Select chooses the options of a list that have these labels or values.
func (in *Input) Select(ctx context.Context, target Target, choices []string, options FieldOptions) (Outcome, error) {
	return in.setField(ctx, target, plan{Gesture: "script", Options: append([]string{}, choices...), By: options.By}, options, nil)
}

// Focus gives a target the focus. Unless verify is set, it only asks the target to take it.
func (in *Input) Focus(ctx context.Context, target Target, verify bool) (Outcome, error) {
	return in.act(ctx, target, func(a *action) error {
		if !verify {
			return a.offerFocus(plan{})
		}
		_, err := a.focus(plan{Gesture: "script"})
		return err
	})
}

// offerFocus asks the target to take the focus, and does not see whether it does.
func (a *action) offerFocus(p plan) error {
	p.Gesture, p.Blind = "script", true
	a.tab.beginAction()
	_, err := a.prepare("aimBlindly", p)
	return err
}

// focus gives the target the focus, and arms the guards against keys that would go elsewhere.
func (a *action) focus(p plan) (readiness, error) {
	ready, err := a.prepare("aimField", p)
	if a.matches == 1 || err == nil {
		a.tab.beginAction() // Moving the focus runs the page's handlers.
	}
	for _, outer := range a.way.through {
		if err == nil {
			a.noteArmed(outer.world)
			err = outer.world.call(a.ctx, "fence", nil, a.completed(p))
		}
	}
	return ready, err
}

// enterFunc puts text into a field whose old text is selected, or whose caret is at its end.
type enterFunc func(*action, editorKeys) error

// setField gets a field ready, has enter put the text in unless it is set another way, and reads it back.
func (in *Input) setField(ctx context.Context, target Target, p plan, options FieldOptions, enter enterFunc) (Outcome, error) {
	var needsProbe bool
	outcome, err := in.act(ctx, target, func(a *action) error {
		ready, err := a.focus(p)
		needsProbe = err == nil && ready.Unread && !options.probed && !options.Unverified && !options.Append
		if err != nil || needsProbe {
			return err
		}
		options.Secret = options.Secret || ready.Password
		if !options.Unverified {
			a.tab.locked(func() { a.effects.field = target.String() })
		}
		if ready.Password && options.OnPassword != nil {
			options.OnPassword()
		}
		switch {
		case ready.ByScript:
			err = a.commit()
			if err == nil {
				err = a.way.world.call(ctx, "setByScript", nil, a.id)
			}
			if err == nil && !a.heard(delivered) {
				return a.conclude(nil, "the change")
			}
		case *p.Text == "" && (ready.Empty && !options.Unverified || options.Append || ready.Editor.Terminal && ready.Editor.Erase == 0):
			return nil
		default:
			err = a.enterText(*p.Text, ready.Editor, enter)
		}
		if !a.sent {
			return err
		}
		return a.awaitValue(err, options)
	})
	if err != nil || !needsProbe {
		return outcome, err
	}
	if outcome, err = in.findEditor(ctx, target); err != nil {
		return outcome, err
	}
	options.probed = true
	return in.setField(ctx, target, p, options, enter)
}

// findEditor adds a character to a field that is about to be emptied. Where that is drawn, the emptying can be read back.
func (in *Input) findEditor(ctx context.Context, target Target) (Outcome, error) {
	const probe = "1"
	options := FieldOptions{Append: true, Unverified: true}
	p := textPlan(probe, options)
	p.Defers = true // The editor may draw a frame later.
	return in.setField(ctx, target, p, options, func(a *action, _ editorKeys) error { return a.send(engine.Text(probe)) })
}

func (a *action) enterText(text string, editor editorKeys, enter enterFunc) error {
	if err := a.selectInEditor(editor); err != nil || a.heard(missed) {
		return err
	}
	switch {
	case text != "":
		return enter(a, editor)
	case editor.Terminal:
		return nil
	}
	return a.send(a.tab.keyboard.keystroke(namedKey("Delete"), 0)...)
}

// selectInEditor presses what a person would, to replace an editor's text or add to it.
func (a *action) selectInEditor(editor editorKeys) error {
	if editor.Chord == nil {
		return a.sendInTurn(editor.Erase, 0, func(int) []engine.Input { return a.tab.keyboard.keystroke(namedKey("Backspace"), 0) })
	}
	keys, err := keysNamed(editor.Chord)
	if err != nil {
		return err
	}
	events, _ := a.tab.keyboard.chord(keys)
	if err := a.send(events...); err != nil || a.heard(missed) || !editor.Lags {
		return err
	}
	return a.way.world.call(a.ctx, "awaitSelection", nil, a.id)
}

// reading is what the page script found in a field.
type reading struct {
	undelivered
	Holds   bool
	Wanted  string
	Shown   *string
	Changed bool
	// Drawn is set if Shown is all that an editor draws, and no field's value.
	Drawn bool
}

func (a *action) fieldReading(first bool) question { return question{"readField", []any{a.id, first}} }

// awaitValue reads the field until it holds what was asked. It never sends again. sendErr is what sending gave.
func (a *action) awaitValue(sendErr error, options FieldOptions) error {
	if a.heard(missed) && !a.heard(aimed) {
		return a.conclude(sendErr, "the text")
	}
	first, err := true, sendErr
	if err == nil {
		err = a.keepTrying(func() error {
			var field reading
			err := a.askArmed(a.fieldReading(first), &field)
			first = false
			switch {
			case err != nil:
				return err
			case options.Unverified && !field.Holds && !field.Changed && !a.heard(delivered):
				field.Aimed = a.heard(aimed)
				return field.fault(a.target, "the text")
			case field.Holds || options.Unverified:
				return nil
			}
			return &notYet{reason: field.mismatch(a.target, options.Secret)}
		})
	}
	switch {
	case err == nil:
	case engine.UnlessEffect(err) != nil:
		return err
	case a.unsent > 0 && !a.heard(held):
		return interrupted(a.ctx, err, a.unsent)
	case isHalt(err) && a.reacted(err), a.heard(held), options.Unverified && a.heard(delivered):
	case isReplaced(err):
		return fault.New(fault.ValueMismatch, "the page navigated before %s held the value", a.target).
			WithNext("Wait for the navigation, with an expect, before this step.")
	default:
		return err
	}
	return a.awaitNavigations()
}

// interrupted explains typing that a dialog or the page's going away cut short.
func interrupted(ctx context.Context, cause error, unsent int) error {
	failure := *engine.AsFault(ctx, cause)
	if isReplaced(cause) {
		failure = *fault.New(fault.NotDelivered, "the page navigated").WithNext("Use fill, which enters the text in one go.")
	}
	failure.Message += fmt.Sprintf(", with %d keys still to type", unsent)
	return &failure
}

func (r reading) mismatch(target Target, secret bool) *fault.Error {
	show := func(text string) string {
		if secret {
			return fmt.Sprintf("%d hidden characters", utf8.RuneCountInString(text))
		}
		return `"` + text + `"`
	}
	if r.Shown == nil {
		return fault.New(fault.ValueMismatch, "%s went away before it held %s", target, show(r.Wanted)).
			WithNext("If it is meant to, as in a menu that closes, add verify: false and expect the result. " +
				"Else wait until the page has finished drawing it.")
	}
	if r.Drawn {
		return fault.New(fault.ValueMismatch, "%s shows %s, not %s", target, show(strings.TrimSpace(*r.Shown)), show(r.Wanted)).
			WithFound(r.Element).
			WithNext("Check that it can be edited. For a prompt that hides what is typed, focus it and use `type text: …`.")
	}
	failure := fault.New(fault.ValueMismatch, "%s holds %s, not %s", target, show(*r.Shown), show(r.Wanted)).WithFound(r.Element)
	switch {
	case !r.Changed:
		return failure.WithNext("The page refused the change or put the old value back. Check what it requires first.")
	case isReformatted(r.Wanted, *r.Shown):
		return failure.WithNext("The page reformatted it. If it is meant to, add verify: false and expect the result.")
	}
	return failure.WithNext("The page cut it, or added to it. Give text that the field takes as it is.")
}

// isReformatted reports whether two texts differ only in case and spacing, or in what parts their letters and digits.
func isReformatted(wanted, shown string) bool {
	isMark := func(char rune) bool { return unicode.IsSpace(char) || strings.ContainsRune("()-/", char) }
	essence := func(text string) string { return strings.Join(strings.FieldsFunc(text, isMark), "") }
	return strings.EqualFold(essence(wanted), essence(shown))
}
