package browser

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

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
func (t *Tab) Fill(ctx context.Context, target Target, text string, options FieldOptions) (Outcome, error) {
	return t.setField(ctx, target, textPlan(text, options), options, func(a *action) error {
		return a.sendAndAsk(a.fieldReading(true), aimed, proto.InputInsertText{Text: text})
	})
}

// Type replaces a field's content key by key.
func (t *Tab) Type(ctx context.Context, target Target, text string, options FieldOptions) (Outcome, error) {
	p := textPlan(text, options)
	p.Typed = true
	return t.setField(ctx, target, p, options, func(a *action) error {
		chars := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
		for i, char := range chars {
			a.unsent = len(chars) - i - 1
			if i > 0 && options.Delay > 0 {
				if err := t.pause(ctx, nil, options.Delay); err != nil {
					return err
				}
			}
			if err := a.send(t.typing(char)...); err != nil || a.heard(missed) {
				return err
			}
		}
		return nil
	})
}

// Select chooses the options of a list that have these labels or values.
func (t *Tab) Select(ctx context.Context, target Target, choices []string, options FieldOptions) (Outcome, error) {
	return t.setField(ctx, target, plan{Gesture: "script", Options: append([]string{}, choices...)}, options, nil)
}

// Focus gives a target the focus.
func (t *Tab) Focus(ctx context.Context, target Target) (Outcome, error) {
	return t.act(ctx, target, func(a *action) error {
		_, err := a.focus(plan{Gesture: "script"})
		return err
	})
}

// focus gives the target the focus, and arms the guards against keys that would go elsewhere.
func (a *action) focus(p plan) (readiness, error) {
	ready, err := a.prepare("aimField", p)
	if a.matches == 1 || err == nil {
		a.tab.beginAction() // Moving the focus runs the page's handlers.
	}
	for _, door := range a.way.through {
		if err == nil {
			a.noteArmed(door.world)
			err = door.world.call(a.ctx, "fence", nil, a.stamped(p))
		}
	}
	return ready, err
}

// setField gets a field ready, has enter put the text in unless it is set another way, and reads it back.
func (t *Tab) setField(ctx context.Context, target Target, p plan, options FieldOptions, enter func(*action) error) (Outcome, error) {
	return t.act(ctx, target, func(a *action) error {
		ready, err := a.focus(p)
		if err != nil {
			return err
		}
		options.Secret = options.Secret || ready.Password
		switch {
		case ready.ByScript:
			if err = a.commit(); err == nil {
				err = a.way.world.call(ctx, "setByScript", nil, a.id)
			}
			if err == nil && !a.heard(delivered) {
				return a.conclude(nil, "the change")
			}
		case *p.Text != "":
			err = enter(a)
		case ready.Empty || options.Append:
			return nil
		default:
			err = a.send(t.keystroke(namedKey("Delete"), 0)...)
		}
		if !a.sent {
			return err
		}
		return a.awaitValue(err, options)
	})
}

// reading is what the page script found in a field.
type reading struct {
	undelivered
	Holds   bool
	Wanted  string
	Shown   *string
	Changed bool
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
			switch first = false; {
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
	case unlessEffect(err) != nil:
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
	failure := *asFault(ctx, cause)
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
			WithNext("If it is meant to, as in a menu that closes, add verify: false and expect the result. Else wait until the page has finished drawing it.")
	}
	failure := fault.New(fault.ValueMismatch, "%s holds %s, not %s", target, show(*r.Shown), show(r.Wanted)).WithFound(r.Element)
	if r.Changed {
		return failure.WithNext("The page cut or reformatted it. If it is meant to, add verify: false and expect the result.")
	}
	return failure.WithNext("The page refused the change or put the old value back. Check what it requires first.")
}
