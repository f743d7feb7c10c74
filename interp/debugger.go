package interp

import (
	"context"
	"errors"

	"seq/interp/fault"
	"seq/lang/ir"
)

// Debugger may hold a run by not returning. Meanwhile the run's clock stands still, its browsers
// stay open, and the Stop's scope can run further steps and evaluate expressions.
type Debugger interface {
	// Before is called ahead of each step, nested ones too. An error ends the run as cancelled.
	Before(ctx context.Context, stop Stop) error
	// Failed is called when a step has failed, before any block around it is left.
	// It returns a step to try in that one's place, or nil to let the failure stand.
	Failed(ctx context.Context, stop Stop, failure *Failure) ir.Step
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

// run runs a step, giving the debugger its say.
func (sc *Scope) run(ctx context.Context, step ir.Step) error {
	debugger := sc.session.options.Debugger
	if debugger == nil || sc.session.clock.holds > 0 {
		_, err := sc.attempt(ctx, step)
		return err
	}
	stop := Stop{Scope: sc, Place: sc.place(step.Info().Head), Step: step, Number: sc.number, Depth: sc.depth, Teardown: sc.teardown}
	release := sc.session.clock.hold()
	err := debugger.Before(ctx, stop)
	release()
	if err != nil {
		return sc.blame(stop.Place.Span, cancelled(nil))
	}
	for {
		_, err := sc.attempt(ctx, step)
		failure, failed := errors.AsType[*Failure](err)
		if !failed || failure.debugged || failure.Fault.Code == fault.Cancelled {
			return err
		}
		failure.debugged = true
		release := sc.session.clock.hold()
		step = debugger.Failed(ctx, stop, failure)
		release()
		if step == nil {
			return err
		}
	}
}

// Scope returns the scope of the sequence's top-level steps, in which more can be run between Play and End.
func (s *Session) Scope() *Scope { return s.top }

// Do runs a step that is no part of the sequence, outside the run's budget, and hears at once
// of any error that it causes. The error is a *Failure, and does not fail the run.
func (sc *Scope) Do(ctx context.Context, step ir.Step) (*StepResult, error) {
	s, own := sc.session, *sc
	defer s.clock.hold()()
	own.budget = s.newBudget(s.settings.Timeouts.Run, fault.RunTimeout, "the step")
	record, err := own.attempt(ctx, step)
	if err == nil && len(s.afterwords) > 0 {
		if err = own.settleAndHear(ctx); err != nil {
			err = own.blame(step.Info().Head, err)
		}
	}
	return record, err
}
