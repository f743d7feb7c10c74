package syntax

import (
	"slices"
	"strings"

	"seq/lang/diag"
)

// Tokens returns every token of a file, comments included, in the order of the text.
func Tokens(src *diag.Source) []Token {
	return parseFile(src, true).allTokens()
}

func (p *parser) allTokens() []Token {
	tokens := p.kept
	for _, comment := range p.comments {
		tokens = append(tokens, Token{Kind: KindComment, Text: comment.Text, Start: comment.Span.Start})
	}
	slices.SortStableFunc(tokens, func(a, b Token) int { return a.Start - b.Start })
	return tokens
}

// Format returns the text in the one style. Text with syntax errors comes back as it is, with them.
//
// The formatter works on tokens, and writes each of them and each comment once, in order. It changes
// only the white space between them and the quotes around plain strings. Where the author broke a
// statement over lines, the breaks stay. Lines end as the file's first line does.
func Format(src *diag.Source) (string, []diag.Diagnostic) {
	p := parseFile(src, true)
	if _, found := p.finish(); len(found) > 0 {
		return src.Text, found
	}
	f := formatter{text: src.Text, tokens: p.allTokens(), eol: "\n"}
	if end := lineEnd(src.Text, 0); end < len(src.Text) {
		f.eol = src.Text[end:nextLine(src.Text, end)]
	}
	f.out.Grow(len(src.Text))
	f.findTallBlocks()
	for i := range f.tokens {
		f.write(i)
	}
	if len(f.tokens) > 0 {
		f.out.WriteString(f.eol)
	}
	return f.out.String(), nil
}

type formatter struct {
	text   string
	tokens []Token
	eol    string
	out    strings.Builder
	// tall marks the braces of the blocks that take more than one line.
	tall map[int]bool

	// code is the last token that is not a comment.
	code Token
	// depth counts open blocks, and indent is that of the line being written.
	depth, indent int
	// brackets holds, for each open bracket, the indentation of the line that it opened on.
	brackets []int
}

// lineBreaks counts the line ends before token i, up to two.
func (f *formatter) lineBreaks(i int) (count int) {
	for at := f.tokens[i-1].End(); count < 2; count++ {
		at = lineEnd(f.text[:f.tokens[i].Start], at)
		if at == f.tokens[i].Start {
			break
		}
		at = nextLine(f.text, at)
	}
	return count
}

// findTallBlocks marks the blocks with a line break inside, those of definitions, and the blocks
// that share an `if … else` or a `try … catch` with such a one.
func (f *formatter) findTallBlocks() {
	f.tall = map[int]bool{}
	type chain struct {
		braces []int
		tall   bool
	}
	open := []chain{{}}
	var closed chain
	for i, token := range f.tokens {
		if i > 0 && f.lineBreaks(i) > 0 && !f.followsBlock(i) || token.Kind == KindComment || strings.ContainsAny(token.Text, "\r\n") {
			open[len(open)-1].tall = true
		}
		switch token.Kind {
		case KindOpen:
			open = append(open, chain{append(closed.braces, i), closed.tall || len(open) == 1})
			closed = chain{}
		case KindClose:
			closed, open = open[len(open)-1], open[:len(open)-1]
			closed.braces = append(closed.braces, i)
			if f.followsBlock(f.nextCode(i + 1)) {
				closed.tall = closed.tall || !f.followsBlock(i+1)
				continue
			}
			open[len(open)-1].tall = open[len(open)-1].tall || closed.tall
			for _, brace := range closed.braces {
				f.tall[brace] = closed.tall
			}
			closed = chain{}
		}
	}
}

func (f *formatter) nextCode(i int) int {
	for tokenAt(f.tokens, i).Kind == KindComment {
		i++
	}
	return i
}

// followsBlock reports whether token i is the keyword `else` or `catch`, not a tool of that name.
func (f *formatter) followsBlock(i int) bool {
	before := i - 1
	if !continuesStatement(tokenAt(f.tokens, i).Text) {
		return false
	}
	for tokenAt(f.tokens, before).Kind == KindComment {
		before--
	}
	return tokenAt(f.tokens, before).Kind == KindClose && !tokenAt(f.tokens, i+1).Is(".")
}

func (f *formatter) write(i int) {
	token := f.tokens[i]
	if token.Kind == KindClose {
		f.depth--
	}
	if i > 0 {
		if breaks := f.breaksBefore(i); breaks > 0 {
			f.indent = f.indentOf(token)
			f.out.WriteString(strings.Repeat(f.eol, breaks))
			f.out.WriteString(strings.Repeat("  ", f.indent))
		} else {
			f.out.WriteString(f.spaceBefore(i))
		}
	}
	f.out.WriteString(respell(token))
	switch {
	case token.Kind == KindComment:
		return
	case token.Kind == KindOpen:
		f.depth++
	case isOpener(token):
		f.brackets = append(f.brackets, f.indent)
	case isCloser(token):
		f.brackets = f.brackets[:len(f.brackets)-1]
	}
	f.code = token
}

func isOpener(t Token) bool { return t.Is("(") || t.Is("[") || t.Is("{") }
func isCloser(t Token) bool { return t.Is(")") || t.Is("]") || t.Is("}") }

// breaksBefore returns 0 if token i stays on the line, 1 if it starts one, and 2 if a blank one comes first.
func (f *formatter) breaksBefore(i int) int {
	token, before, written := f.tokens[i], f.tokens[i-1], f.lineBreaks(i)
	switch {
	case token.Kind == KindComment && written == 0:
		return 0
	case f.followsBlock(i):
		if before.Kind == KindComment {
			return 1
		}
		return 0
	case token.Kind == KindClose || before.Kind == KindOpen:
		if f.tall[i] || f.tall[i-1] && before.Kind == KindOpen {
			return 1
		}
		return 0
	case f.depth == 0 && f.code.Kind == KindClose && f.endsBlockLine(i-1):
		return 2
	case before.Kind == KindClose:
		return max(written, 1)
	case isOpener(before) || isCloser(token) || f.code.Kind == KindOpen && f.endsBlockLine(i-1):
		return min(written, 1)
	}
	return written
}

// endsBlockLine reports whether token i is a block's brace, or the comment on the same line as one.
func (f *formatter) endsBlockLine(i int) bool {
	if f.tokens[i].Kind == KindComment && i > 0 && f.lineBreaks(i) == 0 {
		i--
	}
	return f.tokens[i].Kind == KindOpen || f.tokens[i].Kind == KindClose
}

func (f *formatter) indentOf(token Token) int {
	switch inside := len(f.brackets); {
	case inside > 0 && isCloser(token):
		return f.brackets[inside-1]
	case inside > 0:
		return f.brackets[inside-1] + 1
	case f.code.Kind == KindPunct && !isCloser(f.code) || f.code.Reserved && isOperatorWord(f.code.Text):
		return f.depth + 1
	}
	return f.depth
}

func (f *formatter) spaceBefore(i int) string {
	token, before := f.tokens[i], f.tokens[i-1]
	switch {
	case token.Kind == KindComment:
		return "  "
	case before.Kind == KindOpen && token.Kind == KindClose:
		return ""
	case isOpener(before) || isCloser(token) || token.Is(",") || token.Is(":") || token.Is(".") || before.Is("."):
		return ""
	case token.Is("..") || before.Is("..") && token.Text[0] != '.':
		return ""
	case before.Is("-") && before.Prefix && !token.Is("-"):
		return ""
	case (token.Is("(") || token.Is("[")) && !token.Prefix && !f.startsCapturedArgument(i):
		return ""
	}
	return " "
}

// startsCapturedArgument reports whether the bracket at i stands apart from the verb in
// `let x = verb (…)`, where closing the gap would make it a call.
func (f *formatter) startsCapturedArgument(i int) bool {
	if f.tokens[i].Start == f.tokens[i-1].End() || f.tokens[i-1].Kind != KindWord {
		return false
	}
	var code []Token
	for at := i - 1; at >= 0 && len(code) < 6; at-- {
		if f.tokens[at].Kind != KindComment {
			code = append(code, f.tokens[at])
		}
	}
	if tokenAt(code, 1).Is(".") {
		code = code[2:]
	}
	return tokenAt(code, 1).Is("=") && tokenAt(code, 3).Is("let") && code[0].Kind == KindWord && !code[0].Reserved
}

// respell puts a single-quoted string in double quotes, if nothing inside would have to change.
func respell(token Token) string {
	if token.Kind == KindString && token.Text[0] == '\'' && !strings.ContainsAny(token.Text, `"\`) {
		return `"` + token.Text[1:len(token.Text)-1] + `"`
	}
	return token.Text
}
