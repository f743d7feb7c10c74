package ir

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

func (l *lowering) steps(stmts []syntax.Stmt) []Step {
	if len(stmts) == 0 {
		return nil
	}
	steps := make([]Step, len(stmts))
	for i, stmt := range stmts {
		steps[i] = l.step(stmt)
	}
	return steps
}

func (l *lowering) block(block *syntax.Block) []Step { return l.steps(statementsOf(block)) }

func (l *lowering) step(stmt syntax.Stmt) Step {
	l.noteHeader(stmt)
	base := stmt.Base()
	info := StepInfo{Span: base.Span, Head: base.Header, Comment: commentText(base.Above)}
	if base.Broken {
		return l.bad(stmt, info)
	}
	var step Step
	switch stmt := stmt.(type) {
	case *syntax.Step:
		step = l.call(stmt, info)
	case *syntax.Let:
		step = l.let(stmt, info)
	case *syntax.Capture:
		step = l.capture(stmt, info)
	case *syntax.If:
		step = l.branch(stmt, info)
	case *syntax.ForEach:
		step = l.loop(stmt, info)
	case *syntax.On:
		step = l.on(stmt, info)
	case *syntax.WaitUntil:
		condition := l.expr(stmt.Cond)
		info.Options = l.args(stmt.Options.List, nil)
		step = &WaitUntil{info, condition, l.block(stmt.Body)}
	default:
		step = l.runOrMisplaced(stmt, info)
	}
	if step == nil {
		return l.bad(stmt, info)
	}
	return step
}

func (l *lowering) runOrMisplaced(stmt syntax.Stmt, info StepInfo) Step {
	keyword := stmt.Base().Keyword
	if use, ok := stmt.(*syntax.Use); ok && use.Kind == "run" {
		run := &Run{StepInfo: info, Name: Name(use.Name)}
		run.Args, run.Options = splitOptions(l.args(use.Options.List, nil))
		return run
	}
	if isDeclaration(stmt) {
		l.report(codeLateDeclaration, keyword, "`%s` is a declaration, so it must come first in a sequence or helper", l.src.Slice(keyword)).
			Advice = "Move it up, to the start of the sequence."
	} else {
		l.report(codeTeardownPlace, keyword, "`teardown` must be last in a sequence or helper, not inside another block").
			Advice = "Move it out, and put the condition inside it."
	}
	return nil
}

// bad keeps what a statement that cannot run binds and holds.
func (l *lowering) bad(stmt syntax.Stmt, info StepInfo) Step {
	step := &BadStep{StepInfo: info}
	bind := func(name syntax.Name) {
		if name.Span != (diag.Span{}) {
			step.Binds = append(step.Binds, Name(name))
			l.bound.add(name.Text)
		}
	}
	switch stmt := stmt.(type) {
	case *syntax.Let:
		bind(stmt.Name)
	case *syntax.Capture:
		bind(stmt.Name)
	case *syntax.Param:
		bind(stmt.Name)
	case *syntax.ForEach:
		bind(stmt.Name)
		bind(syntax.Name{Text: stmt.Name.Text + "Index", Span: stmt.Name.Span})
	case *syntax.Definition:
		return step
	}
	step.Body = l.block(stmt.Base().Body)
	if branch, ok := stmt.(*syntax.If); ok {
		step.Body = append(step.Body, l.otherwise(branch)...)
	}
	return step
}

// splitOptions parts a step's own arguments from the options that any step takes.
func splitOptions(all Args) (args, options Args) {
	isOption := func(arg Arg) bool { return !arg.Positional && schema.StepOptions.Named(arg.Name.Text) != nil }
	if !slices.ContainsFunc(all, isOption) {
		return all, nil
	}
	for _, arg := range all {
		if isOption(arg) {
			options = append(options, arg)
		} else {
			args = append(args, arg)
		}
	}
	return args, options
}

func (l *lowering) call(stmt *syntax.Step, info StepInfo) Step {
	if stmt.Verb.Text == "expect" {
		return l.expect(stmt, info)
	}
	return l.invoke(Name(stmt.Verb), stmt.Args.List, info)
}

func (l *lowering) invoke(name Name, args []syntax.Arg, info StepInfo) *Call {
	call := &Call{StepInfo: info, Name: name, Verb: l.verb(name.Text)}
	call.Args, call.Options = splitOptions(l.args(args, func(place int) string {
		if call.Verb == nil || place >= len(call.Verb.Positional) {
			return ""
		}
		return call.Verb.Positional[place]
	}))
	return call
}

func (l *lowering) expect(stmt *syntax.Step, info StepInfo) Step {
	args := stmt.Args.List
	if len(args) == 0 || args[0].Named {
		l.report(syntax.CodeMissingValue, stmt.Verb.Span, "a condition is due after `expect`")
		return nil
	}
	if len(args) > 1 && !args[1].Named {
		l.report(syntax.CodeUnexpected, args[1].Value.Where(), "`expect` takes one condition, and then only named arguments such as `message:` and `timeout:`").
			Advice = "Compare with an operator, as in `a == b`, and join conditions with `and`."
		return nil
	}
	condition := l.expr(args[0].Value)
	info.Options = l.args(args[1:], nil)
	return &Expect{info, condition}
}

func (l *lowering) let(stmt *syntax.Let, info StepInfo) Step {
	defer l.bound.add(stmt.Name.Text)
	name, args, called := verbShape(stmt.Value)
	if root := rootName(name.Text); l.verb(name.Text) == nil || hidesVerb(name.Text, called) || l.bound[root] && (!called || len(args) > 0) {
		value := l.expr(stmt.Value)
		info.Options = l.args(stmt.Options.List, nil)
		return &Let{info, Name(stmt.Name), value}
	}
	if len(args) > 0 {
		whole := stmt.Value.Where()
		d := l.report(syntax.CodeCallStyle, name.Span, "`%s(…)` is written like a call: a step is a verb and its arguments, without parentheses", name.Text)
		if last := args[len(args)-1].Value.Where(); l.src.Slice(diag.Span{Start: name.Span.End, End: name.Span.End + 1}) == "(" {
			d.Fix = &diag.Fix{Title: "Remove the parentheses", Edits: []diag.Edit{
				{Span: diag.Span{Start: name.Span.End, End: name.Span.End + 1}, Text: " "}, {Span: diag.Span{Start: last.End, End: whole.End}},
			}}
		}
		return nil
	}
	call := l.invoke(name, stmt.Options.List, info)
	call.SaveAs = Name(stmt.Name)
	return call
}

// verbShape reads `name`, `tool.action` and either with parentheses. For any other expression the name is empty.
func verbShape(e syntax.Expr) (name Name, args []syntax.Arg, called bool) {
	dotted := func(x syntax.Expr, last syntax.Word) Name {
		if x == nil {
			return Name(last)
		}
		if tool, ok := x.(*syntax.Ident); ok {
			return Name{tool.Name + "." + last.Text, tool.Span.To(last.Span)}
		}
		return Name{}
	}
	switch e := e.(type) {
	case *syntax.Ident:
		return Name{e.Name, e.Span}, nil, false
	case *syntax.Field:
		return dotted(e.X, e.Name), nil, false
	case *syntax.Call:
		return dotted(e.X, e.Name), e.Args, true
	}
	return Name{}, nil, false
}

// hidesVerb reports whether name, or name(…) if called, is a built-in.
func hidesVerb(name string, called bool) bool {
	if called {
		return schema.Callable(name, false) != nil
	}
	return schema.Globals.Named(name) != nil
}

func (l *lowering) capture(stmt *syntax.Capture, info StepInfo) Step {
	step, ok := stmt.Step.(*syntax.Step)
	if !ok || step.Verb.Text == "expect" {
		keyword := stmt.Step.Base().Keyword
		d := l.report(codeNotAValue, keyword, "`%s` gives no result to keep in `%s`", l.src.Slice(keyword), stmt.Name.Text)
		d.Advice = "Remove the `let`. What a helper captures with `let` is there after `run`, and a condition can be kept as it is: let ok = a == b."
		return nil
	}
	call := l.invoke(Name(step.Verb), step.Args.List, info)
	call.SaveAs = Name(stmt.Name)
	l.bound.add(stmt.Name.Text)
	return call
}

func (l *lowering) branch(stmt *syntax.If, info StepInfo) Step {
	condition := l.expr(stmt.Cond)
	info.Options = l.args(stmt.Options.List, nil)
	then := l.block(stmt.Body)
	return &If{info, condition, then, l.otherwise(stmt)}
}

func (l *lowering) otherwise(stmt *syntax.If) []Step {
	switch {
	case stmt.ElseIf != nil:
		return []Step{l.step(stmt.ElseIf)}
	case stmt.Else != nil:
		return append([]Step{}, l.block(stmt.Else)...)
	}
	return nil
}

func (l *lowering) loop(stmt *syntax.ForEach, info StepInfo) Step {
	loop := &ForEach{StepInfo: info, Item: Name(stmt.Name), List: l.expr(stmt.List)}
	l.bound.add(loop.Item.Text, loop.IndexName())
	loop.Where, loop.Max = l.expr(stmt.Where), l.expr(stmt.Max)
	loop.Options = l.args(stmt.Options.List, nil)
	loop.Body = l.block(stmt.Body)
	return loop
}

func (l *lowering) on(stmt *syntax.On, info StepInfo) Step {
	on := &On{StepInfo: info}
	switch page := stmt.Page.(type) {
	case *syntax.Ident:
		on.Page = &Literal{At: At{page.Span}, Value: page.Name}
	case *syntax.String:
		on.Page = l.expr(page)
	default:
		l.report(syntax.CodeBadName, page.Where(), "`on` takes the name of a browser or a tab, bare or in quotes").
			Advice = `A computed name is a string with a hole: on "{{name}}" { … }.`
		return nil
	}
	on.Options = l.args(stmt.Options.List, nil)
	on.Body = l.block(stmt.Body)
	return on
}
