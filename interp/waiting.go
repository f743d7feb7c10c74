package interp

import (
	"context"
	"errors"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/ir"
)

const (
	// A wait wakes when the page signals a change. Much gives no signal (a field's value, a script's
	// variable, a CSS transition), so it also looks again after a pause that grows up to slowestLook.
	quickestLook = 10 * time.Millisecond
	slowestLook  = 100 * time.Millisecond
	// answerTime is how long past its patience a wait lets a page take over the look that it has begun.
	answerTime = 3 * time.Second
)

// Retry describes a wait for something to become so.
type Retry struct {
	Patience time.Duration
	// Settle lets the pages finish what earlier steps began before the first look.
	Settle bool
	// Look returns nil once it is so. NOT_FOUND, ASSERT_FAILED, WAIT_TIMEOUT, EVAL_ERROR, UNRESOLVED
	// and BAD_ARGS mean "not yet", and the last of them is the result when patience runs out.
	Look func(ctx context.Context, page Page) error
}

// Retry looks at the step's page until it is satisfied, waking whenever the page changes.
func (c *Call) Retry(ctx context.Context, retry Retry) error {
	err := c.scope.retry(ctx, retry, nil)
	return c.scope.withNearest(ctx, err)
}

// retry is every wait's loop. If there is a body, it runs before each look.
func (sc *Scope) retry(ctx context.Context, retry Retry, body func() error) error {
	s := sc.session
	if retry.Settle {
		if err := sc.within(ctx, s.settings.Timeouts.Step, sc.settle); err != nil {
			return err
		}
	}
	var page Page
	if body == nil {
		err := sc.within(ctx, s.settings.Timeouts.Step, func(ctx context.Context) (err error) {
			page, err = sc.Page(ctx)
			return err
		})
		if err != nil {
			return err
		}
	}
	w := &wait{scope: sc, Retry: retry, page: page, ends: time.Now().Add(retry.Patience), pause: quickestLook}
	for {
		if body != nil {
			if err := body(); err != nil {
				return err
			}
		}
		if over, err := w.round(ctx); over {
			return err
		}
	}
}

type wait struct {
	Retry
	scope *Scope
	// page is nil when the wait has no one page to be woken by.
	page  Page
	ends  time.Time
	pause time.Duration
	// reason is why the last finished look was not enough.
	reason    error
	ambiguous bool
}

// round looks once and, unless that ends the wait, pauses until the next look is due.
func (w *wait) round(ctx context.Context) (over bool, err error) {
	// A step's own `timeout` ends both its ctx and its patience, and may do so between two rounds.
	if w.reason != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return true, w.reason
	}
	over = true
	err = w.scope.within(ctx, max(time.Until(w.ends), 0)+answerTime, func(ctx context.Context) error {
		var changed <-chan struct{}
		if w.page != nil {
			changed = w.page.Changed()
		}
		err := w.Look(ctx, w.page)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil && w.reason != nil:
			return w.reason
		case fault.CodeOf(err) == fault.Ambiguous && !w.ambiguous:
			// A page between two states may hold both for a moment. Once it has settled, several is several.
			w.ambiguous, over = true, false
			return w.scope.settle(ctx)
		case !slices.Contains(notYet, fault.CodeOf(err)) || !time.Now().Before(w.ends):
			return err
		}
		w.reason = err
		if err := w.scope.session.hearAfterwords(false); err != nil {
			return err
		}
		if !w.sleep(ctx, changed) {
			return w.reason
		}
		over = false
		return nil
	})
	return over || err != nil, err
}

var notYet = []fault.Code{fault.NotFound, fault.AssertFailed, fault.WaitTimeout, fault.EvalError, fault.Unresolved, fault.BadArgs}

func (w *wait) sleep(ctx context.Context, changed <-chan struct{}) (woke bool) {
	defer func(began time.Time) { w.scope.session.waited += time.Since(began) }(time.Now())
	timer := time.NewTimer(min(w.pause, time.Until(w.ends)))
	defer timer.Stop()
	w.pause = min(2*w.pause, slowestLook)
	select {
	case <-changed:
	case <-timer.C:
	case <-ctx.Done():
		return false
	}
	return true
}

// withNearest adds to a failure for want of an element what the page has instead.
func (sc *Scope) withNearest(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*fault.Error](err)
	page := sc.openPage()
	if !ok || Blamed(err) || page == nil || sc.target == nil || failure.Code != fault.NotFound || len(failure.Found) > 0 {
		return err
	}
	failure.Found = sc.nearest(ctx, page, sc.target)
	return failure
}

func (sc *Scope) nearest(ctx context.Context, page Page, target locator.Locator) []string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	return page.Nearest(ctx, target)
}

func (sc *Scope) expect(ctx context.Context, step *ir.Expect, patience time.Duration) error {
	return sc.await(ctx, step, step.Condition, patience, nil)
}

func (sc *Scope) waitUntil(ctx context.Context, step *ir.WaitUntil, patience time.Duration) error {
	var body func() error
	if len(step.Body) > 0 {
		body = func() error {
			if err := sc.runBlock(ctx, step.Body); err != nil {
				return err
			}
			// The look must see what the block did, or the block would run once too often.
			return sc.within(ctx, sc.session.settings.Timeouts.Step, sc.settle)
		}
	}
	return sc.await(ctx, step, step.Condition, patience, body)
}

// await retries a condition that may yet come to hold, and looks just once at any other.
func (sc *Scope) await(ctx context.Context, step ir.Step, condition ir.Expr, patience time.Duration, body func() error) error {
	var last *look
	once := func(ctx context.Context, _ Page) error {
		l := sc.newLook(ctx, 0)
		holds, err := l.test(condition)
		if err == nil && !holds {
			last, err = l, errNotSo
		}
		return err
	}
	var err error
	if body == nil && !ir.LooksAtPage(condition) {
		patience, err = 0, sc.within(ctx, unlimited, func(ctx context.Context) error { return once(ctx, nil) })
	} else {
		err = sc.retry(ctx, Retry{Patience: patience, Settle: deniesSomething(condition), Look: once}, body)
	}
	_, isWait := step.(*ir.WaitUntil)
	if Blamed(err) {
		return err
	}
	switch code := fault.CodeOf(err); {
	case errors.Is(err, errNotSo):
		err = sc.unmet(ctx, step, condition, patience, last)
	case isWait && code != fault.NotFound && slices.Contains(notYet, code):
		err = interrupted(fault.New(fault.WaitTimeout, "waited %v until `%s`, which could not be evaluated", patience, ir.PrintExpr(condition)), err)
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

// errNotSo stands for a condition that was false, until the wait is over and it is worth explaining.
var errNotSo = fault.New(fault.AssertFailed, "the condition does not hold")

// deniesSomething reports whether a condition could hold only because the page has not got round to something yet.
func deniesSomething(condition ir.Expr) bool {
	denies := false
	ir.Inspect(condition, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Unary:
			denies = denies || e.Op == "not"
		case *ir.Is:
			denies = denies || e.Not || e.State.Text == "absent" || e.State.Text == "hidden"
		case *ir.Binary:
			op := e.Op.Text
			atMost := op[0] == '<' && ir.LooksAtPage(e.Left) || op[0] == '>' && ir.LooksAtPage(e.Right)
			denies = denies || op == "!=" || atMost || op == "==" && (isNothing(e.Left) || isNothing(e.Right))
		}
		return !denies
	})
	return denies
}

// isNothing reports whether e is written as 0, "", false, null or an empty list.
func isNothing(e ir.Expr) bool {
	if list, ok := e.(*ir.List); ok {
		return len(list.Items) == 0
	}
	literal, ok := e.(*ir.Literal)
	return ok && slices.Contains([]value.Value{0.0, "", false, nil}, literal.Value)
}
