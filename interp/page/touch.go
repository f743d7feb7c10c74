package page

import (
	"context"
	"math"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Tap touches a target or a point.
func (in *Input) Tap(ctx context.Context, target Target) (Outcome, error) {
	return in.act(ctx, target, func(a *action) error {
		ready, err := a.approach(plan{Gesture: "press", Proof: []string{"touchend", "click"}, Enabled: true}, false)
		if err != nil {
			return err
		}
		return a.conclude(a.send(touch(engine.Down, ready.Points[0].Point), touch(engine.Up)), "the tap")
	})
}

// SwipeOptions say where a swipe goes: to To, or else in Direction, which has length 1.
type SwipeOptions struct {
	To        *Point
	Direction Point
	// Distance is by default 60% of the target, and at most 96 pixels.
	Distance float64
	Steps    int
	Duration time.Duration
}

// Swipe slides a finger from a target or a point.
func (in *Input) Swipe(ctx context.Context, target Target, options SwipeOptions) (Outcome, error) {
	return in.slide(ctx, target, "the swipe", options.Steps, options.Duration, func(ready readiness) (from, to []Point) {
		start, end := ready.Points[0].Point, options.To
		if end == nil {
			length, direction := options.Distance, options.Direction
			if length == 0 {
				length = min(96, 0.6*math.Abs(ready.Size.X*direction.X+ready.Size.Y*direction.Y))
			}
			end = new(inside(ready.Window, Point{X: start.X + direction.X*length, Y: start.Y + direction.Y*length}))
		}
		return []Point{start}, []Point{*end}
	})
}

// Pinch moves two fingers apart (scale over 1) or together, around a point or the middle of the window.
func (in *Input) Pinch(ctx context.Context, target Target, scale float64) (Outcome, error) {
	if scale <= 0 {
		return Outcome{}, fault.New(fault.BadArgs, "scaleFactor must be over 0, and is %v", scale)
	}
	const steps, closest, farthest = 10, 40, 200
	return in.slide(ctx, target, "the pinch", steps, 0, func(ready readiness) (from, to []Point) {
		middle := ready.Points[0].Point
		fingers := func(reach float64) []Point {
			left, right := Point{X: middle.X - reach, Y: middle.Y}, Point{X: middle.X + reach, Y: middle.Y}
			return []Point{inside(ready.Window, left), inside(ready.Window, right)}
		}
		widest := min(farthest, closest*max(scale, 1/scale))
		if scale >= 1 {
			return fingers(widest / scale), fingers(widest)
		}
		return fingers(widest), fingers(widest * scale)
	})
}

// slide puts fingers down, moves them in steps, and lifts them.
func (in *Input) slide(
	ctx context.Context, target Target, what string, steps int, duration time.Duration, path func(readiness) (from, to []Point),
) (Outcome, error) {
	steps = max(1, steps)
	return in.act(ctx, target, func(a *action) error {
		proof := []string{"touchmove", "pointermove", "pointerup", "pointercancel"}
		ready, err := a.approach(plan{Gesture: "press", Proof: proof, Rest: true}, false)
		if err != nil {
			return err
		}
		from, to := path(ready)
		start := time.Now()
		err = a.send(touch(engine.Down, from...))
		for step := 1; step <= steps && err == nil && !a.heard(missed); step++ {
			fingers := make([]Point, len(from))
			for i := range fingers {
				fingers[i] = between(from[i], to[i], step, steps)
			}
			err = in.tab.pause(ctx, nil, time.Until(start.Add(duration*time.Duration(step)/time.Duration(steps))))
			if err == nil {
				err = a.send(touch(engine.Move, fingers...))
			}
		}
		if err != nil {
			a.sendNow(touch(engine.Cancel))
			return a.conclude(err, what)
		}
		return a.conclude(a.send(touch(engine.Up)), what)
	})
}

func touch(phase engine.Phase, fingers ...Point) engine.Touch {
	return engine.Touch{Phase: phase, Fingers: fingers}
}

func between(from, to Point, step, steps int) Point {
	part := float64(step) / float64(steps)
	return Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}
}

func inside(window, point Point) Point {
	return Point{X: min(max(point.X, 1), window.X-1), Y: min(max(point.Y, 1), window.Y-1)}
}
