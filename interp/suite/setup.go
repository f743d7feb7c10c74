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

// setups holds the runs that cases share: [suite] before, and each `given` for each set of arguments in each project.
type setups struct {
	givens, befores sync.Map

	mu sync.Mutex
	// open lists the setups whose teardown ends the suite, in the order in which their steps ended.
	open []openSetup
}

type givenKey struct {
	sequence      *ir.Sequence
	args, project string
}

type openSetup struct {
	kind    string
	as      *Case
	session *interp.Session
	// status is how its steps ended.
	status interp.Status
}

// awaitBefore runs the case's [suite] before, or waits for the job that does. If that does not pass, it returns the case's outcome.
func (r *Runner) awaitBefore(ctx context.Context, c *Case, job int) *Outcome {
	before := c.before
	if before == nil {
		return nil
	}
	run, _ := r.setups.befores.LoadOrStore(before, sync.OnceValue(func() *interp.Result {
		options := r.options(before, job, []*ir.Sequence{before.Sequence})
		options.Params, options.Args, _ = before.params(before.Sequence, before.inRow) // Plan has refused what does not convert.
		session := interp.NewSession(before.Sequence, options)
		result := session.Play(ctx)
		r.setups.keepOpen(openSetup{"before", before, session, result.Status})
		return result
	}))
	result := run.(func() *interp.Result)()
	if result.Status == interp.Passed {
		return nil
	}
	// A copy keeps the secrets by which the failure is masked.
	stopped := *result
	stopped.Sequence = c.Sequence
	stopped.Steps, stopped.Warnings, stopped.SoftFailures = nil, nil, nil
	outcome := &Outcome{Case: c, Result: &stopped}
	if result.Status == interp.Failed {
		outcome.FailedSetup = "before " + before.Sequence.Name.Text
	}
	return outcome
}

func (r *Runner) provider(c *Case, job int, chain []*ir.Sequence) interp.SetupProvider {
	return func(ctx context.Context, sequence *ir.Sequence, args *value.Object, secrets []string) (*interp.SetupState, error) {
		if slices.Contains(chain, sequence) {
			return nil, fault.New(fault.Limit, "`%s` is given to itself", sequence.Name.Text)
		}
		key := givenKey{sequence, canonical(args), c.Settings.Project}
		run, _ := r.setups.givens.LoadOrStore(key, sync.OnceValues(func() (*interp.SetupState, error) {
			options := r.options(c, job, append(slices.Clip(chain), sequence))
			options.Secrets = secrets
			return r.runGiven(ctx, c, sequence, args, options)
		}))
		return run.(func() (*interp.SetupState, error))()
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

func (r *Runner) runGiven(
	ctx context.Context, user *Case, sequence *ir.Sequence, args *value.Object, options interp.Options,
) (*interp.SetupState, error) {
	var err error
	options.Params, options.Args, err = user.params(sequence, args.Has)
	if err != nil {
		return nil, fault.New(fault.BadArgs, "%w", err)
	}
	for name, v := range args.All() {
		options.Params.Set(name, v)
	}
	options.Settings = wholeRun(options.Settings)
	session := interp.NewSession(sequence, options)
	result := session.Play(ctx)
	var state *interp.SetupState
	switch result.Status {
	case interp.Passed:
		state, err = session.SetupState(ctx)
	case interp.Skipped:
		err = interp.Skip(result.SkipReason)
	default:
		err = result.Failure
	}
	as := &Case{Sequence: sequence, Workspace: user.Workspace, Settings: options.Settings}
	r.setups.keepOpen(openSetup{"given", as, session, result.Status})
	return state, err
}

// wholeRun drops the settings that are about the steps of the chosen sequences.
func wholeRun(settings interp.Settings) interp.Settings {
	settings.From, settings.To, settings.StartURL = 0, 0, ""
	return settings
}

func (s *setups) keepOpen(setup openSetup) {
	s.mu.Lock()
	defer s.mu.Unlock()
	setup.as.ID = fmt.Sprintf("%s::%s[%d]", setup.kind, setup.as.Sequence.Name.Text, len(s.open)+1)
	s.open = append(s.open, setup)
}

// Finish runs the teardown of the setups, last in first out.
func (r *Runner) Finish(ctx context.Context) {
	for _, setup := range slices.Backward(r.setups.open) {
		result := setup.session.End(ctx)
		failsSuite := setup.status != interp.Failed && result.Status == interp.Failed
		r.emit(Event{Case: setup.as, Outcome: &Outcome{Case: setup.as, Result: result, Setup: setup.kind, FailsSuite: failsSuite}})
	}
	r.setups = setups{}
}
