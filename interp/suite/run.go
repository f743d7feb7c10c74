package suite

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"seq/interp"
	"seq/lang/ir"
)

// Runner carries out cases.
type Runner struct {
	Tools    *interp.Toolbox
	Resolver ir.Resolver
	// Browsers gives a run its browsers. The job is the number, from 0, of the lane that it runs in.
	Browsers func(job int) interp.Browsers
	// Jobs is how many cases run at once, and Retries how often a failed one is tried again.
	Jobs, Retries int
	// Halts, if set, says whether an outcome keeps further cases from starting.
	Halts func(*Outcome) bool
	// Listener, if set, hears every event, one at a time.
	Listener func(Event)
	// Play, if set, takes the place of interp.Run for the cases, as a debugger does.
	Play func(context.Context, *ir.Sequence, interp.Options) *interp.Result

	listening sync.Mutex
	profiles  sync.Map
	givens    givens
}

// Outcome is how a case ended.
type Outcome struct {
	*Case
	// Result is that of the last attempt, and Earlier holds the failed ones before it.
	Result  *interp.Result
	Earlier []*interp.Result
	// Given is set for the run of a `given`, which is no case of its own.
	Given bool
}

// Event is something that happened in a suite: an event of one case's run, or an outcome.
type Event struct {
	Case    *Case
	Run     interp.Event
	Outcome *Outcome
}

// Run carries out the cases, and then the teardown of what they were given. Each case has an outcome, also one that never started.
func (r *Runner) Run(ctx context.Context, cases []*Case) {
	var next atomic.Int64
	var halted atomic.Bool
	var lanes sync.WaitGroup
	for job := range min(max(r.Jobs, 1), len(cases)) {
		lanes.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(cases)); i = next.Add(1) - 1 {
				outcome := notStarted(ctx, cases[i], halted.Load())
				if outcome == nil {
					outcome = r.runCase(ctx, cases[i], job)
				}
				if r.Halts != nil && r.Halts(outcome) {
					halted.Store(true)
				}
				r.emit(Event{Case: cases[i], Outcome: outcome})
			}
		})
	}
	lanes.Wait()
	r.Finish(ctx)
}

// RunCase carries out one case by itself. After the last, the caller must Finish.
func (r *Runner) RunCase(ctx context.Context, c *Case) *Outcome { return r.runCase(ctx, c, 0) }

// notStarted returns the outcome of a case that must not start, or nil if it may.
func notStarted(ctx context.Context, c *Case, halted bool) *Outcome {
	result := &interp.Result{Sequence: c.Sequence, Started: time.Now()}
	switch {
	case ctx.Err() != nil:
		result.Status = interp.Cancelled
	case halted:
		result.Status, result.SkipReason = interp.Skipped, "the suite stopped at an earlier failure"
	default:
		return nil
	}
	return &Outcome{Case: c, Result: result}
}

func (r *Runner) runCase(ctx context.Context, c *Case, job int) *Outcome {
	for _, profile := range c.profiles(r.Resolver) {
		stored, _ := r.profiles.LoadOrStore(profile, make(chan struct{}, 1))
		turn := stored.(chan struct{})
		turn <- struct{}{}
		defer func() { <-turn }()
	}
	outcome, play := &Outcome{Case: c}, interp.Run
	if r.Play != nil {
		play = r.Play
	}
	for {
		options := r.options(c, job, nil)
		var converted ir.Args
		options.Params, converted, _ = c.params(c.Sequence, c.inRow) // Plan has refused what does not convert.
		options.Args = slices.Concat(converted, c.row)
		options.Listener = func(event interp.Event) { r.emit(Event{Case: c, Run: event}) }
		outcome.Result = play(ctx, c.Sequence, options)
		if outcome.Result.Status != interp.Failed || len(outcome.Earlier) >= r.Retries || ctx.Err() != nil {
			return outcome
		}
		outcome.Earlier = append(outcome.Earlier, outcome.Result)
	}
}

// options prepares a run for a case, or for a `given` that it reaches through the chain.
func (r *Runner) options(c *Case, job int, chain []*ir.Sequence) interp.Options {
	return interp.Options{
		Tools: r.Tools, Resolver: r.Resolver, Browsers: r.Browsers(job), Settings: c.Settings,
		Given: r.giver(c, job, chain), Nested: r.apart(c, job, chain),
	}
}

func (r *Runner) emit(event Event) {
	if r.Listener != nil {
		r.listening.Lock()
		defer r.listening.Unlock()
		r.Listener(event)
	}
}
