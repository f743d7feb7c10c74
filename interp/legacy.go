package interp

import (
	"context"
	"maps"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// Legacy is what a `given` sequence leaves to those that start from it.
type Legacy struct {
	storage   any
	variables map[string]value.Value
	secrets   []string
}

// Legacy copies the variables, and the cookies and storage of the run's own browser.
// The run's last checks are made first, since those that start from it cannot wait for its end.
func (s *Session) Legacy(ctx context.Context) (*Legacy, error) {
	if s.checkLast(ctx); s.result.Failure != nil {
		return nil, s.result.Failure
	}
	legacy := &Legacy{variables: maps.Clone(s.variables), secrets: s.secrets.all()}
	page := s.pages.named[""]
	if page == nil {
		return legacy, nil
	}
	keeper, err := able[Keeper](page, "copy its storage")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.settings.Timeouts.Step)
	defer cancel()
	legacy.storage, err = keeper.SaveStorage(ctx)
	return legacy, err
}

// Giver returns what a sequence leaves for those arguments, which may hold any of the secrets.
type Giver func(ctx context.Context, sequence *ir.Sequence, args *value.Object, secrets []string) (*Legacy, error)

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
	var legacy *Legacy
	if err == nil {
		// The given sequence has a budget of its own.
		release := s.clock.hold()
		legacy, err = s.options.Given(ctx, sequence, args, s.secrets.all())
		release()
	}
	if err != nil {
		return nil, sc.blameCall(given.Span, err)
	}
	maps.Copy(s.variables, legacy.variables)
	for _, secret := range legacy.secrets {
		s.secrets.add(secret)
	}
	return legacy.storage, nil
}
