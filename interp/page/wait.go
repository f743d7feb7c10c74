package page

import (
	"context"
	"errors"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

// setHalt says that the page has stopped running and why, or with nil that it runs again.
// Calls that need the page then fail at once with that fault. It needs the tab's mutex.
func (t *Tab) setHalt(reason *fault.Error) {
	if t.halt != nil {
		t.running, t.stopRunning = context.WithCancelCause(context.Background())
	}
	t.halt = reason
	if reason != nil {
		t.stopRunning(reason)
	}
}

// halted returns the reason why the page does not run, or nil.
func (t *Tab) halted() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.halt == nil {
		return nil
	}
	reason := *t.halt
	return &reason
}

// usable returns the reason, if any, why nothing more may be sent to the page.
func (t *Tab) usable(ctx context.Context) error {
	if ctx.Err() != nil {
		return engine.ContextFault(ctx)
	}
	if err := t.Err(); err != nil {
		return err
	}
	return t.halted()
}

// until waits for a state of the tab. holds runs with t.mu held.
func (t *Tab) until(ctx context.Context, holds func() bool) error {
	for {
		updated := t.updated.Next()
		if err := t.Err(); err != nil {
			return err
		}
		t.mu.Lock()
		done := holds()
		t.mu.Unlock()
		if done {
			return nil
		}
		if err := t.context.browser.sleep(ctx, updated); err != nil {
			return err
		}
	}
}

// untilOrAfter is until that also ends, without an error, when the timeout has run out.
func (t *Tab) untilOrAfter(ctx context.Context, timeout time.Duration, holds func() bool) error {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := t.until(limited, holds); !timedOut(err) || ctx.Err() != nil {
		return err
	}
	return nil
}

// untilRunning is until for a state that a halted page cannot reach.
func (t *Tab) untilRunning(ctx context.Context, holds func() bool) error {
	if err := t.until(ctx, func() bool { return t.halt != nil || holds() }); err != nil {
		return err
	}
	return t.halted()
}

// pause waits for wake, but no longer than limit.
func (t *Tab) pause(ctx context.Context, wake <-chan struct{}, limit time.Duration) error {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-wake:
	case <-timer.C:
	case <-t.context.browser.Lost():
	case <-ctx.Done():
		return engine.ContextFault(ctx)
	}
	return t.Err()
}

// call is await for an operation that needs the page to be running, and so is not even begun if it is not.
func (t *Tab) call(ctx context.Context, operation engine.Wait) error {
	if err := t.usable(ctx); err != nil {
		return err
	}
	return t.await(ctx, operation)
}

// ask is call for an operation with a result.
func ask[T any](ctx context.Context, t *Tab, operation func(context.Context) (T, error)) (result T, err error) {
	err = t.call(ctx, func(ctx context.Context) (err error) {
		result, err = operation(ctx)
		return err
	})
	return result, err
}

// await waits for the engine, as one round trip.
func (t *Tab) await(ctx context.Context, wait engine.Wait) error {
	t.locked(func() { t.stats.RoundTrips++ })
	return t.whileRunning(ctx, wait)
}

// whileRunning gives up a wait when the page halts, since no reply comes then.
func (t *Tab) whileRunning(ctx context.Context, wait engine.Wait) error {
	t.mu.Lock()
	running := t.running
	t.mu.Unlock()
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(running, cancel)()
	err := wait(limited)
	switch {
	case err == nil:
		return nil
	case running.Err() != nil && errors.Is(err, limited.Err()):
		return new(*engine.AsFault(ctx, context.Cause(running)))
	case errors.Is(err, engine.ErrRefused) && t.Err() != nil:
		return t.Err() // The tab's end says more than what the call made of it.
	}
	return engine.Explain(ctx, err)
}

// inEachDocument repeats a look for as long as documents are replaced under it.
func (t *Tab) inEachDocument(ctx context.Context, look func() error) error {
	for {
		updated := t.updated.Next()
		if err := look(); !isReplaced(err) {
			return err
		}
		if err := t.pause(ctx, updated, replacedPause); err != nil {
			return err
		}
	}
}
