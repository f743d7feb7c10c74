package bidi

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// withTopLevelAwait puts a script into an async function that returns the value of its last statement,
// since Firefox lets no script await. One that cannot be read is left for Firefox to judge.
func withTopLevelAwait(source string) string {
	const opening = "async function f() {"
	program, err := parser.ParseFile(nil, "", opening+source+"\n}", 0, parser.WithDisableSourceMaps)
	if err != nil || len(program.Body) != 1 {
		return source
	}
	function, ok := program.Body[0].(*ast.FunctionDeclaration)
	if !ok {
		return source
	}
	for _, last := range slices.Backward(lastExpressions(function.Function.Body)) {
		// An expression's position lies inside the brackets that it opens with.
		start := int(last.Idx0()) - 1 - len(opening)
		start = len(strings.TrimRight(source[:start], "( \t\r\n"))
		rest := strings.TrimLeft(source[start:], " \t\r\n")
		source = source[:len(source)-len(rest)] + " seqValue = " + rest
	}
	return "(async (seqValue) => {" + source + "\n;return seqValue})()"
}

// lastExpressions lists, in order, those that can give a statement its value.
func lastExpressions(statement ast.Statement) []ast.Expression {
	switch statement := statement.(type) {
	case *ast.ExpressionStatement:
		if list, ok := statement.Expression.(*ast.SequenceExpression); ok {
			return list.Sequence[len(list.Sequence)-1:]
		}
		return []ast.Expression{statement.Expression}
	case *ast.BlockStatement:
		for _, inner := range slices.Backward(statement.List) {
			switch inner.(type) {
			case *ast.EmptyStatement, *ast.LexicalDeclaration, *ast.VariableStatement, *ast.FunctionDeclaration, *ast.ClassDeclaration:
			default:
				return lastExpressions(inner)
			}
		}
	case *ast.IfStatement:
		return append(lastExpressions(statement.Consequent), lastExpressions(statement.Alternate)...)
	case *ast.TryStatement:
		if statement.Catch != nil {
			return append(lastExpressions(statement.Body), lastExpressions(statement.Catch.Body)...)
		}
		return lastExpressions(statement.Body)
	}
	return nil
}
