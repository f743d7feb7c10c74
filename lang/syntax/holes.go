package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// longestJSHole bounds the search for the end of a hole in JavaScript, where `{{` may be code.
const longestJSHole = 1000

// stringValue undoes the escapes of a string token and parses its holes.
func (p *exprParser) stringValue(token *lexer.Token) *String {
	raw, base := token.Value, token.Pos.Offset
	result := &String{Node: Node{spanOf(token)}}
	if inside := raw[1 : len(raw)-1]; !strings.Contains(inside, `\`) && !strings.Contains(inside, "{{") {
		result.Text = inside
		return result
	}
	var text strings.Builder
	literal, start := scanner{text: raw}, 1
	flush := func(end int) {
		if text.Len() > 0 {
			result.Parts = append(result.Parts, Part{Span: span(base+start, base+end), Text: text.String()})
			text.Reset()
		}
	}
	for i := 1; i < len(raw)-1 && p.err == nil; {
		switch {
		case raw[i] == '\\':
			value, size := unescape(raw[i:])
			if size == 0 {
				p.fail(newMistake(codeBadEscape, span(base+i, base+i+3), "this `\\u{…}` names no character").
					advise(`Put a code point in hexadecimal between the braces, as in \u{1F600}, or write \\u for a backslash and a u.`))
			}
			text.WriteString(value)
			i += size
		case raw[i] == '{' && literal.holeOpens(i):
			flush(i)
			hole, _ := literal.hole(i, len(raw))
			result.Parts = append(result.Parts, Part{Span: span(base+i, base+hole.pos), Hole: p.holeValue(hole, base, i)})
			i, start = hole.pos, hole.pos
		default:
			text.WriteByte(raw[i])
			i++
		}
	}
	if result.Parts == nil {
		result.Text = text.String()
	} else {
		flush(len(raw) - 1)
	}
	return result
}

// holeValue parses the tokens of a hole that opens at start in a literal that starts at base.
func (p *exprParser) holeValue(hole *scanner, base, start int) Expr {
	if len(hole.tokens) == 0 {
		p.fail(newMistake(CodeMissingValue, span(base+start, base+hole.pos), "`{{}}` is empty: a value is due between the braces").
			advise(`To write the braces themselves, escape them: \{\{}}.`))
		return nil
	}
	for i := range hole.tokens {
		hole.tokens[i].Start += base
	}
	var tokens window
	inner := *p
	inner.lex = tokens.show(hole.tokens)
	value := inner.whole()
	p.links = inner.links
	if inner.err != nil {
		p.fail(describe(inner.err, hole.tokens))
	}
	return value
}

// jsValue cuts JavaScript at its holes. Braces that hold no expression of ours are JavaScript's own.
func (p *exprParser) jsValue(token *lexer.Token) *JS {
	raw, base := token.Value, token.Pos.Offset
	fence := fenceAt(raw, 2)
	start, end := 2+fence, len(raw)-fence
	result := &JS{Node: Node{spanOf(token)}, Code: span(base+start, base+end)}
	code := func(until int) {
		if until > start {
			result.Parts = append(result.Parts, Part{Span: span(base+start, base+until), Text: raw[start:until]})
		}
	}
	literal := scanner{text: raw[:end]}
	// Each search may read far, so together they have a budget.
	budget := 4*len(raw) + 64*longestJSHole
	for i := start; i < end && p.err == nil; i++ {
		if raw[i] != '{' || !literal.holeOpens(i) {
			continue
		}
		hole, _ := literal.hole(i, min(end, i+longestJSHole))
		if budget -= hole.pos - i; budget < 0 {
			p.fail(newMistake(codeTooDeep, span(base+i, base+i+2), "this JavaScript has too many `{{` that never close"))
		}
		if hole.mistake != nil {
			continue
		}
		trial := *p
		if value := trial.holeValue(hole, base, i); trial.err == nil {
			code(i)
			result.Parts = append(result.Parts, Part{Span: span(base+i, base+hole.pos), Hole: value})
			start, i = hole.pos, hole.pos-1
		}
	}
	code(end)
	return result
}
