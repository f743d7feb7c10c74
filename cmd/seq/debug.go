package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/live/prompt"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
	"seq/lang/workspace"
	"seq/lsp/assist"
	"seq/stdlib"
)

// Debug runs a sequence, or an empty page, under a prompt.
func (commands) Debug() command {
	return command{
		name: "debug", args: "[FILE, NAME or URL]", summary: "Step through a sequence, and try steps on its live page",
		details: "It pauses at the first step, or at the breakpoints if there are any; at a failure; and ahead of the teardown.\n" +
			"At the prompt, :help lists the commands. Standard input may be a script.",
		setup: func(flags *pflag.FlagSet) action {
			d := &debugCommand{runCommand: runCommand{flags: flags}}
			flags.StringArrayVarP(&d.breaks, "break", "b", nil, "pause at `[FILE:]LINE`, which may be followed by \"if CONDITION\"; may be repeated")
			flags.StringArrayVar(&d.choosing.choice.Names, "name", nil, "only the sequence of this `name`")
			flags.BoolVar(&d.headless, "headless", false, "show no window, which a terminal on a desktop otherwise gets")
			d.setting.declare(flags)
			d.browsers.declare(flags)
			return d.debug
		},
	}
}

type debugCommand struct {
	runCommand
	breaks   []string
	headless bool
}

func (d *debugCommand) debug(c console, args []string) int {
	if len(args) > 1 {
		return c.refuse(errors.New("`seq debug` takes one file, name or URL"))
	}
	interactive := prompt.IsTerminal(c.in)
	if options := &d.browsers.options; interactive && !d.headless && hasDesktop() && options.Connect == "" && options.WebDriver == "" {
		options.Headed = true
	}
	if err := d.parse(args); err != nil {
		return c.refuse(err)
	}
	d.console, d.servers = c, map[string]*suite.Server{}
	ctx, finished := interruptible(c)
	defer finished()
	defer d.release()
	planned, ok := d.planDebugging(args)
	if !ok {
		return exitUsage
	}
	p := d.newPrompt(c, planned.loader)
	if p.Verbose = true; interactive {
		interrupts := make(chan os.Signal, 1)
		signal.Reset(os.Interrupt)
		signal.Notify(interrupts, os.Interrupt)
		p.Interrupts = interrupts
	}
	plan := live.Plan{Catches: live.AnyFailure, HoldsAtEnd: true, Motion: live.Into}
	plan.KeepsOrigins = len(planned.cases[0].Sequence.Steps) == 0
	for _, text := range d.breaks {
		point, err := prompt.BreakpointAt(planned.loader, planned.cases[0].Sequence.File.Source.Path, text)
		if err != nil {
			return c.refuse(err)
		}
		p.Breakpoints.Add(point)
		plan.Motion = nil
	}
	d.driver = &driver{
		play: func(ctx context.Context, sequence *ir.Sequence, options interp.Options) *interp.Result {
			return p.Play(ctx, sequence, options, plan)
		},
		stopped: func() bool { return p.Quit || p.Ended },
	}
	status := d.carryOut(ctx, planned)
	// A script's mistake counts for more than that it left the run half way.
	if p.Failed && ctx.Err() == nil && status != exitNoBrowser {
		return exitFailed
	}
	return status
}

func hasDesktop() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || cmp.Or(os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")) != ""
}

// planDebugging plans what the argument names or, for none or a URL, a sequence without steps.
func (d *debugCommand) planDebugging(args []string) (p plan, ok bool) {
	if len(args) == 1 && !strings.Contains(args[0], "://") {
		return d.plan()
	}
	var declarations []string
	for _, url := range args {
		declarations = append(declarations, "start "+syntax.Quote(url))
	}
	const path = "session.unsaved.seq"
	if len(args) == 1 && d.choosing.choice.Overrides.BaseURL == "" && strings.HasPrefix(args[0], "http") {
		// The address that is asked for is the site, whatever seq.toml says.
		d.choosing.choice.Overrides.BaseURL = args[0]
	}
	p.loader = workspace.NewLoader(stdlib.Schemas())
	p.loader.SetText(path, live.NewSequence("session", declarations, nil))
	selection := workspace.SelectionOf(p.loader.Open(path))
	if !passesCheck(d.console, p.loader, selection) {
		return p, false
	}
	var err error
	if p.all, err = suite.Plan(p.loader, selection, d.choosing.choice); err != nil {
		d.console.refuse(err)
	}
	p.cases, p.output = p.all, d.choosing.output(selection)
	return p, err == nil
}

// driver is a debugger that takes the runs of a suite, one at a time.
type driver struct {
	play func(context.Context, *ir.Sequence, interp.Options) *interp.Result
	// stopped reports whether the person wants no further run.
	stopped func() bool
}

// pauseOnFailure has the runs stop at a prompt when a step fails. The failure counts, whatever is done there.
func (r *runCommand) pauseOnFailure(planned plan) *driver {
	c := r.console
	if r.json {
		c.out = c.err
	}
	p := r.newPrompt(c, planned.loader)
	return &driver{
		play: func(ctx context.Context, sequence *ir.Sequence, options interp.Options) *interp.Result {
			return p.Play(ctx, sequence, options, live.Plan{Catches: live.AnyFailure, KeepsFailure: true})
		},
		stopped: func() bool { return p.Quit },
	}
}

// handOver gives the runner's cases to a debugger, if there is to be one. Progress is then not drawn, since that would cover its prompt.
func (r *runCommand) handOver(runner *suite.Runner, terminal *report.Terminal, planned plan) {
	if r.pauses {
		r.driver = r.pauseOnFailure(planned)
	}
	if r.driver == nil {
		return
	}
	halts := runner.Halts
	runner.Jobs, runner.Retries, terminal.Width = 1, 0, 0
	runner.Play = r.driver.play
	runner.Halts = func(outcome *suite.Outcome) bool { return r.driver.stopped() || halts(outcome) }
}

func (r *runCommand) newPrompt(c console, loader *workspace.Loader) *prompt.Prompt {
	browsers := r.browsers.options
	return &prompt.Prompt{In: c.in, Complete: completeInput, Console: prompt.Console{
		Out: c.out, Style: diag.Style{Color: colourful(c.out)}, Tools: stdlib.Schemas(), Loader: loader, Breakpoints: &live.Breakpoints{Follow: true},
		Unseen: !browsers.Headed && browsers.Connect == "" && browsers.WebDriver == "",
	}}
}

// completeInput is the language server's completion, for a line that may be a step or an expression.
func completeInput(known live.Known, line string, offset int) (start int, texts []string) {
	editor := assist.Prompt{Registry: stdlib.Schemas(), Variables: map[string]*schema.Type{}, Sequences: known.Sequences, Pages: known.Pages}
	for name, v := range known.Variables.All() {
		var decoded any
		if kind := value.KindOf(v); kind == schema.KindLocator {
			editor.Variables[name] = schema.Locator
		} else if json.Unmarshal(value.JSON(v), &decoded) == nil {
			editor.Variables[name] = assist.TypeOfValue(decoded)
		}
	}
	const asExpression = "log "
	start, items := editor.Complete(line, offset)
	word, _, hasArguments := strings.Cut(strings.TrimSpace(line[:offset]), " ")
	isStep := stdlib.Schemas().Verb(word) != nil && (hasArguments || strings.HasSuffix(line[:offset], " "))
	if from, more := editor.Complete(asExpression+line, len(asExpression)+offset); !isStep && (len(items) == 0 || from-len(asExpression) == start) {
		start, items = from-len(asExpression), append(items, more...)
	}
	for _, item := range items {
		if !slices.Contains(texts, item.Text) {
			texts = append(texts, item.Text)
		}
	}
	return max(start, 0), texts
}
