package syntax

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// number reads a number with its unit, if it has one.
func (s *scanner) number() {
	digits := numberEnd(s.text, s.pos)
	if s.last().Is(".") {
		digits = digitsEnd(s.text, s.pos)
	}
	end := digits
	for r, size := runeAt(s.text, end); continuesWord(r); r, size = runeAt(s.text, end) {
		end += size
	}
	if _, _, ok := NumberValue(s.text[s.pos:end]); !ok {
		s.reject(end, badNumber(span(s.pos, end), s.text[s.pos:digits], s.text[digits:end]))
		return
	}
	s.emit(KindNumber, end)
}

func digitsEnd(text string, i int) int {
	for isDigit(byteAt(text, i)) {
		i++
	}
	return i
}

func numberEnd(text string, i int) int {
	i = digitsEnd(text, i)
	if byteAt(text, i) == '.' && isDigit(byteAt(text, i+1)) {
		i = digitsEnd(text, i+1)
	}
	if byteAt(text, i)|0x20 == 'e' {
		exponent := i + 1
		if c := byteAt(text, exponent); c == '+' || c == '-' {
			exponent++
		}
		if end := digitsEnd(text, exponent); end > exponent {
			return end
		}
	}
	return i
}

// UnitMilliseconds returns the length of a duration's unit, or 0 if there is no such unit.
func UnitMilliseconds(unit string) float64 {
	switch unit {
	case "ms":
		return 1
	case "s":
		return 1000
	case "m":
		return 60_000
	case "h":
		return 3_600_000
	}
	return 0
}

// NumberValue returns what a number token means. A duration has a unit, and its value is in milliseconds.
func NumberValue(text string) (value float64, unit string, ok bool) {
	digits := numberEnd(text, 0)
	value, err := strconv.ParseFloat(text[:digits], 64)
	unit = text[digits:]
	if unit != "" {
		scale := UnitMilliseconds(unit)
		if scale == 0 {
			return 0, "", false
		}
		if whole := value == math.Trunc(value); !whole && scale > 1 {
			// 1.1s is 1100, which binary fractions miss by a hair.
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value*scale, 'g', 15, 64), 64)
		} else {
			value *= scale
		}
	}
	return value, unit, err == nil && !math.IsInf(value, 0)
}

// regexDue reports whether the `/` at pos starts a regex. After `let x = name` it does when it is
// spaced like an argument and closes on its line.
func (s *scanner) regexDue() bool {
	if s.due || !s.afterCapturedVerb() {
		return s.due
	}
	after, _ := runeAt(s.text, s.pos+1)
	end, closed := regexEnd(s.text, s.pos)
	spaced := s.last().End() < s.pos && !isBlank(after)
	return spaced && (s.slashStartsPath() || closed && s.text[strings.LastIndexByte(s.text[:end], '/')-1] != ' ')
}

// regexEnd returns the end of the regex that starts at i, with its flags, or else the end of the line.
func regexEnd(text string, i int) (end int, closed bool) {
	inClass := false
	for i++; i < len(text) && !isLineEnd(text[i]); i++ {
		switch c := text[i]; {
		case c == '\\' && !isLineEnd(byteAt(text, i+1)):
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			for i++; startsWord(rune(byteAt(text, i)&0x7f)) && text[i] < utf8.RuneSelf; {
				i++
			}
			return i, true
		}
	}
	return min(i, len(text)), false
}

func (s *scanner) regex() {
	end, closed := regexEnd(s.text, s.pos)
	switch {
	case s.unquotedPath(end, closed):
	case closed:
		s.emit(KindRegex, end)
	default:
		s.reject(end, newMistake(codeUnclosedRegex, span(s.pos, end), "this regex is never closed: `/` is missing").
			advise("A regex ends on its own line. Inside [ ], a `/` does not end it, so look for a missing `]` too."))
	}
}

// textQuotes stand around a string of several lines.
const textQuotes = `"""`

// quoted reads a string. Its holes are only stepped over here; stringParts parses them.
func (s *scanner) quoted() {
	quotes := s.text[s.pos : s.pos+1]
	if strings.HasPrefix(s.text[s.pos:], textQuotes) {
		quotes = textQuotes
	}
	i := s.pos + len(quotes)
	var flaw *mistake
	for i < len(s.text) && (quotes == textQuotes || !isLineEnd(s.text[i])) {
		switch c := s.text[i]; {
		// The last three of a longer run close a text, so that it may end in a quote.
		case c == quotes[0] && (quotes != textQuotes || strings.HasPrefix(s.text[i:], quotes) && byteAt(s.text, i+3) != c):
			if flaw != nil {
				s.reject(i+len(quotes), flaw)
			} else {
				s.emit(KindString, i+len(quotes))
			}
			return
		case c == '\\' && !isLineEnd(byteAt(s.text, i+1)):
			i += 2
		case c == '{' && s.holeOpens(i):
			hole, closed := s.hole(i, len(s.text))
			if !closed && quotes != textQuotes {
				s.reject(lineEnd(s.text, hole.pos), hole.mistake)
				return
			}
			flaw = cmp.Or(flaw, hole.mistake)
			i = hole.pos
		default:
			i++
		}
	}
	if quotes == textQuotes {
		opener := span(s.pos, s.pos+len(quotes))
		s.reject(s.indentedEnd(s.pos), newMistake(CodeUnclosedText, opener, "this text is never closed: `%s` is missing", quotes))
		return
	}
	end := min(i, len(s.text))
	s.reject(end, unclosedString(span(s.pos, end), s.text[s.pos:end]))
}

// holeOpens reports whether a hole starts at i. In a longer run of braces the last two open it,
// unless the third starts an object.
func (s *scanner) holeOpens(i int) bool {
	return byteAt(s.text, i+1) == '{' && (byteAt(s.text, i+2) != '{' || s.keyAt(blankEnd(s.text, i+3)))
}

// hole scans the tokens of the hole that opens at start and closes before limit.
// The scanner that it returns stands past the hole, or, if that never closes, where it gave up.
func (s *scanner) hole(start, limit int) (inner *scanner, closed bool) {
	inner = &scanner{text: s.text[:limit], pos: start + 2, holes: s.holes + 1, due: true}
	if inner.holes > MaxNesting {
		inner.mistake = tooDeep(span(start, start+2))
		return inner, false
	}
	for {
		inner.pos = blankEnd(inner.text, inner.pos)
		if inner.pos == limit || isLineEnd(inner.text[inner.pos]) {
			break
		}
		if strings.HasPrefix(inner.text[inner.pos:], "}}") && !tokenAt(inner.brackets, len(inner.brackets)-1).Is("{") {
			if len(inner.brackets) > 0 {
				inner.note(unclosedBracket(inner.brackets[len(inner.brackets)-1]))
			}
			inner.pos += 2
			return inner, true
		}
		inner.scan()
	}
	if inner.mistake == nil || inner.mistake.code != codeTooDeep {
		inner.mistake = newMistake(codeUnclosedHole, span(start, start+2), "this `{{` is never closed: `}}` is missing in the string").
			advise(`To write the braces themselves, escape them: \{\{.`)
	}
	return inner, false
}

// unescape undoes the escape at the start of text. It returns how many bytes that took,
// which is 0 for a \u{…} that names no character.
func unescape(text string) (value string, size int) {
	switch c := byteAt(text, 1); c {
	case 'n':
		return "\n", 2
	case 't':
		return "\t", 2
	case 'r':
		return "\r", 2
	case '\\', '"', '\'', '{':
		return text[1:2], 2
	}
	if !strings.HasPrefix(text, `\u{`) {
		return `\`, 1
	}
	digits, _, closed := strings.Cut(text[3:min(len(text), 12)], "}")
	code, err := strconv.ParseUint(digits, 16, 31)
	if !closed || err != nil || code > unicode.MaxRune || utf16.IsSurrogate(rune(code)) {
		return "", 0
	}
	return string(rune(code)), len(digits) + 4
}

// longestFence bounds a fence, and with it how often unclosed ones are searched for.
const longestFence = 9

// fenceAt returns the length of the fence that opens at i: the longest odd run of backticks,
// so that fenced code may start with one of its own.
func fenceAt(text string, i int) int {
	run := 0
	for run < longestFence && byteAt(text, i+run) == '`' {
		run++
	}
	return run - 1 + run%2
}

// javascript reads js`…` or node`…`, whose fence starts at open. Its holes are left to scriptParts.
func (s *scanner) javascript(open int) {
	fence := fenceAt(s.text, open)
	code := open + fence
	length := strings.Index(s.text[code:], s.text[code-fence:code])
	end := code + length + fence
	for length >= 0 && fence > 1 && byteAt(s.text, end) == '`' {
		end++
	}
	if length < 0 || s.reopens(code, code+length, end) {
		s.reject(s.indentedEnd(code), newMistake(CodeUnclosedJS, span(s.pos, code),
			"this JavaScript is never closed: the closing backtick (%s) is missing", s.text[code-fence:code]))
		return
	}
	s.emit(KindJS, end)
	if r, _ := runeAt(s.text, end); fence == 1 && (continuesWord(r) || r == '`') {
		s.note(newMistake(CodeUnclosedJS, span(end-1, end), "this backtick ends the JavaScript early").
			advise("Fence code that holds backticks with three: js```…```."))
	}
}

// reopens reports whether the backtick at closer is really the start of the next js`…` on a later line.
func (s *scanner) reopens(code, closer, end int) bool {
	before := s.text[code:closer]
	return isScriptTag(before[strings.LastIndexAny(before, " (")+1:]) &&
		strings.ContainsAny(before, "\r\n") && startsWord(rune(byteAt(s.text, end)))
}

// indentedEnd returns the end of the line at i and of the lines after it that are indented further.
func (s *scanner) indentedEnd(i int) int {
	for end := lineEnd(s.text, i); ; {
		next, indent, _ := s.upcoming(end)
		if next == len(s.text) || indent <= s.indent {
			return end
		}
		end = lineEnd(s.text, next)
	}
}
