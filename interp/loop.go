package interp

import (
	"context"
	"fmt"
	"math"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// mostItems is how many items a forEach without `max` may run, and how many rounds a while.
const mostItems = 100

func (sc *Scope) loop(ctx context.Context, step *ir.ForEach) error {
	items, most, err := sc.loopBounds(ctx, step)
	if err != nil {
		return err
	}
	tooMany := fault.New(fault.Limit, "forEach has more than %d items to run", mostItems).WithNext("Say how many may run, with `max N`.")
	filter := step.Options.Get("filter")
	if step.Max == nil && step.Where == nil && filter == nil && len(items) > most {
		return tooMany
	}
	ran := 0
	for index, item := range items {
		wanted, err := sc.wants(ctx, step, filter, item, float64(index))
		switch {
		// Past its max, a loop tests items only to tell whether it leaves any out.
		case err != nil && (ran < most || step.Max == nil || statusOf(err) != Failed):
			return err
		case !wanted && err == nil:
			continue
		case ran == most && step.Max == nil:
			return tooMany
		case ran == most:
			sc.session.warn(sc.step.Place, "MAX_REACHED",
				fmt.Sprintf("forEach stopped after its max of %d; the list has %d items", most, len(items)))
			return nil
		}
		ran++
		sc.bind(step.Item.Text, item)
		sc.bind(step.IndexName(), float64(index))
		if goesOn, err := sc.round(ctx, step.Body); !goesOn {
			return err
		}
	}
	if ran == 0 {
		sc.step.Logs = append(sc.step.Logs, fmt.Sprintf("forEach ran none of %d items", len(items)))
	}
	return nil
}

func (sc *Scope) loopBounds(ctx context.Context, step *ir.ForEach) (items []value.Value, most int, err error) {
	list, err := sc.handOn(ctx, step.List)
	if err != nil {
		return nil, 0, err
	}
	list = itemsOf(list)
	if err := Conform(list, schema.List, ir.PrintExpr(step.List)); err != nil {
		return nil, 0, err
	}
	most, err = sc.mostRounds(ctx, step.Max)
	return list.([]value.Value), most, err
}

// mostRounds works out a loop's `max`, which may be nil.
func (sc *Scope) mostRounds(ctx context.Context, written ir.Expr) (int, error) {
	if written == nil {
		return mostItems, nil
	}
	limit, err := sc.Eval(ctx, written)
	if err != nil {
		return 0, err
	}
	n, ok := limit.(float64)
	if !ok || n < 0 || n != math.Trunc(n) {
		return 0, fault.New(fault.BadArgs, "`max` must be a whole number, not %s", value.Describe(limit))
	}
	return int(min(n, math.MaxInt32)), nil
}

func (sc *Scope) while(ctx context.Context, step *ir.While) error {
	most, err := sc.mostRounds(ctx, step.Max)
	if err != nil {
		return err
	}
	for ran := 0; ; ran++ {
		holds, err := sc.testOnce(ctx, step.Condition, nil)
		switch {
		case err != nil || !holds:
			return err
		case ran == most && step.Max == nil:
			return fault.New(fault.Limit, "`%s` still holds after %d rounds", ir.PrintExpr(step.Condition), most).
				WithNext("See that the loop ends, or say how many rounds may run, with `max N`.")
		case ran == most:
			sc.session.warn(sc.step.Place, "MAX_REACHED", fmt.Sprintf("while stopped after its max of %d, and its condition still holds", most))
			return nil
		}
		if goesOn, err := sc.round(ctx, step.Body); !goesOn {
			return err
		}
	}
}

// wants applies the loop's tests to an item, without binding it: the variables keep the last item that ran.
func (sc *Scope) wants(ctx context.Context, step *ir.ForEach, filter ir.Expr, item value.Value, index float64) (bool, error) {
	if step.Where != nil {
		holds, err := sc.testOnce(ctx, step.Where, map[string]value.Value{step.Item.Text: item, step.IndexName(): index})
		if !holds || err != nil {
			return false, err
		}
	}
	if filter == nil {
		return true, nil
	}
	return sc.passesFilter(ctx, filter, item, index)
}
