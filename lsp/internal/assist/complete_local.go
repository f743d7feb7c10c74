package assist

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// This file finds the names that exist only inside the expression at the caret. It reads tokens, since that expression is half typed.

// definitionValue completes a `let` that stands outside any block.
func (c *completer) definitionValue(before tokens) {
	if before.index("=") >= 0 {
		c.addDefinitionParams()
		c.argument(before)
	}
}

// addDefinitionParams adds the params of the function whose value the caret is in, if it is in one.
func (c *completer) addDefinitionParams() {
	if c.caret.Depth > 0 {
		return
	}
	head := tokens(syntax.Tokens(diag.NewSource("", c.text[c.caret.Start:c.caret.Word.Start])))
	for _, token := range head[:max(head.index("="), 0)].from(2) {
		if token.Kind == syntax.KindWord {
			c.variables = append(c.variables, variable{token.Text, schema.Any})
		}
	}
}

// addItems adds the item of each comprehension around the caret, which may be bound after it.
func (c *completer) addItems(before tokens) {
	all := slices.Concat(before, c.restOfLine())
	var open []int
	for at := before.opener(); at >= 0 && len(open) < syntax.MaxNesting; at = before[:at].opener() {
		open = append(open, at)
	}
	for _, at := range slices.Backward(open) {
		inside := all[at+1:]
		clause := inside.forClause()
		if !all[at].Is("[") || clause < 0 || !inside.at(clause+2).Is("in") {
			continue
		}
		list := inside[clause+3:]
		end := list.indexFunc(func(t syntax.Token) bool { return t.Is("where") || nesting(t) < 0 })
		if end >= 0 {
			list = list[:end]
		}
		c.variables = append(c.variables, variable{inside[clause+1].Text, itemType(c.typeOf(list))})
	}
}

func (c *completer) restOfLine() tokens {
	start := c.caret.Word.End
	rest := c.text[start:]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		rest = rest[:end]
	}
	if c.caret.Quote != 0 || c.caret.InHole {
		return nil
	}
	found := syntax.Tokens(diag.NewSource("", rest))
	for i := range found {
		found[i].Start += start
	}
	return found
}

// forClause returns where the `for` is among the tokens inside a bracket, or -1.
func (ts tokens) forClause() int {
	at := ts.indexFunc(func(t syntax.Token) bool { return t.Is("for") || nesting(t) < 0 })
	if at < 0 || !ts[at].Is("for") {
		return -1
	}
	return at
}

// comprehension completes the words of `[… for NAME in LIST where CONDITION]`, and reports whether nothing else can follow.
func (c *completer) comprehension(before tokens) bool {
	open := before.opener()
	if open < 0 || !before[open].Is("[") || !before[open].Prefix || c.caret.Quote != 0 {
		return false
	}
	inside := before[open+1:]
	clause := inside.forClause()
	switch after := len(inside) - clause; {
	case clause < 0:
		if inside.endsOperand() && len(inside.split()) == 1 {
			c.keywords(rankLikely, "for")
		}
		return false
	case after == 1:
	case after == 2:
		c.keywords(rankNeeded, "in")
	case after == 3:
		c.values(schema.List, rankRare)
	case inside.at(-1).Is("where"):
		c.values(schema.Boolean, rankUsual)
	case inside.endsOperand() && inside[clause:].index("where") < 0:
		c.keywords(rankNeeded, "where")
	case inside.endsOperand():
		c.keywords(rankLikely, comparisonKeywords...)
	default:
		return false
	}
	return true
}
