package check

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

var forEachOptions = slices.Concat(schema.StepOptions, schema.ForEachOptions)

func (w *walker) block(steps []ir.Step) {
	told := w.scope.dead
	for i, step := range steps {
		if w.scope.dead && !told {
			told = true
			d := w.report(step.Info().Head, codeUnreachable, "this step is unreachable, and never runs: %s", whyUnreachable(steps[i-1]))
			d.Related = []diag.Related{{Source: w.File.Source, Span: steps[i-1].Info().Head, Message: "it ends here"}}
		}
		w.step(step)
	}
}

func whyUnreachable(last ir.Step) string {
	switch last.(type) {
	case *ir.Return:
		return "it follows a `return`"
	case *ir.Break, *ir.Continue:
		return "the round of the loop has ended by then"
	case *ir.Call, *ir.Run:
		return "the run has ended by then, through `fail` or `skip`"
	}
	return "every path before it has left, through `fail`, `skip`, `return`, `break` or `continue`"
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
	case *ir.While:
		w.while(s)
	case *ir.Break:
		w.leaveLoop(s, "break")
	case *ir.Continue:
		w.leaveLoop(s, "continue")
	case *ir.Return:
		w.returnStep(s)
	case *ir.Try:
		w.try(s)
	case *ir.RunNode:
		w.options(s, "node", schema.StepOptions)
		w.expr(s.Code)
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
	if v, ok := s.Value.(*ir.Var); ok && !w.silent && !w.File.Lenient && !w.mayBeSet(v) {
		variableNear, _ := w.nearest(v.Name, w.variableNames)
		if _, certain := w.nearest(v.Name, w.verbsWithResults); certain && variableNear == "" {
			message := diag.Quote(v.Name) + " is neither a variable nor a step"
			w.unknown(ir.Name{Text: v.Name, Span: v.Span}, codeUnsetVariable, message, w.verbsWithResults)
			w.bind(&s.Name, Let, variable{t: schema.Any})
			return
		}
	}
	w.options(s, "let", schema.StepOptions)
	w.bind(&s.Name, Let, variable{t: w.kept(s.Value), value: s.Value})
}

func (w *walker) verbsWithResults() []string {
	return slices.DeleteFunc(w.Registry.ListedVerbNames(), func(name string) bool { return w.Registry.Verb(name).Action.Result == nil })
}

func (w *walker) options(step ir.Step, keyword string, params schema.Params) {
	if info := step.Info(); len(info.Options) > 0 {
		w.arguments(signature{name: ir.Name{Text: keyword, Span: info.Head}, params: params}, info.Options)
	}
}

func (w *walker) expectation(step ir.Step, keyword string, condition ir.Expr) {
	w.condition(condition, keyword)
	w.options(step, keyword, slices.Concat(schema.StepOptions, schema.LineKeyword(keyword).Options))
	if step.Info().Options.Get("soft") == nil {
		w.narrow(condition, true)
	}
	w.result.asserts = true
}

// condition checks that e is a boolean which something could make true or false.
func (w *walker) condition(e ir.Expr, keyword string) {
	if e == nil {
		return
	}
	before := w.mistakes
	w.boolean(e, "the condition of `"+keyword+"`")
	if w.mistakes == before {
		w.absence(e)
	}
	if w.mistakes == before && keyword != "expect" && keyword != "wait until" {
		// A block that is never entered passes in silence too.
		w.neverFound(e)
	}
	if w.mistakes == before && w.isConstant(e) {
		const message = "the condition %s is made of literals alone, so it is constant: always true, or always false"
		d := w.report(e.Where(), codeConstant, message, w.quote(e))
		if comparison, ok := e.(*ir.Binary); ok {
			if _, isText := ir.Text(comparison.Left); isText {
				d.Advice = "A string is only text. To read an element, write `text of " + w.File.Source.Slice(comparison.Left.Where()) + "`."
			}
		}
	}
}

// badStep assumes the best of a statement that could not be parsed.
func (w *walker) badStep(s *ir.BadStep) {
	w.incomplete = true
	words := strings.Fields(w.File.Source.Slice(s.Head))
	if len(words) == 0 || w.Registry.Verb(words[0]) == nil && words[0] != "expect" && len(s.Binds) == 0 {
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
