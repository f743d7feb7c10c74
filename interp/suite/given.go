package suite

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// givens holds the one run of each `given` for each set of arguments.
type givens struct {
	mu   sync.Mutex
	runs map[givenKey]func() (*interp.SetupState, error)
	// open lists the sessions whose teardown ends the suite, in the order in which their steps ended.
	open []openGiven
}

type givenKey struct {
	sequence *ir.Sequence
	args     string
}

type openGiven struct {
	session *interp.Session
	as      *Case
}

func (r *Runner) giver(c *Case, job int, chain []*ir.Sequence) interp.SetupProvider {
	return func(ctx context.Context, sequence *ir.Sequence, args *value.Object, secrets []string) (*interp.SetupState, error) {
		if slices.Contains(chain, sequence) {
			return nil, fault.New(fault.Limit, "`%s` is given to itself", sequence.Name.Text)
		}
		key := givenKey{sequence, canonical(args)}
		r.givens.mu.Lock()
		if r.givens.runs == nil {
			r.givens.runs = map[givenKey]func() (*interp.SetupState, error){}
		}
		if r.givens.runs[key] == nil {
			r.givens.runs[key] = sync.OnceValues(func() (*interp.SetupState, error) {
				options := r.options(c, job, append(slices.Clip(chain), sequence))
				options.Secrets = secrets
				return r.runGiven(ctx, c, sequence, args, options)
			})
		}
		run := r.givens.runs[key]
		r.givens.mu.Unlock()
		return run()
	}
}

// canonical spells arguments so that their order does not count.
func canonical(args *value.Object) string {
	var text []byte
	for _, name := range slices.Sorted(slices.Values(args.Keys())) {
		text = fmt.Appendf(text, "%q:%s,", name, value.JSON(args.Get(name)))
	}
	return string(text)
}

func (r *Runner) runGiven(ctx context.Context, user *Case, sequence *ir.Sequence, args *value.Object, options interp.Options) (*interp.SetupState, error) {
	var err error
	if options.Params, options.Args, err = user.params(sequence, args.Has); err != nil {
		return nil, fault.New(fault.BadArgs, "%w", err)
	}
	for name, v := range args.All() {
		options.Params.Set(name, v)
	}
	options.Settings.From, options.Settings.To, options.Settings.StartURL = 0, 0, ""
	session := interp.NewSession(sequence, options)
	result := session.Play(ctx)

	r.givens.mu.Lock()
	as := &Case{ID: fmt.Sprintf("given::%s[%d]", sequence.Name.Text, len(r.givens.open)+1), Sequence: sequence, Workspace: user.Workspace, Settings: options.Settings}
	r.givens.open = append(r.givens.open, openGiven{session, as})
	r.givens.mu.Unlock()
	switch result.Status {
	case interp.Passed:
		return session.SetupState(ctx)
	case interp.Skipped:
		return nil, interp.Skip(result.SkipReason)
	}
	return nil, result.Failure
}

// Finish runs the teardown of what the cases were given, last in first out.
func (r *Runner) Finish(ctx context.Context) {
	for _, given := range slices.Backward(r.givens.open) {
		r.emit(Event{Case: given.as, Outcome: &Outcome{Case: given.as, Result: given.session.End(ctx), Given: true}})
	}
	r.givens.runs, r.givens.open = nil, nil
}
