package live

import (
	"fmt"
	"slices"
	"strings"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// Cursor is a place between the steps of a sequence or helper, where more can be written.
type Cursor struct {
	Sequence *ir.Sequence
	// at is the offset, and like that of a line to indent as.
	at, like int
}

// CursorAbove returns the place above the statement on a line.
func CursorAbove(file *ir.File, line int) (Cursor, error) {
	first, _ := linesOfStep(file, line)
	return cursorAt(file, line, file.Source.LineSpan(first).Start)
}

// CursorBelow returns the place below the statement on a line, or at the start of the block that it opens.
// An empty line is the place itself.
func CursorBelow(file *ir.File, line int) (Cursor, error) {
	source := file.Source
	_, below := linesOfStep(file, line)
	if strings.TrimSpace(source.Slice(source.LineSpan(below))) != "" {
		below++
	}
	return cursorAt(file, line, source.LineSpan(below).Start)
}

// linesOfStep returns the lines of the step that a line is part of, without its blocks; else the line itself.
func linesOfStep(file *ir.File, line int) (first, last int) {
	for _, sequence := range file.Sequences {
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			first, last = file.Source.Line(step.Info().Head.Start), file.Source.Line(step.Info().Head.End)
			if first <= line && line <= last {
				return first, last
			}
		}
	}
	return line, line
}

// cursorAt keeps the place below the declarations, and out of the room after the teardown.
func cursorAt(file *ir.File, line, at int) (Cursor, error) {
	source := file.Source
	holder := slices.IndexFunc(file.Sequences, func(s *ir.Sequence) bool {
		return source.Line(s.Span.Start) <= line && line <= source.Line(s.Span.End-1)
	})
	if holder < 0 || IsJSON(source.Path) {
		return Cursor{}, fmt.Errorf("line %d of %s is in no sequence or helper of a .seq file", line, source.Path)
	}
	c := Cursor{Sequence: file.Sequences[holder], at: at, like: -1}
	steps := c.Sequence.Steps
	switch {
	case len(steps) > 0 && at <= steps[0].Info().Span.Start:
		c.at, c.like = placeAbove(c.Sequence, steps[0])
	case len(steps) == 0 || at >= c.Sequence.Span.End-1:
		c.at, c.like = placeAbove(c.Sequence, nil)
	default:
		for step := range ir.AllSteps(steps, c.Sequence.Teardown) {
			if start := step.Info().Span.Start; start < at {
				c.like = start
			}
		}
	}
	return c, nil
}

// Marked returns the file's text with a step at the cursor, and the motion that leads to that step.
// A step of its own lets a run stop where no other starts, as at the end of a block.
func (c Cursor) Marked() (string, Motion) {
	source := c.Sequence.File.Source
	edit := InsertionAt(source, c.at, c.like, []string{`log "cursor"`})
	start, path := edit.Span.Start, fileio.Canonical(source.Path)
	isMark := func(stop interp.Stop, _ int) bool {
		at := stop.Place.Span.Start
		return start <= at && at < start+len(edit.Text) && fileio.Canonical(stop.Place.Source().Path) == path
	}
	return source.Text[:start] + edit.Text + source.Text[start:], isMark
}

// Write puts steps into the file at the cursor, and declarations at the top of its sequence.
func (c Cursor) Write(declarations, steps []string) error {
	source := c.Sequence.File.Source
	var edits []diag.Edit
	if len(declarations) > 0 {
		name := c.Sequence.Name.Span.End
		inside := name + strings.IndexByte(source.Text[name:], '{') + 1
		edits = append(edits, InsertionAt(source, EndOfStatement(source, inside), -1, declarations))
	}
	text, err := Rewrite(source, append(edits, InsertionAt(source, c.at, c.like, steps))...)
	if err != nil {
		return err
	}
	return Replace(source, text)
}
