package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// Breakpoint is a line at which a run pauses.
type Breakpoint struct {
	// Path is absolute.
	Path string
	Line int
	// Condition is an expression, or empty. One that is not false, or cannot be evaluated, pauses the run.
	Condition string
}

// Breakpoints is a set that may change while runs read it. The zero value is empty.
type Breakpoints struct {
	// Follow moves a breakpoint along with its step when the file is edited. An editor does that itself.
	Follow bool

	mu  sync.Mutex
	all []Breakpoint
}

// BreakpointAt returns the breakpoint of the step that holds a line, or else of the next step in the same sequence.
func BreakpointAt(file *ir.File, line int, condition string) (Breakpoint, error) {
	source := file.Source
	if condition != "" {
		if _, mistakes := ir.ParseExpr(diag.NewSource("", condition)); diag.HasErrors(mistakes) {
			return Breakpoint{}, fmt.Errorf("the condition cannot be read: %s", mistakes[0].Message)
		}
	}
	for _, sequence := range file.Sequences {
		if line < source.Line(sequence.Span.Start) {
			break
		}
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			if head := step.Info().Head; line <= source.Line(head.End) {
				return Breakpoint{Path: fileio.Canonical(source.Path), Line: source.Line(head.Start), Condition: condition}, nil
			}
		}
	}
	return Breakpoint{}, fmt.Errorf("there is no step at line %d of %s, nor after it in the same sequence", line, source.Path)
}

// Add sets a breakpoint, in place of any on the same line.
func (b *Breakpoints) Add(point Breakpoint) {
	b.Remove(point.Path, point.Line)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.all = append(b.all, point)
}

// Remove clears the breakpoint on a line. With line 0 it clears a file's, and with no path all. It says how many there were.
func (b *Breakpoints) Remove(path string, line int) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := len(b.all)
	b.all = slices.DeleteFunc(b.all, func(point Breakpoint) bool {
		return path == "" || point.Path == fileio.Canonical(path) && (line == 0 || point.Line == line)
	})
	return before - len(b.all)
}

// All lists the breakpoints by file and line.
func (b *Breakpoints) All() []Breakpoint {
	if b == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.SortedFunc(slices.Values(b.all), func(x, y Breakpoint) int { return cmp.Or(cmp.Compare(x.Path, y.Path), x.Line-y.Line) })
}

func (b *Breakpoints) hit(ctx context.Context, stop interp.Stop) bool {
	return slices.ContainsFunc(b.All(), func(point Breakpoint) bool {
		if point.Line != stop.Place.Position().Line || point.Path != fileio.Canonical(stop.Place.Source().Path) {
			return false
		}
		if point.Condition == "" {
			return true
		}
		condition, _ := ir.ParseExpr(diag.NewSource("", point.Condition), stop.Scope.Variables().Keys()...)
		holds, _ := stop.Scope.Peek(ctx, point.Condition, condition, 0)
		return holds != false
	})
}

// move gives the breakpoints of a file their new lines.
func (b *Breakpoints) move(path string, lines map[int]int) {
	if b == nil || !b.Follow {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, point := range b.all {
		if line, moved := lines[point.Line]; moved && point.Path == fileio.Canonical(path) {
			b.all[i].Line = line
		}
	}
}
