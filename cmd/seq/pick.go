package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"seq/interp/live"
	"seq/lang/diag"
	"seq/lang/workspace"
)

// newPickCommand gives the locator of an element that a person clicks.
func newPickCommand() command {
	return command{
		name: "pick", args: "FILE:LINE", summary: "Run a sequence up to a line, click an element, and get its locator",
		details: "The line itself does not run, and may be half typed. Escape gives up, with exit status 130.",
		setup: func(flags *pflag.FlagSet) action {
			f := &cursorFlags{}
			f.declare(flags)
			return f.pick
		},
	}
}

func (f *cursorFlags) pick(c console, args []string) int {
	if len(args) != 1 {
		return c.refuse(errors.New("`seq pick` takes one place, as in `seq pick checkout.seq:12`"))
	}
	loader, file, line, err := f.open(args[0])
	if err != nil {
		return c.refuse(err)
	}
	cursor, err := live.CursorAbove(withoutBrokenLine(loader, file, line).IR, line)
	if err != nil {
		return c.refuse(err)
	}
	return f.visit(c, loader, cursor, func(ctx context.Context, pause *live.Pause) int {
		c.notef("Click an element in the browser's window. Escape gives up.\n")
		target, err := pause.Pick(ctx)
		if err != nil && ctx.Err() == nil {
			return c.failAt(pause, err)
		}
		if target == "" {
			return exitCancelled
		}
		c.printf("%s\n", diag.Printable(target))
		return exitOK
	})
}

// withoutBrokenLine empties a line that has an error, as one has that still lacks its locator.
func withoutBrokenLine(loader *workspace.Loader, file *workspace.File, line int) *workspace.File {
	source := file.Source
	isOnLine := func(d diag.Diagnostic) bool { return d.Source == source && source.Line(d.Span.Start) == line }
	if !slices.ContainsFunc(loader.Errors(workspace.SelectionOf(file)), isOnLine) {
		return file
	}
	span := source.LineSpan(line)
	loader.SetText(file.Path, source.Text[:span.Start]+source.Text[span.End:])
	return loader.Open(file.Path)
}
