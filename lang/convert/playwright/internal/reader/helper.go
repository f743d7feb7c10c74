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
)

// A function is read afresh at each call, with its data arguments as params. Calls that give
// the same steps share one helper; a call that differs in what import itself works out gets a variant,
// which package output merges with the others where it can.

// helperWriter makes helpers of functions.
type helperWriter struct {
	*evaluator
	// alwaysHelper holds the functions of which no more can be read inline than as helpers.
	alwaysHelper map[ast.Node]bool
	// worthHelper holds the functions of one `return` that take steps or run a script.
	worthHelper map[ast.Node]bool
}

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
func (r *helperWriter) oneReturn(f *function, this value, args []value) (result value) {
	start := r.mark()
	steps := r.block(func() { result = r.definitions.namedResult(f, this, args) })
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
func (r *helperWriter) runHelper(f *function, this value, args []value) value {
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

func (r *helperWriter) tryHelper(f *function, this value, args []value) (result value, missed int, ok bool) {
	defer func() {
		if failure := recover(); failure != nil && failure != (needsCaller{}) {
			panic(failure)
		}
	}()
	caller, home := r.page, r.homePage(this, args)
	run, inner := &ir.Run{}, r.open(f)
	inner.isCalled = true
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
	} else if ok && r.fact(left).frame == inner && !r.isFilledByListener(left) {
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
func (r *helperWriter) homePage(this value, args []value) *page {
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
func (r *helperWriter) open(f *function) *frame {
	r.moment++
	r.frame = &frame{outer: r.frame, sequence: &ir.Sequence{Helper: true}, owner: f.node, module: f.scope.module}
	return r.frame
}

// leave ends a helper with a `return` of its data. One that sets variables of its callers leaves it in a variable instead.
func (r *helperWriter) leave(result value) value {
	if !r.isData(result) || r.isFilledByListener(result) {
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
			r.steps = slices.Insert(slices.Clip(r.steps), 0, ir.Step(&ir.Let{Name: ir.Name{Text: v.Name}, Value: r.undefinedData()}))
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
func (r *helperWriter) sharesVariables() (shares bool) {
	eachValue(&array{items: r.frame.escapes}, func(v value) {
		if e, ok := v.(ir.Expr); ok {
			ir.EachVar(e, func(v *ir.Var) { shares = shares || r.fact(v).named == nil })
		}
	})
	return shares || r.frame.setsOuter
}

// close finishes a helper, and gives the one that has these steps. It gives nil if they cannot stand apart from their caller.
func (r *helperWriter) close(inner *frame, steps []ir.Step, name string, f *function) *helper {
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
func (r *helperWriter) escaped(inner *frame) (found []*ir.Var) {
	eachValue(&array{items: withCaptured(inner.escapes)}, func(v value) {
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

// withCaptured adds to some values what the functions among them read from the calls that made them.
func withCaptured(values []value) []value {
	all := slices.Clone(values)
	eachValue(&array{items: values}, func(v value) {
		if f, ok := v.(*function); ok && f.scope.parent != nil {
			for _, name := range script.FreeNames(f.node, func() {}) {
				if b := f.scope.lookup(name); b != nil && b.frame != nil {
					all = append(all, b.value)
				}
			}
		}
	})
	return all
}

// describe gives a block the comments above its function.
func (r *helperWriter) describe(seq *ir.Sequence, f *function) {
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
func (r *helperWriter) withoutTeardown(h *helper) *helper {
	if len(h.sequence.Steps) == 0 {
		return nil
	}
	twin, seq := *h, *h.sequence
	seq.Name, seq.Teardown, seq.TeardownRequired = ir.Name{}, nil, false
	twin.sequence = &seq
	return r.intern(&twin)
}

func (r *helperWriter) intern(h *helper) *helper {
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

func (r *helperWriter) register(h *helper) {
	h.sequence.Name.Text = strconv.Itoa(len(r.numbered))
	r.numbered[h.sequence.Name.Text] = h
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
