package reader

import (
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

var orders = map[string]token.Token{">": token.GREATER, ">=": token.GREATER_OR_EQUAL, "<": token.LESS, "<=": token.LESS_OR_EQUAL}

// valueCondition gives the condition of a matcher of plain values.
func (r *expectReader) valueCondition(subject value, name string, args []value, not bool) ir.Expr {
	r.usable(subject)
	if r.inExport() {
		return negateIf(not, r.exports.exportedCondition(subject, name, arg(args, 0)))
	}
	r.refuseMisuse(subject, name, arg(args, 0))
	return both("and", r.isFitFor(subject, name, not), negateIf(not, r.plainCondition(subject, name, args, not)))
}

// isFitFor gives what a matcher asks of its subject, with or without `not`, if its condition does not.
func (r *expectReader) isFitFor(subject value, name string, not bool) ir.Expr {
	switch {
	case name == "toHaveProperty" && not:
		return r.isSomething(subject)
	case name == "toContainEqual" && not:
		return both("or", r.isList(subject), r.isText(subject))
	case name == "toMatchObject" && not:
		return r.isCompound(subject)
	}
	return literal(true)
}

func negateIf(not bool, condition ir.Expr) ir.Expr {
	if not {
		return negate(condition)
	}
	return condition
}

// refuseMisuse gives up where Playwright minds the type of a value, and seq's comparison does not.
func (r *expectReader) refuseMisuse(subject value, name string, wanted value) {
	if !isNothing(wanted) {
		r.refuseWording(subject)
	}
	op, _ := table.KeyOf(table.ValueMatchers, name)
	isNoNumber := func(v value) bool { return r.kind(v)&schema.KindNumber == 0 }
	switch {
	case (orders[op] != 0 || name == "toBeCloseTo") && (isNoNumber(subject) || isNoNumber(wanted)):
		cannot("%s takes numbers", name)
	case name == "toMatch" && r.is(subject, compoundKinds):
		cannot("toMatch takes a text")
	}
}

var equalities = []string{"toBe", "toEqual", "toStrictEqual"}

// propertyPath gives the keys of such as "rows[0].id".
func (r *expectReader) propertyPath(path value) []string {
	return strings.FieldsFunc(r.knownText(path, "the property"), func(c rune) bool { return strings.ContainsRune(".[]", c) })
}

func (r *expectReader) plainCondition(subject value, name string, args []value, not bool) ir.Expr {
	wanted := arg(args, 0)
	if op, _ := table.KeyOf(table.ValueMatchers, name); orders[op] != 0 {
		return r.compared(subject, op, wanted)
	}
	if (r.library.isSet(subject) || r.library.isSet(wanted)) && (slices.Contains(equalities, name) || name == "toHaveLength") {
		return r.sameMembers(subject, name, wanted)
	}
	switch name {
	case "toBeNull":
		return r.isExactly(subject, literal(nil))
	case "toBeUndefined", "toBeDefined":
		return negateIf(name == "toBeDefined", r.isExactly(subject, undefined{}))
	case "toBeNaN":
		return r.equal(subject, r.identifier(&ast.Identifier{Name: "NaN"}))
	case "toBe":
		return r.isSame(subject, wanted, not)
	case "toEqual":
		return r.resembles(subject, wanted, false)
	case "toStrictEqual":
		return both("and", r.resembles(subject, wanted, false), r.sameKeys(subject, wanted))
	case "toMatchObject":
		return r.resembles(subject, wanted, true)
	case "toBeTruthy", "toBeFalsy":
		return negateIf(name == "toBeFalsy", r.truth(subject))
	case "toContain":
		if isLiteral(subject) {
			return r.data(r.method(subject, "includes", args))
		}
		return r.library.includes(r.data(subject), wanted)
	case "toContainEqual":
		subject = r.library.asList(subject)
		return both("and", r.isList(subject), r.holdsEqual(subject, wanted))
	case "toMatch":
		return r.textIs(r.library.notNull(r.data(subject)), wanted, "contains", false)
	case "toHaveLength":
		if r.polling { // Its wait goes on while there is nothing.
			subject = r.optional(subject)
		}
		length := r.member(subject, "length")
		if not {
			length = r.numeric(length)
		}
		return r.equal(length, wanted)
	case "toBeOK":
		return r.truth(r.method(subject, "ok", nil))
	case "toBeCloseTo":
		return r.closeTo(subject, wanted, arg(args, 1))
	case "toBeInstanceOf":
		if class, _ := wanted.(host); slices.Contains([]string{"String", "Number", "Boolean", "Object"}, class.path) {
			return r.compute(schema.KindBoolean, subject, " instanceof "+class.path)
		}
		return r.isOfType(subject, wanted)
	case "toHaveProperty":
		return r.hasProperty(subject, r.propertyPath(wanted), afterFirst(args))
	}
	return cannot("seq has nothing like the matcher %s", name)
}

// isSame reads toBe.
func (r *expectReader) isSame(subject, wanted value, not bool) ir.Expr {
	switch {
	case isAsymmetric(wanted):
		cannot("toBe takes no expect.any")
	case subject == wanted:
	case not && r.mayBothBeCompound(subject, wanted):
		r.refuseIdentity(wanted)
	case !not:
		r.refuseIdentity(wanted)
		wanted = r.asScalar(wanted, r.kind(subject))
	}
	return r.equal(subject, wanted)
}

// compared reads toBeLessThan and its kin, which take only numbers. seq's own operators take two texts as well.
func (r *expectReader) compared(subject value, op string, wanted value) ir.Expr {
	if isLiteral(subject) && isLiteral(wanted) {
		return r.data(r.operate(orders[op], subject, wanted))
	}
	if r.kind(subject)&schema.KindString != 0 {
		wanted = r.numeric(wanted)
	}
	return binary(r.data(subject), op, r.data(wanted))
}

// numeric makes a run fail on a value that is no number.
func (r *expectReader) numeric(v value) value {
	if r.is(v, schema.KindNumber) && !r.mayBeUnset(v) {
		return v
	}
	return r.definitions.numeric(r.data(v))
}

func (r *expectReader) hasProperty(owner value, keys []string, wanted []value) ir.Expr {
	if len(keys) == 0 {
		cannot("the path of the property is empty")
	}
	last := keys[len(keys)-1]
	for _, key := range keys[:len(keys)-1] {
		owner = r.member(r.optional(owner), key)
	}
	if len(wanted) > 0 {
		fits := r.resembles(r.member(r.optional(owner), last), wanted[0], false)
		return both("and", r.hasIfUndefined(owner, last, wanted[0], true), fits)
	}
	if fields, known := r.shape(owner).(*object); known && !r.library.isPassed(owner) {
		_, has := fields.get(last)
		return literal(has)
	}
	return r.definitions.has(r.data(owner), text(last))
}

// optional gives what a field is read from after `?.`.
func (r *expectReader) optional(owner value) value {
	if isNothing(owner) {
		return r.newObject()
	}
	if e, isData := owner.(ir.Expr); isData && r.mayBeNullish(e) {
		return r.definitions.optional(e)
	}
	return owner
}

func (r *expectReader) closeTo(subject, wanted, precision value) ir.Expr {
	digits, known := constant[float64](r.knownValue(precision))
	if isUndefined(precision) {
		digits = 2
	} else if !known {
		cannot("the precision is not known until the test runs")
	}
	gap, most := r.operate(token.MINUS, r.numeric(subject), r.numeric(wanted)), math.Pow(10, -digits)/2
	return both("and", r.compared(gap, "<", number(most)), r.compared(gap, ">", number(-most)))
}

func (r *expectReader) isOfType(subject, class value) ir.Expr {
	kind, _ := class.(host)
	if kind.path == "Error" && r.fact(subject).class == caughtClass {
		return r.definitions.has(r.data(subject), text("message"))
	}
	switch kind.path {
	case "Array":
		return r.compute(schema.KindBoolean, "Array.isArray(", subject, ")")
	case "Date", "RegExp", "Error":
		return r.compute(schema.KindBoolean, subject, " instanceof "+kind.path)
	case "String", "Number", "Boolean", "Object":
		return r.equal(r.typeOf(subject), text(strings.ToLower(kind.path)))
	}
	return cannot("seq cannot tell the class of a value")
}

// assertions maps the functions of Node's assert to matchers.
var assertions = map[string]string{
	"assert": "toBeTruthy", "assert.ok": "toBeTruthy", "assert.equal": "toBe", "assert.strictEqual": "toBe", "assert.deepEqual": "toEqual",
	"assert.deepStrictEqual": "toStrictEqual", "assert.match": "toMatch", "assert.notEqual": "!toBe", "assert.notStrictEqual": "!toBe",
}

func (r *expectReader) assert(path string, args []value) value {
	matcher, not := strings.CutPrefix(assertions[path], "!")
	if path == "assert.equal" || path == "assert.notEqual" {
		args, matcher = []value{r.looselyEqual(arg(args, 0), arg(args, 1))}, "toBeTruthy"
	}
	return r.matcher(expectation{subject: arg(args, 0), not: not}, matcher, afterFirst(args))
}
