package syntax

import (
	"slices"

	"seq/lang/diag"
)

// This file recognises misspelt keywords. The rest of their statement follows the keyword's grammar,
// so the parser stops somewhere after the mistake.

var stepKeywords = []string{"let", "param", "secret", "if", "forEach", "on", "teardown"}

// misspeltKeyword returns the tokens that were meant, if a statement that is wrong would be right with one word changed.
func (p *parser) misspeltKeyword(ln line) ([]Token, *mistake) {
	at, known := 0, stepKeywords
	if tokenAt(ln.tokens, 0).Is("wait") {
		at, known = 1, []string{"until"}
	}
	word := tokenAt(ln.tokens, at)
	if word.Kind != KindWord || isKeyword(word.Text) {
		return nil, nil
	}
	keyword, certain := diag.NearestForFix(word.Text, known)
	if at == 1 && among(word.Text, "for till") {
		keyword, certain = "until", true
	}
	if !certain {
		return nil, nil
	}
	meant := slices.Clone(ln.tokens)
	meant[at].Text = keyword
	lex := p.window.show(meant)
	stmt, err := production(lex, meant)
	if must, may := blockRule(stmt); err != nil || !lex.Peek().EOF() || ln.open.Kind == 0 && must || ln.open.Kind != 0 && !may {
		return nil, nil
	}
	return meant, notAKeyword(word, keyword)
}

func notAKeyword(word Token, keyword string) *mistake {
	return newMistake(CodeUnexpected, word.Span(), "`%s` is not a keyword; did you mean `%s`?", excerpt(word.Text), keyword).becomes(keyword)
}

// isMisspeltElse reports whether the word after an `if` block is a slip for `else`.
func (p *parser) isMisspeltElse(word Token) bool {
	if next := blankEnd(p.text, word.End()); word.Text == "" || byteAt(p.text, next) != '{' && !p.atWord(next, "if") {
		return false
	}
	_, certain := diag.NearestForFix(word.Text, []string{"else"})
	return certain
}
