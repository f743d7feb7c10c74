package reader

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// JavaScript changes objects and lists in place, and seq only sets variables. So what is changed must be held by one
// variable, which is set anew.

// changes reports whether a method of a class, or of one that it extends, sets a field.
func (c *class) changes(name string) bool {
	if c == nil {
		return false
	}
	parent, _ := c.parent.(*class)
	return slices.Contains(c.changing, name) || parent.changes(name)
}

// fieldOwner owns the variable of a field, which has the same name in all tests so that they share their helpers.
type fieldOwner struct{ name string }

// asFieldVariable lets a variable stand for a field, and gives it. It gives nil if none can.
func (r *evaluator) asFieldVariable(o *object, key string) *binding {
	v, _ := o.get(key)
	if o.variables[key] != nil || r.frame == nil || r.route != nil || r.inExport() || r.branches > o.branches || !r.isData(v) {
		return o.variables[key]
	}
	wanted := memberName(o.class, key)
	for i := 2; slices.Contains(r.test.fields, wanted); i++ {
		wanted = memberName(o.class, key) + strconv.Itoa(i)
	}
	change(r, &r.test.fields, append(slices.Clip(r.test.fields), wanted))
	id := &ast.Identifier{Name: unistring.String(wanted)}
	b := &binding{id: id, value: undefined{}, frame: r.frame, branches: r.branches, isField: true}
	b.name = r.claim(wanted, nil, fieldOwner{wanted})
	change(r, &r.frame.used, append(slices.Clip(r.frame.used), b.name))
	r.assign(b, v)
	r.fact(b.value).samples, r.fact(b.value).origin = nil, nil
	changed := *o
	changed.put(key, b.value)
	changed.variables = map[string]*binding{key: b}
	maps.Copy(changed.variables, o.variables)
	change(r, o, changed)
	return b
}

// holderFor gives the variable that is about to be set to v, if v may be changed through it.
func (r *evaluator) holderFor(b *binding, v value) *binding {
	eachValue(v, func(part value) {
		if other := r.fact(part).holder; other != nil && other != b {
			change(r, &other.isCopied, true)
		}
	})
	e, _ := v.(ir.Expr)
	isShared := isPath(e) || ir.VarName(e) != "" && r.fact(v).holder != b && r.fact(v).hint != gatheredList
	if isShared || r.inExport() || !b.isField && !r.scope.module.mutated[b.id.Name.String()] {
		return nil
	}
	return b
}

// update gives the variable that holds some data a new value.
func (r *evaluator) update(old, changed value) {
	b := r.fact(old).holder
	if b == nil || b.isCopied && !r.isFilledByListener(old) {
		cannot("seq cannot change a value in place")
	}
	r.assign(b, changed)
	r.fact(b.value).holder, r.fact(b.value).class = b, r.fact(old).class
}

// changeField sets a field that a variable stands for or holds, and reports whether it is one.
func (r *evaluator) changeField(owner value, name string, v value) bool {
	if o, ok := owner.(*object); ok && o.variables[name] != nil {
		r.assign(o.variables[name], v)
		return true
	}
	if list, ok := owner.(*array); ok && name == "length" && literalIs(v, 0.0) && r.branches == list.branches && list.blank == nil {
		change(r, &list.items, nil)
		return true
	}
	if list, ok := owner.(*array); ok && list.holder != nil && name == "length" {
		r.library.asVariable(list)
		owner = list.holder.value
	}
	if r.fact(owner).holder == nil || !r.isData(v) {
		return false
	}
	switch opened, known := r.shape(owner).(*object); {
	case known:
		opened.put(name, v)
		r.update(owner, opened)
	case name == "length" && literalIs(v, 0.0):
		r.update(owner, r.note(&ir.List{}, fact{kind: schema.KindList}))
	default:
		r.update(owner, r.compute(r.kind(owner), "Object.assign(", owner, ", { [", text(name), "]: ", v, " })"))
	}
	return true
}

// storedClass is the class of a script that only reads what has just been stored, and so need not run for its own sake.
const storedClass = "stored"

// changeInPlace reads a method that changes the list or the date which a variable holds. It gives nil for any other.
func (r *evaluator) changeInPlace(e ir.Expr, name string, args []value) value {
	call := slices.Concat([]value{"." + name + "("}, commaSeparated(args), []value{")"})
	switch {
	case r.fact(e).class == dateClass && strings.HasPrefix(name, "set"):
		changed := slices.Concat([]value{"new Date(new Date(", e, ")"}, call, []value{")"})
		if r.fact(e).holder == nil && isScript(e) { // Nothing else has it.
			return r.compute(schema.KindNumber, slices.Concat([]value{e}, call)...)
		}
		r.update(e, r.compute(schema.KindObject, changed...))
		return r.note(r.script(r.fact(e).holder.value, ".getTime()"), fact{kind: schema.KindNumber, class: storedClass})
	case !slices.Contains(script.ListChanges, name):
		return nil
	}
	whole, kind, param := e, schema.KindList, "list"
	for isPath(whole) {
		var key ir.Expr
		whole, key = lastKey(whole)
		call, kind, param = slices.Concat([]value{"[", key, "]"}, call), r.kind(whole), "whole"
	}
	holder, reorders := r.fact(whole).holder, name == "sort" || name == "reverse"
	switch {
	case holder == nil, reorders && holder.isCopied:
		return nil
	case reorders && whole == e:
		r.update(e, r.computeMethod(e, name, args))
		return holder.value
	}
	code := slices.Concat([]value{"((" + param + ") => [" + param}, call, []value{", " + param + "])(", whole, ")"})
	both := r.keep(r.compute(schema.KindList, code...), "changed")
	r.update(whole, r.note(&ir.Index{X: both, Key: number(1)}, fact{kind: kind}))
	return &ir.Index{X: both, Key: number(0)}
}

// isFilledByListener reports whether a value is a list that a listener adds to. A copy of it would fall behind.
func (r *writer) isFilledByListener(v value) bool {
	b := r.fact(v).holder
	return b != nil && r.kind(v) == schema.KindList &&
		slices.ContainsFunc(r.test.listeners, func(l *listener) bool { return slices.Contains(l.watched, b) })
}

// upToDate gives a list that has been stored, with all that has been added to it since.
func (r *evaluator) upToDate(v value) value {
	if list, ok := v.(*array); ok && list.holder != nil && r.fact(list.holder.value).holder == list.holder {
		v = list.holder.value
	}
	if !r.isFilledByListener(v) {
		return v
	}
	b := r.fact(v).holder
	r.events.replayFor(b)
	return b.value
}

// newVariable gives one that no variable of the spec stands for.
func (r *evaluator) newVariable(name string, v value) *binding {
	holder := r.newObject()
	holder.put(name, v)
	b := r.asFieldVariable(holder, name)
	if b == nil {
		cannot("seq cannot keep track of this here")
	}
	r.frame.escapes = append(r.frame.escapes, b.value)
	return b
}
