package check

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

var (
	expectOptions  = slices.Concat(schema.StepOptions, schema.ExpectOptions)
	forEachOptions = slices.Concat(schema.StepOptions, schema.ForEachOptions)
)

func (w *walker) block(steps []ir.Step) {
	told := w.scope.dead
	for i, step := range steps {
		if w.scope.dead && !told {
			told = true
			d := w.report(step.Info().Head, codeUnreachable, "this step is unreachable, and never runs: the run has ended by then, through `fail` or `skip`")
			d.Related = []diag.Related{{Source: w.File.Source, Span: steps[i-1].Info().Head, Message: "it ends here"}}
		}
		w.step(step)
	}
}

func (w *walker) step(step ir.Step) {
	switch s := step.(type) {
	case *ir.Call:
		w.call(s)
	case *ir.Let:
		w.let(s)
	case *ir.Expect:
		w.expectation(s, "expect", s.Condition)
	case *ir.WaitUntil:
		w.waitUntil(s)
	case *ir.Run:
		w.run(s)
	case *ir.If:
		w.ifElse(s)
	case *ir.ForEach:
		w.forEach(s)
	case *ir.On:
		w.options(s, "on", schema.StepOptions)
		w.require(s.Page, schema.String, "`on`")
		w.page(s.Page)
		w.block(s.Body)
	case *ir.BadStep:
		w.badStep(s)
	}
}

func (w *walker) let(s *ir.Let) {
	// A step that takes no arguments reads, when misspelt, as a variable.
	if v, ok := s.Value.(*ir.Var); ok && !w.silent && !w.File.Lenient && !w.mayBeVariable(v.Name) {
		variableNear, _ := w.nearest(v.Name, w.variableNames)
		if _, certain := w.nearest(v.Name, w.verbsWithResults); certain && variableNear == "" {
			w.unknown(ir.Name{Text: v.Name, Span: v.Span}, codeUnsetVariable, diag.Quote(v.Name)+" is neither a variable nor a step", w.verbsWithResults)
			w.bind(&s.Name, Let, variable{t: schema.Any})
			return
		}
	}
	w.options(s, "let", schema.StepOptions)
	w.bind(&s.Name, Let, variable{t: w.expr(s.Value)})
}

func (w *walker) verbsWithResults() []string {
	return slices.DeleteFunc(slices.Clone(w.Registry.VerbNames()), func(name string) bool { return w.Registry.Verb(name).Action.Result == nil })
}

func (w *walker) options(step ir.Step, keyword string, params schema.Params) {
	if info := step.Info(); len(info.Options) > 0 {
		w.arguments(signature{name: ir.Name{Text: keyword, Span: info.Head}, params: params}, info.Options)
	}
}

func (w *walker) expectation(step ir.Step, keyword string, condition ir.Expr) {
	w.condition(condition, keyword)
	w.options(step, keyword, expectOptions)
	w.narrow(condition, true)
	w.result.asserts = true
}

// condition checks that e is a boolean which something could make true or false.
func (w *walker) condition(e ir.Expr, keyword string) {
	if e == nil {
		return
	}
	before := w.mistakes
	w.boolean(e, "the condition of `"+keyword+"`")
	if w.mistakes == before && isConstant(e) {
		d := w.report(e.Where(), codeConstant, "the condition %s is made of literals alone, so it is constant: always true, or always false", w.quote(e))
		if comparison, ok := e.(*ir.Binary); ok {
			if _, isText := ir.Text(comparison.Left); isText {
				d.Advice = "A string is only text. To read an element, write `text of " + w.File.Source.Slice(comparison.Left.Where()) + "`."
			}
		}
	}
}

func isConstant(e ir.Expr) bool {
	return !ir.LooksAtPage(e) && !ir.Contains(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Var, *ir.Global, *ir.BadExpr:
			return true
		case *ir.Apply:
			return e.Name.Text == "env" || e.Name.Text == "random"
		}
		return false
	})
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
			branches = append(branches, w.guarded(func() { w.narrow(s.Condition, true); w.block(s.Then) }))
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

func (w *walker) forEach(s *ir.ForEach) {
	item := schema.Any
	if list := w.requireList(s.List); list.Kind&^schema.KindNull == schema.KindList && list.Elem != nil {
		item = list.Elem
	}
	if s.Max != nil {
		w.require(s.Max, schema.Number, "`max`")
	}
	w.options(s, "forEach", forEachOptions)
	body := w.guarded(func() {
		w.foresee(s.Body)
		w.bind(&s.Item, LoopItem, variable{t: item})
		w.bind(&s.Item, LoopIndex, variable{t: schema.Number})
		w.condition(s.Where, "where")
		w.narrow(s.Where, true)
		w.block(s.Body)
	})
	if list, ok := s.List.(*ir.List); ok && len(list.Items) > 0 && s.Where == nil && s.Max == nil && len(s.Options) == 0 {
		w.scope.merge(body)
	} else {
		w.scope.merge(body, w.scope.branch())
	}
}

func (w *walker) requireList(e ir.Expr) *schema.Type {
	t := w.expr(e)
	if t.Kind&schema.KindList == 0 {
		d := w.report(e.Where(), codeWrongType, "`forEach` takes a list, but %s is %s", w.quote(e), describe(t))
		if t.Kind&schema.Target.Kind != 0 {
			d.Advice = "To go through the matches of a target, write `all(" + w.File.Source.Slice(e.Where()) + ")`."
		}
	}
	return t
}

// foresee allows for what an earlier round of a loop may have set.
func (w *walker) foresee(body []ir.Step) {
	perhaps := func(k key) {
		w.scope.setPerhaps(k, variable{t: schema.Any})
		// The binding is not met yet, so a read in the next round cannot be traced to it.
		w.inLoops[k] = true
	}
	if w.inLoops == nil {
		w.inLoops = map[key]bool{}
	}
	for k := range bindsOf(body) {
		perhaps(k)
	}
	for step := range ir.AllSteps(body) {
		if run, ok := step.(*ir.Run); ok {
			if callee := w.callees[run.Name.Text]; callee != nil && callee.summary != nil {
				for k := range callee.summary.sets {
					perhaps(k)
				}
			}
		}
	}
}

// waitUntil's block runs before each look, and so at least once.
func (w *walker) waitUntil(s *ir.WaitUntil) {
	w.polls++
	w.foresee(s.Body)
	w.block(s.Body)
	w.polls--
	w.expectation(s, "wait until", s.Condition)
}

// badStep assumes the best of a statement that could not be parsed.
func (w *walker) badStep(s *ir.BadStep) {
	w.incomplete = true
	if words := strings.Fields(w.File.Source.Slice(s.Head)); len(words) == 0 || w.Registry.Verb(words[0]) == nil && words[0] != "expect" && len(s.Binds) == 0 {
		w.scope.open = true
	} else if verb := w.Registry.Verb(words[0]); verb != nil && slices.ContainsFunc(verb.Action.Params, namesPage) {
		w.set(anyPage, variable{t: schema.Any})
	}
	for i := range s.Binds {
		w.bind(&s.Binds[i], Let, variable{t: schema.Any})
	}
	if len(s.Body) > 0 {
		dead := w.scope.dead
		body := w.guarded(func() { w.block(s.Body) })
		w.scope.merge(body)
		w.scope.dead = dead
	}
}

func namesPage(param schema.Param) bool { return param.Use == schema.NewPage }
