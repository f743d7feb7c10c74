package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"seq/lang/diag"
)

// This file recognises, in the text, what people write because another language or a word
// processor taught them to. Each recogniser reports whether it took the text at pos.

func among(word, words string) bool {
	if !strings.Contains(words, word) {
		return false
	}
	for candidate := range strings.SplitSeq(words, " ") {
		if candidate == word {
			return true
		}
	}
	return false
}

// bareEnd returns the end of unquoted text that starts at i.
func (s *scanner) bareEnd(i int) int {
	for depth := 0; i < len(s.text); {
		r, size := runeAt(s.text, i)
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth < 0 || isBlank(r) || r == '\n' || r == '\r' || depth == 0 && (r == ',' || r == ';') {
			break
		}
		i += size
	}
	return i
}

// needsQuotes takes bare text for the string that it was meant to be.
func (s *scanner) needsQuotes(what string) *mistake {
	end := s.bareEnd(s.pos)
	text := s.text[s.pos:end]
	m := newMistake(codeMissingQuotes, span(s.pos, end), "the %s `%s` needs quotes", what, excerpt(text))
	if !strings.ContainsAny(text, `"'\`) {
		m.becomes(`"` + text + `"`)
	}
	s.reject(end, m)
	return m
}

// unquotedURL takes http://host and localhost:3000, whose first word ends at end.
func (s *scanner) unquotedURL(end int) bool {
	if byteAt(s.text, end) != ':' || len(s.tokens) == 0 {
		return false
	}
	port := s.text[s.pos:end] == "localhost" && isDigit(byteAt(s.text, end+1)) && len(s.brackets) == 0
	if !port && !strings.HasPrefix(s.text[end:], "://") && !strings.HasPrefix(s.text[s.pos:], "about:blank") {
		return false
	}
	s.needsQuotes("URL")
	return true
}

// slashStartsPath reports whether the statement's verb wants a URL or a path next, which no regex is.
func (s *scanner) slashStartsPath() bool {
	verb := s.last()
	return (len(s.tokens) == s.verbEnd || s.afterCapturedVerb() && verb.Is("request")) && TakesPath(verb.Text)
}

// TakesPath reports whether a `/` after verb is read as a path that lacks its quotes, and never as a regex.
func TakesPath(verb string) bool { return among(verb, "goto start request socket screenshot examples") }

// unquotedPath takes /a/b, which reads as a regex that ends at end, or as one that is not closed.
func (s *scanner) unquotedPath(end int, closed bool) bool {
	next := byteAt(s.text, end)
	runsOn := closed && (strings.IndexByte("/-?", next) >= 0 || isDigit(next))
	// After a mistake, a line of such paths would be searched to its end once for each.
	plain := !closed && s.mistake == nil && !strings.ContainsAny(s.text[s.pos:s.bareEnd(s.pos)], `\^$([`)
	if !s.slashStartsPath() && (s.last().Is("matches") || !runsOn && !plain) {
		return false
	}
	s.needsQuotes("path").advise("Without quotes, `/` starts a regex.")
	return true
}

// targetVerbs are the words that a target follows.
const targetVerbs = "click doubleClick rightClick hover focus tap type fill clear select check uncheck " +
	"upload drag swipe scroll expect if while"

// unquotedID takes #id where a target is due. Anywhere else it is a comment.
func (s *scanner) unquotedID() bool {
	before := s.last()
	if r, _ := runeAt(s.text, s.pos+1); !s.due || !continuesWord(r) {
		return false
	}
	verb := len(s.tokens) == s.verbEnd && among(before.Text, targetVerbs)
	if !verb && !among(before.Text, "of until") && (!before.Is("(") || byteAt(s.text, s.bareEnd(s.pos)) != ')') {
		return false
	}
	m := s.needsQuotes("selector")
	m.message = fmt.Sprintf("`%s` is followed by a comment, since `#` starts one: %s", before.Text, m.message)
	return true
}

// unquotedClass takes .class and ./file where a value is due.
func (s *scanner) unquotedClass() bool {
	r, _ := runeAt(s.text, s.pos+1)
	switch {
	case !s.due || len(s.tokens) == 0 || s.last().Is(".") || s.last().Kind == KindWord && s.last().End() == s.pos:
		return false
	case startsWord(r):
		s.needsQuotes("selector")
	case r == '/' || strings.HasPrefix(s.text[s.pos:], "../"):
		s.needsQuotes("path")
	default:
		return false
	}
	return true
}

var foreignOperators = [...]struct{ written, meant string }{
	{"===", "=="}, {"!==", "!="}, {"&&", "and"}, {"||", "or"}, {"<>", "!="}, {"=~", "matches"},
	{"≠", "!="}, {"≤", "<="}, {"≥", ">="}, {"−", "-"}, {"?.", "."}, {"，", ","}, {"：", ":"},
}

func (s *scanner) foreignOperator() bool {
	rest := s.text[s.pos:]
	if rest[0] == ',' || rest[0] == '.' || rest[0] == ':' {
		return false
	}
	for _, op := range foreignOperators {
		if strings.HasPrefix(rest, op.written) && !strings.HasPrefix(rest, "====") {
			s.replaceOperator(op.written, op.meant)
			return true
		}
	}
	switch {
	case rest[0] == '!' && !strings.HasPrefix(rest, "!=") && !s.due:
		s.note(newMistake(codeForeignOperator, span(s.pos, s.pos+1),
			"`!` is no operator: a comparison is `!=`, and a negation starts with `not`"))
		s.emit(KindPunct, s.pos+1)
	case rest[0] == '!' && !strings.HasPrefix(rest, "!="):
		s.replaceOperator("!", "not")
	case strings.HasPrefix(rest, "=>"):
		s.note(newMistake(codeForeignOperator, span(s.pos, s.pos+2),
			"`=>` is no operator: a comparison is `>=`, and a function is `let f(x) = …`").
			advise("To change or pick the items of a list, write [VALUE for x in LIST where CONDITION]."))
		s.emit(KindPunct, s.pos+2)
	default:
		return false
	}
	return true
}

func (s *scanner) replaceOperator(written, meant string) {
	end := s.pos + len(written)
	m := newMistake(codeForeignOperator, span(s.pos, end), "`%s` is written `%s` here", written, meant)
	if IsWord(meant) {
		if c := byteAt(s.text, s.pos-1); c != ' ' && c != '(' {
			meant = " " + meant
		}
		if c := byteAt(s.text, end); c != ' ' && !isLineEnd(c) {
			meant += " "
		}
	}
	s.note(m.becomes(meant))
	s.emit(KindPunct, end)
}

// strayCharacter takes a character that starts no token.
func (s *scanner) strayCharacter() {
	r, size := runeAt(s.text, s.pos)
	at := span(s.pos, s.pos+size)
	m := newMistake(codeBadCharacter, at, "the character `%c` has no meaning here", r)
	switch {
	case strings.ContainsRune(curlyQuotes, r):
		s.foreignString(curlyQuotes+`"`, "curly quotes (`%c`) do not make a string: use straight quotes")
		return
	case r == '`':
		s.foreignString("`", "backticks (%c) do not make a string: use quotes, or js`…` for JavaScript")
		return
	case r == '@' && s.due:
		s.needsQuotes("name")
		return
	case r == '?':
		m.advise("There is no `? :` or `??`. Choose with `if … else`, and test a path with `is defined`.")
	case r == '\\':
		m.advise("A line goes on by itself when it ends in a comma or an operator, or a bracket is open.")
	case r == '&' || r == '|':
		m.advise("Conditions are joined with `and` and `or`.")
	case r == utf8.RuneError && size == 1:
		m.message = fmt.Sprintf("the byte 0x%02X is not UTF-8", s.text[s.pos])
	case !unicode.IsGraphic(r):
		m.message = fmt.Sprintf("the invisible character %U has no meaning here", r)
	}
	s.reject(at.End, m)
}

const curlyQuotes = "“”‘’„«»"

// foreignString takes text between the wrong kind of quotes.
func (s *scanner) foreignString(closers, message string) {
	open, size := runeAt(s.text, s.pos)
	if open == '“' || open == '”' || open == '„' {
		closers = `“”"`
	}
	end, inside := s.pos+size, s.pos+size
	for end < len(s.text) && !isLineEnd(s.text[end]) {
		r, size := runeAt(s.text, end)
		if next, _ := runeAt(s.text, end+size); strings.ContainsRune(closers, r) && (r != '’' || !startsWord(next)) {
			m := newMistake(codeForeignQuotes, span(s.pos, end+size), message, open)
			text := s.text[inside:end]
			mayBeScript := among(s.last().Text, "eval expect if until =") && !strings.Contains(text, "${")
			if !strings.ContainsAny(text, `"\(`) && !mayBeScript || open != '`' && !strings.Contains(text, `"`) {
				m.becomes(`"` + dollarsToHoles(text) + `"`)
			}
			s.reject(end+size, m)
			return
		}
		end += size
	}
	s.reject(end, newMistake(codeForeignQuotes, span(s.pos, inside), message, open))
}

// dollarsToHoles rewrites each ${x} as {{x}}.
func dollarsToHoles(text string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "${")
		inside, after, closed := strings.Cut(rest, "}")
		if !closed {
			return out.String() + text
		}
		out.WriteString(before + "{{" + inside + "}}")
		text = after
	}
}

// dollarHole takes ${x} outside a string.
func (s *scanner) dollarHole() {
	end := s.bareEnd(s.pos + 1)
	text := s.text[s.pos:end]
	m := newMistake(codeForeignHole, span(s.pos, end),
		"`%s` is not needed: a variable is written by its name, or as {{name}} inside a string", excerpt(text))
	if name := strings.TrimSuffix(text[2:], "}"); IsName(name) {
		m.becomes(name)
	}
	s.reject(end, m)
}

func (s *scanner) noteMinor(m *mistake) {
	if len(s.minorMistakes) < maxDiagnostics {
		s.minorMistakes = append(s.minorMistakes, m)
	}
}

// starStartsRegex tells /*a/, a glob taken for a regex, from the start of a comment.
func (s *scanner) starStartsRegex() bool {
	return s.due && (s.last().Is("matches") || s.last().Is("(")) && byteAt(s.text, s.pos+1) == '*' && byteAt(s.text, s.pos+2) != ' '
}

// foreignComment takes // and /* */ comments.
func (s *scanner) foreignComment() bool {
	start := s.pos
	m := span(start, start+2)
	switch rest := s.text[start:]; {
	case strings.HasPrefix(rest, "//"):
		s.noteMinor(newMistake(codeForeignComment, m, "a comment starts with `#`, not `//`").becomes("#"))
		s.pos = lineEnd(s.text, start)
	case strings.HasPrefix(rest, "/*"):
		s.noteMinor(newMistake(codeForeignComment, m, "a comment starts with `#` on each of its lines, not with `/*`"))
		if length := strings.Index(rest[2:], "*/"); length >= 0 {
			s.pos += length + 4
		} else {
			s.pos = len(s.text)
		}
	default:
		return false
	}
	return true
}

// conflictMarker takes a line that git left after a merge. The markers of one conflict are one mistake.
func (s *scanner) conflictMarker() bool {
	rest := s.text[s.pos:]
	if len(rest) < 7 || !among(rest[:7], "<<<<<<< ||||||| ======= >>>>>>>") {
		return false
	}
	if !s.inConflict {
		s.noteMinor(newMistake(codeUnexpected, span(s.pos, s.pos+7), "`%s` marks a merge conflict", rest[:7]).
			advise("Keep the steps that you want, and remove the markers."))
	}
	s.inConflict, s.pos = rest[0] != '>', lineEnd(s.text, s.pos)
	return true
}

func (s *scanner) semicolon() {
	m := newMistake(codeSemicolon, span(s.pos, s.pos+1), "`;` is not needed: a statement ends with its line")
	if c := byteAt(s.text, blankEnd(s.text, s.pos+1)); c == 0 || isLineEnd(c) || strings.IndexByte("#}/", c) >= 0 {
		m.edit("Remove the semicolon", diag.Edit{Span: m.span})
	} else {
		newLine := "\n" + strings.Repeat(" ", min(s.indent, MaxNesting))
		m.edit("Start a new line", diag.Edit{Span: span(s.pos, blankEnd(s.text, s.pos+1)), Text: newLine})
	}
	s.noteMinor(m)
	s.pos++
}

func unclosedString(at diag.Span, text string) *mistake {
	m := newMistake(codeUnclosedString, at, "this string is never closed: the closing quote `%c` is missing", text[0]).
		advise(`A string ends on its own line. Put a text of several lines between """ and """.`)
	switch {
	case strings.ContainsAny(text, "”’"):
		m.advise("A curly quote does not close a string: use a straight one.")
	case strings.Contains(text, `\`+text[:1]):
		m.advise(`A backslash before a quote escapes it. To end with a backslash, write \\.`)
	}
	return m
}

// unitMeant returns the unit of duration that word spells out, or "".
func unitMeant(word string) string {
	word = strings.ToLower(word)
	switch {
	case among(word, "ms msec millis millisecond milliseconds"):
		return "ms"
	case among(word, "s sec secs second seconds"):
		return "s"
	case among(word, "m min mins minute minutes"):
		return "m"
	case among(word, "h hr hrs hour hours"):
		return "h"
	}
	return ""
}

func badNumber(at diag.Span, digits, suffix string) *mistake {
	whole := excerpt(digits + suffix)
	switch unit := unitMeant(suffix); {
	case suffix == "" || unit == suffix:
		return newMistake(codeBadNumber, at, "the number `%s` is too large", whole)
	case unit != "":
		return newMistake(codeBadNumber, at, "`%s` has an unknown unit: write `%s%s`", whole, excerpt(digits), unit).becomes(digits + unit)
	case strings.Trim(suffix, "_0123456789") == "":
		return newMistake(codeBadNumber, at, "`%s` is no number: digits are not grouped", whole).
			becomes(digits + strings.ReplaceAll(suffix, "_", ""))
	}
	return newMistake(codeBadNumber, at, "`%s` is neither a number nor a duration in ms, s, m or h", whole).
		advise("Text, and a name that starts with a digit, need quotes. Add durations up: 1m + 30s.")
}
