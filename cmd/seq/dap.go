package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp/suite"
	"seq/lsp/dap"
	"seq/stdlib"
)

// DAP is the debug adapter.
func (commands) DAP() command {
	return command{
		name: "dap", summary: "Serve an editor's debugger, on standard input and output",
		details: "A launch takes program, and may have sequence, baseUrl, headed, stopOnEntry and vars.",
		setup: func(flags *pflag.FlagSet) action {
			return func(c console, args []string) int {
				if len(args) > 0 {
					return c.refuse(errors.New("`seq dap` takes no arguments; the editor says what to run"))
				}
				ctx, finished := interruptible(c)
				defer finished()
				prepare := func(launch dap.Launch, out io.Writer) (*dap.Program, error) { return prepareLaunch(flags, launch, out) }
				if err := dap.Serve(ctx, c.in, c.out, dap.Options{Tools: stdlib.Schemas(), Prepare: prepare, Complete: completeInput}); err != nil {
					return c.fail(exitFailed, err)
				}
				return exitOK
			}
		},
	}
}

// prepareLaunch plans a launch as `seq run` would with the same flags.
func prepareLaunch(flags *pflag.FlagSet, launch dap.Launch, out io.Writer) (*dap.Program, error) {
	var refusal strings.Builder
	r := &runCommand{flags: flags, console: console{out: out, err: &refusal}, servers: map[string]*suite.Server{}}
	r.setting.settings.BaseURL, r.browsers.options.Headed = launch.BaseURL, launch.Headed
	if launch.Name != "" {
		r.choosing.choice.Names = []string{launch.Name}
	}
	for name, v := range launch.Vars {
		text, isText := v.(string)
		if !isText {
			encoded, _ := json.Marshal(v) // It has just been decoded.
			text = string(encoded)
		}
		r.setting.vars = append(r.setting.vars, name+"="+text)
	}
	if err := r.parse([]string{launch.Program}); err != nil {
		return nil, err
	}
	planned, ok := r.plan()
	if !ok {
		return nil, errors.New(strings.TrimSpace(refusal.String()))
	}
	r.console.err = out
	return &dap.Program{Loader: planned.loader, Run: func(ctx context.Context, play dap.Player) int {
		defer r.release()
		r.driver = &driver{play: play, stopped: func() bool { return false }}
		return r.carryOut(ctx, planned)
	}}, nil
}
