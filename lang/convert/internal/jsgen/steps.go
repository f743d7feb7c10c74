package jsgen

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// LoopLimit is the most rounds that a loop without `max` may run.
const LoopLimit = 100

// steps writes a block.
func (f *Func) steps(steps []ir.Step) {
	for i, step := range steps {
		info := step.Info()
		if info.Comment != "" {
			f.Blank()
			f.Comment(info.Comment)
		}
		if f.Guard(info.Head, func() { f.step(step, steps[i+1:]) }) || len(ir.Blocks(step)) > 0 {
			continue
		}
		// Later steps may read what a refused one would have set.
		for _, name := range boundBy(step) {
			if f.locals.constant[name] {
				f.Line("let ", f.ident(name), f.annotation("any"), ";")
			}
		}
	}
}

func (f *Func) step(step ir.Step, rest []ir.Step) {
	if pause := step.Info().Options.Get("after"); pause != nil {
		f.Statement(Await(f.Support("pause", f.Expr(pause))))
	}
	if ir.IsExpectation(step) && f.notesChecks(f.Sequence) {
		f.Statement(f.Support("noteCheck"))
	}
	if expect, ok := step.(*ir.Expect); ok {
		f.expected = expect.Condition
	}
	switch s := step.(type) {
	case *ir.Let:
		f.Bind(s.Name.Text, f.within(s, f.Expr(s.Value)), s.Value)
	case *ir.RunNode:
		f.Statement(f.within(s, f.Expr(s.Code)))
	case *ir.If:
		f.withinBlock(s, func() { f.branch("if", s) })
	case *ir.ForEach:
		f.withinBlock(s, func() { f.loop(s) })
	case *ir.While:
		f.withinBlock(s, func() { f.while(s) })
	case *ir.Try:
		f.withinBlock(s, func() { f.try(s) })
	case *ir.On:
		f.withinBlock(s, func() { f.on(s) })
	case *ir.Break:
		f.Line("break;")
	case *ir.Continue:
		f.Line("continue;")
	case *ir.Return:
		f.leave(s)
	case *ir.BadStep:
		f.Refuse("this step has a syntax error")
	default:
		f.target.Step(step, rest)
	}
}

func (f *Func) leave(s *ir.Return) {
	if s.Value == nil {
		f.Line("return;")
		return
	}
	f.Line("return ", f.within(s, f.Expr(s.Value)).Text, ";")
}

// jumpsOut reports whether a `return`, `break` or `continue` may leave the steps.
func jumpsOut(steps []ir.Step) bool {
	return slices.ContainsFunc(steps, func(step ir.Step) bool {
		switch step.(type) {
		case *ir.Return, *ir.Break, *ir.Continue:
			return true
		case *ir.ForEach, *ir.While:
			return HavingAStep(isReturn)(&ir.Sequence{Steps: []ir.Step{step}})
		}
		return slices.ContainsFunc(ir.Blocks(step), jumpsOut)
	})
}

func isReturn(step ir.Step) bool {
	_, ok := step.(*ir.Return)
	return ok
}

// on writes steps for another page: in a function, unless a jump has to leave them.
func (f *Func) on(s *ir.On) {
	if !jumpsOut(s.Body) {
		f.Block("await "+f.Use("onPage").Text+"("+f.Expr(s.Page).Text+", async (page) => {", func() { f.steps(s.Body) }, "});")
		return
	}
	if f.LooksAtPage(s.Page) {
		f.Refuse("the name in this `on` is read from the page; put it in a variable first")
	}
	f.Block("{", func() {
		f.Line("const page = ", f.Support("pageNamed", f.Expr(s.Page)).Text, ";")
		f.steps(s.Body)
	}, "}")
}

func (f *Func) while(s *ir.While) {
	var options []Entry
	if s.Max != nil {
		options = append(options, Entry{"max", f.Expr(s.Max)})
	}
	rounds := f.Support("roundsWhile", WithOptions(options, Arrow("", f.Condition(s.Condition)))...)
	f.Block("for await (const _ of "+rounds.Text+") {", func() { f.steps(s.Body) }, "}")
}

// thrownName is the key under which a module names what a `catch` is given.
type thrownName struct{}

func (f *Func) try(s *ir.Try) {
	thrown := f.names.of(thrownName{}, "thrown")
	// An action's failure can come late. It belongs to the side of the brace on which that action stands.
	finish := func() { f.Statement(Await(f.Support("finishActions", Page))) }
	if f.acts(f.Sequence) {
		finish()
	}
	f.Block("try {", func() {
		f.steps(s.Body)
		if slices.ContainsFunc(slices.Collect(ir.AllSteps(s.Body)), mayAct) {
			finish()
		}
	}, "")
	f.Block("} catch ("+thrown+") {", func() {
		f.Bind(s.Error.Text, f.Support("caught", Raw(thrown)), nil)
		f.steps(s.Catch)
	}, "}")
}

// isAction reports whether a step sends input to a page.
func isAction(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	return ok && call.Verb != nil && call.Verb.Action.Effect == schema.Acts
}

func mayAct(step ir.Step) bool {
	_, calls := step.(*ir.Run)
	return calls || isAction(step)
}

// Softly writes an expectation that lets the test go on, if its `soft` says so.
func (f *Func) Softly(s *ir.Expect, check Code) {
	switch soft := s.Options.Get("soft"); {
	case soft == nil:
		f.Statement(check)
	case LiteralValue(soft) == true:
		f.Statement(Await(f.Support("softly", Arrow("", check))))
	default:
		f.Statement(Await(f.Support("softly", Arrow("", check), f.Condition(soft))))
	}
}

// within bounds code by the step's `timeout`, if it has one.
func (f *Func) within(step ir.Step, code Code) Code {
	if limit := step.Info().Options.Get("timeout"); limit != nil {
		return Await(f.Support("within", f.Expr(limit), Arrow("", code)))
	}
	return code
}

// withinBlock bounds what write writes by the step's `timeout`, if it has one.
func (f *Func) withinBlock(step ir.Step, write func()) {
	limit := step.Info().Options.Get("timeout")
	if limit == nil {
		write()
		return
	}
	if jumpsOut([]ir.Step{step}) {
		f.Refuse("a `return`, `break` or `continue` cannot leave a block that has a `timeout`")
	}
	f.Block("await "+f.Use("within").Text+"("+f.Expr(limit).Text+", async () => {", write, "});")
}

// WaitUntil writes a wait that calls holds until it gives true, with the step's body before each try.
func (f *Func) WaitUntil(s *ir.WaitUntil, holds Code, options []Entry) {
	if len(s.Body) == 0 {
		f.Bind("", Await(f.Support("waitUntil", WithOptions(options, holds)...)), nil)
		return
	}
	if jumpsOut(s.Body) {
		f.Refuse("a `return`, `break` or `continue` cannot leave the block of a `wait until`")
	}
	f.Block("await "+f.Use("waitUntil").Text+"("+holds.Text+", {", func() {
		for _, option := range options {
			f.Line(option.Key, ": ", option.Value.Text, ",")
		}
		f.Block("before: async () => {", func() { f.steps(s.Body) }, "},")
	}, "});")
}

func (f *Func) branch(keyword string, s *ir.If) {
	f.Block(keyword+" ("+f.Condition(s.Condition).Text+") {", func() { f.steps(s.Then) }, "")
	if len(s.Else) == 1 {
		if next, ok := s.Else[0].(*ir.If); ok && next.Comment == "" && len(next.Options) == 0 {
			f.branch("} else if", next)
			return
		}
	}
	if s.Else != nil {
		f.Block("} else {", func() { f.steps(s.Else) }, "")
	}
	f.Line("}")
}

func (f *Func) loop(s *ir.ForEach) {
	if s.Options.Get("filter") != nil {
		f.Refuse("the JavaScript `filter` of this forEach has no equivalent; write it as `where`")
	}
	item, index := s.Item.Text, s.IndexName()
	indexed := f.locals.needs(f.Program, f.Sequence, index)
	names := []string{item}
	if indexed {
		names = []string{index, item}
	}
	targets := make([]Code, len(names))
	for i, name := range names {
		targets[i] = f.variable(name)
	}
	binding := targets[0].Text
	if indexed {
		binding = Array(targets...).Text
	}
	if f.locals.constant[item] {
		binding = "const " + binding
	}
	keyword, items := f.items(s, indexed)
	f.Block(keyword+" ("+binding+" of "+items.Text+") {", func() { f.steps(s.Body) }, "}")
}

// items gives what a loop goes over: the list itself if it is plainly short enough, else the support module's iterator.
func (f *Func) items(s *ir.ForEach, indexed bool) (keyword string, items Code) {
	items = f.Expr(s.List)
	list, ok := s.List.(*ir.List)
	if ok && s.Where == nil && s.Max == nil && len(list.Items) <= LoopLimit && f.holdsOneScalar(list) {
		if indexed {
			items = items.Method("entries")
		}
		return "for", items
	}
	var options []Entry
	if s.Where != nil {
		options = append(options, Entry{"where", f.filter(s)})
	}
	if s.Max != nil {
		options = append(options, Entry{"max", f.Expr(s.Max)})
	}
	args := []Code{items}
	if options != nil {
		args = append(args, Object(options...))
	}
	if indexed {
		return "for await", f.Support("eachEntry", args...)
	}
	return "for await", f.Support("each", args...)
}

func (f *Func) holdsOneScalar(list *ir.List) bool {
	item := f.TypeOf(list).Elem
	return item != nil && (item.Kind == schema.KindString || item.Kind == schema.KindNumber)
}

// filter spells `where` as a function, whose own parameters stand for the item and its index.
func (f *Func) filter(s *ir.ForEach) Code {
	f.shadowed = append(f.shadowed, s.Item.Text, s.IndexName())
	defer func() { f.shadowed = f.shadowed[:len(f.shadowed)-2] }()
	params := f.ident(s.Item.Text)
	if f.locals.read[s.IndexName()] {
		params += ", " + f.ident(s.IndexName())
	}
	return Arrow(params, f.Condition(s.Where))
}
