package reader

import (
	"math"
	"os"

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

func (r *evaluator) unary(e *ast.UnaryExpression) value {
	switch e.Operator {
	case token.NOT:
		return r.not(r.condition(e.Operand))
	case token.VOID:
		r.discard(r.eval(e.Operand))
		return undefined{}
	case token.TYPEOF:
		return r.typeOf(r.eval(e.Operand))
	case token.PLUS:
		return r.library.toNumber(r.eval(e.Operand))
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

func (r *evaluator) typeOf(v value) value {
	switch v.(type) {
	case undefined:
		return text("undefined")
	case *function, *class:
		return text("function")
	case *page:
		return text("object")
	}
	if e, _ := v.(ir.Expr); r.probing == nil && ir.Contains(e, r.needsElement) {
		v = r.hold(v, "seen")
	}
	unset := r.mayBeUnset(v) && !r.is(v, schema.KindLocator)
	if unset && !r.showToScripts(r.nothingIn(v)) {
		isSet := negate(r.isNullish(v))
		return r.either(isSet, func() value { return r.compute(schema.KindString, "typeof ", v) }, func() value { return text("undefined") })
	}
	if name := typeNames[r.kind(v)]; name != "" && !unset {
		return text(name)
	}
	return r.note(r.script("typeof ", v), fact{kind: schema.KindString})
}

// unsetEnv recognises process.env.NAME, which may be undefined.
func unsetEnv(v value) (*ir.Apply, bool) {
	env, ok := isCall(v, "env")
	return env, ok && len(env.Args) == 1
}

func (r *evaluator) envOr(env *ir.Apply, fallback value) ir.Expr {
	return r.note(apply(nil, "env", env.Args[0].Value, r.data(fallback)), fact{kind: schema.KindString | r.kind(fallback)})
}

func (r *evaluator) binary(e *ast.BinaryExpression) value {
	left := r.eval(e.Left)
	switch e.Operator {
	case token.LOGICAL_AND, token.LOGICAL_OR, token.COALESCE:
		if !r.inExport() || e.Operator == token.COALESCE {
			return r.logical(e.Operator, left, func() value { return r.eval(e.Right) })
		}
	}
	operands := []value{left, nil}
	r.inOrderAfter(operands[:1], func() { operands[1] = r.eval(e.Right) })
	return r.operate(e.Operator, operands[0], operands[1])
}

func (r *evaluator) operate(token token.Token, left, right value) value {
	r.usable(left)
	r.usable(right)
	op := operators[token]
	switch {
	case op == "":
		return r.oddOperator(token, left, right)
	case r.inExport():
		if ordered, ok := left.(*ordering); ok {
			return binary(ordered.left, op, ordered.right)
		}
		return binary(r.data(left), op, r.data(right))
	case (token == looseEqual || token == looseUnequal) && r.mayCoerce(left, right):
		return r.compute(schema.KindBoolean, left, " "+op+" ", right)
	case op == "==":
		return r.compare(left, right, token != looseEqual)
	case op == "!=":
		return negate(r.compare(left, right, token != looseUnequal))
	case op == "+" && (r.kind(left) == schema.KindString || r.kind(right) == schema.KindString):
		return r.join(left, right)
	}
	a, aKnown := constant[float64](left)
	b, bKnown := constant[float64](right)
	if aKnown && bKnown {
		return calculate(a, op, b)
	}
	bothTexts := r.kind(left) == schema.KindString && r.kind(right) == schema.KindString
	if bothTexts && op[0] != '<' && op[0] != '>' || r.kind(left) != r.kind(right) {
		left, right = r.numeric(left), r.numeric(right)
	}
	return binary(r.data(left), op, r.data(right))
}

const looseEqual, looseUnequal = token.EQUAL, token.NOT_EQUAL

// compare reads ===, or an == that converts nothing but takes null for undefined.
func (r *evaluator) compare(left, right value, strict bool) ir.Expr {
	if strict {
		if same := r.strictlyNothing(left, right); same != nil {
			return same
		}
	}
	return r.ifPresent(r.equal(left, right), left, right)
}

// mayCoerce reports whether JavaScript's == could hold where === does not, null and undefined apart.
func (r *evaluator) mayCoerce(left, right value) bool {
	for _, side := range []value{left, right} {
		word, isText := constant[string](side)
		if _, numeric := parseNumber(word); isUndefined(side) || isNull(side) || isText && !numeric || !r.isData(side) {
			return false
		}
	}
	return r.kind(left) != r.kind(right) || r.kind(left) == schema.KindAny
}

// numeric converts a text that takes part in arithmetic, as JavaScript does.
func (r *evaluator) numeric(v value) value {
	if r.kind(v) == schema.KindString {
		return r.library.toNumber(v)
	}
	return v
}

func (r *evaluator) oddOperator(op token.Token, left, right value) value {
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
func (r *evaluator) equal(left, right value) ir.Expr {
	left, right = r.inConfig(left), r.inConfig(right)
	a, aKnown := left.(*ir.Literal)
	b, bKnown := right.(*ir.Literal)
	isBoolean := r.kind(left) == schema.KindBoolean && !r.mayBeUnset(left)
	switch {
	case isUndefined(right) || isNull(right):
		return r.isNullish(left)
	case isUndefined(left) || isNull(left):
		return r.isNullish(right)
	case aKnown && bKnown:
		return literal(a.Value == b.Value)
	case bKnown && isBoolean && b.Value == true:
		return r.data(left)
	case bKnown && isBoolean && b.Value == false:
		return negate(r.data(left))
	}
	if env, ok := unsetEnv(left); ok {
		left = r.envOr(env, literal(nil))
	}
	return binary(r.data(left), "==", r.data(right))
}

// ifPresent makes a comparison false where a field on either side is missing, since to read that would fail.
func (r *evaluator) ifPresent(comparison ir.Expr, left, right value) ir.Expr {
	for _, sides := range [][2]value{{right, left}, {left, right}} {
		path, _ := sides[0].(ir.Expr)
		if r.mayLack(path) && r.kind(sides[1])&schema.KindNull == 0 {
			comparison = both("and", is(path, "defined"), comparison)
		}
	}
	return comparison
}

// mayLack reports whether an expression reads a field that import does not know to be there.
func (r *evaluator) mayLack(path ir.Expr) bool {
	return isPath(path) && !r.inExport() && len(r.fact(path).samples) == 0 && !volatile(path) && r.kind(path)&schema.KindNull != 0
}

// inConfig gives a value by which a config chooses. An environment variable is then what it is now.
func (r *evaluator) inConfig(v value) value {
	env, ok := isCall(v, "env")
	if !ok || r.frame != nil || !r.scope.module.isConfig {
		return v
	}
	name, _ := constant[string](env.Args[0].Value)
	if now, isSet := os.LookupEnv(name); isSet {
		return text(now)
	}
	if len(env.Args) > 1 {
		return r.inConfig(env.Args[1].Value)
	}
	return undefined{}
}
