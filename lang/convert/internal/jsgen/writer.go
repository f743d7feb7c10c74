package jsgen

import (
	"slices"
	"strings"
)

// Writer collects indented lines.
type Writer struct {
	lines []string
	depth int
}

// Line writes the pieces as one statement. Line breaks inside them are indented too.
func (w *Writer) Line(pieces ...string) {
	for line := range strings.SplitSeq(strings.Join(pieces, ""), "\n") {
		w.lines = append(w.lines, strings.Repeat("  ", w.depth)+line)
	}
}

// Blank writes an empty line, unless there is one already or a block has just opened.
func (w *Writer) Blank() {
	if n := len(w.lines); n > 0 && w.lines[n-1] != "" && !strings.HasSuffix(w.lines[n-1], "{") {
		w.lines = append(w.lines, "")
	}
}

// Block writes head, what body writes one level deeper, and tail unless it is empty.
func (w *Writer) Block(head string, body func(), tail string) {
	w.Line(head)
	w.depth++
	body()
	w.depth--
	if last := len(w.lines) - 1; w.lines[last] == "" {
		w.lines = w.lines[:last]
	}
	if tail != "" {
		w.Line(tail)
	}
}

// Comment writes a text as line comments.
func (w *Writer) Comment(text string) {
	if text == "" {
		return
	}
	for _, line := range Lines(text) {
		w.Line(strings.TrimRight("// "+line, " "))
	}
}

// DefaultImport goes before the name that an import gives to a module's default export.
const DefaultImport = "default as "

// Import writes an import of the names, sorted and each once, if there are any.
func (w *Writer) Import(names []string, from string) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) == 0 {
		return
	}
	if whole, isDefault := strings.CutPrefix(names[0], DefaultImport); isDefault && len(names) == 1 {
		w.Line("import ", whole, " from ", String(from).Text, ";")
		return
	}
	list := " " + strings.Join(names, ", ") + " "
	if len(list) > lineWidth {
		list = "\n  " + strings.Join(names, ",\n  ") + ",\n"
	}
	w.Line("import {", list, "} from ", String(from).Text, ";")
}

// Statement writes an expression as a statement.
func (w *Writer) Statement(code Code) { w.Line(code.Text, ";") }

// remark puts a comment at the end of the last line.
func (w *Writer) remark(text string) {
	w.lines[len(w.lines)-1] += " // " + strings.Join(Lines(text), " ")
}

// Lines cuts a text at everything that ends a line in JavaScript.
func Lines(text string) []string {
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", rawNewline, "")
	return strings.Split(breaks.Replace(text), "\n")
}

// String gives what has been written, ending in one line break.
func (w *Writer) String() string {
	return strings.ReplaceAll(strings.TrimRight(strings.Join(w.lines, "\n"), "\n"), rawNewline, "\n") + "\n"
}
