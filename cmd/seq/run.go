package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"runtime"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/stdlib"
)

// Run checks sequences and runs them.
func (commands) Run() command {
	return command{
		name: "run", args: "[PATH or NAME…]", summary: "Check sequences, and run them in a browser",
		details: "Exit status: 0 all passed, 1 one failed, 2 refused before the start, 3 no browser, 130 cancelled.",
		setup: func(flags *pflag.FlagSet) action {
			r := &runCommand{flags: flags}
			r.declare(flags)
			return r.run
		},
	}
}

type runCommand struct {
	choosing choiceFlags
	setting  settingFlags
	browsers browserFlags
	reports  reportFlags

	flags                                   *pflag.FlagSet
	jobs, retries                           int
	failFast, watch, json, verbose, timings bool

	console      console
	paths, names []string
	destinations []report.Destination
	pool         *stdlib.Pool
	servers      map[string]*suite.Server
	// driver, if set, is a debugger that takes the runs; pauses asks for one.
	driver *driver
	pauses bool
}

func (r *runCommand) declare(flags *pflag.FlagSet) {
	r.setting.declare(flags)
	r.choosing.declare(flags)
	flags.IntVarP(&r.jobs, "jobs", "j", 0, "run `N` sequences side by side (default: the number of cores, up to 8)")
	flags.IntVar(&r.retries, "retries", 0, "try a failed sequence up to `N` more times")
	flags.IntVar(&r.choosing.choice.Repeat, "repeat", 0, "run each sequence `N` times")
	flags.BoolVar(&r.failFast, "fail-fast", false, "start nothing more after a failure")
	flags.BoolVar(&r.watch, "watch", false, "run again what a changed file reaches")
	flags.BoolVar(&r.pauses, "pause-on-failure", false, "stop at the prompt of seq debug when a step fails")
	r.browsers.declare(flags)
	flags.BoolVar(&r.json, "json", false, "print one JSON document, and nothing else, on standard output")
	r.reports.declare(flags)
	flags.BoolVar(&r.setting.settings.Trace, "trace", false, "keep a picture of every step, for the HTML report")
	flags.BoolVar(&r.setting.settings.UpdateScreenshots, "update-screenshots", false, "write baselines rather than compare with them")
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "list every step, with what it gave")
	flags.BoolVar(&r.timings, "timings", false, "show where each sequence's time went")
}

func (r *runCommand) parse(args []string) (err error) {
	switch {
	case r.flags.Changed("jobs") && r.jobs < 1, r.flags.Changed("repeat") && r.choosing.choice.Repeat < 1:
		return errors.New("--jobs and --repeat take a number from 1")
	case r.retries < 0:
		return errors.New("--retries takes a number from 0")
	case r.watch && r.json:
		return errors.New("--json prints one document, so it does not go with --watch")
	}
	r.paths, r.names = suite.SplitNames(args)
	choice := &r.choosing.choice
	r.setting.settings.Output = choice.Overrides.Output
	if choice.Overrides, choice.Vars, err = r.setting.parse(); err != nil {
		return err
	}
	if r.destinations, err = r.reports.destinations(); err != nil {
		return err
	}
	r.pool, err = r.browsers.pool()
	return err
}

func (r *runCommand) run(c console, args []string) int {
	if err := r.parse(args); err != nil {
		return c.refuse(err)
	}
	r.console, r.servers = c, map[string]*suite.Server{}
	ctx, finished := interruptible(c)
	defer finished()
	defer r.release()
	r.pool.Warm()
	if r.watch {
		return r.keepWatching(ctx)
	}
	planned, ok := r.plan()
	if !ok {
		return exitUsage
	}
	return r.carryOut(ctx, planned)
}

func (r *runCommand) release() {
	if err := r.pool.Close(); err != nil {
		r.console.notef("seq: %v\n", err)
	}
	for _, server := range r.servers {
		server.Stop()
	}
}

// plan is a checked suite, and the part of it that is to run.
type plan struct {
	loader     *workspace.Loader
	all, cases []*suite.Case
	shard      *suite.Shard
	output     string
}

// plan checks the files and chooses the cases. If it refuses, it has said why.
func (r *runCommand) plan() (p plan, ok bool) {
	p.loader = workspace.NewLoader(stdlib.Schemas())
	selection, err := p.loader.Select(r.paths)
	if err == nil && !passesCheck(r.console, p.loader, selection) {
		return p, false
	}
	var choice suite.Choice
	if err == nil {
		p.output = r.choosing.output(selection)
		choice, err = r.choosing.chosen(selection, r.names)
	}
	if err == nil {
		p.all, err = suite.Plan(p.loader, selection, choice)
	}
	if err == nil {
		p.cases, p.shard, err = r.choosing.sharded(p.all)
	}
	if err != nil {
		r.console.refuse(err)
	}
	return p, err == nil
}

// passesCheck prints the errors that keep a selection from running, if there are any.
func passesCheck(c console, loader *workspace.Loader, selection *workspace.Selection) bool {
	errs := loader.Errors(selection)
	if len(errs) > 0 {
		_ = diag.WriteText(c.err, errs, diag.Style{Color: colourful(c.err)}) // The exit status says it too.
		c.notef("seq: nothing was run, because the check found errors\n")
	}
	return len(errs) == 0
}

func (r *runCommand) carryOut(ctx context.Context, p plan) int {
	if err := r.startServers(ctx, p.cases); ctx.Err() != nil {
		return exitCancelled
	} else if err != nil {
		return r.console.refuse(err)
	}
	out := r.console.out
	if r.json {
		out = r.console.err
	}
	terminal := &report.Terminal{
		Out: out, Style: diag.Style{Color: colourful(out)}, Width: terminalWidth(out), Total: len(p.cases), Verbose: r.verbose, Timings: r.timings,
	}
	collector := report.NewCollector(p.all, p.shard, len(r.destinations) > 0)
	runner := r.runner(ctx, p)
	r.handOver(runner, terminal, p)
	runner.Listener = func(event suite.Event) {
		if event.Outcome == nil {
			terminal.Progress(event.Case, event.Run)
			return
		}
		for _, server := range r.servers {
			server.Hide(event.Outcome.Result.Mask)
		}
		// That there is no browser is said once, at the end, for all that it stopped.
		record := collector.Add(event.Outcome)
		if stopped := record.Status == interp.Skipped || record.Error != nil && record.Error.Code == fault.NoBrowser; !stopped || r.pool.Unavailable() == nil {
			terminal.Ended(record, event.Outcome.Given)
		}
	}
	// Driving is mostly waiting, and threads with nothing to do spin on the cores that the browser needs.
	threads := runtime.GOMAXPROCS(min(max(min(runner.Jobs, len(p.cases))/2, 1), runtime.GOMAXPROCS(0)))
	runner.Run(ctx, p.cases)
	runtime.GOMAXPROCS(threads)
	finished := collector.Finish()
	if r.pool.Unavailable() == nil {
		terminal.Summary(finished)
	}
	return r.conclude(ctx, finished, p.output, out)
}

func (r *runCommand) runner(ctx context.Context, p plan) *suite.Runner {
	const mostJobs = 8
	first := p.all[0].Workspace
	jobs := min(runtime.GOMAXPROCS(0), mostJobs)
	// A window is there to be watched, a person has one set of cookies, a remote service counts browsers,
	// and devharness's suites count on their order.
	if options := r.browsers.options; options.Headed || options.SignedIn || options.WebDriver != "" || first.Devharness {
		jobs = 1
	}
	if !r.flags.Changed("retries") {
		r.retries = first.Config.Retries
	}
	return &suite.Runner{
		Tools: stdlib.Toolbox(), Resolver: p.loader, Browsers: r.pool.ForRun, Jobs: cmp.Or(r.jobs, first.Config.Jobs, jobs), Retries: r.retries,
		Halts: func(outcome *suite.Outcome) bool {
			return outcome.Result.Status == interp.Failed && (r.askServers(ctx, (*suite.Server).Failing) != nil || r.failFast || r.pool.Unavailable() != nil)
		},
	}
}

func (r *runCommand) startServers(ctx context.Context, cases []*suite.Case) error {
	// A site that is named on the command line is not the one that [server] starts.
	elsewhere := r.choosing.choice.Overrides.BaseURL
	tried := map[*workspace.Workspace]bool{}
	for _, c := range cases {
		space := c.Workspace
		if running := r.servers[space.Root]; tried[space] || running != nil && running.Died(ctx) == nil || !suite.Serves(space.Config, elsewhere) {
			continue
		} else if running != nil {
			running.Stop()
		}
		tried[space] = true
		server, err := suite.StartServer(ctx, space.Config)
		if delete(r.servers, space.Root); err != nil {
			return err
		}
		if server != nil {
			r.servers[space.Root] = server
		}
	}
	return nil
}

func (r *runCommand) askServers(ctx context.Context, ask func(*suite.Server, context.Context) error) error {
	var errs []error
	for _, server := range r.servers {
		errs = append(errs, ask(server, ctx))
	}
	return errors.Join(errs...)
}

// conclude writes the reports, and works out the exit status.
func (r *runCommand) conclude(ctx context.Context, finished *report.Report, output string, out io.Writer) int {
	status := exitOK
	if finished.Summary.Failed > 0 {
		status = exitFailed
	} else if finished.Summary.Cancelled > 0 {
		status = exitCancelled
	}
	if err := finished.RememberFailed(output); err != nil {
		r.console.notef("seq: cannot remember what failed: %v\n", err)
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		_, _ = io.WriteString(out, finished.Annotations()) // The failures have been printed too.
	}
	if err := errors.Join(writeReports(r.console, finished, r.destinations, r.json), r.askServers(context.WithoutCancel(ctx), (*suite.Server).Died)); err != nil {
		status = r.console.fail(exitFailed, err)
	}
	if ctx.Err() != nil {
		return exitCancelled
	}
	if err := r.pool.Unavailable(); err != nil {
		return r.console.noBrowser(err)
	}
	return status
}

func writeReports(c console, finished *report.Report, destinations []report.Destination, printJSON bool) error {
	var errs []error
	for _, destination := range destinations {
		errs = append(errs, destination.Write(finished))
	}
	if printJSON {
		errs = append(errs, report.WriteJSON(c.out, finished))
	}
	return errors.Join(errs...)
}

// noBrowser says where a browser was looked for, and how to get one.
func (c console) noBrowser(err error) int {
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return c.fail(exitNoBrowser, err)
	}
	c.notef("seq: %v\n", failure)
	for _, line := range failure.Found {
		c.notef("  %s\n", diag.Printable(line))
	}
	if failure.Next != "" {
		c.notef("%s\n", failure.Next)
	}
	return exitNoBrowser
}
