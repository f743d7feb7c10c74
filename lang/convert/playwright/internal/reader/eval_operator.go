package reader

import (
	"math"
	"os"
	"slices"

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
		return r.typeOf(r.operand(e.Operand))
	case token.PLUS:
		return r.library.toNumber(r.operand(e.Operand))
	case token.MINUS:
		operand := r.operand(e.Operand)
		if n, ok := constant[float64](operand); ok && (n != 0 || r.inExport()) {
			return number(-n)
		}
		if !r.inExport() {
			operand = r.library.toNumber(operand)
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
		r.store(e.Operand, r.operate(op, r.library.toNumber(r.eval(e.Operand)), number(1)))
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
	case *page, *pending:
		return text("object")
	}
	if e, _ := v.(ir.Expr); r.probing == nil && ir.Contains(e, r.needsElement) {
		v = r.hold(v, "seen")
	}
	if e, _ := v.(ir.Expr); typeNames[r.kind(v)] != "" && !r.failsOnData(e) {
		name := func() value { return text(typeNames[r.kind(v)]) }
		if !r.mayBeUnset(v) {
			return name()
		}
		return r.either(r.isExactly(v, undefined{}), func() value { return text("undefined") }, name)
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

// orUnset lets a variable of the environment be undefined. Elsewhere, one that is not set fails the run by its name.
func (r *evaluator) orUnset(v value) value {
	if env, ok := unsetEnv(v); ok && !r.inExport() {
		return r.envOr(env, undefined{})
	}
	return v
}

func (r *evaluator) binary(e *ast.BinaryExpression) value {
	left := r.operand(e.Left)
	switch e.Operator {
	case token.LOGICAL_AND, token.LOGICAL_OR, token.COALESCE:
		if !r.inExport() || e.Operator == token.COALESCE {
			return r.logical(e.Operator, left, func() value { return r.eval(e.Right) })
		}
	}
	operands := []value{left, nil}
	r.inOrderAfter(operands[:1], func() { operands[1] = r.operand(e.Right) })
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
	case op == "+" && (r.kind(left) == schema.KindString || r.kind(right) == schema.KindString):
		return r.join(left, right)
	}
	if !isNothing(left) && !isNothing(right) {
		r.refuseWording(left)
		r.refuseWording(right)
	}
	a, aKnown := constant[float64](left)
	b, bKnown := constant[float64](right)
	switch {
	case token == looseEqual || token == looseUnequal:
		return negateIf(op == "!=", r.looselyEqual(left, right))
	case op == "==" || op == "!=":
		return negateIf(op == "!=", r.identical(left, right))
	case aKnown && bKnown:
		return calculate(a, op, b)
	case orders[op] != 0:
		return r.ordered(left, op, right)
	case op == "+" && r.kind(left)&r.kind(right)&schema.KindNumber == 0:
		return r.compute(schema.KindString|schema.KindNumber, left, " + ", right)
	}
	return binary(r.forArithmetic(left), op, r.forArithmetic(right))
}

const looseEqual, looseUnequal = token.EQUAL, token.NOT_EQUAL

// forArithmetic converts what is known to be no number, which a run would do too but the checker refuses.
func (r *evaluator) forArithmetic(v value) ir.Expr {
	if r.kind(v)&schema.KindNumber == 0 {
		return r.library.toNumber(v)
	}
	return r.data(v)
}

func (r *evaluator) oddOperator(op token.Token, left, right value) value {
	switch op {
	case token.IN:
		if o, ok := r.shape(right).(*object); ok {
			_, has := o.get(r.keyText(left))
			return literal(has)
		}
		return r.compute(schema.KindBoolean, left, " in ", right)
	case token.INSTANCEOF:
		if kind, ok := right.(host); ok && kind.path == "RegExp" && r.kind(left) != schema.KindAny {
			return literal(r.kind(left) == schema.KindRegex)
		}
		if kind, _ := right.(host); slices.Contains([]string{"Array", "Date", "RegExp"}, kind.path) {
			return r.expects.isOfType(left, right)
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
	if math.IsNaN(n) || math.IsInf(n, 0) || n == 0 && math.Signbit(n) {
		return binary(number(a), op, number(b)) // No literal spells it.
	}
	return number(n)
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
