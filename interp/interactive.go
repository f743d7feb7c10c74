package interp

import (
	"context"
	"maps"
	"slices"
	"time"

	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

// This file is what a debugger can do with the scope of a run that it holds.

// interactive returns the scope for a text that stands in no file. Its names and paths mean what they do in the step's own.
func (sc *Scope) interactive(text string) *Scope {
	sequence, file := *sc.frame.sequence, *sc.frame.sequence.File
	sequence.File, file.Source = &file, diag.NewSource(file.Source.Path, text)
	inner := sc.readFrom(&sequence)
	inner.frame.interactive = true
	inner.teardown, inner.trying = false, false
	inner.depth = 0
	inner.budget = budget{ends: unlimited}
	return inner
}

// Scope returns the scope of the sequence's top-level steps, in which more can be run between Play and End.
func (s *Session) Scope() *Scope { return s.top }

// On returns the scope in which steps go to a named browser or tab. An empty name changes nothing.
func (sc *Scope) On(name string) *Scope {
	inner := *sc
	if name != "" {
		inner.on = &name
	}
	return &inner
}

// KeepOrigins has absolute URLs go where they say, whatever the base URL, until it is undone.
func (sc *Scope) KeepOrigins() (undo func()) {
	moving := sc.session.urls
	sc.session.urls = &urls{base: moving.base, start: moving.start, firstPage: moving.firstPage}
	return func() { sc.session.urls = moving }
}

// Do runs a step that is no part of the sequence, outside the run's budget, and hears at once of any
// error that it causes. The step was read from the text. Its record is its own: the run's stays as it is.
func (sc *Scope) Do(ctx context.Context, text string, step ir.Step) *Result {
	s, own := sc.session, sc.interactive(text)
	result := &Result{Sequence: own.frame.sequence, Status: Passed, Started: time.Now(), secrets: s.secrets}
	defer s.clock.hold()()
	defer s.recordInto(result)()
	own.linkStep(step)
	_, err := own.attempt(ctx, step)
	if err == nil && len(s.deferred) > 0 {
		err = own.settleAndCheck(ctx)
	}
	s.deferred = nil
	result.Status = statusOf(err)
	if isFailure(err) {
		result.Failure = own.failureAt(step.Info().Head, err)
	}
	result.Duration = time.Since(result.Started)
	return result
}

// recordInto sends what steps leave behind to another record, unheard by the listener, until it is undone.
func (s *Session) recordInto(result *Result) (undo func()) {
	main, listener, pending := *s.result, s.options.Listener, s.deferred
	s.result.Steps, s.result.Warnings, s.result.Teardown = nil, nil, nil
	s.options.Listener, s.deferred = nil, nil
	return func() {
		result.Steps, result.Warnings, result.Teardown = s.result.Steps, s.result.Warnings, s.result.Teardown
		s.result.Steps, s.result.Warnings, s.result.Teardown = main.Steps, main.Warnings, main.Teardown
		s.options.Listener, s.deferred = listener, pending
	}
}

// Peek evaluates an expression that was read from the text, and masks the value. A read waits for
// its element as long as the timeout lasts. The error is a *Failure.
func (sc *Scope) Peek(ctx context.Context, text string, e ir.Expr, timeout time.Duration) (value.Value, error) {
	own := sc.interactive(text)
	own.step = &StepResult{Place: own.place(e.Where())}
	defer sc.session.clock.hold()()
	defer sc.session.recordInto(&Result{})()
	own.linkStep(&ir.Let{Value: e})
	v, err := own.lookOnce(ctx, e, timeout)
	if err != nil {
		return nil, own.failureAt(e.Where(), err)
	}
	return sc.session.secrets.maskValue(v), nil
}

// Pages returns the run's browsers and tabs by their keys. The run's own is "".
func (sc *Scope) Pages() map[string]Connection { return maps.Clone(sc.session.pages.named) }

// Withheld stands for a page that someone else is using. A step that needs it fails with Why.
type Withheld struct {
	Connection
	Why error
}

// SetPages replaces the run's browsers and tabs. Whoever opened one that is new to the run still has to close it.
func (sc *Scope) SetPages(named map[string]Connection) {
	p := sc.session.pages
	p.named = map[string]Connection{}
	maps.Copy(p.named, named)
	p.opened = p.stillNamed(p.opened)
	for _, key := range slices.Sorted(maps.Keys(named)) {
		if withheld, ok := named[key].(*Withheld); ok {
			p.lost[withheld] = withheld.Why
		} else {
			note(&p.opened, named[key])
		}
	}
}
