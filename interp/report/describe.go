package report

import (
	"fmt"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/lang/diag"
)

func (p Place) spelled() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Printable makes a text from a page safe for a terminal, and indents its further lines.
func Printable(text, indent string) string {
	return diag.EscapeCommands(diag.PrintableLines(text, indent))
}

// Describe says what failed, shows the line and how the run got there, what was found, and what to do.
func (f *Failure) Describe(style diag.Style) string {
	var out strings.Builder
	out.WriteString(style.Paint(diag.Red, string(f.Code)) + style.Paint(diag.Bold, ": "+Printable(f.Message, "  ")) + "\n")
	if f.Line > 0 {
		out.WriteString(f.excerpt(style))
	}
	note := func(label string, texts ...string) {
		indent := strings.Repeat(" ", len(label)+4)
		texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
		if len(texts) > 0 {
			out.WriteString("  " + style.Paint(diag.Blue, label+":") + " " + Printable(strings.Join(texts, "\n"), indent) + "\n")
		}
	}
	var calls []string
	for _, call := range f.Calls {
		calls = append(calls, call.spelled()+"  "+call.Text)
	}
	if most := 12; len(calls) > most {
		calls = append(calls[:most], fmt.Sprintf("and %d more", len(calls)-most))
	}
	note("called from", calls...)
	switch f.Code {
	case fault.NotFound, fault.AssertFailed:
		note("nearest", f.Found...)
	case fault.Ambiguous:
		note("matches", f.Found...)
	default:
		note("found", f.Found...)
	}
	if f.MayHaveActed {
		note("note", "The step may have taken effect.")
	}
	note("note", f.Notes...)
	note("next", f.Next)
	note("page", f.URL)
	note("screenshot", f.Screenshot)
	return out.String()
}

// excerpt draws the masked line, which a record keeps in place of its file.
func (f *Failure) excerpt(style diag.Style) string {
	above, line := strings.Repeat("\n", min(max(f.Line-1, 0), 1<<24)), []rune(f.Source)
	offset := func(characters int) int { return len(above) + len(string(line[:min(max(characters, 0), len(line))])) }
	span := diag.Span{Start: offset(f.Mark[0]), End: offset(f.Mark[1])}
	return diag.Excerpt(diag.NewSource(f.File, above+f.Source), span, style)
}

// brief says what failed and where, without the excerpt.
func (f *Failure) brief(style diag.Style) string {
	return string(f.Code) + ": " + Printable(f.Message, "  ") + " " + f.aside(style) + "\n"
}

func (p Place) aside(style diag.Style) string {
	return style.Paint(diag.Dim, "("+diag.Printable(p.spelled())+")")
}

// label is the title, with the kind of a setup.
func (s *Sequence) label() string { return strings.TrimPrefix(s.Setup+" "+s.Title, " ") }

// DescribeFailures describes what has failed a run, with each soft failure beside it.
func (a *Attempt) DescribeFailures(style diag.Style) string {
	if a.Error == nil {
		return ""
	}
	text := a.Error.Describe(style)
	for _, soft := range a.SoftErrors {
		text += style.Paint(diag.Red, "soft failure:") + "\n" + indent(soft.Describe(style), "  ")
	}
	return text
}

// describeUnproved gives one line for all the input that was sent without proof, of which an imported test has much.
func (s *Sequence) describeUnproved(style diag.Style) string {
	var texts []string
	for _, step := range s.allSteps() {
		if step.Unproved {
			texts = append(texts, step.Text)
		}
	}
	if len(texts) == 0 {
		return ""
	}
	line := style.Paint(diag.Dim, "unproved: ") + diag.Printable(texts[0])
	if len(texts) > 1 {
		line += fmt.Sprintf(" (and %d more)", len(texts)-1)
	}
	return line + "\n"
}

// Notes lists what a sequence has to say beside its verdict: logs, caught errors,
// warnings, a known failure, earlier attempts and a failed teardown.
func (s *Sequence) Notes(style diag.Style) string {
	var out strings.Builder
	out.WriteString(s.describeUnproved(style))
	for _, step := range s.allSteps() {
		if step.Caught != nil {
			out.WriteString(style.Paint(diag.Dim, "caught: ") + step.Caught.brief(style))
		}
		for _, line := range step.Logs {
			out.WriteString(style.Paint(diag.Dim, "log: ") + Printable(line, "     ") + "\n")
		}
		for _, file := range step.Files {
			out.WriteString(style.Paint(diag.Dim, file.Label+": ") + diag.Printable(nearby(file.Path)) + "\n")
		}
	}
	for _, warning := range s.Warnings {
		out.WriteString(style.Paint(diag.Yellow, "warning: ") + Printable(warning.Message, "  ") + " " + warning.aside(style) + "\n")
	}
	if s.KnownError != nil {
		out.WriteString(style.Paint(diag.Yellow, "known failure: ") + Printable(s.Fails, "  ") + "\n" + indent(s.KnownError.brief(style), "  "))
	}
	for i, attempt := range s.Attempts {
		if attempt.Error != nil {
			out.WriteString(style.Paint(diag.Yellow, fmt.Sprintf("attempt %d failed:", i+1)) + "\n")
			out.WriteString(indent(attempt.DescribeFailures(style), "  "))
		}
	}
	for _, failure := range s.teardownErrors() {
		out.WriteString(style.Paint(diag.Yellow, "teardown failed:") + "\n" + indent(failure.Describe(style), "  "))
	}
	return out.String()
}

// teardownErrors leaves out the one by which a required teardown has failed the run, which is told as the run's.
func (a *Attempt) teardownErrors() []*Failure {
	if a.Teardown == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.Teardown.Errors), func(f *Failure) bool {
		return a.Error != nil && f.Place == a.Error.Place && f.Message == a.Error.Message
	})
}

func (a *Attempt) allSteps() []Step {
	if a.Teardown == nil {
		return a.Steps
	}
	return slices.Concat(a.Steps, a.Teardown.Steps)
}

func indent(text, by string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(by + line)
	}
	return out.String()
}

func duration(ms float64) string {
	switch {
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	case ms < 120_000:
		return fmt.Sprintf("%.1f s", ms/1000)
	}
	return fmt.Sprintf("%d min %d s", int(ms/60_000), int(ms/1000)%60)
}
