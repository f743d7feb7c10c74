// Package input holds the tools that do what a person does: point, type, fill in forms, and answer dialogs.
package input

import (
	"context"
	"slices"

	"seq/interp"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/stdlib/internal/tool"
)

// Tools returns this package's tools.
func Tools() []interp.Tool {
	input := interp.Tool{
		Name: "input", Doc: "Gives the page real pointer, touch and key input, and proves that it arrived.",
		Actions: slices.Concat(pointerActions(), heldActions(), touchActions(), keyActions(), fieldActions()),
	}
	return []interp.Tool{input, fillFormTool(), dialogTool(), detectModalsTool(), dismissModalTool()}
}

// inputArgs is what the arguments of each action of the input tool can tell.
type inputArgs interface {
	aim() page.Target
	judge(call *interp.Call, effects *page.EffectLog) error
}

// step is what an action of the input tool works with.
type step struct {
	call   *interp.Call
	tab    *page.Tab
	target page.Target
}

// acting makes the behaviour of an action from the input that it sends, and judges what that causes.
func acting[Args inputArgs](act func(context.Context, step, Args) (page.Outcome, error)) tool.Behaviour[Args] {
	return tool.OnTab(func(ctx context.Context, call *interp.Call, tab *page.Tab, args Args) (interp.Answer, error) {
		target := args.aim()
		target.Timeout = call.TargetTimeout()
		outcome, err := act(ctx, step{call, tab, target}, args)
		if target.Locator != nil {
			call.WarnIfSeveral(target.Locator, outcome.Matches)
		}
		if err == nil {
			err = args.judge(call, outcome.Effects)
		}
		return interp.Done(err)
	})
}

type elementArgs struct {
	Selector locator.Locator `is:"required" doc:"The element."`
}

func (args elementArgs) aim() page.Target { return page.Target{Locator: args.Selector} }

type optionalElementArgs struct {
	Selector locator.Locator `doc:"The element."`
}

func (args optionalElementArgs) aim() page.Target { return page.Target{Locator: args.Selector} }

type pointArgs struct {
	X *float64 `doc:"Pixels from the viewport's left edge."`
	Y *float64 `doc:"Pixels from the viewport's top edge."`
}

func (args pointArgs) aim() page.Target { return args.orElement(nil, nil) }

// orElement aims at the point if one is given, and else at the element.
func (args pointArgs) orElement(element locator.Locator, offset *point) page.Target {
	if args.X != nil && args.Y != nil {
		return page.Target{Point: &page.Point{X: *args.X, Y: *args.Y}, Offset: (*page.Point)(offset)}
	}
	return page.Target{Locator: element, Offset: (*page.Point)(offset)}
}

// point is page.Point as an argument.
type point struct {
	X float64 `is:"required"`
	Y float64 `is:"required"`
}

// elementOr aims at the element if one is given, and else at the point.
func elementOr(element locator.Locator, otherwise *point) page.Target {
	if element != nil {
		return page.Target{Locator: element}
	}
	return page.Target{Point: (*page.Point)(otherwise)}
}

// proofArgs is `verify` for an action that has nothing to read back.
type proofArgs struct {
	Verify bool `default:"true" doc:"With false, send the input at once and without proof."`
}

// skipsProof reports whether the step has `verify: false`, and marks it so in the report.
func (args proofArgs) skipsProof(call *interp.Call) bool {
	if !args.Verify {
		call.MarkUnproved()
	}
	return !args.Verify
}
