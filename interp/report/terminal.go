package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"seq/interp"
	"seq/interp/suite"
	"seq/interp/value"
	"seq/lang/diag"
)

// Terminal prints each sequence as it ends, and a summary.
type Terminal struct {
	Out   io.Writer
	Style diag.Style
	// Width is that of the terminal, on which progress is then drawn; 0 gives plain lines only.
	Width int
	// Total is the number of cases.
	Total int
	// Verbose lists every step, and Timings says where each sequence's time went.
	Verbose, Timings bool

	mu      sync.Mutex
	running []*progress
	done    int
	// toldSetups holds the failures of setups that have been described.
	toldSetups []string
	// drawn counts the lines of progress that are on the screen; redraw is set while they are to be drawn again.
	drawn  int
	redraw *time.Timer
}

type progress struct {
	of          *suite.Case
	title, step string
	began       time.Time
}

const redrawEvery = 80 * time.Millisecond

// Progress follows an event of a run that is under way.
func (t *Terminal) Progress(c *suite.Case, event interp.Event) {
	if t.Width == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.IndexFunc(t.running, func(p *progress) bool { return p.of == c })
	switch {
	case event.Kind == interp.RunStarted:
		t.running = append(t.running, &progress{of: c, title: event.Run.Mask(c.Title()), began: time.Now()})
	case event.Kind == interp.StepStarted && at >= 0:
		t.running[at].step = event.Step.Text
	case event.Kind == interp.RunEnded && at >= 0:
		t.running = slices.Delete(t.running, at, at+1)
	}
	if t.redraw == nil {
		t.redraw = time.AfterFunc(redrawEvery, t.tick)
	}
}

func (t *Terminal) tick() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.redraw = nil
	if len(t.running) > 0 {
		t.print("")
		t.redraw = time.AfterFunc(redrawEvery, t.tick)
	}
}

// print writes text for good, and draws the progress again below it.
func (t *Terminal) print(text string) {
	const mostLines = 8
	var out strings.Builder
	if t.drawn > 0 {
		fmt.Fprintf(&out, "\x1b[%dF\x1b[J", t.drawn)
	}
	out.WriteString(diag.EscapeCommands(text))
	shown := t.running[:min(len(t.running), mostLines)]
	t.drawn = len(shown)
	if t.drawn > 0 {
		// With wrapping off, each line takes one row whatever the width of its characters.
		out.WriteString("\x1b[?7l")
		spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		for _, p := range shown {
			frame := spinner[int(time.Since(p.began)/redrawEvery)%len(spinner)]
			step := []rune(diag.Printable(p.step))
			out.WriteString(t.Style.Paint(diag.Blue, string(frame)) + " " + diag.Printable(p.title) + "  ")
			out.WriteString(t.Style.Paint(diag.Dim, string(step[:min(len(step), t.Width)])) + "\n")
		}
		out.WriteString(t.Style.Paint(diag.Dim, fmt.Sprintf("  %d of %d done", t.done, t.Total)) + "\n\x1b[?7h")
		t.drawn++
	}
	_, _ = io.WriteString(t.Out, out.String()) // A closed terminal must not stop a suite.
}

func (t *Terminal) symbol(status interp.Status) string {
	switch status {
	case interp.Passed:
		return t.Style.Paint(diag.Green, "✓")
	case interp.Failed:
		return t.Style.Paint(diag.Red, "✗")
	}
	return t.Style.Paint(diag.Yellow, "-")
}

// Note prints something that is about no one sequence.
func (t *Terminal) Note(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.print(t.Style.Paint(diag.Yellow, "note: ") + Printable(text, "  ") + "\n")
}

func (t *Terminal) headline(status interp.Status, title, aside string) string {
	return t.symbol(status) + " " + diag.Printable(title) + "  " + t.Style.Paint(diag.Dim, diag.Printable(aside)) + "\n"
}

// Ended prints a sequence's verdict, and all that explains it. A setup's failure is described once, under the first that it stops.
func (t *Terminal) Ended(s *Sequence) {
	t.mu.Lock()
	defer t.mu.Unlock()
	details := s.Notes(t.Style)
	aside := s.File + "  " + duration(s.DurationMs)
	describes := s.Status == interp.Failed && s.Error != nil
	switch {
	case s.Setup != "":
		describes = s.FailsSuite
		if details == "" && !describes {
			return
		}
	case s.setupFailure() != "":
		aside = s.File + "  " + s.FailedSetup + " failed"
		describes = !slices.Contains(t.toldSetups, s.setupFailure())
		if describes {
			t.toldSetups = append(t.toldSetups, s.setupFailure())
		}
	case s.Flaky:
		aside += "  flaky"
	case s.Status == interp.Skipped || s.Status == interp.Cancelled:
		aside = s.File + "  " + strings.TrimSuffix(string(s.Status)+": "+s.SkipReason, ": ")
	}
	if s.Setup == "" {
		t.done++
	}
	if t.Verbose {
		details = t.stepList(s) + details
	}
	if t.Timings && len(s.Steps) > 0 {
		details += timings(s, t.Style)
	}
	if describes {
		details = "\n" + s.DescribeFailures(t.Style) + details + "\n"
	}
	lines := t.headline(s.Status, s.label(), aside) + indent(details, "    ")
	t.print(strings.ReplaceAll(lines, "\n    \n", "\n\n"))
}

func (t *Terminal) stepList(s *Sequence) string {
	const longestValue = 2000
	var out strings.Builder
	for i, step := range s.allSteps() {
		if i == len(s.Steps) {
			out.WriteString(t.Style.Paint(diag.Dim, "teardown") + "\n")
		}
		margin := strings.Repeat("  ", step.Depth)
		out.WriteString(margin + t.headline(step.Status, step.Text, duration(step.DurationMs)))
		if step.Value.V != nil {
			shown := Printable(diag.Clip(value.Text(step.Value.V), longestValue), margin+"    ")
			out.WriteString(margin + "  " + t.Style.Paint(diag.Dim, "= "+shown) + "\n")
		}
	}
	return out.String()
}

// Summary prints the counts, their split by tag and by project, and where to look for each failure.
func (t *Terminal) Summary(r *Report) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ink := diag.Green
	if r.Summary.HasFailures() || r.Summary.Cancelled > 0 {
		ink = diag.Red
	}
	var out strings.Builder
	out.WriteString("\n" + t.Style.Paint(ink, r.Summary.String()) + " in " + duration(r.DurationMs))
	if r.Environment != "" {
		out.WriteString(", env " + diag.Printable(r.Environment))
	}
	if r.Shard != nil {
		fmt.Fprintf(&out, ", shard %d/%d", r.Shard.Index, r.Shard.Total)
	}
	var split []string
	for _, tag := range slices.Sorted(maps.Keys(r.Summary.Tags)) {
		split = append(split, fmt.Sprintf("%d %s", r.Summary.Tags[tag].total(), cmp.Or(tag, "untagged")))
	}
	if _, untagged := r.Summary.Tags[""]; untagged {
		split = append(split[1:], split[0])
	}
	if len(split) > 0 {
		out.WriteString(" " + t.Style.Paint(diag.Dim, "("+diag.Printable(strings.Join(split, ", "))+")"))
	}
	if troubles := r.Summary.troubles(); troubles != "" {
		out.WriteString(t.Style.Paint(diag.Yellow, troubles))
	}
	out.WriteString("\n")
	for _, project := range slices.Sorted(maps.Keys(r.Summary.Projects)) {
		out.WriteString("  " + diag.Printable(project) + ": " + r.Summary.Projects[project].String() + "\n")
	}
	if len(r.Verdicts()) > 1 {
		for _, failed := range r.failures() {
			failure := failed.first.Error
			out.WriteString("  " + t.headline(interp.Failed, failed.title(), string(failure.Code)+" at "+failure.spelled()))
		}
	}
	t.print(out.String())
}
