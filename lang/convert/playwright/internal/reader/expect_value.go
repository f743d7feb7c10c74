package reader

import (
	"math"
	"slices"
	"strings"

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
	r.refuseMisuse(subject, name, arg(args, 0), not)
	condition := r.aboutNothing(subject, name, args, not)
	if condition == nil {
		condition = r.plainCondition(r.definitions.strictLength(subject), name, args)
		if not && slices.Contains(equalities, name) {
			condition = r.ifPresent(condition, subject, arg(args, 0))
		}
		condition = negateIf(not, condition)
	}
	return both("and", r.ownerIsThere(subject, nullMatcher(name, args), not), condition)
}

func negateIf(not bool, condition ir.Expr) ir.Expr {
	if not {
		return negate(condition)
	}
	return condition
}

// refuseMisuse gives up where Playwright minds what seq's comparison does not: the type of a value, or which of two equal ones it is.
func (r *expectReader) refuseMisuse(subject value, name string, wanted value, not bool) {
	op, _ := table.KeyOf(table.ValueMatchers, name)
	switch {
	case (orders[op] != 0 || name == "toBeCloseTo") && (r.is(subject, schema.KindString) || r.is(wanted, schema.KindString)):
		cannot("%s takes numbers, and is given a text", name)
	case name == "toMatch" && r.is(subject, compoundKinds):
		cannot("toMatch takes a text")
	case not:
	case name == "toBe" && subject != wanted, name == "toContain":
		r.refuseIdentity(wanted)
	}
}

// ownerIsThere gives what a matcher asks besides, if it holds of a missing field: JavaScript reads no field of null.
func (r *expectReader) ownerIsThere(subject value, name string, not bool) ir.Expr {
	owner, _ := subject.(ir.Expr)
	switch {
	case name == "toHaveProperty" && not && owner != nil:
	case !isPath(owner) || r.fact(owner).optional || isHeader(owner):
		return literal(true)
	case name == "toBeFalsy" || name == "toBeUndefined":
		if not {
			return literal(true)
		}
		owner, _ = lastKey(owner)
	case not && (name == "toBeDefined" || name == "toBeTruthy" || slices.Contains(equalities, name)):
		owner, _ = lastKey(owner)
	default:
		return literal(true)
	}
	return negate(r.isNullish(owner))
}

// aboutNothing gives the condition of a matcher that asks for null or undefined, and nil for any other.
func (r *expectReader) aboutNothing(subject value, name string, args []value, not bool) ir.Expr {
	if told := r.nullOrMissing(subject, name, args, not); told != nil {
		return told
	}
	return r.nullCondition(subject, nullMatcher(name, args), not)
}

var equalities = []string{"toBe", "toEqual", "toStrictEqual"}

// nullMatcher gives toBeNull or toBeUndefined for a comparison that means one of them, and else the matcher itself.
func nullMatcher(name string, args []value) string {
	switch {
	case len(args) != 1 || !slices.Contains(equalities, name):
	case isNull(args[0]):
		return "toBeNull"
	case isUndefined(args[0]):
		return "toBeUndefined"
	}
	return name
}

// nullCondition gives the condition of toBeNull, toBeUndefined or toBeDefined, and nil for any other matcher.
func (r *expectReader) nullCondition(subject value, name string, not bool) ir.Expr {
	wanted, known := map[string]value{"toBeNull": literal(nil), "toBeUndefined": undefined{}, "toBeDefined": undefined{}}[name]
	if !known {
		return nil
	}
	same, holds := r.isExactly(subject, wanted), (name == "toBeDefined") == not
	switch nullish := r.isNullish(subject); {
	case same == nil && holds:
		return cannot(nullOrUndefined)
	case same == nil:
		return negate(nullish) // This asks more, and so lets no failure through.
	case holds:
		return same
	case isLiteral(same) && !isLiteral(nullish):
		return both("or", negate(nullish), nullish) // Any value will do, but to read it may fail.
	}
	return negate(same)
}

// askedInPage has a script tell null from undefined, which are one to seq. It gives the subject and the matcher for that.
func (r *expectReader) askedInPage(subject value, name string, args []value) (value, string, []value) {
	tests := map[string]string{"toBeNull": "=== null", "toBeUndefined": "=== undefined", "toBeDefined": "!== undefined"}
	code, isCode := subject.(*ir.JS)
	test := tests[nullMatcher(name, args)]
	if !isCode || test == "" || r.inExport() || r.fact(code).class == "statements" {
		return subject, name, args
	}
	return r.compute(schema.KindBoolean, "Promise.resolve(", code, ").then((value) => value "+test+")"), "toBeTruthy", nil
}

// nullOrMissing gives the condition of a matcher that tells a null field from a missing one, as `is defined` does not; else nil.
func (r *expectReader) nullOrMissing(subject value, name string, args []value, not bool) ir.Expr {
	name = nullMatcher(name, args)
	depth := 1
	if name == "toHaveProperty" && len(args) == 1 && r.isData(subject) && len(r.fact(subject).samples) == 0 {
		keys := r.propertyPath(args[0])
		for _, key := range keys {
			subject = r.member(subject, key)
		}
		name, depth = "toBeDefined", len(keys)
	}
	path, ok := subject.(ir.Expr)
	if !ok || !isPath(path) || r.kind(path)&schema.KindNull == 0 || isHeader(path) {
		return nil
	}
	switch {
	case name == "toBeNull" && !not:
		return binary(path, "==", literal(nil))
	case name != "toBeDefined" && name != "toBeUndefined", r.isItem(path):
		return nil
	case (name == "toBeDefined") != not:
		return both("or", is(path, "defined"), binary(path, "==", literal(nil)))
	}
	pieces := []value{" === undefined"}
	for range depth {
		whole, key := lastKey(path)
		path, pieces = whole, slices.Concat([]value{"?.[", key, "]"}, pieces)
	}
	return r.compute(schema.KindBoolean, slices.Insert(pieces, 0, value(path))...)
}

// propertyPath gives the keys of such as "rows[0].id".
func (r *expectReader) propertyPath(path value) []string {
	return strings.FieldsFunc(r.knownText(path, "the property"), func(c rune) bool { return strings.ContainsRune(".[]", c) })
}

// lastKey takes a path apart.
func lastKey(path ir.Expr) (whole, key ir.Expr) {
	if named, ok := path.(*ir.Field); ok {
		return named.X, text(named.Name.Text)
	}
	return path.(*ir.Index).X, path.(*ir.Index).Key
}

// isItem reports whether a path ends in a list, where undefined has become null.
func (r *writer) isItem(path ir.Expr) bool {
	_, key := lastKey(path)
	return r.is(key, schema.KindNumber)
}

func isHeader(path ir.Expr) bool {
	whole, _ := lastKey(path)
	headers, ok := whole.(*ir.Field)
	return ok && headers.Name.Text == "headers"
}

func (r *expectReader) plainCondition(subject value, name string, args []value) ir.Expr {
	wanted := arg(args, 0)
	if op, _ := table.KeyOf(table.ValueMatchers, name); orders[op] != 0 {
		return r.data(r.operate(orders[op], subject, wanted))
	}
	if (r.library.isSet(subject) || r.library.isSet(wanted)) && (slices.Contains(equalities, name) || name == "toHaveLength") {
		return r.sameMembers(subject, name, wanted)
	}
	switch name {
	case "toBe", "toEqual", "toStrictEqual":
		return r.resembles(subject, wanted, false)
	case "toMatchObject":
		return r.resembles(subject, wanted, true)
	case "toBeTruthy":
		return r.truth(subject)
	case "toBeFalsy":
		return negate(r.truth(subject))
	case "toContain", "toContainEqual":
		return r.holds(subject, wanted)
	case "toMatch":
		return r.textIs(r.data(subject), wanted, "contains", false)
	case "toHaveLength":
		return r.equal(r.definitions.strictLength(r.member(subject, "length")), wanted)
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
		for _, key := range r.propertyPath(wanted) {
			subject = r.member(subject, key)
		}
		if len(args) > 1 {
			return r.resembles(subject, args[1], false)
		}
		return negate(r.isNullish(subject))
	}
	return cannot("seq has nothing like the matcher %s", name)
}

// sameMembers compares two Sets, whose order does not count.
func (r *expectReader) sameMembers(subject value, name string, wanted value) ir.Expr {
	if name == "toBe" || !r.library.isSet(subject) || !r.library.isSet(wanted) {
		cannot("seq compares a Set only with another, by its members")
	}
	actual, members := r.data(r.hold(subject, "actual")), r.data(r.hold(wanted, "wanted"))
	size := apply(nil, "len", actual)
	united := apply(nil, "unique", r.compute(schema.KindList, "[...", actual, ", ...", members, "]"))
	return both("and", binary(size, "==", apply(nil, "len", members)), binary(size, "==", apply(nil, "len", united)))
}

func (r *expectReader) closeTo(subject, wanted, precision value) ir.Expr {
	digits, known := constant[float64](r.knownValue(precision))
	if isUndefined(precision) {
		digits = 2
	} else if !known {
		cannot("the precision is not known until the test runs")
	}
	gap, most := r.operate(token.MINUS, subject, wanted), math.Pow(10, -digits)/2
	return both("and", r.data(r.operate(token.LESS, gap, number(most))), r.data(r.operate(token.GREATER, gap, number(-most))))
}

func (r *expectReader) isOfType(subject, class value) ir.Expr {
	kind, _ := class.(host)
	switch kind.path {
	case "Array":
		return r.compute(schema.KindBoolean, "Array.isArray(", subject, ")")
	case "String", "Number", "Boolean", "Object":
		return r.equal(r.typeOf(subject), text(strings.ToLower(kind.path)))
	}
	return cannot("seq cannot tell the class of a value")
}

func isAsymmetric(v value) (found bool) {
	eachValue(v, func(part value) {
		_, isHost := part.(host)
		found = found || isHost
	})
	return found
}

func holdsObject(v value) (found bool) {
	eachValue(v, func(part value) {
		_, isObject := part.(*object)
		_, isPath := part.(*ir.Index)
		found = found || isObject || isPath
	})
	return found
}

// holds reads toContain.
func (r *expectReader) holds(whole, part value) ir.Expr {
	if !isAsymmetric(part) {
		return r.data(r.library.dataMethod(r.data(whole), "includes", []value{part}))
	}
	matcher, _ := part.(host)
	fields, ok := r.shape(r.index(matcher.of, number(0))).(*object)
	if matcher.path != "expect.objectContaining()" || !ok || isAsymmetric(fields) {
		return cannot("seq cannot look for such an item in a list")
	}
	return r.compute(schema.KindBoolean, whole, ".some((item) => Object.entries(", fields,
		").every(([key, value]) => JSON.stringify(item[key]) === JSON.stringify(value)))")
}

// resembles reads toEqual and, with partly, toMatchObject. expect.any and its kin may stand anywhere in what is wanted.
func (r *expectReader) resembles(actual, wanted value, partly bool) ir.Expr {
	if told := r.aboutNothing(actual, "toBe", []value{wanted}, false); told != nil {
		return told
	}
	if _, isCode := r.shape(wanted).(ir.Expr); partly && isCode && r.kind(wanted) == schema.KindObject {
		return binary(r.data(actual), "contains", r.data(wanted))
	}
	if !isAsymmetric(wanted) && (!partly || !holdsObject(r.shape(wanted))) {
		return r.equal(actual, wanted)
	}
	var conditions []ir.Expr
	switch wanted := r.shape(wanted).(type) {
	case host:
		return r.asymmetric(actual, wanted)
	case *object:
		for i, key := range wanted.keys {
			conditions = append(conditions, r.resembles(r.member(actual, key), wanted.values[i], partly))
		}
		if len(wanted.keys) == 0 {
			conditions = append(conditions, negate(r.isNullish(actual)))
		}
		if !partly {
			defined := slices.DeleteFunc(slices.Clone(wanted.values), isUndefined)
			conditions = append(conditions, binary(apply(nil, "len", r.data(actual)), "==", number(len(defined))))
		}
	case *array:
		conditions = append(conditions, r.equal(r.member(actual, "length"), number(len(wanted.items))))
		for i, item := range wanted.items {
			conditions = append(conditions, r.resembles(r.index(actual, number(i)), item, partly))
		}
	default:
		return r.equal(actual, wanted)
	}
	return both("and", conditions...)
}

func (r *expectReader) asymmetric(actual value, matcher host) ir.Expr {
	args, ok := matcher.of.(*array)
	if !ok {
		return r.data(matcher)
	}
	wanted := arg(args.items, 0)
	switch matcher.path {
	case "expect.anything()":
		return negate(r.isNullish(actual))
	case "expect.any()":
		return r.isOfType(actual, wanted)
	case "expect.objectContaining()":
		var conditions []ir.Expr
		fields := r.options(wanted)
		for i, key := range fields.keys {
			conditions = append(conditions, r.resembles(r.member(actual, key), fields.values[i], false))
		}
		return both("and", conditions...)
	case "expect.stringContaining()":
		return binary(r.data(actual), "contains", r.data(wanted))
	case "expect.stringMatching()":
		return r.library.matches(r.data(actual), wanted)
	case "expect.closeTo()":
		return r.closeTo(actual, wanted, arg(args.items, 1))
	case "expect.arrayContaining()":
		if list, known := r.shape(wanted).(*array); known {
			var conditions []ir.Expr
			for _, item := range list.items {
				conditions = append(conditions, r.holds(actual, item))
			}
			return both("and", conditions...)
		}
	}
	return r.data(matcher)
}

// assertions maps the functions of Node's assert to matchers.
var assertions = map[string]string{
	"assert": "toBeTruthy", "assert.ok": "toBeTruthy", "assert.equal": "toBe", "assert.strictEqual": "toBe", "assert.deepEqual": "toEqual",
	"assert.deepStrictEqual": "toEqual", "assert.match": "toMatch", "assert.notEqual": "!toBe", "assert.notStrictEqual": "!toBe",
}

func (r *expectReader) assert(path string, args []value) value {
	matcher, not := strings.CutPrefix(assertions[path], "!")
	return r.matcher(expectation{subject: arg(args, 0), not: not}, matcher, afterFirst(args))
}
