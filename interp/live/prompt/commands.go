package prompt

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"seq/interp/live"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/workspace"
)

type command struct {
	// names has the full one first.
	names     []string
	args, doc string
	act       func(*invocation) error
}

// invocation is a command as it was given.
type invocation struct {
	*Console
	ctx   context.Context
	run   *live.Run
	pause *live.Pause
	rest  string
}

func commands() []command {
	return []command{
		{[]string{"step", "s", "next", "n"}, "", "run the next step; a call counts as one", func(i *invocation) error {
			return i.pause.Resume(i.pause.Over())
		}},
		{[]string{"into", "i"}, "", "run up to the next step, inside a call too", func(i *invocation) error { return i.pause.Resume(live.Into) }},
		{[]string{"out", "o"}, "", "run until this call returns", func(i *invocation) error { return i.pause.Resume(i.pause.Out()) }},
		{[]string{"continue", "c"}, "", "run to the next breakpoint or failure; a failure stands",
			func(i *invocation) error { return i.pause.Continue() }},
		{[]string{"retry", "r"}, "", "try the failed step again, as the file has it now, and go on", (*invocation).retry},
		{[]string{"break", "b"}, "[[FILE:]LINE [if CONDITION]]", "set a breakpoint, or list them", (*invocation).setBreakpoint},
		{[]string{"delete", "d"}, "[[FILE:]LINE]", "clear a breakpoint, or all", (*invocation).clearBreakpoint},
		{[]string{"vars", "v"}, "", "show the variables", (*invocation).variables},
		{[]string{"where", "w"}, "", "show the calls that led here", (*invocation).stack},
		{[]string{"list", "l"}, "", "show the lines around the pause", (*invocation).list},
		{[]string{"pick", "p"}, "", "click an element in the page, and get its locator", (*invocation).pick},
		{[]string{"history", "h"}, "", "list the steps that were typed", (*invocation).listHistory},
		{[]string{"insert"}, "[N or N-M…]", "write typed steps into the file, at the pause", (*invocation).insert},
		{[]string{"save"}, "FILE [N or N-M…]", "write typed steps as a new sequence", (*invocation).save},
		{[]string{"quit", "q", "cancel"}, "", "end the run; its teardown still happens", (*invocation).quit},
		{[]string{"help", "?"}, "", "list the commands", (*invocation).help},
	}
}

func commandNames() (names []string) {
	for _, cmd := range commands() {
		names = append(names, ":"+cmd.names[0])
	}
	return names
}

// IsCommand reports whether a text begins as a command does.
func IsCommand(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), ":") }

// commandOf returns the command that a text gives, or nil. Its colon may be left out where no step or variable has the name.
func (c *Console) commandOf(pause *live.Pause, text string) (*command, string, error) {
	word, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	name, marked := strings.CutPrefix(word, ":")
	all := commands()
	at := slices.IndexFunc(all, func(cmd command) bool { return slices.Contains(cmd.names, name) })
	variables, _ := pause.Variables()
	rest = strings.TrimSpace(rest)
	switch {
	case !marked && (at < 0 || c.Tools.Verb(name) != nil || variables.Has(name)):
		return nil, "", nil
	case at < 0:
		return nil, "", fmt.Errorf("unknown command `%s`%s", word, diag.DidYouMean(word, commandNames()))
	case rest != "" && all[at].args == "":
		return nil, "", fmt.Errorf("`:%s` takes no arguments", all[at].names[0])
	}
	return &all[at], rest, nil
}

func (i *invocation) help() error {
	i.printf("Type a step to run it, an expression to see its value, or a locator to see its matches.\n")
	for _, cmd := range commands() {
		i.printf("  %-36s %s\n", strings.TrimSpace(":"+cmd.names[0]+" "+cmd.args), cmd.doc)
	}
	return nil
}

func (i *invocation) retry() error {
	if i.pause.Failure == nil {
		return errors.New("no step has failed here; `:step` runs the next one")
	}
	return i.pause.Resume(nil)
}

func (i *invocation) quit() error {
	i.Quit = true
	i.run.Cancel()
	return nil
}

// BreakpointAt reads `[FILE:]LINE [if CONDITION]`. Without a file, it means the one at the path.
func BreakpointAt(loader *workspace.Loader, path, text string) (live.Breakpoint, error) {
	place, condition, _ := strings.Cut(text, " if ")
	if colon := strings.LastIndexByte(place, ':'); colon >= 0 {
		path, place = place[:colon], place[colon+1:]
	}
	line, err := strconv.Atoi(strings.TrimSpace(place))
	if err != nil || line < 1 {
		return live.Breakpoint{}, fmt.Errorf("a breakpoint is written LINE or FILE:LINE, not %q", text)
	}
	file := loader.Open(path)
	if diag.HasErrors(file.Diagnostics) {
		return live.Breakpoint{}, &live.Mistakes{Diagnostics: file.Diagnostics}
	}
	return live.BreakpointAt(file.IR, line, strings.TrimSpace(condition))
}

func (i *invocation) setBreakpoint() error {
	if i.rest != "" {
		point, err := BreakpointAt(i.Loader, i.pause.Where().Source().Path, i.rest)
		if err != nil {
			return err
		}
		i.Breakpoints.Add(point)
	}
	return i.listBreakpoints()
}

func (i *invocation) clearBreakpoint() error {
	var point live.Breakpoint
	var err error
	if i.rest != "" {
		point, err = BreakpointAt(i.Loader, i.pause.Where().Source().Path, i.rest)
		if err != nil {
			return err
		}
	}
	if i.Breakpoints.Remove(point.Path, point.Line) == 0 && i.rest != "" {
		return fmt.Errorf("there is no breakpoint at line %d", point.Line)
	}
	return i.listBreakpoints()
}

func (i *invocation) listBreakpoints() error {
	all := i.Breakpoints.All()
	if len(all) == 0 {
		i.hint("No breakpoints.")
	}
	for _, point := range all {
		i.printf("breakpoint at %s:%d%s\n", diag.Printable(filepath.Base(point.Path)), point.Line,
			strings.TrimSuffix(" if "+i.pause.Mask(point.Condition), " if "))
	}
	return nil
}

func (i *invocation) variables() error {
	variables, err := i.pause.Variables()
	if err == nil && variables.Len() == 0 {
		i.hint("No variables.")
	}
	for name, v := range variables.All() {
		const most = 200
		i.printf("%s = %s\n", diag.Printable(name), diag.Printable(diag.Clip(value.Show(v), most)))
	}
	return err
}

func (i *invocation) stack() error {
	for _, place := range i.pause.Stack() {
		i.printf("%s  %s\n", where(place), diag.Printable(place.Sequence.Name.Text))
	}
	return nil
}

func (i *invocation) list() error {
	const around = 5
	place := i.pause.Where()
	source, here := place.Source(), place.Position().Line
	for line := max(here-around, 1); line <= min(here+around, source.Line(len(source.Text)-1)); line++ {
		marker := " "
		if line == here {
			marker = i.Style.Paint(diag.Blue, "→")
		}
		text := strings.ReplaceAll(i.pause.Mask(source.Slice(source.LineSpan(line))), "\t", "  ")
		i.printf("%s %s  %s\n", marker, i.Style.Paint(diag.Dim, fmt.Sprintf("%4d", line)), diag.Printable(text))
	}
	return nil
}

func (i *invocation) pick() error {
	if i.Unseen {
		return errors.New("the browser has no window to click in; start it headed, or type `snapshot` to see what the page has")
	}
	i.hint("Click an element in the browser's window. Escape gives up.")
	target, err := i.pause.Pick(i.ctx)
	if target != "" {
		i.printf("%s\n", diag.Printable(target))
	}
	return err
}
