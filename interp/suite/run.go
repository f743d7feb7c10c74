package suite

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"seq/interp"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Runner carries out cases.
type Runner struct {
	Tools    *interp.Toolbox
	Resolver ir.Resolver
	// Browsers gives a run its browsers. The job counts from 0.
	Browsers func(job int) interp.Browsers
	// Jobs is how many cases run at once.
	Jobs int
	// Halts, if set, says whether an outcome keeps further cases from starting.
	Halts func(*Outcome) bool
	// Skips, if set, says at its turn whether a case has become needless.
	Skips func(*Case) bool
	// SharedClipboard says that all runs have one clipboard, so that one which reads it must run alone.
	SharedClipboard bool
	// Listener, if set, hears every event, one at a time.
	Listener func(Event)
	// Play, if set, takes the place of interp.Run for the cases, as a debugger does. Nothing is then retried.
	Play func(context.Context, *ir.Sequence, interp.Options) *interp.Result

	listening sync.Mutex
	setups    setups
	baselines interp.Baselines
}

// Event is something that happened in a suite: an event of one case's run, or an outcome.
type Event struct {
	Case    *Case
	Run     interp.Event
	Outcome *Outcome
}

// Run carries out the cases, and then the teardown of their setups. A case that never starts has an outcome too.
func (r *Runner) Run(ctx context.Context, cases []*Case) {
	r.RunMore(ctx, cases)
	r.Finish(ctx)
}

// RunMore carries out cases, and keeps their setups for further ones. After the last, the caller must Finish.
func (r *Runner) RunMore(ctx context.Context, cases []*Case) {
	for _, c := range cases {
		c.alone = r.SharedClipboard && c.Settings.ReadsClipboard(c.Sequence, r.Resolver)
	}
	pending := newQueue(cases)
	var jobs sync.WaitGroup
	for job := range min(max(r.Jobs, 1), Count(cases)) {
		jobs.Go(func() { r.work(ctx, pending, job) })
	}
	jobs.Wait()
}

// work runs cases one after another. Among several jobs, where runs have no order anyway, the next one starts
// while the last only waits for its page's timers.
func (r *Runner) work(ctx context.Context, pending *queue, job int) {
	awaitPrevious := func() {}
	for {
		c, halted := pending.take()
		if c == nil {
			awaitPrevious()
			return
		}
		mayGoOn := make(chan struct{})
		goOn := sync.OnceFunc(func() { close(mayGoOn) })
		var onlyWaiting func()
		// A job's Firefox has one focus, which the next run would take from the last.
		if r.Jobs > 1 && c.Settings.Engine != schema.Firefox {
			onlyWaiting = goOn
		}
		var running sync.WaitGroup
		running.Go(func() {
			defer goOn()
			outcome := notStarted(ctx, c, halted || r.Skips != nil && r.Skips(c))
			if outcome == nil {
				outcome = r.runCase(ctx, c, job, onlyWaiting)
			}
			pending.release(c, ctx.Err() != nil || r.Halts != nil && r.Halts(outcome))
			r.emit(Event{Case: c, Outcome: outcome})
		})
		<-mayGoOn
		awaitPrevious()
		awaitPrevious = running.Wait
	}
}

// RunCase carries out one case by itself. After the last, the caller must Finish.
func (r *Runner) RunCase(ctx context.Context, c *Case) *Outcome { return r.runCase(ctx, c, 0, nil) }

// notStarted returns the outcome of a case that must not start, or nil if it may.
func notStarted(ctx context.Context, c *Case, halted bool) *Outcome {
	result := &interp.Result{Sequence: c.Sequence, Started: time.Now()}
	switch {
	case ctx.Err() != nil:
		result.Status = interp.Cancelled
	case halted:
		result.Status = interp.Skipped
		result.SkipReason = "the suite stopped at an earlier failure"
	default:
		return nil
	}
	return &Outcome{Case: c, Result: result}
}

func (r *Runner) runCase(ctx context.Context, c *Case, job int, onlyWaiting func()) *Outcome {
	if stopped := r.awaitBefore(ctx, c, job); stopped != nil {
		return stopped
	}
	outcome := &Outcome{Case: c}
	for {
		r.attempt(ctx, outcome, job, onlyWaiting)
		// A setup runs only once, so it would fail every further attempt.
		mayRetry := len(outcome.Earlier) < c.retries && r.Play == nil && outcome.FailedSetup == "" && ctx.Err() == nil
		if outcome.Result.Status != interp.Failed || !mayRetry {
			return outcome
		}
		outcome.Earlier = append(outcome.Earlier, outcome.Result)
	}
}

type firefoxStarter interface{ AwaitFirefox(ctx context.Context) }

func (r *Runner) attempt(ctx context.Context, outcome *Outcome, job int, onlyWaiting func()) {
	c := outcome.Case
	options := r.options(c, job, nil)
	params, converted, _ := c.params(c.Sequence, c.inRow) // Plan has refused what does not convert.
	options.Params = params
	options.Trial = c.Trial
	options.OnlyWaiting = onlyWaiting
	options.Settings.Cold = options.Settings.Cold || len(outcome.Earlier) > 0
	options.Args = slices.Concat(converted, c.row)
	options.Listener = func(event interp.Event) { r.emit(Event{Case: c, Run: event}) }

	var failedGiven *ir.Sequence
	var cause *interp.Failure
	provide := options.Given
	options.Given = func(ctx context.Context, given *ir.Sequence, args *value.Object, secrets []string) (*interp.SetupState, error) {
		state, err := provide(ctx, given, args, secrets)
		if failure, ok := errors.AsType[*interp.Failure](err); ok {
			failedGiven, cause = given, failure
		}
		return state, err
	}
	// Firefox takes seconds to start, and many on a busy machine. They are no part of any step's time.
	if starter, ok := options.Browsers.(firefoxStarter); ok && c.Settings.Engine == schema.Firefox && c.OpensPage(r.Resolver) {
		starter.AwaitFirefox(ctx)
	}
	play := interp.Run
	if r.Play != nil {
		play = r.Play
	}
	result := play(ctx, c.Sequence, options)
	outcome.Result = result
	if cause != nil && result.Status == interp.Failed && result.Failure.Fault == cause.Fault {
		outcome.FailedSetup = "given " + failedGiven.Name.Text
	}
}

// options prepares a run for a case, or for a `given` that it reaches through the chain.
func (r *Runner) options(c *Case, job int, chain []*ir.Sequence) interp.Options {
	settings := c.Settings
	settings.Baselines = &r.baselines
	options := interp.Options{
		Tools: r.Tools, Resolver: r.Resolver, Browsers: r.Browsers(job), Settings: settings,
		Given: r.provider(c, job, chain), Nested: r.nested(c, job, chain),
	}
	if c.Trial != nil {
		// A setup is shared with other cases, so it is only watched.
		options.Trial = &interp.Trial{Watch: c.Trial.Watch, Matched: c.Trial.Matched}
	}
	return options
}

func (r *Runner) emit(event Event) {
	if r.Listener != nil {
		r.listening.Lock()
		defer r.listening.Unlock()
		r.Listener(event)
	}
}
