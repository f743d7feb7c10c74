package interp

import (
	"context"
	"errors"
	"slices"

	"seq/interp/fault"
	"seq/lang/ir"
)

// Debugger may hold a run by not returning. Meanwhile the run's clock stands still, its browsers
// stay open, and the Stop's scope can run further steps and evaluate expressions.
type Debugger interface {
	// Stops says whether to hold the run ahead of a step. It may be asked more than once.
	Stops(ctx context.Context, stop Stop) bool
	// Hold is called where Stops said so, once all that the earlier steps caused has been heard.
	Hold(stop Stop)
	// Failed is called when a step has failed, before any block around it is left. It says whether to try the step again.
	Failed(stop Stop, failure *Failure) (again bool)
	// Revised returns what an edit of its file has made of a step, or nil if there has been none.
	Revised(step ir.Step) *Revision
}

// Stop is a step at which a run can be held.
type Stop struct {
	Scope *Scope
	Place Place
	Step  ir.Step
	// Number is that of the top-level step, and Depth counts the blocks and calls around this one.
	Number, Depth int
	Teardown      bool
}

// Revision is a step in a newer text of its sequence.
type Revision struct {
	Sequence *ir.Sequence
	// Instead takes the step's place, unless that has begun. After follows it in any case.
	Instead, After []ir.Step
}

// debugger returns nil for the steps that the debugger itself is running.
func (sc *Scope) debugger() Debugger {
	if sc.session.clock.holds > 0 {
		return nil
	}
	return sc.session.options.Debugger
}

// run runs a step, giving the debugger its say.
func (sc *Scope) run(ctx context.Context, step ir.Step) error {
	debugger := sc.debugger()
	if debugger == nil {
		_, err := sc.attemptWithNames(ctx, step)
		return err
	}
	revision := debugger.Revised(step)
	if revision == nil {
		if err := sc.offerStop(ctx, step); err != nil {
			return err
		}
		revision = debugger.Revised(step)
	}
	if revision != nil {
		return sc.runRevised(ctx, revision.Sequence, slices.Concat(revision.Instead, revision.After))
	}
	record, err := sc.attemptWithNames(ctx, step)
	if err != nil {
		return sc.review(ctx, record, err)
	}
	revision = debugger.Revised(step)
	if revision != nil {
		return sc.runRevised(ctx, revision.Sequence, revision.After)
	}
	return nil
}

func (sc *Scope) stopAt(step ir.Step) Stop {
	return Stop{Scope: sc, Place: sc.place(step.Info().Head), Step: step, Number: sc.number, Depth: sc.depth, Teardown: sc.teardown}
}

// held asks the debugger something while the clock stands still.
func (sc *Scope) held(ask func(Debugger) bool) bool {
	debugger := sc.debugger()
	defer sc.session.clock.hold()()
	return debugger != nil && ask(debugger)
}

// offerStop lets the debugger hold the run ahead of a step. Only a run that does stop waits
// for what the last action causes, so a debugger that stays silent changes no timing.
func (sc *Scope) offerStop(ctx context.Context, step ir.Step) error {
	stop := sc.stopAt(step)
	for sc.held(func(d Debugger) bool { return d.Stops(ctx, stop) }) {
		if len(sc.session.deferred) == 0 {
			sc.held(func(d Debugger) bool { d.Hold(stop); return true })
			break
		}
		if err := sc.finishAction(ctx); err != nil {
			return sc.failureAt(stop.Place.Span, err)
		}
	}
	if ctx.Err() != nil {
		return sc.failureAt(stop.Place.Span, cancelled(nil))
	}
	return nil
}

// finishAction is settleAndCheck, with the debugger's say on an action that turns out to have failed.
func (sc *Scope) finishAction(ctx context.Context) error {
	for {
		err := sc.settleAndCheck(ctx)
		if err == nil {
			return nil
		}
		err = sc.review(ctx, nil, err)
		if err != nil {
			return err
		}
	}
}

// review offers a failure to the debugger, and tries again if it says so. The step to blame may be
// an earlier one than the record's, which then has to run again as well.
func (sc *Scope) review(ctx context.Context, record *StepResult, err error) error {
	failure, failed := errors.AsType[*Failure](err)
	if !failed || failure.debugged || failure.Fault.Code == fault.Cancelled || record == nil && failure.late == nil {
		return err
	}
	if sc.trying && isCatchable(failure) {
		return err
	}
	failure.debugged = true
	scope, culprit := sc, record
	if failure.late != nil {
		scope, culprit = failure.late, failure.late.step
	}
	if !sc.held(func(d Debugger) bool { return d.Failed(scope.stopAt(culprit.Step), failure) }) {
		return err
	}
	if err := scope.run(ctx, culprit.Step); err != nil || record == nil || !culprit.Started.Before(record.Started) {
		return err
	}
	return sc.run(ctx, record.Step)
}

func (sc *Scope) runRevised(ctx context.Context, sequence *ir.Sequence, steps []ir.Step) error {
	// The call keeps the params that it was made with.
	sc.session.link(sequence)
	revised := *sequence
	revised.Params = sc.frame.sequence.Params
	inner := sc.readFrom(&revised)
	for _, step := range steps {
		if err := inner.run(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// readFrom returns the scope with another text of its sequence.
func (sc *Scope) readFrom(sequence *ir.Sequence) *Scope {
	inner := *sc
	inner.frame = new(*sc.frame)
	inner.frame.sequence = sequence
	return &inner
}
