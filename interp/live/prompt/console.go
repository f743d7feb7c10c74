// Package prompt is the front end of a live run for a person who types: steps, expressions and
// commands, read from a terminal, a script or an editor's debug console.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/report"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// longestValue is how many characters of a value are shown.
const longestValue = 40_000

// Console carries out what is typed at the pauses of one run after another.
type Console struct {
	Out         io.Writer
	Style       diag.Style
	Tools       *schema.Registry
	Loader      *workspace.Loader
	Breakpoints *live.Breakpoints
	// Unseen is set when the browser has no window in which anyone could click.
	Unseen bool
	// Quit is set once the person has asked to end.
	Quit bool

	history live.History
	// written holds the indices of the entries that have gone into a file.
	written map[int]bool
}

// printf writes to the person. If that is closed, there is nobody to tell.
func (c *Console) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.Out, format, args...) }

// Execute carries out one input, and prints what came of it. The error is for Explain.
func (c *Console) Execute(ctx context.Context, run *live.Run, pause *live.Pause, text string) error {
	if cmd, rest, err := c.commandOf(pause, text); err != nil {
		return err
	} else if cmd != nil {
		return cmd.act(&invocation{Console: c, ctx: ctx, run: run, pause: pause, rest: rest})
	}
	reply, err := c.Enter(ctx, pause, text)
	if reply.IsValue && err == nil {
		c.printf("%s\n", Value(reply))
	}
	return err
}

// Enter runs steps, which it prints and keeps in the history, or evaluates an expression.
func (c *Console) Enter(ctx context.Context, pause *live.Pause, text string) (live.Reply, error) {
	reply, err := pause.Enter(ctx, text)
	for _, done := range reply.Done {
		c.history.Add(live.EntryOf(done))
		for _, step := range done.Steps {
			c.PrintStep(step)
		}
		for _, warning := range done.Warnings {
			c.printf("%s %s\n", c.Style.Paint(diag.Yellow, "warning:"), report.Printable(warning.Message, ""))
		}
	}
	return reply, err
}

// Value spells what an expression gave.
func Value(reply live.Reply) string {
	if value.KindOf(reply.Value) == schema.KindLocator {
		return reply.DescribeMatches()
	}
	return report.Printable(value.Show(reply.Value), "")
}

// PrintStep prints a step that has ended, with what it gave.
func (c *Console) PrintStep(step *interp.StepResult) {
	symbol, margin := c.Style.Paint(diag.Green, "✓"), strings.Repeat("  ", step.Depth)
	if step.Status != interp.Passed {
		symbol = c.Style.Paint(diag.Red, "✗")
	}
	c.printf("%s%s %s\n", margin, symbol, diag.Printable(step.Text))
	if tree, isTree := treeOf(step); isTree {
		c.printf("%s  %s\n", margin, report.Printable(tree, margin+"  "))
	} else if step.Value != nil {
		c.printf("%s  = %s\n", margin, report.Printable(diag.Clip(value.Text(step.Value), longestValue), ""))
	}
	for _, line := range step.Logs {
		c.printf("%s  log: %s\n", margin, report.Printable(line, ""))
	}
	for _, file := range step.Files {
		c.printf("%s  %s: %s\n", margin, file.Label, diag.Printable(file.Path))
	}
}

// treeOf returns the text that a `snapshot` step gave.
func treeOf(step *interp.StepResult) (string, bool) {
	call, isCall := step.Step.(*ir.Call)
	result, isObject := step.Value.(*value.Object)
	if !isCall || !isObject || call.Name.Text != "snapshot" {
		return "", false
	}
	return strings.TrimSpace(result.String("text")), true
}

// PrintTally says how the steps that were typed have ended, which no run's verdict covers.
func (c *Console) PrintTally() {
	typed := c.history.All()
	passed := len(slices.DeleteFunc(slices.Clone(typed), live.Entry.Failed))
	if len(typed) > 0 {
		c.printf("Typed %s, of which %d failed.\n", diag.Count(len(typed), "step"), len(typed)-passed)
	}
}

// Explain words an error of Execute or of a pause, with secrets masked.
func (c *Console) Explain(pause *live.Pause, err error) string {
	if mistakes, ok := errors.AsType[*live.Mistakes](err); ok {
		var text strings.Builder
		_ = diag.WriteText(&text, mistakes.Diagnostics, c.Style) // A Builder does not fail.
		return strings.TrimRight(pause.Mask(text.String()), "\n") + "\n"
	}
	if fault.CodeOf(err) == fault.Cancelled {
		return "Interrupted.\n"
	}
	if fault.CodeOf(err) == "" {
		return c.Style.Paint(diag.Red, "error: ") + report.Printable(pause.Mask(err.Error()), "") + "\n"
	}
	return live.FailureOf(err, pause.Mask).Describe(c.Style)
}

// announce says where and why a run has paused.
func (c *Console) announce(pause *live.Pause) {
	switch pause.Reason {
	case live.AtFailure:
		c.printf("%s", report.FailureOf(pause.Failure, pause.Mask).Describe(c.Style))
		c.hint("Paused at the failure. Mend the file or the page and :retry, or :continue and let it stand.")
	case live.AtEnd:
		if sequence := pause.Where().Sequence; len(sequence.Steps) > 0 {
			c.printf("%s has passed, and is paused ahead of its teardown.\n", c.Style.Paint(diag.Bold, diag.Printable(sequence.Name.Text)))
		}
	default:
		c.printf("%s %s  %s\n", c.Style.Paint(diag.Blue, "→"), c.Style.Paint(diag.Dim, where(pause.Where())), diag.Printable(pause.Text()))
	}
}

func (c *Console) hint(text string) { c.printf("%s\n", c.Style.Paint(diag.Dim, text)) }

func where(place interp.Place) string {
	return fmt.Sprintf("%s:%d", diag.Printable(place.Source().Path), place.Position().Line)
}
