package debugger

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// share makes a name of a script's block a global too, unless the page has one by that name.
// A declaration leaves the script's value as it is.
const share = `const {} = (((own) => own && !own.get?.seq)(Object.getOwnPropertyDescriptor(globalThis, %[1]q)) || ` +
	`Object.defineProperty(globalThis, %[1]q, ` +
	`{configurable: true, get: Object.assign(() => %[1]s, {seq: true}), set() { %[1]s = arguments[0] }}));`

// largestShared keeps the parser, which recurses, within its stack.
const largestShared = 64 << 10

// sharingDeclarations lets later scripts read what this one declares.
// Each script runs in a block, so that it can run twice and cannot clash with the page's own names.
func sharingDeclarations(code string) string {
	var sharing strings.Builder
	for _, name := range blockScoped(code) {
		fmt.Fprintf(&sharing, share, name)
	}
	if sharing.Len() == 0 {
		return code
	}
	return code + "\n;" + sharing.String()
}

// blockScoped lists what a script declares at its top level, and a block keeps to itself.
func blockScoped(code string) (names []string) {
	if declares, _ := regexp.MatchString(`\b(let|const|class|function)\b`, code); !declares || len(code) > largestShared {
		return nil
	}
	defer func() { _ = recover() }() // What the parser cannot read is the browser's to judge.
	wrapper, err := parser.ParseFunction("", "(async () => {"+code+"\n})", parser.WithDisableSourceMaps)
	if err != nil {
		return nil
	}
	body := wrapper.Body.List[0].(*ast.ExpressionStatement).Expression.(*ast.ArrowFunctionLiteral).Body.(*ast.BlockStatement)
	for _, statement := range body.List {
		switch declared := statement.(type) {
		case *ast.LexicalDeclaration:
			for _, binding := range declared.List {
				names = append(names, boundBy(binding.Target)...)
			}
		case *ast.ClassDeclaration:
			names = append(names, boundBy(declared.Class.Name)...)
		case *ast.FunctionDeclaration:
			if declared.Function.Async || declared.Function.Generator {
				names = append(names, boundBy(declared.Function.Name)...)
			}
		}
	}
	return names
}

func boundBy(patterns ...ast.Expression) (names []string) {
	for _, pattern := range patterns {
		switch pattern := pattern.(type) {
		case *ast.Identifier:
			names = append(names, pattern.Name.String())
		case *ast.PropertyShort:
			names = append(names, pattern.Name.Name.String())
		case *ast.PropertyKeyed:
			names = append(names, boundBy(pattern.Value)...)
		case *ast.AssignExpression:
			names = append(names, boundBy(pattern.Left)...)
		case *ast.ArrayPattern:
			names = append(names, boundBy(append(pattern.Elements, pattern.Rest)...)...)
		case *ast.ObjectPattern:
			for _, property := range pattern.Properties {
				names = append(names, boundBy(property)...)
			}
			names = append(names, boundBy(pattern.Rest)...)
		}
	}
	return names
}
