package page

import (
	"context"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

const settleLimit = 2 * time.Second

// Settle lets the page finish what the actions since the last settling began: navigations,
// requests, short timers and changes, for two seconds at most. Without such an action it does not wait.
func (t *Tab) Settle(ctx context.Context) error {
	var needed bool
	var popup *Tab
	t.locked(func() { needed, popup = t.unsettled, t.actedPopup })
	if !needed {
		return nil
	}
	defer t.spend(&t.stats.App)()
	deadline := time.Now().Add(settleLimit)
	if popup != nil {
		popup.deliverMessages(ctx, deadline)
		t.deliverMessages(ctx, deadline)
	}
	for {
		quiet, err := t.settleOnce(ctx, deadline)
		switch {
		case isHalt(err):
			return nil // Nothing runs behind a dialog; the look that follows says so.
		case err != nil && !isReplaced(err):
			return err
		case quiet || time.Now().After(deadline):
			t.endSettling()
			return nil
		}
	}
}

// deliverMessages lets what one window has posted to another leave, or arrive. No watcher sees it on its way.
func (t *Tab) deliverMessages(ctx context.Context, deadline time.Time) {
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	_ = t.Call(limited, nil, "nextFrameAndTimers", nil) // A popup often closes itself, and the settling that follows meets any other fault.
}

// settleOnce waits for what only the browser knows of, then for what the documents know of, and
// reports whether that brought no more of the first.
func (t *Tab) settleOnce(ctx context.Context, deadline time.Time) (bool, error) {
	if err := t.awaitLoads(ctx, deadline); err != nil {
		return false, err
	}
	var loads int
	t.locked(func() { loads = t.loadsEnded })
	t.settleFrames(ctx, deadline)
	w, err := t.worldOf(ctx, t.main)
	if err == nil {
		err = w.call(ctx, "settle", nil, time.Until(deadline).Milliseconds(), true)
	}
	var quiet bool
	// A script that has only just come may have begun work that the page had not heard of.
	t.locked(func() { quiet = err == nil && !t.awaitsLoads() && t.loadsEnded == loads })
	return quiet, err
}

func (t *Tab) awaitLoads(ctx context.Context, deadline time.Time) error {
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	err := t.awaitEnding(limited, t.main)
	if err == nil {
		err = t.untilRunning(limited, func() bool { return !t.awaitsLoads() })
	}
	if fault.CodeOf(err) == fault.StepTimeout && ctx.Err() == nil {
		return nil
	}
	return err
}

// awaitsLoads needs t.mu.
func (t *Tab) awaitsLoads() bool {
	for _, f := range t.frames {
		n := &f.navigation
		if !n.givenUp && (n.pending && (n.started || f == t.main) || n.parsing && f == t.main) {
			return true
		}
	}
	for _, r := range t.inFlight {
		if r.isAwaited() {
			return true
		}
	}
	return false
}

// settleFrames settles the documents in frames side by side. One that fails or hangs is passed
// over: it may be a stranger's, and a look into it would tell.
func (t *Tab) settleFrames(ctx context.Context, deadline time.Time) {
	worlds := t.innerWorlds()
	if len(worlds) == 0 {
		return
	}
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	var calls []engine.Answer
	for _, w := range worlds {
		calls = append(calls, w.send("settle", time.Until(deadline).Milliseconds(), false))
	}
	t.locked(func() { t.stats.RoundTrips++ })
	for _, call := range calls {
		_ = t.whileRunning(limited, func(ctx context.Context) error {
			_, err := call(ctx)
			return err
		})
	}
}

// endSettling makes background of whatever is left.
func (t *Tab) endSettling() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unsettled, t.actedPopup = false, nil
	t.closeAftermaths()
	for _, f := range t.frames {
		f.navigation.givenUp = true
		if f.isolated != nil {
			f.isolated.send("endSettling")
		}
	}
	for _, r := range t.inFlight {
		r.givenUp = true
	}
}
