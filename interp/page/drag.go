package page

import (
	"context"
	"encoding/json"

	"seq/interp/engine"
	"seq/interp/fault"
)

// dragThreshold is a distance past which browsers and libraries take a press for a drag.
const dragThreshold = 10

// drag is a press that is being moved. A native (HTML5) drag would run a loop of the operating
// system's, so the browser hands its data to us instead, and we send its events.
type drag struct {
	*action
	// pressedIn is the document of the press.
	pressedIn *world
	at        Point
	// data is that of a native drag; the tab's mutex guards it.
	data    json.RawMessage
	entered bool
	// down is set while the button is.
	down bool
}

// Drag presses on one target or point, moves to another in steps, and lets go there.
func (in *Input) Drag(ctx context.Context, from, to Target, steps int) (Outcome, error) {
	if to.Locator == nil && to.Point == nil {
		return Outcome{}, fault.New(fault.BadArgs, "the drag has nowhere to go")
	}
	return in.act(ctx, from, func(a *action) error {
		a.careful = true
		ready, err := a.approach(plan{Gesture: "drag", Enabled: true}, true)
		if err != nil {
			return err
		}
		d := &drag{action: a, pressedIn: a.way.world, at: ready.Points[0].Point}
		defer d.interceptNativeDrags()()
		defer d.letGo()
		if err := d.press(); err != nil {
			return err
		}
		if to.Locator == nil {
			return d.toPoint(*to.Point, max(1, steps))
		}
		return d.toTarget(to, ready.Window, max(1, steps))
	})
}

func (d *drag) interceptNativeDrags() (stop func()) {
	stopListening := d.tab.context.listen(func(t *Tab, event engine.Event) {
		if began, ok := event.(engine.DragBegan); ok && t == d.tab {
			t.update(func() { d.data = began.Data })
		}
	})
	d.tab.engine.InterceptDrags(true)
	return func() {
		d.tab.engine.InterceptDrags(false)
		stopListening()
	}
}

func (d *drag) nativeData() (data json.RawMessage) {
	d.tab.locked(func() { data = d.data })
	return data
}

func (d *drag) press() error {
	if err := d.commit(); err != nil {
		return err
	}
	d.down = true
	err := d.send(d.tab.mouse.move(d.at, 0), d.tab.mouse.button(Left, engine.Down, 1, 0))
	if err == nil {
		// The page's reports come before its answer.
		err = d.way.world.call(d.ctx, "isNativeDrag", nil)
	}
	if err != nil || d.heard(pressed) {
		return err
	}
	d.down = false
	if err := d.conclude(d.send(d.tab.mouse.button(Left, engine.Up, 1, 0)), "the press"); err != nil {
		return err
	}
	// The button is up again, so what followed would drag nothing.
	return fault.New(fault.NotDelivered, "the page told too late of the press on %s, so nothing was dragged", d.target)
}

// moveTo moves in steps, each of which takes a frame.
func (d *drag) moveTo(to Point, steps int) error {
	from := d.at
	for step := 1; step <= steps; step++ {
		d.at = between(from, to, step, steps)
		var event engine.Input = d.tab.mouse.move(d.at, 0)
		if data := d.nativeData(); data != nil {
			phase := engine.Enter
			if d.entered {
				phase = engine.Move
			}
			event, d.entered = engine.Drag{Phase: phase, At: d.at, Data: data}, true
		}
		if err := d.send(event); err != nil {
			return err
		}
	}
	return nil
}

// awaitNativeData waits for the data of a native drag, if the moves so far have begun one.
func (d *drag) awaitNativeData(ctx context.Context) error {
	var native bool
	if err := d.pressedIn.call(ctx, "isNativeDrag", &native); err != nil || !native {
		return err
	}
	return d.tab.untilOrAfter(ctx, settleLimit, func() bool { return d.data != nil })
}

// catchUp lets the page finish what the drag has begun so far. On a busy machine input overtakes its timers.
func (d *drag) catchUp() error { return d.pressedIn.call(d.ctx, "catchUpWithDrag", nil) }

// start moves far enough for a drag to begin, and waits until the page has taken it up.
func (d *drag) start(to Point) error {
	err := d.moveTo(to, 2)
	if err == nil {
		err = d.awaitNativeData(d.ctx)
	}
	if err == nil {
		err = d.catchUp()
	}
	return err
}

// release lets go where the pointer is.
func (d *drag) release() error {
	if err := d.catchUp(); err != nil {
		return err
	}
	var events []engine.Input
	if data := d.nativeData(); data != nil {
		// The page decides on a drop by its answer to the last dragover.
		if err := d.moveTo(d.at, 2); err != nil {
			return err
		}
		events = append(events, engine.Drag{Phase: engine.Up, At: d.at, Data: data})
	}
	if err := d.commit(); err != nil {
		return err
	}
	d.down = false
	up := d.tab.mouse.button(Left, engine.Up, 1, 0)
	if events == nil {
		events = append(events, up)
	}
	return d.send(events...)
}

func (d *drag) toPoint(to Point, steps int) error {
	var err error
	if length := distance(d.at, to); length > 2*dragThreshold && steps > 1 {
		err = d.start(between(d.at, to, dragThreshold, int(length)))
	}
	if err == nil {
		err = d.moveTo(to, steps)
	}
	if err == nil {
		err = d.awaitNativeData(d.ctx)
	}
	if err == nil {
		err = d.release()
	}
	if d.down {
		return err
	}
	return d.conclude(err, "the drag")
}

func (d *drag) toTarget(to Target, window Point, steps int) error {
	// A drop zone may appear, or make room, only once the drag has begun.
	nudge := Point{X: d.at.X + dragThreshold, Y: d.at.Y}
	if nudge.X >= window.X {
		nudge.X = d.at.X - dragThreshold
	}
	err := d.start(nudge)
	if err != nil {
		return err
	}
	source, matches := d.target, d.matches
	defer func() { d.matches = max(d.matches, matches) }()
	d.target, d.sent = to, false
	var ready readiness
	err = d.keepTrying(func() (err error) {
		ready, err = d.aim(plan{Gesture: "drop", Proof: []string{"drop"}})
		return err
	})
	if err == nil {
		err = d.moveTo(ready.Points[0].Point, steps)
	}
	d.sent = true
	if err == nil {
		err = d.release()
	}
	if d.down {
		return err
	}
	return d.concludeDrop(err, source)
}

// concludeDrop looks for proof: the drop of a native drag, or else the release, which a page that
// captures the pointer gets on the dragged element.
func (d *drag) concludeDrop(err error, source Target) error {
	native := d.nativeData() != nil
	if err == nil && !native && d.pressedIn != d.way.world {
		err = d.pressedIn.call(d.ctx, "conclude", nil, d.id)
	}
	if err == nil {
		err = d.askArmed(d.conclusion(), nil)
	}
	switch {
	case engine.UnlessEffect(err) != nil:
		return err
	case err != nil || d.heard(delivered):
		return d.awaitNavigations()
	case native:
		return fault.New(fault.NotDelivered, "%s was dragged to %s, which did not take the drop", source, d.target).
			WithNext("Aim at the element that accepts the drop: it must cancel dragover.")
	}
	return fault.New(fault.NotDelivered, "%s was dragged to %s, but the page refused the drag or stopped the release on its way down",
		source, d.target).
		WithNext("A person's drag would be lost too. Look for a listener that cancels dragstart, or a capturing one that calls stopPropagation.")
}

// letGo ends a drag that was cut short, even after the step's time is up.
func (d *drag) letGo() {
	if !d.down {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(d.ctx), settleLimit)
	defer cancel()
	_ = d.awaitNativeData(ctx) // The step has failed already; this is tidying up.
	t, data := d.tab, d.nativeData()
	for _, w := range d.armed {
		_ = w.call(ctx, "abandonDrag", nil, plan{ID: d.id, Budget: 1})
	}
	var end engine.Input = t.mouse.button(Left, engine.Up, 1, 0)
	if data != nil {
		end = engine.Drag{Phase: engine.Cancel, At: d.at, Data: data}
	}
	_ = t.await(ctx, d.sendNow(end))
	d.disarm()
}
