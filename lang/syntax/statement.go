package syntax

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/schema"
)

// header is one statement up to its block, as the scanner cut it.
type header struct {
	tokens []Token
	// open is the `{` that follows, if one does.
	open   Token
	indent int
	block  schema.BlockRule
}

// statementHeader reads the next statement up to its block, and reports its mistake, if it has one.
func (p *parser) statementHeader() (*Statement, header) {
	start := p.pos
	h := header{indent: p.indent}
	p.statement(1, p.byIndent)
	p.keep(p.tokens...)
	h.tokens = p.tokens
	if p.last().Kind == KindOpen {
		h.tokens, h.open = p.tokens[:len(p.tokens)-1], p.last()
	}
	stmt := &Statement{Keyword: span(start, start+1), Header: span(start, start+1)}
	if len(h.tokens) > 0 {
		stmt.Keyword, stmt.Header = h.tokens[0].Span(), span(start, h.tokens[len(h.tokens)-1].End())
	}
	stmt.Span = stmt.Header

	flaw := p.mistake
	if meant, habit := p.foreignStatement(h); habit != nil {
		h.tokens, flaw = meant, habit
	}
	if flaw == nil {
		stmt.Line, flaw = p.line(&h)
	}
	keyword := keywordOf(h.tokens)
	stmt.Kind, h.block = keyword.Name, keyword.Block
	if name := tokenAt(h.tokens, 1); stmt.Kind != "" && isName(name) {
		stmt.Name = terminalOf(name)
	}
	if flaw != nil {
		p.report(flaw)
	}
	return stmt, h
}

func isName(t Token) bool { return t.Kind == KindString || t.Kind == KindWord && !isReserved(t.Text) }

// line matches a header against the grammar. If a keyword was misspelt, it leaves the one that was meant in h.
func (p *parser) line(h *header) (*Line, *mistake) {
	// A missing `{` is reported with the block, where the lines after it show what was meant.
	withBlock := h.open.Kind != 0 || keywordOf(h.tokens).Block == schema.RequiredBlock
	line, stopped := p.tree.matchLine(h.tokens, withBlock)
	if stopped == nil {
		return line, nil
	}
	if meant, slip := p.misspeltKeyword(*h); slip != nil {
		h.tokens = meant
		return nil, slip
	}
	return nil, describeStatement(stopped, *h, p.text)
}

// misspeltKeyword returns the tokens that were meant, if a statement that is wrong would be right with one word changed.
func (p *parser) misspeltKeyword(h header) ([]Token, *mistake) {
	at, known := 0, append(blockKeywords(), "let", "param", "secret")
	if tokenAt(h.tokens, 0).Is("wait") {
		at, known = 1, []string{"until"}
	}
	word := tokenAt(h.tokens, at)
	if word.Kind != KindWord || keywordOf(h.tokens).Name != "" {
		return nil, nil
	}
	keyword, certain := diag.NearestForFix(word.Text, known)
	if at == 1 && among(word.Text, "for till") {
		keyword, certain = "until", true
	}
	if !certain {
		return nil, nil
	}
	meant := slices.Clone(h.tokens)
	meant[at].Text = keyword
	if _, stopped := p.tree.matchLine(meant, h.open.Kind != 0); stopped != nil {
		return nil, nil
	}
	return meant, notAKeyword(word, keyword)
}

// blockKeywords lists the words that start a step with a block.
func blockKeywords() []string {
	var names []string
	for _, keyword := range schema.Keywords() {
		if keyword.Kind == schema.Statement && keyword.Block == schema.RequiredBlock && !continuesStatement(keyword.Name) {
			names = append(names, keyword.Name)
		}
	}
	return names
}

// continuesStatement reports whether a keyword follows the block of another.
func continuesStatement(keyword string) bool { return keyword == "else" || keyword == "catch" }

func notAKeyword(word Token, keyword string) *mistake {
	return newMistake(codeUnexpected, word.Span(), "`%s` is not a keyword; did you mean `%s`?", excerpt(word.Text), keyword).becomes(keyword)
}

// upcomingWord returns the word that starts the next statement. Its text is empty if none does.
func (p *parser) upcomingWord() Token {
	next, _, _ := p.upcoming(p.pos)
	return Token{Kind: KindWord, Text: p.text[next:wordEnd(p.text, next)], Start: next}
}

// branches reads the `else if` and `else` blocks that follow first.
func (p *parser) branches(first *Statement, indent int) {
	last, end := first, first.Span.End
	for count := 1; last == first || last.Kind == "if"; count++ {
		word := p.upcomingWord()
		if p.isMisspeltElse(word) {
			p.report(notAKeyword(word, "else"))
		} else if word.Text != "else" && !isForeignElseIf(word.Text) {
			break
		}
		branch := p.branch(word, indent)
		end = branch.Span.End
		if count == MaxChain {
			p.breaks(first, tooLong(word.Span()))
		} else if count < MaxChain {
			last.Next, last = branch, branch
		}
	}
	for branch := first; branch != nil; branch = branch.Next {
		branch.Span.End = end
	}
}

// branch reads the `else` that starts with word. For an `else if` it returns the `if`.
func (p *parser) branch(word Token, indent int) *Statement {
	p.gap()
	afterWord := blankEnd(p.text, word.End())
	if !isForeignElseIf(word.Text) && p.atWord(afterWord, "if") {
		p.keep(word)
		p.pos = afterWord
	}
	stmt, h := p.statementHeader()
	if stmt.Kind != "if" {
		h.indent, h.block = indent, schema.RequiredBlock
		if stmt.Kind != "else" {
			stmt.Kind = "else"
			p.breaks(stmt, newMistake(codeUnexpected, word.Span(), "a condition is due after `else if`"))
		}
	}
	p.body(stmt, h)
	return stmt
}

func isForeignElseIf(word string) bool { return among(word, "elif elsif elseif elseIf") }

// isMisspeltElse reports whether the word after an `if` block is a slip for `else`.
func (p *parser) isMisspeltElse(word Token) bool {
	next := blankEnd(p.text, word.End())
	if word.Text == "" || word.Text == "else" || isForeignElseIf(word.Text) || byteAt(p.text, next) != '{' && !p.atWord(next, "if") {
		return false
	}
	_, certain := diag.NearestForFix(word.Text, []string{"else"})
	return certain
}

// catch reads the `catch` block that follows a `try`.
func (p *parser) catch(try *Statement) {
	word := p.upcomingWord()
	_, isCatch := diag.NearestForFix(word.Text, []string{"catch"})
	switch {
	case word.Text == "catch":
	case isCatch || among(word.Text, "except rescue"):
		p.breaks(try, notAKeyword(word, "catch"))
	case word.Text == "finally":
		p.breaks(try, noFinally(word))
	default:
		p.breaks(try, newMistake(codeMissingBlock, try.Keyword, "this `try` has no `catch`").
			advise("Write `try { … } catch error { … }`. An empty `catch { }` goes on after a failure."))
		return
	}
	p.gap()
	stmt, h := p.statementHeader()
	h.block = schema.RequiredBlock
	if name := tokenAt(h.tokens, len(h.tokens)-1); stmt.Line == nil && len(h.tokens) > 1 {
		// The name in `catch (error)` and `except Error as error` is still bound.
		if name.Is(")") {
			name = h.tokens[len(h.tokens)-2]
		}
		if isName(name) {
			stmt.Name = terminalOf(name)
		}
	}
	p.body(stmt, h)
	try.Next, try.Span.End = stmt, stmt.Span.End
	if stmt.Line == nil || stmt.Line.Catch == nil {
		try.Line = nil
	}
}
