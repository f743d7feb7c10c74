package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/diag"
)

// What esbuild drops, comments and types, is read from the file's own text.

var (
	// opaque matches what may hold brackets that do not count: a string, a template or a comment.
	opaque = regexp.MustCompile("^(?s:'(?:\\\\.|[^'\\\\\n])*'|\"(?:\\\\.|[^\"\\\\\n])*\"|`(?:\\\\.|[^`\\\\])*`|/\\*.*?\\*/|//[^\n]*)")
	regex  = regexp.MustCompile(`^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/`)
	// goesOn matches the start of a line that belongs to the statement before it.
	goesOn = regexp.MustCompile(`^\s*(?:[.?:+|&{]|(?:else|catch|finally)\b)`)
)

// skip gives the length of the string, comment or regex at the start of text[i:], or 0.
func skip(text string, i int) int {
	if !strings.ContainsRune("'\"`/", rune(text[i])) {
		return 0
	}
	if n := len(opaque.FindString(text[i:])); n > 0 {
		return n
	}
	if before := strings.TrimRight(text[:i], " "); before == "" || strings.ContainsRune("(,=:[!&|?\n", rune(before[len(before)-1])) {
		return len(regex.FindString(text[i:]))
	}
	return 0
}

// Span gives the stretch of the file that a statement takes.
func (s *Script) Span(statement ast.Node) diag.Span {
	text, start := s.Source.Text, s.Offset(statement)
	depth, end := 0, start
	for i := start; i < len(text); i++ {
		c := text[i]
		if n := skip(text, i); n > 0 {
			i += n - 1
			if !strings.HasPrefix(text[i+1-n:], "//") {
				end = i + 1
			}
			continue
		}
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\n':
			if depth == 0 && end > start && !strings.ContainsRune("=,+|&?:>", rune(text[end-1])) && !goesOn.MatchString(text[i:]) {
				return diag.Span{Start: start, End: end}
			}
		}
		if depth < 0 {
			break
		}
		if c > ' ' {
			end = i + 1
		}
		if c == ';' && depth == 0 && !goesOn.MatchString(text[end:]) {
			break
		}
	}
	return diag.Span{Start: start, End: end}
}

// Text gives a statement as it is written, without the indentation of its first line.
func (s *Script) Text(statement ast.Node) string {
	span := s.Span(statement)
	first := s.Source.Slice(s.Source.LineSpan(s.Source.Line(span.Start)))
	indent := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	return strings.ReplaceAll(strings.ReplaceAll(s.Source.Slice(span), "\r", ""), "\n"+indent, "\n")
}

// forOtherTools matches a comment that speaks to a linter, a formatter or the compiler.
var forOtherTools = regexp.MustCompile(`^//\s*(?:eslint-(?:dis|en)able|@ts-(?:ignore|expect-error)|(?:prettier|biome)-ignore)`)

var declarationStart = regexp.MustCompile(`^\s*(?:(?:export|default|async|public|private|protected|static|const|let)\s+)*$`)

// Comments gives the line comments directly above a node that starts its line, and the doc comment between them and it.
func (s *Script) Comments(node ast.Node) (lines string, doc []string) {
	src, offset := s.Source, s.Offset(node)
	number := src.Line(offset)
	if !declarationStart.MatchString(src.Text[src.LineSpan(number).Start:offset]) {
		return "", nil
	}
	line := func() string { return strings.TrimSpace(src.Slice(src.LineSpan(number))) }
	number--
	if number > 0 && strings.HasSuffix(line(), "*/") {
		for opened := false; number > 0 && !opened; number-- {
			opened = strings.Contains(line(), "/*")
			if text := strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(strings.TrimPrefix(line(), "/*"), "*/"), "*")); text != "" {
				doc = append(doc, text)
			}
		}
		slices.Reverse(doc)
	}
	var above []string
	for ; number > 0 && strings.HasPrefix(line(), "//"); number-- {
		if !forOtherTools.MatchString(line()) {
			above = append(above, strings.TrimPrefix(line()[2:], " "))
		}
	}
	slices.Reverse(above)
	return strings.Join(above, "\n"), doc
}

// Remark gives the comment that follows a statement on its last line.
func (s *Script) Remark(statement ast.Node) string {
	end := s.Span(statement).End
	rest := s.Source.Slice(diag.Span{Start: end, End: s.Source.LineSpan(s.Source.Line(end)).End})
	if remark, found := strings.CutPrefix(strings.TrimSpace(rest), "//"); found {
		return strings.TrimSpace(remark)
	}
	return ""
}

// ParameterText gives what stands between the parentheses of a function, types included.
func (s *Script) ParameterText(function ast.Node) string {
	text, depth, start := s.Source.Text, 0, 0
	for i := s.Offset(function); i < len(text); i++ {
		if n := skip(text, i); n > 0 {
			i += n - 1
		} else if text[i] == '(' {
			depth++
			if depth == 1 {
				start = i + 1
			}
		} else if text[i] == ')' {
			depth--
			if depth == 0 {
				return text[start:i]
			}
		}
	}
	return ""
}
