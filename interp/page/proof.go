package page

import (
	"context"
	"slices"
	"time"

	"seq/interp/engine"
)

// commit notes that input is about to go out, unless the step's time is up.
func (a *action) commit() error {
	if err := a.tab.usable(a.ctx); err != nil {
		return err
	}
	if !a.sent {
		a.tab.beginAction()
		a.before = map[*frame]navigation{}
		for _, f := range a.frames() {
			a.before[f] = a.tab.frames.navigationOf(f)
		}
		a.tab.locked(a.beginEffectLog)
	}
	a.sent = true
	return nil
}

// beginEffectLog makes this the action that answers for what follows. It needs the tab's mutex.
func (a *action) beginEffectLog() {
	a.tab.blame.newest, a.tab.Input.scrolled = a.effects, false
	a.effects.from = time.Now()
	a.effects.documents = map[*frame]*world{}
	for _, w := range append(slices.Clip(a.armed), a.way.world) {
		a.effects.documents[w.frame] = w.frame.own
	}
}

// send sends input events together, and waits until the page has handled them.
func (a *action) send(events ...engine.Input) error {
	if err := a.commit(); err != nil {
		return err
	}
	return a.dispatch(events...)
}

// sendHolding is send with a pause before the last few events, which let go. They go out even if the step has failed by then.
func (a *action) sendHolding(hold time.Duration, events []engine.Input, releases int) error {
	if hold <= 0 {
		return a.send(events...)
	}
	presses, rest := events[:len(events)-releases], events[len(events)-releases:]
	err := a.send(presses...)
	if err == nil && !a.heard(missed) {
		err = a.tab.untilOrAfter(a.ctx, hold, func() bool { return a.tab.halt != nil })
	}
	if err == nil {
		err = a.tab.usable(a.ctx)
	}
	if err != nil {
		for _, event := range rest {
			a.sendNow(event)
		}
		return err
	}
	return a.send(rest...)
}

// question is a call to the page script that looks for proof after input.
type question struct {
	function string
	args     []any
}

func (a *action) conclusion() question { return question{"conclude", []any{a.id}} }

// earlyQuestion goes out before the input is acknowledged, on a cue that the page reports from
// the input's last task: the page takes it only when that task is over.
type earlyQuestion struct {
	question
	cue   reports
	world *world
	call  engine.Answer
}

func (q *earlyQuestion) sendIfDue(heard reports) {
	if q != nil && q.call == nil && heard&q.cue != 0 {
		q.call = q.world.send(q.function, q.args...)
	}
}

// sendAndAsk is send, with the question that askArmed is about to get sent ahead on a cue.
func (a *action) sendAndAsk(q question, cue reports, events ...engine.Input) error {
	a.asked = &earlyQuestion{question: q, cue: cue, world: a.way.world}
	a.tab.locked(func() { a.tab.Input.ahead = a.asked })
	defer a.tab.locked(func() { a.tab.Input.ahead = nil })
	return a.send(events...)
}

// dispatch is send for input that needs no proof.
func (a *action) dispatch(events ...engine.Input) error {
	if err := a.tab.usable(a.ctx); err != nil {
		return err
	}
	began := time.Now()
	err := a.tab.await(a.ctx, a.sendNow(events...))
	a.tab.bookDelay(time.Since(began))
	return err
}

// sendNow sends input to the target's frame, whatever has become of the step, and does not wait.
func (a *action) sendNow(events ...engine.Input) engine.Wait {
	to := engine.Destination{Frame: a.tab.frames.idOf(a.tab.main)}
	if w := a.way.world; w != nil {
		to = engine.Destination{Frame: a.tab.frames.idOf(w.frame), Origin: a.origin}
	}
	return a.tab.engine.Send(to, events...)
}

// conclude looks for proof that input arrived, and waits for a navigation that it began.
// sendErr is what sending it gave, and what names the input in a failure.
func (a *action) conclude(sendErr error, what string) error {
	var failure undelivered
	err := sendErr
	if err == nil || isReplaced(err) {
		err = a.askArmed(a.conclusion(), &failure)
	}
	switch {
	case err != nil && engine.UnlessEffect(err) != nil:
		return err
	case a.heard(delivered) || err != nil && a.reacted(err):
		return a.awaitNavigations()
	case a.heard(missed) && !a.heard(aimed) && unlessReplaced(err) == nil:
		a.sent, a.careful = false, true
		return &notYet{reason: failure.missed(a.target), atOnce: true}
	case err == nil && failure.Interrupted:
		a.sent, a.careful = false, true
		return &notYet{reason: failure.interrupted(a.target), atOnce: true}
	case unlessReplaced(err) != nil:
		return err
	}
	failure.Gone, failure.Aimed, failure.Pressed = err != nil, a.heard(aimed), a.heard(pressed)
	return failure.fault(a.target, what)
}

// reacted reports whether the page's going away, or its dialog, is its answer to the input.
func (a *action) reacted(err error) bool {
	if isHalt(err) && !a.heard(aimed|missed) {
		// The browser may tell of a dialog before the page's own report has come through.
		_ = a.tab.untilOrAfter(a.ctx, lookAgain, func() bool { return a.tab.Input.heard != 0 })
	}
	return a.heard(pressed|delivered) || a.heard(aimed) && !isReplaced(err)
}

func unlessReplaced(err error) error {
	if isReplaced(err) {
		return nil
	}
	return err
}

// askArmed asks the document that got the input, and stands the other guards down.
func (a *action) askArmed(q question, result any) error {
	target := a.way.world
	for _, w := range a.armed {
		switch {
		case w == target:
		case a.target.Locator == nil && w.frame != a.tab.main:
			// Input without a target may have gone into any frame, and a stranger's may not answer.
			ctx, cancel := context.WithTimeout(a.ctx, settleLimit)
			_ = w.call(ctx, q.function, nil, q.args...)
			cancel()
		default:
			w.send("disarm")
		}
	}
	asked := a.asked
	a.armed, a.asked = nil, nil
	if asked != nil && asked.call != nil && asked.function == q.function {
		return target.collect(a.ctx, asked.call, result)
	}
	return target.call(a.ctx, q.function, result, q.args...)
}

// awaitNavigations waits for the navigations that the input began in the target's frame or around it.
func (a *action) awaitNavigations() error {
	for _, f := range a.frames() {
		if err := a.tab.Navigator.awaitArrival(a.ctx, f, a.before[f]); err != nil {
			return engine.UnlessEffect(err)
		}
	}
	return nil
}
