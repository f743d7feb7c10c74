package reader

import (
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/ir"
	"seq/lang/schema"
)

// A function that only puts a long text together becomes a definition. Reading goes on with the text itself, since what a step
// means may depend on it; package output writes the use of the definition wherever that text is still whole.

// leastSaved is how many bytes shorter than its text such a use must be.
const leastSaved = 30

// builtText reads a call of such a function, and gives nil for any other.
func (r *definitionWriter) builtText(f *function, this value, args []value) (built ir.Expr) {
	isPlain := func(v value) bool {
		return isUndefined(v) || r.isData(v) && r.fact(v).page == nil && !volatile(r.data(v))
	}
	if r.frame == nil || f.name == "" || f.home != nil || r.inExport() || r.buildsNoText[f.node] || !every(args, isPlain) {
		return nil
	}
	d, use := &ir.Definition{Name: ir.Name{Text: plainName(f.name)}, Function: true}, &ir.Apply{}
	why := r.try(func() {
		var given []ir.Expr
		var standIns []*ir.Var
		start := r.mark()
		general := r.textOf(f, this, args, func(id *ast.Identifier, v value) {
			if r.isData(v) && !isNull(v) {
				standIn := r.standInFor(r.variableName(id), v)
				given, standIns, v = append(given, r.data(v)), append(standIns, standIn), standIn
			}
			r.introduce(id, v)
		})
		r.undo(start)
		ir.EachVar(general, func(v *ir.Var) {
			if !slices.Contains(standIns, v) {
				cannot("it reads a variable")
			}
		})
		for i, standIn := range standIns {
			if ir.Contains(general, func(e ir.Expr) bool { return e == standIn }) {
				d.Params = append(d.Params, ir.Name{Text: standIn.Name})
				use.Args = append(use.Args, ir.Arg{Positional: true, Value: given[i]})
			}
		}
		d.Value, use.Name = general, d.Name
		built = r.textOf(f, this, args, func(id *ast.Identifier, v value) { r.introduce(id, v) })
	})
	if why != "" {
		r.buildsNoText[f.node] = true
		return nil
	}
	_, isText := built.(*ir.Template)
	isLonger := len(ir.PrintExpr(built)) >= len(ir.PrintExpr(use))+leastSaved
	if (isText || isLiteral(built)) && len(d.Params) > 0 && isLonger && r.define(f.scope.module, d) != nil {
		built = r.join(built) // A copy, since it may be an argument or a constant that stands elsewhere too.
		r.uses[built] = use
	}
	return built
}

// standInFor gives a variable of which no more is known than the kind of a value.
func (r *definitionWriter) standInFor(name string, v value) *ir.Var {
	f := fact{kind: r.kind(v)}
	if f.kind == schema.KindList && r.library.holdsOnlyTexts(v) {
		f.class = textsClass
	}
	return r.note(&ir.Var{Name: name}, f).(*ir.Var)
}

// textOf reads a function with its constants in place, and gives up unless that gives a text and takes no step.
func (r *definitionWriter) textOf(f *function, this value, args []value, set func(*ast.Identifier, value)) ir.Expr {
	var result value
	live, strict := r.live, r.strict
	r.live, r.strict = true, true
	steps := r.block(func() { result = r.enter(f, this, false, func() { r.bindParams(f, args, set) }) })
	r.live, r.strict = live, strict
	e, isData := result.(ir.Expr)
	if len(steps) > 0 || !isData || r.kind(e) != schema.KindString || volatile(e) || calls(e, "env") {
		cannot("it gives no plain text")
	}
	return e
}
