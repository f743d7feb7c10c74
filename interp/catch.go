package interp

import (
	"context"
	"errors"
	"slices"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// isCatchable is false for what ends a run whatever its steps say.
func isCatchable(failure *Failure) bool {
	fatal := []fault.Code{fault.Cancelled, fault.NoBrowser, fault.RunTimeout}
	return !slices.Contains(fatal, failure.Fault.Code) && !errors.Is(failure, errTooManySteps)
}

// caught returns the failure in an error if steps can go on after it here, and else nil.
func (sc *Scope) caught(err error) *Failure {
	failure, failed := errors.AsType[*Failure](err)
	if !failed || !isCatchable(failure) || sc.budget.ends <= sc.session.clock.now() {
		return nil
	}
	return failure
}

func (sc *Scope) try(ctx context.Context, step *ir.Try) error {
	// An action's failure can come late. It belongs to the side of the brace on which that action stands.
	if err := sc.finishPendingAction(ctx); err != nil {
		return err
	}
	inner := *sc
	inner.trying = true
	err := inner.runBlock(ctx, step.Body)
	if statusOf(err) == Passed {
		if late := inner.finishPendingAction(ctx); late != nil {
			err = sc.failureAt(step.Head, late)
		}
	}
	failure := sc.caught(err)
	if failure == nil {
		return err
	}
	sc.session.deferred = nil
	sc.step.Caught = failure
	if step.Error.Text != "" {
		sc.bind(step.Error.Text, value.NewObject().Set("code", string(failure.Fault.Code)).Set("message", failure.Fault.Message))
	}
	return sc.runBlock(ctx, step.Catch)
}

func (sc *Scope) finishPendingAction(ctx context.Context) error {
	if len(sc.session.deferred) == 0 {
		return nil
	}
	return sc.finishAction(ctx)
}

// softened takes note of the failure of an `expect` with `soft: true`, and reports whether it did so.
func (sc *Scope) softened(ctx context.Context, err error) bool {
	step, isExpect := sc.step.Step.(*ir.Expect)
	failure := sc.caught(err)
	if !isExpect || failure == nil || failure.late != nil || sc.frame.interactive || step.Options.Get("soft") == nil {
		return false
	}
	if soft, _ := sc.Eval(ctx, step.Options.Get("soft")); soft != true {
		return false // One that cannot be worked out leaves the failure hard.
	}
	s := sc.session
	if sc.teardown {
		sc.failTeardown(failure)
		return true
	}
	s.gatherEvidence(ctx, failure)
	s.result.SoftFailures = append(s.result.SoftFailures, failure)
	return true
}
