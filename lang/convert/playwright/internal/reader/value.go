package reader

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/output"
	"seq/lang/ir"
	"seq/lang/schema"
)

// value is what an expression of the spec stands for: an ir.Expr, which is data or a locator,
// or one of the types below, or of those that stand for Playwright's own objects.
type value any

type (
	undefined struct{}
	// unknown is the value of what could not be read. Any use of it gives up.
	unknown struct{ why string }

	object struct {
		keys   []string
		values []value
		class  *class
		// module is set on the exports of one.
		module *module
		// variables holds those of the fields that change while the test runs.
		variables map[string]*binding
		// fromData is set on an instance whose constructor was given data or a locator.
		fromData bool
		// branches is how deep in branches it was made.
		branches int
	}
	array struct {
		items    []value
		branches int
		// blank is a `let` of its first items, and holder its variable. They are used if only a run can tell what is added.
		blank  *ir.Let
		holder *binding
		// fixed is set once a teardown, which is read ahead of its time, has counted on its items.
		fixed bool
		// isSet is set on a Set.
		isSet bool
	}
	function struct {
		// declaration is where its comments stand, if not above node.
		node, declaration ast.Node
		params            *ast.ParameterList
		body              []ast.Statement
		scope             *scope
		// exportedAs is the name under which its module exports it, if that does.
		name, exportedAs string
		// home is the class that defines it. this is fixed if it is an arrow, or was bound.
		home                 *class
		this                 value
		arrow, getter, async bool
		// judges is set while it is called as a matcher.
		judges *expectation
	}
	class struct {
		name             string
		parent           value
		methods, statics *object
		fields           []*ast.FieldDefinition
		// changing lists the fields that its methods set.
		changing []string
		scope    *scope
	}
	// host is a part of Node, Playwright or the support file, known by its path: "test.describe".
	host struct {
		path string
		of   value
	}
	// pending is a promise whose step is written where it is awaited.
	pending struct {
		settle func() value
		result value
	}
)

// fact is what is known of an ir.Expr beyond its shape.
type fact struct {
	// kind is not set on a spec's own script, which may do more than work out a value. gives is its kind.
	kind, gives schema.Kind
	// class names the Playwright object that it stands for, such as "response".
	class string
	// page is set on a locator, and on what else belongs to a page.
	page *page
	// samples lists every value that it may have, if that is known.
	samples []value
	// origin is the expression that a variable was set to.
	origin ir.Expr
	// unset is set on a variable that may be undefined whatever its kind, since only a branch sets it.
	unset bool
	// absent is the null or undefined that the spec has in place of a locator whose element is not there; else nil.
	absent value
	// assigned is set on a variable that a branch has set.
	assigned *assigned
	// method is that of the request which a response answers, if it is known.
	method ir.Expr
	// holder is the variable of data that may be changed in place.
	holder *binding
	// initial sets a variable that is declared outside the tests. Each round of a loop there has its own.
	initial *ir.Let
	// time is what a Date is made from, if that is one value.
	time value
	// bufferOf is the text that a Buffer is made from.
	bufferOf ir.Expr
	// match is set on the result of text.match(regex).
	match *match
	// found says whether a handle had an element when it was stored.
	found ir.Expr
	// kept is set on the handle of an element.
	kept *keptElement
	// ownWording is set on a caught error that can only be the spec's own.
	ownWording bool
	// reassigned is set on a variable that the spec sets more than once.
	reassigned bool
	// named is set on the use of a definition, and argument on a value that a definition takes under that name.
	named    *namedLocator
	argument string
	// constant is set on a text that the code names outside its tests.
	constant *output.Constant
	// plain is the plain selector that an exported locator stands for.
	plain ir.Expr
	// frame is the block that made a variable, and slots are the names of the steps that set one that has no name yet.
	frame *frame
	slots []*ir.Name
	hint  string
	param bool
}

// fact gives what is known of a value. It is never nil.
func (r *writer) fact(v value) *fact {
	if e, ok := v.(ir.Expr); ok && r.facts[e] != nil {
		return r.facts[e]
	}
	return &fact{}
}

func (r *writer) note(e ir.Expr, f fact) ir.Expr {
	r.facts[e] = &f
	return e
}

// like gives the facts that a variable inherits from its value.
func (r *writer) like(v value) fact {
	of := r.fact(v)
	f := fact{
		kind: r.kind(v), class: of.class, method: of.method, found: of.found, kept: of.kept,
		page: of.page, samples: of.samples, frame: r.frame, unset: of.unset, absent: of.absent, ownWording: of.ownWording,
	}
	if r.inExport() {
		return f
	}
	f.origin, _ = v.(ir.Expr)
	switch v.(type) {
	case *object, *array, *ir.Literal, *ir.Regex, *ir.Template:
		f.samples = []value{v}
	}
	return f
}

func (o *object) get(key string) (value, bool) {
	if i := slices.Index(o.keys, key); i >= 0 {
		return o.values[i], true
	}
	return undefined{}, false
}

// put sets a field of an object that is still being made.
func (o *object) put(key string, v value) {
	if i := slices.Index(o.keys, key); i >= 0 {
		o.values = slices.Clone(o.values)
		o.values[i] = v
		return
	}
	o.keys, o.values = append(slices.Clip(o.keys), key), append(slices.Clip(o.values), v)
}

func (r *writer) newObject() *object { return &object{branches: r.branches} }

func (r *writer) newArray(items ...value) *array { return &array{items: items, branches: r.branches} }

func isUndefined(v value) bool { return v == undefined{} }

// arg gives an argument, or undefined.
func arg(args []value, i int) value {
	if i >= 0 && i < len(args) {
		return args[i]
	}
	return undefined{}
}

// knownValue gives the one value that a variable is known to have, for a place that cannot wait for the run.
func (r *writer) knownValue(v value) value {
	if samples := r.fact(v).samples; len(samples) == 1 {
		switch sample := samples[0].(type) {
		case *ir.Literal, *ir.Regex:
			return sample
		}
	}
	return v
}

func (r *writer) knownText(v value, what string) string {
	s, ok := constant[string](r.knownValue(v))
	if !ok {
		r.usable(v)
		cannot("%s is not known until the test runs", what)
	}
	return s
}

func (r *writer) usable(v value) {
	if u, ok := v.(unknown); ok {
		cannot("%s", u.why)
	}
}

// shape opens a variable that is known to hold an object or a list, so that its parts can be counted.
func (r *writer) shape(v value) value {
	r.usable(v)
	samples := r.fact(v).samples
	if len(samples) != 1 {
		return v
	}
	switch sample := samples[0].(type) {
	case *object:
		opened := r.newObject()
		for _, key := range sample.keys {
			opened.put(key, r.js.member(v, key))
		}
		return opened
	case *array:
		opened := r.newArray()
		for i := range sample.items {
			opened.items = append(opened.items, r.js.index(v, number(i)))
		}
		return opened
	}
	return v
}

// options gives an object of options, or an empty one for undefined.
func (r *writer) options(v value) *object {
	if isUndefined(v) || isLiteral(v) {
		return r.newObject()
	}
	opened, ok := r.shape(v).(*object)
	if !ok {
		cannot("its options are not known until the test runs")
	}
	return opened
}

// option gives an option as data, or nil if it is not set.
func (r *writer) option(options *object, name string) ir.Expr {
	if v, _ := options.get(name); !isUndefined(v) {
		return r.data(v)
	}
	return nil
}

// only gives up on an option that is not among the known ones.
func only(options *object, known ...string) {
	for i, key := range options.keys {
		if !slices.Contains(known, key) && !isUndefined(options.values[i]) {
			cannot("seq has nothing like the option `%s`", key)
		}
	}
}

// isData reports whether a value can be put in a variable.
func (r *writer) isData(v value) bool { return r.isDataWithin(v, deepestData) }

// deepestData stops the search of an object that holds itself.
const deepestData = 50

func (r *writer) isDataWithin(v value, depth int) bool {
	r.countWork()
	isPart := func(part value) bool {
		canBeCopied := r.inExport() || r.fact(part).page == nil && !r.isFilledByListener(part)
		return isUndefined(part) || canBeCopied && r.isDataWithin(part, depth-1)
	}
	switch v := v.(type) {
	case ir.Expr:
		return true
	case *object:
		return depth > 0 && v.class == nil && v.variables == nil && every(v.values, isPart)
	case *array:
		return depth > 0 && !v.isSet && every(v.items, isPart)
	}
	return false
}

func every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// data gives a value as an expression of seq.
func (r *writer) data(v value) ir.Expr { return r.dataWithin(v, deepestData) }

func (r *writer) dataWithin(v value, depth int) ir.Expr {
	r.countWork()
	if depth == 0 {
		cannot("the data holds itself")
	}
	switch v := v.(type) {
	case ir.Expr:
		return v
	case undefined:
		return r.undefinedData()
	case *array:
		if whole := r.listOfItems(v.items); whole != nil {
			return whole
		}
		list := &ir.List{}
		for _, item := range v.items {
			list.Items = append(list.Items, r.dataWithin(item, depth-1))
		}
		return list
	case *object:
		fields := &ir.Object{}
		for i, key := range v.keys {
			if !isUndefined(v.values[i]) || !r.inExport() {
				fields.Fields = append(fields.Fields, named(key, r.dataWithin(v.values[i], depth-1)))
			}
		}
		return fields
	case *pending:
		return cannot("a promise is used before it is awaited")
	case host:
		if event, ok := v.of.(*logged); ok {
			return r.events.eventData(v.path, event)
		}
		return r.library.hostInNode(v)
	}
	r.usable(v)
	return cannot("it uses a function or one of Playwright's objects as data")
}

// listOfItems gives the variable whose items these are, all and in their order, or nil.
func (r *writer) listOfItems(items []value) (whole ir.Expr) {
	for i, item := range items {
		index, ok := item.(*ir.Index)
		if !ok || !literalIs(index.Key, float64(i)) || i > 0 && index.X != whole {
			return nil
		}
		whole = index.X
	}
	if list, known := r.shape(whole).(*array); !known || len(list.items) != len(items) {
		return nil
	}
	return whole
}

// kind gives the kinds that a value may have.
func (r *writer) kind(v value) schema.Kind {
	if known := cmp.Or(r.fact(v).kind, r.fact(v).gives); known != 0 {
		return known
	}
	switch v := v.(type) {
	case undefined:
		return schema.KindNull
	case *array:
		return schema.KindList
	case *object:
		return schema.KindObject
	case *ir.Var, *ir.Field, *ir.Index, *ir.JS, *ir.NodeJS:
		// What is known of these is in their facts.
	case ir.Expr:
		if sum, ok := v.(*ir.Binary); ok && sum.Op.Text == "+" {
			return r.kindOfSum(sum)
		}
		return r.typer.TypeOf(v, func(string) *schema.Type { return schema.Any }).Kind
	}
	return schema.KindAny
}

func (r *writer) kindOfSum(sum *ir.Binary) schema.Kind {
	const either = schema.KindString | schema.KindNumber
	if r.inExport() || r.kind(sum.Left) == r.kind(sum.Right) {
		return r.kind(sum.Left) & r.kind(sum.Right) & either
	}
	return either
}

// itemKind gives the kinds that the items of a list may have.
func (r *writer) itemKind(list value) schema.Kind {
	switch made := r.origin(list).(type) {
	case *ir.Comprehension:
		return r.kind(made.Value)
	case *ir.JS:
		if r.fact(made).class == textsClass {
			return schema.KindString
		}
		if r.fact(made).class == countedClass {
			return schema.KindNumber
		}
	}
	return schema.KindAny
}

func (r *writer) is(v value, kinds schema.Kind) bool { return r.kind(v)&^kinds == 0 }

// eachValue visits a value and all that it holds.
func eachValue(v value, visit func(value)) {
	seen := map[value]bool{}
	for queue := []value{v}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; next != nil && !seen[next] {
			seen[next] = true
			visit(next)
			switch next := next.(type) {
			case *object:
				queue = append(queue, next.values...)
			case *array:
				queue = append(queue, next.items...)
			case *dictionary:
				queue = append(queue, next.values...)
			case host:
				queue = append(queue, next.of)
			case *matches:
				queue = append(queue, next.handles)
			case *pending:
				queue = append(queue, next.result)
			}
		}
	}
}

// oneOf gives the facts of a variable that holds each of the values in turn.
func (r *writer) oneOf(values []value) fact {
	f, complete := fact{frame: r.frame}, true
	for _, v := range values {
		each := r.like(v)
		f.kind, f.unset = f.kind|each.kind, f.unset || each.unset
		if each.class == caughtClass || each.class == wordingClass {
			f.class, f.ownWording = each.class, each.ownWording
		}
		if isUndefined(v) {
			each.samples = []value{v}
		}
		f.samples, complete = append(f.samples, each.samples...), complete && each.samples != nil
	}
	if !complete {
		f.samples = nil
	}
	return f
}

// origin follows variables back to the expression that they were set to.
func (r *writer) origin(v value) value {
	for r.fact(v).origin != nil {
		v = r.fact(v).origin
	}
	return v
}

// afterFirst gives the arguments but the first, if there is one.
func afterFirst(args []value) []value { return args[min(1, len(args)):] }

func (r *writer) itemsOf(v value) []value {
	if list, ok := r.shape(v).(*array); ok {
		return list.items
	}
	if isUndefined(v) {
		return nil
	}
	return []value{v}
}

// timeout gives that option as a duration, or nil. Playwright's 0 means no limit.
func (r *writer) timeout(options *object) ir.Expr {
	limit := r.option(options, "timeout")
	if literalIs(limit, 0.0) && !r.inExport() {
		return nil
	}
	return duration(limit)
}

// isLocator reports whether a value takes a locator's methods. In an export any variable may.
func (r *writer) isLocator(e ir.Expr) bool {
	return r.fact(e).page != nil && r.is(e, schema.KindLocator) || r.inExport() && r.kind(e)&schema.KindLocator != 0
}

// dependsOnParam reports whether a value may be another at the next call, so that working it out would need a variant.
func (r *writer) dependsOnParam(e ir.Expr) (found bool) {
	ir.EachVar(e, func(v *ir.Var) {
		f := r.fact(v)
		found = found || f.param && f.frame != nil || f.origin != nil && r.dependsOnParam(f.origin)
	})
	return found
}

func (r *writer) asFunction(v value) *function {
	r.usable(v)
	f, ok := v.(*function)
	if !ok {
		cannot("import found no function to call here")
	}
	return f
}
