package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/lsp"
	"seq/stdlib"
)

// Lsp serves an editor.
func (commands) Lsp() command {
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
				options := lsp.Options{Registry: stdlib.Schemas(), Version: release, Run: lensRunner{c, *headed}.run}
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
}

func (l lensRunner) run(ctx context.Context, loader *workspace.Loader, path, name string) (string, []diag.Diagnostic, error) {
	cases, err := suite.Plan(loader, workspace.SelectionOf(loader.Open(path)), suite.Choice{Names: []string{name}})
	if err != nil {
		return "", nil, err
	}
	// Standard output belongs to the protocol.
	r := &runCommand{flags: &pflag.FlagSet{}, console: console{out: l.console.err, err: l.console.err}, servers: map[string]*suite.Server{}}
	r.browsers.options.Headed = l.headed
	if r.pool, err = r.browsers.pool(); err != nil {
		return "", nil, err
	}
	defer r.release()
	if err := r.startServers(ctx, cases); err != nil {
		return "", nil, err
	}
	var failures []diag.Diagnostic
	status, start := interp.Skipped, time.Now()
	runner := r.runner(ctx, plan{loader: loader, all: cases, cases: cases})
	runner.Listener = func(event suite.Event) {
		if outcome := event.Outcome; outcome != nil {
			failures = append(failures, failuresOf(outcome)...)
			if status != interp.Failed && outcome.Result.Status != interp.Skipped {
				status = outcome.Result.Status
			}
		}
	}
	runner.Run(ctx, cases)
	summary := fmt.Sprintf("%s %s in %s", name, status, time.Since(start).Round(10*time.Millisecond))
	if len(failures) > 0 {
		first, _, _ := strings.Cut(failures[0].Message, "\n")
		summary += ": " + first
	}
	return summary, failures, r.pool.Unavailable()
}

// failuresOf puts a run's failure on its line, and on each `run` that led there from another file.
func failuresOf(outcome *suite.Outcome) []diag.Diagnostic {
	result, failure := outcome.Result, outcome.Result.Failure
	if failure == nil {
		return nil
	}
	message := failure.Fault.Message
	if outcome.Example > 0 {
		message = fmt.Sprintf("example %d: %s", outcome.Example, message)
	}
	blamed := diag.Diagnostic{
		Source: outcome.Sequence.File.Source, Span: outcome.Sequence.Name.Span, Severity: diag.Error, Code: diag.Code(failure.Fault.Code),
		Message: result.Mask(strings.Join(append([]string{message}, failure.Fault.Found...), "\n")), Advice: result.Mask(failure.Fault.Next),
	}
	if failure.Sequence != nil {
		blamed.Source, blamed.Span = failure.Source(), failure.Span
	}
	found := []diag.Diagnostic{blamed}
	for _, call := range failure.Calls {
		if call.Sequence != nil && call.Source() != found[len(found)-1].Source {
			caller := blamed
			caller.Source, caller.Span = call.Source(), call.Span
			caller.Related = []diag.Related{{Source: blamed.Source, Span: blamed.Span, Message: "it failed here"}}
			found = append(found, caller)
		}
	}
	return found
}
