package interp

import (
	"context"
	"slices"

	"seq/interp/fault"
	"seq/lang/ir"
)

// Nested prepares a run inside a run: it returns the sequence with the variables applied, as --var
// would, and options with browsers that share nothing with the outer run's.
type Nested func(sequence *ir.Sequence, variables map[string]string) (*ir.Sequence, Options, error)

// RunNested runs a sequence with variables and browsers of its own, and fails if it does.
func (c *Call) RunNested(ctx context.Context, name string, settings Settings, variables map[string]string) error {
	sc, s := c.scope, c.scope.session
	sequence, err := sc.resolve(ir.Name{Text: name})
	switch {
	case err != nil:
		return err
	case s.options.Nested == nil:
		return fault.New(fault.BadArgs, "a run inside a run needs a suite to run in")
	case s.nesting >= s.settings.Depth:
		return fault.New(fault.Limit, "runs are nested more than %d deep at `%s`", s.nesting, name).WithNext("See that no sequence runs itself.")
	}
	sequence, options, err := s.options.Nested(sequence, variables)
	if err == nil {
		err = settings.Fit(sequence, s.options.Resolver)
	}
	if err != nil {
		return fault.New(fault.BadArgs, "%s", AsParameters(err))
	}
	options.Settings = settings
	inner := NewSession(sequence, options)
	inner.nesting, inner.secrets, inner.result.secrets = s.nesting+1, s.secrets, s.secrets
	inner.Play(ctx)
	return sc.takeOutcome(inner.End(ctx))
}

// takeOutcome makes another run's warnings and ending this step's.
func (sc *Scope) takeOutcome(result *Result) error {
	for _, warning := range result.Warnings {
		sc.session.warn(warning.Place, warning.Code, warning.Message)
	}
	if result.Teardown != nil {
		for _, failure := range result.Teardown.Failures {
			sc.session.warn(failure.Place, "TEARDOWN_FAILED", failure.Fault.Message)
		}
	}
	if result.Status == Skipped {
		return Skip(result.SkipReason)
	}
	if result.Failure == nil {
		return nil
	}
	failure := *result.Failure
	failure.Calls, failure.Step, failure.page = slices.Concat(failure.Calls, []Place{sc.step.Place}, sc.frame.sites), sc.number, nil
	return &failure
}
