package syntax

import (
	"strings"

	"seq/lang/diag"
)

// scanner cuts text into tokens. It never fails: it notes a statement's first mistake and reads on,
// giving a habit from another language the token that was meant.
//
// What `{`, `/` and `-` mean depends on whether an operand is due. That follows from the token
// before: an operand is due after a sign, after a statement's verb, and after a word that itself
// follows an operand, as `in`, `where` and `max` do.
type scanner struct {
	text string
	pos  int
	// indent is that of the line that pos is on.
	indent int
	// holes counts the interpolations that this scanner is inside.
	holes int

	comments []Comment
	// minorMistakes are mistakes that leave their statement whole, such as a semicolon after it.
	minorMistakes []*mistake
	inConflict    bool

	tokens   []Token
	brackets []Token
	mistake  *mistake
	// verbEnd counts the tokens of the statement's verb, which has three in storage.get.
	verbEnd int
	due     bool
}

// begin forgets the last statement. verbEnd is 0 for text that is an expression alone.
func (s *scanner) begin(verbEnd int) {
	s.tokens, s.brackets, s.mistake = s.tokens[:0], s.brackets[:0], nil
	s.verbEnd, s.due = verbEnd, true
}

func (s *scanner) note(m *mistake) {
	switch first := s.mistake; {
	case first == nil:
		s.mistake = m
	case first.code == m.code && first.fix != nil && m.fix != nil && len(first.fix.Edits) < maxDiagnostics:
		first.fix.Edits = append(first.fix.Edits, m.fix.Edits...)
	}
}

// token returns the statement's token at i, or the zero Token.
func (s *scanner) token(i int) Token { return tokenAt(s.tokens, i) }

func (s *scanner) last() Token { return s.token(len(s.tokens) - 1) }

func tokenAt(tokens []Token, i int) Token {
	if i < 0 || i >= len(tokens) {
		return Token{}
	}
	return tokens[i]
}

// emit adds the token that runs from pos to end.
func (s *scanner) emit(kind Kind, end int) {
	s.tokens = append(s.tokens, Token{Kind: kind, Text: s.text[s.pos:end], Start: s.pos, Prefix: s.due})
	s.pos, s.due = end, kind == KindPunct
}

// reject reports the text from pos to end, and lets it stand as an operand.
func (s *scanner) reject(end int, m *mistake) {
	s.note(m)
	s.emit(KindBad, end)
}

// scan reads the token at pos, which is neither white space nor a comment.
func (s *scanner) scan() {
	r, _ := runeAt(s.text, s.pos)
	switch c, next := s.text[s.pos], byteAt(s.text, s.pos+1); {
	case c == '$' && next == '{':
		s.dollarHole()
	case startsWord(r):
		s.word()
	case isDigit(c) || c == '.' && s.due && isDigit(next) && s.last().End() != s.pos:
		s.number()
	case isQuote(c):
		s.quoted()
	case c == '/' && s.regexDue():
		s.regex()
	case c == '(' || c == '[' || c == '{':
		s.emit(KindPunct, s.pos+1)
		s.brackets = append(s.brackets, s.last())
	case c == ')' || c == ']' || c == '}':
		s.closeBracket()
	default:
		s.sign()
	}
}

func (s *scanner) word() {
	end := wordEnd(s.text, s.pos)
	text := s.text[s.pos:end]
	if isScriptTag(text) && byteAt(s.text, end) == '`' {
		s.javascript(end)
		return
	}
	if s.unquotedURL(end) {
		return
	}
	before, connects := s.last(), !s.due && s.takesClause(text)
	s.emit(KindWord, end)
	switch {
	case len(s.tokens) <= s.verbEnd:
		s.due = !opensBlockAtOnce(text)
		s.tokens[len(s.tokens)-1].Reserved = len(s.tokens) == 1 && isReserved(text)
	case before.Is(".") || byteAt(s.text, blankEnd(s.text, end)) == ':':
	case isReserved(text):
		s.tokens[len(s.tokens)-1].Reserved = true
		s.due = isOperatorWord(text)
	default:
		s.due = connects || text == "until" && before.Is("wait") && before.Prefix
	}
}

func isScriptTag(word string) bool { return word == "js" || word == "node" }

// opensBlockAtOnce reports whether a keyword needs no value between it and its block.
func opensBlockAtOnce(word string) bool {
	return word == "teardown" || word == "try" || word == "catch" || word == "else"
}

// takesClause reports whether word may join the clauses of a loop or a comprehension here.
func (s *scanner) takesClause(word string) bool {
	if len(s.brackets) == 0 {
		return s.token(0).Is("forEach") || s.token(0).Is("while") && word == "max"
	}
	return s.brackets[len(s.brackets)-1].Is("[") && (word == "for" || word == "in" || word == "where")
}

func (s *scanner) sign() {
	c, end := s.text[s.pos], s.pos+1
	switch {
	case s.foreignOperator() || c == '.' && s.unquotedClass():
		return
	case c == '.' && byteAt(s.text, end) == '.':
		end++
	case c == '.' && len(s.tokens) == 1 && s.verbEnd == 1:
		s.verbEnd = 3
	case strings.IndexByte("=!<>", c) >= 0 && byteAt(s.text, end) == '=':
		end++
	case strings.IndexByte("=<>+-*/%,.:", c) < 0:
		s.strayCharacter()
		return
	}
	s.emit(KindPunct, end)
}

func closerOf(open string) string {
	switch open {
	case "(":
		return ")"
	case "[":
		return "]"
	}
	return "}"
}

func (s *scanner) closeBracket() {
	s.emit(KindPunct, s.pos+1)
	s.due = false
	closer := s.last()
	if len(s.brackets) == 0 {
		s.note(strayBracket(closer))
		return
	}
	open := s.brackets[len(s.brackets)-1]
	s.brackets = s.brackets[:len(s.brackets)-1]
	if closerOf(open.Text) == closer.Text {
		return
	}
	// If the closer fits the next bracket out, the inner one was left open; else it is the wrong one.
	if outer := tokenAt(s.brackets, len(s.brackets)-1); outer.Kind != 0 && closerOf(outer.Text) == closer.Text {
		s.brackets = s.brackets[:len(s.brackets)-1]
		s.note(unclosedBracket(open))
		return
	}
	s.note(newMistake(CodeUnclosedBracket, closer.Span(), "`%s` does not close `%s`: `%s` is due here",
		closer.Text, open.Text, closerOf(open.Text)))
}

func strayBracket(closer Token) *mistake {
	return newMistake(codeStrayBracket, closer.Span(), "this `%s` closes nothing", closer.Text).
		advise("Remove it, or add the bracket that it was meant to close.")
}

func unclosedBracket(open Token) *mistake {
	return newMistake(CodeUnclosedBracket, open.Span(), "this `%s` is never closed: `%s` is missing", open.Text, closerOf(open.Text))
}

// comment reads from the # at pos to the end of the line.
func (s *scanner) comment(ownLine bool) {
	end := lineEnd(s.text, s.pos)
	text := TrimBlanks(s.text[s.pos:end])
	s.comments = append(s.comments, Comment{Text: text, Span: diag.Span{Start: s.pos, End: s.pos + len(text)}, OwnLine: ownLine})
	s.pos = end
}

// newline steps over the line end at pos.
func (s *scanner) newline() {
	s.pos = nextLine(s.text, s.pos)
	s.indent = indentOf(s.text, s.pos)
}
