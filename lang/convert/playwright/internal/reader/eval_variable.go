package reader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/ir"
	"seq/lang/schema"
)

type scope struct {
	parent   *scope
	module   *module
	bindings map[string]*binding
	// function is set on the outermost scope of a call.
	function *function
	this     value
}

// binding is one variable of the spec.
type binding struct {
	id    *ast.Identifier
	value value
	// name is its name in seq, once it has one.
	name     string
	frame    *frame
	branches int
	// blank is the `let x = undefined` of a declaration without a value. It gets its name only if a branch may leave x unset.
	blank *ir.Let
	// isField is set if it stands for a field, and isCopied once another variable has been given its value.
	isField, isCopied bool
}

// frame is one sequence or helper that is being written.
type frame struct {
	outer    *frame
	sequence *ir.Sequence
	module   *module
	// owner is who its variables belong to: the function's node, or nil in any test.
	owner any
	used  []string
	// escapes holds what it has stored where its caller can see it.
	escapes []value
	// isCalled is set if it stands for a call, which can be read in place instead.
	isCalled bool
	// setsOuter is set if it, or a helper that it calls, sets a variable of a caller.
	setsOuter bool
	// result is the variable in which it leaves what it returns, unless it ends with a `return`.
	result *ir.Var
	// omitted lists the parameters that its call leaves out, and nullable the params that the call may give null.
	omitted, nullable []string
	// teardown is the function that an export has registered as that.
	teardown value
	// teardownFrom is the step after which a fixture tidies up.
	teardownFrom ir.Step
}

// anyTest owns the variables of tests, which never run together.
type anyTest struct{}

func (s *scope) child() *scope {
	return &scope{parent: s, module: s.module, bindings: map[string]*binding{}}
}

func (s *scope) lookup(name string) *binding {
	for ; s != nil; s = s.parent {
		if b := s.bindings[name]; b != nil {
			return b
		}
	}
	return nil
}

// enclosing gives the scope of the nearest call that has a `this` of its own.
func (s *scope) enclosing() *scope {
	for s.parent != nil && s.this == nil {
		s = s.parent
	}
	return s
}

// inScope runs read in a scope of its own.
func (r *evaluator) inScope(read func()) {
	outer := r.scope
	r.scope = outer.child()
	read()
	r.scope = outer
}

// variableName gives the name that an identifier would like to have.
func (r *evaluator) variableName(id *ast.Identifier) string {
	name := r.scope.module.script.Name(id)
	if r.inExport() {
		return cmp.Or(r.scope.module.names[name], name)
	}
	return plainName(name)
}

func (r *evaluator) nameOf(b *binding) string {
	switch {
	case b.name != "":
	case r.inExport():
		b.name = r.variableName(b.id)
	case b.frame != nil && b.frame == r.frame:
		change(r, &b.name, r.claim(plainName(r.scope.module.script.Name(b.id)), r.frame, nil))
	default:
		change(r, &b.name, r.claim(plainName(strings.TrimRight(b.id.Name.String(), "0123456789")), nil, b.id))
	}
	return b.name
}

// hold fixes the values of the reads inside v, which is about to be stored for later.
func (r *evaluator) hold(v value, hint string) value {
	if r.inExport() || r.live {
		return v
	}
	if all, ok := v.(*matches); ok && all.count == nil && all.handles == nil {
		return &matches{locator: all.locator, count: r.snapshot(r.fact(all.locator).page, read("count", all.locator), hint+"Count")}
	}
	if e, ok := v.(ir.Expr); ok && volatile(e) {
		if r.frame == nil {
			return r.setOutside(r.claim(plainName(hint), nil, e), e)
		}
		if code, ok := e.(*ir.JS); ok && r.fact(code).kind == 0 && r.route == nil {
			step := r.step("eval", "expression", code) // It runs even if nothing reads its result.
			r.emit(step)
			return r.capture(hint, fact{kind: r.fact(code).gives}, &step.SaveAs)
		}
		kept := r.keep(e, hint)
		if ir.Contains(e, isNode) {
			r.nameCapture(kept.(*ir.Var)) // It runs even if nothing reads its result.
		}
		return kept
	}
	eachValue(v, func(part value) {
		if o, ok := part.(*object); ok {
			r.holdParts(o.values, func(i int) string { return o.keys[i] })
		} else if a, ok := part.(*array); ok {
			r.holdParts(a.items, func(int) string { return hint })
		}
	})
	return v
}

func (r *evaluator) holdParts(parts []value, hint func(int) string) {
	for i, part := range parts {
		if e, ok := part.(ir.Expr); ok && volatile(e) {
			change(r, &parts[i], r.hold(e, hint(i)))
		}
	}
}

// setOutside gives a variable that each test which reads it sets first.
func (r *evaluator) setOutside(name string, v value) ir.Expr {
	f := r.like(v)
	f.initial = &ir.Let{Name: ir.Name{Text: name}, Value: r.data(v)}
	r.initial = append(r.initial, f.initial)
	return r.note(&ir.Var{Name: name}, f)
}

// introduce adds a binding to the scope, as it is.
func (r *evaluator) introduce(id *ast.Identifier, v value) *binding {
	b := &binding{id: id, value: v, frame: r.frame, branches: r.branches}
	r.scope.bindings[id.Name.String()] = b
	return b
}

// declare reads `const id = v`.
func (r *evaluator) declare(id *ast.Identifier, v value) {
	b := r.introduce(id, undefined{})
	r.label(v, id)
	if regex, ok := r.knownValue(v).(*ir.Regex); ok && strings.ContainsAny(regex.Flags, "gy") {
		r.library.stateful[regex] = r.frame == nil
	}
	if r.frame == nil && !r.inExport() && !r.isReassigned(id) {
		r.definitions.noteConstants(v, r.scope.module.script.Name(id), deepestConstant)
	}
	switch _, fromEnv := isCall(v, "env"); {
	case isUndefined(v) && r.inExport():
		b.value = &ir.Var{Name: r.nameOf(b)}
	case isUndefined(v) && r.frame != nil && r.route == nil:
		b.blank = &ir.Let{Value: r.undefinedData()}
		r.emit(b.blank)
	case r.frame == nil && !r.inExport() && r.isData(v) && (volatile(r.data(v)) || r.isReassigned(id) && !r.strict):
		b.value = r.setOutside(r.nameOf(b), v)
		r.fact(b.value).reassigned = r.isReassigned(id)
	case r.frame != nil && r.route == nil && !r.inExport() && r.isMutated(id, v) && r.kind(v) == schema.KindList:
		list := r.hold(v, id.Name.String()).(*array)
		b.value, list.blank, list.holder = list, &ir.Let{Value: r.data(list)}, b
		r.emit(list.blank)
	case r.route != nil && r.route.answering != nil && r.scope.module.mutated[id.Name.String()] && r.isData(v):
		r.assign(b, v)
		r.fact(b.value).holder = b // What the request or the response holds is read anew each time, and so shared with nothing.
	case r.frame == nil, r.route != nil, r.live && !r.isReassigned(id),
		!r.inExport() && (fromEnv && !r.isReassigned(id) || r.isMutated(id, v)):
		b.value = r.hold(v, id.Name.String())
	default:
		r.assign(b, v)
	}
}

// label lets a function or a page take the name that the spec gives it.
func (r *evaluator) label(v value, id *ast.Identifier) {
	switch name := r.scope.module.script.Name(id); v := v.(type) {
	case *function:
		v.name = cmp.Or(v.name, name)
	case *class:
		v.name = cmp.Or(v.name, name)
	case *page:
		r.pages.namePage(v, name)
	}
}

func (r *evaluator) isReassigned(id *ast.Identifier) bool {
	return r.scope.module.assigned[id]
}

// isMutated reports whether the spec changes the parts of an object or a list, which seq's values do not allow.
func (r *evaluator) isMutated(id *ast.Identifier, v value) bool {
	if list, ok := v.(*array); ok && list.isSet {
		v = r.newArray(list.items...)
	}
	if _, plain := v.(ir.Expr); plain || !r.isData(v) {
		return false
	}
	return r.scope.module.mutated[id.Name.String()]
}

// assign reads `b = v`.
func (r *evaluator) assign(b *binding, v value) {
	if r.route != nil && (b.isField || r.route.scope.lookup(b.id.Name.String()) == b) {
		cannot("a mock of seq sets no variable when it answers")
	}
	inBranch := r.branches > b.branches
	if b.frame != r.frame && r.frame != nil {
		r.frame.escapes = append(r.frame.escapes, v)
		r.noteSet(b.frame)
	}
	r.label(v, b.id)
	if address, ok := v.(host); ok && address.path == "URL" {
		v = r.pages.parsedURL(r.data(r.hold(address.of, "address")))
	}
	if handle, ok := v.(host); ok && handle.path == handlePath && r.fact(handle.of).frame != r.frame {
		v = host{path: handlePath, of: r.keep(handle.of, "handle")} // The next call of its helper sets that variable again.
	}
	if isUndefined(v) && inBranch && r.frame != nil {
		v = r.data(v)
	}
	if event, ok := v.(host); ok && inBranch && strings.HasPrefix(event.path, eventPath) {
		v = r.data(v)
	}
	if r.frame == nil || !r.isData(v) || r.isFilledByListener(v) && r.fact(v).holder != b && !inBranch {
		if inBranch {
			r.usable(v)
			cannot("`%s` gets a value that no variable of seq can hold, and only on some paths", b.id.Name)
		}
		change(r, &b.value, r.hold(v, b.id.Name.String()))
		return
	}
	if gathered, ok := v.(*ir.Var); ok && !isUndefined(b.value) && r.fact(v).hint == gatheredList {
		r.nameCapture(gathered) // It may have been made from the variable's earlier value.
	}
	name, f := r.nameOf(b), r.like(v)
	f.reassigned, f.holder = r.isReassigned(b.id) || b.isField, r.holderFor(b, v)
	f.reassigned = f.reassigned || f.holder != nil && !r.is(v, schema.KindLocator)
	if f.class == "handle" && f.found == nil && f.absent != nil && !inBranch {
		f.found = r.snapshot(f.page, r.pages.state(r.data(v), "present"), name+"Found")
	}
	r.set(name, v)
	if inBranch {
		change(r, &r.changed, append(slices.Clip(r.changed), b))
		f.assigned = &assigned{f.unset, r.branches}
		f.samples, f.origin, f.unset = nil, nil, f.unset || isUndefined(b.value) || r.mayBeUnset(b.value)
		if b.blank != nil && isUndefined(b.value) {
			revise(r, &b.blank.Name.Text, name)
		} else if !isUndefined(b.value) {
			f.kind |= r.kind(b.value)
		}
	}
	change(r, &b.value, value(r.note(&ir.Var{Name: name}, f)))
}

// set writes `let name = v`, or names the step that has just given v.
func (r *evaluator) set(name string, v value) {
	if fresh, ok := v.(*ir.Var); ok && fresh.Name == "" && r.fact(v).frame == r.frame {
		r.nameVariable(fresh, name)
		return
	}
	r.emit(&ir.Let{Name: ir.Name{Text: name}, Value: r.data(v)})
}

// bind takes a value apart by a pattern, and hands each name's part to set.
func (r *evaluator) bind(target ast.Expression, v value, set func(*ast.Identifier, value)) {
	switch target := target.(type) {
	case nil:
	case *ast.Identifier:
		set(target, v)
	case *ast.AssignExpression:
		r.bind(target.Left, r.orDefault(v, target.Right), set)
	case *ast.ArrayPattern:
		v = r.hold(v, "items")
		for i, element := range target.Elements {
			if element != nil {
				r.bind(element, r.index(v, number(i)), set)
			}
		}
		if target.Rest != nil {
			r.bind(target.Rest, r.method(v, "slice", []value{number(len(target.Elements))}), set)
		}
	case *ast.ObjectPattern:
		r.bindFields(target, r.hold(v, "fields"), set)
	default:
		cannot("import cannot follow this assignment")
	}
}

func (r *evaluator) bindFields(pattern *ast.ObjectPattern, v value, set func(*ast.Identifier, value)) {
	var taken []string
	for _, property := range pattern.Properties {
		key, target, fallback := r.patternField(property)
		taken = append(taken, key)
		r.bind(target, r.orDefault(r.member(v, key), fallback), set)
	}
	if pattern.Rest != nil {
		r.bind(pattern.Rest, r.without(v, taken), set)
	}
}

// without gives the other fields of an object.
func (r *evaluator) without(v value, keys []string) *object {
	all, rest := r.options(v), r.newObject()
	for i, key := range all.keys {
		if !slices.Contains(keys, key) {
			rest.put(key, all.values[i])
		}
	}
	return rest
}

// patternField takes `key: target = fallback` apart.
func (r *evaluator) patternField(property ast.Property) (key string, target, fallback ast.Expression) {
	switch property := property.(type) {
	case *ast.PropertyShort:
		return property.Name.Name.String(), &property.Name, property.Initializer
	case *ast.PropertyKeyed:
		if with, ok := property.Value.(*ast.AssignExpression); ok {
			return r.key(property.Key), with.Left, with.Right
		}
		return r.key(property.Key), property.Value, nil
	}
	cannot("import cannot follow this pattern")
	return "", nil, nil
}

func (r *evaluator) orDefault(v value, fallback ast.Expression) value {
	if fallback == nil {
		return v
	}
	if isUndefined(v) {
		return r.eval(fallback)
	}
	if env, ok := unsetEnv(v); ok {
		return r.envOr(env, r.eval(fallback))
	}
	if e, isData := v.(ir.Expr); isData && !isLiteral(e) && r.mayBeNullish(e) && !r.inExport() {
		held := r.hold(v, "given")
		return r.either(r.isExactly(held, undefined{}), func() value { return r.eval(fallback) }, func() value { return held })
	}
	return v
}

func (r *evaluator) itemName(target ast.Expression) string {
	if id, ok := target.(*ast.Identifier); ok {
		return r.variableName(id)
	}
	return "item"
}
