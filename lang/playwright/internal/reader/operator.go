package reader

import (
	"cmp"
	"math"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"seq/lang/ir"
	"seq/lang/schema"
)

var operators = map[token.Token]string{
	token.STRICT_EQUAL: "==", token.EQUAL: "==", token.STRICT_NOT_EQUAL: "!=", token.NOT_EQUAL: "!=",
	token.LESS: "<", token.LESS_OR_EQUAL: "<=", token.GREATER: ">", token.GREATER_OR_EQUAL: ">=",
	token.PLUS: "+", token.MINUS: "-", token.MULTIPLY: "*", token.SLASH: "/", token.REMAINDER: "%",
	token.LOGICAL_AND: "and", token.LOGICAL_OR: "or",
}

func (r *reader) unary(e *ast.UnaryExpression) value {
	switch e.Operator {
	case token.NOT:
		return r.not(r.condition(e.Operand))
	case token.VOID:
		r.discard(r.eval(e.Operand))
		return undefined{}
	case token.TYPEOF:
		return r.typeOf(r.eval(e.Operand))
	case token.PLUS:
		return r.toNumber(r.eval(e.Operand))
	case token.MINUS:
		operand := r.eval(e.Operand)
		if n, ok := constant[float64](operand); ok {
			return number(-n)
		}
		return &ir.Unary{Op: "-", X: r.data(operand)}
	case token.INCREMENT, token.DECREMENT:
		old, op := r.eval(e.Operand), token.PLUS
		if e.Operator == token.DECREMENT {
			op = token.MINUS
		}
		if _, changes := old.(*ir.Var); changes {
			old = r.keep(old, "before")
		}
		r.store(e.Operand, r.operate(op, r.eval(e.Operand), number(1)))
		if e.Postfix {
			return old
		}
		return r.eval(e.Operand)
	}
	return cannot("seq has no operator `%s`", e.Operator)
}

var typeNames = map[schema.Kind]string{
	schema.KindString: "string", schema.KindNumber: "number", schema.KindBoolean: "boolean",
	schema.KindList: "object", schema.KindObject: "object", schema.KindLocator: "object", schema.KindRegex: "object",
}

func (r *reader) typeOf(v value) value {
	switch v.(type) {
	case undefined:
		return text("undefined")
	case *function, *class:
		return text("function")
	case *page:
		return text("object")
	}
	if name := typeNames[r.kind(v)]; name != "" {
		return text(name)
	}
	return r.note(r.script("typeof ", v), fact{kind: schema.KindString})
}

// not negates a condition. An export's own `not` stays as it was written.
func (r *reader) not(condition ir.Expr) ir.Expr {
	if r.exact() {
		return &ir.Unary{Op: "not", X: condition}
	}
	return negate(condition)
}

var opposites = map[string]string{"==": "!=", "!=": "==", "present": "absent", "absent": "present"}

// negate gives the plainest opposite of a condition.
func negate(condition ir.Expr) ir.Expr {
	switch e := condition.(type) {
	case *ir.Literal:
		return literal(e.Value != true)
	case *ir.Unary:
		return e.X
	case *ir.Is:
		if opposite := opposites[e.State.Text]; opposite != "" && !e.Not {
			return is(e.X, opposite)
		}
		return &ir.Is{X: e.X, Not: !e.Not, State: e.State}
	case *ir.Binary:
		if opposite := opposites[e.Op.Text]; opposite != "" {
			return binary(e.Left, opposite, e.Right)
		}
	}
	return &ir.Unary{Op: "not", X: condition}
}

// both joins conditions with `and`, or with `or`, leaving out what is settled.
func both(op string, conditions ...ir.Expr) ir.Expr {
	var joined ir.Expr
	for _, next := range conditions {
		switch holds, settled := constant[bool](next); {
		case settled && holds == (op == "or"):
			return next
		case settled:
		case joined == nil:
			joined = next
		default:
			joined = binary(joined, op, next)
		}
	}
	return cmp.Or(joined, literal(op == "and"))
}

// condition reads an expression for its truth alone.
func (r *reader) condition(e ast.Expression) ir.Expr {
	logical, ok := e.(*ast.BinaryExpression)
	if !ok || r.exact() || logical.Operator != token.LOGICAL_AND && logical.Operator != token.LOGICAL_OR {
		return r.truth(r.eval(e))
	}
	op, left := operators[logical.Operator], r.condition(logical.Left)
	if holds, settled := constant[bool](left); settled && holds == (op == "or") {
		return left
	}
	var right ir.Expr
	if steps := r.block(func() { right = r.condition(logical.Right) }); len(steps) > 0 && !isLiteral(left) {
		cannot("the right side of `%s` takes steps of its own", logical.Operator)
	} else {
		r.emit(steps...)
	}
	return both(op, left, right)
}

// truth spells out what JavaScript takes for true, since in seq nothing is truthy.
func (r *reader) truth(v value) ir.Expr {
	r.usable(v)
	e, isData := v.(ir.Expr)
	if h, ok := v.(host); ok && h.path != "navigation" && h.path != "exchange" {
		return r.data(h)
	}
	if !isData {
		return literal(!isUndefined(v))
	}
	if r.exact() {
		return e
	}
	if known, ok := e.(*ir.Literal); ok {
		return literal(known.Value != nil && known.Value != false && known.Value != 0.0 && known.Value != "")
	}
	if env, ok := unsetEnv(e); ok {
		return binary(r.envOr(env, text("")), "!=", text(""))
	}
	if call := r.matchCall(e); call != nil {
		return binary(call.subject, "matches", call.pattern)
	}
	switch kind := r.kind(e); {
	case r.fact(e).class == "handle":
		return r.recall(r.fact(e).found, e, r.state(e, "present"))
	case kind == schema.KindBoolean:
		return e
	case kind == schema.KindString:
		return binary(e, "!=", text(""))
	case kind == schema.KindNumber:
		return binary(e, "!=", number(0))
	case kind&(schema.KindString|schema.KindNumber|schema.KindBoolean|schema.KindNull) == 0:
		return literal(true)
	}
	if script, ok := e.(*ir.JS); ok {
		return r.note(r.truthyScript(script), fact{kind: schema.KindBoolean})
	}
	falsy := binary(&ir.List{Items: []ir.Expr{literal(nil), literal(false), number(0), text("")}}, "contains", e)
	if isPath(e) {
		return both("and", is(e, "defined"), negate(falsy))
	}
	return negate(falsy)
}

func isPath(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Field, *ir.Index:
		return true
	}
	return false
}

// unsetEnv recognises process.env.NAME, which may be undefined.
func unsetEnv(v value) (*ir.Apply, bool) {
	env, ok := isCall(v, "env")
	return env, ok && len(env.Args) == 1
}

func (r *reader) envOr(env *ir.Apply, fallback value) ir.Expr {
	return r.note(apply(nil, "env", env.Args[0].Value, r.data(fallback)), fact{kind: schema.KindString | r.kind(fallback)})
}

func (r *reader) binary(e *ast.BinaryExpression) value {
	left := r.eval(e.Left)
	switch e.Operator {
	case token.LOGICAL_AND, token.LOGICAL_OR, token.COALESCE:
		if !r.exact() {
			return r.logical(e.Operator, left, func() value { return r.eval(e.Right) })
		}
	}
	operands := []value{left, nil}
	r.inTurn(operands[:1], func() { operands[1] = r.eval(e.Right) })
	return r.operate(e.Operator, operands[0], operands[1])
}

// logical reads &&, || and ??, which give one of their operands.
func (r *reader) logical(op token.Token, left value, right func() value) value {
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
	switch op {
	case token.LOGICAL_AND:
		return r.either(r.truth(left), right, self)
	case token.LOGICAL_OR:
		return r.either(r.truth(left), self, right)
	}
	return r.either(negate(r.isNullish(left)), self, right)
}

func (r *reader) pureCondition(op string, left ir.Expr, right func() value) ir.Expr {
	var other value
	if steps := r.branch(func() { other = right() }); len(steps) > 0 || r.kind(other) != schema.KindBoolean {
		cannot("it is no plain condition")
	}
	return both(op, left, r.data(other))
}

// emptyText insists on the `”` of `text || ”`, which changes nothing.
func (r *reader) emptyText(read func() value) value {
	v := read()
	if s, ok := constant[string](v); !ok || s != "" {
		cannot("it is not the empty text")
	}
	return v
}

func (r *reader) isNullish(v value) ir.Expr {
	r.usable(v)
	e, isData := v.(ir.Expr)
	if env, ok := unsetEnv(v); ok {
		return binary(r.envOr(env, literal(nil)), "==", literal(nil))
	}
	if call := r.matchCall(v); call != nil {
		return negate(r.truth(v))
	}
	switch {
	case !isData || isLiteral(v):
		return literal(isUndefined(v) || isNull(v))
	case r.fact(v).class == "handle":
		return negate(r.truth(v))
	case r.kind(v)&schema.KindNull == 0 && !volatile(e):
		return literal(false)
	case isPath(e):
		return negate(is(e, "defined"))
	}
	return binary(e, "==", literal(nil))
}

// either reads `condition ? yes : no`.
func (r *reader) either(condition ir.Expr, yes, no func() value) value {
	if holds, settled := constant[bool](condition); settled && holds {
		return yes()
	} else if settled {
		return no()
	}
	if comparison, ok := condition.(*ir.Binary); ok && comparison.Op.Text == "!=" && isNull(comparison.Right) && r.kind(comparison.Left)&schema.KindNull == 0 {
		return yes()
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
	f.page, f.class = r.fact(results[0]).page, r.fact(results[0]).class
	r.emit(step)
	return r.capture("choice", f, slots...)
}

func (r *reader) operate(token token.Token, left, right value) value {
	r.usable(left)
	r.usable(right)
	op := operators[token]
	switch {
	case op == "":
		return r.oddOperator(token, left, right)
	case r.exact():
		if ordered, ok := left.(*ordering); ok {
			return binary(ordered.left, op, ordered.right)
		}
		return binary(r.data(left), op, r.data(right))
	case (token == looseEqual || token == looseUnequal) && r.mayCoerce(left, right):
		return r.compute(schema.KindBoolean, left, " "+op+" ", right)
	case op == "==":
		return r.equal(left, right)
	case op == "!=":
		return negate(r.equal(left, right))
	case op == "+" && (r.kind(left) == schema.KindString || r.kind(right) == schema.KindString):
		return r.join(left, right)
	}
	a, aKnown := constant[float64](left)
	b, bKnown := constant[float64](right)
	if aKnown && bKnown {
		return calculate(a, op, b)
	}
	if r.kind(left) == schema.KindString && r.kind(right) == schema.KindString && op[0] != '<' && op[0] != '>' || r.kind(left) != r.kind(right) {
		left, right = r.numeric(left), r.numeric(right)
	}
	return binary(r.data(left), op, r.data(right))
}

const looseEqual, looseUnequal = token.EQUAL, token.NOT_EQUAL

// mayCoerce reports whether JavaScript's == could hold where === does not, null and undefined apart.
func (r *reader) mayCoerce(left, right value) bool {
	for _, side := range []value{left, right} {
		word, isText := constant[string](side)
		if _, numeric := parseNumber(word); isUndefined(side) || isNull(side) || isText && !numeric || !r.isData(side) {
			return false
		}
	}
	return r.kind(left) != r.kind(right) || r.kind(left) == schema.KindAny
}

// numeric converts a text that takes part in arithmetic, as JavaScript does.
func (r *reader) numeric(v value) value {
	if r.kind(v) == schema.KindString {
		return r.toNumber(v)
	}
	return v
}

func (r *reader) oddOperator(op token.Token, left, right value) value {
	switch op {
	case token.IN:
		if o, ok := r.shape(right).(*object); ok {
			_, has := o.get(r.keyText(left))
			return literal(has)
		}
		return is(r.data(r.index(right, left)), "defined")
	case token.INSTANCEOF:
		if kind, ok := right.(host); ok && kind.path == "RegExp" && r.kind(left) != schema.KindAny {
			return literal(r.kind(left) == schema.KindRegex)
		}
	case token.EXPONENT:
		return r.compute(schema.KindNumber, "(", left, ") ** ", right)
	}
	return cannot("seq has no operator `%s`", op)
}

func calculate(a float64, op string, b float64) ir.Expr {
	if holds, ok := map[string]bool{"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[op]; ok {
		return literal(holds)
	}
	n := map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b, "%": math.Mod(a, b)}[op]
	if math.IsNaN(n) || math.IsInf(n, 0) {
		cannot("the result is not a finite number")
	}
	return number(n)
}

// equal reads ===.
func (r *reader) equal(left, right value) ir.Expr {
	a, aKnown := left.(*ir.Literal)
	b, bKnown := right.(*ir.Literal)
	switch {
	case isUndefined(right) || isNull(right):
		return r.isNullish(left)
	case isUndefined(left) || isNull(left):
		return r.isNullish(right)
	case aKnown && bKnown:
		return literal(a.Value == b.Value)
	case bKnown && r.kind(left) == schema.KindBoolean && b.Value == true:
		return r.data(left)
	case bKnown && r.kind(left) == schema.KindBoolean && b.Value == false:
		return negate(r.data(left))
	}
	if env, ok := unsetEnv(left); ok {
		left = r.envOr(env, literal(nil))
	}
	// The baseURL fixture is read as "", so an address under it has become a path.
	if address, ok := r.origin(left).(*ir.Global); ok && address.Name == "url" && r.test != nil && r.test.usesBaseURL && strings.HasPrefix(r.titleText(r.settled(right)), "/") {
		left = r.afterOrigin(r.data(left))
	}
	return binary(r.data(left), "==", r.data(right))
}
