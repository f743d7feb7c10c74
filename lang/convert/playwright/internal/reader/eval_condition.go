package reader

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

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
		return r.truth(r.unawaited(e, r.eval(e)))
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
	r.usable(v)
	v = r.inConfig(v)
	e, isData := v.(ir.Expr)
	if h, ok := v.(host); ok && h.path != "navigation" && h.path != "exchange" && !strings.HasPrefix(h.path, eventPath) {
		return r.truth(r.hold(r.data(h), "value"))
	}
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
	if call := r.fact(e).match; call != nil {
		return binary(call.subject, "matches", call.pattern)
	}
	switch kind := r.kind(e); {
	case r.mayLackElement(e):
		return r.snapshotOrRead(r.fact(e).found, e, r.pages.state(e, "present"))
	case r.mayBeUnset(e) && kind&(schema.KindString|schema.KindNumber|schema.KindBoolean) == 0:
		return negate(r.isNullish(e))
	case r.mayBeUnset(e):
	case kind == schema.KindBoolean:
		return e
	case kind == schema.KindString:
		return binary(e, "!=", text(""))
	case kind == schema.KindNumber:
		return binary(e, "!=", number(0))
	case kind&(schema.KindString|schema.KindNumber|schema.KindBoolean|schema.KindNull) == 0:
		return literal(true)
	}
	if isNode(e) {
		e = r.data(r.hold(e, "value"))
	}
	if script, ok := e.(*ir.JS); ok {
		return r.note(r.truthyScript(script), fact{kind: schema.KindBoolean})
	}
	truthy := r.definitions.truthy(e)
	if isPath(e) {
		return both("and", is(e, "defined"), truthy)
	}
	return truthy
}

// optionalPath gives the pieces of a script that follows a path, and gives undefined where that ends early.
func optionalPath(path ir.Expr) []value {
	if !isPath(path) {
		return []value{path}
	}
	whole, key := lastKey(path)
	return append(optionalPath(whole), "?.[", key, "]")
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
	if r.kind(left) == schema.KindBoolean && op != token.COALESCE && !isLiteral(left) {
		var joined value
		if r.attempt(func() { joined = r.pureCondition(operators[op], r.data(left), right) }) {
			return joined
		}
	}
	var other value
	if r.kind(left) == schema.KindString && op == token.LOGICAL_OR && r.attempt(func() { other = r.emptyText(right) }) {
		return cmp.Or(left, other)
	}
	if op != token.COALESCE || r.kind(left)&schema.KindNull != 0 {
		left = r.hold(left, "first")
	}
	self := func() value { return left }
	if op == token.LOGICAL_AND {
		return r.either(r.truth(left), right, self)
	}
	var taken ir.Expr
	if op == token.LOGICAL_OR {
		taken = r.truth(left)
	} else {
		taken = negate(r.isNullish(left))
	}
	chosen := r.either(taken, self, func() value { other = right(); return other })
	if chosen != left && chosen != other {
		r.fact(chosen).nothing = new(r.nothingIn(other)) // The left side is taken only if it is something.
	}
	return chosen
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

func (r *evaluator) isNullish(v value) ir.Expr {
	r.usable(v)
	v = r.inConfig(v)
	e, isData := v.(ir.Expr)
	if env, ok := unsetEnv(v); ok {
		return binary(r.envOr(env, literal(nil)), "==", literal(nil))
	}
	if call := r.fact(v).match; call != nil {
		return negate(r.truth(v))
	}
	switch {
	case !isData || isLiteral(v):
		return literal(isUndefined(v) || isNull(v))
	case r.mayLackElement(v):
		return negate(r.truth(v))
	case !r.mayBeNullish(v) && !volatile(e):
		return literal(false)
	case isPath(e):
		return negate(is(e, "defined"))
	}
	return binary(e, "==", literal(nil))
}

func (r *evaluator) mayBeNullish(v value) bool {
	return r.kind(v)&schema.KindNull != 0 || r.mayBeUnset(v)
}

// mayLackElement reports whether a locator stands for a value that is there only if its element is.
func (r *evaluator) mayLackElement(v value) bool {
	return r.fact(v).class == "handle" || r.fact(v).class == foundClass
}

// either reads `condition ? yes : no`.
func (r *evaluator) either(condition ir.Expr, yes, no func() value) value {
	if holds, settled := constant[bool](condition); settled && holds {
		return yes()
	} else if settled {
		return no()
	}
	comparison, ok := condition.(*ir.Binary)
	if ok && comparison.Op.Text == "!=" && isNull(comparison.Right) && !r.mayBeNullish(comparison.Left) {
		return yes()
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
	f.page, f.class, f.nothing = r.fact(results[0]).page, r.fact(results[0]).class, new(r.nothingIn(results...))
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

// mayBeMissing reports whether a variable gets a field, and the spec goes on to ask whether it got anything.
// In seq, reading a field that is not there fails.
func (r *evaluator) mayBeMissing(id *ast.Identifier, v value) bool {
	path, _ := v.(ir.Expr)
	if !r.mayLack(path) || r.isReassigned(id) {
		return false
	}
	name := regexp.QuoteMeta(id.Name.String())
	asked := `expect\)?\(` + name + `\b[^.()]*\)(?:\.not)?\.` +
		`(?:toBeUndefined|toBeFalsy|not\.to(?:Be|Equal|StrictEqual)(?:Defined|Truthy)?\(|to\w+\(void 0\))` +
		`|!` + name + `\b[^.\[]|if \(` + name + `\)|(?:^|[^\w.])` + name + `(?:\?\.| (?:\?|&&|\|\||[=!]==? ))`
	return r.scope.module.script.Mentions(regexp.MustCompile(asked))
}
