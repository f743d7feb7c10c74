package script

import (
	"slices"
	"strings"

	"seq/lang/diag"
)

// HoleInString returns the index of the first of the holes that stands in a string, a regex or
// the text of a template of valid code; or -1.
func HoleInString(code string, holes []diag.Span) int {
	if len(holes) == 0 {
		return -1
	}
	for _, literal := range literals(code) {
		i, _ := slices.BinarySearchFunc(holes, literal.Start, func(hole diag.Span, at int) int { return hole.Start - at })
		if i == len(holes) || holes[i].Start >= literal.End {
			continue
		}
		// The scan has guessed where regexes are. What no code may hold confirms it, if the script stays valid.
		if len(code) <= maxSize && Check(code[:holes[i].Start]+" @ @ "+code[holes[i].End:]) == nil {
			return i
		}
		break
	}
	return -1
}

// literals returns the spans of the strings, the regexes and the texts of templates.
func literals(code string) []diag.Span {
	var spans []diag.Span
	// braces holds, for each open brace, whether it is a template's `${`.
	var braces []bool
	operandDue := true
	for i := 0; i < len(code); i++ {
		start, c := i, code[i]
		switch rest := code[i:]; {
		case strings.HasPrefix(rest, "//"):
			i = skipTo(code, i, "\n")
			continue
		case strings.HasPrefix(rest, "/*"):
			i = skipTo(code, i+2, "*/") + 1
			continue
		case c == '"' || c == '\'' || c == '/' && operandDue:
			i = endOfLiteral(code, i+1, c)
		case c == '`' || c == '}' && len(braces) > 0 && braces[len(braces)-1]:
			if c == '}' {
				braces = braces[:len(braces)-1]
			}
			i = endOfLiteral(code, i+1, '`')
			if i < len(code) && code[i] == '{' {
				braces = append(braces, true)
			}
		case c == '{':
			braces = append(braces, false)
		case c == '}' && len(braces) > 0:
			braces = braces[:len(braces)-1]
		}
		if i > start {
			spans = append(spans, diag.Span{Start: start, End: i})
		}
		if c > ' ' && i < len(code) {
			operandDue = strings.IndexByte("(,=:[!&|?{;+-*%<>~^", code[i]) >= 0
		}
	}
	return spans
}

func skipTo(code string, from int, mark string) int {
	if found := strings.Index(code[from:], mark); found >= 0 {
		return from + found
	}
	return len(code)
}

// endOfLiteral returns the place of the closing delimiter, or of the brace of a template's `${`.
func endOfLiteral(code string, from int, delimiter byte) int {
	inClass := false
	for i := from; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case delimiter == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		case c == delimiter && !inClass, c == '\n' && delimiter != '`':
			return i
		case delimiter == '`' && strings.HasPrefix(code[i:], "${"):
			return i + 1
		}
	}
	return len(code)
}
