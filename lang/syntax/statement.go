package syntax

import "github.com/alecthomas/participle/v2/lexer"

// line is one statement's header as the lexer cut it.
type line struct {
	tokens []Token
	// open is the `{` that follows, if one does.
	open   Token
	indent int
}

// header reads the next statement up to its block, and reports its mistake, if it has one.
func (p *parser) header() (Stmt, line) {
	start := p.pos
	ln := line{indent: p.indent}
	p.statement(1, p.byIndent)
	p.keep(p.tokens...)
	if ln.tokens = p.tokens; p.last().Kind == KindOpen {
		ln.tokens, ln.open = p.tokens[:len(p.tokens)-1], p.last()
	}
	flaw, written := p.mistake, ln.tokens
	keyword, extent := span(start, start+1), span(start, start+1)
	if len(written) > 0 {
		keyword, extent = written[0].Span(), span(start, written[len(written)-1].End())
	}
	if meant, habit := p.foreignStatement(written); habit != nil {
		ln.tokens, flaw = meant, habit
	}
	lex := p.window.show(ln.tokens)
	stmt, err := production(lex, ln.tokens)
	stopped, at := err != nil || !lex.Peek().EOF(), lex.Cursor()
	if _, may := blockRule(stmt); flaw == nil && (stopped || ln.open.Kind != 0 && !may) {
		if meant, slip := p.misspeltKeyword(ln); slip != nil {
			ln.tokens, flaw = meant, slip
			stmt, _ = production(p.window.show(meant), meant)
		} else if stopped {
			flaw = p.describeStatement(stmt, err, at, ln)
		}
	}
	base := stmt.Base()
	base.Span, base.Header, base.Keyword = extent, extent, keyword
	if capture, ok := stmt.(*Capture); ok && capture.Step != nil {
		inner := capture.Step.Base()
		inner.Keyword = ln.tokens[3].Span()
		inner.Span = inner.Keyword.To(extent)
		inner.Header = inner.Span
	}
	if flaw != nil {
		p.breaks(stmt, flaw)
	}
	return stmt, ln
}

// production matches the tokens against the production that their first word picks.
func production(lex *lexer.PeekingLexer, tokens []Token) (Stmt, error) {
	second := tokenAt(tokens, 1)
	if second.Is(".") {
		return match[Step](lex)
	}
	switch tokenAt(tokens, 0).Text {
	case "sequence", "helper":
		return match[Definition](lex)
	case "description", "outcome", "start", "socket", "examples", "meta":
		return match[Property](lex)
	case "tags":
		return match[Tags](lex)
	case "param", "secret":
		return match[Param](lex)
	case "run", "browser", "given":
		return match[Use](lex)
	case "let":
		return letOrCapture(lex, tokens)
	case "if":
		return match[If](lex)
	case "forEach":
		return match[ForEach](lex)
	case "on":
		return match[On](lex)
	case "teardown":
		return match[Teardown](lex)
	case "wait":
		if second.Is("until") && !tokenAt(tokens, 2).Is(":") {
			return match[WaitUntil](lex)
		}
	}
	return match[Step](lex)
}

func letOrCapture(lex *lexer.PeekingLexer, tokens []Token) (Stmt, error) {
	if len(tokens) < 5 || !startsStep(tokens[3:]) {
		return match[Let](lex)
	}
	stmt, err := match[Capture](lex)
	if capture, ok := stmt.(*Capture); ok && err == nil {
		if first := tokens[3].Text; first == "run" || first == "wait" {
			capture.Step, err = production(lex, tokens[3:])
		} else {
			capture.Step, err = match[Step](lex)
		}
	}
	return stmt, err
}

// startsStep reports whether the tokens are a verb that arguments follow. A bracket that touches
// the name makes a call or an index; one that stands apart starts an argument.
func startsStep(tokens []Token) bool {
	if tokens[0].Kind != KindWord || tokens[0].Reserved {
		return false
	}
	next := 1
	if tokens[1].Is(".") && tokenAt(tokens, 2).Kind == KindWord {
		next = 3
	}
	switch token := tokenAt(tokens, next); {
	case token.Is("(") || token.Is("["):
		return token.Start > tokens[next-1].End()
	case token.Is("not"):
		return tokenAt(tokens, next+1).startsOperand() || tokenAt(tokens, next+1).Is("(")
	default:
		return token.startsOperand()
	}
}

// blockRule says whether a statement must have a block, and whether it may.
func blockRule(stmt Stmt) (must, may bool) {
	switch stmt := stmt.(type) {
	case *Definition, *If, *ForEach, *On, *Teardown:
		return true, true
	case *WaitUntil:
		return false, true
	case *Capture:
		return blockRule(stmt.Step)
	}
	return false, false
}
