package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Style says how text for a terminal looks.
type Style struct{ Color bool }

// Ink is a colour or a weight, as its ANSI code.
type Ink string

// The inks.
const (
	Bold   Ink = "1"
	Dim    Ink = "2"
	Red    Ink = "1;31"
	Green  Ink = "1;32"
	Yellow Ink = "1;33"
	Blue   Ink = "1;34"
)

// Paint returns text in the ink, or as it is if the style has no colour.
func (s Style) Paint(ink Ink, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + string(ink) + "m" + text + "\x1b[0m"
}

// A long line is cut to this many bytes before the span, of it, and after it.
const (
	shownBefore = 80
	shownWithin = 120
	shownAfter  = 60
)

// Excerpt shows where a span is: the file and position, the source line, and carets under the span.
// Secrets are masked.
func Excerpt(source *Source, span Span, style Style) string {
	return excerpt(source, span, style, Red, "^", "")
}

func excerpt(source *Source, span Span, style Style, ink Ink, marker, label string) string {
	at := source.Position(span.Start)
	number := strconv.Itoa(at.Line)
	margin := strings.Repeat(" ", len(number)+1)
	place := fmt.Sprintf("%s%s %s:%d:%d\n", margin, style.Paint(Blue, "-->"), Printable(source.Path), at.Line, at.Column)
	if source.Text == "" {
		return place
	}
	line := source.LineSpan(at.Line)
	span = source.widen(span)
	start := min(max(span.Start, line.Start), line.End)
	end := min(max(span.End, start), line.End)
	before := Printable(tail(source.Shown(Span{line.Start, start}), shownBefore))
	within := Printable(head(source.Shown(Span{start, end}), shownWithin))
	after := Printable(head(source.Shown(Span{end, line.End}), shownAfter))
	marks := strings.TrimSpace(strings.Repeat(marker, max(1, columns(within))) + " " + Printable(label))
	bar := style.Paint(Blue, "|")
	return place +
		margin + " " + bar + "\n" +
		strings.TrimRight(" "+style.Paint(Blue, number)+" "+bar+" "+before+within+after, " ") + "\n" +
		margin + " " + bar + " " + strings.Repeat(" ", columns(before)) + style.Paint(ink, marks) + "\n"
}

func head(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size] + "…"
}

func tail(text string, size int) string {
	start := len(text) - size
	if start <= 0 {
		return text
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return "…" + text[start:]
}

// Printable makes text safe for one line of a terminal: tabs become spaces, and characters that
// would move the cursor, change colours or reorder the line become visible signs.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		const controlPictures = '␀'
		switch {
		case r < ' ':
			return controlPictures + r
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// columns returns how many cells of a terminal a printable text takes.
func columns(text string) int {
	total := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		default:
			total++
		}
	}
	return total
}

// Quote returns a word between backticks, as messages show it, cut short if it is long.
func Quote(word string) string { return "`" + head(word, 80) + "`" }
