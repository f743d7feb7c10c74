package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/live/prompt"
	"seq/interp/suite/batch"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
	"seq/lang/workspace"
	"seq/lsp/dap"
	"seq/stdlib"
)

// newDebugCommand runs a sequence, or an empty page, under a prompt.
func newDebugCommand() command {
	return command{
		name: "debug", args: "[FILE, NAME or URL]", summary: "Step through a sequence, and try steps on its live page",
		details: "It pauses at the first step, or at the breakpoints if there are any; at a failure; and ahead of the teardown.\n" +
			"At the prompt, :help lists the commands. Standard input may be a script.",
		setup: func(flags *pflag.FlagSet) action {
			d := &debugFlags{}
			flags.StringArrayVarP(&d.breaks, "break", "b", nil,
				"pause at `[FILE:]LINE`, which may be followed by \"if CONDITION\"; may be repeated")
			flags.StringArrayVar(&d.request.Choice.Names, "name", nil, "only the sequence of this `name`")
			declareEnvironment(flags, &d.request.Environment)
			flags.StringSliceVar(&d.request.Choice.Projects, "project", nil, "run in this `project` of seq.toml (default: the first)")
			flags.BoolVar(&d.headless, "headless", false, "show no window, which a terminal on a desktop otherwise gets")
			d.setting.declare(flags)
			d.browsers.declare(flags)
			return d.debug
		},
	}
}

type debugFlags struct {
	request  batch.Request
	setting  settingFlags
	browsers browserFlags
	breaks   []string
	headless bool
}

func (d *debugFlags) debug(c console, args []string) int {
	if len(args) > 1 {
		return c.refuse(errors.New("`seq debug` takes one file, name or URL"))
	}
	options, err := d.browsers.parse()
	if err != nil {
		return c.refuse(err)
	}
	interactive := prompt.IsTerminal(c.in)
	if interactive && !d.headless && hasDesktop() && options.Connect == "" && options.WebDriver == "" {
		options.Headed = true
	}
	ctx, finished := interruptible(c)
	defer finished()
	planned, err := d.prepare(args)
	if err != nil {
		return c.refuse(err)
	}
	p := newPrompt(c, options, planned.Loader)
	p.Verbose = true
	if interactive {
		interrupts := make(chan os.Signal, 1)
		signal.Reset(os.Interrupt)
		signal.Notify(interrupts, os.Interrupt)
		p.Interrupts = interrupts
	}
	plan := live.Plan{Catches: live.AnyFailure, HoldsAtEnd: true, Motion: live.Into}
	isEmpty := len(planned.Cases[0].Sequence.Steps) == 0
	plan.KeepsOrigins = isEmpty
	for _, text := range d.breaks {
		point, err := prompt.BreakpointAt(planned.Loader, planned.Cases[0].Sequence.File.Source.Path, text)
		if err != nil {
			return c.refuse(err)
		}
		p.Breakpoints.Add(point)
		plan.Motion = nil
	}
	verdicts := c.out
	// With no sequence there is nothing to pass, and the prompt has shown each failure.
	if isEmpty {
		verdicts = io.Discard
	}
	runner, _ := newRunner(options, verdicts)
	defer c.close(runner)
	runner.Debugger = &batch.Debugger{
		Play: func(ctx context.Context, sequence *ir.Sequence, options interp.Options) *interp.Result {
			return p.Play(ctx, sequence, options, plan)
		},
		Stopped: func() bool { return p.Quit || p.Ended },
	}
	status := c.runPlan(ctx, runner, planned, false)
	p.PrintTally()
	// A script's mistake counts for more than that it left the run half way.
	if p.Failed && ctx.Err() == nil && status != exitNoBrowser {
		return exitFailed
	}
	return status
}

func hasDesktop() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || cmp.Or(os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")) != ""
}

// prepare plans what the argument names or, for none or a URL, a sequence without steps.
func (d *debugFlags) prepare(args []string) (*batch.Plan, error) {
	request := d.request
	choice := &request.Choice
	choice.FirstProject, choice.Connects = true, d.browsers.options.Connect != ""
	if err := d.setting.addTo(choice); err != nil {
		return nil, err
	}
	loader := request.NewLoader(stdlib.Schemas())
	if len(args) == 1 && !strings.Contains(args[0], "://") {
		request.Args = args
		return request.Prepare(loader)
	}
	var declarations []string
	for _, url := range args {
		declarations = append(declarations, "start "+syntax.Quote(url))
		if strings.HasPrefix(url, "http") {
			// The address that is asked for is the site, whatever seq.toml says.
			choice.Overrides.BaseURL = cmp.Or(choice.Overrides.BaseURL, url)
		}
	}
	const path = "session.unsaved.seq"
	loader.SetText(path, live.NewSequence("session", declarations, nil))
	choice.Adhoc = true
	return request.PrepareFile(loader, path)
}

// pauseOnFailure has the runs stop at a prompt when a step fails. The failure counts, whatever is done there.
func pauseOnFailure(p *prompt.Prompt) *batch.Debugger {
	return &batch.Debugger{
		Play: func(ctx context.Context, sequence *ir.Sequence, options interp.Options) *interp.Result {
			return p.Play(ctx, sequence, options, live.Plan{Catches: live.AnyFailure, KeepsFailure: true})
		},
		Stopped: func() bool { return p.Quit },
	}
}

func newPrompt(c console, browsers stdlib.PoolOptions, loader *workspace.Loader) *prompt.Prompt {
	return &prompt.Prompt{In: c.in, Complete: dap.Completer(stdlib.Schemas()), Console: prompt.Console{
		Out: c.out, Style: diag.Style{Color: colourful(c.out)}, Tools: stdlib.Schemas(), Loader: loader,
		Breakpoints: &live.Breakpoints{Follow: true},
		Unseen:      !browsers.Headed && browsers.Connect == "" && browsers.WebDriver == "",
	}}
}
