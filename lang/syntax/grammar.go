package syntax

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// This file joins the lexer, participle and the expression parser.

const (
	typeWord   = lexer.TokenType(KindWord)
	typeNumber = lexer.TokenType(KindNumber)
	typeString = lexer.TokenType(KindString)
	typeJS     = lexer.TokenType(KindJS)
	typeRegex  = lexer.TokenType(KindRegex)
	typePunct  = lexer.TokenType(KindPunct)
)

// productions lists the statements. It is never matched as a whole: the first word picks one.
type productions struct {
	Definition *Definition `parser:"  @@"`
	Tags       *Tags       `parser:"| @@"`
	Param      *Param      `parser:"| @@"`
	Use        *Use        `parser:"| @@"`
	Let        *Let        `parser:"| @@"`
	Capture    *Capture    `parser:"| @@"`
	If         *If         `parser:"| @@"`
	ForEach    *ForEach    `parser:"| @@"`
	On         *On         `parser:"| @@"`
	WaitUntil  *WaitUntil  `parser:"| @@"`
	Teardown   *Teardown   `parser:"| @@"`
	Property   *Property   `parser:"| @@"`
	Step       *Step       `parser:"| @@"`
}

var grammar = sync.OnceValue(func() *participle.Parser[productions] {
	return participle.MustBuild[productions](
		participle.Lexer(symbols{}),
		participle.UseLookahead(0),
		participle.ParseTypeWith(func(lex *lexer.PeekingLexer) (Expr, error) {
			p := exprParser{lex: lex}
			value := p.expr(LevelOr)
			return value, p.err
		}),
	)
})

// match reads the production P. On an error the result holds what was read before it.
func match[P any, S interface {
	*P
	Stmt
}](lex *lexer.PeekingLexer) (Stmt, error) {
	production, err := participle.ParserForProduction[P](grammar())
	if err != nil {
		return S(new(P)), err
	}
	stmt, err := production.ParseFromLexer(lex, allowTrailing)
	return S(stmt), err
}

var allowTrailing = participle.AllowTrailing(true)

// symbols tells participle the names of the token types that the grammar mentions.
type symbols struct{}

func (symbols) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Word": typeWord, "Punct": typePunct}
}

func (symbols) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("the grammar reads one statement at a time, through a window")
}

// window shows participle the tokens of one statement. It writes them into the same buffer each
// time, since a new PeekingLexer for every line would cost more than matching it.
type window struct {
	lex    *lexer.PeekingLexer
	buffer []lexer.Token
}

// blanks is a lexer of so many empty tokens, the last of them the end.
type blanks int

func (b *blanks) Next() (lexer.Token, error) {
	if *b--; *b == 0 {
		return lexer.Token{Type: lexer.EOF}, nil
	}
	return lexer.Token{}, nil
}

func (w *window) show(tokens []Token) *lexer.PeekingLexer {
	if len(tokens) >= len(w.buffer) {
		size := len(tokens) + 1
		source := blanks(size)
		w.lex, _ = lexer.Upgrade(&source) // blanks never fails
		w.buffer = w.lex.Range(0, lexer.RawCursor(size))
	}
	for i, token := range tokens {
		w.buffer[i] = lexer.Token{Type: lexer.TokenType(token.Kind), Value: token.Text, Pos: lexer.Position{Offset: token.Start}}
	}
	w.buffer[len(tokens)] = lexer.EOFToken(lexer.Position{Offset: tokenAt(tokens, len(tokens)-1).End()})
	w.lex.LoadCheckpoint(lexer.Checkpoint{})
	return w.lex
}

// Parse implements participle.Parseable.
func (w *Word) Parse(lex *lexer.PeekingLexer) error {
	p := exprParser{lex: lex}
	if token := p.peek(); token.Type != typeWord || isReserved(token.Value) {
		p.due(wantType)
	} else {
		*w = p.nextWord()
	}
	return p.err
}

// Parse implements participle.Parseable.
func (n *Name) Parse(lex *lexer.PeekingLexer) error {
	p := exprParser{lex: lex}
	if token := p.peek(); token.Type == typeString || token.Type == typeWord && !isReserved(token.Value) {
		*n = Name(p.wordOrString())
	} else {
		p.due(wantName)
	}
	return p.err
}

// Parse implements participle.Parseable.
func (v *Verb) Parse(lex *lexer.PeekingLexer) error {
	p := exprParser{lex: lex}
	if token := p.peek(); token.Type != typeWord || isReserved(token.Value) {
		p.due(wantVerb)
		return p.err
	}
	*v = Verb(p.nextWord())
	if p.take(".") {
		if p.peek().Type != typeWord {
			p.due(wantAction)
			return p.err
		}
		action := p.nextWord()
		*v = Verb{v.Text + "." + action.Text, v.Span.To(action.Span)}
	}
	return nil
}

// Parse implements participle.Parseable.
func (a *Args) Parse(lex *lexer.PeekingLexer) error {
	p := exprParser{lex: lex}
	if !p.peek().EOF() {
		a.List = p.args("", false)
	}
	return p.err
}

// Parse implements participle.Parseable.
func (o *Options) Parse(lex *lexer.PeekingLexer) error {
	p := exprParser{lex: lex}
	if p.take(",") {
		o.List = p.args("", true)
	}
	return p.err
}
