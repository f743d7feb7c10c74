package ir

import (
	"strings"
	"unicode/utf8"
)

// lineWidth is the column past which lists are broken over lines.
const lineWidth = 100

type layout int

const (
	// free lets each list choose between one line and several.
	free layout = iota
	// trial writes on one line, and gives up at lineWidth.
	trial
	// oneLine writes on one line, however long.
	oneLine
)

// writer lays out text as the formatter would: a line is indented one more than the line that its
// innermost open bracket is on, or, outside brackets, one more than its statement.
type writer struct {
	out    []byte
	layout layout
	// indent is that of a line that starts now, and lineIndent that of the line being written.
	indent, lineIndent int
	column             int
	overflow           bool
}

func (w *writer) write(text string) {
	if w.column == 0 && text != "" {
		w.out = append(w.out, strings.Repeat("  ", w.indent)...)
		w.column, w.lineIndent = 2*w.indent, w.indent
	}
	w.out = append(w.out, text...)
	first, _, several := strings.Cut(text, "\n")
	w.column += utf8.RuneCountInString(first)
	if w.layout == trial && w.column > lineWidth {
		w.overflow = true
	}
	if several {
		w.column = utf8.RuneCountInString(text[strings.LastIndexByte(text, '\n'):])
	}
}

func (w *writer) newline() {
	w.out = append(w.out, '\n')
	w.column = 0
}

// statement writes a header, whose further lines are indented once.
func (w *writer) statement(write func()) {
	w.indent++
	write()
	w.indent--
}

// fits writes on one line. If that is too long, it takes the text back and reports false.
func (w *writer) fits(write func()) bool {
	if w.layout != free {
		write()
		return true
	}
	before := *w
	w.layout = trial
	write()
	if w.overflow {
		before.out = w.out[:len(before.out)]
		*w = before
		return false
	}
	w.layout = free
	return true
}

// unbroken writes on one line, however long.
func (w *writer) unbroken(write func()) {
	if w.layout != free {
		write()
		return
	}
	w.layout = oneLine
	write()
	w.layout = free
}

// bracketed writes count items between brackets: on one line, or each on its own.
func (w *writer) bracketed(open, closer string, count int, item func(i int)) {
	if count == 0 {
		w.write(open + closer)
		return
	}
	if w.fits(func() {
		w.write(open)
		for i := 0; i < count && !w.overflow; i++ {
			if i > 0 {
				w.write(", ")
			}
			item(i)
		}
		w.write(closer)
	}) {
		return
	}
	w.write(open)
	outer, opener := w.indent, w.lineIndent
	w.indent = opener + 1
	for i := range count {
		if i > 0 {
			w.write(",")
		}
		w.newline()
		item(i)
	}
	w.indent = opener
	w.newline()
	w.write(closer)
	w.indent = outer
}

// inside writes between brackets that stay on the lines of their content.
func (w *writer) inside(open, closer string, write func()) {
	w.write(open)
	outer := w.indent
	w.indent = w.lineIndent + 1
	write()
	w.indent = outer
	w.write(closer)
}
