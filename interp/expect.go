package interp

import (
	"context"
	"errors"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

func (sc *Scope) expect(ctx context.Context, step *ir.Expect, timeout time.Duration) error {
	return sc.await(ctx, step, step.Condition, timeout, nil)
}

func (sc *Scope) waitUntil(ctx context.Context, step *ir.WaitUntil, timeout time.Duration) error {
	var body func() error
	if !sc.session.links.LooksAtPage(step.Condition) && sc.session.looksOutside(step.Condition) {
		// A wait with a body opens no page. Its time is for all of its looks, and not for each.
		body, sc.ownTimeout = func() error { return nil }, 0
	}
	if len(step.Body) > 0 {
		body = func() error {
			if err := sc.runBlock(ctx, step.Body); err != nil {
				return err
			}
			// The look must see what the block did, or the block would run once too often.
			return sc.within(ctx, sc.session.settings.Timeouts.Step, sc.settle)
		}
	}
	return sc.await(ctx, step, step.Condition, timeout, body)
}

// await retries a condition that may yet come to hold, and looks just once at any other.
func (sc *Scope) await(ctx context.Context, step ir.Step, condition ir.Expr, timeout time.Duration, body func() error) error {
	var last *look
	once := func(ctx context.Context, _ Page) error {
		l := sc.newLook(ctx, 0)
		holds, err := l.test(condition)
		if err == nil && !holds {
			last, err = l, errNotSo
		}
		_, isExpect := step.(*ir.Expect)
		if err == nil && isExpect && l.emptyEvery && isEvery(sc.session.meaning(condition)) {
			err = sc.guard(sc.step.Place, sc.session.settings.Guards.NothingChecked, emptyEveryFailure())
		}
		if err == nil && isExpect && len(l.unmatched) > 0 && sc.session.deniesSomething(condition) {
			sc.step.Unmatched = l.unmatched
			err = l.lookForNearMisses(ctx)
		}
		return err
	}
	var err error
	if body == nil && !sc.session.links.LooksAtPage(condition) {
		timeout, err = 0, sc.within(ctx, unlimited, func(ctx context.Context) error { return once(ctx, nil) })
	} else {
		err = sc.retry(ctx, Retry{Timeout: timeout, Settle: sc.session.deniesSomething(condition), Look: once}, body)
	}
	_, isWait := step.(*ir.WaitUntil)
	if HasPlace(err) {
		return err
	}
	switch code := fault.CodeOf(err); {
	case errors.Is(err, errNotSo):
		err = sc.unmet(ctx, step, condition, timeout, last)
	case isWait && code != fault.NotFound && sc.meansNotYet(err):
		err = interrupted(fault.New(fault.WaitTimeout, "waited %v until `%s`, which could not be evaluated", timeout, ir.PrintExpr(condition)),
			err)
	}
	return sc.withMessage(ctx, step, sc.withNearest(ctx, err))
}

// withMessage puts the step's own `message` ahead of the reason why its condition did not come to hold.
func (sc *Scope) withMessage(ctx context.Context, step ir.Step, err error) error {
	failure, ok := errors.AsType[*fault.Error](err)
	written := step.Info().Options.Get("message")
	if !ok || written == nil || failure.Code != fault.Ambiguous && !slices.Contains(notYet, failure.Code) {
		return err
	}
	if message, err := sc.Eval(ctx, written); err == nil {
		failure.Message = value.Text(message) + ": " + failure.Message
	}
	return failure
}

func isEvery(e ir.Expr) bool {
	call, ok := e.(*ir.Apply)
	return ok && call.Name.Text == "every"
}

func emptyEveryFailure() *fault.Error {
	return fault.New(fault.NothingChecked, "the list of `every` is empty, so nothing was checked").
		WithNext("See that the target or the filter is right. If the list may be empty, write `len(LIST) == 0 or every(…)`.")
}

// errNotSo stands for a condition that was false, until the wait is over and it is worth explaining.
var errNotSo = fault.New(fault.AssertFailed, "the condition does not hold")

// deniesSomething reports whether a condition could hold only because the page has not got round to something yet.
func (s *Session) deniesSomething(condition ir.Expr) bool {
	denies := false
	visit := func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Unary:
			denies = denies || e.Op == "not"
		case *ir.Is:
			denies = denies || e.Not || e.State.Text == "absent" || e.State.Text == "hidden"
		case *ir.Binary:
			op := e.Op.Text
			atMost := op[0] == '<' && s.links.LooksAtPage(e.Left) || op[0] == '>' && s.links.LooksAtPage(e.Right)
			denies = denies || op == "!=" || atMost || op == "==" && (isNothing(s.meaning(e.Left)) || isNothing(s.meaning(e.Right)))
		}
		return !denies
	}
	ir.Inspect(condition, visit)
	for _, definition := range s.links.Reached(condition) {
		ir.Inspect(definition.Value, visit)
	}
	return denies
}

// isNothing reports whether e is written as 0, "", false, null or an empty list.
func isNothing(e ir.Expr) bool {
	if list, ok := e.(*ir.List); ok {
		return len(list.Items) == 0
	}
	literal, ok := e.(*ir.Literal)
	return ok && slices.Contains([]value.Value{0.0, "", false, nil}, literal.Value) || ir.IsUndefined(e)
}
