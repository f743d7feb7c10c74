package interp

import (
	"context"
	"maps"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// SetupState is what a `given` sequence leaves to those that start from it.
type SetupState struct {
	storage   any
	variables map[string]value.Value
	secrets   []secret
	jars      jars
}

// SetupState copies the variables, and the cookies and storage of the run's own browser.
// The run's last checks are made first, since those that start from it cannot wait for its end.
func (s *Session) SetupState(ctx context.Context) (*SetupState, error) {
	s.checkLast(ctx)
	if s.result.Failure != nil {
		return nil, s.result.Failure
	}
	state := &SetupState{variables: s.top.frame.variables.values(), secrets: s.secrets.list(), jars: maps.Clone(s.jars)}
	page, _ := s.pages.named[""].(Page)
	if page == nil {
		return state, nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.settings.Timeouts.Step)
	defer cancel()
	var err error
	state.storage, err = page.SaveStorage(ctx)
	return state, err
}

// SetupProvider returns what a sequence leaves for those arguments, which may hold any of the secrets.
type SetupProvider func(ctx context.Context, sequence *ir.Sequence, args *value.Object, secrets []string) (*SetupState, error)

// inherit takes over the variables that a given sequence left, and returns its storage.
func (sc *Scope) inherit(ctx context.Context, given *ir.Given) (any, error) {
	s := sc.session
	if given == nil {
		return nil, nil
	}
	sequence, err := sc.resolve(given.Name)
	if err == nil && s.options.Given == nil {
		err = fault.New(fault.BadArgs, "`given` needs a suite to run in")
	}
	var args *value.Object
	if err == nil {
		args, err = sc.arguments(ctx, given.Args)
	}
	var state *SetupState
	if err == nil {
		// The given sequence has a budget of its own.
		release := s.clock.hold()
		state, err = s.options.Given(ctx, sequence, args, s.secrets.all())
		release()
	}
	if err != nil {
		return nil, sc.failureOfCall(given.Span, err)
	}
	for name, v := range state.variables {
		sc.frame.variables.own[name] = variable{value: v}
	}
	maps.Copy(s.jars, state.jars)
	s.secrets.keep(state.secrets...)
	return state.storage, nil
}
