package interp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

func (sc *Scope) runBlock(ctx context.Context, steps []ir.Step) error {
	inner := sc.nested()
	for _, step := range steps {
		if err := inner.run(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// attempt runs a step once, and keeps its record. An error is a *Failure, a skip or a jump.
func (sc *Scope) attempt(ctx context.Context, step ir.Step) (*StepResult, error) {
	s, own := sc.session, *sc
	own.step, own.target = sc.newRecord(step), nil
	record := own.step
	s.emit(StepStarted, record)
	app, waiting := s.pages.spent()
	opening := s.pages.opening

	s.expectationRan = s.expectationRan || !sc.teardown && ir.IsExpectation(step)
	err := own.dispatch(ctx, step)
	// What an earlier click caused comes first: it is the reason for whatever went wrong here.
	if earlier := s.runDeferredChecks(false); earlier != nil && statusOf(err) != Cancelled {
		err = earlier
	} else if async := s.pages.asyncError(); async != nil && statusOf(err) != Cancelled {
		err = async
	}
	record.Text = sc.Mask(record.Text) // The step may have shown one of its own texts to be a secret.
	record.Status = statusOf(err)
	if isFailure(err) {
		err = own.failureAt(step.Info().Head, own.causedByPolicy(err))
	}
	if own.softened(ctx, err) {
		err = nil
	}
	record.Duration = time.Since(record.Started)
	record.App, record.Waiting = s.pages.spent()
	record.App, record.Waiting = record.App-app, record.Waiting-waiting
	record.Opening = s.pages.opening - opening
	own.traceAfter(ctx)
	s.emit(StepEnded, record)
	return record, err
}

func (sc *Scope) newRecord(step ir.Step) *StepResult {
	result := sc.session.result
	record := &StepResult{
		Place: sc.place(step.Info().Head), Step: step, Text: sc.Mask(Headline(step)),
		Number: sc.number, Depth: sc.depth, Teardown: sc.teardown, Started: time.Now(), secretsKnown: len(sc.session.secrets.all()),
	}
	if sc.teardown {
		result.Teardown.Steps = append(result.Teardown.Steps, record)
	} else {
		result.Steps = append(result.Steps, record)
	}
	return record
}

// Headline spells a step on one line, without its comment and its blocks.
func Headline(step ir.Step) string {
	var head []string
	for line := range strings.Lines(ir.PrintStep(step)) {
		line = strings.TrimSpace(line)
		if len(head) == 0 && strings.HasPrefix(line, "#") {
			continue
		}
		head = append(head, line)
		if len(ir.Blocks(step)) > 0 && strings.HasSuffix(line, "{") {
			break
		}
	}
	return strings.TrimSuffix(strings.Join(head, " "), " {")
}

// stepOptions are the named arguments that a step has beside its tool's.
type stepOptions struct{ *value.Object }

// timeout returns the step's own, or else the given one.
func (o stepOptions) timeout(otherwise time.Duration) time.Duration {
	if o.Has("timeout") {
		return Milliseconds(o.Number("timeout"))
	}
	return otherwise
}

func (sc *Scope) options(ctx context.Context, step ir.Step) (stepOptions, error) {
	// A filter is code, and a message is wanted only at a failure.
	plain := slices.DeleteFunc(slices.Clone(step.Info().Options), func(arg ir.Arg) bool {
		return schema.StepOptions.Named(arg.Name.Text) == nil || arg.Name.Text == "meta"
	})
	given, err := sc.arguments(ctx, plain)
	if given == nil {
		return stepOptions{}, err
	}
	options := stepOptions{value.NewObject()}
	for name, v := range given.All() {
		if v == nil {
			continue
		}
		if err := Conform(v, schema.StepOptions.Named(name).Type, name); err != nil {
			return options, err
		}
		if given.Number(name) < 0 {
			return options, fault.New(fault.BadArgs, "`%s` cannot be negative, and is %s", name, value.Show(v))
		}
		options.Set(name, v)
	}
	return options, nil
}

// mostSteps bounds a run's record, which loops within loops would grow until its time was up.
const mostSteps = 200_000

var errTooManySteps = fmt.Errorf("the run has taken more than %d steps", mostSteps)

func (sc *Scope) dispatch(ctx context.Context, step ir.Step) error {
	sc.session.stepsRun++
	if sc.session.stepsRun > mostSteps && !sc.teardown {
		return fault.New(fault.Limit, "%w", errTooManySteps).WithNext("See that each loop ends, or split the work over several sequences.")
	}
	if sc.omits(step) {
		return nil
	}
	options, err := sc.options(ctx, step)
	if err != nil {
		return err
	}
	if pause := Milliseconds(options.Number("after")); pause > 0 {
		if err := sc.within(ctx, unlimited, func(ctx context.Context) error { return sc.pause(ctx, pause) }); err != nil {
			return err
		}
	}
	timeouts := sc.session.settings.Timeouts
	sc.ownTimeout = options.timeout(0)
	switch step := step.(type) {
	case *ir.Call:
		return sc.callInTrial(ctx, step, options)
	case *ir.Let:
		v, err := sc.letValue(ctx, step.Value, sc.waitLimit(options.timeout(timeouts.Target)))
		if err == nil {
			sc.capture(step.Name.Text, v)
		}
		return err
	case *ir.RunNode:
		return sc.runNode(ctx, step, options.timeout(timeouts.Target))
	case *ir.Return:
		return sc.leave(ctx, step)
	case *ir.Break:
		return errBreak
	case *ir.Continue:
		return errContinue
	case *ir.Expect:
		return sc.expect(ctx, step, sc.waitLimit(options.timeout(timeouts.Expect)))
	case *ir.WaitUntil:
		return sc.waitUntil(ctx, step, sc.waitLimit(options.timeout(timeouts.Wait)))
	}
	return sc.limited(options.timeout(unlimited), fault.StepTimeout, "the step").compound(ctx, step)
}

// compound runs the steps that hold others.
func (sc *Scope) compound(ctx context.Context, step ir.Step) error {
	switch step := step.(type) {
	case *ir.Run:
		return sc.callSequence(ctx, step)
	case *ir.If:
		return sc.branch(ctx, step)
	case *ir.ForEach:
		return sc.loop(ctx, step)
	case *ir.While:
		return sc.while(ctx, step)
	case *ir.Try:
		return sc.try(ctx, step)
	case *ir.On:
		return sc.onPage(ctx, step)
	}
	return errors.New("this statement has a syntax error; check the file first")
}

func (sc *Scope) capture(name string, v value.Value) {
	if value.IsUndefined(v) && !sc.likeJavaScript() {
		sc.captureUndefined(name)
		return
	}
	sc.bind(name, v)
	sc.show(v)
}

// show puts a value in the step's record. A large one is cut, so that a long run's records stay small.
func (sc *Scope) show(v value.Value) {
	const most = 100_000
	sc.step.Value = sc.session.secrets.maskValue(value.Plain(v))
	if text := value.Text(sc.step.Value); len(text) > most {
		sc.step.Value = strings.ToValidUTF8(text[:most], "") + "…"
	}
}

func (sc *Scope) branch(ctx context.Context, step *ir.If) error {
	// A conditional call that is too deep fails even when its condition is not met.
	if run, ok := only[*ir.Run](step.Then); ok && step.Else == nil {
		if callee, err := sc.resolve(run.Name); err == nil && !callee.Helper {
			if err := sc.checkDepth(callee); err != nil {
				return err
			}
		}
	}
	holds, err := sc.testOnce(ctx, step.Condition, nil)
	if err != nil {
		return err
	}
	sc.step.Value = holds
	if holds {
		return sc.runBlock(ctx, step.Then)
	}
	return sc.runBlock(ctx, step.Else)
}

func only[T ir.Step](steps []ir.Step) (step T, ok bool) {
	if len(steps) == 1 {
		step, ok = steps[0].(T)
	}
	return step, ok
}

func (sc *Scope) onPage(ctx context.Context, step *ir.On) error {
	name, err := sc.Eval(ctx, step.Page)
	if err != nil {
		return err
	}
	inner := *sc
	inner.on = new(value.Text(name))
	if ir.PageKey(*inner.on) == "" {
		return fault.New(fault.BadArgs, "`on` needs the name of a browser or a tab, and this one is empty")
	}
	err = sc.within(ctx, sc.session.settings.Timeouts.Step, func(ctx context.Context) error {
		_, err := inner.connection(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return inner.runBlock(ctx, step.Body)
}
