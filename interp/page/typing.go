package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

func typedChars(text string) []rune { return []rune(strings.ReplaceAll(text, "\r\n", "\n")) }

func (a *action) typeKeys(text string, delay time.Duration) error {
	chars := typedChars(text)
	return a.sendInTurn(len(chars), delay, func(i int) []engine.Input { return a.tab.keyboard.typing(chars[i]) })
}

// compose shows the text growing as an input method's draft, and then commits it.
func (a *action) compose(text string, delay time.Duration) error {
	chars := typedChars(text)
	return a.sendInTurn(len(chars)+1, delay, func(i int) []engine.Input {
		if i == len(chars) {
			return composing(engine.Text(chars))
		}
		return composing(engine.Draft(chars[:i+1]))
	})
}

// composing puts an edit between the events of a key that an input method has taken.
func composing(edit engine.Input) []engine.Input {
	taken := key{Key: "Process", KeyCode: 229}
	return []engine.Input{taken.event(true, 0), edit, taken.event(false, 0)}
}

// sendInTurn sends keystrokes, each once the page has handled the one before.
func (a *action) sendInTurn(count int, delay time.Duration, keystroke func(i int) []engine.Input) error {
	for i := range count {
		a.unsent = count - i - 1
		if i > 0 && delay > 0 {
			if err := a.tab.pause(a.ctx, nil, delay); err != nil {
				return err
			}
		}
		if err := a.send(keystroke(i)...); err != nil || a.heard(missed) {
			return err
		}
	}
	return nil
}

// typeAtFocus proves each key by itself, since the page may move the focus on between them.
func (in *Input) typeAtFocus(ctx context.Context, text string, options FieldOptions) (Outcome, error) {
	parts := strings.Split(string(typedChars(text)), "")
	if options.Compose && text != "" {
		parts = []string{text}
	}
	return in.act(ctx, Target{}, func(a *action) error {
		for i, part := range parts {
			if i > 0 {
				if err := in.tab.pause(ctx, nil, options.Delay); err != nil {
					return err
				}
				a.newAttempt()
			}
			if err := a.enterAtFocus(part, options, func() error { return a.typePart(part, options) }); err != nil {
				if i == 0 {
					return err
				}
				a.sent = true
				return interrupted(ctx, unlessRetried(err), len(parts)-i)
			}
		}
		return nil
	})
}

func (in *Input) insertAtFocus(ctx context.Context, text string, options FieldOptions) (Outcome, error) {
	if text == "" {
		return Outcome{}, fault.New(fault.BadArgs, "there is no text to insert").WithNext("To empty a field, give `clear` its target.")
	}
	return in.act(ctx, Target{}, func(a *action) error {
		return a.enterAtFocus(text, options, func() error { return a.send(engine.Text(text)) })
	})
}

func (a *action) typePart(part string, options FieldOptions) error {
	if options.Compose {
		return a.compose(part, options.Delay)
	}
	return a.typeKeys(part, 0)
}

// enterAtFocus has send enter some text, and proves that what has the focus took it.
func (a *action) enterAtFocus(part string, options FieldOptions, send func() error) error {
	p := plan{Gesture: "keys", Text: &part}
	if part == "\n" || options.Unverified {
		p.Proof = []string{"keydown", "beforeinput"}
	}
	ready, err := a.aimAnywhere(p)
	if err != nil {
		return err
	}
	if ready.Password && options.OnPassword != nil {
		options.OnPassword()
	}
	a.sent = false // Each key has its own navigation to wait for.
	err = a.conclude(send(), "the text")
	if fault.CodeOf(err) == fault.NotDelivered && a.heard(aimed) {
		return fault.New(fault.NotDelivered, "what has the focus did not take the text").
			WithNext("Give the step a target, or first focus a field that can be edited.")
	}
	return err
}

// unlessRetried makes a failure of a reason to try again, for when part of the input has gone in.
func unlessRetried(err error) error {
	if waiting, ok := errors.AsType[*notYet](err); ok {
		return waiting.reason
	}
	return err
}
