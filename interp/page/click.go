package page

import (
	"context"
	"slices"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

// ClickOptions vary a click. The zero value is one click of the left button.
type ClickOptions struct {
	Button Button
	Count  int
	// Modifiers names the keys that are held meanwhile.
	Modifiers []string
	// Hold is how long the button stays down.
	Hold time.Duration
	// Unverified sends the click at once to where the target is drawn, and looks for no proof.
	Unverified bool
	// Window is how long after the click a console error is put down to it.
	Window time.Duration
}

// Clicked is what a click that was delivered has to tell.
type Clicked struct {
	Outcome
	// Unreachable says why the page that the click led to could not be opened, if it could not.
	Unreachable *fault.Error

	world   *world
	attempt int
	before  navigation
}

// Click clicks a target or a point, and waits for a navigation that this begins.
func (in *Input) Click(ctx context.Context, target Target, options ClickOptions) (Clicked, error) {
	t := in.tab
	modifiers, err := keysNamed(options.Modifiers)
	if err != nil {
		return Clicked{}, err
	}
	var clicked Clicked
	outcome, err := in.act(ctx, target, func(a *action) error {
		ready, err := a.approach(clickPlan(options), true)
		if err == nil {
			err = a.commit()
		}
		if err != nil {
			return err
		}
		clicked = Clicked{world: a.way.world, attempt: a.id, before: a.before[t.main]}
		t.locked(func() { a.effects.isClick, a.effects.window = true, options.Window })
		return a.click(ready.Points[0].Point, options, modifiers)
	})
	clicked.Outcome = outcome
	if err != nil {
		return clicked, err
	}
	if now := t.frames.navigationOf(t.main); now.moves > clicked.before.moves {
		clicked.Unreachable = now.unreachable(t.URL())
	}
	return clicked, nil
}

func clickPlan(options ClickOptions) plan {
	p := plan{Gesture: "press", Proof: []string{"click"}, Enabled: true, Blind: options.Unverified}
	switch {
	case options.Button == Right:
		p.Proof = []string{"contextmenu", "auxclick"}
	case options.Button == Middle:
		p.Proof = []string{"auxclick"}
	case options.Count > 1:
		p.Proof = []string{"dblclick"}
	case slices.Contains(options.Modifiers, "Control"):
		p.Proof = []string{"click", "contextmenu"} // The latter on a Mac.
	}
	return p
}

// click sends the move, the presses and the releases together: a move alone would wait for a frame.
func (a *action) click(at Point, options ClickOptions, modifiers []key) error {
	if err := a.commit(); err != nil {
		return err
	}
	events := a.tab.keyboard.holding(modifiers, func(held engine.Modifiers) []engine.Input {
		events := []engine.Input{a.tab.mouse.move(at, held)}
		for count := 1; count <= max(1, options.Count); count++ {
			events = append(events, a.tab.mouse.button(options.Button, engine.Down, count, held))
			events = append(events, a.tab.mouse.button(options.Button, engine.Up, count, held))
		}
		return events
	})
	var err error
	switch {
	case options.Hold > 0 || options.Unverified:
		err = a.sendHolding(options.Hold, events, len(modifiers)+1)
	case options.Count <= 1 && options.Button != Right && len(modifiers) == 0:
		// Any other click's proof is followed by more input.
		err = a.sendAndAsk(a.conclusion(), delivered, events...)
	default:
		err = a.send(events...)
	}
	if !options.Unverified {
		return a.conclude(err, "the click")
	}
	if err == nil {
		// The page's word of a navigation comes before its answer.
		err = a.way.world.call(a.ctx, "awaitFreshWork", nil)
	}
	if engine.UnlessEffect(err) != nil {
		return err
	}
	return a.awaitNavigations()
}

// ChangedPage lets the page settle, and reports whether the click has changed the document,
// navigated or opened a dialog.
func (c Clicked) ChangedPage(ctx context.Context) (bool, error) {
	t := c.Effects.tab
	changed := true
	err := t.Settle(ctx)
	if now := t.frames.navigationOf(t.main); err == nil && now.begun == c.before.begun && now.moves == c.before.moves {
		err = c.world.call(ctx, "changedSince", &changed, c.attempt)
	}
	return changed, engine.UnlessEffect(err)
}

// SetChecked turns a checkbox, a radio button or a switch on or off, by a click if it needs one.
func (in *Input) SetChecked(ctx context.Context, target Target, checked bool, options FieldOptions) (Outcome, error) {
	return in.act(ctx, target, func(a *action) error {
		p := clickPlan(ClickOptions{})
		p.Checked = &checked
		ready, err := a.approach(p, true)
		if err != nil || ready.Already {
			return err
		}
		if err := a.click(ready.Points[0].Point, ClickOptions{}, nil); err != nil || options.Unverified {
			return err
		}
		a.tab.locked(func() { a.effects.field = target.String() })
		return a.awaitValue(nil, options)
	})
}
