package reader

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// resembles reads toEqual and, with partly, toMatchObject. expect.any and its kin may stand anywhere in what is wanted.
func (r *expectReader) resembles(actual, wanted value, partly bool) ir.Expr {
	switch {
	case isAsymmetric(wanted):
	case !partly || r.kind(wanted)&compoundKinds == 0:
		return r.equal(actual, wanted)
	case r.kind(wanted) == schema.KindObject && r.kind(actual)&schema.KindObject != 0:
		return binary(r.data(actual), "contains", r.data(wanted))
	default:
		return r.holdsFields(actual, wanted)
	}
	part := func(actual, wanted value) ir.Expr {
		if partly && !isAsymmetric(wanted) && r.kind(wanted)&compoundKinds != 0 {
			return r.holdsFields(actual, wanted)
		}
		return r.resembles(actual, wanted, partly)
	}
	var conditions []ir.Expr
	switch wanted := r.shape(wanted).(type) {
	case host:
		return r.asymmetric(actual, wanted)
	case *object:
		conditions = append(conditions, r.isCompound(actual))
		for i, key := range wanted.keys {
			field := wanted.values[i]
			conditions = append(conditions, r.hasIfUndefined(actual, key, field, partly), part(r.member(actual, key), field))
		}
		if !partly {
			defined := slices.DeleteFunc(slices.Clone(wanted.values), isUndefined)
			conditions = append(conditions, binary(r.definitions.fieldCount(r.data(actual)), "==", number(len(defined))))
		}
	case *array:
		conditions = append(conditions, r.isList(actual), r.equal(r.member(actual, "length"), number(len(wanted.items))))
		for i, item := range wanted.items {
			conditions = append(conditions, part(r.index(actual, number(i)), item))
		}
	default:
		cannot("seq cannot compare with this")
	}
	return both("and", conditions...)
}

// holdsFields is toMatchObject for values of any kind.
func (r *expectReader) holdsFields(actual, wanted value) ir.Expr {
	inObject := func(v value) ir.Expr { return &ir.Object{Fields: ir.Args{named("it", r.data(v))}} }
	return binary(inObject(actual), "contains", inObject(wanted))
}

// isSomething lets a comparison of fields be false where there is nothing to have them.
func (r *expectReader) isSomething(v value) ir.Expr {
	if !r.mayBeNullish(v) {
		return literal(true)
	}
	return negate(r.isNullish(v))
}

// hasIfUndefined asks for a field that is to be undefined, if it must be there all the same.
func (r *expectReader) hasIfUndefined(owner value, key string, wanted value, must bool) ir.Expr {
	if !must || !isUndefined(wanted) {
		return literal(true)
	}
	return r.definitions.has(r.data(owner), text(key))
}

// isOfKind asks the kind of a value, by a term if only a run can tell.
func (r *expectReader) isOfKind(v value, kinds schema.Kind, term func(ir.Expr) ir.Expr) ir.Expr {
	if r.is(v, kinds) && !r.mayBeUnset(v) || r.kind(v)&kinds == 0 {
		return literal(r.is(v, kinds))
	}
	return term(r.data(v))
}

func (r *expectReader) isText(v value) ir.Expr {
	return r.isOfKind(v, schema.KindString, r.definitions.isText)
}

func (r *expectReader) isList(v value) ir.Expr {
	return r.isOfKind(v, schema.KindList, r.definitions.isList)
}

func (r *expectReader) isCompound(v value) ir.Expr {
	return r.isOfKind(v, compoundKinds, r.definitions.isCompound)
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
		conditions, fields := []ir.Expr{}, r.options(wanted)
		if len(fields.keys) > 0 {
			conditions = append(conditions, r.isOfKind(actual, schema.KindObject, r.definitions.isObject))
		}
		for i, key := range fields.keys {
			fits := r.resembles(r.member(actual, key), fields.values[i], false)
			if isLiteral(fits) || isUndefined(fields.values[i]) {
				conditions = append(conditions, r.definitions.has(r.data(actual), text(key)))
			}
			conditions = append(conditions, fits)
		}
		return both("and", conditions...)
	case "expect.stringContaining()":
		return both("and", r.isText(actual), binary(r.data(actual), "contains", r.data(wanted)))
	case "expect.stringMatching()":
		return both("and", r.isText(actual), r.library.matches(r.data(actual), wanted))
	case "expect.closeTo()":
		return r.closeTo(actual, wanted, arg(args.items, 1))
	case "expect.arrayContaining()":
		if list, known := r.shape(wanted).(*array); known {
			var conditions []ir.Expr
			for _, item := range list.items {
				conditions = append(conditions, r.holdsEqual(actual, item))
			}
			if len(conditions) > 0 {
				conditions = slices.Insert(conditions, 0, r.isList(actual))
			}
			return both("and", conditions...)
		}
	}
	return r.data(matcher)
}

func isAsymmetric(v value) (found bool) {
	eachValue(v, func(part value) {
		_, isHost := part.(host)
		found = found || isHost
	})
	return found
}

// holdsEqual reads toContainEqual.
func (r *expectReader) holdsEqual(whole, part value) ir.Expr {
	if !isAsymmetric(part) {
		return binary(r.data(whole), "contains", r.data(part))
	}
	item := r.note(&ir.Var{Name: r.claim("item", r.frame, nil)}, fact{frame: r.frame})
	var fits ir.Expr
	if steps := r.block(func() { fits = r.resembles(item, part, false) }); len(steps) > 0 {
		cannot("seq cannot look for such an item in a list")
	}
	return apply(nil, "any", &ir.Comprehension{Value: fits, Item: ir.Name{Text: ir.VarName(item)}, List: r.data(whole)})
}

// sameKeys gives what toStrictEqual asks beyond toEqual: that a field which is undefined is in both or in neither.
func (r *expectReader) sameKeys(actual, wanted value) ir.Expr {
	mayHoldObject := false
	eachValue(wanted, func(part value) {
		_, isList := part.(*array)
		mayHoldObject = mayHoldObject || !isList && r.kind(part)&compoundKinds != 0
	})
	switch {
	case !mayHoldObject || r.kind(actual)&compoundKinds == 0 || r.itemKind(actual) == schema.KindString:
		return literal(true)
	case isAsymmetric(wanted):
		return r.sameKeysOfShape(actual, wanted)
	}
	return r.definitions.sameKeys(r.data(actual), r.data(wanted))
}

func (r *expectReader) sameKeysOfShape(actual, wanted value) ir.Expr {
	var conditions []ir.Expr
	switch wanted := wanted.(type) {
	case *object:
		conditions = append(conditions, binary(apply(nil, "len", r.data(actual)), "==", number(len(wanted.keys))))
		for i, key := range wanted.keys {
			field := wanted.values[i]
			conditions = append(conditions, r.hasIfUndefined(actual, key, field, true), r.sameKeys(r.member(actual, key), field))
		}
	case *array:
		for i, item := range wanted.items {
			conditions = append(conditions, r.sameKeys(r.index(actual, number(i)), item))
		}
	}
	return both("and", conditions...)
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
