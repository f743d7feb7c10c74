package prompt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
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
		{[]string{"step", "s", "next", "n"}, "", "run the next step; a call counts as one", func(i *invocation) error { return i.pause.Resume(i.pause.Over()) }},
		{[]string{"into", "i"}, "", "run up to the next step, inside a call too", func(i *invocation) error { return i.pause.Resume(live.Into) }},
		{[]string{"out", "o"}, "", "run until this call returns", func(i *invocation) error { return i.pause.Resume(i.pause.Out()) }},
		{[]string{"continue", "c"}, "", "run to the next breakpoint or failure; a failure stands", func(i *invocation) error { return i.pause.Continue() }},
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
	switch rest = strings.TrimSpace(rest); {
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
		if point, err = BreakpointAt(i.Loader, i.pause.Where().Source().Path, i.rest); err != nil {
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
		i.printf("breakpoint at %s:%d%s\n", diag.Printable(filepath.Base(point.Path)), point.Line, strings.TrimSuffix(" if "+i.pause.Mask(point.Condition), " if "))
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
		shown := []rune(value.Show(v))
		if len(shown) > most {
			shown = append(shown[:most], '…')
		}
		i.printf("%s = %s\n", diag.Printable(name), diag.Printable(string(shown)))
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
	i.hint("Click an element in the browser's window. Escape gives up.")
	target, err := i.pause.Pick(i.ctx)
	if target != "" {
		i.printf("%s\n", diag.Printable(target))
	}
	return err
}

func (i *invocation) listHistory() error {
	all := i.history.All()
	if len(all) == 0 {
		i.hint("No step has been typed.")
	}
	for _, entry := range all {
		note := ""
		if entry.Failed() {
			note = "  # " + string(entry.Status)
		} else if i.written[entry.Index] {
			note = "  # written"
		}
		i.printf("%3d  %s%s\n", entry.Index, strings.ReplaceAll(printable(entry.Shown), "\n", "\n     "), i.Style.Paint(diag.Dim, note))
	}
	return nil
}

// chosen returns the entries that the words name; without any, all that passed and are in no file yet.
func (i *invocation) chosen(words []string) (entries []live.Entry, err error) {
	if len(words) == 0 {
		entries = slices.DeleteFunc(i.history.All(), func(e live.Entry) bool { return e.Status != interp.Passed || i.written[e.Index] })
	}
	for _, word := range words {
		first, last, isRange := strings.Cut(strings.Trim(word, ","), "-")
		if !isRange {
			last = first
		}
		from, badFrom := strconv.Atoi(first)
		to, badTo := strconv.Atoi(last)
		if badFrom != nil || badTo != nil || to < from {
			return nil, fmt.Errorf("%q is no number or range of `:history`", word)
		}
		if _, err := i.history.Pick([]int{from, to}); err != nil {
			return nil, err
		}
		entries = append(entries, i.history.All()[from:to+1]...)
	}
	if len(entries) == 0 {
		return nil, errors.New("no step that passed is waiting to be written; `:history` lists them")
	}
	return entries, nil
}

// write hands the texts of the chosen entries to what puts them in a file.
func (i *invocation) write(words []string, path string, put func(steps []string) error) error {
	entries, err := i.chosen(words)
	if err != nil {
		return err
	}
	var steps []string
	for _, entry := range entries {
		if entry.Shown != entry.Text {
			return fmt.Errorf("step %d spells out a secret, so nothing was written; type it again with the secret's name", entry.Index)
		}
		steps = append(steps, entry.Text)
	}
	if err := put(steps); err != nil {
		return err
	}
	if i.written == nil {
		i.written = map[int]bool{}
	}
	for _, entry := range entries {
		i.written[entry.Index] = true
	}
	i.printf("Wrote %s to %s.\n", live.Count(len(steps), "step"), diag.Printable(path))
	return nil
}

func (i *invocation) insert() error {
	path := i.pause.Where().Source().Path
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return errors.New("this run has no file; `:save FILE` makes one")
	}
	return i.write(strings.Fields(i.rest), path, i.pause.Insert)
}

func (i *invocation) save() error {
	path, rest, found := strings.Cut(i.rest, ".seq")
	if path = strings.Trim(path, `"'`); !found || path == "" {
		return errors.New("`:save` needs a file whose name ends in .seq")
	}
	var declarations []string
	if start := i.run.Sequence.Start; start != nil {
		declarations = append(declarations, "start "+i.pause.Mask(ir.PrintExpr(start)))
	}
	return i.write(strings.Fields(strings.TrimLeft(rest, `"'`)), path+".seq", func(steps []string) error {
		return live.Append(path+".seq", filepath.Base(path), declarations, steps)
	})
}
