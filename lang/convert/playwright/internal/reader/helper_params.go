package reader

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/output"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
)

// component gives a copy of an object that was made from data, such as the row of a table, with a param for each of
// its fields. All such objects then share their helpers. A method that changes the copy must be read in place.
func (r *helperWriter) component(this value, run *ir.Run) (own value, unchanged func() bool) {
	o, ok := this.(*object)
	if !ok || !o.fromData {
		return this, func() bool { return true }
	}
	twin := *o
	twin.values = slices.Clone(o.values)
	params := map[ir.Expr]ir.Expr{}
	paramFor := func(e ir.Expr, name string) ir.Expr {
		if params[e] == nil {
			params[e] = r.param(name, e, nil, run)
		}
		return params[e]
	}
	for i, v := range o.values {
		e, isData := v.(ir.Expr)
		use, hasArguments := v.(*ir.Apply)
		switch d := r.fact(v).named; {
		case o.variables[o.keys[i]] != nil || r.isFilledByListener(v):
		case r.fact(v).argument != "" && r.fact(v).page != nil:
			twin.values[i] = paramFor(e, plainName(o.keys[i]))
		case d != nil && hasArguments:
			for at, given := range use.Args {
				paramFor(given.Value, d.Params[at].Text)
			}
			twin.values[i] = r.definitions.rebuild(e, func(e ir.Expr) ir.Expr { return params[e] })
		case d == nil && isData && !literalIs(e, "") && !isNull(e):
			twin.values[i] = paramFor(e, plainName(o.keys[i]))
		}
	}
	fields := slices.Clone(twin.values)
	return &twin, func() bool { return slices.Equal(fields, twin.values) && len(twin.variables) == len(o.variables) }
}

// param declares a param of the helper being written, and passes v to it unless that is undefined.
func (r *helperWriter) param(name string, v, fallback value, run *ir.Run) *ir.Var {
	for base, i := name, 2; slices.Contains(r.frame.used, name); i++ {
		name = base + strconv.Itoa(i)
	}
	r.frame.used = append(r.frame.used, name)
	declared := &ir.Param{Name: ir.Name{Text: name}}
	if fallback != nil {
		declared.Default = r.data(fallback)
	}
	r.frame.sequence.Params = append(r.frame.sequence.Params, declared)
	if isUndefined(v) {
		v = fallback
	} else {
		run.Args = append(run.Args, named(name, r.data(v)))
	}
	if r.mayBeNullish(v) {
		r.frame.nullable = append(r.frame.nullable, name)
	}
	facts := r.like(v)
	facts.param, facts.origin = true, nil
	return r.note(&ir.Var{Name: name}, facts).(*ir.Var)
}

// bindAsParams makes a param of each argument that is data.
func (r *helperWriter) bindAsParams(f *function, args []value, run *ir.Run) {
	for i, param := range f.params.List {
		if fields, isOptions := script.OptionsOf(param, f.body); isOptions && r.bindOptions(param, fields, arg(args, i), run) {
			continue
		}
		r.bindAsParam(param.Target, arg(args, i), param.Initializer, run)
	}
	if f.params.Rest != nil {
		r.bindAsParam(f.params.Rest, r.newArray(args[min(len(args), len(f.params.List)):]...), nil, run)
	}
}

func (r *helperWriter) bindAsParam(target ast.Expression, given value, initializer ast.Expression, run *ir.Run) {
	_, mayBeUnset := unsetEnv(given)
	isPassed := r.isData(given) && !isNull(given) && !r.isFilledByListener(given) && !r.readsOwnVariable(given)
	if id, simple := target.(*ast.Identifier); simple && !mayBeUnset && (isUndefined(given) || isPassed) {
		if fallback := r.constantDefault(initializer); fallback != nil {
			param := r.param(r.variableName(id), given, fallback, run)
			r.introduce(id, param).name = param.Name
			return
		}
	}
	if pattern, ok := target.(*ast.ObjectPattern); ok {
		fields := r.hold(r.orDefault(given, initializer), "fields")
		var taken []string
		for _, property := range pattern.Properties {
			key, inner, fallback := r.patternField(property)
			taken = append(taken, key)
			r.bindAsParam(inner, r.member(fields, key), fallback, run)
		}
		if pattern.Rest != nil {
			rest := r.fieldsAsParams(r.without(fields, taken), nil, run)
			r.bind(pattern.Rest, rest, func(id *ast.Identifier, v value) { r.introduce(id, v) })
		}
		return
	}
	if id, simple := target.(*ast.Identifier); simple && isPassed && initializer != nil && !mayBeUnset && r.mayBeNullish(given) {
		// Only the helper can work out its default.
		r.pass(id, r.orDefault(r.param(r.variableName(id), given, nil, run), initializer))
		return
	}
	r.bind(target, r.orDefault(given, initializer), func(id *ast.Identifier, v value) {
		name, isOmitted := r.variableName(id), isNothing(v)
		if isUndefined(v) {
			r.frame.omitted = append(r.frame.omitted, name)
		}
		switch {
		case r.readsOwnVariable(v): // It is a default that follows from the other arguments.
			r.frame.omitted = append(r.frame.omitted, name)
			b := r.introduce(id, undefined{})
			b.name = r.param(name, undefined{}, r.undefinedData(), run).Name
			r.assign(b, v)
		case r.isData(v) && !isOmitted && !r.isFilledByListener(v):
			param := r.param(name, r.orUnset(v), nil, run)
			r.introduce(id, param).name = param.Name
		case isOmitted && r.isReassigned(id):
			r.introduce(id, v).name = r.param(name, undefined{}, r.data(v), run).Name
		case isOmitted:
			r.frame.used = append(r.frame.used, name) // Its variables are named alike in calls with and without it.
			r.introduce(id, v)
		default:
			r.introduce(id, v)
		}
	})
}

// readsOwnVariable reports whether data needs a variable of the helper being written, and so no call can pass it.
func (r *helperWriter) readsOwnVariable(v value) (reads bool) {
	if r.isData(v) {
		ir.EachVar(r.data(v), func(v *ir.Var) { reads = reads || r.fact(v).frame == r.frame })
	}
	return reads
}

// constantDefault gives the default of a parameter if that is a literal, or an empty list or object; else nil.
func (r *helperWriter) constantDefault(e ast.Expression) (fallback value) {
	if e == nil {
		return nil
	}
	start := r.mark()
	r.try(func() {
		v := r.eval(e)
		if printed := ir.PrintExpr(r.data(v)); r.isData(v) && (isLiteral(v) && !isNull(v) || printed == "{}" || printed == "[]") {
			fallback = v
		}
	})
	r.undo(start)
	return fallback
}

// bindOptions makes a param of each field of an object of options, and reports whether those are known.
func (r *helperWriter) bindOptions(param *ast.Binding, read []string, given value, run *ir.Run) bool {
	id := param.Target.(*ast.Identifier)
	options, known := r.shape(r.orDefault(given, param.Initializer)).(*object)
	switch {
	case isUndefined(given) && param.Initializer == nil:
		r.frame.omitted = append(r.frame.omitted, output.AnyOption)
		return false
	case !known || !r.isData(options) || r.isReassigned(id) || r.scope.module.mutated[id.Name.String()]:
		return false
	}
	r.introduce(id, r.fieldsAsParams(options, read, run))
	return true
}

// fieldsAsParams gives an object with a param for each field that is data.
func (r *helperWriter) fieldsAsParams(options *object, read []string, run *ir.Run) *object {
	r.frame.omitted = append(r.frame.omitted, output.AnyOption)
	for _, key := range read {
		if !slices.Contains(options.keys, key) {
			r.frame.used = append(r.frame.used, plainName(key)) // Its variables are named alike in calls with and without it.
		}
	}
	own := r.newObject()
	for i, key := range options.keys {
		v := options.values[i]
		if r.isData(v) && !isNull(v) && !r.isFilledByListener(v) && !r.readsOwnVariable(v) {
			v = r.param(plainName(key), v, nil, run)
		}
		own.put(key, v)
	}
	return own
}
