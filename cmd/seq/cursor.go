package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
	"seq/stdlib"
)

// cursorFlags are for the commands that run a sequence up to a line, and leave its window to a person there.
type cursorFlags struct {
	request batch.Request
	connect string
}

func (f *cursorFlags) declare(flags *pflag.FlagSet) {
	declareEnvironment(flags, &f.request.Environment)
	flags.StringSliceVar(&f.request.Choice.Projects, "project", nil, "run in this `project` of seq.toml (default: the first)")
	flags.StringVar(&f.connect, "connect", "", "use the running browser at this debugging `URL`")
}

// open reads FILE:LINE, whose workspace is the current folder unless a seq.toml says otherwise.
func (f *cursorFlags) open(place string) (*workspace.Loader, *workspace.File, int, error) {
	var choice suite.Choice
	paths := choice.AddArguments([]string{place})
	loader := f.request.NewLoader(stdlib.Schemas())
	loader.AddFolder(".")
	for path, lines := range choice.Lines {
		_, err := loader.Select(paths)
		return loader, loader.Open(path), lines[0], err
	}
	return nil, nil, 0, fmt.Errorf("%q is not a place such as checkout.seq:12", place)
}

// plan returns the first run that reaches the cursor, and the motion that stops there.
func (f *cursorFlags) plan(loader *workspace.Loader, cursor live.Cursor) (*batch.Plan, live.Motion, error) {
	sequence := firstToReach(loader, cursor.Sequence)
	if sequence == nil {
		return nil, nil, fmt.Errorf("no sequence runs the helper `%s`, so there is no page to go to", cursor.Sequence.Name.Text)
	}
	request, path := f.request, loader.FileOf(sequence.File).Path
	request.Choice.Names, request.Choice.FirstProject = []string{sequence.Name.Text}, true
	// Errors are shown in the text as it was written.
	if _, err := request.PrepareFile(loader, path); err != nil {
		return nil, nil, err
	}
	text, motion := cursor.Marked()
	loader.SetText(cursor.Sequence.File.Source.Path, text)
	plan, err := request.PrepareFile(loader, path)
	if err != nil {
		return nil, nil, err
	}
	plan.Cases = plan.Cases[:1]
	return plan, motion, nil
}

// firstToReach returns a sequence itself, and for a helper the first sequence that runs it.
func firstToReach(loader *workspace.Loader, wanted *ir.Sequence) *ir.Sequence {
	if !wanted.Helper {
		return wanted
	}
	file := loader.FileOf(wanted.File)
	for _, sequence := range workspace.SelectionOf(append([]*workspace.File{file}, loader.Callers(file)...)...).Sequences() {
		if slices.Contains(ir.Reachable(loader, sequence), wanted) {
			return sequence
		}
	}
	return nil
}

// visit runs up to the cursor, lets work have the pause, and then runs the teardown. It returns the exit status.
// An interrupt during the work ends only the work's context, so that it can keep what it has.
func (f *cursorFlags) visit(c console, loader *workspace.Loader, cursor live.Cursor, work func(context.Context, *live.Pause) int) int {
	plan, motion, err := f.plan(loader, cursor)
	if err != nil {
		return c.refuse(err)
	}
	if f.connect == "" && !hasDesktop() {
		return c.fail(exitNoBrowser, errors.New("there is no display to show the browser's window on; --connect uses a browser elsewhere"))
	}
	ctx, finished := interruptible(c)
	defer finished()
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	detach := context.AfterFunc(ctx, cancel)
	runner, _ := newRunner(stdlib.PoolOptions{Headed: true, Connect: f.connect}, io.Discard)
	defer c.close(runner)
	status, reached := exitFailed, false
	play := func(running context.Context, sequence *ir.Sequence, options interp.Options) *interp.Result {
		run := live.Start(running, sequence, options, live.Plan{Motion: motion})
		if pause := run.Wait(context.WithoutCancel(running)).Pause; pause != nil && detach() {
			status, reached = work(ctx, pause), true
		}
		run.Cancel()
		return run.Result()
	}
	runner.Debugger = &batch.Debugger{Play: play, Aside: true}
	result, err := runner.Run(running, plan)
	switch {
	case reached:
		return status
	case ctx.Err() != nil:
		return exitCancelled
	case err != nil:
		return c.refuse(err)
	case result.NoBrowser != nil:
		return c.noBrowser(result.NoBrowser)
	}
	return c.fail(exitFailed, notReached(result.Report.Sequences[0]))
}

func notReached(record *report.Sequence) error {
	if record.Error == nil {
		return fmt.Errorf("`%s` ended without coming to that line", record.Name)
	}
	return fmt.Errorf("`%s` failed before that line:\n%s", record.Name, strings.TrimSpace(record.Error.Describe(diag.Style{})))
}

// failAt reports an error that came of a paused run's page.
func (c console) failAt(pause *live.Pause, err error) int {
	if fault.CodeOf(err) == fault.NoBrowser {
		return c.noBrowser(err)
	}
	return c.fail(exitFailed, errors.New(pause.Mask(err.Error())))
}
