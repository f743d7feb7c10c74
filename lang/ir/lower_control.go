package ir

import "seq/lang/syntax"

// control lowers a statement that has a block, or that leaves one. It returns nil for one that cannot run.
func (l *lowering) control(stmt *syntax.Statement, info StepInfo) Step {
	switch line := stmt.Line; {
	case line.If != nil:
		condition := l.expr(line.If.Condition)
		info.Options = l.options(line.If.Options)
		then := l.steps(stmt.Steps())
		return &If{info, condition, then, l.otherwise(stmt.Next)}
	case line.WaitUntil != nil:
		condition := l.expr(line.WaitUntil.Condition)
		info.Options = l.options(line.WaitUntil.Options)
		return &WaitUntil{info, condition, l.blockIn(stmt, false)}
	case line.While != nil:
		condition, most := l.expr(line.While.Condition), l.expr(line.While.Max)
		info.Options = l.options(line.While.Options)
		return &While{info, condition, most, l.blockIn(stmt, true)}
	case line.ForEach != nil:
		return l.forEach(stmt, info)
	case line.On != nil:
		return l.on(stmt, info)
	case line.Try != nil:
		return l.try(stmt, info)
	case line.Jump != nil:
		return l.jump(stmt, info)
	case line.Return != nil:
		return l.leave(stmt, info)
	}
	return nil
}

// otherwise lowers what follows the block of an `if`. The result is nil only if nothing does.
func (l *lowering) otherwise(next *syntax.Statement) []Step {
	switch {
	case next == nil:
		return nil
	case next.Kind == "if":
		return []Step{l.step(next)}
	}
	return append([]Step{}, l.steps(next.Steps())...)
}

func (l *lowering) forEach(stmt *syntax.Statement, info StepInfo) Step {
	line := stmt.Line.ForEach
	loop := &ForEach{StepInfo: info, Item: l.name(line.Item.Token), List: l.expr(line.List)}
	l.bound.add(loop.Item.Text, loop.IndexName())
	loop.Where, loop.Max = l.expr(line.Where), l.expr(line.Max)
	loop.Options = l.options(line.Options)
	loop.Body = l.blockIn(stmt, true)
	return loop
}

func (l *lowering) on(stmt *syntax.Statement, info StepInfo) Step {
	line, on := stmt.Line.On, &On{StepInfo: info}
	switch token := soleToken(line.Page); token.Type {
	case syntax.TypeWord:
		on.Page = &Literal{At: At{syntax.SpanOf(token)}, Value: token.Value}
	case syntax.TypeString, syntax.TypeTemplate:
		on.Page = l.literal(token)
	default:
		l.report(syntax.CodeBadName, l.expr(line.Page).Where(), "`on` takes the name of a browser or a tab, bare or in quotes").
			Advice = `A computed name is a string with a hole: on "{{name}}" { … }.`
		return nil
	}
	on.Options = l.options(line.Options)
	on.Body = l.steps(stmt.Steps())
	return on
}

func (l *lowering) try(stmt *syntax.Statement, info StepInfo) Step {
	info.Options = l.options(stmt.Line.Try.Options)
	try := &Try{StepInfo: info, Body: l.steps(stmt.Steps())}
	if name := stmt.Next.Line.Catch.Error; name != nil {
		try.Error = l.name(name.Token)
		l.bound.add(try.Error.Text)
	}
	try.Catch = l.steps(stmt.Next.Steps())
	return try
}

func (l *lowering) jump(stmt *syntax.Statement, info StepInfo) Step {
	if !l.inLoop {
		l.report(syntax.CodeMisplaced, stmt.Keyword, "`%s` stands in no `forEach` or `while`", stmt.Kind).
			Advice = "It cannot leave a helper, or the block of a `wait until`. To end a helper early, write `return`."
		return nil
	}
	info.Options = l.options(stmt.Line.Jump.Options)
	if stmt.Kind == "break" {
		return &Break{info}
	}
	return &Continue{info}
}

func (l *lowering) leave(stmt *syntax.Statement, info StepInfo) Step {
	if l.inTeardown {
		l.report(syntax.CodeMisplaced, stmt.Keyword, "`return` cannot stand in a teardown, which runs after the result was given").
			Advice = "Put the steps that may be left out in an `if`."
		return nil
	}
	value := l.expr(stmt.Line.Return.Value)
	info.Options = l.options(stmt.Line.Return.Options)
	return &Return{info, value}
}
