package reader

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
)

// definition is an arrow function at the top of an exported file.
type definition struct {
	*ir.Definition
	module *module
	node   ast.Node
	// skipped is 1 if its first parameter is the page, and else 0.
	skipped int
}

// useDefinition reads a call of one.
func (r *exportReader) useDefinition(f *function, args []value) ir.Expr {
	d := r.definitionOf(f)
	if !d.Function {
		return &ir.Var{Name: d.Name.Text}
	}
	use := &ir.Apply{Name: d.Name}
	for _, given := range args[min(d.skipped, len(args)):] {
		use.Args = append(use.Args, ir.Arg{Positional: true, Value: r.data(given)})
	}
	return use
}

func (r *exportReader) definitionOf(f *function) *definition {
	if known := r.exportedDefinitions[f.node]; known != nil {
		return known
	}
	m, outer := f.scope.module, r.position
	r.position = position{scope: f.scope, page: r.test.own}
	lines, doc := m.script.Comments(cmp.Or(f.declaration, f.node))
	d := &definition{module: m, node: f.node, Definition: &ir.Definition{
		Name: ir.Name{Text: cmp.Or(m.names[f.name], f.name)}, Comment: comment(lines),
	}}
	var args []value
	for i, param := range f.params.List {
		id, simple := param.Target.(*ast.Identifier)
		switch {
		case !simple:
			cannot("import cannot tell the params of this function")
		case i == 0 && m.script.Name(id) == jsgen.Page.Text:
			d.skipped, args = 1, append(args, r.page)
		default:
			d.Params = append(d.Params, ir.Name{Text: r.variableName(id)})
			args = append(args, &ir.Var{Name: r.variableName(id)})
		}
	}
	d.Function = len(d.Params) > 0 || slices.Contains(doc, jsgen.FunctionTag)
	r.strict = true
	d.Value = r.data(r.callback(f, args...))
	r.position = outer
	r.exportedDefinitions[f.node] = d
	return d
}
