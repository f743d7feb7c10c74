package stdlib

import (
	"context"
	"errors"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/convert/devharness"
	"seq/lang/schema"
)

// Assert is devharness's check of a value or of the page.
func (library) Assert() interp.Tool {
	return interp.Tool{Name: "assert", Doc: "Compares two values, or waits for a condition on the page.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Local, Asserts: true, Waits: true, Hidden: true,
		OneOf:   [][]string{{"selector", "condition"}, {"operator"}},
		Doc:     "Compares two values, or retries a condition on the page, by devharness's rules. `expect` says more.",
		Example: `assert selector: "#total", condition: "text", operator: "gt", right: 10`,
		Params: schema.Params{
			{Name: "left", Type: schema.Any, TakesNull: true, Doc: "The value to test."},
			may("operator", schema.Enum("equals", "notEquals", "exists", "notExists", "gt", "gte", "lt", "lte", "contains", "matches"), "The test."),
			{Name: "right", Type: schema.Any, TakesNull: true, Doc: "What to compare with."},
			may("message", schema.String, "What to say if it does not hold."),
			may("selector", schema.Target, "The element to look at, in place of `left`."),
			may("condition", schema.Enum("present", "visible", "hittable", "absent", "text", "attribute", "count", "enabled"), "Its state, or what to read of it."),
			may("attribute", schema.String, "The attribute to read."),
			hidden(may("timeoutMs", schema.Number, "devharness's name for `timeout`.")),
		},
	}, Run: assert}}, ReadCondition: devharness.Condition}
}

func assert(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	var err error
	if call.Args.Has("selector") || call.Args.Has("condition") {
		err = assertOnPage(ctx, call)
	} else {
		err = assertValue(call, "the value", call.Args.Get("left"))
	}
	if failure, ok := errors.AsType[*fault.Error](err); ok && call.Args.Has("message") && !interp.Blamed(err) {
		failure.Message = call.Args.String("message") + ": " + failure.Message
	}
	return interp.Done(err)
}

func assertOnPage(ctx context.Context, call *interp.Call) error {
	condition, operator := call.Args.String("condition"), call.Args.String("operator")
	query := locator.Query{Target: call.Target("selector"), What: condition, Name: call.Args.String("attribute")}
	what, compares := map[string]string{"text": "textContent", "attribute": "attr", "count": "count"}[condition]
	switch {
	case query.Target == nil || condition == "":
		return fault.New(fault.BadArgs, "`assert` on the page needs both `selector` and `condition`")
	case compares && operator == "":
		return fault.New(fault.BadArgs, "the condition `%s` needs an `operator`", condition)
	case condition == "attribute" && query.Name == "":
		return fault.New(fault.BadArgs, "the condition `attribute` needs `attribute`")
	case compares:
		query.What = what
	case condition == "visible":
		query.What = "opaque"
	case condition == "enabled":
		query.What = "operable"
	}
	denies := condition == "absent" || slices.Contains([]string{"notEquals", "notExists", "lt", "lte"}, operator) ||
		operator == "equals" && (call.Args.Get("right") == 0.0 || call.Args.Get("right") == "")
	return call.Retry(ctx, interp.Retry{
		Patience: call.Timeout(call.Settings().Timeouts.Expect), Settle: denies,
		Look: func(ctx context.Context, page interp.Page) error {
			v, matches, err := read(ctx, page, query)
			switch {
			case err != nil:
				return err
			case compares:
				return assertValue(call, "the "+condition+" of "+query.Target.String(), v)
			case v != true:
				return fault.New(fault.AssertFailed, "expected %v to be %s; it has %d matches, and is not", query.Target, condition, matches)
			}
			return nil
		},
	})
}

func assertValue(call *interp.Call, subject string, left value.Value) error {
	operator, right := call.Args.String("operator"), call.Args.Get("right")
	asksExistence := operator == "exists" || operator == "notExists"
	if !asksExistence && !call.Args.Has("right") {
		return fault.New(fault.BadArgs, "the operator `%s` needs `right`", operator)
	}
	holds, err := applyOperator(operator, left, right, call.Settings())
	if err != nil || holds {
		return err
	}
	if !asksExistence {
		operator += " " + value.Show(right)
	}
	return fault.New(fault.AssertFailed, "expected %s %s, but it is %s", subject, operator, value.Show(left))
}

func applyOperator(operator string, left, right value.Value, settings interp.Settings) (bool, error) {
	switch operator {
	case "equals", "notEquals":
		return value.Equal(left, right) == (operator == "equals"), nil
	case "exists", "notExists":
		return (left != nil) == (operator == "exists"), nil
	case "matches":
		groups, err := interp.Match(value.Text(left), value.Text(right), settings)
		return groups != nil, err
	case "contains":
		if text, ok := left.(string); ok {
			return strings.Contains(text, value.Text(right)), nil
		}
		list, _ := left.([]value.Value)
		return slices.ContainsFunc(list, func(item value.Value) bool { return value.Equal(item, right) }), nil
	}
	return interp.Order(map[string]string{"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}[operator], numeric(left), numeric(right))
}

// numeric turns a text that spells a number into that number.
func numeric(v value.Value) value.Value {
	if text, ok := v.(string); ok {
		if n, ok := value.ParseNumber(text); ok {
			return n
		}
	}
	return v
}
