package ir

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/syntax"
)

// definition lowers a `let` outside any block. It returns nil if not even its name could be read.
func (l *lowering) definition(file *File, stmt *syntax.Statement) *Definition {
	if stmt.Name == nil {
		return nil
	}
	l.noteHeader(stmt)
	definition := &Definition{
		File: file, Span: stmt.Span, Name: l.name(*stmt.Name), Comment: commentText(stmt.Above), Value: &BadExpr{At{stmt.Span}},
	}
	if stmt.Line == nil {
		return definition
	}
	line := stmt.Line.Let
	clear(l.bound)
	if line.Parameters != nil {
		definition.Function = true
		for _, param := range line.Parameters.Names {
			definition.Params = append(definition.Params, l.name(param.Token))
			l.bound.add(l.tree.Text(param.Token))
		}
	}
	if line.Value == nil || len(line.Options) > 0 {
		l.report(syntax.CodeMisplaced, stmt.Keyword, "a `let` outside any block defines one expression, and cannot run a step").
			Advice = "Put the step in a helper that returns its result, and write `let x = run NAME` where it is needed."
		return definition
	}
	definition.Value = l.expr(line.Value)
	return definition
}

func (l *lowering) sequence(file *File, stmt *syntax.Statement) *Sequence {
	seq := &Sequence{File: file, Span: stmt.Span, Helper: stmt.Kind == "helper", Comment: commentText(stmt.Above)}
	if stmt.Name != nil {
		seq.Name = l.name(*stmt.Name)
	}
	l.noteHeader(stmt)
	clear(l.bound)
	for _, inner := range stmt.Steps() {
		if (inner.Kind == "param" || inner.Kind == "secret") && inner.Name != nil {
			l.bound.add(l.tree.Text(*inner.Name))
		}
	}
	body := sequenceBody{lowering: l, seq: seq}
	for _, inner := range stmt.Steps() {
		body.add(inner)
	}
	return seq
}

// sequenceBody sorts a block's statements into declarations, steps and the teardown.
type sequenceBody struct {
	*lowering
	seq *Sequence
	// single lists the statements seen so far of those kinds that a block may have once.
	single []*syntax.Statement
	// firstStep is the first step that is known to be one. A broken line may be a declaration.
	firstStep *syntax.Statement
	// teardown is set from a teardown block until a step is found after it.
	teardown *syntax.Statement
}

func (b *sequenceBody) add(stmt *syntax.Statement) {
	switch {
	case stmt.Kind == "teardown":
		b.addTeardown(stmt)
	case isDeclaration(stmt):
		b.noteHeader(stmt)
		if b.firstStep != nil && stmt.Line != nil {
			late := b.report(codeLateDeclaration, stmt.Keyword, "`%s` is a declaration, so it must come before the first step", stmt.Kind)
			late.Advice = "Move it up, to the start of the block."
			late.Related = []diag.Related{{Source: b.src, Span: b.firstStep.Header, Message: "the first step is here"}}
		}
		b.declare(stmt)
	default:
		b.addStep(stmt)
	}
}

func (b *sequenceBody) addTeardown(stmt *syntax.Statement) {
	b.noteHeader(stmt)
	b.once(stmt)
	if stmt.Line != nil {
		if required := b.onlyOption(stmt, stmt.Line.Teardown.Options, "required"); required != nil {
			b.seq.TeardownRequired = literalOf[bool](b, required, "`required:` takes true or false")
		}
	}
	b.teardown, b.inTeardown = stmt, true
	b.seq.Teardown = append(slices.Grow(b.seq.Teardown, 1), b.steps(stmt.Steps())...)
	b.inTeardown = false
}

func (b *sequenceBody) addStep(stmt *syntax.Statement) {
	step := b.step(stmt)
	b.seq.Steps = append(b.seq.Steps, step)
	if call, ok := step.(*Call); ok && call.Verb == nil {
		b.misspeltParam(call)
		return
	}
	if stmt.Line == nil {
		return
	}
	if b.firstStep == nil {
		b.firstStep = stmt
	}
	if b.teardown != nil {
		early := b.report(codeTeardownPlace, b.teardown.Keyword, "`teardown` must be last in its block, but steps follow it")
		early.Advice = "Move it to the end. It runs last wherever a step fails."
		early.Related = []diag.Related{{Source: b.src, Span: stmt.Header, Message: "this step follows it"}}
		b.teardown = nil
	}
}

// misspeltParam declares the x of `parm x`, so that the callers and rows which give it are not blamed too.
func (b *sequenceBody) misspeltParam(call *Call) {
	if len(call.Args) != 1 || diag.Nearest(call.Name.Text, []string{"param", "secret"}) == "" {
		return
	}
	name := call.Args[0].Name
	if v, ok := call.Args[0].Value.(*Var); ok && name.Text == "" {
		name = Name{v.Name, v.Span}
	}
	if name.Text != "" && !b.bound[name.Text] {
		b.bound.add(name.Text)
		b.seq.Params = append(b.seq.Params, &Param{Span: call.Span, Name: name, Default: &BadExpr{At{call.Span}}})
	}
}
