package syntax

import (
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar sees only the shape of a line: the types of its tokens, and the words and signs that it
// names itself. `click button("Save")` and `hover link("Help")` have one shape, and a suite has few.
// Matching costs several times what copying its result does, so each shape is matched once.

var grammar = sync.OnceValue(func() *participle.Parser[Line] {
	return participle.MustBuild[Line](participle.Lexer(terminals{}), participle.UseLookahead(0))
})

// literals holds the words and signs that the grammar names. Its EBNF has them, and nothing else, in quotes.
var literals = sync.OnceValue(func() map[string]bool {
	named := map[string]bool{}
	for i, piece := range strings.Split(grammar().String(), `"`) {
		if i%2 == 1 {
			named[piece] = true
		}
	}
	return named
})

// The bounds on what is remembered, for an editor that runs for days.
const (
	mostShapes   = 10_000
	longestShape = 100
)

// shapes holds the trees of the shapes that have matched. In them, a token's offset is its place in the line.
type shapes[P any] struct {
	trees sync.Map
	count atomic.Int32
}

var (
	lineShapes       shapes[Line]
	expressionShapes shapes[Expression]
)

// match returns the tree of the tokens, or else where and why the grammar stopped.
func (s *shapes[P]) match(tokens []Terminal) (*P, *stop) {
	key := make([]byte, 0, 64)
	for _, token := range tokens {
		key = append(append(key, byte(token.Type)), literalOf(token)...)
	}
	tree, known := s.trees.Load(string(key))
	if !known {
		matched, stopped := matchShape[P](tokens)
		if stopped != nil {
			return nil, stopped
		}
		tree = matched
		if len(tokens) <= longestShape && s.count.Load() < mostShapes {
			s.count.Add(1)
			s.trees.Store(string(key), tree)
		}
	}
	result := new(P)
	fill(reflect.ValueOf(result).Elem(), reflect.ValueOf(tree).Elem(), tokens)
	return result, nil
}

// literalOf returns a token's text if the grammar names it, and else "".
func literalOf(token Terminal) string {
	if literals()[token.Value] {
		return token.Value
	}
	return ""
}

func matchShape[P any](tokens []Terminal) (*P, *stop) {
	parser, err := participle.ParserForProduction[P](grammar())
	if err != nil {
		return nil, &stop{err: err}
	}
	lex, err := lexer.Upgrade(&shapeLexer{tokens: tokens})
	if err != nil {
		return nil, &stop{err: err}
	}
	tree, err := parser.ParseFromLexer(lex, participle.AllowTrailing(true))
	if err != nil || !lex.Peek().EOF() {
		return nil, &stop{index: lex.Cursor(), err: err}
	}
	return tree, nil
}

// shapeLexer gives participle the shape of a line.
type shapeLexer struct {
	tokens []Terminal
	next   int
}

func (l *shapeLexer) Next() (Terminal, error) {
	place := lexer.Position{Offset: l.next}
	if l.next == len(l.tokens) {
		return lexer.EOFToken(place), nil
	}
	token := l.tokens[l.next]
	l.next++
	return Terminal{Type: token.Type, Value: literalOf(token), Pos: place}, nil
}

// fill copies the tree of a shape, with a line's own tokens in it.
func fill(to, from reflect.Value, tokens []Terminal) {
	kind := from.Kind()
	if (kind == reflect.Pointer || kind == reflect.Slice) && from.IsNil() {
		return
	}
	switch place := from.Addr().Interface().(type) {
	case *Terminal:
		to.Set(reflect.ValueOf(&tokens[place.Pos.Offset]).Elem())
		return
	case **Terminal:
		to.Set(reflect.ValueOf(&tokens[(*place).Pos.Offset]))
		return
	case *[]Terminal:
		run := tokens[(*place)[0].Pos.Offset:][:len(*place)]
		to.Set(reflect.ValueOf(run))
		return
	}
	switch kind {
	case reflect.Pointer:
		to.Set(reflect.New(from.Type().Elem()))
		fill(to.Elem(), from.Elem(), tokens)
	case reflect.Slice:
		to.Grow(from.Len())
		to.SetLen(from.Len())
		for i := range from.Len() {
			fill(to.Index(i), from.Index(i), tokens)
		}
	case reflect.Struct:
		for i := range from.NumField() {
			fill(to.Field(i), from.Field(i), tokens)
		}
	default:
		to.Set(from)
	}
}
