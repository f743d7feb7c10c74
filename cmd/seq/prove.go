package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"seq/interp/prove"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/lang/diag"
	"seq/stdlib"
)

// newProveCommand finds the checks that cannot fail.
func newProveCommand() command {
	return command{
		name: "prove", args: "[PATH, FILE:LINE or NAME…]", summary: "Find steps that no check notices, by leaving each one out",
		details: "It acts on the app many times over: each sequence runs once for each of its input steps, and up to three times more.\n" +
			"The exit status is 1 if there is a finding, or a sequence that is not steadily green.",
		setup: func(flags *pflag.FlagSet) action {
			f := &proveFlags{}
			f.setting.declare(flags)
			f.choosing.declare(flags)
			f.browsers.declare(flags)
			flags.IntVarP(&f.jobs, "jobs", "j", 0, "run `N` sequences side by side (default: the number of cores, up to 8)")
			flags.StringVar(&f.format, "format", "text", "`KIND` of output: "+strings.Join(checkFormats, ", "))
			flags.BoolVar(&f.json, "json", false, "the same as --format json")
			flags.BoolVar(&f.fix, "fix", false, "write the expectations that are certain")
			return f.run
		},
	}
}

type proveFlags struct {
	choosing choiceFlags
	setting  settingFlags
	browsers browserFlags

	jobs      int
	format    string
	json, fix bool
}

func (f *proveFlags) plan(args []string) (*batch.Plan, *suite.Shard, error) {
	if f.json {
		f.format = "json"
	}
	if err := checkFormat(f.format); err != nil {
		return nil, nil, err
	}
	request, err := f.choosing.parse(args)
	err = errors.Join(err, f.setting.addTo(&request.Choice))
	if err != nil {
		return nil, nil, err
	}
	if f.jobs < 0 || request.ShardTimings != "" {
		return nil, nil, errors.New("prove takes --jobs from 1, and no --shard-timings")
	}
	request.Choice.Connects = f.browsers.options.Connect != ""
	// Its shards divide the steps, and not the sequences.
	var shard *suite.Shard
	if request.Shard != "" {
		parsed, err := suite.ParseShard(request.Shard)
		if err != nil {
			return nil, nil, err
		}
		shard, request.Shard = &parsed, ""
	}
	plan, err := request.Prepare(request.NewLoader(stdlib.Schemas()))
	return plan, shard, err
}

func (f *proveFlags) run(c console, args []string) int {
	plan, shard, err := f.plan(args)
	if err != nil {
		return c.refuse(err)
	}
	options, err := f.browsers.parse()
	if err != nil {
		return c.refuse(err)
	}
	ctx, finished := interruptible(c)
	defer finished()
	runner, pool := newRunner(options, c.err)
	defer c.close(runner)
	runner.Jobs = f.jobs
	c.notef("This acts on the app many times over: a sequence runs once for each of its input steps, and up to three times more.\n")
	result, err := prove.Run(ctx, runner, plan, prove.Options{Shard: shard, Progress: showProgress(c.err)})
	switch {
	case ctx.Err() != nil:
		return exitCancelled
	case pool.Unavailable() != nil:
		return c.noBrowser(err)
	case err != nil:
		return c.refuse(err)
	}
	if f.fix {
		if err := result.Fix(); err != nil {
			return c.fail(exitFailed, err)
		}
	}
	if err := f.print(c, result); err != nil {
		return c.fail(exitFailed, err)
	}
	if len(result.Findings)+len(result.Unsteady) > 0 {
		return exitFailed
	}
	return exitOK
}

// showProgress keeps one line up to date on a terminal, and gives a pipe a line for each stage, and more while one lasts long.
func showProgress(out io.Writer) func(prove.Stage, int, int) {
	const pipeInterval = 30 * time.Second
	isTerminal := terminalWidth(out) > 0
	shown := time.Now()
	return func(stage prove.Stage, done, total int) {
		line := fmt.Sprintf("%s: %d of %d", stage, done, total)
		switch {
		case isTerminal && done < total:
			fmt.Fprint(out, "\r"+line)
		case isTerminal:
			fmt.Fprintln(out, "\r"+line)
		case done == total || time.Since(shown) >= pipeInterval:
			shown = time.Now()
			fmt.Fprintln(out, line)
		}
	}
}

func (f *proveFlags) print(c console, result *prove.Result) error {
	style := diag.Style{Color: colourful(c.err)}
	for _, outcome := range result.Unsteady {
		failure := report.FailureOf(outcome.Result.Failure, outcome.Result.Mask)
		title := diag.Printable(outcome.Result.Mask(outcome.Title()))
		c.notef("\n%s is not steadily green, so it is not judged:\n%s", title, failure.Describe(style))
	}
	var err error
	switch f.format {
	case "json":
		err = result.WriteJSON(c.out)
	case "text":
		c.notef("\n")
		err = writeDiagnostics(c.out, f.format, result.Findings)
	default:
		err = writeDiagnostics(c.out, f.format, result.Diagnostics())
	}
	summary := fmt.Sprintf("Tried %s of %s in %s: %s.", diag.Count(result.Steps, "input step"),
		diag.Count(result.Sequences, "sequence"), diag.Count(result.Tries, "run"), diag.Count(len(result.Findings), "finding"))
	isFixable := func(d diag.Diagnostic) bool { return d.Fix != nil }
	if result.Fixed > 0 {
		summary += " Wrote " + diag.Count(result.Fixed, "expectation") + "."
	} else if slices.ContainsFunc(result.Findings, isFixable) {
		summary += " `seq prove --fix` writes the expectations that are certain."
	}
	c.notef("%s\n", summary)
	return err
}
