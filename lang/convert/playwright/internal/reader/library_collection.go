package reader

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// A Set is a list without repeats. A Map is kept by import itself, so its keys must be known.

// setClass is the class of a Set whose items only a run knows.
const setClass = "set"

// dictionary is a Map or a WeakMap.
type dictionary struct {
	keys, values []value
	// branches is how deep in branches it was made.
	branches int
}

func (r *libraryReader) newSet(from value) value {
	items := r.itemKind(from)
	if r.kind(from) == schema.KindString {
		from, items = apply(nil, "split", r.data(from), text("")), schema.KindString
	}
	list, known := from.(*array)
	if isUndefined(from) {
		list, known = r.newArray(), true
	}
	if !known || !every(list.items, r.hasKnownIdentity) {
		if opened, ok := r.shape(from).(*array); ok {
			items = r.oneOf(opened.items).kind
			for _, item := range opened.items {
				r.refuseIdentity(item)
			}
		}
		return r.note(r.withoutRepeats(from, items), fact{kind: schema.KindList, class: setClass})
	}
	set := r.newArray()
	set.isSet = true
	for _, item := range list.items {
		if placeOfKey(set.items, item) < 0 {
			set.items = append(set.items, item)
		}
	}
	return set
}

// withoutRepeats leaves lists and objects to JavaScript, to which equal ones are still two.
func (r *libraryReader) withoutRepeats(list value, items schema.Kind) ir.Expr {
	if items&compoundKinds == 0 {
		return apply(nil, "unique", r.data(list))
	}
	return r.compute(schema.KindList, "[...new Set(", inList{list}, ")]")
}

const compoundKinds = schema.KindList | schema.KindObject

// refuseIdentity gives up on a list or an object that is to be told from an equal one.
func (r *evaluator) refuseIdentity(v value) {
	if r.is(v, compoundKinds) {
		cannot("seq cannot tell a list or an object from an equal one")
	}
}

func (r *libraryReader) isSet(v value) bool {
	list, known := v.(*array)
	return known && list.isSet || r.fact(v).class == setClass
}

// hasKnownIdentity reports whether import can tell a value from any other.
func (r *libraryReader) hasKnownIdentity(v value) bool {
	switch v.(type) {
	case *ir.Literal, *page, *browserContext, *object, *function, *class:
		return true
	}
	return false
}

func placeOfKey(keys []value, key value) int {
	known, isKnown := key.(*ir.Literal)
	return slices.IndexFunc(keys, func(other value) bool { return other == key || isKnown && literalIs(other, known.Value) })
}

// setMethod reads a method that a Set has and a list lacks. It gives nil for any other.
func (r *libraryReader) setMethod(set value, name string, args []value) value {
	item := arg(args, 0)
	list, known := set.(*array)
	known = known && r.hasKnownIdentity(item)
	switch {
	case name == "values" || name == "keys":
		return set
	case name == "has" && known:
		return literal(placeOfKey(list.items, item) >= 0)
	case name == "has":
		return r.includes(r.data(set), item)
	case name != "add":
		return nil
	case known && r.branches == list.branches && list.blank == nil:
		if placeOfKey(list.items, item) < 0 {
			change(r, &list.items, append(slices.Clip(list.items), item))
		}
		return undefined{}
	case list != nil:
		r.asVariable(list)
		set = list.holder.value
	}
	r.refuseIdentity(item)
	r.update(set, r.compute(schema.KindList, "[...new Set([...", set, ", ", inList{item}, "])]"))
	return undefined{}
}

func (r *libraryReader) newDictionary(pairs value) value {
	made := &dictionary{branches: r.branches}
	if _, known := r.shape(pairs).(*array); !known && !isUndefined(pairs) {
		cannot("the keys of this Map are not known until the test runs")
	}
	for _, pair := range r.itemsOf(pairs) {
		r.dictionaryMethod(made, "set", r.itemsOf(pair))
	}
	return made
}

func (r *libraryReader) dictionaryMethod(d *dictionary, name string, args []value) value {
	switch name {
	case "keys":
		return r.newArray(d.keys...)
	case "values":
		return r.newArray(d.values...)
	case "entries":
		pairs := r.newArray()
		for i, key := range d.keys {
			pairs.items = append(pairs.items, r.newArray(key, d.values[i]))
		}
		return pairs
	}
	key := r.knownValue(arg(args, 0))
	if !r.hasKnownIdentity(key) {
		cannot("the key of this Map is not known until the test runs")
	}
	at := placeOfKey(d.keys, key)
	switch {
	case name == "has":
		return literal(at >= 0)
	case name == "get":
		return r.upToDate(arg(d.values, at))
	case name != "set" && name != "delete":
		cannot("seq has nothing like the method %s of a Map", name)
	case r.branches > d.branches || r.route != nil:
		cannot("what this Map holds is not known until the test runs")
	}
	changed := dictionary{slices.Clone(d.keys), slices.Clone(d.values), d.branches}
	if name == "delete" {
		if at >= 0 {
			change(r, d, dictionary{slices.Delete(changed.keys, at, at+1), slices.Delete(changed.values, at, at+1), d.branches})
		}
		return literal(at >= 0)
	}
	if at < 0 {
		at, changed.keys, changed.values = len(d.keys), append(changed.keys, key), append(changed.values, nil)
	}
	changed.values[at] = r.keepForLater(arg(args, 1), "entry")
	if r.frame != nil {
		r.frame.escapes = append(r.frame.escapes, changed.values[at])
	}
	change(r, d, changed)
	return d
}
