package interp

import (
	"context"
	"errors"

	"seq/interp/fault"
)

// conclude records how the steps ended. Soft failures outweigh a pass and a skip.
func (s *Session) conclude(ctx context.Context, err error) {
	result := s.result
	if status := statusOf(err); (status == Passed || status == Skipped) && len(result.SoftFailures) > 0 {
		err, result.SoftFailures = result.SoftFailures[0], result.SoftFailures[1:]
	}
	if err == nil {
		return
	}
	if skipped, ok := errors.AsType[*skip](err); ok {
		result.Status, result.SkipReason = Skipped, s.secrets.mask(skipped.reason)
		return
	}
	failure := s.top.failureAt(result.Sequence.Name.Span, err)
	result.Status, result.Failure = statusOf(failure), failure
	if result.Status == Failed {
		s.gatherEvidence(ctx, failure)
	}
}

// settleVerdict applies `teardown required` and `fails`, once all has run.
func (s *Session) settleVerdict() {
	result := s.result
	reason := result.Sequence.Fails
	// A run that could not begin, or lost its browser or its time, has not shown the known fault.
	isKnown := reason != "" && result.Status == Failed && s.declared && isCatchable(result.Failure)
	switch {
	case s.requiredFailure != nil && (result.Failure == nil || isKnown):
		result.Status, result.Failure = Failed, s.requiredFailure
	case isKnown:
		result.Status, result.KnownFailure, result.Failure = Passed, result.Failure, nil
	case reason != "" && result.Status == Passed:
		unexpected := fault.New(fault.UnexpectedPass, "the sequence passed, though it is known to fail: %s", reason).
			WithNext("If that has been mended, remove `fails`.")
		result.Status, result.Failure = Failed, s.top.failureAt(result.Sequence.Name.Span, unexpected)
	}
}

func statusOf(err error) Status {
	_, skipped := errors.AsType[*skip](err)
	switch {
	case err == nil || isJump(err):
		return Passed
	case skipped:
		return Skipped
	case fault.CodeOf(err) == fault.Cancelled:
		return Cancelled
	}
	return Failed
}

// isFailure reports whether an error is one to blame a step for, and no skip or jump.
func isFailure(err error) bool {
	status := statusOf(err)
	return status == Failed || status == Cancelled
}

// skip ends a run without failing it.
type skip struct{ reason string }

func (s *skip) Error() string { return "skipped: " + s.reason }

// Skip returns the error by which a tool ends the run as skipped.
func Skip(reason string) error { return &skip{reason} }
