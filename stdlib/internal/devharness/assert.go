package devharness

import (
	"cmp"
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
	"seq/stdlib/internal/tool"
)

func assertTool() interp.Tool {
	action := interp.NewAction(assert, schema.Action{
		Effect: schema.Local, Asserts: true, Waits: true, Hidden: true,
		Doc:     "Compares two values, or retries a condition on the page, by devharness's rules. `expect` says more.",
		Example: `assert selector: "#total", condition: "text", operator: "gt", right: 10`,
		OneOf:   [][]string{{"selector", "condition"}, {"operator"}},
	})
	return interp.Tool{
		Name: "assert", Doc: "Compares two values, or waits for a condition on the page.", Actions: []interp.Action{action},
		ReadCondition: devharness.Condition, RunFilter: runFilter,
	}
}

type assertArgs struct {
	Left     value.Value     `is:"nullable" doc:"The value to test."`
	Operator string          `enum:"equals notEquals exists notExists gt gte lt lte contains matches" doc:"The test."`
	Right    *value.Value    `is:"nullable" doc:"What to compare with."`
	Message  *string         `doc:"What to say if it does not hold."`
	Selector locator.Locator `doc:"The element to look at, in place of [left]."`

	Condition string `enum:"present visible hittable absent text attribute count enabled" doc:"Its state, or what to read of it."`
	Attribute string `doc:"The attribute to read."`
}

func assert(ctx context.Context, call *interp.Call, args assertArgs) (interp.Answer, error) {
	var err error
	if args.Selector != nil || args.Condition != "" {
		err = assertOnPage(ctx, call, args)
	} else {
		err = args.assertValue(call, "the value", args.Left)
	}
	if failure, ok := errors.AsType[*fault.Error](err); ok && args.Message != nil && !interp.HasPlace(err) {
		failure.Message = *args.Message + ": " + failure.Message
	}
	return interp.Done(err)
}

func assertOnPage(ctx context.Context, call *interp.Call, args assertArgs) error {
	condition, operator := args.Condition, args.Operator
	query := locator.Query{Target: args.Selector, What: condition, Name: args.Attribute}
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
		operator == "equals" && (args.right() == 0.0 || args.right() == "")
	return call.Retry(ctx, interp.Retry{
		Timeout: call.Timeout(call.Settings().Timeouts.Expect), Settle: denies,
		Look: func(ctx context.Context, page interp.Page) error {
			v, matches, err := tool.Read(ctx, page, query)
			switch {
			case err != nil:
				return err
			case compares:
				return args.assertValue(call, "the "+condition+" of "+query.Target.String(), v)
			case v != true:
				return fault.New(fault.AssertFailed, "expected %v to be %s; it has %d matches, and is not", query.Target, condition, matches)
			}
			return nil
		},
	})
}

func (args assertArgs) assertValue(call *interp.Call, subject string, left value.Value) error {
	operator, right := args.Operator, args.right()
	asksExistence := operator == "exists" || operator == "notExists"
	if !asksExistence && args.Right == nil {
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

// right is null if it was not given.
func (args assertArgs) right() value.Value { return *cmp.Or(args.Right, new(value.Value)) }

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
