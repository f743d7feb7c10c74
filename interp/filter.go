package interp

import (
	"context"
	"fmt"

	"seq/interp/value"
	"seq/lang/ir"
)

// passesFilter runs the `filter` of a `forEach`, which is JavaScript about `item` and `index`.
func (sc *Scope) passesFilter(ctx context.Context, filter ir.Expr, item value.Value, index float64) (passes bool, err error) {
	err = sc.within(ctx, sc.session.settings.Timeouts.Step, func(ctx context.Context) error {
		look := sc.newLook(ctx, 0)
		script, err := look.script(filter)
		if err != nil {
			return err
		}
		at := len(script.Args)
		script.Code = fmt.Sprintf("((item, index) => !!(%s\n))(%s, %s)", script.Code, value.HoleName(at), value.HoleName(at+1))
		script.Args = append(script.Args, item, index)
		var verdict value.Value
		needsPage := true
		if runFilter := sc.session.options.Tools.runFilter; runFilter != nil {
			verdict, needsPage, err = runFilter(ctx, script)
		}
		if needsPage {
			if err := sc.settle(ctx); err != nil {
				return err
			}
			verdict, err = look.run(script)
		}
		passes = verdict == true
		return err
	})
	return passes, err
}
