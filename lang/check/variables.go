package check

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// bindingKey makes both walks of a sequence meet the same Binding.
type bindingKey struct {
	name *ir.Name
	kind BindingKind
}

// bind gives a variable a value. The name must point into the IR.
func (w *walker) bind(name *ir.Name, kind BindingKind, v variable) {
	if name.Text == "" {
		return
	}
	binding := w.bindingAt(name, kind)
	binding.Type, v.bindings = v.t, []*Binding{binding}
	if kind != LoopIndex && schema.Globals.Named(name.Text) != nil {
		w.report(name.Span, codeHidesBuiltin, "this variable hides the built-in %s", diag.Quote(name.Text)).
			Advice = "From here on the name means the variable, not the page or the clock. Choose another name."
	}
	w.set(key{name: binding.Name.Text}, v)
}

func (w *walker) bindingAt(name *ir.Name, kind BindingKind) *Binding {
	binding := w.bindings[bindingKey{name, kind}]
	if binding == nil {
		binding = &Binding{Name: *name, Kind: kind, Sequence: w.Sequence}
		if kind == LoopIndex {
			binding.Name.Text = (&ir.ForEach{Item: *name}).IndexName()
		}
		w.bindings[bindingKey{name, kind}] = binding
		w.own = append(w.own, binding)
		if w.info != nil {
			w.info.Bindings = append(w.info.Bindings, binding)
		}
	}
	return binding
}

func (w *walker) set(k key, v variable) {
	w.scope.set(k, v)
	w.noteForTeardown(k, v)
}

func (w *walker) noteForTeardown(k key, v variable) {
	if w.everSet != nil {
		v.maybe = true
		w.everSet[k] = v
	}
}

// lookup finds what a name may hold here, and notes that it is read.
func (w *walker) lookup(k key) (variable, bool) {
	v, known := w.scope.lookup(k)
	if !known && w.inTeardown {
		v, known = w.everSet[k]
	}
	if w.summarizing && (!known || v.maybe) {
		if len(w.result.reads) < maxShared {
			w.result.reads[k] = true
		} else if !w.result.reads[k] {
			w.result.readsUnknown = true
		}
	}
	if w.late || w.inLoops[k] {
		w.readLate[k] = true
	}
	switch unsure := w.scope.open || w.unseenCallers; {
	case known && !v.maybe:
	case w.late && w.bound[k], known && unsure:
		v.t, v.maybe, known = schema.Any, false, true
	case unsure:
		v, known = variable{t: schema.Any, assumed: true}, true
	}
	return v, known
}

func (w *walker) markUsed(v variable) {
	for _, binding := range v.bindings {
		w.nodes[binding.Sequence].used[binding.Name.Text] = true
	}
}

// variable checks a read. A guarded one, under `is defined`, may find nothing.
func (w *walker) variable(e *ir.Var, guarded bool) *schema.Type {
	if l := w.local(e); l != nil {
		l.used = true
		return l.t
	}
	if definition := w.links[e]; definition != nil {
		return w.definedValue(e, definition)
	}
	if w.variableType != nil {
		return cmp.Or(w.variableType(e.Name), schema.Any)
	}
	k := key{name: e.Name}
	v, known := w.lookup(k)
	if !known {
		// Whether a caller has set it is a fair question for a helper to ask.
		if !guarded || w.inSuite() && !w.shared {
			w.reportUnset(e)
		}
		return schema.Any
	}
	w.markUsed(v)
	if w.info != nil && !w.summarizing {
		w.info.Uses[e] = v.bindings
	}
	if v.overwritten != nil {
		w.reportOverwrite(v.overwritten, e)
		return schema.Any
	}
	switch {
	case guarded || w.silent:
	case v.assumed:
		w.strays = append(w.strays, e)
	case v.maybe:
		w.reportMaybeUnset(e, v)
		// Said once on each path.
		v.maybe = false
		w.scope.set(k, v)
	}
	// A branch of a helper may be there for callers that pass something else.
	if v.fromCallers && w.guards > 0 && !w.inSuite() {
		return schema.Any
	}
	return v.t
}

func (w *walker) reportMaybeUnset(e *ir.Var, v variable) {
	d := w.report(e.Span, codeMaybeUnset, "%s is set on only some of the paths that lead here", diag.Quote(e.Name))
	d.Advice = "Give it a value on every path, or ask first: `if " + e.Name + " is defined`."
	if len(v.bindings) > 0 {
		d.Related = append(d.Related, v.bindings[0].related("set here"))
	}
	if call, lacks := w.entry.lacking[key{name: e.Name}]; lacks {
		d.Related = append(d.Related, call)
	}
}

func (w *walker) reportUnset(e *ir.Var) {
	if w.reportSubtraction(e) {
		return
	}
	if first := w.unset[e.Name]; first != nil {
		w.mistakes++
		if !w.silent && len(first.Related) < maxBindings {
			first.Related = append(first.Related, diag.Related{Source: w.File.Source, Span: e.Span, Message: "read here too"})
		}
		return
	}
	d, near := w.nothingSets(e, w.variableNames)
	if w.silent {
		return
	}
	if w.bound[key{name: e.Name}] {
		// It is spelt as a `let` elsewhere spells it, so it may be only out of place.
		d.Fix = nil
	}
	if near == "" && d.Severity == diag.Error {
		put(&w.unset, e.Name, d)
	}
	// The name that was meant is not unused as well.
	w.readLate[key{name: near}], w.readLate[key{name: e.Name}] = true, true
	w.meant[near], w.meant[e.Name] = true, true
	for _, l := range w.locals {
		l.used = l.used || l.name == near
	}
	if call, lacks := w.entry.lacking[key{name: e.Name}]; lacks {
		d.Related = append(d.Related, call)
	}
	switch hidden, helper := w.Resolver.Definition(w.File, e.Name), w.helperHiding(e.Name); {
	case hidden != nil:
		d.Advice = "This block binds the name too, which hides the definition in all of it. Give the variable another name."
		d.Related = append(d.Related, definedHere(hidden)...)
	case helper != nil:
		d.Advice = diag.Quote(helper.Name.Text) + " sets it, but has a `return`, and so keeps its variables. Take its result: `let x = run …`."
	case near != "":
	case w.definition != nil:
		d.Advice = "A definition sees its own params and other definitions, and no variable. Make it a function, and pass the value."
	case schema.Callable(e.Name, false) != nil:
		d.Advice = "To call the built-in, write `" + e.Name + "(…)`."
	case w.bound[key{name: e.Name}]:
		d.Advice = "A variable has a value only after its `let` has run."
	default:
		d.Advice = "Set it with `let`, or declare it with `param`. If it is meant as text, put it in quotes."
	}
}

func (w *walker) nothingSets(e *ir.Var, known func() []string) (d *diag.Diagnostic, near string) {
	message := "nothing sets the variable " + diag.Quote(e.Name) + " before this"
	return w.unknown(ir.Name{Text: e.Name, Span: e.Span}, codeUnsetVariable, message, known)
}

// helperHiding returns a helper of this sequence that binds the name and keeps it to itself, or nil.
func (w *walker) helperHiding(name string) *node {
	if !w.bound[key{name: name}] || w.file.suggestions >= maxSuggestions {
		return nil
	}
	for _, call := range slices.Sorted(maps.Keys(w.callees)) {
		callee := w.callees[call]
		if callee != nil && callee.private && slices.ContainsFunc(callee.own, func(b *Binding) bool { return b.Name.Text == name }) {
			return callee
		}
	}
	return nil
}

// variableNames lists what a misspelt variable may have been meant as: those here, and those of the callers.
func (w *walker) variableNames() []string {
	names := slices.Concat(w.scope.names(false), schema.Globals.Names(), w.definitionNames(false))
	for _, l := range w.locals {
		names = append(names, l.name)
	}
	for caller, depth := w.entry.caller, 0; caller != nil && depth < maxBindings; caller, depth = caller.entry.caller, depth+1 {
		for _, binding := range caller.own {
			names = append(names, binding.Name.Text)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reportSubtraction knows `before-1` for what it is.
func (w *walker) reportSubtraction(e *ir.Var) bool {
	isOperand := func(name string) bool {
		if l := w.local(&ir.Var{Name: name}); l != nil {
			l.used = true
			return l.t.Kind&schema.KindNumber != 0
		}
		v, known := w.scope.lookup(key{name: name})
		w.markUsed(v)
		return known && !v.assumed && v.t.Kind&schema.KindNumber != 0 || name == "timestamp"
	}
	for i := range min(len(e.Name), 200) {
		left, right := e.Name[:i], e.Name[i+1:]
		if e.Name[i] != '-' || !isOperand(left) {
			continue
		}
		if _, err := strconv.ParseFloat(strings.TrimRight(right, "msh"), 64); err == nil || isOperand(right) {
			const message = "%s is read as one name, and nothing sets it; did you mean `%s - %s`?"
			d := w.report(e.Span, codeUnsetVariable, message, diag.Quote(e.Name), left, right)
			d.Advice = "Names may hold `-`, so a minus takes a space on each side."
			if w.File.Source.Slice(e.Span) == e.Name {
				d.Fix = diag.Replace(e.Span, left+" - "+right)
			}
			return true
		}
	}
	return false
}

// reportStrays looks again at the variables that only something unseen could have set.
// One that is a slip away from a name which is never read is a slip.
func (w *walker) reportStrays() {
	var unread []string
	for _, binding := range w.own {
		if len(w.strays) > 0 && !w.used[binding.Name.Text] && binding.Kind != LoopIndex {
			unread = append(unread, binding.Name.Text)
		}
	}
	for _, e := range w.strays {
		near, _ := w.nearest(e.Name, listed(unread))
		if near != "" && !w.bound[key{name: e.Name}] && !w.incomplete && !sameButForEnding(e.Name, near) {
			w.nothingSets(e, listed(unread))
			w.used[near] = true
		} else if !w.incomplete && !w.shared && w.callersKnown() {
			message := diag.Quote(e.Name) + " is not set here, and nothing calls " + diag.Quote(w.Name.Text) + " that could set it"
			d, _ := w.unknown(ir.Name{Text: e.Name, Span: e.Span}, codeMaybeUnset, message, w.variableNames)
			d.Fix = nil
		}
	}
}

// sameButForEnding tells pairs such as `order` and `orders`, or `user1` and `user2`, from slips.
func sameButForEnding(a, b string) bool {
	const endings = "s0123456789"
	return strings.TrimRight(a, endings) == strings.TrimRight(b, endings)
}
