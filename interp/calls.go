package interp

import (
	"context"
	"slices"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// mostCalls bounds recursion through helpers.
const mostCalls = 200

func (sc *Scope) resolve(name ir.Name) (*ir.Sequence, error) {
	if sequence := sc.session.options.Resolver.Resolve(sc.frame.sequence.File, name.Text); sequence != nil {
		return sequence, nil
	}
	return nil, fault.New(fault.Unresolved, "there is no helper or sequence named `%s`", name.Text)
}

func (sc *Scope) checkDepth(callee *ir.Sequence) error {
	most := sc.session.settings.Depth
	if callee.Helper || sc.frame.sequences < most {
		most = mostCalls
		if len(sc.frame.sites) < most {
			return nil
		}
	}
	return fault.New(fault.Limit, "calls are nested more than %d deep at `%s`", most, callee.Name.Text).
		WithNext("See that the recursion ends, or repeat with `wait until CONDITION { … }`.")
}

// callSequence runs a helper or a sequence inline.
func (sc *Scope) callSequence(ctx context.Context, step *ir.Run) error {
	callee, err := sc.resolve(step.Name)
	if err != nil {
		return err
	}
	if err := sc.checkDepth(callee); err != nil {
		return err
	}
	args, err := sc.argumentsBy(ctx, step.Args, sc.handOn)
	if err != nil {
		return err
	}
	inner := *sc
	inner.on = new(*sc.on)
	inner.frame = sc.frame.call(callee, sc.place(step.Head))
	sc.session.link(callee)
	if err := inner.bindParams(ctx, args); err != nil {
		return err
	}
	if err := inner.declareCalled(ctx); err != nil {
		return err
	}
	result, err := inner.runCalled(ctx)
	if err == nil && step.SaveAs.Text != "" {
		sc.capture(step.SaveAs.Text, result)
	}
	return err
}

// runCalled runs the steps of the scope's call. A helper's teardown waits for the end of the run, and a sequence's does not.
func (sc *Scope) runCalled(ctx context.Context) (value.Value, error) {
	callee := sc.frame.sequence
	defersTeardown := callee.Helper && len(callee.Teardown) > 0
	// It takes its place now, so that the teardowns of the helpers that it calls come before it.
	teardown := *sc
	if defersTeardown {
		sc.session.pendingTeardowns = append(sc.session.pendingTeardowns, &teardown)
	}
	result, err := returnedBy(sc.runBlock(ctx, callee.Steps))
	if defersTeardown {
		teardown.frame = sc.frame.forTeardown(err != nil)
	} else if len(callee.Teardown) > 0 {
		err = sc.returnThroughTeardown(ctx, err)
	}
	return result, err
}

// returnThroughTeardown runs a called sequence's teardown, after all that its steps caused has been seen.
func (sc *Scope) returnThroughTeardown(ctx context.Context, err error) error {
	s := sc.session
	if err == nil && !sc.teardown {
		err = sc.settleAndCheck(ctx)
	}
	if statusOf(err) == Failed {
		s.gatherEvidence(ctx, sc.failureAt(sc.frame.sequence.Name.Span, err))
	}
	if err != nil {
		s.deferred = nil
	}
	sc.tearDown(ctx, s.teardownBudget())
	return err
}

// bindParams sets the frame's params from the arguments, and works out the defaults of the rest.
func (sc *Scope) bindParams(ctx context.Context, args *value.Object) error {
	sequence := sc.frame.sequence
	var names []string
	for _, param := range sequence.Params {
		names = append(names, param.Name.Text)
		// A given secret is masked before anything can fail with it.
		if param.Secret {
			sc.session.secrets.addValue(args.Get(param.Name.Text))
		}
	}
	for _, name := range args.Keys() {
		if !slices.Contains(names, name) {
			return fault.New(fault.BadArgs, "`%s` has no param `%s`%s", sequence.Name.Text, name, diag.DidYouMean(name, names))
		}
	}
	for _, param := range sequence.Params {
		v, err := sc.paramValue(ctx, param, args)
		if err != nil {
			return sc.failureAt(param.Span, err)
		}
		sc.frame.params[param.Name.Text] = nil
		sc.bind(param.Name.Text, v)
	}
	return nil
}

func (sc *Scope) paramValue(ctx context.Context, param *ir.Param, args *value.Object) (value.Value, error) {
	name := param.Name.Text
	v, given := args.Lookup(name)
	if !given && param.Default == nil {
		return nil, fault.New(fault.Unresolved, "the param `%s` has no value", name).
			WithNext("Give it a default, or set it with `--var %s=…` or in the `run` step.", name)
	}
	if !given || value.IsUndefined(v) && param.Default != nil {
		var err error
		v, err = sc.handOn(ctx, param.Default)
		if err != nil {
			return nil, err
		}
	}
	if param.Secret {
		sc.session.secrets.addValue(v)
	}
	if declared := schema.Named(param.Type.Text); declared != nil {
		return v, Conform(v, declared, name)
	}
	return v, nil
}
