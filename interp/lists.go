package interp

import (
	"maps"
	"math"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

func (l *look) list(e *ir.List) (value.Value, error) {
	items := make([]value.Value, len(e.Items))
	for i, item := range e.Items {
		var err error
		items[i], err = l.eval(item)
		if err != nil {
			return nil, err
		}
	}
	return value.Bounded(items)
}

// numbers gives a range, which is empty when it would have to count down.
func (l *look) numbers(e *ir.Range) (value.Value, error) {
	from, err := l.wholeNumber(e.From)
	if err != nil {
		return nil, err
	}
	to, err := l.wholeNumber(e.To)
	if err != nil {
		return nil, err
	}
	count := max(to-from+1, 0)
	if err := value.CheckItems(count); err != nil {
		return nil, err
	}
	items := make([]value.Value, int(count))
	for i := range items {
		items[i] = from + float64(i)
	}
	return items, nil
}

func (l *look) wholeNumber(e ir.Expr) (float64, error) {
	v, err := l.evalAs(e, schema.Number)
	n, _ := v.(float64)
	if err == nil && n != math.Trunc(n) {
		err = fault.New(fault.BadArgs, "a range goes between whole numbers, and `%s` is %s", ir.PrintExpr(e), value.Show(v))
	}
	return n, err
}

func (l *look) comprehension(e *ir.Comprehension) (value.Value, error) {
	list, err := l.evalAs(e.List, schema.List)
	if err != nil {
		return nil, err
	}
	locals := map[string]value.Value{}
	maps.Copy(locals, l.locals)
	// A failure is explained by the list as a whole, and not by each item's comparisons.
	explained := len(l.seen)
	return l.withLocals(locals, func() (value.Value, error) {
		items := []value.Value{}
		for _, item := range list.([]value.Value) {
			locals[e.Item.Text] = item
			v, wanted, err := l.comprehensionItem(e)
			if err != nil {
				return nil, err
			}
			l.seen = l.seen[:explained]
			if wanted {
				items = append(items, v)
			}
		}
		return value.Bounded(items)
	})
}

func (l *look) comprehensionItem(e *ir.Comprehension) (v value.Value, wanted bool, err error) {
	// Counted over the whole expression, so that one list within another stops before it is made.
	l.items++
	if err := value.CheckItems(float64(l.items)); err != nil {
		return nil, false, err
	}
	if err := l.ctx.Err(); err != nil {
		return nil, false, err
	}
	if e.Filter != nil {
		wanted, err = l.test(e.Filter)
		if !wanted || err != nil {
			return nil, false, err
		}
	}
	v, err = l.eval(e.Value)
	if err == nil {
		err = l.made.Add(v)
	}
	return v, true, err
}
