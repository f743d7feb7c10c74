package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Mutated gives the variables whose fields or items the statements change.
func Mutated(list []ast.Statement) map[string]bool {
	names := map[string]bool{}
	eachChanged(&ast.BlockStatement{List: list}, func(place ast.Expression, inPlace bool) {
		if whole := ownerOf(place); inPlace || whole != place {
			names[NameOf(whole)] = true
		}
	})
	return names
}

// ListChanges lists the methods, but for push, that change a list in place.
var ListChanges = []string{"shift", "unshift", "pop", "splice", "sort", "reverse"}

// changesInPlace matches the methods of lists, sets and dates that do so.
var changesInPlace = regexp.MustCompile(`^(?:push|add|` + strings.Join(ListChanges, "|") +
	`|set(?:UTC)?(?:FullYear|Month|Date|Hours|Minutes|Seconds|Milliseconds|Time))$`)

// eachChanged visits what is assigned or counted inside a node, and what a method changes in place.
func eachChanged(root ast.Node, visit func(place ast.Expression, inPlace bool)) {
	Walk(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignExpression:
			visit(node.Left, false)
		case *ast.UnaryExpression:
			if slices.Contains([]token.Token{token.INCREMENT, token.DECREMENT, token.DELETE}, node.Operator) {
				visit(node.Operand, false)
			}
		case *ast.CallExpression:
			if receiver, method := MethodCalled(node); changesInPlace.MatchString(method) {
				visit(receiver, true)
			}
		}
		return true
	})
}

// EachChangedField visits the fields of `this`, and of variables, that are changed inside a node.
func EachChangedField(root ast.Node, visit func(owner ast.Expression, name string)) {
	eachChanged(root, func(place ast.Expression, _ bool) {
		var owner ast.Expression
		var name string
		switch place := place.(type) {
		case *ast.DotExpression:
			owner, name = place.Left, place.Identifier.Name.String()
		case *ast.PrivateDotExpression:
			owner, name = place.Left, place.Identifier.Name.String()
		}
		switch owner.(type) {
		case *ast.ThisExpression, *ast.Identifier:
			visit(owner, name)
		}
	})
}
