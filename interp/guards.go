package interp

import (
	"slices"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// guard returns the failure that a guard has found, or at a lower level warns of it and returns nil.
// It never fails a step that was typed at a prompt, whose result someone is reading, or one from a foreign file.
func (sc *Scope) guard(place Place, level Level, failure *fault.Error) error {
	if level == Fails && !sc.frame.interactive && !sc.frame.sequence.File.Foreign {
		return failure
	}
	if level != Off {
		sc.session.warn(place, string(failure.Code), failure.Message)
	}
	return nil
}

// Guard fails the step for something that would pass by accident, or warns of it, as the level says.
func (c *Call) Guard(level Level, failure *fault.Error) error {
	return c.scope.guard(c.scope.step.Place, level, failure)
}

// Captured reports whether `let` keeps the step's result, for later steps to test.
func (c *Call) Captured() bool { return c.kept }

// ResultKept reports whether the sequence, or a person at a prompt, gets to look at the step's result.
func (c *Call) ResultKept() bool { return c.kept || c.scope.frame.interactive }

// CheckStatus holds an HTTP status to the wanted one, which has schema.StatusType, or if that is nil, guards against 400 and above.
// The subject says what gave the status, and a status of 0 means that no server answered.
func (c *Call) CheckStatus(level Level, code fault.Code, subject string, status int, wanted value.Value) error {
	return c.scope.checkStatus(c.scope.step.Place, statusCheck{level, code, subject, status, wanted})
}

type statusCheck struct {
	level   Level
	code    fault.Code
	subject string
	status  int
	wanted  value.Value
}

func (sc *Scope) checkStatus(place Place, check statusCheck) error {
	wanted, isList := check.wanted.([]value.Value)
	if !isList {
		wanted = []value.Value{check.wanted}
	}
	switch {
	case check.wanted == "any", slices.Contains(wanted, value.Value(float64(check.status))):
		return nil
	case check.wanted != nil && check.status == 0:
		return fault.New(check.code, "%s came from no server, so its status is not %s", check.subject, value.Show(check.wanted)).
			WithNext("Take `status:` off this step.")
	case check.wanted != nil:
		return fault.New(check.code, "%s answered %d, not %s", check.subject, check.status, value.Show(check.wanted)).
			WithNext("Check the address and the app, or correct `status:`.")
	case check.status < 400:
		return nil
	}
	next := "Check the address and the app."
	if check.status == 401 {
		next = "If the site wants a password, give it as `auth` under [origins] in seq.toml."
	}
	failure := fault.New(check.code, "%s answered %d", check.subject, check.status).
		WithNext("%s If that status is meant, say so with `status: %d`.", next, check.status)
	return sc.guard(place, check.level, failure)
}

// checkEnding guards against a run that reached its last step with a dialog open, without having checked anything,
// or with a check that passed by a slip.
func (s *Session) checkEnding() error {
	if s.settings.From > 1 || s.settings.To > 0 {
		return nil // The steps that are left out may be the ones that answer or check.
	}
	if err := s.pages.openDialog(); err != nil {
		return s.failureAtPlace(s.lastAction, err)
	}
	if s.expectationRan {
		return s.checkNearMisses()
	}
	for holder, step := range ir.StepsInOrder(s.options.Resolver, s.result.Sequence) {
		if ir.IsExpectation(step) {
			place := Place{Sequence: holder, Span: step.Info().Head}
			failure := fault.New(fault.NothingChecked, "none of the sequence's expectations ran, the first of them being `%s`", Headline(step)).
				WithNext("A loop had no items, or a condition was false. Expect first that there is something to check.")
			return s.failureAtPlace(place, s.top.guard(place, s.settings.Guards.NothingChecked, failure))
		}
	}
	return nil
}

// failureAtPlace puts a finding about the whole run at a step of any file. It returns nil for no error.
func (s *Session) failureAtPlace(place Place, err error) error {
	if err == nil {
		return nil
	}
	failure := s.top.failureAt(place.Span, err)
	failure.Place = place
	return failure
}
