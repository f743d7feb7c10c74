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
	if t.redraw = nil; len(t.running) > 0 {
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
	out.WriteString(text)
	shown := t.running[:min(len(t.running), mostLines)]
	if t.drawn = len(shown); t.drawn > 0 {
		// With wrapping off, each line takes one row whatever the width of its characters.
		out.WriteString("\x1b[?7l")
		spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		for _, p := range shown {
			frame := spinner[int(time.Since(p.began)/redrawEvery)%len(spinner)]
			step := []rune(diag.Printable(p.step))
			out.WriteString(t.Style.Paint(diag.Blue, string(frame)) + " " + diag.Printable(p.title) + "  " + t.Style.Paint(diag.Dim, string(step[:min(len(step), t.Width)])) + "\n")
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

// Ended prints a sequence's verdict, and all that explains it.
func (t *Terminal) Ended(s *Sequence, given bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	details, title, aside := s.Notes(t.Style), s.Title, s.File+"  "+duration(s.DurationMs)
	switch {
	case given && details == "":
		return
	case given:
		title = "given " + title
	case s.Flaky:
		aside += "  flaky"
	case s.Status == interp.Skipped || s.Status == interp.Cancelled:
		aside = s.File + "  " + strings.TrimSuffix(string(s.Status)+": "+s.SkipReason, ": ")
	}
	if !given {
		t.done++
	}
	if t.Verbose {
		details = t.stepList(s) + details
	}
	if t.Timings && len(s.Steps) > 0 {
		details += timings(s, t.Style)
	}
	if s.Status == interp.Failed && s.Error != nil && !given {
		details = "\n" + s.Error.Describe(t.Style) + details + "\n"
	}
	lines := t.symbol(s.Status) + " " + diag.Printable(title) + "  " + t.Style.Paint(diag.Dim, diag.Printable(aside)) + "\n" + indent(details, "    ")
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
		out.WriteString(margin + t.symbol(step.Status) + " " + diag.Printable(step.Text) + "  " + t.Style.Paint(diag.Dim, duration(step.DurationMs)) + "\n")
		if shown := []rune(value.Text(step.Value.V)); step.Value.V != nil {
			out.WriteString(margin + "  " + t.Style.Paint(diag.Dim, "= "+Printable(string(shown[:min(len(shown), longestValue)]), margin+"    ")) + "\n")
		}
	}
	return out.String()
}

// Summary prints the counts, their split by tag, and where to look for each failure.
func (t *Terminal) Summary(r *Report) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ink := diag.Green
	if r.Summary.Failed+r.Summary.Cancelled > 0 {
		ink = diag.Red
	}
	var out strings.Builder
	out.WriteString("\n" + t.Style.Paint(ink, r.Summary.String()) + " in " + duration(r.DurationMs))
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
	out.WriteString("\n")
	for _, s := range r.Sequences {
		if s.Status == interp.Failed && s.Error != nil && len(r.Sequences) > 1 {
			out.WriteString("  " + t.symbol(s.Status) + " " + diag.Printable(s.Title) + "  " + t.Style.Paint(diag.Dim, diag.Printable(string(s.Error.Code)+" at "+s.Error.spelled())) + "\n")
		}
	}
	t.print(out.String())
}

func (c Counts) String() string {
	text := fmt.Sprintf("%d passed", c.Passed)
	if c.Flaky > 0 {
		text += fmt.Sprintf(" (%d flaky)", c.Flaky)
	}
	text += fmt.Sprintf(", %d failed", c.Failed)
	if c.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", c.Skipped)
	}
	if c.Cancelled > 0 {
		text += fmt.Sprintf(", %d cancelled", c.Cancelled)
	}
	return text
}
