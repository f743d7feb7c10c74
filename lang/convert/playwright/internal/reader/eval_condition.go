package reader

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"seq/lang/ir"
	"seq/lang/schema"
)

// not negates a condition. An export's own `not` stays as it was written.
func (r *evaluator) not(condition ir.Expr) ir.Expr {
	if r.inExport() {
		return &ir.Unary{Op: "not", X: condition}
	}
	return negate(condition)
}

// condition reads an expression for its truth alone.
func (r *evaluator) condition(e ast.Expression) ir.Expr {
	logical, ok := e.(*ast.BinaryExpression)
	if !ok || r.inExport() || logical.Operator != token.LOGICAL_AND && logical.Operator != token.LOGICAL_OR {
		return r.truth(r.operand(e))
	}
	op, left := operators[logical.Operator], r.condition(logical.Left)
	if holds, settled := constant[bool](left); settled && holds == (op == "or") {
		return left
	}
	var right ir.Expr
	start := r.mark()
	if steps := r.block(func() { right = r.condition(logical.Right) }); len(steps) == 0 || isLiteral(left) {
		r.emit(steps...)
		return both(op, left, right)
	}
	// The right side takes steps, but only if the left one does not decide.
	r.undo(start)
	if op == "or" {
		left = negate(left)
	}
	return r.data(r.either(left, func() value { return r.condition(logical.Right) }, func() value { return literal(op == "or") }))
}

// truth spells out what JavaScript takes for true, since in seq nothing is truthy.
func (r *evaluator) truth(v value) ir.Expr {
	v = r.askable(v)
	if lacking, _ := r.lacking(v); lacking != nil && !r.inExport() {
		return negate(lacking)
	}
	e, isData := v.(ir.Expr)
	if !isData {
		return literal(!isUndefined(v))
	}
	if r.inExport() {
		return e
	}
	if known, ok := e.(*ir.Literal); ok {
		return literal(known.Value != nil && known.Value != false && known.Value != 0.0 && known.Value != "")
	}
	if template, ok := e.(*ir.Template); ok && slices.ContainsFunc(template.Parts, func(part ir.Part) bool { return part.Text != "" }) {
		return literal(true)
	}
	if env, ok := unsetEnv(e); ok {
		return binary(r.envOr(env, text("")), "!=", text(""))
	}
	const falsyKinds = schema.KindString | schema.KindNumber | schema.KindBoolean
	switch kind := r.kind(e); {
	case kind&(falsyKinds|schema.KindNull) == 0:
		return negate(r.isNullish(e))
	case r.mayBeUnset(e):
	case kind == schema.KindBoolean:
		return e
	case kind == schema.KindString:
		return binary(e, "!=", text(""))
	case kind == schema.KindNumber && !r.mayBeOdd(e):
		return binary(e, "!=", number(0))
	}
	if isNode(e) {
		e = r.data(r.hold(e, "value"))
	}
	if script, ok := e.(*ir.JS); ok {
		return r.note(r.truthyScript(script), fact{kind: schema.KindBoolean})
	}
	return apply(nil, "truthy", e)
}

// lastKey takes a path apart.
func lastKey(path ir.Expr) (whole, key ir.Expr) {
	if named, ok := path.(*ir.Field); ok {
		return named.X, text(named.Name.Text)
	}
	return path.(*ir.Index).X, path.(*ir.Index).Key
}

func isPath(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Field, *ir.Index:
		return true
	}
	return false
}

// logical reads &&, || and ??, which give one of their operands.
func (r *evaluator) logical(op token.Token, left value, right func() value) value {
	if env, ok := unsetEnv(left); ok && op != token.LOGICAL_AND {
		return r.envOr(env, right())
	}
	if r.kind(left) == schema.KindBoolean && !r.mayBeUnset(left) && op != token.COALESCE && !isLiteral(left) {
		var joined value
		if r.attempt(func() { joined = r.pureCondition(operators[op], r.data(left), right) }) {
			return joined
		}
	}
	var other value
	if r.kind(left) == schema.KindString && !r.mayBeUnset(left) && op == token.LOGICAL_OR && r.attempt(func() { other = r.emptyText(right) }) {
		return cmp.Or(left, other)
	}
	if _, isData := left.(ir.Expr); isData && op == token.COALESCE && !r.mayBeNullish(left) && !r.mayLackElement(left) {
		return left
	}
	left = r.hold(left, "first")
	if op == token.LOGICAL_AND {
		return r.either(r.truth(left), right, func() value { return left })
	}
	var taken ir.Expr
	if op == token.LOGICAL_OR {
		taken = r.truth(left)
	} else {
		taken = negate(r.isNullish(left))
	}
	return r.either(taken, func() value { return r.present(left) }, right)
}

func (r *evaluator) pureCondition(op string, left ir.Expr, right func() value) ir.Expr {
	var other value
	if steps := r.branch(func() { other = right() }); len(steps) > 0 || r.kind(other) != schema.KindBoolean {
		cannot("it is no plain condition")
	}
	return both(op, left, r.data(other))
}

// emptyText insists on the `”` of `text || ”`, which changes nothing.
func (r *evaluator) emptyText(read func() value) value {
	v := read()
	if s, ok := constant[string](v); !ok || s != "" {
		cannot("it is not the empty text")
	}
	return v
}

// either reads `condition ? yes : no`.
func (r *evaluator) either(condition ir.Expr, yes, no func() value) value {
	if holds, settled := constant[bool](condition); settled && holds {
		return yes()
	} else if settled {
		return no()
	}
	if chosen := r.definitions.plainChoice(condition, yes, no); chosen != nil {
		return chosen
	}
	var results []value
	var slots []*ir.Name
	arm := func(read func() value) []ir.Step {
		return r.branch(func() {
			v := read()
			let := &ir.Let{Value: r.data(v)}
			results, slots = append(results, v), append(slots, &let.Name)
			r.emit(let)
		})
	}
	step := &ir.If{Condition: condition, Then: arm(yes), Else: arm(no)}
	f := r.oneOf(results)
	f.page, f.class = r.fact(results[0]).page, cmp.Or(f.class, r.fact(results[0]).class)
	if f.page != nil && f.kind&schema.KindNull != 0 {
		f.kind, f.unset = f.kind&^schema.KindNull, true // It still takes the methods of a locator.
	}
	r.emit(step)
	if every(results, isUndefined) {
		return undefined{}
	}
	return r.capture("choice", f, slots...)
}

// when writes the steps for a condition that may be settled already.
func (r *evaluator) when(condition ir.Expr, yes, no func()) {
	switch holds, settled := constant[bool](condition); {
	case !settled:
		r.emit(&ir.If{Condition: condition, Then: r.branch(yes), Else: r.branch(no)})
	case holds:
		yes()
	default:
		no()
	}
}
