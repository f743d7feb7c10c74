package syntax

import (
	"slices"
	"strings"
)

// This file cuts strings and JavaScript into their text and their holes.

// longestJSHole bounds the search for the end of a hole in JavaScript, where `{{` may be code.
const longestJSHole = 1000

// decode keeps the parts of a literal in the tree, and marks a string that has holes as a template.
func (r *rules) decode(token Token, typed *Terminal) *mistake {
	var parts []Part
	var flaw *mistake
	switch {
	case token.Kind == KindJS:
		parts, flaw = r.scriptParts(token)
	case token.Kind == KindString && (strings.ContainsAny(token.Text, `\{`) || strings.HasPrefix(token.Text, textQuotes)):
		parts, flaw = r.stringParts(token)
		if slices.ContainsFunc(parts, func(part Part) bool { return part.Hole != nil }) {
			typed.Type = TypeTemplate
		}
	default:
		return nil
	}
	r.tree.parts[token.Start] = parts
	return flaw
}

// stringParts undoes the escapes of a string and parses its holes.
func (r *rules) stringParts(token Token) ([]Part, *mistake) {
	raw, base := token.Text, token.Start
	start, end, indent := 1, len(raw)-1, 0
	if strings.HasPrefix(raw, textQuotes) {
		start, end, indent = textBody(raw)
	}
	var parts []Part
	var text strings.Builder
	flush := func(until int) {
		if text.Len() > 0 {
			parts = append(parts, Part{Span: span(base+start, base+until), Text: text.String()})
			text.Reset()
		}
	}
	literal := scanner{text: raw}
	for i := start; i < end; {
		switch {
		case isLineEnd(raw[i]):
			text.WriteByte('\n')
			i = skipIndent(raw, nextLine(raw, i), indent)
		case raw[i] == '\\':
			value, size := unescape(raw[i:end])
			if size == 0 {
				return nil, newMistake(codeBadEscape, span(base+i, base+i+3), "this `\\u{…}` names no character").
					advise(`Put a code point in hexadecimal between the braces, as in \u{1F600}, or write \\u for a backslash and a u.`)
			}
			text.WriteString(value)
			i += size
		case raw[i] == '{' && literal.holeOpens(i):
			flush(i)
			hole, _ := literal.hole(i, len(raw))
			if len(hole.tokens) == 0 {
				return nil, newMistake(codeMissingValue, span(base+i, base+hole.pos), "`{{}}` is empty: a value is due between the braces").
					advise(`To write the braces themselves, escape them: \{\{}}.`)
			}
			value, stopped := r.holeValue(hole, base)
			if stopped != nil {
				return nil, describeExpression(stopped, hole.tokens)
			}
			parts = append(parts, Part{Span: span(base+i, base+hole.pos), Hole: value})
			i, start = hole.pos, hole.pos
		default:
			text.WriteByte(raw[i])
			i++
		}
	}
	flush(end)
	return parts, nil
}

// textBody returns what a string of several lines means of its text: all but a blank first and last
// line, and the indentation that the other lines share. Blank lines count for none.
func textBody(raw string) (start, end, indent int) {
	start, end = len(textQuotes), len(raw)-len(textQuotes)
	firstBreak := lineEnd(raw, start)
	if firstBreak >= end {
		return start, end, 0
	}
	indent = len(raw)
	for at := firstBreak; at < end; at = lineEnd(raw, at) {
		lineBreak := at
		at = nextLine(raw, at)
		switch first := skipIndent(raw, at, len(raw)); {
		case first == end:
			end = lineBreak
		case !isLineEnd(raw[first]):
			indent = min(indent, first-at)
		}
	}
	if skipIndent(raw, start, len(raw)) == firstBreak {
		start = skipIndent(raw, nextLine(raw, firstBreak), indent)
	}
	return min(start, end), end, indent
}

// skipIndent passes over at most width spaces and tabs.
func skipIndent(text string, i, width int) int {
	for limit := i + width; i < limit && (byteAt(text, i) == ' ' || byteAt(text, i) == '\t'); {
		i++
	}
	return i
}

// holeValue parses the tokens of a hole in a literal that starts at base.
func (r *rules) holeValue(hole *scanner, base int) (*Expression, *stop) {
	for i := range hole.tokens {
		hole.tokens[i].Start += base
	}
	open, links := len(r.open), r.links
	value, stopped := r.matchExpression(hole.tokens)
	// Holes stand side by side, as the items of a list do.
	r.open = r.open[:open]
	r.innermost().mostLinks, r.links = max(r.innermost().mostLinks, r.links), links
	return value, stopped
}

// scriptParts cuts JavaScript at its holes. Braces that hold no expression of ours are JavaScript's own.
func (r *rules) scriptParts(token Token) ([]Part, *mistake) {
	raw, base := token.Text, token.Start
	tag := strings.IndexByte(raw, '`')
	fence := fenceAt(raw, tag)
	start, end := tag+fence, len(raw)-fence
	var parts []Part
	flush := func(until int) {
		if until > start {
			parts = append(parts, Part{Span: span(base+start, base+until), Text: raw[start:until]})
		}
	}
	literal := scanner{text: raw[:end]}
	// Each search may read far, so together they have a budget.
	budget := 4*len(raw) + 64*longestJSHole
	for i := start; i < end; i++ {
		if raw[i] != '{' || !literal.holeOpens(i) {
			continue
		}
		hole, _ := literal.hole(i, min(end, i+longestJSHole))
		budget -= hole.pos - i
		if budget < 0 {
			return nil, newMistake(codeTooDeep, span(base+i, base+i+2), "this JavaScript has too many `{{` that never close")
		}
		if hole.mistake != nil {
			continue
		}
		if value, stopped := r.holeValue(hole, base); stopped == nil {
			flush(i)
			parts = append(parts, Part{Span: span(base+i, base+hole.pos), Hole: value})
			start, i = hole.pos, hole.pos-1
		}
	}
	flush(end)
	return parts, nil
}
