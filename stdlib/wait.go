package stdlib

import (
	"context"
	"errors"
	"slices"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/schema"
)

// Wait pauses, or waits in one of devharness's ways.
func (library) Wait() interp.Tool {
	return interp.Tool{Name: "wait", Doc: "Pauses, or waits for the page.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("wait", "ms"), Effect: schema.Local, Waits: true,
		OneOf:   [][]string{{"ms"}, {"selector"}, {"selectorGone"}, {"expression"}},
		Doc:     "Pauses for a fixed time, or waits for an element or a script. `wait until` says what is awaited, and is quicker.",
		Example: `wait 500ms`,
		Params: schema.Params{
			may("ms", schema.Number, "How long to pause."),
			may("selector", schema.Target, "Wait until this is present, shown or not."),
			may("selectorGone", schema.Target, "Wait until this is absent."),
			holding(schema.Script, may("expression", schema.String, "Wait until this JavaScript gives something truthy.")),
			hidden(may("timeoutMs", schema.Number, "devharness's name for `timeout`.")),
			hidden(may("pollIntervalMs", schema.Number, "Accepted for devharness. seq looks whenever the page changes.")),
		},
	}, Run: wait}}}
}

func wait(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	forms := slices.DeleteFunc([]string{"ms", "selector", "selectorGone", "expression"}, func(form string) bool { return !call.Args.Has(form) })
	if len(forms) > 1 {
		return interp.Done(fault.New(fault.BadArgs, "`wait` takes one of `%s` and `%s`, not both", forms[0], forms[1]))
	}
	patience := call.Timeout(call.Settings().Timeouts.Wait)
	form := forms[0]
	if form == "ms" {
		return interp.Done(pause(ctx, call))
	}
	err := call.Retry(ctx, interp.Retry{Patience: patience, Settle: form == "selectorGone", Look: func(ctx context.Context, page interp.Page) error {
		if form == "expression" {
			return untilTruthy(ctx, page, call.Script(form))
		}
		query := locator.Query{Target: call.Target(form), What: "present"}
		if form == "selectorGone" {
			query.What = "absent"
		}
		holds, _, err := read(ctx, page, query)
		if err == nil && holds != true {
			err = fault.New(fault.WaitTimeout, "%v is not %s", query.Target, query.What)
		}
		return err
	}})
	if last, ok := errors.AsType[*fault.Error](err); ok && (last.Code == fault.WaitTimeout || last.Code == fault.EvalError) && !interp.Blamed(err) {
		err = fault.New(fault.WaitTimeout, "after %v, %s", patience, last.Message).WithNext("If the page needs longer, raise `timeoutMs`.")
	}
	return interp.Done(err)
}

// pause lets a fixed time pass. The step's own `timeout` bounds it; devharness's `timeoutMs` is for its other forms.
func pause(ctx context.Context, call *interp.Call) error {
	length := call.Duration("ms")
	limit := call.Timeout(length)
	if limit >= length || call.Args.Has("timeoutMs") {
		return call.Pause(ctx, length)
	}
	if err := call.Pause(ctx, limit); err != nil {
		return err
	}
	return fault.New(fault.StepTimeout, "a pause of %v takes more than the step's %v", length, limit).WithNext("Shorten the pause, or raise `timeout:`.")
}

// untilTruthy judges the value as JavaScript would. An element counts: it comes back as its description.
func untilTruthy(ctx context.Context, page interp.Page, script value.Script) error {
	v, err := page.Eval(ctx, script)
	if err == nil && (v == nil || v == false || v == 0.0 || v == "") {
		return fault.New(fault.WaitTimeout, "the expression still gives %s", value.Show(v))
	}
	return err
}

// read looks at a page once, and gives the answer and the number of matches.
func read(ctx context.Context, page interp.Page, query locator.Query) (value.Value, int, error) {
	answer, err := page.Read(ctx, query)
	if err != nil {
		return nil, 0, err
	}
	v, err := value.Parse(answer.Value)
	return v, answer.Matches, err
}
