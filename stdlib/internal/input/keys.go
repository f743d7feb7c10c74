package input

import (
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func keyActions() []interp.Action {
	return []interp.Action{
		interp.NewAction(acting(press), schema.Action{
			Name: "press", Verbs: tool.Verb("press", "key"),
			Doc:     "Presses a key or a chord on the focused element.",
			Example: `press "Control+A"`,
		}),
		interp.NewAction(acting(focus), schema.Action{
			Name: "focus", Verbs: tool.Verb("focus", "selector"),
			Doc:     "Gives an element the focus.",
			Example: `focus label("Search")`,
		}),
		interp.NewAction(pressRepeatedly("Tab"), schema.Action{
			Name:    "focusNext",
			Doc:     "Presses Tab.",
			Example: "input.focusNext count: 2",
		}),
		interp.NewAction(pressRepeatedly("Shift", "Tab"), schema.Action{
			Name:    "focusPrevious",
			Doc:     "Presses Shift+Tab.",
			Example: "input.focusPrevious",
		}),
	}
}

// atFocus is in the arguments of an action that goes to whatever has the focus.
type atFocus struct{}

func (atFocus) aim() page.Target { return page.Target{} }

type pressArgs struct {
	Key    string          `is:"required key" doc:"A key's name or a character, after any modifiers and [+]."`
	Target locator.Locator `doc:"The element to focus first."`
	holdArgs
	errorArgs
}

func (args pressArgs) aim() page.Target { return page.Target{Locator: args.Target} }

func press(ctx context.Context, s step, args pressArgs) (page.Outcome, error) {
	chord, err := parseChord(args.Key)
	if err != nil {
		return page.Outcome{}, err
	}
	return s.tab.Input.Press(ctx, s.target, chord, args.Hold)
}

func parseChord(text string) ([]string, error) {
	chord, unknown := schema.ParseChord(text)
	if chord == nil {
		return nil, fault.New(fault.BadArgs, "`%s` is not a key%s", unknown, diag.DidYouMean(unknown, schema.KeyNames())).
			WithNext("To enter text, use `type` or `fill`.")
	}
	return chord, nil
}

type keyArgs struct {
	atFocus
	Key string `is:"required key" doc:"A key's name or a character."`
	errorArgs
}

// moveKeys presses or releases each key of a chord.
func moveKeys(move func(*page.Input, context.Context, string) (page.Outcome, error)) tool.Behaviour[keyArgs] {
	return acting(func(ctx context.Context, s step, args keyArgs) (outcome page.Outcome, err error) {
		chord, err := parseChord(args.Key)
		for i := 0; i < len(chord) && err == nil; i++ {
			outcome, err = move(&s.tab.Input, ctx, chord[i])
		}
		return outcome, err
	})
}

type countArgs struct {
	atFocus
	Count int `is:"whole" default:"1" min:"1" max:"1000" doc:"How many times."`
	errorArgs
}

func pressRepeatedly(chord ...string) tool.Behaviour[countArgs] {
	return acting(func(ctx context.Context, s step, args countArgs) (outcome page.Outcome, err error) {
		for i := 0; i < args.Count && err == nil; i++ {
			outcome, err = s.tab.Input.Press(ctx, s.target, chord, 0)
		}
		return outcome, err
	})
}

type focusArgs struct {
	elementArgs
	proofArgs
	errorArgs
}

func focus(ctx context.Context, s step, args focusArgs) (page.Outcome, error) {
	return s.tab.Input.Focus(ctx, s.target, !args.skipsProof(s.call))
}
