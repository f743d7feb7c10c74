package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"seq/lang/diag"
)

// Level is how tightly an operator binds.
type Level int

// The levels, loosest first.
const (
	LevelOr Level = iota + 1
	LevelAnd
	LevelNot
	LevelCompare
	LevelRange
	LevelSum
	LevelProduct
	LevelNegate
	LevelOf
	LevelPostfix
)

// LevelOfOperator returns the level of a binary operator, or 0 if op is none.
func LevelOfOperator(op string) Level {
	switch op {
	case "or":
		return LevelOr
	case "and":
		return LevelAnd
	case "==", "!=", "<", "<=", ">", ">=", "contains", "matches", "is":
		return LevelCompare
	case "..":
		return LevelRange
	case "+", "-":
		return LevelSum
	case "*", "/", "%":
		return LevelProduct
	}
	return 0
}

// exprParser reads expressions by precedence climbing. After its first error it sees only the end
// of the statement, so that callers need not look at every turn.
type exprParser struct {
	lex *lexer.PeekingLexer
	err error
	// depth counts open brackets and prefix operators. links counts the operators that stand above
	// one another in the tree, which is how deep later passes recurse.
	depth, links int
}

func (p *exprParser) peek() *lexer.Token {
	if p.err != nil {
		return &noToken
	}
	return p.lex.Peek()
}

// noToken is what a parser that has failed sees.
var noToken = lexer.Token{Type: lexer.EOF}

func (p *exprParser) at(text string) bool {
	token := p.peek()
	return token.Value == text && (token.Type == typeWord || token.Type == typePunct)
}

func (p *exprParser) take(text string) bool {
	if !p.at(text) {
		return false
	}
	p.lex.Next()
	return true
}

func (p *exprParser) fail(m *mistake) {
	if p.err == nil {
		p.err = mistakeError{m}
	}
}

// due fails at the next token, saying what should have stood there.
func (p *exprParser) due(want string) {
	if p.err == nil {
		p.err = &unexpected{index: p.lex.Cursor(), want: want}
	}
}

// since returns the node that runs from start to the end of the last token taken.
func (p *exprParser) since(start int) Node {
	at := p.lex.RawCursor()
	return Node{span(start, spanOf(&p.lex.Range(max(at-1, 0), max(at, 1))[0]).End)}
}

func spanOf(token *lexer.Token) diag.Span {
	return span(token.Pos.Offset, token.Pos.Offset+len(token.Value))
}

func (p *exprParser) nextWord() Word {
	token := p.lex.Next()
	return Word{token.Value, spanOf(token)}
}

// whole reads an expression that nothing may follow.
func (p *exprParser) whole() Expr {
	value := p.expr(LevelOr)
	if !p.peek().EOF() {
		p.due(wantOperator)
	}
	return value
}

// nested reads an expression one level of nesting further in.
func (p *exprParser) nested(level Level) Expr {
	if p.depth++; p.depth > MaxNesting {
		p.fail(tooDeep(spanOf(p.peek())))
	}
	value := p.expr(level)
	p.depth--
	return value
}

func (p *exprParser) link() {
	if p.links++; p.links > MaxChain {
		p.fail(tooLong(spanOf(p.peek())))
	}
}

// expr reads an expression whose operators bind at least as tightly as level.
func (p *exprParser) expr(level Level) Expr {
	start := p.peek().Pos.Offset
	left := p.prefixed(level)
	for compared := false; ; {
		found := LevelOfOperator(p.peek().Value)
		if found < level {
			return left
		}
		p.link()
		op := p.nextWord()
		if found == LevelCompare && compared {
			p.fail(newMistake(codeChainedComparison, op.Span, "`%s` cannot follow another comparison", op.Text).
				advise("Join two comparisons with `and`, or put the first in parentheses."))
		}
		compared = found == LevelCompare
		if op.Text == "is" {
			negated := p.take("not")
			state := p.state()
			left = &Is{p.since(start), left, negated, state}
		} else {
			right := p.expr(found + 1)
			left = &Binary{p.since(start), op, left, right}
		}
	}
}

func (p *exprParser) state() Word {
	if token := p.peek(); token.Type != typeWord || isReserved(token.Value) {
		p.due(wantState)
		return Word{}
	}
	return p.nextWord()
}

func (p *exprParser) prefixed(level Level) Expr {
	start := p.peek().Pos.Offset
	var inner Level
	switch {
	case p.at("not") && level <= LevelNot:
		inner = LevelNot
	case p.at("-") && level <= LevelNegate:
		inner = LevelNegate
	default:
		return p.read(start, p.postfix(start, p.operand()))
	}
	op := p.nextWord()
	operand := p.nested(inner)
	return &Unary{p.since(start), op, operand}
}

// read finishes `what of X` if `of` follows.
func (p *exprParser) read(start int, what Expr) Expr {
	if !p.at("of") {
		return what
	}
	result := &Of{}
	if call, ok := what.(*Call); ok && call.X == nil {
		result.Name, result.Args = call.Name, call.Args
	} else if name, ok := what.(*Ident); ok {
		result.Name = Word{name.Name, name.Span}
	} else {
		p.fail(newMistake(CodeUnexpected, spanOf(p.peek()), "`of` must follow what is read, as in `text of` or `attr(\"href\") of`"))
		return what
	}
	p.lex.Next()
	result.X = p.nested(LevelOf)
	result.Node = p.since(start)
	return result
}

func (p *exprParser) postfix(start int, x Expr) Expr {
	for {
		switch {
		case p.take("."):
			if p.peek().Type != typeWord {
				p.due(wantField)
				return x
			}
			name := p.nextWord()
			if p.take("(") {
				args := p.args(")", false)
				x = &Call{p.since(start), x, name, args}
			} else {
				x = &Field{p.since(start), x, name}
			}
		case p.take("["):
			index := p.nested(LevelOr)
			p.close("]")
			x = &Index{p.since(start), x, index}
		default:
			return x
		}
		p.link()
	}
}

func (p *exprParser) close(bracket string) {
	if !p.take(bracket) {
		p.due("`" + bracket + "`")
	}
}

func (p *exprParser) operand() Expr {
	token := p.peek()
	node := Node{spanOf(token)}
	switch {
	case token.Type == typeWord && !isOperatorWord(token.Value):
		return p.named()
	case token.Type == typeString:
		return p.stringValue(p.lex.Next())
	case token.Type == typeJS:
		return p.jsValue(p.lex.Next())
	case token.Type == typeNumber:
		value, unit, _ := numberValue(p.lex.Next().Value)
		return &Number{node, value, unit}
	case token.Type == typeRegex:
		slash := strings.LastIndexByte(p.lex.Next().Value, '/')
		return &Regex{node, token.Value[1:slash], token.Value[slash+1:]}
	case p.take("("):
		inside := p.nested(LevelOr)
		p.close(")")
		return &Paren{p.since(node.Span.Start), inside}
	case p.take("["):
		items := p.items()
		return &List{p.since(node.Span.Start), items}
	case p.take("{"):
		members := p.args("}", true)
		return &Object{p.since(node.Span.Start), members}
	}
	p.due(wantValue)
	return nil
}

func (p *exprParser) named() Expr {
	name := p.nextWord()
	switch {
	case isReserved(name.Text):
		return &Constant{Node{name.Span}, name.Text}
	case p.take("("):
		args := p.args(")", false)
		return &Call{p.since(name.Span.Start), nil, name, args}
	}
	return &Ident{Node{name.Span}, name.Text}
}

// each calls item for every entry of a list that ends with closer, or, if that is "", with the statement.
func (p *exprParser) each(closer string, item func()) {
	links, longest := p.links, p.links
	for p.err == nil && (closer == "" || !p.take(closer)) {
		p.links = links
		item()
		longest = max(longest, p.links)
		if p.take(",") {
			continue
		}
		if closer != "" && !p.take(closer) {
			p.due(wantComma)
		}
		break
	}
	p.links = longest
}

func (p *exprParser) items() (items []Expr) {
	p.each("]", func() { items = append(items, p.nested(LevelOr)) })
	return items
}

// args reads arguments up to closer. With keysOnly, each must have a name.
func (p *exprParser) args(closer string, keysOnly bool) (args []Arg) {
	p.each(closer, func() {
		var arg Arg
		at := p.lex.Cursor()
		arg.Name, arg.Named = p.key()
		if !arg.Named && keysOnly {
			p.due(wantKey)
		}
		if closer == "" {
			arg.Value = p.expr(LevelOr)
		} else {
			arg.Value = p.nested(LevelOr)
		}
		if p.err == nil && !arg.Named && len(args) > 0 && args[len(args)-1].Named {
			p.err = &unexpected{index: at, want: wantNamed}
		}
		args = append(args, arg)
	})
	return args
}

// key takes a word or a string, if a colon follows it.
func (p *exprParser) key() (Word, bool) {
	if kind := p.peek().Type; kind != typeWord && kind != typeString {
		return Word{}, false
	}
	at := p.lex.RawCursor()
	if colon := p.lex.Range(at+1, at+2)[0]; colon.Type != typePunct || colon.Value != ":" {
		return Word{}, false
	}
	key := p.wordOrString()
	p.take(":")
	return key, true
}

func (p *exprParser) wordOrString() Word {
	if p.peek().Type == typeWord {
		return p.nextWord()
	}
	quoted := p.stringValue(p.lex.Next())
	if quoted.Parts != nil {
		p.fail(newMistake(CodeUnexpected, quoted.Span, "a name or key is fixed text, so it cannot hold `{{…}}`").
			advise(`To write the braces themselves, escape them: \{\{.`))
	}
	return Word{quoted.Text, quoted.Span}
}
