package ir

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"seq/lang/diag"
	"seq/lang/syntax"
)

const directivePrefix = "seq:"

// commentBody returns a comment without its # and the one space after it.
func commentBody(comment string) string { return strings.TrimPrefix(comment[1:], " ") }

func isDirective(body string) bool {
	rest, ok := strings.CutPrefix(body, directivePrefix)
	return ok && rest != "" && unicode.IsLetter(rune(rest[0]))
}

// looksLikeDirective reports whether a line of a comment needs a backslash before it to stay one.
func looksLikeDirective(line string) bool { return isDirective(strings.TrimLeft(line, `\`)) }

func commentText(comments []syntax.Comment) string {
	var lines []string
	for _, comment := range comments {
		switch body := commentBody(comment.Text); {
		case isDirective(body):
		case looksLikeDirective(body):
			lines = append(lines, body[1:])
		default:
			lines = append(lines, body)
		}
	}
	return strings.Join(lines, "\n")
}

// commentLines returns the lines that commentText reads back as text.
func commentLines(text string) []string {
	if text == "" {
		return nil
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		if looksLikeDirective(line) {
			line = `\` + line
		}
		lines[i] = syntax.TrimBlanks("# " + line)
	}
	return lines
}

// FitsComment reports whether text comes back exactly when it is printed as a step's comment.
// It does not if it holds a carriage return, or a line that ends in white space.
func FitsComment(text string) bool {
	var comments []syntax.Comment
	for _, line := range commentLines(text) {
		comments = append(comments, syntax.Comment{Text: line})
	}
	return commentText(comments) == text && strings.ToValidUTF8(text, "") == text
}

// pendingDirective is a directive that knows its line, and not yet the statement there.
type pendingDirective struct {
	Directive
	line int
}

func (l *lowering) readDirectives(comments []syntax.Comment) []pendingDirective {
	var pending []pendingDirective
	if !slices.ContainsFunc(comments, func(c syntax.Comment) bool { return isDirective(commentBody(c.Text)) }) {
		return nil
	}
	// A comment on a line of its own speaks of the first line below that is not one.
	target, below := 0, 0
	for _, comment := range slices.Backward(comments) {
		line := l.src.Line(comment.Span.Start)
		switch {
		case !comment.OwnLine:
			target = line
		case below != line+1:
			target = line + 1
		}
		below = line
		if directive, ok := l.directive(comment); ok {
			pending = append(pending, pendingDirective{directive, target})
		}
	}
	slices.Reverse(pending)
	return pending
}

// directive reads `# seq:KIND CODE, CODE`. Whatever follows the codes is the author's reason.
func (l *lowering) directive(comment syntax.Comment) (Directive, bool) {
	body := commentBody(comment.Text)
	if !isDirective(body) {
		return Directive{}, false
	}
	rest := body[len(directivePrefix):]
	word := func() Name {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		after := strings.TrimLeftFunc(rest, func(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		name := Name{rest[:len(rest)-len(after)], diag.Span{Start: comment.Span.End - len(rest), End: comment.Span.End - len(after)}}
		rest = strings.TrimLeftFunc(after, unicode.IsSpace)
		return name
	}
	kind := word()
	directive := Directive{Kind: DirectiveKind(kind.Text)}
	switch directive.Kind {
	case Lenient:
		return directive, true
	case Ignore, Deny:
		for more := true; more; rest, more = strings.CutPrefix(rest, ",") {
			if code := word(); code.Text != "" {
				directive.Codes = append(directive.Codes, code)
			}
		}
		if len(directive.Codes) > 0 {
			return directive, true
		}
		l.report(codeBadDirective, comment.Span, "`seq:%s` needs the code of a warning, as in `# seq:%[1]s fixed-wait`", kind.Text).
			Severity = diag.Warning
	default:
		known := []string{string(Ignore), string(Deny), string(Lenient)}
		l.report(codeBadDirective, kind.Span, "`seq:%s` is no directive%s", kind.Text, diag.DidYouMean(kind.Text, known)).
			Severity = diag.Warning
	}
	return Directive{}, false
}

func (l *lowering) noteHeader(stmt *syntax.Statement) {
	if l.directives != nil {
		l.headers = append(l.headers, stmt.Header)
	}
}

// placeDirectives gives each directive its line, widened to the headers that reach into that line.
func (l *lowering) placeDirectives() []Directive {
	var placed []Directive
	for _, pending := range l.directives {
		line := l.src.LineSpan(pending.line)
		pending.Span = line
		first := sort.Search(len(l.headers), func(i int) bool { return l.headers[i].End > line.Start })
		past := sort.Search(len(l.headers), func(i int) bool { return l.headers[i].Start >= line.End })
		if first < past {
			pending.Span = diag.Span{Start: l.headers[first].Start, End: max(line.End, l.headers[past-1].End)}
		}
		placed = append(placed, pending.Directive)
	}
	return placed
}

func (d Directive) text() string {
	codes := make([]string, len(d.Codes))
	for i, code := range d.Codes {
		codes[i] = code.Text
	}
	return strings.TrimSpace("# " + directivePrefix + string(d.Kind) + " " + strings.Join(codes, ", "))
}
