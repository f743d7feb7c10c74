package input

import (
	"cmp"
	"context"
	"time"

	"seq/interp"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func pointerActions() []interp.Action {
	return []interp.Action{
		interp.NewAction(acting(click), schema.Action{
			Name: "click", Verbs: clickVerbs(), OneOf: [][]string{{"selector"}, {"x", "y"}},
			Doc:     "Clicks an element, or a point.",
			Example: `click button("Save")`,
		}),
		interp.NewAction(acting(hover), schema.Action{
			Name: "hover", Verbs: tool.Verb("hover", "selector"),
			Doc:     "Moves the pointer over an element.",
			Example: `hover link("Products")`,
		}),
		interp.NewAction(acting(moveMouse), schema.Action{
			Name: "mousemove", OneOf: [][]string{{"x", "y"}},
			Doc:     "Moves the pointer to a point.",
			Example: "input.mousemove x: 150, y: 20",
		}),
		interp.NewAction(acting(drag), schema.Action{
			Name: "drag", Verbs: tool.Verb("drag", "source", "target"), Settles: true,
			Doc:     "Drags an element onto another, or from one point to another.",
			Example: `drag "#task", "#done"`,
			OneOf:   [][]string{{"source", "target"}, {"from", "to"}},
		}),
		interp.NewAction(acting(scroll), schema.Action{
			Name: "scroll", Verbs: tool.Verb("scroll", "target"), OneOf: [][]string{{"target"}, {"deltaY"}, {"deltaX"}},
			Doc:     "Scrolls an element into view; or turns the wheel, over an element or a point if one is given.",
			Example: "scroll deltaY: 400",
		}),
	}
}

func clickVerbs() []*schema.Verb {
	target := []string{"selector"}
	return []*schema.Verb{
		{Name: "click", Positional: target},
		{
			Name: "doubleClick", Positional: target, Fixed: map[string]any{"clickCount": 2.0},
			Doc: "Clicks twice.", Example: `doubleClick text("Groceries")`,
		},
		{
			Name: "rightClick", Positional: target, Fixed: map[string]any{"button": "right"},
			Doc: "Clicks with the right button.", Example: `rightClick row("Ada")`,
		},
	}
}

type offsetArgs struct {
	At *point `doc:"Where in the element, from its top left corner."`
}

type buttonArgs struct {
	Button page.Button `enum:"left right middle" default:"left" doc:"Which button."`
}

type holdArgs struct {
	Hold time.Duration `doc:"How long it stays down."`
}

type pathArgs struct {
	Steps int `is:"whole" default:"10" min:"1" max:"1000" doc:"The number of moves on the way."`
}

type clickArgs struct {
	optionalElementArgs
	pointArgs
	ClickCount int `is:"whole" default:"1" min:"1" max:"1000" doc:"How many times."`
	buttonArgs
	Modifiers []string `enum:"Alt Control ControlOrMeta Meta Shift" doc:"Keys held meanwhile."`
	offsetArgs
	Position *point `doc:"Another name for [at]."`
	holdArgs
	proofArgs
	modalArgs
	errorArgs
}

func (args clickArgs) aim() page.Target {
	return args.orElement(args.Selector, cmp.Or(args.At, args.Position))
}

func click(ctx context.Context, s step, args clickArgs) (page.Outcome, error) {
	if err := args.uncover(ctx, s, args.Selector); err != nil {
		return page.Outcome{}, err
	}
	clicked, err := s.tab.Input.Click(ctx, s.target, page.ClickOptions{
		Button: args.Button, Count: args.ClickCount, Modifiers: args.Modifiers,
		Hold: args.Hold, Unverified: args.skipsProof(s.call), Window: s.call.Settings().Clicks.Window,
	})
	if err == nil {
		err = validateClick(ctx, s.call, clicked)
	}
	return clicked.Outcome, err
}

type hoverArgs struct {
	elementArgs
	offsetArgs
	modalArgs
	errorArgs
}

func (args hoverArgs) aim() page.Target {
	return page.Target{Locator: args.Selector, Offset: (*page.Point)(args.At)}
}

func hover(ctx context.Context, s step, args hoverArgs) (page.Outcome, error) {
	if err := args.uncover(ctx, s, args.Selector); err != nil {
		return page.Outcome{}, err
	}
	return s.tab.Input.Hover(ctx, s.target)
}

type moveArgs struct {
	pointArgs
	Steps int `is:"whole" default:"1" min:"1" max:"1000" doc:"The number of moves on the way."`
	errorArgs
}

func moveMouse(ctx context.Context, s step, args moveArgs) (outcome page.Outcome, err error) {
	from, to := s.tab.Input.Pointer(), *s.target.Point
	for left := args.Steps - 1; left >= 0 && err == nil; left-- {
		rest := float64(left) / float64(args.Steps)
		s.target.Point = &page.Point{X: to.X - (to.X-from.X)*rest, Y: to.Y - (to.Y-from.Y)*rest}
		outcome, err = s.tab.Input.Hover(ctx, s.target)
	}
	return outcome, err
}

type dragArgs struct {
	Source locator.Locator `doc:"What to drag."`
	Target locator.Locator `doc:"Where to drop it."`
	At     *point          `doc:"Where in the source to press, from its top left corner."`
	From   *point          `doc:"Where in the window to press, without a source."`
	To     *point          `doc:"Where to let go: in the target, from its top left corner, or without one in the window."`
	pathArgs
	errorArgs
}

func (args dragArgs) aim() page.Target {
	source := elementOr(args.Source, args.From)
	source.Offset = (*page.Point)(args.At)
	return source
}

func drag(ctx context.Context, s step, args dragArgs) (page.Outcome, error) {
	to := elementOr(args.Target, args.To)
	if args.Target != nil {
		to.Offset = (*page.Point)(args.To)
	}
	return s.tab.Input.Drag(ctx, s.target, to, args.Steps)
}

type scrollArgs struct {
	Target locator.Locator `doc:"The element."`
	DeltaX *float64        `doc:"Pixels to the right."`
	DeltaY *float64        `doc:"Pixels down."`
	pointArgs
	errorArgs
}

func (args scrollArgs) aim() page.Target { return args.orElement(args.Target, nil) }

func scroll(ctx context.Context, s step, args scrollArgs) (page.Outcome, error) {
	if args.DeltaX == nil && args.DeltaY == nil && s.target.Locator != nil {
		return s.tab.Input.ScrollIntoView(ctx, s.target)
	}
	none := new(0.0)
	return s.tab.Input.Wheel(ctx, s.target, page.Point{X: *cmp.Or(args.DeltaX, none), Y: *cmp.Or(args.DeltaY, none)})
}

// heldActions press and release in steps of their own.
func heldActions() []interp.Action {
	return []interp.Action{
		interp.NewAction(acting(mouseDown), schema.Action{
			Name: "mouseDown", Verbs: tool.Verb("mouseDown", "selector"),
			Doc:     "Presses a mouse button and holds it: on an element, at a point, or where the pointer is.",
			Example: `mouseDown "#task"`,
		}),
		interp.NewAction(acting(mouseUp), schema.Action{
			Name: "mouseUp", Verbs: tool.Verb("mouseUp", "selector"),
			Doc:     "Releases a mouse button: over an element, at a point, or where the pointer is.",
			Example: `mouseUp "#done"`,
		}),
		interp.NewAction(moveKeys((*page.Input).KeyDown), schema.Action{
			Name: "keyDown", Verbs: tool.Verb("keyDown", "key"),
			Doc:     "Presses a key on the focused element, and holds it. A modifier applies to the input that follows.",
			Example: `keyDown "Shift"`,
		}),
		interp.NewAction(moveKeys((*page.Input).KeyUp), schema.Action{
			Name: "keyUp", Verbs: tool.Verb("keyUp", "key"),
			Doc:     "Releases a key.",
			Example: `keyUp "Shift"`,
		}),
	}
}

type mouseArgs struct {
	optionalElementArgs
	offsetArgs
	buttonArgs
	pointArgs
	errorArgs
}

func (args mouseArgs) aim() page.Target { return args.orElement(args.Selector, args.At) }

func mouseDown(ctx context.Context, s step, args mouseArgs) (page.Outcome, error) {
	return s.tab.Input.MouseDown(ctx, s.target, args.Button)
}

func mouseUp(ctx context.Context, s step, args mouseArgs) (page.Outcome, error) {
	return s.tab.Input.MouseUp(ctx, s.target, args.Button)
}
