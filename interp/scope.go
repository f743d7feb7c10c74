package interp

import (
	"context"
	"errors"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/lang/diag"
)

// Scope is where a step stands in a run: its call, its page and its budget.
type Scope struct {
	session *Session
	frame   *frame
	// on names the page that steps go to; "" is the run's own. A launch may change it for the rest of its call.
	on     *string
	budget budget
	// teardown is set inside any teardown, and teardownRequired inside one whose failure fails the run.
	teardown, teardownRequired bool
	// trying is set inside the block of a `try`.
	trying bool
	// number is that of the top-level step, and depth counts the blocks and calls around this one.
	number, depth int
	// step is the record of the step that is running, and target the last one that it looked for.
	step   *StepResult
	target locator.Locator
	// ownTimeout is the `timeout:` of that step, or 0.
	ownTimeout time.Duration
}

// Page returns the page that steps here go to, opening the run's own browser at its first use.
func (sc *Scope) Page(ctx context.Context) (Page, error) { return AsPage[Page](sc.connection(ctx)) }

func (sc *Scope) connection(ctx context.Context) (Connection, error) {
	return sc.admitted(ctx, *sc.on, nil)
}

// openPage returns the page that steps here go to if it is open, and else nil.
func (sc *Scope) openPage() Page {
	page, _ := sc.openConnection().(Page)
	return page
}

func (sc *Scope) openConnection() Connection {
	return sc.session.pages.named[sc.session.pages.key(*sc.on)]
}

// Calls lists the `run` steps that led here, innermost first.
func (sc *Scope) Calls() []Place { return sc.frame.sites }

// Mask hides the run's secrets in a text.
func (sc *Scope) Mask(text string) string { return sc.session.secrets.mask(text) }

func (sc *Scope) place(span diag.Span) Place { return Place{Sequence: sc.frame.sequence, Span: span} }

// nested returns the scope of a block inside this one.
func (sc *Scope) nested() *Scope {
	inner := *sc
	inner.depth++
	return &inner
}

// failureAt puts an error at a place in this scope, unless a place further in has it already.
// Every failure passes through here, so this is where its secrets are masked.
func (sc *Scope) failureAt(span diag.Span, err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	cause, ok := errors.AsType[*fault.Error](err)
	if !ok {
		cause = fault.New(fault.ToolFailed, "%w", err)
	}
	masked := new(*cause)
	masked.Message = clip(sc.Mask(cause.Message))
	masked.Next = sc.Mask(cause.Next)
	masked.Found = nil
	for _, found := range cause.Found {
		masked.Found = append(masked.Found, clip(sc.Mask(found)))
	}
	return &Failure{
		Fault: masked, Place: sc.place(span), Calls: sc.frame.sites, Step: sc.number,
		scope: sc, page: sc.openConnection(), target: sc.target,
	}
}

// failureOfCall is failureAt for the outcome of another run, which keeps its place and gains this one as its caller.
func (sc *Scope) failureOfCall(span diag.Span, err error) error {
	if statusOf(err) == Skipped {
		return err
	}
	cause, ok := errors.AsType[*Failure](err)
	if !ok {
		return sc.failureAt(span, err)
	}
	return &Failure{Fault: cause.Fault, Place: cause.Place, Calls: append(slices.Clip(cause.Calls), sc.place(span)), Evidence: cause.Evidence}
}

// clip shortens a text that would flood a report. It comes after masking, which needs secrets whole.
func clip(text string) string {
	const most = 2000
	return diag.Clip(text, most)
}
