package devharness

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// maxDepth allows for blocks as deep as those of a .seq file, at three levels each, and for values in them.
const maxDepth = 5 * syntax.MaxNesting

// decoder reads JSON text into Literals, Lists and Objects that know their place.
// encoding/json gives no positions, and accepts a key twice.
type decoder struct {
	src   *diag.Source
	text  string
	pos   int
	open  []int
	fault *diag.Diagnostic
}

// decode returns the value of a source, or its first mistake.
func decode(src *diag.Source) (ir.Expr, *diag.Diagnostic) {
	d := &decoder{src: src, text: src.Text}
	value := d.value()
	if d.skipSpace(); d.fault == nil && d.pos < len(d.text) {
		d.unexpected("the end of the file")
	}
	return value, d.fault
}

func (d *decoder) fail(start, end int, format string, args ...any) *diag.Diagnostic {
	found := &diag.Diagnostic{Source: d.src, Span: diag.Span{Start: start, End: end}, Severity: diag.Error, Code: CodeSyntax, Message: fmt.Sprintf(format, args...)}
	if d.fault == nil {
		d.fault = found
	}
	return found
}

func (d *decoder) skipSpace() {
	d.pos = len(d.text) - len(strings.TrimLeft(d.text[d.pos:], " \t\r\n"))
}

// peek returns the next byte that is not white space, or 0 at the end.
func (d *decoder) peek() byte {
	if d.skipSpace(); d.pos == len(d.text) {
		return 0
	}
	return d.text[d.pos]
}

func (d *decoder) word() string {
	rest := d.text[d.pos:]
	if end := strings.IndexAny(rest, " \t\r\n,:[]{}\""); end >= 0 {
		return rest[:max(end, 1)]
	}
	return rest
}

func (d *decoder) unexpected(due string) {
	word := d.word()
	switch {
	case word == "" && len(d.open) == 0:
		d.fail(d.pos, d.pos, "the file is empty: a JSON object is due")
	case word == "":
		open := d.open[len(d.open)-1]
		d.fail(open, open+1, "the file is cut off: this `%c` is never closed", d.text[open])
	case strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*"):
		d.fail(d.pos, d.pos+2, "JSON has no comments; a step takes a `comment` key")
	case strings.HasPrefix(word, "'"):
		d.fail(d.pos, d.pos+len(word), "JSON's strings take double quotes, not the single ones of %s", diag.Quote(word))
	default:
		d.fail(d.pos, d.pos+len(word), "%s stands where %s is due", diag.Quote(word), due)
	}
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`)
})

func (d *decoder) value() ir.Expr {
	switch d.peek() {
	case '{':
		return d.object()
	case '[':
		list := &ir.List{}
		list.Span = d.items(']', func() { list.Items = append(list.Items, d.value()) })
		return list
	case '"':
		name := d.quoted()
		return &ir.Literal{At: ir.At{Span: name.Span}, Value: name.Text}
	}
	word := d.word()
	result := &ir.Literal{At: ir.At{Span: diag.Span{Start: d.pos, End: d.pos + len(word)}}}
	switch {
	case word == "true" || word == "false":
		result.Value = word == "true"
	case numberPattern().MatchString(word):
		n, err := strconv.ParseFloat(word, 64)
		if result.Value = n; err != nil {
			d.fail(d.pos, d.pos+len(word), "the number %s is too large", diag.Quote(word))
		}
	case word != "null":
		d.unexpected("a value")
	}
	d.pos += len(word)
	return result
}

// items reads from an opening bracket to its closer, and returns the span of both.
func (d *decoder) items(closer byte, item func()) diag.Span {
	start := d.pos
	d.open = append(d.open, start)
	if d.pos++; len(d.open) > maxDepth {
		d.fail(start, d.pos, "brackets nest more than %d deep here", maxDepth)
	}
	for more := d.peek() != closer; more && d.fault == nil; {
		item()
		if more = d.peek() == ','; !more {
			break
		}
		comma := d.pos
		if d.pos++; d.peek() == closer {
			found := d.fail(comma, comma+1, "JSON allows no trailing comma before `%c`", closer)
			found.Fix = diag.Replace(found.Span, "")
			found.Fix.Title = "Remove the comma"
		}
	}
	if d.peek() == closer {
		d.pos++
	} else {
		d.unexpected(fmt.Sprintf("`,` or `%c`", closer))
	}
	d.open = d.open[:len(d.open)-1]
	return diag.Span{Start: start, End: d.pos}
}

func (d *decoder) object() *ir.Object {
	result, seen := &ir.Object{}, map[string]diag.Span{}
	result.Span = d.items('}', func() {
		if d.peek() != '"' {
			d.unexpected("a key in double quotes")
			return
		}
		key := d.quoted()
		if first, twice := seen[key.Text]; twice {
			found := d.fail(key.Span.Start, key.Span.End, "duplicate key %s: one of its values would be lost", diag.Quote(key.Text))
			found.Related = []diag.Related{{Source: d.src, Span: first, Message: "it is first given here"}}
		}
		if seen[key.Text] = key.Span; d.peek() != ':' {
			d.unexpected("`:`")
			return
		}
		d.pos++
		result.Fields = append(result.Fields, ir.Arg{Name: key, Value: d.value()})
	})
	return result
}

func (d *decoder) quoted() ir.Name {
	start := d.pos
	var text strings.Builder
	for d.pos++; d.fault == nil; {
		r, size := stringRune(d.text[d.pos:])
		switch {
		case d.pos == len(d.text) || d.text[d.pos:] == `\`:
			d.fail(start, d.pos, "the file is cut off: this string is never closed")
		case d.text[d.pos] == '"':
			d.pos++
			return ir.Name{Text: text.String(), Span: diag.Span{Start: start, End: d.pos}}
		case d.text[d.pos] == '\n' || d.text[d.pos] == '\r':
			d.fail(start, d.pos, "this string is not closed on its line; a line break in it is written `\\n`")
		case d.text[d.pos] < ' ':
			d.fail(d.pos, d.pos+1, "a control character in a string is written `\\u%04x`", r)
		case size == 0:
			d.fail(d.pos, d.pos+2, "this escape names no whole character; a backslash itself is written `\\\\`")
		default:
			text.WriteRune(r)
			d.pos += size
		}
	}
	return ir.Name{}
}

// stringRune reads one character of a JSON string. The size is 0 for a bad escape.
func stringRune(text string) (r rune, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return utf8.DecodeRuneInString(text)
	}
	if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2
	}
	first, ok := codeUnit(text)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(first) {
		return first, 6
	}
	second, _ := codeUnit(text[6:])
	if r = utf16.DecodeRune(first, second); r == utf8.RuneError {
		return 0, 0
	}
	return r, 12
}

func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}

// placer finds the source of a stretch of a string's value.
type placer struct {
	whole diag.Span
	// offsets holds the source offset of each byte of the value; nil if the string has no escapes.
	offsets []int
}

func newPlacer(src *diag.Source, whole diag.Span) placer {
	p, raw := placer{whole: whole}, src.Slice(whole)
	if !strings.Contains(raw, `\`) {
		return p
	}
	for i := 1; i < len(raw); {
		r, size := stringRune(raw[i:])
		for range utf8.RuneLen(r) {
			p.offsets = append(p.offsets, whole.Start+i)
		}
		i += max(size, 1)
	}
	return p
}

func (p placer) span(start, end int) diag.Span {
	switch {
	case p.offsets == nil && p.whole.Start+end < p.whole.End:
		return diag.Span{Start: p.whole.Start + 1 + start, End: p.whole.Start + 1 + end}
	case start <= end && end < len(p.offsets):
		return diag.Span{Start: p.offsets[start], End: p.offsets[end]}
	}
	return p.whole
}
