package syntax

import (
	"strconv"
	"strings"
	"unicode"
)

// This file writes the literals that the scanner reads.

// Quote returns the string literal that means exactly text.
func Quote(text string) string {
	quote := QuoteFor(text)
	return string(quote) + Escape(text, quote) + string(quote)
}

// QuoteFor returns the quote that text is best written in: a double one, unless single ones save escapes.
func QuoteFor(text string) byte {
	if strings.Contains(text, `"`) && !strings.Contains(text, "'") {
		return '\''
	}
	return '"'
}

// Escape returns text as it is written between the given quotes. With a quote of 0, it escapes neither kind.
func Escape(text string, quote byte) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == rune(quote) && quote != 0 || r == '\\' || r == '{' && (byteAt(text, i+1) == '{' || byteAt(text, i-1) == '{'):
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case r == '\r':
			out.WriteString(`\r`)
		case !unicode.IsPrint(r) && r != '\u200c' && r != '\u200d':
			out.WriteString(`\u{` + strings.ToUpper(strconv.FormatInt(int64(r), 16)) + "}")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Fence returns code as a js`…` literal, with more backticks than any run of them inside.
func Fence(code string) string {
	fence := "`"
	for strings.Contains(code, fence) {
		fence += "``"
	}
	if strings.HasPrefix(code, "``") {
		code = " " + code
	}
	return "js" + fence + code + fence
}
