package script

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// CallsMethod reports whether a method of one of these names is called inside a node.
func CallsMethod(root ast.Node, names []string) (found bool) {
	Walk(root, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpression); ok {
			_, name := MethodCalled(call)
			found = found || slices.Contains(names, name)
		}
		return !found
	})
	return found
}

// ownerOf gives the start of a chain of fields and indexes.
func ownerOf(e ast.Expression) ast.Expression {
	switch e := e.(type) {
	case *ast.DotExpression:
		return ownerOf(e.Left)
	case *ast.BracketExpression:
		return ownerOf(e.Left)
	}
	return e
}

// NameOf gives the name that an expression is, or "".
func NameOf(e ast.Expression) string {
	if id, ok := e.(*ast.Identifier); ok {
		return id.Name.String()
	}
	return ""
}

// MethodCalled takes `receiver.name(…)` apart. For any other expression, the name is empty.
func MethodCalled(e ast.Expression) (receiver ast.Expression, name string) {
	if call, ok := e.(*ast.CallExpression); ok {
		if callee, ok := call.Callee.(*ast.DotExpression); ok {
			return callee.Left, callee.Identifier.Name.String()
		}
	}
	return nil, ""
}

// IsCounted reports whether a node is a statement that does something by itself.
func IsCounted(node ast.Node) bool {
	switch node.(type) {
	case *ast.BlockStatement, *ast.EmptyStatement, *ast.FunctionDeclaration,
		*ast.CaseStatement, *ast.CatchStatement, *ast.FieldDefinition, *ast.MethodDefinition:
		return false
	}
	_, ok := node.(ast.Statement)
	return ok
}

// DeclarationsOf gives the names and values of a `const`, `let` or `var`, and reports whether the statement is one.
func DeclarationsOf(statement ast.Statement) ([]*ast.Binding, bool) {
	switch statement := statement.(type) {
	case *ast.LexicalDeclaration:
		return statement.List, true
	case *ast.VariableStatement:
		return statement.List, true
	}
	return nil, false
}

// EachName visits the names that a pattern binds.
func EachName(pattern ast.Expression, visit func(*ast.Identifier)) {
	Walk(pattern, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Identifier:
			visit(node)
		case *ast.PropertyShort:
			visit(&node.Name)
		case *ast.AssignExpression:
			EachName(node.Left, visit)
		case *ast.DotExpression, *ast.BracketExpression:
		default:
			return true
		}
		return false
	})
}

// EachAssigned visits the variables that are assigned anywhere inside a node.
func EachAssigned(node ast.Node, visit func(*ast.Identifier)) {
	Walk(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignExpression:
			EachName(node.Left, visit)
		case *ast.UnaryExpression:
			if node.Operator == token.INCREMENT || node.Operator == token.DECREMENT {
				EachName(node.Operand, visit)
			}
		}
		return true
	})
}

// IsLoop reports whether a node is a loop of any kind.
func IsLoop(node ast.Node) bool {
	switch node.(type) {
	case *ast.ForStatement, *ast.ForOfStatement, *ast.ForInStatement, *ast.WhileStatement, *ast.DoWhileStatement:
		return true
	}
	return false
}

// IsBranching reports whether a statement is an `if` or a `switch`.
func IsBranching(statement ast.Statement) bool {
	switch statement.(type) {
	case *ast.IfStatement, *ast.SwitchStatement:
		return true
	}
	return false
}

// BlockOf gives the statements of a block, or else the statement alone. It gives nil for nil.
func BlockOf(statement ast.Statement) []ast.Statement {
	switch statement := statement.(type) {
	case nil:
		return nil
	case *ast.BlockStatement:
		return append([]ast.Statement{}, statement.List...)
	}
	return []ast.Statement{statement}
}

// Jumps reports whether a block may leave by return, break or continue.
func Jumps(list []ast.Statement) (found bool) {
	var search func(node ast.Node, inLoop bool)
	search = func(root ast.Node, inLoop bool) {
		Walk(root, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.ReturnStatement:
				found = true
			case *ast.BranchStatement:
				found = found || !inLoop
			case *ast.ForStatement, *ast.ForOfStatement, *ast.ForInStatement, *ast.WhileStatement, *ast.DoWhileStatement:
				if !inLoop {
					search(node, true)
					return false
				}
			case ast.Expression:
				return false
			}
			return true
		})
	}
	search(&ast.BlockStatement{List: list}, false)
	return found
}

// Rethrows reports whether a block always ends by throwing.
func Rethrows(list []ast.Statement) bool {
	if len(list) == 0 || Jumps(list) {
		return false
	}
	_, throws := list[len(list)-1].(*ast.ThrowStatement)
	return throws
}

// IsOneReturn reports whether a body is nothing but a `return`.
func IsOneReturn(body []ast.Statement) bool {
	if len(body) != 1 {
		return false
	}
	_, ok := body[0].(*ast.ReturnStatement)
	return ok
}

// IsName reports whether an expression is that variable.
func IsName(e ast.Expression, id *ast.Identifier) bool {
	other, ok := e.(*ast.Identifier)
	return ok && other.Name == id.Name
}

// rootOf gives the name with which a chain of calls and fields starts, or nil.
func rootOf(e ast.Expression) *ast.Identifier {
	switch e := e.(type) {
	case *ast.CallExpression:
		return rootOf(e.Callee)
	case *ast.DotExpression:
		return rootOf(e.Left)
	case *ast.Identifier:
		return e
	}
	return nil
}

// VariableSetBy gives the name that a statement assigns, counts up or pushes to, or "".
func VariableSetBy(statement ast.Statement) string {
	s, ok := statement.(*ast.ExpressionStatement)
	if !ok {
		return ""
	}
	switch e := s.Expression.(type) {
	case *ast.AssignExpression:
		return NameOf(e.Left)
	case *ast.UnaryExpression:
		return NameOf(e.Operand)
	}
	if list, method := MethodCalled(s.Expression); method == "push" {
		return NameOf(list)
	}
	return ""
}

// Awaits reports whether there is an `await` in an expression.
func Awaits(e ast.Expression) (found bool) {
	Walk(e, func(node ast.Node) bool {
		_, awaits := node.(*ast.AwaitExpression)
		found = found || awaits
		return !found
	})
	return found
}

// ReturnsValue reports whether a body has a `return` with a value.
func ReturnsValue(body []ast.Statement) (found bool) {
	Walk(&ast.BlockStatement{List: body}, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ReturnStatement); ok {
			found = found || statement.Argument != nil
		}
		_, isExpression := node.(ast.Expression)
		return !isExpression
	})
	return found
}

// CallsOnly reports whether a function sets nothing, checks nothing, and calls only methods of that global or of its own parameters.
func CallsOnly(function ast.Node, params *ast.ParameterList, global string) bool {
	allowed, plain := []string{global}, true
	for _, param := range params.List {
		EachName(param.Target, func(id *ast.Identifier) { allowed = append(allowed, id.Name.String()) })
	}
	Walk(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignExpression, *ast.ThrowStatement:
			plain = false
		case *ast.UnaryExpression:
			plain = plain && node.Operator != token.INCREMENT && node.Operator != token.DECREMENT
		case *ast.CallExpression:
			root := rootOf(node)
			plain = plain && root != nil && slices.Contains(allowed, root.Name.String())
		}
		return plain
	})
	return plain
}

// FreeNames lists the identifiers in a function that are not the names of fields. esbuild has given its own locals names of their own.
func FreeNames(function ast.Node, onThis func()) (names []string) {
	Walk(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Identifier:
			names = append(names, node.Name.String())
		case *ast.PropertyShort:
			names = append(names, node.Name.Name.String())
		case *ast.ThisExpression:
			onThis()
		}
		return true
	})
	return names
}

// Reassigned gives the identifiers whose variables are set again after their declaration.
func Reassigned(list []ast.Statement) map[*ast.Identifier]bool {
	found := map[*ast.Identifier]bool{}
	var search func(scope ast.Node)
	search = func(scope ast.Node) {
		names := map[string]bool{}
		EachAssigned(scope, func(id *ast.Identifier) { names[id.Name.String()] = true })
		Walk(scope, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Identifier:
				found[node] = names[node.Name.String()]
			case *ast.PropertyShort:
				found[&node.Name] = names[node.Name.Name.String()]
			case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
				if node != scope {
					search(node)
					return false
				}
			}
			return len(names) > 0
		})
	}
	search(&ast.BlockStatement{List: list})
	return found
}

// NamedResult gives the value of a body that only declares a variable and returns it, or else nil.
func NamedResult(body []ast.Statement) ast.Expression {
	if len(body) != 2 {
		return nil
	}
	declared, _ := DeclarationsOf(body[0])
	end, returns := body[1].(*ast.ReturnStatement)
	if len(declared) != 1 || !returns || NameOf(end.Argument) == "" || NameOf(end.Argument) != NameOf(declared[0].Target) {
		return nil
	}
	if call, ok := declared[0].Initializer.(*ast.CallExpression); ok && !slices.Contains(FreeNames(call, func() {}), NameOf(end.Argument)) {
		return call
	}
	return nil
}

// IsAssignment reports whether a statement is one.
func IsAssignment(statement ast.Statement) bool {
	s, ok := statement.(*ast.ExpressionStatement)
	if ok {
		_, ok = s.Expression.(*ast.AssignExpression)
	}
	return ok
}

// Calls reports whether the callee of any call inside a node mentions that name.
func Calls(root ast.Node, name string) (found bool) {
	Walk(root, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpression); ok {
			found = found || slices.Contains(FreeNames(call.Callee, func() {}), name)
		}
		return !found
	})
	return found
}
