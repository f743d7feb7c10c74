package prompt

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/report"
	"seq/lang/ir"
)

// Prompt reads the input for a Console from a terminal, with line editing, or else from a script.
type Prompt struct {
	Console
	In       io.Reader
	Complete live.Completer
	// Interrupts, if set, stop the step that was typed, or pause a run that is under way.
	Interrupts <-chan os.Signal
	// Verbose prints the steps of a run from its start, and not only from its first pause.
	Verbose bool
	// Failed is set once an input of a script has failed.
	Failed bool
	// Ended is set once there is no more input.
	Ended bool

	lines   lineReader
	greeted bool
}

// lineReader gives one line at a time, and io.EOF after the last.
type lineReader interface {
	read(ctx context.Context, prompt string, complete completion) (string, error)
}

// completion offers what may stand in place of line[start:offset].
type completion func(line string, offset int) (start int, texts []string)

// IsTerminal reports whether a person types the input.
func IsTerminal(in io.Reader) bool {
	file, ok := in.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Play runs a sequence to its end, and takes input wherever the plan pauses it.
func (p *Prompt) Play(ctx context.Context, sequence *ir.Sequence, options interp.Options, plan live.Plan) *interp.Result {
	plan.Loader, plan.Breakpoints = p.Loader, p.Breakpoints
	listener, shows := options.Listener, p.Verbose
	options.Listener = func(event interp.Event) {
		if event.Kind == interp.StepEnded && shows {
			p.PrintStep(event.Step)
		}
		if listener != nil {
			listener(event)
		}
	}
	run := live.Start(ctx, sequence, options, plan)
	for pause := p.await(run); pause != nil; pause = p.await(run) {
		shows = true
		p.announce(pause)
		for run.State().Pause == pause {
			p.turn(ctx, run, pause)
		}
	}
	return run.Result()
}

// await returns the next pause, or nil at the end of the run.
func (p *Prompt) await(run *live.Run) *live.Pause {
	for {
		ctx, stop := p.interruptible(context.Background())
		state := run.Wait(ctx)
		stop()
		if state.Pause != nil || state.Result != nil {
			return state.Pause
		}
		p.hint("Pausing after this step. Interrupt again to cancel the run.")
		run.Interrupt()
		ctx, stop = p.interruptible(context.Background())
		state = run.Wait(ctx)
		if state.Pause == nil && state.Result == nil {
			p.Quit = true
			run.Cancel()
		}
		stop()
	}
}

// interruptible returns a context that the next interrupt ends.
func (p *Prompt) interruptible(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		select {
		case <-p.Interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(); <-done }
}

// turn reads one input and carries it out. The end of the input ends the run.
func (p *Prompt) turn(ctx context.Context, run *live.Run, pause *live.Pause) {
	text, err := p.read(ctx, pause)
	if err != nil {
		p.Ended = true
		run.Cancel()
		return
	}
	ctx, stop := p.interruptible(ctx)
	defer stop()
	if err := p.Execute(ctx, run, pause, text); err != nil {
		p.printf("%s", p.Explain(pause, err))
		p.Failed = p.Failed || !IsTerminal(p.In)
	}
}

// read takes lines until they make a whole input. Comments go with the step below them.
func (p *Prompt) read(ctx context.Context, pause *live.Pause) (text string, err error) {
	if p.Ended {
		return "", io.EOF
	}
	p.greet()
	comments := ""
	for label := "seq> "; ; {
		line, err := p.lines.read(ctx, label, p.completion(pause))
		switch {
		case errors.Is(err, errAbandoned):
			text, comments, label = "", "", "seq> "
			continue
		case errors.Is(err, io.EOF) && text != "":
			return text, nil
		case err != nil:
			return "", err
		case !IsTerminal(p.In):
			p.printf("%s%s\n", label, report.Printable(pause.Mask(line), ""))
		}
		switch trimmed := strings.TrimSpace(line); {
		case text != "":
		case IsCommand(line):
			return line, nil
		case trimmed == "":
			comments = ""
			continue
		case trimmed[0] == '#':
			comments += line + "\n"
			continue
		}
		text += line + "\n"
		if !live.Unfinished(text) {
			return comments + strings.TrimSuffix(text, "\n"), nil
		}
		label = "...  "
	}
}

func (p *Prompt) greet() {
	if p.greeted {
		return
	}
	p.greeted, p.lines = true, &script{bufio.NewReader(p.In)}
	if IsTerminal(p.In) {
		p.lines = newEditor(p.In.(*os.File), p.Out)
		p.hint("Type a step, an expression or a locator. Tab completes, and :help lists the commands.")
	}
}

func (p *Prompt) completion(pause *live.Pause) completion {
	return func(line string, offset int) (int, []string) { return Complete(p.Complete, pause, line, offset) }
}

// Complete offers commands after a colon, and else what the completer does, which may be nil.
func Complete(completer live.Completer, pause *live.Pause, line string, offset int) (start int, texts []string) {
	if IsCommand(line) {
		return 0, slices.DeleteFunc(commandNames(), func(name string) bool { return !strings.HasPrefix(name, line[:offset]) })
	}
	if completer == nil {
		return offset, nil
	}
	return completer(pause.Known(), line, offset)
}

// script is input that nobody types.
type script struct{ in *bufio.Reader }

func (s *script) read(ctx context.Context, _ string, _ completion) (string, error) {
	return untilEnded(ctx, func() (string, error) {
		line, err := s.in.ReadString('\n')
		if line != "" {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	})
}

// untilEnded gives up on a read when ctx ends. Nothing can be read after that.
func untilEnded(ctx context.Context, read func() (string, error)) (string, error) {
	type outcome struct {
		line string
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		line, err := read()
		done <- outcome{line, err}
	}()
	select {
	case o := <-done:
		return o.line, o.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
