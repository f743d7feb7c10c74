package syntax

import (
	"errors"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// This file matches one statement, or one expression, against the grammar.

// stop says where the tokens ceased to be right.
type stop struct {
	index int
	// err is participle's, or nil if a whole production was matched and more tokens follow.
	err error
	// broken is set when the grammar was not what stopped the match, but a rule or a literal.
	broken *mistake
}

// expected returns the symbol of the grammar that was due, as the EBNF writes it, or "".
func (s *stop) expected() string {
	var unexpected *participle.UnexpectedTokenError
	if !errors.As(s.err, &unexpected) {
		return ""
	}
	// The message is all that participle shows of it: unexpected token "x" (expected SYMBOL SYMBOL …).
	message := unexpected.Message()
	bare := participle.UnexpectedTokenError{Unexpected: unexpected.Unexpected}
	symbols := strings.TrimPrefix(message, bare.Message())
	symbols = strings.TrimPrefix(strings.TrimSuffix(symbols, ")"), " (expected ")
	first, _, _ := strings.Cut(symbols, " ")
	return strings.TrimLeft(first, "(")
}

// matchLine matches a statement. withBlock says whether a block follows it.
func (t *Tree) matchLine(tokens []Token, withBlock bool) (*Line, *stop) {
	typed := classify(tokens, true)
	if withBlock {
		typed = append(typed, Terminal{Type: typeBlock, Pos: lexer.Position{Offset: tokenAt(tokens, len(tokens)-1).End()}})
	}
	return match(&lineShapes, &rules{tree: t}, tokens, typed)
}

// matchExpression matches tokens that are one expression.
func (r *rules) matchExpression(tokens []Token) (*Expression, *stop) {
	return match(&expressionShapes, r, tokens, classify(tokens, false))
}

// match reads the production P. The grammar sees only the tokens before the first that breaks a
// rule, so that it never nests past the limit, and the earlier of two mistakes is reported.
func match[P any](known *shapes[P], r *rules, tokens []Token, typed []Terminal) (*P, *stop) {
	broken := r.check(tokens, typed)
	if broken == nil {
		return known.match(typed)
	}
	if _, stopped := matchShape[P](typed[:broken.index]); stopped != nil && stopped.index < broken.index {
		return nil, stopped
	}
	return nil, broken
}
