package stdlib

import (
	"cmp"
	"context"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/diag"
	"seq/lang/schema"
)

// inputFunc is what an action of the input tool does with its target.
type inputFunc func(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error)

// aimedAt makes the behaviour of an action whose target is the named parameter, or the point x, y.
func aimedAt(param string, act inputFunc) interp.Behaviour {
	return onTab(func(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
		target := page.Target{Locator: call.Target(param), Patience: call.Patience()}
		target.Offset = cmp.Or(pointArg(call, "at"), pointArg(call, "position"))
		if call.Args.Has("x") && call.Args.Has("y") {
			// As in devharness, a point wins over a selector.
			target.Locator, target.Point = nil, &page.Point{X: call.Args.Number("x"), Y: call.Args.Number("y")}
		}
		if target.Locator == nil && target.Point == nil {
			target.Point = pointArg(call, "from")
		}
		if err := handleModals(ctx, call, tab); err != nil {
			return interp.Done(err)
		}
		outcome, err := act(ctx, call, tab, target)
		if target.Locator != nil {
			call.WarnIfSeveral(target.Locator, outcome.Matches)
		}
		if err == nil {
			err = judgeAftermath(call, outcome.Aftermath)
		}
		return interp.Done(err)
	})
}

func pointArg(call *interp.Call, name string) *page.Point {
	if !call.Args.Has(name) {
		return nil
	}
	point := call.Args.Object(name)
	return &page.Point{X: point.Number("x"), Y: point.Number("y")}
}

// countArg returns a parameter that says how many times, or how many moves.
func countArg(call *interp.Call, name string) (int, error) {
	const most = 1000
	if n := call.Args.Number(name); n < 1 || n > most || n != float64(int(n)) {
		return 0, fault.New(fault.BadArgs, "`%s` must be a whole number from 1 to %d, not %v", name, most, n)
	}
	return call.Args.Int(name), nil
}

func hover(ctx context.Context, _ *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.Hover(ctx, target)
}

func drag(ctx context.Context, call *interp.Call, tab *page.Tab, source page.Target) (page.Outcome, error) {
	steps, err := countArg(call, "steps")
	if err != nil {
		return page.Outcome{}, err
	}
	to := page.Target{Locator: call.Target("target"), Offset: pointArg(call, "to")}
	if to.Locator == nil {
		to = page.Target{Point: to.Offset}
	}
	return tab.Drag(ctx, source, to, steps)
}

func mouseDown(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.MouseDown(ctx, target, page.Button(call.Args.String("button")))
}

func mouseUp(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.MouseUp(ctx, target, page.Button(call.Args.String("button")))
}

func scroll(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	if !call.Args.Has("deltaX") && !call.Args.Has("deltaY") && target.Locator != nil {
		return tab.ScrollIntoView(ctx, target)
	}
	return tab.Wheel(ctx, target, page.Point{X: call.Args.Number("deltaX"), Y: call.Args.Number("deltaY")})
}

func tap(ctx context.Context, _ *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.Tap(ctx, target)
}

func swipe(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	steps, err := countArg(call, "steps")
	if err != nil {
		return page.Outcome{}, err
	}
	directions := map[string]page.Point{"left": {X: -1}, "right": {X: 1}, "up": {Y: -1}, "down": {Y: 1}}
	options := page.SwipeOptions{
		Direction: directions[call.Args.String("direction")], Distance: call.Args.Number("distance"),
		Steps: steps, Duration: call.Duration("durationMs"),
	}
	if from, to := pointArg(call, "from"), pointArg(call, "to"); from != nil && to != nil {
		target.Locator, target.Point, options.To = nil, from, to
	}
	return tab.Swipe(ctx, target, options)
}

func pinch(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.Pinch(ctx, target, call.Args.Number("scaleFactor"))
}

func press(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	chord, err := chordArg(call)
	if err != nil {
		return page.Outcome{}, err
	}
	return tab.Press(ctx, target, chord, call.Duration("hold"))
}

func chordArg(call *interp.Call) ([]string, error) {
	chord, unknown := schema.ParseChord(call.Args.String("key"))
	if chord == nil {
		return nil, fault.New(fault.BadArgs, "`%s` is not a key%s", unknown, diag.DidYouMean(unknown, schema.KeyNames())).
			WithNext("To enter text, use `type` or `fill`.")
	}
	return chord, nil
}

// moveKeys presses or releases each key of a chord.
func moveKeys(move func(*page.Tab, context.Context, string) (page.Outcome, error)) inputFunc {
	return func(ctx context.Context, call *interp.Call, tab *page.Tab, _ page.Target) (outcome page.Outcome, err error) {
		chord, err := chordArg(call)
		for i := 0; i < len(chord) && err == nil; i++ {
			outcome, err = move(tab, ctx, chord[i])
		}
		return outcome, err
	}
}

// pressRepeatedly presses a chord `count` times.
func pressRepeatedly(chord ...string) inputFunc {
	return func(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
		var outcome page.Outcome
		count, err := countArg(call, "count")
		for ; count > 0 && err == nil; count-- {
			outcome, err = tab.Press(ctx, target, chord, 0)
		}
		return outcome, err
	}
}

func focus(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.Focus(ctx, target, !skipsProof(call))
}

// skipsProof reports whether the step has `verify: false`, and marks it so in the report.
func skipsProof(call *interp.Call) bool {
	if call.Args.Bool("verify") {
		return false
	}
	call.MarkUnproved()
	return true
}

func fieldOptions(call *interp.Call) page.FieldOptions {
	text := call.Args.String("text") + strings.Join(call.Args.Strings("option"), "")
	return page.FieldOptions{
		Unverified: !call.Args.Bool("verify"), Secret: call.Mask(text) != text,
		Append: call.Args.Bool("append"), Delay: call.Duration("delay"), Compose: call.Args.Bool("compose"),
		OnPassword: func() { call.KeepPassword(text) },
	}
}

func typeText(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.Type(ctx, target, call.Args.String("text"), fieldOptions(call))
}

func fill(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.Fill(ctx, target, call.Args.String("text"), fieldOptions(call))
}

func selectOptions(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	return tab.Select(ctx, target, call.Args.Strings("option"), fieldOptions(call))
}

func setChecked(checked bool) inputFunc {
	return func(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
		return tab.SetChecked(ctx, target, checked, fieldOptions(call))
	}
}

func upload(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target) (page.Outcome, error) {
	var paths []string
	for _, path := range call.Args.Strings("files") {
		paths = append(paths, call.Path(path))
	}
	return tab.Upload(ctx, target, paths)
}
