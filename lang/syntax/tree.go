// Package syntax reads .seq text into a tree, and formats it. It knows no tool and no variable.
//
// Reading has three layers. The scanner cuts the text into statements and their tokens. Participle
// matches each statement against the grammar, which is all in grammar.go. The parser walks the
// braces between statements. A mistake therefore costs one statement, which is kept without its Line.
package syntax

import "seq/lang/diag"

// Tree is what was read from one source.
type Tree struct {
	// Statements are a file's sequences, helpers and definitions, or the steps that were typed at a prompt.
	Statements []*Statement
	Comments   []Comment
	// parts holds, by their offsets, the literals that are more than the text between their quotes.
	parts map[int][]Part
}

// Comment runs from a # to the end of its line.
type Comment struct {
	Text    string
	Span    diag.Span
	OwnLine bool
}

// Statement is a line with its block.
type Statement struct {
	// Span covers the statement with its blocks, Header the part before them, and Keyword its first word.
	Span, Header, Keyword diag.Span
	// Kind is the keyword that was meant, and "" for a step that starts with a verb.
	Kind string
	// Name is the word or string after the keyword, if there is one. It tells what a broken statement binds.
	Name *Terminal
	// Line is nil if the statement is broken, which has been reported.
	Line *Line
	// Above holds the comment lines directly above.
	Above []Comment
	// Body is nil if no block follows.
	Body *Block
	// Next is the `else` or `catch` after Body. For an `else if` it is the `if`.
	Next *Statement
}

// Steps returns the statements of the block, if there is one.
func (s *Statement) Steps() []*Statement {
	if s == nil || s.Body == nil {
		return nil
	}
	return s.Body.Statements
}

// Block is a run of statements in braces.
type Block struct {
	Span       diag.Span
	Statements []*Statement
}

// Part is a piece of a string or of JavaScript: a hole if Hole is set, else Text.
// A hole's span takes in its braces.
type Part struct {
	Span diag.Span
	Text string
	Hole *Expression
}

// Parts returns the pieces of a Template, JS or Node token.
func (t *Tree) Parts(token Terminal) []Part { return t.parts[token.Pos.Offset] }

// Text returns a word, or what a string without holes means.
func (t *Tree) Text(token Terminal) string {
	if !isQuote(token.Value[0]) {
		return token.Value
	}
	parts, decoded := t.parts[token.Pos.Offset]
	switch {
	case !decoded:
		return token.Value[1 : len(token.Value)-1]
	case len(parts) == 0:
		return ""
	}
	return parts[0].Text
}

// SpanOf returns the text that a run of tokens covers.
func SpanOf(tokens ...Terminal) diag.Span {
	last := tokens[len(tokens)-1]
	return span(tokens[0].Pos.Offset, last.Pos.Offset+len(last.Value))
}
