package syntax

import (
	"slices"
	"strings"
	"sync"

	"seq/lang/diag"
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
func Parse(src *diag.Source) (*File, []diag.Diagnostic) {
	p, file := parseFile(src, false)
	return file, p.finish()
}

// ParseSteps reads statements that stand in no sequence, as they are typed at a prompt.
func ParseSteps(src *diag.Source) ([]Stmt, []Comment, []diag.Diagnostic) {
	p := newParser(src)
	var stmts []Stmt
	for above, _ := p.gap(); p.pos < len(p.text); above, _ = p.gap() {
		if p.text[p.pos] == '}' {
			p.strayBrace()
		} else {
			stmts = append(stmts, p.step(above))
		}
	}
	return stmts, p.comments, p.finish()
}

// ParseExpr reads a text that is one expression. The result is nil if there is a mistake.
func ParseExpr(src *diag.Source) (Expr, []diag.Diagnostic) {
	p := newParser(src)
	p.gap()
	p.statement(0, false)
	flaw := p.mistake
	reader := exprParser{lex: p.window.show(p.tokens)}
	value := reader.whole()
	if p.gap(); flaw == nil && reader.err != nil {
		flaw = describe(reader.err, p.tokens)
	} else if flaw == nil && p.pos < len(p.text) {
		rest := span(p.pos, lineEnd(p.text, p.pos))
		flaw = newMistake(CodeUnexpected, rest, "`%s` follows a complete expression", excerpt(src.Slice(rest)))
	}
	if flaw != nil {
		p.report(flaw)
		value = nil
	}
	return value, p.finish()
}

// parser walks the blocks of a file.
//
// When braces do not balance, the brace to blame is rarely the one that is left over. Such a file
// is read a second time, byIndent, where a block also ends when its indentation does.
type parser struct {
	scanner
	src    *diag.Source
	window *window
	found  []diag.Diagnostic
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

var windows = sync.Pool{New: func() any { return new(window) }}

func newParser(src *diag.Source) *parser {
	shared, _ := windows.Get().(*window)
	return &parser{src: src, window: shared, scanner: scanner{text: src.Text, indent: indentOf(src.Text, 0), tokens: make([]Token, 0, 24)}}
}

func parseFile(src *diag.Source, keepTokens bool) (*parser, *File) {
	p := newParser(src)
	p.keeping = keepTokens
	file := p.file()
	if !p.unbalanced {
		return p, file
	}
	again := newParser(src)
	again.keeping, again.byIndent = keepTokens, true
	if second := again.file(); len(again.found) > 0 && len(again.found) <= len(p.found) {
		return again, second
	}
	return p, file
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
func (p *parser) breaks(stmt Stmt, m *mistake) {
	if base := stmt.Base(); !base.Broken {
		base.Broken = true
		p.report(m)
	}
}

// finish returns the diagnostics in the order of the text, at most one for a line.
func (p *parser) finish() []diag.Diagnostic {
	windows.Put(p.window)
	for _, aside := range p.asides {
		p.report(aside)
	}
	slices.SortStableFunc(p.found, func(a, b diag.Diagnostic) int { return a.Span.Start - b.Span.Start })
	return p.found
}

func (p *parser) file() *File {
	file := &File{}
	for above, _ := p.gap(); p.pos < len(p.text); above, _ = p.gap() {
		if p.text[p.pos] == '}' {
			p.strayBrace()
			p.muted = true
			continue
		}
		if p.atDefinition() {
			p.muted = false
		}
		if definition := p.definition(above); definition != nil {
			file.Definitions = append(file.Definitions, definition)
		}
	}
	p.muted = false
	file.Comments = p.comments
	return file
}

// atDefinition reports whether the next statement starts a sequence or a helper.
func (p *parser) atDefinition() bool {
	for _, word := range [...]string{"sequence", "helper"} {
		if p.atWord(p.pos, word) {
			return byteAt(p.text, p.pos+len(word)) != '.'
		}
	}
	return false
}

// definition reads a statement at the top of a file. A run of other statements there is one mistake.
func (p *parser) definition(above []Comment) *Definition {
	wasMuted := p.muted
	p.muted = wasMuted || !p.atDefinition()
	stmt, ln := p.header()
	p.muted = wasMuted
	definition, ok := stmt.(*Definition)
	if !ok {
		var flaw *mistake
		definition, flaw = misplaced(stmt, ln)
		p.report(flaw)
		if definition == nil {
			p.muted = true
			p.blocks(stmt, ln)
			return nil
		}
	}
	definition.Above = above
	params := paramsInHeader(ln.tokens)
	if p.blocks(definition, ln); definition.Body != nil && params != nil {
		definition.Body.Stmts = append(params, definition.Body.Stmts...)
	}
	return definition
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
func (p *parser) step(above []Comment) Stmt {
	wasMuted, indent := p.muted, p.indent
	remainder := p.afterBroken && (indent > p.brokenIndent || strings.IndexByte(")].", p.text[p.pos]) >= 0)
	p.muted = wasMuted || remainder
	stmt, ln := p.header()
	base := stmt.Base()
	base.Above, base.Broken = above, base.Broken || remainder
	if definition, nested := stmt.(*Definition); nested {
		p.breaks(stmt, newMistake(codeMisplaced, base.Keyword, "a `%s` cannot stand inside another block", definition.Kind).
			advise("Move it to the top level of the file."))
	}
	p.blocks(stmt, ln)
	if branch, ok := stmt.(*If); ok {
		p.branches(branch, ln.indent)
	} else if base.Broken && base.Body != nil {
		// It may have been meant as an `if`, so an `else` after it is no further mistake.
		p.branches(&If{}, ln.indent)
	}
	p.muted = wasMuted
	if p.afterBroken = base.Broken && base.Body == nil; !remainder {
		p.brokenIndent = indent
	}
	return stmt
}

// blocks reads the block after a header. Where its `{` is missing, indentation stands in.
func (p *parser) blocks(stmt Stmt, ln line) {
	base := stmt.Base()
	must, may := blockRule(stmt)
	open := ln.open
	if open.Kind == 0 {
		if !must && !base.Broken || !p.missingBrace(stmt, ln, must) {
			return
		}
		open = Token{Text: p.text[base.Header.End:base.Header.End], Start: base.Header.End}
	} else if !may {
		p.breaks(stmt, unwantedBlock(ln))
	}
	base.Body = p.block(open, ln.indent)
	base.Span.End = max(base.Span.End, base.Body.Span.End)
}

// missingBrace reports a header without its `{`, and whether a block follows all the same.
func (p *parser) missingBrace(stmt Stmt, ln line, must bool) bool {
	base := stmt.Base()
	if !must {
		last := tokenAt(ln.tokens, len(ln.tokens)-1)
		return last.Kind == KindBad && byteAt(p.text, last.End()-1) == '{'
	}
	next, indent, _ := p.upcoming(p.pos)
	end := span(base.Header.End, base.Header.End)
	flaw := newMistake(codeMissingBlock, base.Header, "`{` is missing at the end of this `%s` line", p.src.Slice(base.Keyword)).
		advise("A block opens on the line of its header, and closes with `}`.")
	if byteAt(p.text, next) == '{' {
		flaw.fix = &diag.Fix{Title: "Move the { up", Edits: []diag.Edit{{Span: end, Text: " {"}, {Span: span(next, next+1)}}}
		p.breaks(stmt, flaw)
		p.gap()
		p.pos = next + 1
		return true
	}
	p.breaks(stmt, flaw)
	_, top := stmt.(*Definition)
	p.unbalanced = true
	return indent > ln.indent || top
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
		case p.pos == len(p.text) || p.atDefinition() && p.indent == 0:
			return p.unclosed(block, open)
		case p.text[p.pos] != '}':
			block.Stmts = append(block.Stmts, p.step(above))
			block.Span.End = block.Stmts[len(block.Stmts)-1].Base().Span.End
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
		if p.gap(); p.pos == len(p.text) {
			return
		}
		if p.text[p.pos] == '}' {
			p.pos++
			depth--
		} else if p.statement(1, false); p.last().Kind == KindOpen {
			depth++
		}
	}
}
