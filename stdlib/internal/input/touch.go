package input

import (
	"context"
	"time"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func touchActions() []interp.Action {
	return []interp.Action{
		interp.NewAction(acting(tap), schema.Action{
			Name: "tap", Verbs: tool.Verb("tap", "selector"), OneOf: [][]string{{"selector"}, {"x", "y"}},
			Doc:     "Touches an element, or a point.",
			Example: `tap button("Menu")`,
		}),
		interp.NewAction(acting(swipe), schema.Action{
			Name: "swipe", Verbs: tool.Verb("swipe", "selector"), OneOf: [][]string{{"selector", "direction"}, {"from", "to"}},
			Doc:     "Slides a finger from the middle of an element, or between two points.",
			Example: `swipe ".message", direction: "left"`,
		}),
		interp.NewAction(acting(pinch), schema.Action{
			Name:    "pinch",
			Doc:     "Moves two fingers apart or together around a point.",
			Example: "input.pinch scaleFactor: 1.5",
		}),
	}
}

type tapArgs struct {
	optionalElementArgs
	pointArgs
	errorArgs
}

func (args tapArgs) aim() page.Target { return args.orElement(args.Selector, nil) }

func tap(ctx context.Context, s step, _ tapArgs) (page.Outcome, error) {
	return s.tab.Input.Tap(ctx, s.target)
}

type swipeArgs struct {
	optionalElementArgs
	Direction string  `enum:"left right up down" doc:"Which way."`
	Distance  float64 `doc:"How far; by default 60% of the element, and at most 96 pixels."`
	From      *point  `doc:"Where to touch."`
	To        *point  `doc:"Where to lift."`
	pathArgs
	DurationMs time.Duration `default:"300" doc:"How long it takes."`
	errorArgs
}

func (args swipeArgs) aim() page.Target { return elementOr(args.Selector, args.From) }

func swipe(ctx context.Context, s step, args swipeArgs) (page.Outcome, error) {
	directions := map[string]page.Point{"left": {X: -1}, "right": {X: 1}, "up": {Y: -1}, "down": {Y: 1}}
	options := page.SwipeOptions{Direction: directions[args.Direction], Distance: args.Distance, Steps: args.Steps, Duration: args.DurationMs}
	if args.From != nil && args.To != nil {
		s.target.Locator, s.target.Point = nil, (*page.Point)(args.From)
		options.To = (*page.Point)(args.To)
	}
	return s.tab.Input.Swipe(ctx, s.target, options)
}

type pinchArgs struct {
	ScaleFactor float64 `is:"required" doc:"Over 1 spreads, under 1 pinches."`
	pointArgs
	errorArgs
}

func pinch(ctx context.Context, s step, args pinchArgs) (page.Outcome, error) {
	return s.tab.Input.Pinch(ctx, s.target, args.ScaleFactor)
}
