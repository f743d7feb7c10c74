package check

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// exits collects the paths that jump to the end of a loop or of a sequence. Each is a branch of outer.
type exits struct {
	outer *scope
	// ends are those of `break` or `return`, and continues those of `continue`.
	ends, continues []*scope
}

// guarded walks a block that may not run, in a branch of the store, and returns that branch.
func (w *walker) guarded(walk func()) *scope {
	outer := w.scope
	w.scope = outer.branch()
	w.guards++
	walk()
	w.guards--
	branch := w.scope
	w.scope = outer
	return branch
}

// ifElse takes a chain of `else if` as one choice among many, which keeps a long one linear.
func (w *walker) ifElse(s *ir.If) {
	var branches []*scope
	last := w.guarded(func() {
		for {
			w.condition(s.Condition, "if")
			w.options(s, "if", schema.StepOptions)
			branches = append(branches, w.guarded(func() {
				w.narrow(s.Condition, true)
				w.block(s.Then)
			}))
			w.narrow(s.Condition, false)
			next := elseIf(s)
			if next == nil {
				w.block(s.Else)
				return
			}
			s = next
		}
	})
	w.scope.merge(append(branches, last)...)
}

func elseIf(s *ir.If) *ir.If {
	if len(s.Else) != 1 {
		return nil
	}
	next, _ := s.Else[0].(*ir.If)
	return next
}

// round walks one round of a loop. It returns the paths that break out, and those that reach the end of the round.
func (w *walker) round(body []ir.Step, begin func()) (broken, finished []*scope) {
	outer := w.loop
	loop := &exits{outer: w.scope}
	w.loop = loop
	end := w.guarded(func() {
		w.assumeBindings(body)
		begin()
		w.block(body)
	})
	w.loop = outer
	return loop.ends, append(loop.continues, end)
}

func (w *walker) forEach(s *ir.ForEach) {
	item := w.itemOf(s.List, "`forEach`")
	if s.Max != nil {
		w.require(s.Max, schema.Number, "`max`")
	}
	w.options(s, "forEach", forEachOptions)
	broken, finished := w.round(s.Body, func() {
		w.bind(&s.Item, LoopItem, variable{t: item})
		w.bind(&s.Item, LoopIndex, variable{t: schema.Number})
		w.condition(s.Where, "where")
		w.narrow(s.Where, true)
	})
	paths := slices.Concat(broken, finished)
	if !hasItems(s.List) || s.Where != nil || s.Max != nil || len(s.Options) > 0 {
		paths = append(paths, w.scope.branch())
	}
	w.scope.merge(paths...)
}

// hasItems reports whether e is a list that is certainly not empty.
func hasItems(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.List:
		return len(e.Items) > 0
	case *ir.Range:
		from, hasFrom := ir.Number(e.From)
		to, hasTo := ir.Number(e.To)
		return hasFrom && hasTo && from <= to
	}
	return false
}

// itemOf checks that e is a list, and returns the type of its items.
func (w *walker) itemOf(e ir.Expr, keyword string) *schema.Type {
	w.demand(e, schema.List, schema.Plain)
	t := w.kept(e)
	if t.Kind&schema.KindList == 0 {
		d := w.report(e.Where(), codeWrongType, "%s takes a list, but %s is %s", keyword, w.quote(e), describe(t))
		written := w.File.Source.Slice(e.Where())
		switch {
		case t.Kind&schema.Target.Kind != 0:
			d.Advice = "To go through the matches of a target, write `all(" + written + ")`."
		case t.Kind == schema.KindNumber:
			d.Advice = "To count up to it, write `1.." + written + "`."
		case t.Kind == schema.KindObject:
			d.Advice = "To go through its keys, write `keys(" + written + ")`."
		}
	}
	return itemType(t)
}

func itemType(list *schema.Type) *schema.Type {
	if list.Kind&^schema.KindNull == schema.KindList && list.Elem != nil {
		return list.Elem
	}
	return schema.Any
}

func (w *walker) while(s *ir.While) {
	if s.Max != nil {
		w.require(s.Max, schema.Number, "`max`")
	}
	w.options(s, "while", schema.StepOptions)
	literal, _ := s.Condition.(*ir.Literal)
	always := literal != nil && literal.Value == true
	broken, finished := w.round(s.Body, func() {
		if !always {
			w.condition(s.Condition, "while")
			w.narrow(s.Condition, true)
		}
	})
	switch {
	case !always || s.Max != nil:
		w.scope.merge(slices.Concat(broken, finished, []*scope{w.scope.branch()})...)
	case len(broken) > 0:
		w.scope.merge(broken...)
	case w.mayReturn || w.result.mayEnd || w.incomplete:
		w.scope.merge(finished...)
		w.scope.dead = w.scope.dead || !w.incomplete
	default:
		w.report(s.Condition.Where(), codeConstant, "this loop never ends: its condition is always true, and nothing in it leaves").
			Advice = "Leave it with `break` or `return`, or give it a `max`."
		w.scope.merge(finished...)
	}
}

// jump ends the path here, and hands it to the place where it goes on.
func (w *walker) jump(outer *scope, paths *[]*scope) {
	if !w.scope.dead {
		*paths = append(*paths, w.scope.since(outer))
	}
	w.scope.dead = true
}

// leaveLoop checks `break` and `continue`. The parser has reported those that stand in no loop.
func (w *walker) leaveLoop(step ir.Step, keyword string) {
	w.options(step, keyword, schema.StepOptions)
	switch {
	case w.loop == nil:
	case keyword == "break":
		w.jump(w.loop.outer, &w.loop.ends)
	default:
		w.jump(w.loop.outer, &w.loop.continues)
	}
}

// body walks the sequence's steps, and joins the paths that `return` takes to the end.
func (w *walker) body() {
	if !w.hasReturn {
		w.block(w.Steps)
		return
	}
	w.returns = &exits{outer: w.scope}
	w.scope = w.scope.branch()
	w.block(w.Steps)
	if w.private && !w.scope.dead && !w.incomplete {
		w.result.value = Join(w.result.value, schema.Null)
		w.report(w.Name.Span, codeMissingReturn, "%s gives a result on only some of its paths", diag.Quote(w.Name.Text)).
			Advice = "End it with a `return`. If there may be no result, write `return null`."
	}
	w.returns.outer.merge(append(w.returns.ends, w.scope)...)
	w.scope, w.returns = w.returns.outer, nil
}

func (w *walker) returnStep(s *ir.Return) {
	w.options(s, "return", schema.StepOptions)
	t := schema.Null
	if s.Value != nil {
		t = w.kept(s.Value)
	}
	if w.returns == nil {
		// It stands in a teardown, which the parser has reported.
		return
	}
	if s.Value == nil && w.private {
		w.report(s.Head, codeMissingReturn, "this `return` gives no result, and another in %s does", diag.Quote(w.Name.Text)).
			Advice = "Give it a value. If there is none, write `return null`."
	}
	w.result.value = Join(w.result.value, t)
	w.mayReturn = true
	w.jump(w.returns.outer, &w.returns.ends)
}

// caughtType is that of the variable after `catch`.
var caughtType = schema.Record(
	schema.Field{Name: "code", Type: schema.String, Doc: "The failure's code, such as NOT_FOUND."},
	schema.Field{Name: "message", Type: schema.String, Doc: "What went wrong."},
)

func (w *walker) try(s *ir.Try) {
	w.options(s, "try", schema.StepOptions)
	asserted := w.result.asserts
	body := w.guarded(func() { w.block(s.Body) })
	catch := w.guarded(func() {
		// The failure may have come at any step.
		w.assumeBindings(s.Body)
		w.bind(&s.Error, Caught, variable{t: caughtType})
		w.block(s.Catch)
	})
	w.scope.merge(body, catch)
	if len(s.Body) == 0 || slices.ContainsFunc(s.Catch, hasEffect) {
		return
	}
	w.result.asserts = asserted
	// An `expect` with steps after it decides whether they run.
	if last, ok := s.Body[len(s.Body)-1].(*ir.Expect); ok && last.Options.Get("soft") == nil {
		w.report(last.Head, codeSwallowed, "this `expect` cannot fail the run: `catch` takes its failure, and does nothing about it").
			Advice = "Move it out of the `try`. To go on after a failure and fail at the end, write `soft: true`."
	}
}

// hasEffect reports whether a step does more than note something down.
func hasEffect(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	if !ok || call.Verb == nil || call.SaveAs.Text != "" {
		return true
	}
	tool := call.Verb.Action.Tool.Name
	return tool != "log" && tool != "screenshot"
}

// assumeBindings allows for what a block may have set by now: an earlier round of a loop, or a `try` before its failure.
func (w *walker) assumeBindings(body []ir.Step) {
	perhaps := func(k key) {
		w.scope.setPerhaps(k, variable{t: schema.Any})
		// The binding is not met yet, so a read in the next round cannot be traced to it.
		put(&w.inLoops, k, true)
	}
	own := map[key]bool{}
	for k := range bindsOf(body) {
		own[k] = true
		perhaps(k)
	}
	for step := range ir.AllSteps(body) {
		run, ok := step.(*ir.Run)
		if !ok {
			continue
		}
		callee := w.callees[run.Name.Text]
		if callee == nil || callee.summary == nil {
			continue
		}
		for k, v := range callee.summary.sets {
			lost := w.overwriteBy(callee, run.Name, k, v)
			perhaps(k)
			if lost != nil && !own[k] {
				foreseen, _ := w.scope.lookup(k)
				foreseen.overwritten = lost
				w.scope.set(k, foreseen)
			}
		}
	}
}

// waitUntil's block runs before each look, and so at least once.
func (w *walker) waitUntil(s *ir.WaitUntil) {
	w.polls++
	w.assumeBindings(s.Body)
	w.block(s.Body)
	w.polls--
	w.expectation(s, "wait until", s.Condition)
}
