package interp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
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
		_, err := sc.attempt(ctx, step)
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
	record, err := sc.attempt(ctx, step)
	if err != nil {
		return sc.review(ctx, record, err)
	}
	if revision = debugger.Revised(step); revision != nil {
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
		if len(sc.session.afterwords) == 0 {
			sc.held(func(d Debugger) bool { d.Hold(stop); return true })
			break
		}
		if err := sc.hearOut(ctx); err != nil {
			return sc.blame(stop.Place.Span, err)
		}
	}
	if ctx.Err() != nil {
		return sc.blame(stop.Place.Span, cancelled(nil))
	}
	return nil
}

// hearOut is settleAndHear, with the debugger's say on an action that turns out to have failed.
func (sc *Scope) hearOut(ctx context.Context) error {
	for {
		err := sc.settleAndHear(ctx)
		if err == nil {
			return nil
		}
		if err = sc.review(ctx, nil, err); err != nil {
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

// aside returns the scope for a text that stands in no file. Its names and paths mean what they do in the step's own.
func (sc *Scope) aside(text string) *Scope {
	sequence, file := *sc.frame.sequence, *sc.frame.sequence.File
	sequence.File, file.Source = &file, diag.NewSource(file.Source.Path, text)
	inner := sc.readFrom(&sequence)
	inner.teardown, inner.depth = false, 0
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

// KeepSecretsOf masks another run's secrets in this one too. Any goroutine may call it.
func (sc *Scope) KeepSecretsOf(other *Scope) {
	for _, secret := range other.session.secrets.all() {
		sc.session.secrets.add(secret)
	}
}

// KeepOrigins has absolute URLs go where they say, whatever the base URL, until it is undone.
func (sc *Scope) KeepOrigins() (undo func()) {
	moving := sc.session.urls
	sc.session.urls = &urls{base: moving.base, start: moving.start}
	return func() { sc.session.urls = moving }
}

// Conform fails with BAD_ARGS unless a value has the type, as the arguments of a step must. The message calls it by name.
func Conform(v value.Value, t *schema.Type, name string) error { return conform(v, t, name) }

// Do runs a step that is no part of the sequence, outside the run's budget, and hears at once of any
// error that it causes. The step was read from the text. Its record is its own: the run's stays as it is.
func (sc *Scope) Do(ctx context.Context, text string, step ir.Step) *Result {
	s, own := sc.session, sc.aside(text)
	result := &Result{Sequence: own.frame.sequence, Status: Passed, Started: time.Now(), secrets: s.secrets}
	defer s.clock.hold()()
	defer s.recordApart(result)()
	_, err := own.attempt(ctx, step)
	if err == nil && len(s.afterwords) > 0 {
		err = own.settleAndHear(ctx)
	}
	s.afterwords = nil
	if result.Status = statusOf(err); err != nil && result.Status != Skipped {
		result.Failure = own.blame(step.Info().Head, err)
	}
	result.Duration = time.Since(result.Started)
	return result
}

// recordApart sends what steps leave behind to another record, unheard by the listener, until it is undone.
func (s *Session) recordApart(result *Result) (undo func()) {
	main, listener, pending := *s.result, s.options.Listener, s.afterwords
	s.result.Steps, s.result.Warnings, s.result.Teardown = nil, nil, nil
	s.options.Listener, s.afterwords = nil, nil
	return func() {
		result.Steps, result.Warnings, result.Teardown = s.result.Steps, s.result.Warnings, s.result.Teardown
		s.result.Steps, s.result.Warnings, s.result.Teardown = main.Steps, main.Warnings, main.Teardown
		s.options.Listener, s.afterwords = listener, pending
	}
}

// Peek evaluates an expression that was read from the text, and masks the value. A read waits for
// its element as long as the patience lasts. The error is a *Failure.
func (sc *Scope) Peek(ctx context.Context, text string, e ir.Expr, patience time.Duration) (value.Value, error) {
	own := sc.aside(text)
	own.step = &StepResult{Place: own.place(e.Where())}
	defer sc.session.clock.hold()()
	defer sc.session.recordApart(&Result{})()
	v, err := own.lookOnce(ctx, e, patience)
	if err != nil {
		return nil, own.blame(e.Where(), err)
	}
	return sc.session.secrets.maskValue(v), nil
}

// Pages returns the run's browsers and tabs by their keys. The run's own is "".
func (sc *Scope) Pages() map[string]Page { return maps.Clone(sc.session.pages.named) }

// Withheld stands for a page that someone else is using. A step that needs it fails with Why.
type Withheld struct {
	Page
	Why error
}

// SetPages replaces the run's browsers and tabs. Whoever opened one that is new to the run still has to close it.
func (sc *Scope) SetPages(named map[string]Page) {
	p := sc.session.pages
	p.named = map[string]Page{}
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

// MaskOf returns what hides the secrets that are written in a sequence, or in what it calls.
func MaskOf(sequence *ir.Sequence, resolver ir.Resolver) func(string) string {
	written := &secrets{}
	written.addWritten(ir.Reachable(resolver, sequence), resolver)
	return written.mask
}
