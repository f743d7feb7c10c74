package script

import (
	"regexp"

	"github.com/dop251/goja/ast"
)

// OptionsOf reports whether a parameter is an object of options, and lists the fields that the body names.
// It is one if it may be left out or is taken apart, and is never needed whole by a page, a check or JavaScript's own functions.
func OptionsOf(param *ast.Binding, body []ast.Statement) (fields []string, isOptions bool) {
	id, simple := param.Target.(*ast.Identifier)
	if !simple {
		return nil, false
	}
	_, isOptions = param.Initializer.(*ast.ObjectLiteral)
	whole := 0
	Walk(&ast.BlockStatement{List: body}, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Identifier:
			whole += count(node.Name == id.Name)
		case *ast.PropertyShort:
			whole += count(node.Name.Name == id.Name)
		case *ast.DotExpression:
			left := node.Left
			if optional, ok := left.(*ast.Optional); ok && IsName(optional.Expression, id) {
				left, isOptions = optional.Expression, true
			}
			if IsName(left, id) {
				fields, whole = append(fields, node.Identifier.Name.String()), whole-1
			}
		case *ast.Binding:
			if _, apart := node.Target.(*ast.ObjectPattern); apart && IsName(node.Initializer, id) {
				isOptions, whole = true, whole-1
			}
		case *ast.SpreadElement:
			whole -= count(IsName(node.Expression, id))
		case *ast.CallExpression:
			if _, method := MethodCalled(node); takesOptions.MatchString(method) && len(node.ArgumentList) > 0 {
				isLast := IsName(node.ArgumentList[len(node.ArgumentList)-1], id)
				whole -= count(isLast)
			}
		}
		return true
	})
	return fields, isOptions && whole == 0
}

// takesOptions matches Playwright's methods whose last argument, if it is an object, holds options.
var takesOptions = regexp.MustCompile(`^(?:locator|getBy\w+|filter|click|dblclick|hover|tap|waitFor|goto|toBeVisible|toBeHidden)$`)

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
