package reader

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// A function is read afresh at each call, with its data arguments as params. Calls that give
// the same steps share one helper; a call that differs in what import itself works out gets a variant,
// which package output merges with the others where it can.

// helper is a block that steps call. Until all is read, its name is only its number.
type helper struct {
	sequence *ir.Sequence
	name     string
	module   *module
	node     ast.Node
	text     string
	// free holds the variables of its callers that it reads.
	free []*ir.Var
	// class is that of its `this`. omitted and nullable are as for a frame, over all its calls.
	class             string
	omitted, nullable []string
}

// oneReturn reads a call of a function that is one expression. That is read in place, unless it takes steps or runs a script.
func (r *reader) oneReturn(f *function, this value, args []value) (result value) {
	start := r.mark()
	steps := r.block(func() { result = r.namedResult(f, this, args) })
	e, _ := result.(ir.Expr)
	if _, waits := result.(*pending); waits || ir.Contains(e, isNode) || every(steps, isLet) && !ir.Contains(e, isScript) {
		r.emit(steps...)
		return result
	}
	r.undo(start)
	r.worthHelper[f.node] = true
	return r.runHelper(f, this, args)
}

// runHelper reads a call as a `run` step, or in place if that reads more of it or takes no step.
func (r *reader) runHelper(f *function, this value, args []value) value {
	for _, given := range args {
		if _, plain := given.(ir.Expr); !plain {
			r.hold(given, "argument") // Inside the helper, its reads would be set where the call cannot see them.
		}
	}
	start := r.mark()
	result, missed, ok := r.tryHelper(f, this, args)
	for _, given := range args {
		if missed > 0 {
			r.usable(given) // The call is at fault, and not the function.
		}
	}
	if ok && (missed == 0 || r.alwaysHelper[f.node]) {
		return result
	}
	r.undo(start)
	steps := r.block(func() { result = r.inline(f, this, args) })
	if !ok || r.missesIn(steps) < missed {
		r.emit(steps...)
		return result
	}
	r.undo(start)
	r.alwaysHelper[f.node] = true
	result, _, _ = r.tryHelper(f, this, args)
	return result
}

func (r *reader) tryHelper(f *function, this value, args []value) (result value, missed int, ok bool) {
	defer func() {
		if failure := recover(); failure != nil && failure != (needsCaller{}) {
			panic(failure)
		}
	}()
	caller, home := r.page, r.homePage(this, args)
	run, inner := &ir.Run{}, r.open(f)
	r.page = home
	steps := r.block(func() {
		own, unchanged := r.component(this, run)
		result = r.enter(f, own, false, func() { r.bindAsParams(f, args, run) })
		if _, waits := result.(*pending); waits && script.IsOneReturn(f.body) || !unchanged() {
			panic(needsCaller{})
		}
		if result == own {
			result = this
		}
		result = r.leave(r.await(result))
	})
	h := r.close(inner, steps, helperName(f), f)
	r.page = caller
	if h == nil || onlyWorksOut(h.sequence) {
		return nil, 0, false
	}
	if o, ok := this.(*object); ok && o.class != nil {
		h.class = cmp.Or(h.class, o.class.name)
	}
	run.Name.Text = h.sequence.Name.Text
	run.Args = slices.DeleteFunc(run.Args, func(arg ir.Arg) bool { return h.sequence.Param(arg.Name.Text) == nil })
	r.emitOn(home, run)
	if left, ok := result.(*ir.Var); h.sequence.Returns() {
		facts := r.like(result)
		facts.origin = nil
		result = r.capture("result", facts, &run.SaveAs)
	} else if ok && r.fact(left).frame == inner {
		result = r.keep(left, "result") // The next call would overwrite it.
	}
	return result, r.missesIn([]ir.Step{run}), true
}

// onlyWorksOut reports whether a helper's steps are better read in place, where their values may be known.
func onlyWorksOut(seq *ir.Sequence) bool {
	holds := func(test func(ir.Expr) bool) bool {
		return slices.ContainsFunc(seq.Exprs(), func(e ir.Expr) bool { return ir.Contains(e, test) })
	}
	steps := seq.Steps
	if !seq.Returns() {
		return every(steps, isLet)
	}
	return every(steps[:len(steps)-1], isLet) && (!holds(isScript) || holds(isNode))
}

// homePage gives the one page that a call's arguments lead to, or else the current one.
func (r *reader) homePage(this value, args []value) *page {
	var found []*page
	eachValue(&array{items: append([]value{this}, args...)}, func(v value) {
		p, ok := v.(*page)
		if !ok {
			p = r.fact(v).page
		}
		if p != nil && !slices.Contains(found, p) {
			found = append(found, p)
		}
	})
	if len(found) == 1 {
		return found[0]
	}
	return r.page
}

// helperName names a method after its class too, since all helpers share one space of names.
func helperName(f *function) string { return qualified(f.home, jsgen.KebabCase(f.name)) }

// open starts a helper.
func (r *reader) open(f *function) *frame {
	r.frame = &frame{outer: r.frame, sequence: &ir.Sequence{Helper: true}, owner: f.node, module: f.scope.module}
	return r.frame
}

// leave ends a helper with a `return` of its data. One that sets variables of its callers leaves it in a variable instead.
func (r *reader) leave(result value) value {
	if !r.isData(result) {
		r.frame.escapes = append(r.frame.escapes, result)
		return result
	}
	own := false
	ir.EachVar(r.data(result), func(v *ir.Var) { own = own || r.fact(v).frame == r.frame })
	if !own && !volatile(r.data(result)) {
		return result
	}
	v, isVariable := result.(*ir.Var)
	if isVariable {
		r.nameCapture(v)
	}
	if !r.sharesVariables() {
		isSet := func(step ir.Step) bool { return slices.Contains(ir.Binds(step), ir.Name{Text: v.Name}) }
		if isVariable && r.frame.sequence.Param(v.Name) == nil && !slices.ContainsFunc(r.steps, isSet) {
			r.steps = slices.Insert(slices.Clip(r.steps), 0, ir.Step(&ir.Let{Name: ir.Name{Text: v.Name}, Value: literal(nil)}))
		}
		r.emit(&ir.Return{Value: r.data(result)})
		return result
	}
	if !isVariable || r.frame.sequence.Param(v.Name) != nil {
		v = r.keep(result, "result").(*ir.Var)
		r.nameCapture(v)
	}
	r.fact(v).origin = nil
	r.frame.result = v
	return v
}

// sharesVariables reports whether the helper being written, or one that it calls, sets a variable that outlives it.
func (r *reader) sharesVariables() (shares bool) {
	eachValue(&array{items: r.frame.escapes}, func(v value) {
		if e, ok := v.(ir.Expr); ok {
			ir.EachVar(e, func(v *ir.Var) { shares = shares || r.fact(v).named == nil })
		}
	})
	return shares || r.frame.setsOuter
}

// component gives a copy of an object that was made from data, such as the row of a table, with a param for each of
// its fields. All such objects then share their helpers. A method that changes the copy must be read in place.
func (r *reader) component(this value, run *ir.Run) (own value, unchanged func() bool) {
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
		case r.fact(v).argument != "" && r.fact(v).page != nil:
			twin.values[i] = paramFor(e, plainName(o.keys[i]))
		case d != nil && hasArguments:
			for at, given := range use.Args {
				paramFor(given.Value, d.Params[at].Text)
			}
			twin.values[i] = r.rebuild(e, func(e ir.Expr) ir.Expr { return params[e] })
		case d == nil && isData && !literalIs(e, "") && !isNull(e):
			twin.values[i] = paramFor(e, plainName(o.keys[i]))
		}
	}
	fields := slices.Clone(twin.values)
	return &twin, func() bool { return slices.Equal(fields, twin.values) }
}

// param declares a param of the helper being written, and passes v to it unless that is undefined.
func (r *reader) param(name string, v, fallback value, run *ir.Run) *ir.Var {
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
	if r.kind(v)&schema.KindNull != 0 {
		r.frame.nullable = append(r.frame.nullable, name)
	}
	facts := r.like(v)
	facts.param, facts.origin = true, nil
	return r.note(&ir.Var{Name: name}, facts).(*ir.Var)
}

// bindAsParams makes a param of each argument that is data.
func (r *reader) bindAsParams(f *function, args []value, run *ir.Run) {
	for i, param := range f.params.List {
		r.bindAsParam(param.Target, arg(args, i), param.Initializer, run)
	}
	if f.params.Rest != nil {
		r.bindAsParam(f.params.Rest, r.newArray(args[min(len(args), len(f.params.List)):]...), nil, run)
	}
}

func (r *reader) bindAsParam(target ast.Expression, given value, initializer ast.Expression, run *ir.Run) {
	_, mayBeUnset := unsetEnv(given)
	if id, simple := target.(*ast.Identifier); simple && !mayBeUnset && (isUndefined(given) || r.isData(given) && !isNull(given)) {
		if fallback := r.constantDefault(initializer); fallback != nil {
			param := r.param(r.variableName(id), given, fallback, run)
			r.introduce(id, param).name = param.Name
			return
		}
	}
	if pattern, ok := target.(*ast.ObjectPattern); ok && pattern.Rest == nil {
		fields := r.hold(r.orDefault(given, initializer), "fields")
		for _, property := range pattern.Properties {
			key, inner, fallback := r.patternField(property)
			r.bindAsParam(inner, r.member(fields, key), fallback, run)
		}
		return
	}
	r.bind(target, r.orDefault(given, initializer), func(id *ast.Identifier, v value) {
		name, isOmitted := r.variableName(id), isUndefined(v) || isNull(v)
		if isOmitted {
			r.frame.omitted = append(r.frame.omitted, name)
		}
		switch {
		case r.isData(v) && !isOmitted:
			param := r.param(name, v, nil, run)
			r.introduce(id, param).name = param.Name
		case isOmitted && r.isReassigned(id):
			r.introduce(id, v).name = r.param(name, undefined{}, literal(nil), run).Name
		case isOmitted:
			r.frame.used = append(r.frame.used, name) // Its variables are named alike in calls with and without it.
			r.introduce(id, v)
		default:
			r.introduce(id, v)
		}
	})
}

// constantDefault gives the default of a parameter if that is a literal, or an empty list or object; else nil.
func (r *reader) constantDefault(e ast.Expression) (fallback value) {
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

// close finishes a helper, and gives the one that has these steps. It gives nil if they cannot stand apart from their caller.
func (r *reader) close(inner *frame, steps []ir.Step, name string, f *function) *helper {
	seq := inner.sequence
	escaped := r.escaped(inner)
	if at := slices.Index(steps, inner.teardownFrom); at >= 0 {
		steps, seq.Teardown = steps[:at:at], steps[at+1:]
	}
	seq.Steps = steps
	r.tidy(&seq.Steps, &seq.Teardown)
	r.dropUnread(inner, append(escaped, cmp.Or(inner.result, &ir.Var{})))
	seq.TeardownRequired = len(seq.Teardown) > 0
	if len(seq.Teardown) == 0 {
		seq.Teardown = nil
	}
	r.frame = inner.outer
	h := &helper{sequence: seq, name: cmp.Or(name, "helper"), module: f.scope.module, node: f.node}
	h.omitted, h.nullable = inner.omitted, inner.nullable
	read := r.variablesRead(seq.Steps, seq.Teardown)
	seq.Params = slices.DeleteFunc(seq.Params, func(param *ir.Param) bool {
		return !slices.ContainsFunc(read, func(v *ir.Var) bool { return v.Name == param.Name.Text && r.fact(v).frame == inner })
	})
	h.free = slices.DeleteFunc(read, func(v *ir.Var) bool { return r.fact(v).frame == inner })
	hidden := func(v *ir.Var) bool { return seq.Param(v.Name) != nil }
	isOwnParam := func(v *ir.Var) bool { return r.fact(v).frame == inner && (hidden(v) || r.fact(v).param) }
	if slices.ContainsFunc(h.free, hidden) || slices.ContainsFunc(escaped, isOwnParam) {
		return nil
	}
	r.describe(seq, f)
	return r.intern(h)
}

// escaped lists the variables that the caller may read through what a helper has stored.
func (r *reader) escaped(inner *frame) (found []*ir.Var) {
	eachValue(&array{items: inner.escapes}, func(v value) {
		if e, ok := v.(ir.Expr); ok {
			ir.EachVar(e, func(v *ir.Var) {
				r.nameCapture(v)
				found = append(found, v)
			})
		}
	})
	if inner.outer != nil {
		inner.outer.escapes = append(inner.outer.escapes, inner.escapes...)
	}
	return found
}

// variablesRead lists the variables that the steps read, those that their helpers read from outside included.
func (r *reader) variablesRead(blocks ...[]ir.Step) (read []*ir.Var) {
	for step := range ir.AllSteps(blocks...) {
		for _, e := range ir.Exprs(step) {
			ir.EachVar(e, func(v *ir.Var) { read = append(read, v) })
		}
		if run, ok := step.(*ir.Run); ok {
			read = append(read, r.helpers[run.Name.Text].free...)
		}
		if call, ok := step.(*ir.Call); ok && jsgen.NamedHelper(call) != nil {
			read = append(read, r.helpers[jsgen.NamedHelper(call).Value.(string)].free...)
		}
	}
	return read
}

// dropUnread removes each `let` of plain data that nothing reads, as import has put its value in place.
func (r *reader) dropUnread(in *frame, kept []*ir.Var) {
	seq := in.sequence
	for dropped := !r.inExport() && r.missesIn(seq.Steps, seq.Teardown) == 0; dropped; {
		dropped = false
		read := slices.Concat(kept, r.variablesRead(seq.Steps, seq.Teardown, r.test.closing))
		keep := func(step ir.Step) bool {
			let, ok := step.(*ir.Let)
			unread := ok && !ir.LooksAtPage(let.Value) && !ir.Contains(let.Value, isNode) &&
				slices.Contains(in.used, let.Name.Text) &&
				!slices.ContainsFunc(read, func(v *ir.Var) bool { return v.Name == let.Name.Text })
			dropped = dropped || unread
			return !unread
		}
		r.rewrite(&seq.Steps, keep)
		r.rewrite(&seq.Teardown, keep)
	}
}

// describe gives a block the comments above its function.
func (r *reader) describe(seq *ir.Sequence, f *function) {
	lines, doc := f.scope.module.script.Comments(cmp.Or(f.declaration, f.node))
	seq.Comment = comment(lines)
	var description []string
	for _, line := range doc {
		switch outcome, isOutcome := strings.CutPrefix(line, jsgen.OutcomeTag+" "); {
		case isOutcome:
			seq.Outcome = unquoted(outcome)
		case strings.HasPrefix(line, jsgen.LockTag+" ") && f.scope.module.exported:
			seq.Locks = append(seq.Locks, ir.Name{Text: unquoted(line[len(jsgen.LockTag)+1:])})
		case line == jsgen.SequenceTag:
			seq.Helper = !f.scope.module.exported
		case !strings.HasPrefix(line, "@"):
			description = append(description, unquoted(line))
		}
	}
	seq.Description = strings.Join(description, " ")
}

func unquoted(line string) string {
	if plain, err := strconv.Unquote(line); err == nil && line[0] == '"' {
		return plain
	}
	return line
}

// withoutTeardown gives a helper that has only the steps of another, or nil if there are none.
func (r *reader) withoutTeardown(h *helper) *helper {
	if len(h.sequence.Steps) == 0 {
		return nil
	}
	twin, seq := *h, *h.sequence
	seq.Name, seq.Teardown, seq.TeardownRequired = ir.Name{}, nil, false
	twin.sequence = &seq
	return r.intern(&twin)
}

func (r *reader) intern(h *helper) *helper {
	h.text = ir.Print(&ir.File{Sequences: []*ir.Sequence{h.sequence}})
	for _, known := range h.module.helpers {
		if (known.node == h.node || known.name == h.name && !h.module.exported) && known.text == h.text {
			known.free = h.free // The same names, as this caller's variables.
			known.omitted, known.nullable = union(known.omitted, h.omitted), union(known.nullable, h.nullable)
			return known
		}
	}
	// An undo takes the names from its variables, so that no later call may share it.
	revise(r, &h.module.helpers, append(slices.Clip(h.module.helpers), h))
	r.register(h)
	return h
}

func (r *reader) register(h *helper) {
	h.sequence.Name.Text = strconv.Itoa(len(r.helpers))
	r.helpers[h.sequence.Name.Text] = h
}

// dependsOnParam reports whether a value may be another at the next call, so that working it out would need a variant.
func (r *reader) dependsOnParam(e ir.Expr) (found bool) {
	ir.EachVar(e, func(v *ir.Var) {
		f := r.fact(v)
		found = found || f.param && f.frame != nil || f.origin != nil && r.dependsOnParam(f.origin)
	})
	return found
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
