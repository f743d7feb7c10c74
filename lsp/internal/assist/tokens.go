package assist

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// tokens is a run of the tokens before the caret.
type tokens []syntax.Token

// at returns the token at i, counting from the end if i is negative, or the zero Token.
func (ts tokens) at(i int) syntax.Token {
	if i < 0 {
		i += len(ts)
	}
	if i < 0 || i >= len(ts) {
		return syntax.Token{}
	}
	return ts[i]
}

func (ts tokens) from(i int) tokens { return ts[min(i, len(ts)):] }

func nesting(token syntax.Token) int {
	switch {
	case token.Is("(") || token.Is("[") || token.Is("{"):
		return 1
	case token.Is(")") || token.Is("]") || token.Is("}"):
		return -1
	}
	return 0
}

// opener returns the index of the innermost bracket that is still open, or -1.
func (ts tokens) opener() int {
	depth := 0
	for i, token := range slices.Backward(ts) {
		depth += nesting(token)
		if depth > 0 {
			return i
		}
	}
	return -1
}

// indexFunc returns the first token outside brackets that passes the test, or -1. A bracket that closes one opened before counts.
func (ts tokens) indexFunc(test func(syntax.Token) bool) int {
	depth := 0
	for i, token := range ts {
		if depth == 0 && test(token) {
			return i
		}
		depth += nesting(token)
	}
	return -1
}

func (ts tokens) index(text string) int {
	return ts.indexFunc(func(t syntax.Token) bool { return t.Is(text) })
}

// split cuts at the commas outside brackets.
func (ts tokens) split() []tokens {
	var parts []tokens
	start, depth := 0, 0
	for i, token := range ts {
		depth += nesting(token)
		if depth == 0 && token.Is(",") {
			parts, start = append(parts, ts[start:i]), i+1
		}
	}
	return append(parts, ts[start:])
}

// endsOperand reports whether the last token completes a value.
func (ts tokens) endsOperand() bool {
	switch last := ts.at(-1); last.Kind {
	case 0:
		return false
	case syntax.KindPunct:
		return nesting(last) < 0
	case syntax.KindWord:
		return !last.Reserved || last.Is("true") || last.Is("false") || last.Is("null")
	default:
		return true
	}
}

// lastPath returns the name, with its fields, indexes and calls, that the tokens end with.
func (ts tokens) lastPath() tokens {
	for end := len(ts); end > 0; {
		switch last := ts[end-1]; {
		case nesting(last) < 0:
			end = ts[:end-1].opener()
			if end < 0 || ts[end].Prefix {
				return ts[max(end, 0):]
			}
		case end > 1 && ts[end-2].Is("."):
			end -= 2
		default:
			return ts[end-1:]
		}
	}
	return ts
}

// nameOf reads a word or a plain string.
func nameOf(token syntax.Token) string {
	if token.Kind != syntax.KindString {
		return token.Text
	}
	e, _ := ir.ParseExpr(diag.NewSource("", token.Text))
	name, _ := ir.Text(e)
	return name
}
