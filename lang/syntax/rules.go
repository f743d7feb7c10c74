package syntax

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"
)

// rules checks what a grammar without lookahead cannot say, and decodes the strings on its way.
type rules struct {
	tree *Tree
	// open holds the brackets and holes around the next token. The first entry is the statement itself.
	open []nesting
	// links counts the operators and suffixes that stand above one another, which is how deep later passes recurse.
	links int
}

// nesting is the state of the list between two brackets.
type nesting struct {
	// depth counts the brackets and prefix operators around it.
	depth int
	// nots and signs count the prefix operators that are still open inside it; signs are `-` and `of`.
	nots, signs int
	// firstLinks is the count of links at its start, and mostLinks the highest of any item.
	firstLinks, mostLinks int
	// takesArguments is set for a step or a call, and named once an argument of it had a name.
	takesArguments, named bool
	compared              bool
}

func (r *rules) innermost() *nesting { return &r.open[len(r.open)-1] }

func (r *rules) depth() int {
	if len(r.open) == 0 {
		return -1
	}
	in := r.innermost()
	return in.depth + in.nots + in.signs
}

func (r *rules) enter(takesArguments bool) {
	r.open = append(r.open, nesting{depth: r.depth() + 1, firstLinks: r.links, takesArguments: takesArguments})
}

func (r *rules) leave() {
	r.links = max(r.links, r.innermost().mostLinks)
	r.open = r.open[:len(r.open)-1]
}

// check returns the first token that breaks a rule, or nil. Its brackets are known to balance.
func (r *rules) check(tokens []Token, typed []Terminal) *stop {
	r.enter(slices.ContainsFunc(typed, func(t Terminal) bool { return t.Type == typeVerb }))
	for i, token := range tokens {
		m := r.order(tokens, i, typed[i].Type)
		if m == nil {
			m = r.limits(token, tokenAt(tokens, i-1), typed[i].Type)
		}
		if m == nil {
			m = r.decode(token, &typed[i])
		}
		if m != nil {
			return &stop{index: i, broken: m}
		}
	}
	r.leave()
	return nil
}

// order checks the order of arguments and of operators.
func (r *rules) order(tokens []Token, i int, kind lexer.TokenType) *mistake {
	in, token, before := r.innermost(), tokens[i], tokenAt(tokens, i-1)
	switch level := LevelOfOperator(token.Text); {
	case kind == typeKey:
		in.named = true
	case token.Is(",") && before.Is(","):
		return place{tokens, i, wantValue}.plain()
	case in.named && in.takesArguments && before.Is(",") && startsValue(token) && !tokenAt(tokens, i+1).Is("="):
		return newMistake(codeArgumentOrder, token.Span(), "`%s` has no name, but follows a named argument", excerpt(token.Text)).
			advise("Positional arguments come first; then those written `name: value`.")
	case kind == typeKeyword && token.Is("not") && bindsTighterThanNot(before):
		return newMistake(codeMissingValue, token.Span(), "`not` needs parentheses after `%s`: write `(not …)`", before.Text)
	case token.Prefix:
	case level == LevelCompare && in.compared:
		return newMistake(codeChainedComparison, token.Span(), "`%s` cannot follow another comparison", token.Text).
			advise("Join two comparisons with `and`, or put the first in parentheses.")
	case level == LevelCompare:
		in.compared = true
	case level == LevelAnd || level == LevelOr || kind == TypeWord || token.Is(","):
		in.compared = false
	}
	return nil
}

func startsValue(t Token) bool { return t.startsOperand() || t.Is("(") || t.Is("[") || t.Is("-") }

func bindsTighterThanNot(t Token) bool {
	isOperator := t.Kind == KindPunct || t.Reserved
	return isOperator && !t.Is("is") && (LevelOfOperator(t.Text) > LevelNot || t.Is("of"))
}

// limits counts how deep the token lies, and how long its chain is.
func (r *rules) limits(token, before Token, kind lexer.TokenType) *mistake {
	switch in := r.innermost(); {
	case isOpener(token):
		if token.Is("[") && !token.Prefix {
			r.links++
		}
		r.enter(token.Is("(") && !token.Prefix)
	case isCloser(token) && len(r.open) > 1:
		r.leave()
	case token.Is(","):
		in.mostLinks, r.links = max(in.mostLinks, r.links), in.firstLinks
		in.nots, in.signs = 0, 0
	case token.Is("."):
		r.links++
	case kind == typeKeyword && token.Is("not"):
		if !before.Is("is") {
			in.nots++
		}
	case kind == typeKeyword && token.Is("of"), token.Is("-") && token.Prefix:
		in.signs++
	case kind == typeOperator || kind == typeKeyword && token.Is("is"):
		r.links++
		in.signs = 0
		if LevelOfOperator(token.Text) < LevelNot {
			in.nots = 0
		}
	}
	switch {
	case r.depth() > MaxNesting:
		return tooDeep(token.Span())
	case r.links > MaxChain:
		return tooLong(token.Span())
	}
	return nil
}
