package syntax

import (
	"strings"
	"unicode/utf8"

	"seq/lang/diag"
)

// Caret says what is being typed at an offset. It is found from tokens alone, so the line need not parse.
type Caret struct {
	// Word is the word that the offset touches, which may be empty; in a string, all of the string's text.
	Word diag.Span
	// Before holds the tokens that lead up to Word, or to its string, in the same statement or hole.
	Before []Token
	// Start is where the statement starts, and Depth how many blocks are open there.
	Start, Depth int
	// Quote is the quote of the string that the offset is in, or 0.
	Quote byte
	// InHole is set between {{ and }}.
	InHole bool
	// Inert is set in a comment, a number, a regex or JavaScript, where no word of the language can follow.
	Inert bool
}

// CaretAt describes the place at offset in text.
func CaretAt(text string, offset int) Caret {
	word := wordAround(text, min(max(offset, 0), len(text)))
	// A letter stands in for the word, so that the lexer sees a token there even before one is typed.
	s := scanner{text: text[:word.Start] + "x" + text[word.End:], indent: indentOf(text, 0)}
	caret := Caret{Word: word, Inert: true}
	for s.gap(); s.pos <= word.Start; s.gap() {
		if s.text[s.pos] == '}' {
			caret.Depth = max(caret.Depth-1, 0)
			s.pos++
			continue
		}
		if s.indent == 0 && s.atSequence() {
			caret.Depth = 0
		}
		caret.Start = s.pos
		s.statement(1, false)
		if s.last().End() > word.Start {
			caret.locate(text, s.tokens)
			break
		}
		if s.last().Kind == KindOpen {
			caret.Depth++
		}
	}
	return caret
}

func wordAround(text string, offset int) diag.Span {
	start := offset
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !continuesWord(r) && r != '-' {
			break
		}
		start -= size
	}
	for start < offset && (text[start] == '-' || isDigit(text[start])) {
		start++
	}
	return span(start, max(wordEnd(text, start), offset))
}

// locate finds the caret among the tokens of its statement or hole.
func (c *Caret) locate(text string, tokens []Token) {
	at := 0
	for at < len(tokens)-1 && tokens[at].End() <= c.Word.Start {
		at++
	}
	c.Before = tokens[:at]
	switch token := tokens[at]; {
	case token.Start > c.Word.Start:
	case token.Kind == KindWord:
		c.Inert = token.Start != c.Word.Start
	case isQuote(token.Text[0]) && !strings.HasPrefix(token.Text, textQuotes):
		c.inString(text, token)
	case isQuote(token.Text[0]) || isScriptTag(token.Text[:wordEnd(token.Text, 0)]):
		line := text[token.Start:c.Word.Start]
		line = line[strings.LastIndexAny(line, "\r\n")+1:]
		if open := strings.LastIndex(line, "{{"); open >= 0 && !strings.Contains(line[open:], "}}") {
			c.inHole(text, c.Word.Start-len(line)+open)
		}
	}
}

func (c *Caret) inString(text string, token Token) {
	s := scanner{text: text[:c.Word.Start]}
	for i := token.Start + 1; i < len(s.text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == '{' && s.holeOpens(i) {
			hole, closed := s.hole(i, len(s.text))
			if !closed {
				c.inHole(text, i)
				return
			}
			i = hole.pos - 1
		}
	}
	c.Inert, c.Quote, c.Word.Start = false, token.Text[0], token.Start+1
	if rest := text[c.Word.End:lineEnd(text, c.Word.End)]; token.Kind == KindString {
		c.Word.End += max(strings.IndexByte(rest, c.Quote), 0)
	}
}

// inHole goes on in the hole that opens at open.
func (c *Caret) inHole(text string, open int) {
	if strings.Count(text[open:c.Word.Start], "{{") > MaxNesting {
		return
	}
	s := scanner{text: text[:c.Word.Start] + "x", pos: open + 2, due: true}
	for s.pos = blankEnd(s.text, s.pos); s.pos < len(s.text); s.pos = blankEnd(s.text, s.pos) {
		s.scan()
	}
	c.InHole = true
	c.locate(text, s.tokens)
}
