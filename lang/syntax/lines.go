package syntax

import (
	"strings"

	"seq/lang/schema"
)

// This file decides where a statement ends. In a correct file that never depends on indentation;
// once text cannot be right, indentation says how much of it belongs to the mistake.

// gap skips white space and comments between statements. It returns the comment lines that end
// directly above the next token, and whether that token starts its line.
func (s *scanner) gap() (above []Comment, startsLine bool) {
	startsLine = s.pos == 0
	first, empty := len(s.comments), true
	for {
		s.pos = blankEnd(s.text, s.pos)
		switch c := byteAt(s.text, s.pos); {
		case isLineEnd(c):
			if empty {
				first = len(s.comments)
			}
			s.newline()
			startsLine, empty = true, true
		case c == '#':
			s.comment(startsLine)
			empty = !startsLine
		case c == ';':
			s.semicolon()
		case c == '/' && s.foreignComment():
		case startsLine && strings.IndexByte("<|=>", c) >= 0 && s.conflictMarker():
		default:
			return s.comments[first:len(s.comments):len(s.comments)], startsLine
		}
	}
}

// statement reads the tokens up to the end of a statement: its line's end, the `{` of its block,
// which it takes, or the `}` of the block around it, which it leaves. lenientBrace lets a `}` that
// is indented less than the statement end it even inside an object.
func (s *scanner) statement(verbEnd int, lenientBrace bool) {
	s.begin(verbEnd)
	for indent, more := s.indent, true; more; {
		more = s.step(indent, lenientBrace)
	}
	if len(s.brackets) > 0 {
		s.note(unclosedBracket(s.brackets[len(s.brackets)-1]))
	}
}

// step reads one more piece of a statement, and reports whether the statement goes on.
func (s *scanner) step(indent int, lenientBrace bool) bool {
	s.pos = blankEnd(s.text, s.pos)
	if s.pos == len(s.text) {
		return false
	}
	switch c := s.text[s.pos]; {
	case isLineEnd(c):
		return s.continueLine(indent, lenientBrace)
	case c == '#':
		if !s.unquotedID() {
			s.comment(false)
		}
	case c == ';' && len(s.brackets) == 0:
		return false
	case c == '}' && !s.inObject():
		return false
	case c == '{' && s.opensBlock():
		s.emit(KindOpen, s.pos+1)
		return false
	case c == '/' && !s.slashStartsPath() && !s.starStartsRegex() && s.foreignComment():
	default:
		s.scan()
	}
	return true
}

// inObject looks at the innermost brackets only, so that a run of them costs linear time.
func (s *scanner) inObject() bool {
	n := len(s.brackets)
	return tokenAt(s.brackets, n-1).Is("{") || tokenAt(s.brackets, n-2).Is("{") || n > 0 && s.tokens[len(s.tokens)-1].End() == s.pos
}

// upcoming returns the offset of the next token from i on, and the indentation of its line if that is a later one.
func (s *scanner) upcoming(i int) (next, indent int, laterLine bool) {
	for {
		i = blankEnd(s.text, i)
		switch c := byteAt(s.text, i); {
		case c == '#':
			i = lineEnd(s.text, i)
		case isLineEnd(c):
			i = nextLine(s.text, i)
			indent, laterLine = indentOf(s.text, i), true
		default:
			return i, indent, laterLine
		}
	}
}

// continueLine moves on to the next line that holds a token, if the statement goes on there.
func (s *scanner) continueLine(indent int, lenientBrace bool) bool {
	last := s.last()
	dangling := s.due && (last.Kind == KindPunct || last.Reserved)
	if !dangling && len(s.brackets) == 0 {
		return false
	}
	next, nextIndent, _ := s.upcoming(s.pos)
	switch c := byteAt(s.text, next); {
	case next == len(s.text):
		return false
	case c == '}':
		if !tokenAt(s.brackets, len(s.brackets)-1).Is("{") && (len(s.brackets) < 2 || nextIndent < indent) ||
			lenientBrace && nextIndent < indent {
			return false
		}
	case nextIndent <= indent && s.startsStatement(next) && (indent > 0 || !last.Is("=") || s.atKeyword(next)):
		return false
	}
	for s.pos < next {
		if s.text[s.pos] == '#' {
			s.comment(true)
		} else {
			s.newline()
		}
		s.pos = blankEnd(s.text, s.pos)
	}
	return true
}

// startsStatement reports whether the text at i reads as a new statement and not as more of an expression.
func (s *scanner) startsStatement(i int) bool {
	end := wordEnd(s.text, i)
	word := s.text[i:end]
	if word == "" || isReserved(word) || s.keyAt(i) {
		return false
	}
	if !s.due {
		return len(s.brackets) == 0 || !s.takesClause(word)
	}
	if byteAt(s.text, end) == '.' {
		end = wordEnd(s.text, end+1)
	}
	after := blankEnd(s.text, end)
	switch second, c := s.text[after:wordEnd(s.text, after)], byteAt(s.text, after); {
	case second != "":
		return second == "not" || !isOperatorWord(second) && !s.continuesClause(second)
	case c == '{':
		return opensBlockAtOnce(word)
	default:
		return isQuote(c) || isDigit(c)
	}
}

// continuesClause reports whether word, after a value, goes on with the loop or the comprehension that is being read.
func (s *scanner) continuesClause(word string) bool {
	return s.takesClause(word) && (len(s.brackets) > 0 || word == "where" || word == "max")
}

// keyAt reports whether a key and its colon start at i.
func (s *scanner) keyAt(i int) bool {
	end := wordEnd(s.text, i)
	if quote := byteAt(s.text, i); isQuote(quote) {
		for end++; end < len(s.text) && s.text[end] != quote && !isLineEnd(s.text[end]); end++ {
			if s.text[end] == '\\' {
				end++
			}
		}
		end++
	}
	return end > i && byteAt(s.text, blankEnd(s.text, end)) == ':'
}

// opensBlock tells the `{` of a block from that of an object.
func (s *scanner) opensBlock() bool {
	if len(s.tokens) == 0 {
		return s.verbEnd > 0
	}
	next, _, endsLine := s.upcoming(s.pos + 1)
	switch header := s.inHeader(); {
	case header && !s.due:
		return len(s.brackets) == 0 || !s.keyAt(next)
	case len(s.brackets) > 0 || s.keyAt(next):
		return false
	case byteAt(s.text, next) == '}':
		return !s.due && !s.afterCapturedVerb()
	case s.due:
		return endsLine && (header || len(s.tokens) == 1 && !s.token(0).Is("meta"))
	}
	return endsLine || !s.token(0).Is("let")
}

// inHeader reports whether the statement is one that a block can follow.
func (s *scanner) inHeader() bool {
	if s.verbEnd != 1 {
		return false
	}
	if keywordOf(s.tokens).Block != schema.NoBlock || among(s.token(0).Text, "elif for") {
		return true
	}
	return s.token(capturedAt).Is("wait") && s.token(capturedAt+1).Is("until")
}

// afterCapturedVerb reports whether the statement so far is `let x = name`.
func (s *scanner) afterCapturedVerb() bool {
	return len(s.tokens) == 4 && s.verbEnd == 1 && s.tokens[0].Is("let") && s.tokens[3].Kind == KindWord && !s.tokens[3].Reserved
}

func (s *scanner) atKeyword(i int) bool {
	end := wordEnd(s.text, i)
	return schema.LineKeyword(s.text[i:end]).Name != "" && byteAt(s.text, end) != '.'
}

func (s *scanner) atWord(i int, word string) bool {
	return strings.HasPrefix(s.text[i:], word) && wordEnd(s.text, i) == i+len(word)
}
