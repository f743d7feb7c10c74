package page

import (
	"context"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

// settler waits for the work that actions have begun in a page.
type settler struct {
	tab *Tab
	// unsettled is set by an action, and cleared by Settle.
	unsettled bool
	// actedPopup is the popup of this tab that got the action, if one did.
	actedPopup *Tab
}

const (
	settleLimit = 2 * time.Second
	// briefSettling is all that a loaded page gets with Playwright's conventions. Playwright does not settle, but it takes
	// about as long to come to its next look.
	briefSettling = 50 * time.Millisecond
)

// Settle lets the page finish what the actions since the last settling began: navigations,
// requests, short timers and changes, for two seconds at most. Without such an action it does not wait.
func (t *Tab) Settle(ctx context.Context) error {
	var needed bool
	var popup *Tab
	t.locked(func() { needed, popup = t.settler.unsettled, t.settler.actedPopup })
	if !needed {
		return nil
	}
	defer t.spend(&t.stats.App)()
	deadline := time.Now().Add(settleLimit)
	if popup != nil {
		popup.settler.deliverMessages(ctx, deadline)
		t.settler.deliverMessages(ctx, deadline)
	}
	for {
		quiet, err := t.settler.settleOnce(ctx, deadline)
		switch {
		case isHalt(err):
			return nil // Nothing runs behind a dialog; the look that follows says so.
		case err != nil && !isReplaced(err):
			return err
		case quiet || time.Now().After(deadline):
			t.settler.endSettling()
			return nil
		}
	}
}

// deliverMessages lets what one window has posted to another leave, or arrive. No watcher sees it on its way.
func (s *settler) deliverMessages(ctx context.Context, deadline time.Time) {
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	// A popup often closes itself, and the settling that follows meets any other fault.
	_ = s.tab.Scripts.Call(limited, nil, "nextFrameAndTimers", nil)
}

// settleOnce waits for what only the browser knows of, then for what the documents know of, and
// reports whether that brought no more of the first.
func (s *settler) settleOnce(ctx context.Context, deadline time.Time) (bool, error) {
	t := s.tab
	var earlier int
	t.locked(func() { earlier = t.Network.loadsEnded })
	if err := s.awaitLoads(ctx, deadline); err != nil {
		return false, err
	}
	var loads int
	t.locked(func() { loads = t.Network.loadsEnded })
	isBrief := t.context.likePlaywright.Load()
	if isBrief {
		deadline = time.Now().Add(briefSettling)
	}
	s.settleFrames(ctx, deadline)
	w, err := t.frames.worldOf(ctx, t.main)
	if err == nil {
		err = w.call(ctx, "settle", nil, time.Until(deadline).Milliseconds(), true)
	}
	if err == nil {
		err = w.hearOfRequests(ctx, loads != earlier)
	}
	var quiet bool
	// A script that has only just come may have begun work that the page had not heard of.
	t.locked(func() { quiet = err == nil && !s.awaitsLoads() && (isBrief || t.Network.loadsEnded == loads) })
	return quiet, err
}

// hearOfRequests returns once the engine has told of the requests that the document began before its last answer.
// Such an engine also tells of a script's end before the page has it, so one that has just come gets a further frame.
func (w *world) hearOfRequests(ctx context.Context, scriptCame bool) error {
	if !engine.LimitsOf(w.tab.context.browser.engine).LateRequests {
		return nil
	}
	if scriptCame {
		if err := w.call(ctx, "nextFrameAndTimers", nil); err != nil {
			return err
		}
	}
	_, err := w.answerTo(ctx, w.engine.Call(engine.Function{Source: "() => {}"}))
	return err
}

func (s *settler) awaitLoads(ctx context.Context, deadline time.Time) error {
	t := s.tab
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	err := t.Navigator.awaitEnding(limited, t.main)
	if err == nil {
		err = t.untilRunning(limited, func() bool { return !s.awaitsLoads() })
	}
	if fault.CodeOf(err) == fault.StepTimeout && ctx.Err() == nil {
		return nil
	}
	return err
}

// awaitsLoads needs the tab's mutex.
func (s *settler) awaitsLoads() bool {
	t := s.tab
	for _, f := range t.frames.byID {
		n := &f.navigation
		if !n.givenUp && (n.pending && (n.started || f == t.main) || n.parsing && f == t.main) {
			return true
		}
	}
	for _, r := range t.Network.inFlight {
		if r.isAwaited() && !t.context.likePlaywright.Load() {
			return true
		}
	}
	return false
}

// settleFrames settles the documents in frames side by side. One that fails or hangs is passed
// over: it may be a stranger's, and a look into it would tell.
func (s *settler) settleFrames(ctx context.Context, deadline time.Time) {
	t := s.tab
	worlds := t.frames.innerWorlds()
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
func (s *settler) endSettling() {
	t := s.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	s.unsettled, s.actedPopup = false, nil
	t.blame.closeEffectLogs()
	for _, f := range t.frames.byID {
		f.navigation.givenUp = true
		if f.isolated != nil {
			f.isolated.send("endSettling")
		}
	}
	for _, r := range t.Network.inFlight {
		r.givenUp = true
	}
}
