package syntax

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
)

// The limits on what is read.
const (
	// MaxNesting is how deep blocks may nest, and how deep brackets, holes and prefix operators may.
	MaxNesting = 200
	// MaxChain is how many operators, fields or `else if` branches may follow one another.
	MaxChain = 10_000

	maxDiagnostics = 100
)

// Parse reads a file. It always returns a tree, which holds all that could be read.
func Parse(src *diag.Source) (*Tree, []diag.Diagnostic) { return parseFile(src, false).finish() }

// ParseSteps reads statements that stand in no sequence, as they are typed at a prompt.
func ParseSteps(src *diag.Source) (*Tree, []diag.Diagnostic) {
	p := newParser(src)
	for above, _ := p.gap(); p.pos < len(p.text); above, _ = p.gap() {
		if p.text[p.pos] == '}' {
			p.strayBrace()
		} else {
			p.tree.Statements = append(p.tree.Statements, p.step(above))
		}
	}
	return p.finish()
}

// ParseExpr reads a text that is one expression, which is nil if there is a mistake. The tree holds its literals.
func ParseExpr(src *diag.Source) (*Expression, *Tree, []diag.Diagnostic) {
	p := newParser(src)
	p.gap()
	p.statement(0, false)
	value, flaw := p.expression()
	if flaw != nil {
		p.report(flaw)
	}
	tree, found := p.finish()
	return value, tree, found
}

// expression matches the tokens that were scanned, which nothing may follow.
func (p *parser) expression() (*Expression, *mistake) {
	if p.mistake != nil {
		return nil, p.mistake
	}
	value, stopped := (&rules{tree: p.tree}).matchExpression(p.tokens)
	p.gap()
	switch {
	case stopped != nil:
		return nil, describeExpression(stopped, p.tokens)
	case p.pos < len(p.text):
		rest := span(p.pos, lineEnd(p.text, p.pos))
		return nil, newMistake(codeUnexpected, rest, "`%s` follows a complete expression", excerpt(p.src.Slice(rest)))
	}
	return value, nil
}

// parser walks the blocks of a file.
//
// When braces do not balance, the brace to blame is rarely the one that is left over. Such a file
// is read a second time, byIndent, where a block also ends when its indentation does.
type parser struct {
	scanner
	src   *diag.Source
	tree  *Tree
	found []diag.Diagnostic
	// foundLines holds the line of each of found.
	foundLines []int
	depth      int

	byIndent, unbalanced bool
	// afterBroken is set while the statement before was broken, and brokenIndent is then its
	// indentation. Lines that are indented further are the rest of it, and are not reported.
	afterBroken, muted bool
	brokenIndent       int

	// kept collects every token, for those who asked.
	kept    []Token
	keeping bool
}

func newParser(src *diag.Source) *parser {
	return &parser{
		src:     src,
		tree:    &Tree{parts: map[int][]Part{}},
		scanner: scanner{text: src.Text, indent: indentOf(src.Text, 0), tokens: make([]Token, 0, 24)},
	}
}

func parseFile(src *diag.Source, keepTokens bool) *parser {
	p := newParser(src)
	p.keeping = keepTokens
	p.file()
	if !p.unbalanced {
		return p
	}
	again := newParser(src)
	again.keeping, again.byIndent = keepTokens, true
	again.file()
	if len(again.found) > 0 && len(again.found) <= len(p.found) {
		return again
	}
	return p
}

func (p *parser) keep(tokens ...Token) {
	if p.keeping {
		p.kept = append(p.kept, tokens...)
	}
}

func (p *parser) report(m *mistake) {
	if p.muted || len(p.found) == maxDiagnostics {
		return
	}
	// After a line's first mistake, the rest of it is guesswork. But a lost quote explains all before it.
	line := p.src.Line(m.span.Start)
	if at := slices.Index(p.foundLines, line); at < 0 {
		p.found, p.foundLines = append(p.found, m.diagnostic(p.src)), append(p.foundLines, line)
	} else if m.code == codeUnclosedString {
		p.found[at] = m.diagnostic(p.src)
	}
}

// breaks marks a statement as broken, and reports the mistake if it is the statement's first.
func (p *parser) breaks(stmt *Statement, m *mistake) {
	if stmt.Line != nil {
		stmt.Line = nil
		p.report(m)
	}
}

// finish returns the tree, and the diagnostics in the order of the text, at most one for a line.
func (p *parser) finish() (*Tree, []diag.Diagnostic) {
	for _, m := range p.minorMistakes {
		p.report(m)
	}
	slices.SortStableFunc(p.found, func(a, b diag.Diagnostic) int { return a.Span.Start - b.Span.Start })
	p.tree.Comments = p.comments
	return p.tree, p.found
}

// file reads the statements outside any block. A run of those that cannot stand there is one mistake.
func (p *parser) file() {
	for above, _ := p.gap(); p.pos < len(p.text); above, _ = p.gap() {
		if p.text[p.pos] == '}' {
			p.strayBrace()
			p.muted = true
			continue
		}
		if p.atSequence() {
			p.muted = false
		}
		if stmt := p.topLevel(); stmt != nil {
			stmt.Above = above
			p.tree.Statements = append(p.tree.Statements, stmt)
		}
	}
	p.muted = false
}

// atSequence reports whether the next statement starts a sequence or a helper.
func (s *scanner) atSequence() bool {
	end := wordEnd(s.text, s.pos)
	return schema.LineKeyword(s.text[s.pos:end]).Kind == schema.Definition && byteAt(s.text, end) != '.'
}

// topLevel reads a sequence, a helper or a definition. It returns nil for anything else.
func (p *parser) topLevel() *Statement {
	// Among steps that have lost their block, a `let` is one more of them.
	isDefinition := among(p.upcomingWord().Text, "let const var") && (!p.muted || p.indent == 0)
	isSequence, wasMuted := p.atSequence(), p.muted
	p.muted = !isSequence && !isDefinition
	stmt, h := p.statementHeader()
	p.muted = wasMuted
	if isDefinition && stmt.Kind == "let" {
		p.body(stmt, h)
		return stmt
	}
	if !isSequence || stmt.Kind == "" {
		flaw, standsForSequence := misplaced(stmt, h)
		p.report(flaw)
		if !standsForSequence {
			p.muted = true
			p.body(stmt, h)
			return nil
		}
		h.block = schema.RequiredBlock
	}
	params := paramsInHeader(h.tokens)
	p.body(stmt, h)
	if stmt.Body != nil {
		stmt.Body.Statements = append(params, stmt.Body.Statements...)
	}
	return stmt
}

func (p *parser) strayBrace() {
	brace := Token{Kind: KindClose, Text: "}", Start: p.pos}
	p.keep(brace)
	p.pos++
	p.unbalanced = true
	if !p.afterBroken {
		p.report(strayBracket(brace))
	}
}

// step reads a statement inside a block, with its own blocks.
func (p *parser) step(above []Comment) *Statement {
	wasMuted, indent := p.muted, p.indent
	remainder := p.afterBroken && (indent > p.brokenIndent || strings.IndexByte(")].", p.text[p.pos]) >= 0)
	p.muted = wasMuted || remainder
	if word := p.upcomingWord(); continuesStatement(word.Text) && !among(string(byteAt(p.text, blankEnd(p.text, word.End()))), ". =") {
		p.report(orphan(word))
	}
	stmt, h := p.statementHeader()
	stmt.Above = above
	if remainder || continuesStatement(stmt.Kind) {
		stmt.Line = nil
	}
	if schema.LineKeyword(stmt.Kind).Kind == schema.Definition {
		p.breaks(stmt, newMistake(CodeMisplaced, stmt.Keyword, "a `%s` cannot stand inside another block", stmt.Kind).
			advise("Move it to the top level of the file."))
	}
	p.body(stmt, h)
	switch {
	case stmt.Kind == "if":
		p.branches(stmt, h.indent)
	case stmt.Kind == "try":
		p.catch(stmt)
	case stmt.Line == nil && stmt.Body != nil && p.upcomingWord().Text == "catch":
		p.catch(stmt)
	case stmt.Line == nil && stmt.Body != nil:
		// It may have been meant as an `if`, so an `else` after it is no further mistake.
		p.branches(&Statement{}, h.indent)
	}
	p.muted = wasMuted
	p.afterBroken = stmt.Line == nil && stmt.Body == nil
	if !remainder {
		p.brokenIndent = indent
	}
	return stmt
}

// body reads the block after a header. Where its `{` is missing, indentation stands in.
func (p *parser) body(stmt *Statement, h header) {
	open := h.open
	if open.Kind == 0 {
		if !p.missingBrace(stmt, h) {
			return
		}
		open = Token{Start: stmt.Header.End}
	}
	stmt.Body = p.block(open, h.indent)
	stmt.Span.End = max(stmt.Span.End, stmt.Body.Span.End)
}

// missingBrace reports a header that lacks its `{`, and whether a block follows all the same.
func (p *parser) missingBrace(stmt *Statement, h header) bool {
	if h.block != schema.RequiredBlock {
		last := tokenAt(h.tokens, len(h.tokens)-1)
		return last.Kind == KindBad && byteAt(p.text, last.End()-1) == '{'
	}
	next, indent, _ := p.upcoming(p.pos)
	flaw := newMistake(codeMissingBlock, stmt.Header, "`{` is missing at the end of this `%s` line", p.src.Slice(stmt.Keyword)).
		advise("A block opens on the line of its header, and closes with `}`.")
	if byteAt(p.text, next) == '{' {
		end := span(stmt.Header.End, stmt.Header.End)
		p.breaks(stmt, flaw.edit("Move the { up", diag.Edit{Span: end, Text: " {"}, diag.Edit{Span: span(next, next+1)}))
		p.gap()
		p.pos = next + 1
		return true
	}
	p.breaks(stmt, flaw)
	p.unbalanced = true
	return indent > h.indent || schema.LineKeyword(stmt.Kind).Kind == schema.Definition
}

// block reads statements up to the `}` that matches open, whose header is indented by indent.
func (p *parser) block(open Token, indent int) *Block {
	block := &Block{Span: open.Span()}
	if p.depth > MaxNesting {
		p.report(tooDeep(open.Span()))
		p.skipBlock()
		block.Span.End = p.pos
		return block
	}
	p.depth++
	defer func() { p.depth-- }()
	p.afterBroken = false
	_, bodyIndent, _ := p.upcoming(p.pos)
	guided := p.byIndent && (indent > 0 || bodyIndent > 0)
	for {
		next, nextIndent, startsLine := p.upcoming(p.pos)
		brace := byteAt(p.text, next) == '}'
		if guided && startsLine && (nextIndent < indent || nextIndent == indent && !brace) {
			return p.unclosed(block, open)
		}
		above, _ := p.gap()
		switch {
		case p.pos == len(p.text) || p.indent == 0 && p.atSequence():
			return p.unclosed(block, open)
		case p.text[p.pos] != '}':
			stmt := p.step(above)
			block.Statements = append(block.Statements, stmt)
			block.Span.End = stmt.Span.End
		case guided && startsLine && nextIndent > indent, guided && !startsLine && p.afterBroken && p.indent > indent:
			p.strayBrace()
		default:
			p.keep(Token{Kind: KindClose, Text: "}", Start: p.pos})
			p.pos++
			block.Span.End = p.pos
			return block
		}
	}
}

// unclosed reports a block at its `{`, unless that was missing and has been reported.
func (p *parser) unclosed(block *Block, open Token) *Block {
	p.unbalanced = true
	if open.Kind == KindOpen {
		p.report(newMistake(CodeUnclosedBlock, open.Span(), "this block is never closed: `}` is missing").
			advise("Add a `}` after the block's last step."))
	}
	return block
}

// skipBlock passes over a block without recursing.
func (p *parser) skipBlock() {
	for depth := 1; depth > 0; {
		p.gap()
		switch {
		case p.pos == len(p.text):
			return
		case p.text[p.pos] == '}':
			p.pos++
			depth--
		default:
			p.statement(1, false)
			if p.last().Kind == KindOpen {
				depth++
			}
		}
	}
}
