package reader

import (
	"regexp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// listMethod reads the methods that go over a list whose items only a run knows.
func (r *libraryReader) listMethod(list value, name string, args []value) value {
	f, isFunction := arg(args, 0).(*function)
	all, _ := list.(*matches)
	switch {
	case name == "entries":
		return &entries{list: list, paired: true, options: r.newObject()}
	case name == "at" && all != nil:
		if n, _ := constant[float64](arg(args, 0)); n < 0 {
			return r.index(all, r.operate(token.PLUS, r.member(all, "length"), args[0]))
		}
		return r.index(list, arg(args, 0))
	case name == "forEach" && isFunction:
		r.flow.iterate(iteration{over: list, item: r.paramName(f), body: func(item, index value) ending {
			r.discard(r.callback(f, item, index, list))
			return falls
		}})
		return undefined{}
	case name == "map" && isFunction:
		return r.collect(list, f)
	case slices.Contains(searches, name) && isFunction && all == nil:
		return r.search(list, name, f)
	}
	return cannot("seq has no `%s` for a list of elements", name)
}

// makesCollection finds a Set or a Map, which would leave a page as an empty object.
var makesCollection = regexp.MustCompile(`\bnew (?:Set|Map)\b`)

// takesSteps reports whether a callback must be read by import, since no page can run it.
func (r *libraryReader) takesSteps(v value) bool {
	f, ok := v.(*function)
	if ok && len(r.test.listeners) > 0 && script.CallsMethod(f.node, entryMethods) {
		return true
	}
	return ok && (f.async || makesCollection.MatchString(f.source()) || !r.attempt(func() { r.closure(f) }))
}

// searches lists the methods that test each item of a list.
var searches = []string{"filter", "find", "some", "every"}

// search reads one of those, for a function that no page can run.
func (r *libraryReader) search(list value, name string, f *function) value {
	if f.async {
		cannot("the function given to %s gives a promise", name)
	}
	test := func(item, index value) ir.Expr { return negateIf(name == "every", r.truth(r.callback(f, item, index))) }
	found := r.comprehension(list, f, func(item value) (ir.Expr, ir.Expr) { return r.data(item), test(item, undefined{}) })
	if found == nil {
		found = r.gather(list, f, func(item, index value, add func(value)) { r.when(test(item, index), func() { add(item) }, func() {}) })
	}
	switch name {
	case "find":
		return r.script(found, "[0]")
	case "some":
		return binary(apply(nil, "len", found), ">", number(0))
	case "every":
		return binary(apply(nil, "len", found), "==", number(0))
	}
	return found
}

// comprehension gives one for a callback that takes no steps and needs no index, and else nil.
func (r *libraryReader) comprehension(list value, f *function, read func(item value) (result, filter ir.Expr)) (e ir.Expr) {
	if r.frame == nil {
		return nil
	}
	r.try(func() {
		made := &ir.Comprehension{List: r.data(list), Item: ir.Name{Text: r.claim(r.paramName(f), r.frame, nil)}}
		item := r.note(&ir.Var{Name: made.Item.Text}, fact{frame: r.frame})
		steps := r.branch(func() { made.Value, made.Filter = read(item) })
		if len(steps) > 0 || len(f.params.List) > 1 {
			cannot("it takes steps")
		}
		e = r.note(made, fact{kind: schema.KindList})
	})
	return e
}

// gatheredList is the name that the list of gather would like.
const gatheredList = "results"

// gather writes a loop that adds to a new list.
func (r *libraryReader) gather(list value, f *function, round func(item, index value, add func(value))) ir.Expr {
	first := &ir.Let{Value: &ir.List{}}
	r.emit(first)
	results := r.capture(gatheredList, fact{kind: schema.KindList}, &first.Name)
	add := func(result value) {
		next := &ir.Let{Value: r.script("[...", results, ", ", result, "]")}
		r.fact(results).slots = append(r.fact(results).slots, &next.Name)
		r.emit(next)
	}
	r.flow.iterate(iteration{over: list, item: r.paramName(f), body: func(item, index value) ending {
		round(item, index, add)
		return falls
	}})
	return results
}

// collect reads a map whose function no page can run.
func (r *libraryReader) collect(list value, f *function) value {
	if _, isData := list.(ir.Expr); isData && !script.Awaits(f.node.(ast.Expression)) {
		read := func(item value) (ir.Expr, ir.Expr) { return r.data(r.callback(f, item)), nil }
		if mapped := r.comprehension(list, f, read); mapped != nil {
			return mapped
		}
	}
	return r.gather(list, f, func(item, index value, add func(value)) {
		if result := r.callback(f, item, index); !isUndefined(result) {
			add(result)
		}
	})
}

func (r *libraryReader) paramName(f *function) string {
	if len(f.params.List) == 0 {
		return "item"
	}
	return r.itemName(f.params.List[0].Target)
}

// pushLater turns a list that import has kept to itself into a variable, since only a run can tell what is added.
func (r *libraryReader) pushLater(list *array, items []value) {
	r.asVariable(list)
	change(r, &r.changed, append(slices.Clip(r.changed), list.holder))
	r.appendTo(list.holder, items)
}

func (r *libraryReader) asVariable(list *array) {
	if list.blank == nil || r.route != nil || len(list.blank.Value.(*ir.List).Items) != len(list.items) {
		cannot("seq cannot add to this list")
	}
	b := list.holder
	revise(r, &list.blank.Name.Text, r.nameOf(b))
	f := fact{kind: schema.KindList, frame: b.frame, holder: b}
	if list.isSet {
		f.class = setClass
	}
	change(r, &b.value, value(r.note(&ir.Var{Name: b.name}, f)))
}

func (r *libraryReader) appendTo(b *binding, items []value) {
	if f := r.fact(b.value); f.samples != nil || f.origin != nil {
		grown := *f
		grown.samples, grown.origin = nil, nil
		change(r, &b.value, value(r.note(&ir.Var{Name: b.name}, grown)))
		change(r, &r.changed, append(slices.Clip(r.changed), b))
	}
	r.noteSet(b.frame)
	longer := r.script(slices.Concat([]value{"[...", b.value, ", "}, commaSeparated(items), []value{"]"})...)
	r.emit(&ir.Let{Name: ir.Name{Text: b.name}, Value: longer})
}

// arrayMethod works out a method of a list whose items are known, or leaves it to the run.
func (r *libraryReader) arrayMethod(list *array, name string, args []value) (result value) {
	if list.isSet {
		if result := r.setMethod(list, name, args); result != nil {
			return result
		}
	}
	if list.holder != nil && slices.Contains(script.ListChanges, name) {
		r.asVariable(list)
		if changed := r.changeInPlace(r.data(list.holder.value), name, args); changed != nil {
			return changed
		}
	}
	switch name {
	case "forEach", "entries":
		return r.listMethod(list, name, args)
	case "push":
		if list.fixed && r.frame != nil && r.frame.teardownFrom == nil {
			cannot("a fixture reads this list after `use`, and a teardown of seq does not see what is added later")
		}
		if r.branches > list.branches || r.route != nil {
			r.pushLater(list, args)
			return undefined{}
		}
		added := r.newArray()
		for _, item := range args {
			added.items = append(added.items, r.keepForLater(item, "item"))
		}
		if r.frame != nil {
			r.frame.escapes = append(r.frame.escapes, added)
		}
		change(r, &list.items, slices.Concat(list.items, added.items))
		return undefined{}
	case "includes":
		if every(list.items, isLiteral) && isLiteral(arg(args, 0)) {
			return literal(slices.ContainsFunc(list.items, func(item value) bool { return literalIs(item, args[0].(*ir.Literal).Value) }))
		}
		return binary(r.data(list), "contains", r.data(r.asScalar(arg(args, 0), r.oneOf(list.items).kind)))
	}
	if r.try(func() { result = r.knownListMethod(list, name, args) }) == "" {
		return result
	}
	return r.computeMethod(r.data(list), name, args)
}

func (r *libraryReader) knownListMethod(list *array, name string, args []value) value {
	items, result := list.items, r.newArray()
	switch name {
	case "map", "flatMap", "filter", "find", "some", "every":
		return r.overItems(list, name, arg(args, 0))
	case "join":
		var pieces []value
		separator := r.orText(arg(args, 0), ",")
		for _, item := range items {
			if r.mayBeNullish(item) {
				item = &ir.List{Items: []ir.Expr{r.data(item)}} // In a list's text, null is nothing.
			}
			pieces = append(pieces, separator, item)
		}
		return r.join(pieces[min(1, len(pieces)):]...)
	case "at":
		return itemAt(list, float64(r.place(arg(args, 0), len(items), 0)))
	case "slice":
		from := r.place(arg(args, 0), len(items), 0)
		result.items = items[from:max(from, r.place(arg(args, 1), len(items), len(items)))]
	case "concat":
		result.items = slices.Clone(items)
		for _, more := range args {
			result.items = append(result.items, r.itemsOf(more)...)
		}
	case "keys":
		for i := range items {
			result.items = append(result.items, number(i))
		}
	case "fill":
		result.items = slices.Repeat([]value{arg(args, 0)}, len(items))
	default:
		cannot("import does not work out `%s`", name)
	}
	return result
}

func (r *libraryReader) orText(v value, fallback string) value {
	if isUndefined(v) {
		return text(fallback)
	}
	return v
}

// place gives an index within a length, from the end if it is negative.
func (r *libraryReader) place(v value, length, fallback int) int {
	if isUndefined(v) {
		return fallback
	}
	n, known := constant[float64](r.knownValue(v))
	if !known {
		cannot("the place is not known until the test runs")
	}
	if n < 0 {
		n += float64(length)
	}
	return int(min(max(n, 0), float64(length)))
}

func (r *libraryReader) overItems(list *array, name string, f value) value {
	if given, ok := f.(*function); ok && given.async && slices.Contains(searches, name) {
		cannot("the function given to %s gives a promise", name)
	}
	results := r.newArray()
	var conditions []ir.Expr
	for i, item := range list.items {
		result := r.callback(f, item, number(i), list)
		switch name {
		case "map":
			results.items = append(results.items, r.hold(result, "item"))
		case "flatMap":
			results.items = append(results.items, r.itemsOf(result)...)
		case "some", "every":
			conditions = append(conditions, r.truth(result))
		default:
			if holds, known := constant[bool](r.truth(result)); !known {
				cannot("which items pass is not known until the test runs")
			} else if holds {
				results.items = append(results.items, item)
			}
		}
	}
	switch name {
	case "find":
		return arg(results.items, 0)
	case "some":
		return both("or", conditions...)
	case "every":
		return both("and", conditions...)
	}
	return results
}
