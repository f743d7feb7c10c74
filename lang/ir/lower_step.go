package ir

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

func (l *lowering) steps(stmts []*syntax.Statement) []Step {
	steps := slices.Grow([]Step(nil), len(stmts))
	for _, stmt := range stmts {
		steps = append(steps, l.step(stmt))
	}
	return steps
}

// blockIn lowers a statement's block, for which inLoop says whether `break` and `continue` may stand there.
func (l *lowering) blockIn(stmt *syntax.Statement, inLoop bool) []Step {
	outer := l.inLoop
	l.inLoop = inLoop
	steps := l.steps(stmt.Steps())
	l.inLoop = outer
	return steps
}

func (l *lowering) step(stmt *syntax.Statement) Step {
	l.noteHeader(stmt)
	info := StepInfo{Span: stmt.Span, Head: stmt.Header, Comment: commentText(stmt.Above)}
	if stmt.Line != nil {
		if step := l.wellFormed(stmt, info); step != nil {
			return step
		}
	}
	return l.bad(stmt, info)
}

// wellFormed lowers a statement that the grammar accepts. It returns nil for one that cannot run, after reporting why.
func (l *lowering) wellFormed(stmt *syntax.Statement, info StepInfo) Step {
	switch line := stmt.Line; {
	case line.Step != nil:
		return l.call(line.Step, info)
	case line.Expect != nil:
		condition := l.expr(line.Expect.Condition)
		info.Options = l.options(line.Expect.Options)
		return &Expect{info, condition}
	case line.Let != nil:
		return l.let(line.Let, info)
	case line.Run != nil:
		return l.run(line.Run, info)
	case line.NodeStep != nil:
		info.Options = l.options(line.NodeStep.Options)
		return &RunNode{info, &NodeJS{At{syntax.SpanOf(line.NodeStep.Code)}, l.parts(line.NodeStep.Code)}}
	case line.Teardown != nil:
		l.report(codeTeardownPlace, stmt.Keyword, "`teardown` must be last in a sequence or helper, not inside another block").
			Advice = "Move it out, and put the condition inside it."
		return nil
	case isDeclaration(stmt):
		l.report(codeLateDeclaration, stmt.Keyword, "`%s` is a declaration, so it must come first in a sequence or helper", stmt.Kind).
			Advice = "Move it up, to the start of the sequence."
		return nil
	}
	return l.control(stmt, info)
}

// bad keeps what a statement that cannot run binds and holds.
func (l *lowering) bad(stmt *syntax.Statement, info StepInfo) Step {
	step := &BadStep{StepInfo: info}
	if schema.LineKeyword(stmt.Kind).Kind == schema.Definition {
		return step
	}
	bind := func(name Name) {
		step.Binds = append(step.Binds, name)
		l.bound.add(name.Text)
	}
	for part := stmt; part != nil; part = part.Next {
		if part.Name != nil {
			switch name := l.name(*part.Name); part.Kind {
			case "forEach":
				bind(name)
				bind(Name{name.Text + "Index", name.Span})
			case "let", "param", "secret", "catch":
				bind(name)
			}
		}
		// It may have been meant as a loop, so a `break` in it is no further mistake.
		step.Body = append(step.Body, l.blockIn(part, true)...)
		if part.Next != nil && part.Next.Kind == "if" {
			step.Body = append(step.Body, l.step(part.Next))
			break
		}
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

func (l *lowering) call(step *syntax.Step, info StepInfo) *Call {
	name := l.dotted(step.Verb, step.Action)
	call := &Call{StepInfo: info, Name: name, Verb: l.verb(name.Text)}
	call.Args, call.Options = splitOptions(l.args(step.Args, func(place int) string {
		if call.Verb == nil || place >= len(call.Verb.Positional) {
			return ""
		}
		return call.Verb.Positional[place]
	}))
	return call
}

// dotted returns a verb, or a tool and its action if there is one.
func (l *lowering) dotted(verb syntax.Terminal, action *syntax.Terminal) Name {
	if action == nil {
		return l.name(verb)
	}
	return Name{verb.Value + "." + action.Value, syntax.SpanOf(verb, *action)}
}

func (l *lowering) run(line *syntax.Run, info StepInfo) *Run {
	run := &Run{StepInfo: info, Name: l.name(line.Name.Token)}
	run.Args, run.Options = splitOptions(l.options(line.Options))
	return run
}

func (l *lowering) let(line *syntax.Let, info StepInfo) Step {
	name := l.name(line.Name.Token)
	defer l.bound.add(name.Text)
	switch {
	case line.Parameters != nil:
		l.report(syntax.CodeMisplaced, name.Span, "the function `%s` must be defined outside any block", name.Text).
			Advice = "Move it to the top level of the file, and hand it what it needs as arguments."
		return nil
	case line.Run != nil:
		run := l.run(line.Run, info)
		run.SaveAs = name
		return run
	case line.Step != nil:
		call := l.call(line.Step, info)
		call.SaveAs = name
		return call
	}
	verb, parentheses := l.bareVerb(line.Value)
	switch {
	case verb.Text == "":
		value := l.expr(line.Value)
		info.Options = l.options(line.Options)
		return &Let{info, name, value}
	case parentheses != nil && len(parentheses.Args) > 0:
		l.callStyle(verb, parentheses)
		return nil
	}
	call := &Call{StepInfo: info, Name: verb, Verb: l.verb(verb.Text), SaveAs: name}
	call.Args, call.Options = splitOptions(l.options(line.Options))
	return call
}

// bareVerb returns the verb that an expression is, as `name` or `tool.action`, and the parentheses after it, if any.
// A built-in hides a verb, and so does a variable, unless empty parentheses say that the verb is meant.
func (l *lowering) bareVerb(e *syntax.Expression) (Name, *syntax.Call) {
	first := e.First
	if len(e.Rest) > 0 || first.Word == nil || first.Of != nil || len(first.Suffixes) > 1 {
		return Name{}, nil
	}
	name, call := l.name(*first.Word), first.Call
	if len(first.Suffixes) == 1 {
		if call != nil || first.Suffixes[0].Field == nil {
			return Name{}, nil
		}
		name, call = l.dotted(*first.Word, first.Suffixes[0].Field), first.Suffixes[0].Call
	}
	isBuiltin := call == nil && schema.Globals.Named(name.Text) != nil || call != nil && schema.Callable(name.Text, false) != nil
	isVariable := l.bound[first.Word.Value] && (call == nil || len(call.Args) > 0)
	if l.verb(name.Text) == nil || isBuiltin || isVariable || l.defined[name.Text] {
		return Name{}, nil
	}
	return name, call
}

func (l *lowering) callStyle(verb Name, call *syntax.Call) {
	d := l.report(syntax.CodeCallStyle, verb.Span,
		"`%s(…)` is written like a call: a step is a verb and its arguments, without parentheses", verb.Text)
	open, last := syntax.SpanOf(call.Tokens[0]), len(call.Tokens)-1
	if open.Start == verb.Span.End {
		rest := diag.Span{Start: syntax.SpanOf(call.Tokens[last-1]).End, End: syntax.SpanOf(call.Tokens[last]).End}
		if call.Tokens[last-1].Value == "," {
			rest.Start--
		}
		d.Fix = &diag.Fix{Title: "Remove the parentheses", Edits: []diag.Edit{{Span: open, Text: " "}, {Span: rest}}}
	}
}
