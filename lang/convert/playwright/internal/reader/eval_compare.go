package reader

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// With Playwright's conventions, seq's `==` is toEqual. JavaScript's === differs for NaN and -0, and for lists and objects.

// equal reads toEqual.
func (r *evaluator) equal(left, right value) ir.Expr {
	left, right = r.inConfig(left), r.inConfig(right)
	a, aKnown := left.(*ir.Literal)
	b, bKnown := right.(*ir.Literal)
	isBoolean := r.kind(left) == schema.KindBoolean && !r.mayBeUnset(left)
	switch {
	case isNothing(right):
		return r.isExactly(left, right)
	case isNothing(left):
		return r.isExactly(right, left)
	case aKnown && bKnown:
		return literal(a.Value == b.Value)
	case bKnown && isBoolean && b.Value == true:
		return r.data(left)
	case bKnown && isBoolean && b.Value == false:
		return negate(r.data(left))
	}
	return binary(r.data(r.orUnset(left)), "==", r.data(r.orUnset(right)))
}

// identical reads ===.
func (r *evaluator) identical(left, right value) ir.Expr {
	left, right = r.inConfig(left), r.inConfig(right)
	mayDiffer := func(odd, other value) bool {
		n, isKnown := constant[float64](other)
		return r.mayBeOdd(odd) && r.kind(other)&schema.KindNumber != 0 && (!isKnown || n == 0)
	}
	if mayDiffer(left, right) || mayDiffer(right, left) || r.mayBothBeCompound(left, right) {
		return apply(nil, "same", r.data(left), r.data(right))
	}
	return r.equal(left, right)
}

// looselyEqual reads ==.
func (r *evaluator) looselyEqual(left, right value) ir.Expr {
	left, right = r.inConfig(left), r.inConfig(right)
	switch {
	case isNothing(right):
		return r.isNullish(left)
	case isNothing(left):
		return r.isNullish(right)
	case r.mayCoerce(left, right):
		return r.compute(schema.KindBoolean, left, " == ", right)
	}
	return r.identical(left, right)
}

// mayCoerce reports whether JavaScript's == could hold where === does not.
func (r *evaluator) mayCoerce(left, right value) bool {
	for _, side := range []value{left, right} {
		word, isText := constant[string](side)
		if _, numeric := parseNumber(word); isText && !numeric && word != "" || !r.isData(side) {
			return false
		}
	}
	return r.kind(left) != r.kind(right) || r.mayBeNullish(left)
}

// ordered reads <, <=, > and >=. Only two texts are not compared as numbers.
func (r *evaluator) ordered(left value, op string, right value) ir.Expr {
	const primitives = schema.KindNumber | schema.KindBoolean | schema.KindNull
	switch {
	case r.is(left, primitives) || r.is(right, primitives):
		return binary(r.library.toNumber(left), op, r.library.toNumber(right))
	case r.is(left, schema.KindString) && r.is(right, schema.KindString):
		return binary(r.data(left), op, r.data(right))
	}
	return r.compute(schema.KindBoolean, left, " "+op+" ", right)
}

func (r *writer) mayBothBeCompound(a, b value) bool {
	return r.kind(a)&r.kind(b)&(compoundKinds|schema.KindRegex) != 0
}

// asScalar gives what is sought by its identity among values of some kinds. A run fails on a list or an object.
func (r *evaluator) asScalar(sought value, among schema.Kind) value {
	if among&r.kind(sought)&(compoundKinds|schema.KindRegex) == 0 {
		return sought
	}
	r.refuseIdentity(sought)
	return r.note(apply(nil, "scalar", r.data(sought)), fact{kind: r.kind(sought) &^ compoundKinds})
}

// indexClass is that of the place in a loop.
const indexClass = "index"

// mayBeOdd reports whether a value may be NaN or -0.
func (r *writer) mayBeOdd(v value) bool {
	f := r.fact(v)
	if r.kind(v)&schema.KindNumber == 0 || f.class == indexClass || len(f.samples) > 0 && every(f.samples, isLiteral) {
		return false
	}
	switch e := v.(type) {
	case *ir.Literal, *ir.Read, *ir.Global:
		return false
	case *ir.Apply:
		return e.Name.Text != "len"
	case *ir.Field:
		return e.Name.Text != "length" && r.fact(e.X).class != "response"
	case *ir.Var:
		return f.origin == nil || r.mayBeOdd(f.origin)
	case *ir.Binary:
		divisor, _ := constant[float64](e.Right)
		isRemainder := e.Op.Text == "%" && divisor > 0 && r.fact(e.Left).class == indexClass
		isPlain := func(side ir.Expr) bool { return r.is(side, schema.KindNumber) && !r.mayBeOdd(side) }
		return !isRemainder && (!slices.Contains([]string{"+", "-"}, e.Op.Text) || !isPlain(e.Left) || !isPlain(e.Right))
	}
	return true
}
