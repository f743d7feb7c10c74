package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func waitTool() interp.Tool {
	return interp.Tool{Name: "wait", Doc: "Pauses, or waits for the page.", Actions: []interp.Action{
		interp.NewAction(wait, schema.Action{
			Verbs: tool.Verb("wait", "ms"), Effect: schema.Local, Waits: true,
			Doc:     "Pauses for a fixed time, or waits for an element or a script. `wait until` says what is awaited, and is quicker.",
			Example: "wait 500ms",
			OneOf:   [][]string{{"ms"}, {"selector"}, {"selectorGone"}, {"expression"}},
		}),
	}}
}

type waitArgs struct {
	Ms           *time.Duration  `doc:"How long to pause."`
	Selector     locator.Locator `doc:"Wait until this is present, shown or not."`
	SelectorGone locator.Locator `doc:"Wait until this is absent."`
	Expression   *value.Script   `doc:"Wait until this JavaScript gives something truthy."`
}

func wait(ctx context.Context, call *interp.Call, args waitArgs) (interp.Answer, error) {
	// The action's only listed parameters are its forms.
	forms := slices.DeleteFunc(call.Action.Params.Listed().Names(), func(form string) bool { return !call.Args.Has(form) })
	if len(forms) > 1 {
		return interp.Done(fault.New(fault.BadArgs, "`wait` takes one of `%s` and `%s`, not both", forms[0], forms[1]))
	}
	if args.Ms != nil {
		return interp.Done(pause(ctx, call, *args.Ms))
	}
	timeout := call.Timeout(call.Settings().Timeouts.Wait)
	err := call.Retry(ctx, interp.Retry{Timeout: timeout, Settle: args.SelectorGone != nil, Look: args.look})
	last, failed := errors.AsType[*fault.Error](err)
	if failed && (last.Code == fault.WaitTimeout || last.Code == fault.EvalError) && !interp.HasPlace(err) {
		err = fault.New(fault.WaitTimeout, "after %v, %s", timeout, last.Message).WithNext("If the page needs longer, raise `timeout:`.")
	}
	return interp.Done(err)
}

func (args waitArgs) look(ctx context.Context, page interp.Page) error {
	if args.Expression != nil {
		return untilTruthy(ctx, page, *args.Expression)
	}
	query := locator.Query{Target: args.Selector, What: "present"}
	if args.SelectorGone != nil {
		query = locator.Query{Target: args.SelectorGone, What: "absent"}
	}
	holds, _, err := tool.Read(ctx, page, query)
	if err == nil && holds != true {
		err = fault.New(fault.WaitTimeout, "%v is not %s", query.Target, query.What)
	}
	return err
}

// pause lets a fixed time pass. The step's own `timeout` bounds it.
func pause(ctx context.Context, call *interp.Call, length time.Duration) error {
	limit := call.Timeout(length)
	if limit >= length {
		return call.PauseStep(ctx, length)
	}
	if err := call.Pause(ctx, limit); err != nil {
		return err
	}
	return fault.New(fault.StepTimeout, "a pause of %v takes more than the step's %v", length, limit).
		WithNext("Shorten the pause, or raise `timeout:`.")
}

// untilTruthy judges the value as JavaScript would. An element counts: it comes back as its description.
func untilTruthy(ctx context.Context, page interp.Page, script value.Script) error {
	v, err := page.Eval(ctx, script)
	if err == nil && !value.Truthy(v) {
		return fault.New(fault.WaitTimeout, "the expression still gives %s", value.Show(v))
	}
	return err
}
