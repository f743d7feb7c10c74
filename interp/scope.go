package interp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

// Scope is where a step stands in a run: its call, its page and its budget.
type Scope struct {
	session *Session
	frame   *frame
	// on names the page that steps go to; "" is the run's own. A launch may change it for the rest of its call.
	on       *string
	budget   budget
	teardown bool
	// number is that of the top-level step, and depth counts the blocks and calls around this one.
	number, depth int
	// step is the record of the step that is running, and target the last one that it looked for.
	step   *StepResult
	target locator.Locator
}

// frame is one call of a sequence or a helper.
type frame struct {
	sequence *ir.Sequence
	params   map[string]value.Value
	// callers holds the params of the calls that led here, which this one can read but not change.
	callers map[string]value.Value
	// sites lists the `run` steps that led here, innermost first, and sequences counts those that called no helper.
	sites     []Place
	sequences int
	// interactive is set for a step that stands in no file, such as one typed at a prompt.
	interactive bool
}

func newFrame(sequence *ir.Sequence, caller *frame) *frame {
	f := &frame{sequence: sequence, params: map[string]value.Value{}, callers: map[string]value.Value{}}
	if caller != nil {
		maps.Copy(f.callers, caller.callers)
		maps.Copy(f.callers, caller.params)
	}
	return f
}

func (sc *Scope) lookup(name string) (value.Value, bool) {
	for _, store := range []map[string]value.Value{sc.frame.params, sc.frame.callers, sc.session.variables} {
		if v, ok := store[name]; ok {
			return v, true
		}
	}
	return nil, false
}

func (sc *Scope) bind(name string, v value.Value) {
	if _, isParam := sc.frame.params[name]; !isParam {
		delete(sc.frame.callers, name)
		sc.session.variables[name] = v
		return
	}
	sc.frame.params[name] = v
	if sc.frame.sequence.Param(name).Secret {
		sc.session.secrets.addValue(v)
	}
}

// Variables returns all that a step here can read, by name, with secrets masked.
func (sc *Scope) Variables() *value.Object {
	all := maps.Clone(sc.session.variables)
	maps.Copy(all, sc.frame.callers)
	maps.Copy(all, sc.frame.params)
	variables := value.NewObject()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		variables.Set(name, sc.session.secrets.maskValue(all[name]))
	}
	return variables
}

// HoldsSecret reports whether Variables masks any part of a variable's value.
func (sc *Scope) HoldsSecret(name string) bool {
	v, _ := sc.lookup(name)
	return !value.Equal(sc.session.secrets.maskValue(v), v)
}

// Page returns the page that steps here go to, opening the run's own browser at its first use.
func (sc *Scope) Page(ctx context.Context) (Page, error) { return sc.admitted(ctx, *sc.on, nil) }

// openPage returns the page that steps here go to if it is open, and else nil.
func (sc *Scope) openPage() Page { return sc.session.pages.named[sc.session.pages.key(*sc.on)] }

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

// blame puts an error at a place in this scope, unless a place further in has it already.
// Every failure passes through here, so this is where its secrets are masked.
func (sc *Scope) blame(span diag.Span, err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	cause, ok := errors.AsType[*fault.Error](err)
	if !ok {
		cause = fault.New(fault.ToolFailed, "%w", err)
	}
	masked := &fault.Error{Code: cause.Code, Message: sc.Mask(cause.Message), Next: sc.Mask(cause.Next), MayHaveActed: cause.MayHaveActed, Cause: cause.Cause}
	for _, found := range cause.Found {
		masked.Found = append(masked.Found, clip(sc.Mask(found)))
	}
	masked.Message = clip(masked.Message)
	return &Failure{
		Fault: masked, Place: sc.place(span), Calls: sc.frame.sites, Step: sc.number,
		page: sc.openPage(), target: sc.target,
	}
}

// blameCall is blame for the outcome of another run, which keeps its place and gains this one as its caller.
func (sc *Scope) blameCall(span diag.Span, err error) error {
	if statusOf(err) == Skipped {
		return err
	}
	cause, ok := errors.AsType[*Failure](err)
	if !ok {
		return sc.blame(span, err)
	}
	return &Failure{Fault: cause.Fault, Place: cause.Place, Calls: append(slices.Clip(cause.Calls), sc.place(span)), Evidence: cause.Evidence}
}

// clip shortens a text that would flood a report. It comes after masking, which needs secrets whole.
func clip(text string) string {
	const most = 2000
	return diag.Clip(text, most)
}
