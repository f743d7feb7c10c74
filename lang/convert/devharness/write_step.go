package devharness

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// steps writes a block.
func (w *writer) steps(steps []ir.Step) *ir.List {
	outer := w.scope
	defer func() { w.scope = outer }()
	w.scope = nil
	list := &ir.List{}
	var previous ir.Expr
	for _, step := range steps {
		connection := w.spreadConnection(step)
		if connection == nil {
			list.Items, previous = append(list.Items, object(w.step(step, nil))), nil
			continue
		}
		on := step.(*ir.On)
		for i, inner := range on.Body {
			fields := w.step(inner, connection)
			if i == 0 && (on.Comment != "" || same(connection, previous)) {
				fields = with(fields, keyOn, literal(on.Comment))
			}
			list.Items = append(list.Items, object(fields))
		}
		previous = connection
	}
	return list
}

// spreadConnection returns the `connectionReason` for each step of an `on`, or nil if that would not say it all.
func (w *writer) spreadConnection(step ir.Step) ir.Expr {
	on, ok := step.(*ir.On)
	if !ok || len(on.Options) > 0 || len(on.Body) == 0 {
		return nil
	}
	return w.connection(on.Page)
}

func (w *writer) connection(page ir.Expr) ir.Expr {
	name := w.spell(page)
	if page != nil && name != "" && same(spliced(w.reader().tokens(name, diag.Span{}), diag.Span{}), page) {
		return literal(name)
	}
	return nil
}

func (w *writer) step(step ir.Step, connection ir.Expr) ir.Args {
	meta := step.Info().Options.Get("meta")
	fields := w.respelled(w.canonical(step, connection, textOf(fieldsOf(meta), "tool")), meta, stepKeys, func(fields ir.Args) bool {
		r := w.reader()
		back, page := r.step(object(fields))
		return !diag.HasErrors(r.found) && same(back, step) && same(w.connection(page), connection)
	})
	w.scope = w.scope.after(step)
	return fields
}

// canonical writes a step without its `meta`. If the wanted tool is one of seq's own, it tries none of devharness's.
func (w *writer) canonical(step ir.Step, connection ir.Expr, wanted string) ir.Args {
	if call, ok := step.(*ir.Call); ok && call.Verb != nil {
		fields, gap := w.call(call, connection)
		if gap != "" {
			w.gapf(call.Head, "%s", gap)
		}
		back, _ := w.reader().step(object(fields))
		if again, ok := back.(*ir.Call); !ok || again.Verb != call.Verb {
			fields = withText(fields, keyVerb, call.Verb.Name)
		}
		return fields
	}
	if !strings.HasPrefix(wanted, "seq.") {
		if fields := w.portable(step, connection); fields != nil {
			return fields
		}
	}
	tool, params := w.extension(step)
	return assemble(tool, append(params, w.options(step.Info())...), step.Info(), connection)
}

// portable writes a statement as a step that devharness runs with the same meaning, or returns nil.
func (w *writer) portable(step ir.Step, connection ir.Expr) ir.Args {
	info := step.Info()
	switch s := step.(type) {
	case *ir.Let:
		return w.asCall(s, &ir.Call{Args: ir.Args{named("expression", s.Value)}, SaveAs: s.Name}, actionEval, "", connection)
	case *ir.Expect:
		return w.asCall(s, &ir.Call{Args: assertArgs(s.Condition)}, actionAssert, "expect", connection)
	case *ir.WaitUntil:
		return w.asCall(s, &ir.Call{Args: waitArgs(s.Condition)}, actionWait, "", connection)
	case *ir.If:
		if condition := w.condition(s.Condition); condition != nil && s.Else == nil && len(w.options(info)) == 0 {
			if name := w.callee(s.Then); name != "" {
				return assemble("conditional", withText(with(nil, "if", condition), "then", name), info, connection)
			}
		}
	case *ir.ForEach:
		items, options := w.items(s.List), w.options(info)
		limits := with(with(nil, "where", options.Get("filter")), "maxItems", w.value(s.Max))
		if items != nil && w.foreign == nil && s.Where == nil && len(without(options, "filter")) == 0 {
			if name := w.callee(s.Body); name != "" {
				params := ir.Args{named("in", items), named("as", literal(s.Item.Text)), named("do", literal(name))}
				return assemble("forEach", append(params, limits...), info, connection)
			}
		}
	}
	return nil
}

// callee returns the name of a sequence that does what a block does, which it generates if need be.
// It returns "" if the block is better left where it is.
func (w *writer) callee(block []ir.Step) string {
	if run := soleRun(block); run != nil {
		return w.names.called(w.sequence, run.Name.Text)
	}
	// Params belong to their call, definitions to their file, and paths to their file's folder.
	if len(w.sequence.Params) > 0 || len(w.definitions) > 0 || w.sequence.Returns() || namesFiles(block) || jumps(block) {
		return ""
	}
	name := w.names.block(w.sequence)
	commands := w.steps(block)
	w.blocks = append(w.blocks, object(ir.Args{
		named("id", literal(generatedID(name))), named("name", literal(name)), named(keyKind, literal(kindBlock)), named("commands", commands),
	}))
	return name
}

// jumps reports whether a block holds a step that may leave it early.
func jumps(block []ir.Step) bool {
	for step := range ir.AllSteps(block) {
		switch step.(type) {
		case *ir.Break, *ir.Continue, *ir.Return:
			return true
		}
	}
	return false
}

// namesFiles reports whether a block depends on the folder of its file.
func namesFiles(block []ir.Step) bool {
	usesFolder := func(e ir.Expr) bool {
		call, isCall := e.(*ir.Apply)
		_, isNode := e.(*ir.NodeJS)
		return isNode || isCall && call.Name.Text == "readFile"
	}
	for step := range ir.AllSteps(block) {
		if slices.ContainsFunc(ir.Exprs(step), func(e ir.Expr) bool { return ir.Contains(e, usesFolder) }) {
			return true
		}
		if call, ok := step.(*ir.Call); ok && call.Verb != nil {
			takesFile := func(param schema.Param) bool { return param.Use == schema.InputFile }
			if call.Verb.Name == "exec" || slices.ContainsFunc(call.Verb.Action.Params, takesFile) {
				return true
			}
		}
	}
	return false
}

// extension writes a statement as a step of seq's own.
func (w *writer) extension(step ir.Step) (tool string, params ir.Args) {
	head := step.Info().Head
	switch s := step.(type) {
	case *ir.Let:
		w.gapf(head, "devharness has no `let` of this value; it captures a request, or JavaScript without holes")
		return toolLet, ir.Args{named("name", literal(s.Name.Text)), named("value", source(s.Value))}
	case *ir.Expect:
		w.gapf(head, "devharness has no `assert` that means what this `expect` does")
		return toolExpect, ir.Args{named("condition", source(s.Condition))}
	case *ir.WaitUntil:
		w.gapf(head, "devharness has no `wait` that means what this `wait until` does")
		params = ir.Args{named("condition", source(s.Condition))}
		if len(s.Body) > 0 {
			params = with(params, "do", w.steps(s.Body))
		}
		return toolWaitUntil, params
	case *ir.Run:
		w.gapf(head, "devharness has no `run`; it calls a sequence only as the whole block of an `if` or a `forEach`, and without arguments")
		return toolRun, withText(w.invocation(s.Name, s.Args), "saveAs", s.SaveAs.Text)
	case *ir.If:
		w.gapf(head, "devharness has no such `if`; its own has no `else`, and tests one selector, URL, cookie or storage entry")
		params = ir.Args{named("condition", source(s.Condition)), named("then", w.steps(s.Then))}
		if s.Else != nil {
			params = with(params, "else", w.steps(s.Else))
		}
		return toolIf, params
	case *ir.ForEach:
		w.gapf(head, "devharness has no such `forEach`; "+
			"its own has no `where`, and goes through a variable, a literal list or `all` of a selector")
		params = ir.Args{named("in", source(s.List)), named("as", literal(s.Item.Text))}
		return toolForEach, with(with(with(params, "where", source(s.Where)), "max", w.value(s.Max)), "do", w.steps(s.Body))
	case *ir.On:
		w.gapf(head, "devharness has no such `on`; each of its steps names one connection, and no more")
		return toolOn, ir.Args{named("name", w.value(s.Page)), named("do", w.steps(s.Body))}
	}
	tool, params = w.unmatched(step)
	if tool == "" {
		w.refusef(head, "this step has a mistake, and cannot be converted")
	}
	w.gapf(head, "devharness has no `%s`", strings.TrimPrefix(tool, "seq."))
	return tool, params
}

// unmatched writes a statement of which devharness has nothing at all. The tool is empty for a step with a mistake.
func (w *writer) unmatched(step ir.Step) (tool string, params ir.Args) {
	switch s := step.(type) {
	case *ir.Return:
		return toolReturn, with(nil, "value", source(s.Value))
	case *ir.RunNode:
		return toolNode, with(nil, "code", source(s.Code))
	case *ir.While:
		return toolWhile, with(with(with(nil, "condition", source(s.Condition)), "max", w.value(s.Max)), "do", w.steps(s.Body))
	case *ir.Break:
		return toolBreak, nil
	case *ir.Continue:
		return toolContinue, nil
	case *ir.Try:
		return toolTry, with(withText(with(nil, "do", w.steps(s.Body)), "as", s.Error.Text), "catch", w.steps(s.Catch))
	}
	return "", nil
}

func (w *writer) invocation(name ir.Name, args ir.Args) ir.Args {
	params := ir.Args{named("name", literal(w.names.called(w.sequence, name.Text)))}
	if len(args) > 0 {
		params = with(params, "with", object(w.values(args)))
	}
	return params
}

// options writes those of a step's options that go among its parameters.
func (w *writer) options(info *ir.StepInfo) ir.Args {
	options := without(info.Options, "meta")
	if delayOf(info) != nil {
		options = without(options, "after")
	}
	return w.values(options)
}

func delayOf(info *ir.StepInfo) ir.Expr {
	if ms, ok := ir.Number(info.Options.Get("after")); ok && ms >= 0 {
		return literal(ms)
	}
	return nil
}

func assemble(tool string, params ir.Args, info *ir.StepInfo, connection ir.Expr) ir.Args {
	fields := ir.Args{named("tool", literal(tool)), named("params", object(with(slices.Clip(params), "connectionReason", connection)))}
	return with(withText(fields, "comment", info.Comment), "delay", delayOf(info))
}
