package main

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/stdlib"
)

// newRunCommand checks sequences and runs them.
func newRunCommand() command {
	return command{
		name: "run", args: "[PATH, FILE:LINE or NAME…]", summary: "Check sequences, and run them in a browser",
		details: "Exit status: 0 all passed, 1 one failed, 2 refused before the start, 3 no browser, 130 cancelled.",
		setup: func(flags *pflag.FlagSet) action {
			r := &runFlags{}
			r.declare(flags)
			return r.run
		},
		refused: discardRunReports,
	}
}

type runFlags struct {
	choosing choiceFlags
	setting  settingFlags
	browsers browserFlags
	reports  reportFlags

	isGiven                 func(flag string) bool
	jobs, retries, repeat   int
	failFast, watch, pauses bool
	json, verbose, timings  bool
	events, names           bool
}

func (r *runFlags) declare(flags *pflag.FlagSet) {
	r.isGiven = flags.Changed
	r.setting.declare(flags)
	r.choosing.declare(flags)
	flags.IntVarP(&r.jobs, "jobs", "j", 0, "run `N` sequences side by side (default: the number of cores, up to 8)")
	flags.IntVar(&r.retries, "retries", 0, "try a failed sequence up to `N` more times")
	flags.IntVar(&r.repeat, "repeat", 0, "run each sequence `N` times")
	flags.BoolVar(&r.failFast, "fail-fast", false, "start nothing more after a failure")
	flags.BoolVar(&r.watch, "watch", false, "run again what a changed file reaches")
	flags.BoolVar(&r.pauses, "pause-on-failure", false, "stop at the prompt of seq debug when a step fails")
	r.browsers.declare(flags)
	flags.BoolVar(&r.json, "json", false, "print one JSON document, and nothing else, on standard output")
	flags.BoolVar(&r.events, "events", false, "print a line of JSON for each event of the run, and nothing else")
	r.reports.declare(flags)
	flags.Func("trace", "keep the page at every step for the HTML report; with =`failed`, only of the runs that fail", r.setTrace)
	flags.Lookup("trace").NoOptDefVal = "true"
	flags.BoolVar(&r.setting.settings.UpdateScreenshots, "update-screenshots", false, "write baselines rather than compare with them")
	flags.BoolVar(&r.names, "names", false, "remember the names in each page, for completion in an editor")
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "list every step, with what it gave")
	flags.BoolVar(&r.timings, "timings", false, "show where each sequence's time went")
}

func (r *runFlags) setTrace(given string) error {
	settings := &r.setting.settings
	traces, err := strconv.ParseBool(given)
	settings.TraceFailures = given == "failed"
	settings.Trace = traces || settings.TraceFailures
	if err != nil && !settings.TraceFailures {
		return errors.New("write --trace or --trace=failed")
	}
	return nil
}

func (r *runFlags) request(args []string) (batch.Request, error) {
	const mostRepeats = 1_000_000_000
	switch {
	case r.isGiven("jobs") && r.jobs < 1, r.isGiven("repeat") && r.repeat < 1:
		return batch.Request{}, errors.New("--jobs and --repeat take a number from 1")
	case r.repeat > mostRepeats:
		return batch.Request{}, errors.New("--repeat takes at most 1000000000")
	case r.retries < 0:
		return batch.Request{}, errors.New("--retries takes a number from 0")
	case r.watch && r.json:
		return batch.Request{}, errors.New("--json prints one document, so it does not go with --watch")
	case r.events && (r.json || r.pauses):
		return batch.Request{}, errors.New("--events goes with neither --json nor --pause-on-failure")
	}
	if r.names {
		r.setting.settings.Names = live.ReadNames
	}
	request, err := r.choosing.parse(args)
	if err == nil {
		err = r.setting.addTo(&request.Choice)
	}
	if err == nil {
		request.Reports, err = r.reports.destinations()
	}
	request.WritesReports = true
	request.Choice.Connects = r.browsers.options.Connect != ""
	request.Choice.Repeat = r.repeat
	if r.isGiven("retries") {
		request.Choice.Retries = &r.retries
	}
	return request, err
}

func (r *runFlags) run(c console, args []string) int {
	request, err := r.request(args)
	if err != nil {
		return c.refuse(err)
	}
	options, err := r.browsers.parse()
	if err != nil {
		return c.refuse(err)
	}
	if r.events {
		c = c.streamingTo(linesOfJSON(c.out))
	}
	ctx, finished := interruptible(c)
	defer finished()
	shown := c
	if r.json {
		shown.out = c.err
	}
	runner, pool := newRunner(options, shown.out)
	defer c.close(runner)
	runner.Jobs, runner.FailFast = r.jobs, r.failFast
	runner.Verbose, runner.Timings = r.verbose, r.timings

	carryOut := func(plan *batch.Plan) int {
		needsChromium := func(each *suite.Case) bool {
			return each.Settings.Engine != schema.Firefox && each.OpensPage(plan.Loader)
		}
		if slices.ContainsFunc(plan.Cases, needsChromium) {
			pool.StartAhead()
		}
		if r.pauses {
			runner.Debugger = pauseOnFailure(newPrompt(shown, options, plan.Loader))
		}
		return c.ended(c.runPlan(ctx, runner, plan, r.json))
	}
	loader := request.NewLoader(stdlib.Schemas())
	if err := request.Begin(loader); err != nil {
		return c.ended(c.refuse(err))
	}
	if r.watch {
		watch(ctx, c, request, carryOut)
		return exitCancelled
	}
	plan, err := request.Prepare(loader)
	if err != nil {
		return c.ended(c.refuse(err))
	}
	return carryOut(plan)
}

func watch(ctx context.Context, c console, request batch.Request, carryOut func(*batch.Plan) int) {
	request.Watch(ctx, stdlib.Schemas(), func(plan *batch.Plan, err error) {
		if err != nil {
			c.ended(c.refuse(err))
		} else if len(plan.Cases) > 0 {
			carryOut(plan)
		}
		if ctx.Err() == nil && c.events == nil {
			c.notef("\nWatching for changes. Press Ctrl+C to stop.\n\n")
		}
	})
}

// discardRunReports removes the reports of an earlier run.
func discardRunReports(args []string) error {
	var r runFlags
	args = parseLeniently(args, r.declare)
	request := r.choosing.request
	request.Args, request.WritesReports = args, true
	request.Reports, _ = r.reports.destinations()
	// A policy that cannot be read is a policy all the same.
	var unreadable error
	request.Choice.Overrides.Policy, unreadable = r.setting.rules.parse()
	request.Choice.Overrides.ConfineFiles = unreadable != nil
	return request.DiscardReports(request.NewLoader(stdlib.Schemas()))
}

// newRunner returns a runner with the built-in tools that shows its runs on out, and its pool. The caller must close the runner.
func newRunner(options stdlib.PoolOptions, out io.Writer) (*batch.Runner, *stdlib.Pool) {
	pool := stdlib.NewPool(options)
	return &batch.Runner{
		Tools: stdlib.Toolbox(), Pool: pool,
		Display: batch.Display{
			Out: out, Style: diag.Style{Color: colourful(out)}, Width: terminalWidth(out), Annotate: os.Getenv("GITHUB_ACTIONS") == "true",
		},
		// A window is there to be watched, a person has one set of cookies, and a remote service counts browsers.
		OneAtATime:      options.Headed || options.SignedIn || options.WebDriver != "",
		SharedClipboard: options.Headed || options.Connect != "",
	}, pool
}

// runPlan carries out a plan, and returns the exit status.
func (c console) runPlan(ctx context.Context, runner *batch.Runner, plan *batch.Plan, printJSON bool) int {
	// Driving is mostly waiting, and threads with nothing to do spin on the cores that the browser needs.
	runner.Starting = func(jobs int) { runtime.GOMAXPROCS(min(max(jobs/2, 1), runtime.GOMAXPROCS(0))) }
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	runner.Events = c.events
	result, err := runner.Run(ctx, plan)
	if err != nil && ctx.Err() != nil {
		return exitCancelled
	}
	if err != nil {
		return c.refuse(err)
	}
	if printJSON {
		result.Err = errors.Join(result.Err, report.WriteJSON(c.out, result.Report))
	}
	status := exitOK
	switch summary := result.Report.Summary; {
	case result.Err != nil:
		status = c.fail(exitFailed, result.Err)
	case summary.HasFailures():
		status = exitFailed
	case summary.Cancelled > 0:
		status = exitCancelled
	}
	if ctx.Err() != nil {
		return exitCancelled
	}
	if result.NoBrowser != nil {
		return c.noBrowser(result.NoBrowser)
	}
	return status
}

// noBrowser says where a browser was looked for, and how to get one.
func (c console) noBrowser(err error) int {
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return c.fail(exitNoBrowser, err)
	}
	c.notef("seq: %v\n", failure)
	for _, line := range failure.Found {
		c.notef("  %s\n", report.Printable(line, "  "))
	}
	if failure.Next != "" {
		c.notef("%s\n", failure.Next)
	}
	return exitNoBrowser
}
