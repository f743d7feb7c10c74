package syntax

import (
	"errors"
	"io"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"seq/lang/schema"
)

// This file says which terminal of the grammar each token is. No keyword is reserved, so a word's place decides.

// The types of terminal.
const (
	typePunct lexer.TokenType = iota + 1
	// typeKeyword is a keyword that starts a statement, or one of `not`, `is` and `of`.
	typeKeyword
	// typeVerb is any other word that starts a statement.
	typeVerb
	// typeKey is a word or a string that starts an argument or a field, and has a colon after it.
	typeKey
	TypeWord
	typeOperator
	typeBlock
	TypeString
	// TypeTemplate is a string with holes.
	TypeTemplate
	TypeNumber
	// TypeConstant is true, false or null.
	TypeConstant
	TypeRegex
	TypeJS
	TypeNode
)

// terminals is the lexer that participle is built with. It only names the types, as tokens come from the scanner.
type terminals struct{}

func (terminals) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Keyword": typeKeyword, "Verb": typeVerb, "Key": typeKey, "Word": TypeWord, "Operator": typeOperator,
		"Block": typeBlock, "String": TypeString, "Template": TypeTemplate, "Number": TypeNumber, "Constant": TypeConstant,
		"Regex": TypeRegex, "JS": TypeJS, "Node": TypeNode,
	}
}

func (terminals) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("the grammar reads tokens, one statement at a time")
}

// keywordOf returns the keyword that starts a statement, or the zero Keyword if a verb does.
func keywordOf(tokens []Token) schema.Keyword {
	first, second := tokenAt(tokens, 0), tokenAt(tokens, 1)
	switch {
	case first.Kind != KindWord || second.Is("."):
		return schema.Keyword{}
	case first.Is("wait") && second.Is("until") && !tokenAt(tokens, 2).Is(":"):
		return schema.LineKeyword("wait until")
	}
	return schema.LineKeyword(first.Text)
}

// capturedAt is where the step of `let x = STEP` starts.
const capturedAt = 3

// capturesStep reports whether the statement is `let x =`, a verb, and arguments. A bracket that
// touches the verb makes a call or an index; one that stands apart starts an argument.
func capturesStep(tokens []Token) bool {
	verb := tokenAt(tokens, capturedAt)
	if verb.Kind != KindWord || verb.Reserved || !tokens[0].Is("let") || !tokens[2].Is("=") {
		return false
	}
	next := capturedAt + 1
	if tokenAt(tokens, next).Is(".") && tokenAt(tokens, next+1).Kind == KindWord {
		next += 2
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

// terminalOf returns a word or a string as the tree holds it.
func terminalOf(name Token) *Terminal { return &classify([]Token{name}, false)[0] }

// classify returns the terminals of a statement, or of an expression.
func classify(tokens []Token, isStatement bool) []Terminal {
	typed := make([]Terminal, len(tokens), len(tokens)+1)
	for i, token := range tokens {
		typed[i] = Terminal{Type: typeOf(token, tokenAt(tokens, i-1)), Value: token.Text, Pos: lexer.Position{Offset: token.Start}}
	}
	firstArgument := -1
	if isStatement {
		firstArgument = markStart(tokens, typed)
	}
	for i := 0; i+1 < len(tokens); i++ {
		if !tokens[i+1].Is(":") || tokens[i].Kind != KindWord && tokens[i].Kind != KindString {
			continue
		}
		if before := tokenAt(tokens, i-1); i == firstArgument || before.Is(",") || before.Is("(") || before.Is("{") {
			typed[i].Type = typeKey
		}
	}
	return typed
}

// markStart marks a statement's keywords and its verb. It returns where a first argument may stand, or -1.
func markStart(tokens []Token, typed []Terminal) (firstArgument int) {
	verb := 0
	switch keyword := keywordOf(tokens).Name; keyword {
	case "":
		if len(tokens) == 0 || typed[0].Type != TypeWord {
			return -1
		}
	case "let":
		typed[0].Type = typeKeyword
		if !capturesStep(tokens) {
			return -1
		}
		verb = capturedAt
		if keywordOf(tokens[verb:]).Name == "run" {
			typed[verb].Type = typeKeyword
			return -1
		}
	default:
		typed[0].Type = typeKeyword
		if among(keyword, "expect return break continue try teardown") {
			return 1
		}
		return -1
	}
	typed[verb].Type = typeVerb
	if tokenAt(tokens, verb+1).Is(".") {
		return verb + 3
	}
	return verb + 1
}

func typeOf(token, before Token) lexer.TokenType {
	switch token.Kind {
	case KindString:
		return TypeString
	case KindNumber:
		return TypeNumber
	case KindRegex:
		return TypeRegex
	case KindJS:
		if strings.HasPrefix(token.Text, "node") {
			return TypeNode
		}
		return TypeJS
	case KindWord:
		switch {
		case !isReserved(token.Text) || before.Is("."):
			return TypeWord
		case !isOperatorWord(token.Text):
			return TypeConstant
		case among(token.Text, "not is of"):
			return typeKeyword
		}
	}
	if LevelOfOperator(token.Text) > 0 {
		return typeOperator
	}
	return typePunct
}
