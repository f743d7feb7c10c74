package reader

import (
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// dataCall reads JavaScript's own functions of plain data.
func (r *libraryReader) dataCall(name string, args []value) value {
	first := arg(args, 0)
	switch name {
	case "Date.now", "performance.now":
		return r.now()
	case "new Date":
		return r.date(args)
	case "Math.random":
		return r.note(r.script("Math.random()"), fact{kind: schema.KindNumber, class: "random"})
	case "crypto.randomUUID", "uuid.v4", "nanoid.nanoid":
		return apply(nil, "random")
	case "String":
		return r.asText(first)
	case "Number":
		return r.toNumber(first)
	case "parseInt", "Number.parseInt", "parseFloat", "Number.parseFloat":
		return r.leadingNumber(strings.TrimPrefix(name, "Number."), first, arg(args, 1))
	case "Boolean":
		return r.truth(first)
	case "RegExp", "new RegExp":
		return r.regex(r.data(first), arg(args, 1))
	case "new URL":
		if len(args) == 1 {
			return r.pages.newURL(first)
		}
		if file := r.fileURL(first, arg(args, 1)); file != nil {
			return file
		}
		return r.pages.parsedURL(r.compute(schema.KindString, "new URL(", first, ", ", addressOf(arg(args, 1)), ").href"))
	case "JSON.stringify":
		if len(args) == 1 && r.is(first, compoundKinds) && !r.mayBeUnset(first) {
			return apply(nil, "string", r.data(first))
		}
		if r.mayBeNullish(first) {
			made := r.computeCall(name, args)
			r.fact(made).kind |= schema.KindNull // Of undefined it gives undefined.
			return made
		}
	case "JSON.parse":
		if spelled, ok := isCall(first, "string"); ok && r.inExport() {
			return spelled.Args[0].Value
		}
		if file, ok := first.(host); ok && file.path == "the contents of a file" {
			return r.jsonFile(r.index(file.of, number(0)))
		}
	case "Object.keys", "Object.values", "Object.entries":
		if o, ok := r.shape(first).(*object); ok && !r.isPassed(first) {
			return r.partsOf(o, strings.TrimPrefix(name, "Object."))
		}
	case "Object.assign":
		for _, source := range afterFirst(args) {
			fields := r.options(source)
			for i, key := range fields.keys {
				r.setMember(first, key, fields.values[i])
			}
		}
		return first
	case "new Set":
		return r.newSet(first)
	case "new Map", "new WeakMap":
		return r.newDictionary(first)
	case "Array.isArray":
		if _, isData := first.(ir.Expr); !isData || r.kind(first) == schema.KindList || r.kind(first)&schema.KindList == 0 {
			return literal(r.kind(first) == schema.KindList)
		}
	case "Array.from", "Array", "new Array":
		if list := r.madeArray(name, args); list != nil {
			return list
		}
		if name == "Array.from" && len(args) == 1 && r.is(first, schema.KindList) {
			return r.note(apply(nil, "slice", r.data(first), number(0)), fact{kind: schema.KindList})
		}
	}
	return r.computeCall(name, args)
}

func (r *libraryReader) partsOf(o *object, which string) *array {
	parts := r.newArray()
	for _, key := range o.keys {
		switch v := r.member(o, key); which {
		case "keys":
			parts.items = append(parts.items, text(key))
		case "values":
			parts.items = append(parts.items, v)
		default:
			parts.items = append(parts.items, r.newArray(text(key), v))
		}
	}
	return parts
}

func (r *libraryReader) madeArray(name string, args []value) value {
	size := arg(args, 0)
	list, _ := r.shape(size).(*array)
	if name == "Array.from" {
		size = r.at(size, "length")
	}
	if n, known := constant[float64](r.knownValue(size)); list == nil && known && n >= 0 && n <= roundLimit {
		list = r.newArray(slices.Repeat([]value{undefined{}}, int(n))...)
	}
	switch {
	case list == nil:
		return nil
	case len(args) > 1:
		return r.arrayMethod(list, "map", afterFirst(args))
	}
	return r.newArray(list.items...)
}

func (r *libraryReader) toNumber(v value) ir.Expr {
	v = r.inConfig(v)
	if r.is(v, schema.KindNumber) && !r.mayBeUnset(v) {
		return r.data(v)
	}
	if r.kind(v)&(schema.KindString|schema.KindNumber) == 0 {
		return r.compute(schema.KindNumber, "Number(", inList{v}, ")")
	}
	if s, known := constant[string](v); known {
		if n, ok := parseNumber(s); ok {
			return number(n)
		}
	}
	return apply(nil, "number", r.data(v))
}

func (r *libraryReader) leadingNumber(name string, v, radix value) ir.Expr {
	v = r.inConfig(v)
	s, _ := constant[string](v)
	switch {
	case name == "parseInt" && !isUndefined(radix) && !literalIs(radix, 10.0):
		return r.compute(schema.KindNumber, "parseInt(", v, ", ", radix, ")")
	case s != "" && strings.Trim(s, "0123456789") == "":
		return r.toNumber(v)
	case name == "parseFloat":
		return r.definitions.leadingNumber(name, `[-+]?(?:Infinity|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)`, r.data(v))
	case isUndefined(radix):
		return r.definitions.leadingNumber(name, `0[xX][\da-fA-F]+|[-+]?\d+`, r.data(v))
	}
	return r.definitions.leadingNumber("parseDecimal", `[-+]?\d+`, r.data(v))
}

// dateClass is the class of a Date.
const dateClass = "date"

func (r *libraryReader) date(args []value) value {
	if len(args) == 0 {
		args = []value{r.now()}
	}
	made := r.compute(schema.KindObject, slices.Concat([]value{"new Date("}, commaSeparated(args), []value{")"})...)
	r.fact(made).class = dateClass
	if len(args) == 1 {
		r.fact(made).time = args[0]
	}
	return made
}

// isPassed reports whether a value is a param or a part of one, which may have other fields at the next call.
func (r *libraryReader) isPassed(v value) bool {
	if part, ok := v.(*ir.Field); ok {
		return r.isPassed(part.X)
	}
	return r.fact(v).param
}
