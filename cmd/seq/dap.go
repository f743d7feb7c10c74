package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp/live"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/lsp/dap"
	"seq/stdlib"
)

// newDAPCommand is the debug adapter.
func newDAPCommand() command {
	return command{
		name: "dap", summary: "Serve an editor's debugger, on standard input and output",
		details: "A launch takes program, and may have sequence, ids, env, project, baseUrl, headed, stopOnEntry, vars and events.",
		setup: func(*pflag.FlagSet) action {
			return func(c console, args []string) int {
				if len(args) > 0 {
					return c.refuse(errors.New("`seq dap` takes no arguments; the editor says what to run"))
				}
				ctx, finished := interruptible(c)
				defer finished()
				options := dap.Options{Tools: stdlib.Schemas(), Prepare: prepareLaunch, Complete: dap.Completer(stdlib.Schemas())}
				if err := dap.Serve(ctx, c.in, c.out, options); err != nil {
					return c.fail(exitFailed, err)
				}
				return exitOK
			}
		},
	}
}

func prepareLaunch(launch dap.Launch, out io.Writer) (*dap.Program, error) {
	request, err := requestOf(launch)
	if err != nil {
		return nil, err
	}
	plan, err := request.Prepare(request.NewLoader(stdlib.Schemas()))
	if err != nil {
		var refusal strings.Builder
		console{err: &refusal}.refuse(err)
		return nil, errors.New(strings.TrimSpace(refusal.String()))
	}
	headed := launch.Headed && hasDesktop()
	if headed != launch.Headed {
		console{err: out}.notef("There is no display, so the browser runs without a window.\n")
	}
	run := func(ctx context.Context, play dap.Player, send func(report.Event)) int {
		c := console{}.streamingTo(send)
		runner, _ := newRunner(stdlib.PoolOptions{Headed: headed}, c.out)
		defer c.close(runner)
		runner.Debugger = &batch.Debugger{Play: play}
		return c.ended(c.runPlan(ctx, runner, plan, false))
	}
	return &dap.Program{Loader: plan.Loader, Headed: headed, Run: run}, nil
}

func requestOf(launch dap.Launch) (batch.Request, error) {
	choice := suite.Choice{Vars: map[string]string{}, FirstProject: launch.IDs == nil}
	choice.Overrides.Names = live.ReadNames
	if launch.Name != "" {
		choice.Names = []string{launch.Name}
	}
	if launch.Project != "" {
		choice.Projects = []string{launch.Project}
	}
	for name, v := range launch.Vars {
		text, isText := v.(string)
		if !isText {
			encoded, _ := json.Marshal(v) // It has just been decoded.
			text = string(encoded)
		}
		choice.Vars[name] = text
	}
	err := setBaseURL(&choice.Overrides, launch.BaseURL)
	return batch.Request{Args: []string{launch.Program}, IDs: launch.IDs, Environment: launch.Env, Choice: choice}, err
}
