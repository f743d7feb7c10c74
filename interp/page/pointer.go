package page

import (
	"context"
	"math"
	"slices"

	"seq/interp/engine"
	"seq/interp/fault"
)

// aimPoint is a point in the top viewport, with its place in the target's own.
type aimPoint struct {
	Point
	Inner Point `json:"inner"`
}

// aim gets ready for the pointer, and finds the points at which it would reach the target through every frame around it.
func (a *action) aim(p plan) (readiness, error) {
	if a.target.Locator == nil {
		return a.aimAnywhere(p)
	}
	function := "aimPointer"
	if p.Blind {
		function = "aimBlindly"
	}
	p.Position = a.target.Offset
	ready, err := a.prepare(function, p)
	if err != nil || ready.Already {
		return ready, err
	}
	for _, outer := range slices.Backward(a.way.through) {
		var carried readiness
		if err := outer.world.call(a.ctx, "carryPoints", &carried, outer.frame, ready.Points, a.completed(p)); err != nil {
			return ready, err
		}
		if carried.Obstacle != nil {
			return ready, carried.Obstacle.asError(a.target, false)
		}
		a.noteArmed(outer.world)
		ready.Points, ready.Window = carried.Points, carried.Window
	}
	aimed := ready.Points[0]
	a.origin = Point{X: aimed.X - aimed.Inner.X, Y: aimed.Y - aimed.Inner.Y}
	return ready, nil
}

// aimAnywhere gets ready for input that goes to a point, or to the focus.
func (a *action) aimAnywhere(p plan) (readiness, error) {
	var ready readiness
	// No target is there to wait for, so let the page finish what it is laying out.
	p.At = a.target.Point
	if p.At != nil && !p.Blind && !a.tab.mouse.isButtonDown() {
		if err := a.tab.Settle(a.ctx); err != nil {
			return ready, err
		}
	}
	top, err := a.tab.frames.worldOf(a.ctx, a.tab.main)
	if err == nil && !p.Blind {
		err = a.awaitStartUp(top)
	}
	if err == nil {
		err = top.call(a.ctx, "aimAnywhere", &ready, a.completed(p))
	}
	if err != nil {
		return ready, err
	}
	a.way, a.origin = route{world: top}, Point{}
	if ready.Obstacle != nil {
		return ready, ready.Obstacle.asError(a.target, false)
	}
	a.noteArmed(top)
	if ready.InFrame {
		for _, w := range a.tab.frames.innerWorlds() {
			ctx, cancel := context.WithTimeout(a.ctx, settleLimit)
			var inner readiness
			if w.call(ctx, "aimAnywhere", &inner, a.completed(p)) == nil {
				a.noteArmed(w)
				ready.Password = ready.Password || inner.Password
			}
			cancel()
		}
	}
	return ready, a.awaitLeaving()
}

// approach aims, and is careful where the guard alone is not enough: after a miss, and where there
// are frames, whose presses it cannot see. It then moves the pointer there, if move is set, and
// requires the target to stay at rest under it.
func (a *action) approach(p plan, move bool) (readiness, error) {
	var framed bool
	a.tab.locked(func() { framed = len(a.tab.frames.byID) > 1 })
	if a.target.Locator == nil || p.Blind || !a.careful && !framed {
		return a.aim(p)
	}
	p.Survey = true
	first, err := a.aim(p)
	if err != nil || first.Already {
		return first, err
	}
	if move {
		if err := a.dispatch(a.tab.mouse.move(first.Points[0].Point, 0)); err != nil {
			return first, err
		}
	}
	p.Survey, p.Rest, p.Prefer = false, true, &first.Points[0].Inner
	second, err := a.aim(p)
	if err == nil && !second.Already && distance(first.Points[0].Point, second.Points[0].Point) > 1 {
		err = (&obstacle{Element: a.target.String(), Reason: "is moving"}).asError(a.target, true)
	}
	return second, err
}

func distance(a, b Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// Hover moves the pointer over a target, or to a point.
func (in *Input) Hover(ctx context.Context, target Target) (Outcome, error) {
	return in.act(ctx, target, func(a *action) error {
		// After a change of scrolling, the browser needs a frame or two to route input to a frame.
		p := plan{Gesture: "move", Proof: []string{"pointerover", "mouseover", "pointermove", "mousemove"}, Dragging: in.tab.mouse.isButtonDown()}
		if p.Dragging {
			p.Proof = append(p.Proof, "dragenter", "dragover")
		}
		ready, err := a.approach(p, false)
		if err != nil {
			return err
		}
		return a.conclude(a.send(in.tab.mouse.move(ready.Points[0].Point, 0)), "the pointer")
	})
}

// MouseDown presses a button and holds it: on a target or a point, or with neither where the pointer is.
func (in *Input) MouseDown(ctx context.Context, target Target, button Button) (Outcome, error) {
	t := in.tab
	return in.act(ctx, in.orPointer(target), func(a *action) error {
		ready, err := a.approach(plan{Gesture: "press", Proof: []string{}, Enabled: true}, true)
		if err != nil {
			return err
		}
		var events []engine.Input
		if moved := t.mouse.move(ready.Points[0].Point, 0); target.Locator != nil || target.Point != nil {
			events = append(events, moved)
		}
		err = a.conclude(a.send(append(events, t.mouse.button(button, engine.Down, 1, 0))...), "the press")
		if err != nil {
			a.sendNow(t.mouse.button(button, engine.Up, 0, 0)) // A count of 0 makes no click.
		}
		return err
	})
}

// MouseUp releases a button: over a target or a point, or with neither where the pointer is.
func (in *Input) MouseUp(ctx context.Context, target Target, button Button) (Outcome, error) {
	if target.Locator != nil || target.Point != nil {
		if outcome, err := in.Hover(ctx, target); err != nil {
			return outcome, err
		}
	}
	return in.act(ctx, in.orPointer(Target{}), func(a *action) error {
		p := plan{Gesture: "release", Proof: []string{"pointerup", "mouseup", "drop", "dragend"}, Dragging: in.tab.mouse.isButtonDown()}
		if _, err := a.aim(p); err != nil {
			return err
		}
		return a.conclude(a.send(in.tab.mouse.button(button, engine.Up, 1, 0)), "the release")
	})
}

// orPointer aims a target that names nothing at where the pointer is.
func (in *Input) orPointer(target Target) Target {
	if target.Locator == nil && target.Point == nil {
		target.Point = in.tab.mouse.position()
	}
	return target
}

// ScrollIntoView scrolls a target to the middle of the window.
func (in *Input) ScrollIntoView(ctx context.Context, target Target) (Outcome, error) {
	return in.act(ctx, target, func(a *action) error {
		in.tab.beginAction()
		_, err := a.prepare("scrollToTarget", plan{Gesture: "script"})
		return err
	})
}

// Wheel turns the wheel over a target or a point. With neither, it turns where the pointer is,
// or in the middle of the window if that has not been moved.
func (in *Input) Wheel(ctx context.Context, target Target, delta Point) (Outcome, error) {
	if delta == (Point{}) {
		return Outcome{}, fault.New(fault.BadArgs, "there is nothing to scroll by").WithNext("Give a deltaX or a deltaY other than 0.")
	}
	return in.act(ctx, in.orPointer(target), func(a *action) error {
		// The compositor routes the wheel, by the last frame that it drew.
		ready, err := a.approach(plan{Gesture: "wheel", Proof: []string{"wheel"}, Rest: true}, false)
		if err != nil {
			return err
		}
		move := in.tab.mouse.move(ready.Points[0].Point, 0)
		wheel := in.tab.mouse.event(engine.Turn, 0)
		wheel.Delta = delta
		return a.conclude(a.send(move, wheel), "the wheel")
	})
}
