package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"seq/lang/diag"
)

// Kind is the class of a token.
type Kind uint8

// The kinds of token. The zero Kind marks the end of a statement.
const (
	KindWord Kind = iota + 1
	KindNumber
	KindString
	KindJS
	KindRegex
	// KindPunct is an operator, a separator or a bracket, an object's braces among them.
	KindPunct
	// KindOpen and KindClose are the braces of a block.
	KindOpen
	KindClose
	KindComment
	// KindBad is text that the lexer has reported.
	KindBad
)

// Token is a word, literal or sign, as it is written.
type Token struct {
	Text  string
	Start int
	Kind  Kind
	// Prefix is set where an operand was due, which tells -1 from a - 1 and (a) from f(a).
	Prefix bool
	// Reserved is set on a reserved word, unless it is a field's name or a key.
	Reserved bool
}

// End returns the offset just past the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Span returns where the token is.
func (t Token) Span() diag.Span { return diag.Span{Start: t.Start, End: t.End()} }

// Is reports whether the token is the given word or sign.
func (t Token) Is(text string) bool {
	return t.Text == text && (t.Kind == KindWord || t.Kind == KindPunct)
}

// startsOperand reports whether an expression can begin with the token and none can go on with it.
func (t Token) startsOperand() bool {
	switch t.Kind {
	case KindWord:
		return !t.Reserved || !isOperatorWord(t.Text) || t.Text == "not"
	case KindNumber, KindString, KindJS, KindRegex, KindBad:
		return true
	}
	return t.Is("{")
}

// isReserved reports whether word cannot name a variable.
func isReserved(word string) bool {
	return isOperatorWord(word) || word == "true" || word == "false" || word == "null"
}

func isOperatorWord(word string) bool {
	switch word {
	case "and", "or", "not", "is", "of", "contains", "matches":
		return true
	}
	return false
}

// IsWord reports whether text is one word, so that it can be a key or follow a dot without quotes.
func IsWord(text string) bool { return text != "" && wordEnd(text, 0) == len(text) }

// IsName reports whether text can name a variable, or stand without quotes for a sequence, browser or tag.
func IsName(text string) bool { return IsWord(text) && !isReserved(text) }

// wordEnd returns the end of the word that starts at i, or i if none does.
func wordEnd(text string, i int) int {
	if r, _ := runeAt(text, i); !startsWord(r) {
		return i
	}
	end := i
	for i < len(text) {
		r, size := runeAt(text, i)
		i += size
		switch {
		case continuesWord(r):
			end = i
		case r != '-':
			return end
		}
	}
	return end
}

func runeAt(text string, i int) (rune, int) {
	switch {
	case i >= len(text):
		return 0, 0
	case text[i] < utf8.RuneSelf:
		return rune(text[i]), 1
	}
	return utf8.DecodeRuneInString(text[i:])
}

func startsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_' || r == '$'
	}
	return unicode.IsLetter(r)
}

// continuesWord admits marks and joiners, which Indic scripts and Persian need inside words.
func continuesWord(r rune) bool {
	if r < utf8.RuneSelf {
		return startsWord(r) || isDigit(byte(r))
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd) || r == '\u200c' || r == '\u200d'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// isBlank admits the no-break and invisible spaces that come with pasted text.
func isBlank(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || r == '\t' || r == '\f' || r == '\v'
	}
	return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\u2060' || r == '\u200e' || r == '\u200f'
}

// blankEnd returns the first offset from i on that is not white space within the line.
func blankEnd(text string, i int) int {
	for {
		r, size := runeAt(text, i)
		if !isBlank(r) {
			return i
		}
		i += size
	}
}

func lineEnd(text string, i int) int {
	for i < len(text) && !isLineEnd(text[i]) {
		i++
	}
	return i
}

// nextLine returns the start of the line after the line end at i.
func nextLine(text string, i int) int {
	if strings.HasPrefix(text[i:], "\r\n") {
		return i + 2
	}
	return min(i+1, len(text))
}

// indentOf measures the white space that starts the line at i.
func indentOf(text string, i int) int {
	lead := text[i:blankEnd(text, i)]
	return utf8.RuneCountInString(lead) + 3*strings.Count(lead, "\t")
}

func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func span(start, end int) diag.Span { return diag.Span{Start: start, End: end} }

// TrimBlanks returns a comment without the white space at its end, which is no part of it.
func TrimBlanks(comment string) string { return strings.TrimRightFunc(comment, isBlank) }
