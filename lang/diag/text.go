package diag

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Sort orders diagnostics by file and place.
func Sort(list []Diagnostic) {
	slices.SortStableFunc(list, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Source.Path, b.Source.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
}

// String gives the diagnostic on one line, as compilers do.
func (d Diagnostic) String() string {
	at := d.Source.Position(d.Span.Start)
	return fmt.Sprintf("%s:%d:%d: %s[%s]: %s", d.Source.Path, at.Line, at.Column, d.Severity, d.Code, d.WithoutSecrets().Message)
}

// WriteText writes diagnostics for people to read, each followed by an empty line.
func WriteText(w io.Writer, list []Diagnostic, style Style) error {
	var out strings.Builder
	for _, d := range list {
		writeText(&out, d.WithoutSecrets(), style)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func writeText(out *strings.Builder, d Diagnostic, style Style) {
	ink := Red
	if d.Severity == Warning {
		ink = Yellow
	}
	out.WriteString(style.Paint(ink, fmt.Sprintf("%s[%s]", d.Severity, d.Code)))
	out.WriteString(style.Paint(Bold, ": "+Printable(d.Message)) + "\n")
	out.WriteString(excerpt(d.Source, d.Span, style, ink, "^", ""))
	for _, related := range d.Related {
		out.WriteString(excerpt(cmp.Or(related.Source, d.Source), related.Span, style, Blue, "-", related.Message))
	}
	margin := strings.Repeat(" ", len(strconv.Itoa(d.Source.Line(d.Span.Start)))+2)
	note := func(label, text string) {
		lead := margin + style.Paint(Blue, "=") + " " + style.Paint(Bold, label+":") + " "
		for line := range strings.Lines(text) {
			out.WriteString(lead + Printable(strings.TrimRight(line, "\n")) + "\n")
			lead = margin + strings.Repeat(" ", len("= : ")+len(label))
		}
	}
	note("help", d.Advice)
	if d.Fix != nil {
		note("fix", head(d.Fix.Title, shownWithin))
	}
	out.WriteString("\n")
}

// Count gives a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Clip cuts a text after so many characters, and marks the cut.
func Clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
