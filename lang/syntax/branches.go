package syntax

import "seq/lang/diag"

// branches reads the `else if` and `else` blocks that follow first.
func (p *parser) branches(first *If, indent int) {
	last, end := first, first.Span.End
	for count := 1; last.Else == nil; count++ {
		next, _, _ := p.upcoming(p.pos)
		word := Token{Kind: KindWord, Text: p.text[next:wordEnd(p.text, next)], Start: next}
		if word.Text != "else" && !isForeignElseIf(word.Text) {
			if !p.isMisspeltElse(word) {
				break
			}
			p.report(notAKeyword(word, "else"))
		}
		p.gap()
		if !isForeignElseIf(word.Text) {
			p.keep(word)
			p.pos = blankEnd(p.text, word.End())
			if !p.atWord(p.pos, "if") {
				last.Else = p.elseBlock(word, indent)
				end = last.Else.Span.End
				break
			}
		}
		branch := p.elseIf(word)
		if end = branch.Span.End; count == MaxChain {
			p.breaks(first, tooLong(word.Span()))
		} else if count < MaxChain {
			last.ElseIf, last = branch, branch
		}
	}
	for branch := first; branch != nil; branch = branch.ElseIf {
		branch.Span.End = end
	}
}

func isForeignElseIf(word string) bool {
	return word == "elif" || word == "elsif" || word == "elseif" || word == "elseIf"
}

func (p *parser) elseIf(word Token) *If {
	stmt, ln := p.header()
	branch, ok := stmt.(*If)
	if !ok {
		branch = &If{Statement: *stmt.Base()}
		p.breaks(branch, newMistake(CodeUnexpected, word.Span(), "a condition is due after `else if`"))
	}
	p.blocks(branch, ln)
	return branch
}

func (p *parser) elseBlock(word Token, indent int) *Block {
	holder := &If{Statement: Statement{Span: word.Span(), Header: word.Span(), Keyword: word.Span()}}
	ln := line{indent: indent}
	if p.statement(1, p.byIndent); p.last().Kind == KindOpen {
		ln.open = p.last()
	}
	p.keep(p.tokens...)
	if extra := p.token(0); extra.Kind != 0 && extra.Kind != KindOpen {
		p.breaks(holder, newMistake(CodeUnexpected, extra.Span(), "`{` or `if` is due after `else`, not `%s`", excerpt(extra.Text)).
			advise("A branch with a condition is written `else if CONDITION { … }`."))
	}
	if p.blocks(holder, ln); holder.Body == nil {
		return &Block{Span: diag.Span{Start: word.End(), End: word.End()}}
	}
	return holder.Body
}
