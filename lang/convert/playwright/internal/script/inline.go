package script

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Placeholder is the first of the private characters that stand for a function's parameters in what Expression gives.
const Placeholder = '\U000F1000'

// Expression is an arrow function that is no more than one.
type Expression struct {
	// Code has a placeholder for each use of a parameter, and Uses counts those.
	Code string
	Uses []int
}

// AsExpression gives what a call of a function comes to, or nil if that takes more than an expression.
func (s *Script) AsExpression(function ast.Node, isOwn func(name string) bool) *Expression {
	arrow, ok := function.(*ast.ArrowFunctionLiteral)
	if !ok || arrow.ParameterList.Rest != nil || Awaits(arrow) || strings.Contains(arrow.Source, "`") {
		return nil
	}
	var params []string
	for _, param := range arrow.ParameterList.List {
		if NameOf(param.Target) == "" || param.Initializer != nil {
			return nil
		}
		params = append(params, NameOf(param.Target))
	}
	marks, uses := placeholders(arrow.Body, params)
	if marks == nil {
		return nil
	}
	_, body, _ := strings.Cut(s.respelled(function, isOwn, marks), ") => ")
	if block, ok := arrow.Body.(*ast.BlockStatement); ok {
		body = onlyStatement(block, body)
	}
	for i, count := range uses {
		if strings.Count(body, string(Placeholder+rune(i))) != count {
			return nil
		}
	}
	if body == "" {
		return nil
	}
	return &Expression{body, uses}
}

// WithPlaceholders is AsWritten with one for each of these names. It gives nil if one of them is more than read.
func (s *Script) WithPlaceholders(function ast.Node, isOwn func(name string) bool, names []string) *Expression {
	marks, uses := placeholders(function, names)
	if marks == nil || strings.Contains(s.Code(function), "`") {
		return nil
	}
	code := s.respelled(function, isOwn, marks)
	if !strings.ContainsRune(code, Placeholder) {
		return nil
	}
	return &Expression{code, uses}
}

// placeholders gives one for each name, or nil if a value cannot stand wherever those do.
func placeholders(root ast.Node, names []string) (marks map[string]string, uses []int) {
	marks, uses = map[string]string{}, make([]int, len(names))
	for i, name := range names {
		marks[name] = string(Placeholder + rune(i))
	}
	onlyRead := true
	EachAssigned(root, func(id *ast.Identifier) { onlyRead = onlyRead && marks[id.Name.String()] == "" })
	Walk(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.PropertyShort:
			onlyRead = onlyRead && marks[node.Name.Name.String()] == ""
		case *ast.Identifier:
			if at := slices.Index(names, node.Name.String()); at >= 0 {
				uses[at]++
			}
		}
		return true
	})
	if !onlyRead {
		return nil, nil
	}
	return marks, uses
}

// onlyStatement gives an expression that does and gives what a block of one statement does, or "".
func onlyStatement(block *ast.BlockStatement, code string) string {
	if len(block.List) != 1 {
		return ""
	}
	code = strings.TrimSuffix(strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(code, "{"), "}")), ";")
	code = strings.ReplaceAll(code, "\n  ", "\n")
	switch statement := block.List[0].(type) {
	case *ast.ReturnStatement:
		if value, found := strings.CutPrefix(code, "return "); found && !strings.HasPrefix(value, "function") {
			if strings.HasPrefix(value, "{") {
				return "(" + value + ")"
			}
			return value
		}
	case *ast.ExpressionStatement:
		if _, isCall := statement.Expression.(*ast.CallExpression); isCall {
			return "void " + code
		}
		return "void (" + code + ")"
	}
	return ""
}

// GivesBoolean reports whether an arrow function is a comparison or a negation.
func GivesBoolean(body []ast.Statement) bool {
	return IsOneReturn(body) && isBoolean(body[0].(*ast.ReturnStatement).Argument)
}

func isBoolean(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.BooleanLiteral:
		return true
	case *ast.UnaryExpression:
		return e.Operator == token.NOT
	case *ast.BinaryExpression:
		isLogical := e.Operator == token.LOGICAL_AND || e.Operator == token.LOGICAL_OR
		return e.Comparison || e.Operator == token.INSTANCEOF || isLogical && isBoolean(e.Left) && isBoolean(e.Right)
	}
	return false
}
