package browser

import "time"

// Many apps draw their form first, and fetch the code behind it after the load event. A person
// is too slow to notice. So the first input to a document waits for what its loading started:
// until startUpPatience has passed with no script asked for or arriving, and startUpLimit at most.
const (
	startUpPatience = time.Second
	startUpLimit    = 5 * time.Second
)

// startUp is how far a document has come in getting its code.
type startUp struct {
	// progress is when it last arrived, loaded, or asked for or got a script or a style sheet.
	progress time.Time
	// late is set if one of those was asked for or came after the load event, and may not have run yet.
	late bool
	over bool
}

// noteProgress needs t.mu.
func (t *Tab) noteProgress(r *request) {
	if f := t.frames[r.frame]; f != nil && r.isOwed() {
		n := &f.navigation
		n.startUp.progress, n.startUp.late = time.Now(), n.startUp.late || !n.loading
	}
}

// awaitStartUp lets a document that has had no input finish starting. On a quiet one it waits for no frame.
func (a *action) awaitStartUp(w *world) error {
	t, state := a.tab, &w.frame.navigation.startUp
	if t.navigationOf(w.frame).startUp.over {
		return nil
	}
	defer t.spend(&t.stats.App)()
	limit := time.Now().Add(a.spareTime(startUpLimit))
	left := func() time.Duration {
		return min(time.Until(limit), time.Until(t.navigationOf(w.frame).startUp.progress.Add(startUpPatience)))
	}
	for {
		if err := t.untilOrAfter(a.ctx, max(left(), 0), func() bool { return t.halt != nil || !t.awaitsCode(w.frame) }); err != nil {
			return err
		}
		var late, quiet bool
		t.locked(func() { late, state.late = state.late, false })
		if err := w.call(a.ctx, "finishStartUp", &quiet, left().Milliseconds(), late); err != nil {
			return err
		}
		over := left() <= 0
		t.locked(func() {
			over = over || quiet && !state.late && !t.awaitsCode(w.frame)
			state.over = over && w.frame.isolated == w
		})
		if over {
			return nil
		}
	}
}

// awaitsCode reports whether a script or a style sheet is on its way to f. It needs t.mu.
func (t *Tab) awaitsCode(f *frame) bool {
	for _, r := range t.requests {
		if r.frame == f.id && r.isOwed() {
			return true
		}
	}
	return false
}

// spareTime cuts a wait that is only a precaution to half of what the step has left.
func (a *action) spareTime(wanted time.Duration) time.Duration {
	if deadline, ok := a.ctx.Deadline(); ok {
		wanted = min(wanted, time.Until(deadline)/2)
	}
	if !a.giveUp.IsZero() {
		wanted = min(wanted, time.Until(a.giveUp)/2)
	}
	return wanted
}
