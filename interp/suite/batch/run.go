package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/ir"
)

// Pool is where browsers come from.
type Pool interface {
	ForRun(job int) interp.Browsers
	// Unavailable says why no browser can be had, once that is known.
	Unavailable() error
	Close() error
}

// Debugger takes the runs of a suite, one at a time.
type Debugger struct {
	Play func(context.Context, *ir.Sequence, interp.Options) *interp.Result
	// Stopped, if set, reports whether the person wants no further run.
	Stopped func() bool
	// Aside says that the runs only lead to a page, so the last run stays the one that is remembered.
	Aside bool
}

// Display says where and how runs are shown: see report.Terminal.
type Display struct {
	Out              io.Writer
	Style            diag.Style
	Width            int
	Verbose, Timings bool
	// Annotate adds the workflow commands by which GitHub Actions marks failures.
	Annotate bool
}

// Runner carries out plans. It keeps its browsers and apps from one to the next, until it is closed.
type Runner struct {
	Tools *interp.Toolbox
	Pool  Pool
	Display
	// Jobs, if not 0, takes the place of the workspace's. OneAtATime makes 1 the default.
	Jobs       int
	OneAtATime bool
	// SharedClipboard is that of suite.Runner.
	SharedClipboard bool
	FailFast        bool
	Debugger        *Debugger
	// Starting, if set, hears how many cases are about to run side by side.
	Starting func(jobs int)
	// OnOutcome, if set, hears how each case and setup ended.
	OnOutcome func(*suite.Outcome)
	// Events, if set, is told of the cases, their steps and their records.
	Events *report.Stream

	servers suite.Servers
}

// Result is how a plan ended.
type Result struct {
	Report *report.Report
	// Err fails the suite whatever the verdicts: a report could not be written, or an app died.
	Err error
	// NoBrowser is set if cases needed a browser and none could be had.
	NoBrowser error
}

// Close ends the browsers and the apps.
func (r *Runner) Close() error {
	defer r.servers.Stop()
	return r.Pool.Close()
}

// jobsFor is how many of a plan's cases run side by side.
func (r *Runner) jobsFor(p *Plan) int {
	const mostJobs = 8
	if r.Debugger != nil || len(p.Cases) == 0 {
		return 1
	}
	space := p.Cases[0].Workspace
	usual := min(runtime.GOMAXPROCS(0), mostJobs)
	// devharness's suites count on their order.
	if r.OneAtATime || space.Devharness {
		usual = 1
	}
	return min(cmp.Or(r.Jobs, space.Config.Jobs, usual), suite.Count(p.Cases))
}

// Start starts the plan's apps, and returns a runner for its cases that shows nothing.
func (r *Runner) Start(ctx context.Context, p *Plan) (*suite.Runner, error) {
	if r.Events != nil {
		r.Events.Begin(p.Cases)
	}
	if err := r.servers.StartFor(ctx, p.Cases); err != nil {
		return nil, err
	}
	return &suite.Runner{
		Tools: r.Tools, Resolver: p.Loader, Browsers: r.Pool.ForRun, Jobs: r.jobsFor(p), SharedClipboard: r.SharedClipboard,
	}, nil
}

// Run carries out a plan, and writes its reports. An error means that nothing was run.
func (r *Runner) Run(ctx context.Context, p *Plan) (*Result, error) {
	if err := r.discardEarlier(p); err != nil {
		return nil, err
	}
	runner, err := r.Start(ctx, p)
	if err != nil {
		return nil, err
	}
	terminal := r.terminal(p)
	for _, note := range p.Notes {
		terminal.Note(note)
	}
	collector := report.NewCollector(p.shard, len(p.reports) > 0)
	runner.Halts = func(outcome *suite.Outcome) bool { return r.halts(ctx, outcome) }
	runner.Listener = func(event suite.Event) { r.show(event, collector, terminal) }
	if r.Debugger != nil {
		runner.Play = r.Debugger.Play
	}
	if r.Starting != nil {
		r.Starting(runner.Jobs)
	}
	cases := p.Cases
	if runner.Jobs > 1 && len(cases) > runner.Jobs {
		cases = suite.LongFirst(cases, report.LastTimings(p.output))
	}
	runner.Run(ctx, cases)

	died := r.servers.Died(context.WithoutCancel(ctx))
	if died != nil {
		collector.AddDeadApp()
	}
	finished := collector.Finish()
	finished.Environment = p.environment
	finished.Summary.CheckWarnings = p.checkWarnings
	result := &Result{Report: finished, NoBrowser: r.Pool.Unavailable()}
	if result.NoBrowser == nil {
		terminal.Summary(finished)
	}
	result.Err = errors.Join(finished.WriteAll(p.reports), died)
	if r.remembers() {
		err := errors.Join(finished.RememberFailed(p.output), finished.RememberRun(p.output), finished.RememberWritten(p.output, p.reports))
		if err != nil {
			terminal.Note(fmt.Sprintf("cannot remember this run: %v", err))
		}
	}
	if r.Annotate {
		_, _ = io.WriteString(r.Out, finished.Annotations()) // The failures have been printed too.
	}
	return result, nil
}

func (r *Runner) remembers() bool { return r.Debugger == nil || !r.Debugger.Aside }

// discardEarlier is for a run that is killed, which must not leave an earlier one's reports either.
func (r *Runner) discardEarlier(p *Plan) error {
	var errs []error
	if r.remembers() {
		errs = append(errs, report.ForgetRun(p.output))
	}
	for _, destination := range p.reports {
		errs = append(errs, destination.Discard())
	}
	return errors.Join(errs...)
}

func (r *Runner) terminal(p *Plan) *report.Terminal {
	terminal := &report.Terminal{Out: r.Out, Style: r.Style, Total: suite.Count(p.Cases), Verbose: r.Verbose, Timings: r.Timings}
	// Progress would cover a debugger's prompt.
	if r.Debugger == nil {
		terminal.Width = r.Width
	}
	return terminal
}

func (r *Runner) halts(ctx context.Context, outcome *suite.Outcome) bool {
	if r.Debugger != nil && r.Debugger.Stopped != nil && r.Debugger.Stopped() {
		return true
	}
	return outcome.Result.Status == interp.Failed && (r.servers.Dying(ctx) || r.FailFast || r.Pool.Unavailable() != nil)
}

func (r *Runner) show(event suite.Event, collector *report.Collector, terminal *report.Terminal) {
	outcome := event.Outcome
	if outcome == nil {
		terminal.Progress(event.Case, event.Run)
		if r.Events != nil {
			r.Events.Progress(event.Case, event.Run)
		}
		return
	}
	if r.OnOutcome != nil {
		r.OnOutcome(outcome)
	}
	r.servers.Hide(outcome.Result.Mask)
	record := collector.Add(outcome)
	// That there is no browser is said once, at the end, for all that it stopped.
	stopped := record.Status == interp.Skipped || record.Error != nil && record.Error.Code == fault.NoBrowser
	if !stopped || r.Pool.Unavailable() == nil {
		terminal.Ended(record)
	}
	if r.Events != nil {
		r.Events.Ended(record)
	}
}
