package interp

import (
	"context"
	"errors"

	"seq/interp/value"
	"seq/lang/ir"
)

// `break`, `continue` and `return` leave their blocks as errors do, and the loop or the call takes them.
var (
	errBreak    = errors.New("`break` outside a loop")
	errContinue = errors.New("`continue` outside a loop")
)

type returned struct{ result value.Value }

func (*returned) Error() string { return "`return` outside a call" }

func isJump(err error) bool {
	_, isReturn := errors.AsType[*returned](err)
	return isReturn || errors.Is(err, errBreak) || errors.Is(err, errContinue)
}

func (sc *Scope) leave(ctx context.Context, step *ir.Return) error {
	if step.Value == nil {
		return &returned{}
	}
	result, err := sc.handOn(ctx, step.Value)
	if err != nil {
		return err
	}
	sc.show(result)
	return &returned{result}
}

// returnedBy turns the outcome of a block's steps into that of its call. One that ends without `return` gives null.
func returnedBy(outcome error) (value.Value, error) {
	if left, ok := errors.AsType[*returned](outcome); ok {
		return left.result, nil
	}
	return nil, outcome
}

// round runs a loop's body once, and reports whether the loop goes on.
func (sc *Scope) round(ctx context.Context, body []ir.Step) (goesOn bool, err error) {
	err = sc.runBlock(ctx, body)
	switch {
	case err == nil || errors.Is(err, errContinue):
		return true, nil
	case errors.Is(err, errBreak):
		return false, nil
	}
	return false, err
}
