package css

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

func (p *parser) peek() byte { return p.byteAt(p.at) }

// byteAt gives 0 past the end.
func (p *parser) byteAt(i int) byte {
	if i < len(p.text) {
		return p.text[i]
	}
	return 0
}

func (p *parser) done() bool { return p.at >= len(p.text) }

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.text[p.at:], prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || isNewline(c) }

func isNewline(c byte) bool { return c == '\n' || c == '\r' || c == '\f' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isHex(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

func startsName(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf }

// comments passes over them. They part tokens, but are not the white space that combines selectors.
func (p *parser) comments() {
	for p.take("/*") {
		if length := strings.Index(p.text[p.at:], "*/"); length >= 0 {
			p.at += length + len("*/")
		} else {
			p.at = len(p.text)
		}
	}
}

// space passes over white space and comments, and reports whether there was white space.
func (p *parser) space() (found bool) {
	for p.comments(); isSpace(p.peek()); p.comments() {
		p.at++
		found = true
	}
	return found
}

func (p *parser) escapeAt(i int) bool { return p.byteAt(i) == '\\' && !isNewline(p.byteAt(i+1)) }

func (p *parser) atName() bool {
	i := p.at
	if p.peek() == '-' {
		i++
		if p.byteAt(i) == '-' {
			return true
		}
	}
	return startsName(p.byteAt(i)) || p.escapeAt(i)
}

// name reads the characters of a name, and returns it in lower case with its escapes resolved.
func (p *parser) name() string {
	var name strings.Builder
	for {
		switch c := p.peek(); {
		case startsName(c) || isDigit(c) || c == '-':
			name.WriteByte(c)
			p.at++
		case p.escapeAt(p.at):
			name.WriteRune(p.escape())
		default:
			return strings.ToLower(name.String())
		}
	}
}

func (p *parser) escape() rune {
	p.at++
	start := p.at
	for isHex(p.peek()) && p.at-start < 6 {
		p.at++
	}
	code, err := strconv.ParseInt(p.text[start:p.at], 16, 32)
	if err != nil {
		r, size := utf8.DecodeRuneInString(p.text[p.at:])
		p.at += size
		return r
	}
	if !p.take("\r\n") && isSpace(p.peek()) {
		p.at++
	}
	return rune(code)
}

func (p *parser) atString() bool { return p.peek() == '"' || p.peek() == '\'' }

func (p *parser) quoted() {
	start, quote := p.at, p.peek()
	p.at++
	for !p.done() {
		switch c := p.peek(); {
		case c == quote:
			p.at++
			return
		case isNewline(c):
			p.fail(start, "a quoted text cannot hold a line break")
		case c == '\\':
			p.escape()
		default:
			p.at++
		}
	}
	p.unclosed(start)
}

// skipToClose passes over anything up to the bracket that closes the current group.
func (p *parser) skipToClose() {
	closers := []byte{')'}
	for p.comments(); !p.done(); p.comments() {
		switch c := p.peek(); {
		case p.atString():
			p.quoted()
		case c == '\\':
			p.escape()
		case c == closers[len(closers)-1]:
			closers = closers[:len(closers)-1]
			if len(closers) == 0 {
				return
			}
			p.at++
		default:
			if i := strings.IndexByte("([{", c); i >= 0 {
				closers = append(closers, ")]}"[i])
			}
			p.at++
		}
	}
}
