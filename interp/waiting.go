package interp

import (
	"context"
	"errors"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
)

const (
	// A wait wakes when the page signals a change. Much gives no signal (a field's value, a script's
	// variable, a CSS transition), so it also looks again after a pause that grows up to slowestLook.
	quickestLook = 10 * time.Millisecond
	slowestLook  = 100 * time.Millisecond
	// answerTime is how long past its timeout a wait lets a page take over the look that it has begun.
	answerTime = 3 * time.Second
)

// Retry describes a wait for something to become so.
type Retry struct {
	Timeout time.Duration
	// Settle lets the pages finish what earlier steps began before the first look.
	Settle bool
	// Look returns nil once it is so. NOT_FOUND, ASSERT_FAILED, WAIT_TIMEOUT, EVAL_ERROR, UNRESOLVED
	// and BAD_ARGS mean "not yet", and the last of them is the result when timeout runs out.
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
			connection, err := sc.connection(ctx)
			page, _ = connection.(Page)
			return err
		})
		if err != nil {
			return err
		}
	}
	w := &wait{scope: sc, Retry: retry, page: page, ends: time.Now().Add(retry.Timeout), pause: quickestLook}
	for {
		if body != nil {
			if err := body(); err != nil {
				return err
			}
		}
		over, err := w.round(ctx)
		if over && body == nil && sc.hasShortWaits() && sc.meansNotYet(err) && sc.settle(ctx) == nil {
			// A shortened wait must not end while the page is still at work.
			_, err = w.round(ctx)
		}
		if over {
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
	// A step's own `timeout` ends both its ctx and its timeout, and may do so between two rounds.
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
		case !w.scope.meansNotYet(err) || !time.Now().Before(w.ends):
			return err
		}
		w.reason = err
		if err := w.scope.session.runDeferredChecks(false); err != nil {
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

var notYet = []fault.Code{
	fault.NotFound, fault.AssertFailed, fault.WaitTimeout, fault.EvalError, fault.Unresolved, fault.BadArgs, fault.NothingChecked,
}

// meansNotYet reports whether a wait goes on after a failure. Playwright's ends when the code that it repeats throws.
func (sc *Scope) meansNotYet(err error) bool {
	code := fault.CodeOf(err)
	return slices.Contains(notYet, code) && (code != fault.EvalError || !sc.likeJavaScript())
}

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
	if !ok || HasPlace(err) || page == nil || sc.target == nil || failure.Code != fault.NotFound || len(failure.Found) > 0 {
		return err
	}
	failure.Found = sc.nearest(ctx, page, sc.target)
	return failure
}

func (sc *Scope) nearest(ctx context.Context, page Page, target locator.Locator) []string {
	if sc.hasShortWaits() {
		return nil // Nobody reads why a run with a step left out has failed.
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	return page.Nearest(ctx, target)
}
