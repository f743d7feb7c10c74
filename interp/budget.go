package interp

import (
	"context"
	"errors"
	"time"

	"seq/interp/fault"
)

// clock measures a run's own time, which stands still while a debugger holds the run.
type clock struct {
	origin time.Time
	// heldAt is when the clock was stopped, and holds how many callers have stopped it.
	heldAt time.Time
	holds  int
}

func newClock() clock { return clock{origin: time.Now()} }

func (c *clock) now() time.Duration {
	if c.holds > 0 {
		return c.heldAt.Sub(c.origin)
	}
	return time.Since(c.origin)
}

func (c *clock) hold() (release func()) {
	c.holds++
	if c.holds == 1 {
		c.heldAt = time.Now()
	}
	return func() {
		c.holds--
		if c.holds == 0 {
			c.origin = c.origin.Add(time.Since(c.heldAt))
		}
	}
}

// budget is the time that a run, a teardown or a block of steps may take.
type budget struct {
	ends, length time.Duration
	code         fault.Code
	owner        string
}

func (s *Session) newBudget(length time.Duration, code fault.Code, owner string) budget {
	return budget{ends: s.clock.now() + length, length: length, code: code, owner: owner}
}

// limited returns the scope with a further budget, if that ends sooner than the one it has.
func (sc *Scope) limited(length time.Duration, code fault.Code, owner string) *Scope {
	inner := *sc
	if next := sc.session.newBudget(length, code, owner); next.ends < sc.budget.ends {
		inner.budget = next
	}
	return &inner
}

func (b budget) spent(last error) *fault.Error {
	return interrupted(fault.New(b.code, "%s took more than its %v", b.owner, b.length), last).
		WithNext("If it needs longer, raise `timeout:` on the step, or the budget under [timeouts] in seq.toml.")
}

// budgetExceeded is the cause of a context that ended with its budget.
type budgetExceeded struct{ budget }

func (budgetExceeded) Error() string { return context.DeadlineExceeded.Error() }

func (budgetExceeded) Unwrap() error { return context.DeadlineExceeded }

// ended says why a context is over. Only the caller of the run cancels it: a budget further out that is spent is a failure.
func ended(ctx context.Context, last error) *fault.Error {
	if cause, ok := errors.AsType[budgetExceeded](context.Cause(ctx)); ok {
		return cause.spent(last)
	}
	return cancelled(last)
}

func cancelled(last error) *fault.Error {
	return interrupted(fault.New(fault.Cancelled, "the run was cancelled"), last)
}

// interrupted adds to an interruption what the step was waiting for, and whether it had acted.
func interrupted(e *fault.Error, last error) *fault.Error {
	if reason, ok := errors.AsType[*fault.Error](last); ok {
		e.MayHaveActed = reason.MayHaveActed
		if reason.Code != fault.StepTimeout && reason.Code != fault.Cancelled {
			e.Found = []string{reason.Message}
		}
	}
	return e
}

// within does work under the scope's budget and a limit of its own, and names whichever ran out.
// Work never starts once the run is cancelled or out of time.
func (sc *Scope) within(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	left := sc.budget.ends - sc.session.clock.now()
	if ctx.Err() != nil {
		return ended(ctx, nil)
	}
	if left <= 0 {
		return sc.budget.spent(nil)
	}
	tightest := budget{length: limit, code: fault.StepTimeout, owner: "the step"}
	if left < limit {
		tightest = sc.budget
	}
	bounded, cancel := context.WithTimeoutCause(ctx, min(limit, left), budgetExceeded{tightest})
	defer cancel()
	err := work(bounded)
	switch {
	case err == nil || HasPlace(err) || bounded.Err() == nil:
		return err
	case errors.Is(ctx.Err(), context.Canceled):
		return cancelled(err)
	case left < limit && ctx.Err() == nil:
		return sc.budget.spent(err)
	case fault.CodeOf(err) == "" && statusOf(err) == Failed:
		return ended(bounded, nil)
	}
	return err
}

// unlimited is the limit of work that bounds itself.
const unlimited = 1000 * time.Hour

// pause lets time pass, unless ctx ends first.
func (sc *Scope) pause(ctx context.Context, length time.Duration) error {
	defer func(began time.Time) { sc.session.waited += time.Since(began) }(time.Now())
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Milliseconds turns a number of the language into a duration.
func Milliseconds(n float64) time.Duration {
	return time.Duration(min(n*float64(time.Millisecond), float64(unlimited)))
}

// InMilliseconds turns a duration into a number of the language or of a report, to a tenth of a millisecond.
func InMilliseconds(d time.Duration) float64 {
	return float64(d.Round(100*time.Microsecond).Microseconds()) / 1000
}
