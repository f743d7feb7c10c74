package page

import (
	"context"
	"math"
	"slices"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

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
	for _, door := range slices.Backward(a.way.through) {
		var carried readiness
		if err := door.world.call(a.ctx, "carryPoints", &carried, door.frame, ready.Points, a.stamped(p)); err != nil {
			return ready, err
		}
		if carried.Obstacle != nil {
			return ready, carried.Obstacle.asError(a.target, false)
		}
		a.noteArmed(door.world)
		ready.Points, ready.Window = carried.Points, carried.Window
	}
	return ready, nil
}

// aimAnywhere gets ready for input that goes to a point, or to the focus.
func (a *action) aimAnywhere(p plan) (readiness, error) {
	var ready readiness
	// No target is there to wait for, so let the page finish what it is laying out.
	p.At = a.target.Point
	if p.At != nil && !p.Blind && !a.tab.isButtonDown() {
		if err := a.tab.Settle(a.ctx); err != nil {
			return ready, err
		}
	}
	top, err := a.tab.worldOf(a.ctx, a.tab.main)
	if err == nil && !p.Blind {
		err = a.awaitStartUp(top)
	}
	if err == nil {
		err = top.call(a.ctx, "aimAnywhere", &ready, a.stamped(p))
	}
	if err != nil {
		return ready, err
	}
	if a.way = (route{world: top}); ready.Obstacle != nil {
		return ready, ready.Obstacle.asError(a.target, false)
	}
	a.noteArmed(top)
	if ready.InFrame {
		for _, w := range a.tab.scriptedWorlds() {
			ctx, cancel := context.WithTimeout(a.ctx, settleLimit)
			var inner readiness
			if w.call(ctx, "aimAnywhere", &inner, a.stamped(p)) == nil {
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
	a.tab.locked(func() { framed = len(a.tab.frames) > 1 })
	if a.target.Locator == nil || p.Blind || !a.wary && !framed {
		return a.aim(p)
	}
	p.Survey = true
	first, err := a.aim(p)
	if err != nil || first.Already {
		return first, err
	}
	if move {
		if err := a.tab.dispatch(a.ctx, a.tab.mouseMove(first.Points[0].Point, 0)); err != nil {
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

// Button is a button of the mouse. The zero value means Left.
type Button string

// The buttons.
const (
	Left   Button = "left"
	Middle Button = "middle"
	Right  Button = "right"
)

func (b Button) protocol() proto.InputMouseButton {
	if b == "" {
		return proto.InputMouseButtonLeft
	}
	return proto.InputMouseButton(b)
}

// mouseMove returns the event of a move, and notes where the pointer then is.
func (t *Tab) mouseMove(to Point, modifiers int) proto.InputDispatchMouseEvent {
	t.locked(func() { t.mouse = &to })
	event := t.mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, modifiers)
	for _, button := range []Button{Middle, Right, Left} {
		if *event.Buttons&input.MouseKeys[button.protocol()] != 0 {
			event.Button = button.protocol()
		}
	}
	return event
}

// mouseButton returns the event of a press or a release, and notes which buttons are then down.
func (t *Tab) mouseButton(button Button, down bool, count, modifiers int) proto.InputDispatchMouseEvent {
	kind, bit := proto.InputDispatchMouseEventTypeMouseReleased, input.MouseKeys[button.protocol()]
	t.locked(func() {
		if t.buttons &^= bit; down {
			kind = proto.InputDispatchMouseEventTypeMousePressed
			t.buttons |= bit
		}
	})
	event := t.mouseEvent(kind, modifiers)
	event.Button, event.ClickCount = button.protocol(), count
	return event
}

func (t *Tab) mouseEvent(kind proto.InputDispatchMouseEventType, modifiers int) proto.InputDispatchMouseEvent {
	t.mu.Lock()
	defer t.mu.Unlock()
	event := proto.InputDispatchMouseEvent{Type: kind, Button: proto.InputMouseButtonNone, Buttons: new(t.buttons), Modifiers: modifiers | t.modifiers}
	if t.mouse != nil {
		event.X, event.Y = t.mouse.X, t.mouse.Y
	}
	if t.buttons != 0 {
		event.Force = 0.5 // What a mouse reports as its pressure.
	}
	return event
}

func (t *Tab) mousePosition() *Point {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.mouse
}

func (t *Tab) isButtonDown() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buttons != 0
}

// Hover moves the pointer over a target, or to a point.
func (t *Tab) Hover(ctx context.Context, target Target) (Outcome, error) {
	return t.act(ctx, target, func(a *action) error {
		// After a change of scrolling, the browser needs a frame or two to route input to a frame.
		p := plan{Gesture: "move", Proof: []string{"pointerover", "mouseover", "pointermove", "mousemove"}, Dragging: t.isButtonDown()}
		if p.Dragging {
			p.Proof = append(p.Proof, "dragenter", "dragover")
		}
		ready, err := a.approach(p, false)
		if err != nil {
			return err
		}
		return a.conclude(a.send(t.mouseMove(ready.Points[0].Point, 0)), "the pointer")
	})
}

// MouseDown presses a button and holds it: on a target or a point, or with neither where the pointer is.
func (t *Tab) MouseDown(ctx context.Context, target Target, button Button) (Outcome, error) {
	return t.act(ctx, t.orPointer(target), func(a *action) error {
		ready, err := a.approach(plan{Gesture: "press", Proof: []string{}, Enabled: true}, true)
		if err != nil {
			return err
		}
		err = a.conclude(a.send(t.mouseMove(ready.Points[0].Point, 0), t.mouseButton(button, true, 1, 0)), "the press")
		if err != nil {
			t.top.Send(t.mouseButton(button, false, 0, 0)) // A count of 0 makes no click.
		}
		return err
	})
}

// MouseUp releases a button: over a target or a point, or with neither where the pointer is.
func (t *Tab) MouseUp(ctx context.Context, target Target, button Button) (Outcome, error) {
	if target.Locator != nil || target.Point != nil {
		if outcome, err := t.Hover(ctx, target); err != nil {
			return outcome, err
		}
	}
	return t.act(ctx, t.orPointer(Target{}), func(a *action) error {
		if _, err := a.aim(plan{Gesture: "release", Proof: []string{"pointerup", "mouseup", "drop", "dragend"}}); err != nil {
			return err
		}
		return a.conclude(a.send(t.mouseButton(button, false, 1, 0)), "the release")
	})
}

// orPointer aims a target that names nothing at where the pointer is.
func (t *Tab) orPointer(target Target) Target {
	if target.Locator == nil && target.Point == nil {
		target.Point = t.mousePosition()
	}
	return target
}

// ScrollIntoView scrolls a target to the middle of the window.
func (t *Tab) ScrollIntoView(ctx context.Context, target Target) (Outcome, error) {
	return t.act(ctx, target, func(a *action) error {
		t.beginAction()
		_, err := a.prepare("scrollToTarget", plan{Gesture: "script"})
		return err
	})
}

// Wheel turns the wheel over a target or a point. With neither, it turns where the pointer is,
// or in the middle of the window if that has not been moved.
func (t *Tab) Wheel(ctx context.Context, target Target, delta Point) (Outcome, error) {
	if delta == (Point{}) {
		return Outcome{}, fault.New(fault.BadArgs, "there is nothing to scroll by").WithNext("Give a deltaX or a deltaY other than 0.")
	}
	return t.act(ctx, t.orPointer(target), func(a *action) error {
		// The compositor routes the wheel, by the last frame that it drew.
		ready, err := a.approach(plan{Gesture: "wheel", Proof: []string{"wheel"}, Rest: true}, false)
		if err != nil {
			return err
		}
		move := t.mouseMove(ready.Points[0].Point, 0)
		wheel := t.mouseEvent(proto.InputDispatchMouseEventTypeMouseWheel, 0)
		wheel.DeltaX, wheel.DeltaY = delta.X, delta.Y
		return a.conclude(a.send(move, wheel), "the wheel")
	})
}
