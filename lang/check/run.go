package check

import (
	"cmp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

func (w *walker) run(s *ir.Run) {
	w.options(s, "run", schema.StepOptions)
	callee := w.invoke(s.Name, s.Args)
	if callee != nil {
		w.passVariables(callee, s.Name, w.lookup)
		w.absorb(callee, func(k key, v variable) *overwrite { return w.overwriteBy(callee, s.Name, k, v) })
	}
	if s.SaveAs.Text != "" {
		w.bind(&s.SaveAs, Let, variable{t: w.resultOfRun(s, callee)})
	}
}

func (w *walker) resultOfRun(s *ir.Run, callee *node) *schema.Type {
	switch {
	case callee == nil || callee.summary == nil || callee.incomplete:
	case callee.private:
		return cmp.Or(callee.summary.value, schema.Any)
	default:
		d := w.report(s.Name.Span, codeNoResult, "%s gives no result for `let` to keep", diag.Quote(s.Name.Text))
		d.Advice = "End it with `return VALUE`. Without one, it leaves its variables to its caller."
		d.Related = []diag.Related{{Source: callee.File.Source, Span: callee.Name.Span, Message: "declared here"}}
		w.used[s.SaveAs.Text] = true
	}
	return schema.Any
}

// given runs its sequence apart, with nothing of this one but the arguments.
func (w *walker) given(g *ir.Given) {
	if callee := w.invoke(g.Name, g.Args); callee != nil {
		w.passVariables(callee, g.Name, func(key) (variable, bool) { return variable{}, false })
		asserts := w.result.asserts
		w.absorb(callee, func(key, variable) *overwrite { return nil })
		w.result.asserts, w.scope.dead = asserts, false
	}
}

// invoke checks a call's name and arguments. It returns nil if the name means nothing.
func (w *walker) invoke(name ir.Name, args ir.Args) *node {
	callee := w.callees[name.Text]
	if callee == nil {
		w.unknownSequence(name)
		for _, arg := range args {
			w.expr(arg.Value)
		}
		return nil
	}
	w.checkAmbiguity(name)
	sig := signature{name: name, also: stepOptionNames, declaredAt: callee.Sequence}
	for _, param := range callee.Params {
		t := schema.Named(param.Type.Text)
		if t == nil {
			t = schema.Any
		} else if ir.IsNullish(param.Default) {
			t = t.Or(schema.KindNull)
		}
		required := param.Default == nil && schema.StepOptions.Named(param.Name.Text) == nil
		sig.params = append(sig.params, schema.Param{Name: param.Name.Text, Type: t, Required: required})
	}
	if !w.summarizing {
		sig.passed = func(param string, t *schema.Type) {
			put(&callee.entry.params, param, Join(callee.entry.params[param], t))
		}
	}
	w.arguments(sig, args)
	if w.guards == 0 && !w.result.mayEnd && !w.mayReturn && !w.summarizing {
		w.certainCalls = append(w.certainCalls, edge{name, callee})
	}
	return callee
}

func put[K comparable, V any](into *map[K]V, k K, v V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[k] = v
}

// isNested reports whether the sequence defines a name inside its own block, which the parser has reported.
func (w *walker) isNested(name string) bool {
	if w.nested == nil {
		w.nested = map[string]bool{}
		for step := range ir.AllSteps(w.Steps) {
			if bad, ok := step.(*ir.BadStep); ok {
				if inner, ok := strings.CutPrefix(w.File.Source.Slice(bad.Head), "helper "); ok {
					w.nested[strings.Trim(inner, ` "'`)] = true
				}
			}
		}
	}
	return w.nested[name]
}

func (w *walker) unknownSequence(name ir.Name) {
	w.incomplete, w.scope.open = true, true
	if name.Text == "" || w.isNested(name.Text) {
		return
	}
	d, near := w.unknown(name, codeUnknownSequence, "no helper or sequence is named "+diag.Quote(name.Text), func() []string {
		if catalog, ok := w.Resolver.(Catalog); ok {
			return slices.DeleteFunc(catalog.Names(w.File), func(other string) bool { return other == w.Name.Text })
		}
		var names []string
		for _, sequence := range w.File.Sequences {
			names = append(names, sequence.Name.Text)
		}
		return names
	})
	if !w.silent && w.Resolver.Definition(w.File, name.Text) != nil {
		d.Advice, d.Fix = diag.Quote(name.Text)+" is a definition, which stands where a value does, without `run`.", nil
	} else if near == "" {
		d.Advice = "A name is looked up in this file, then in the workspace: " +
			"the nearest folder above with a seq.toml, or else the folder being checked."
	}
	w.meant[near] = true
}

func (w *walker) checkAmbiguity(name ir.Name) {
	catalog, ok := w.Resolver.(Catalog)
	if !ok || w.silent || w.callees[name.Text].File == w.File {
		return
	}
	if rivals := catalog.Candidates(w.File, name.Text); len(rivals) > 1 {
		d := w.report(name.Span, codeAmbiguous, "%s is ambiguous: both %s and %s declare it",
			diag.Quote(name.Text), rivals[0].File.Source.Path, rivals[1].File.Source.Path)
		d.Advice = "Rename one of them."
		for _, rival := range rivals[:2] {
			d.Related = append(d.Related, diag.Related{Source: rival.File.Source, Span: rival.Name.Span, Message: "declared here"})
		}
		w.meant[name.Text] = true
	}
}

// passVariables adds what is set at a call to the callee's entry, for the names that the callee reads.
func (w *walker) passVariables(callee *node, name ir.Name, lookup func(key) (variable, bool)) {
	if callee.summary == nil {
		w.result.readsUnknown = w.result.readsUnknown || callee != w.node
		return
	}
	if callee.summary.readsUnknown {
		w.result.readsUnknown, w.incomplete = true, true
	}
	e := &callee.entry
	// A recursive call comes too late to count: its callee is being judged, or has been.
	counts := !w.summarizing && !callee.judged
	if counts {
		e.calls++
		if e.caller == nil {
			e.caller = w.node
		}
	}
	for k := range callee.summary.reads {
		v, known := lookup(k)
		w.markUsed(v)
		if !counts {
			continue
		}
		if earlier, seen := e.vars[k]; known && seen {
			e.vars[k] = earlier.either(v)
		} else if known {
			put(&e.vars, k, v)
		} else if _, noted := e.lacking[k]; !noted {
			put(&e.lacking, k, diag.Related{Source: w.File.Source, Span: name.Span, Message: "called from here without it"})
		}
	}
}

// absorb applies what a call leaves behind.
func (w *walker) absorb(callee *node, overwrites func(key, variable) *overwrite) {
	s := callee.summary
	if s == nil {
		// The call closes a cycle. One to itself sets nothing that this walk does not meet.
		w.scope.open = w.scope.open || callee != w.node && !callee.private
		return
	}
	for k, v := range s.sets {
		v.overwritten, v.value = overwrites(k, v), nil
		if v.maybe || !k.page && w.Param(k.name) != nil {
			w.scope.setPerhaps(k, v)
		} else {
			w.scope.set(k, v)
		}
		w.noteForTeardown(k, v)
	}
	w.scope.open, w.scope.dead = w.scope.open || s.setsUnknown, w.scope.dead || s.ends
	w.result.asserts, w.result.mayEnd = w.result.asserts || s.asserts, w.result.mayEnd || s.mayEnd
}
