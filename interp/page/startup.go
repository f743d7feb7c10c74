package page

import "time"

// Many apps draw their form first, and fetch the code behind it after the load event, or once it is scrolled to.
// A person is too slow to notice. So the first input to a document waits for what its loading began: for scripts
// as long as it would for its target, and for other work until startUpTimeout after the load or the last script.
const (
	startUpTimeout = 3 * time.Second
	// longestStartUp bounds the wait of an action that has no time limit.
	longestStartUp = 10 * time.Second
)

// startUp is how far a document has come in getting its code.
type startUp struct {
	// progress is when it last arrived, loaded, or asked for or got a script or a style sheet.
	progress time.Time
	// late is set if one of those was asked for or came after the load event, and may not have run yet.
	late bool
	over bool
}

// noteProgress needs the tab's mutex.
func (s *settler) noteProgress(r *Exchange) {
	t := s.tab
	f := t.frames.byID[r.frame]
	if f == nil || !r.isAwaited() {
		return
	}
	state := &f.navigation.startUp
	state.progress = time.Now()
	state.late = state.late || !f.navigation.loading
	if r.Type != "script" {
		return
	}
	if t.Input.scrolled {
		state.over = false
	}
	if a := t.blame.newest; a != nil && r.Started.After(a.from) {
		a.takesUntraced = true
	}
}

// onceStarted looks for the target when its document has started, and again if scrolling to it has asked for more code.
func (a *action) onceStarted(w *world, look func() error) error {
	for range 2 {
		if err := a.awaitStartUp(w); err != nil {
			return err
		}
		if err := look(); err != nil || a.tab.frames.navigationOf(w.frame).startUp.over {
			return err
		}
	}
	return nil
}

// awaitStartUp lets a document that has had no input finish starting. On a quiet one it waits for no frame.
func (a *action) awaitStartUp(w *world) error {
	t, state := a.tab, &w.frame.navigation.startUp
	if t.frames.navigationOf(w.frame).startUp.over {
		return nil
	}
	defer t.spend(&t.stats.App)()
	began := time.Now()
	limit := began.Add(a.startUpTime())
	left := func() time.Duration {
		return min(time.Until(limit), time.Until(t.frames.navigationOf(w.frame).startUp.progress.Add(startUpTimeout)))
	}
	for over := false; !over; {
		if err := a.awaitLoadsOf(w.frame, time.Until(limit), "script"); err != nil {
			return err
		}
		if err := a.awaitLoadsOf(w.frame, left(), "stylesheet"); err != nil {
			return err
		}
		// Scripts that have come may not have run until the document is parsed. Only the top one tells when that is.
		isParsed := func() bool { return t.halt != nil || w.frame != t.main || !w.frame.navigation.parsing }
		if err := t.untilOrAfter(a.ctx, max(left(), 0), isParsed); err != nil {
			return err
		}
		var late, quiet bool
		t.locked(func() { late, state.late = state.late, false })
		if err := w.call(a.ctx, "finishStartUp", &quiet, left().Milliseconds(), late); err != nil {
			return err
		}
		if err := w.hearOfRequests(a.ctx, late); err != nil {
			return err
		}
		quiet = quiet || left() <= 0
		t.locked(func() {
			over = time.Now().After(limit) || quiet && !state.late && !t.settler.awaits(w.frame, "script")
			state.over = over && w.frame.isolated == w
			if over {
				t.settler.giveUpOnScripts(w.frame)
			}
		})
	}
	if !a.giveUp.IsZero() {
		a.giveUp = a.giveUp.Add(time.Since(began)) // The target may only now begin to appear.
	}
	return nil
}

// giveUpOnScripts keeps a script that never comes from holding up later steps too. It needs the tab's mutex.
func (s *settler) giveUpOnScripts(f *frame) {
	for _, r := range s.tab.Network.inFlight {
		if r.frame == f.id && r.Type == "script" && time.Since(r.Started) > startUpTimeout {
			r.givenUp = true
		}
	}
}

func (a *action) awaitLoadsOf(f *frame, limit time.Duration, kind string) error {
	return a.tab.untilOrAfter(a.ctx, max(limit, 0), func() bool { return a.tab.halt != nil || !a.tab.settler.awaits(f, kind) })
}

// awaits reports whether a load of that kind is on its way to f. It needs the tab's mutex.
func (s *settler) awaits(f *frame, kind string) bool {
	for _, r := range s.tab.Network.inFlight {
		if r.frame == f.id && r.Type == kind && r.isAwaited() {
			return true
		}
	}
	return false
}

// startUpTime is how long the step may wait for code. A part of its time is kept for the input itself.
func (a *action) startUpTime() time.Duration {
	limit := longestStartUp
	if !a.giveUp.IsZero() {
		limit = time.Until(a.giveUp)
	}
	if deadline, ok := a.ctx.Deadline(); ok {
		left := time.Until(deadline)
		limit = min(limit, left-min(left/2, 2*time.Second))
	}
	return limit
}
