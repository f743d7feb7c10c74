package page

import (
	"context"
	"errors"
	"sync"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/internal/signal"
)

// Tab is one page of a context, with all its frames.
type Tab struct {
	Notes
	context *Context
	engine  engine.Tab
	opener  *Tab
	main    *frame
	console Console

	// updated fires when an event has changed what mu guards.
	updated signal.Signal
	// changed fires when the page reports a change, or a document comes or goes.
	changed signal.Signal

	// mu guards the rest, and the state of all the tab's parts.
	mu   sync.Mutex
	gone error
	// halt is why nothing in the page runs for now: an open dialog, or a paused debugger. Setting it ends running.
	halt        *fault.Error
	running     context.Context //nolint:containedctx // It stands for a state of the page.
	stopRunning context.CancelCauseFunc
	stats       Stats
	debugger    engine.Debugger
	adopted     bool
	// actedAt is when we last acted on the tab.
	actedAt time.Time
	//PARTS
	frames map[engine.FrameID]*frame
	dialogState
	unsettled  bool
	actedPopup *Tab
	lastRef    int
	inputState
	networkLog
	sockets socketLog
	issues  issueLog
}

func newTab(c *Context, link engine.Tab, opened engine.TabOpened) *Tab {
	t := &Tab{context: c, engine: link, opener: c.tabOf(opened.Opener), main: &frame{id: opened.Main, url: opened.URL}}
	t.running, t.stopRunning = context.WithCancelCause(context.Background())
	t.frames = map[engine.FrameID]*frame{t.main.id: t.main}
	t.inFlight = map[string]*Exchange{}
	return t
}

// Stats counts what a tab has cost so far.
type Stats struct {
	// RoundTrips counts the waits for the engine; calls that go out together count once.
	RoundTrips int
	// Frames counts the frames that were waited for in the page.
	Frames int
	// App is the time spent waiting for navigations, and for the page to settle.
	App time.Duration
	// Waiting is the time spent waiting for a target to appear, become usable or take its value.
	Waiting time.Duration
}

// ID is the browser's name for the tab.
func (t *Tab) ID() string { return t.engine.ID() }

// Context returns the context that the tab belongs to.
func (t *Tab) Context() *Context { return t.context }

// Opener returns the tab that opened this one, or nil.
func (t *Tab) Opener() *Tab { return t.opener }

// Stats returns the tab's counters.
func (t *Tab) Stats() Stats {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stats
}

// Err says why the tab cannot be used any more, or is nil.
func (t *Tab) Err() error {
	t.mu.Lock()
	gone := t.gone
	t.mu.Unlock()
	if lost := t.context.browser.engine.Err(); lost != nil {
		gone = lost
	}
	return engine.Explain(context.Background(), gone)
}

// Activate brings the tab to the front.
func (t *Tab) Activate(ctx context.Context) error {
	return engine.Explain(ctx, t.engine.Activate(ctx))
}

// Close closes the tab without asking its page. A tab that has closed already stays so,
// and an adopted one is only let go of.
func (t *Tab) Close(ctx context.Context) error {
	if t.IsAdopted() {
		return t.context.release(ctx, t)
	}
	refused := engine.Explain(ctx, t.engine.Close(ctx))
	err := t.until(ctx, func() bool { return refused != nil })
	switch {
	case fault.CodeOf(err) == fault.TabGone:
		return nil
	case err == nil:
		return refused
	}
	return err
}

// update changes the tab's state and wakes those who wait on it.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	change()
	t.mu.Unlock()
	t.updated.Fire()
}

// locked runs use with the tab's state held still.
func (t *Tab) locked(use func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	use()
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

// untilOrAfter is until that also ends, without an error, when patience has run out.
func (t *Tab) untilOrAfter(ctx context.Context, patience time.Duration, holds func() bool) error {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := t.until(limited, holds); !timedOut(err) || ctx.Err() != nil {
		return err
	}
	return nil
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

// spend adds the time until the returned function is called to one of the tab's counters.
func (t *Tab) spend(counter *time.Duration) (stop func()) {
	start := time.Now()
	return func() { t.locked(func() { *counter += time.Since(start) }) }
}

// setHalt says that the page has stopped running and why, or with nil that it runs again.
// Calls that need the page then fail at once with that fault. It needs t.mu.
func (t *Tab) setHalt(reason *fault.Error) {
	if t.halt != nil {
		t.running, t.stopRunning = context.WithCancelCause(context.Background())
	}
	t.halt = reason
	if reason != nil {
		t.stopRunning(reason)
	}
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
