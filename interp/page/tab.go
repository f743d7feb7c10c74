package page

import (
	"context"
	"sync"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/internal/signal"
)

// Tab is one page of a context, with all its frames. It is the interpreter's page; all else that can be done
// with it is the job of one of its parts.
type Tab struct {
	Notes
	Dialogs   Dialogs
	Input     Input
	Inspector Inspector
	Issues    Issues
	Navigator Navigator
	Network   Network
	Profiler  Profiler
	Screen    Screen
	Scripts   Scripts
	Sockets   Sockets
	Storage   Storage

	mouse    mouse
	keyboard keyboard
	blame    blame
	frames   frameTree
	finder   finder
	settler  settler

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
}

func newTab(c *Context, link engine.Tab, opened engine.TabOpened) *Tab {
	t := &Tab{context: c, engine: link, opener: c.tabOf(opened.Opener), main: &frame{id: opened.Main, url: opened.URL}}
	t.running, t.stopRunning = context.WithCancelCause(context.Background())
	t.Dialogs.tab, t.Input.tab, t.Inspector.tab, t.Issues.tab, t.Navigator.tab, t.Network.tab = t, t, t, t, t, t
	t.Profiler.tab, t.Screen.tab, t.Scripts.tab, t.Sockets.tab, t.Storage.tab = t, t, t, t, t
	t.mouse.tab, t.keyboard.tab, t.blame.tab, t.frames.tab, t.finder.tab, t.settler.tab = t, t, t, t, t, t
	t.frames.byID = map[engine.FrameID]*frame{t.main.id: t.main}
	t.Network.inFlight = map[string]*Exchange{}
	return t
}

// Stats counts what a tab has cost so far.
type Stats struct {
	// RoundTrips counts the waits for the engine; calls that go out together count once.
	RoundTrips int
	// Frames counts the frames that were waited for in the page.
	Frames int
	// App is the time spent waiting for navigations, for a busy page, and for the page to settle.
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

// spend adds the time until the returned function is called to one of the tab's counters.
func (t *Tab) spend(counter *time.Duration) (stop func()) {
	start := time.Now()
	before := t.Stats()
	return func() {
		t.locked(func() {
			// What was booked meanwhile is not booked twice.
			*counter += max(time.Since(start)-(t.stats.App-before.App)-(t.stats.Waiting-before.Waiting), 0)
		})
	}
}

// bookDelay puts a wait for the page down to the app, if it is longer than the browser itself would make it.
func (t *Tab) bookDelay(delay time.Duration) {
	const usual = 20 * time.Millisecond
	if delay > usual {
		t.locked(func() { t.stats.App += delay })
	}
}
