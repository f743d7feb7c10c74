package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/lsp"
	"seq/stdlib"
)

// newLSPCommand serves an editor.
func newLSPCommand() command {
	return command{
		name: "lsp", summary: "Serve an editor, over the Language Server Protocol",
		details: "An editor starts this command and talks to it on standard input and output.",
		setup: func(flags *pflag.FlagSet) action {
			flags.Bool("stdio", true, "talk on standard input and output, which is the only way; some editors pass this")
			headed := flags.Bool("headed", false, "show the browser's window when the Run lens runs a sequence")
			return func(c console, args []string) int {
				if len(args) > 0 {
					return c.refuse(errors.New("`seq lsp` takes no paths: the editor names the files"))
				}
				ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
				defer stop()
				lens := &lensRunner{console: c, headed: *headed}
				defer lens.close()
				options := lsp.Options{Registry: stdlib.Schemas(), Version: release, Run: lens.run, List: listFile}
				if err := lsp.Serve(ctx, editorStream{c.in, c.out}, options); err != nil {
					return c.fail(exitFailed, err)
				}
				return exitOK
			}
		},
	}
}

// editorStream joins the standard streams, which stay open until the process ends.
type editorStream struct {
	io.Reader
	io.Writer
}

func (editorStream) Close() error { return nil }

// lensRunner runs a sequence for an editor, as `seq run` would.
type lensRunner struct {
	console console
	headed  bool

	mu sync.Mutex
	// kept holds the browser and the app of the last run, until idle fires.
	kept *batch.Runner
	idle *time.Timer
}

// take returns a runner that no other run is using.
func (l *lensRunner) take() *batch.Runner {
	if kept := l.swap(nil); kept != nil {
		return kept
	}
	runner, _ := newRunner(stdlib.PoolOptions{Headed: l.headed}, io.Discard)
	return runner
}

// keep saves the next run the start of a browser and an app.
func (l *lensRunner) keep(runner *batch.Runner) {
	if runner.Pool.Unavailable() == nil {
		runner = l.swap(runner)
	}
	if runner != nil {
		l.console.close(runner)
	}
}

func (l *lensRunner) close() {
	if kept := l.swap(nil); kept != nil {
		l.console.close(kept)
	}
}

func (l *lensRunner) swap(next *batch.Runner) (before *batch.Runner) {
	const longestIdle = 5 * time.Minute
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.idle != nil {
		l.idle.Stop()
	}
	if next != nil {
		l.idle = time.AfterFunc(longestIdle, l.close)
	}
	before, l.kept = l.kept, next
	return before
}

func (l *lensRunner) run(ctx context.Context, loader *workspace.Loader, path, name string) (string, []diag.Diagnostic, error) {
	choice := suite.Choice{Names: []string{name}, FirstProject: true, Overrides: interp.Settings{Names: live.ReadNames}}
	request := batch.Request{Choice: choice}
	plan, err := request.PrepareFile(loader, path)
	if mistakes, ok := errors.AsType[*batch.CheckError](err); ok {
		err = fmt.Errorf("%w, first %s", err, mistakes.Diagnostics[0])
	}
	if err != nil {
		return "", nil, err
	}
	runner := l.take()
	defer l.keep(runner)
	var failures []diag.Diagnostic
	status := interp.Skipped
	runner.OnOutcome = func(outcome *suite.Outcome) {
		failures = append(failures, outcome.Diagnostics()...)
		if status != interp.Failed && outcome.Result.Status != interp.Skipped {
			status = outcome.Result.Status
		}
	}
	result, err := runner.Run(ctx, plan)
	if err != nil {
		return "", nil, err
	}
	summary := fmt.Sprintf("%s %s in %s", name, status, interp.Milliseconds(result.Report.DurationMs).Round(10*time.Millisecond))
	if len(failures) > 0 {
		first, _, _ := strings.Cut(failures[0].Message, "\n")
		summary += ": " + first
	}
	return summary, failures, errors.Join(result.NoBrowser, result.Err)
}
