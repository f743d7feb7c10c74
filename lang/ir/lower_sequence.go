package ir

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

func (l *lowering) sequence(file *File, definition *syntax.Definition) *Sequence {
	seq := &Sequence{
		File: file, Span: definition.Span, Name: Name(definition.Name),
		Helper: definition.Kind == "helper", Comment: commentText(definition.Above),
	}
	l.noteHeader(definition)
	stmts := statementsOf(definition.Body)
	clear(l.bound)
	for _, stmt := range stmts {
		if param, ok := stmt.(*syntax.Param); ok {
			l.bound.add(param.Name.Text)
		}
	}
	seq.Steps = make([]Step, 0, len(stmts))
	body := sequenceBody{lowering: l, seq: seq}
	for _, stmt := range stmts {
		body.add(stmt)
	}
	if len(seq.Steps) == 0 {
		seq.Steps = nil
	}
	return seq
}

func statementsOf(block *syntax.Block) []syntax.Stmt {
	if block == nil {
		return nil
	}
	return block.Stmts
}

// sequenceBody sorts a block's statements into declarations, steps and the teardown.
type sequenceBody struct {
	*lowering
	seq *Sequence
	// single lists the keywords seen so far of those declarations that a block may have once.
	single []diag.Span
	// firstStep is the first step that is known to be one. A broken line may be a declaration.
	firstStep syntax.Stmt
	// teardown is set from a teardown block until a step is found after it.
	teardown *syntax.Teardown
}

func (b *sequenceBody) add(stmt syntax.Stmt) {
	base := stmt.Base()
	if teardown, ok := stmt.(*syntax.Teardown); ok {
		b.noteHeader(stmt)
		b.once(base)
		b.teardown = teardown
		b.seq.Teardown = append(slices.Grow(b.seq.Teardown, 1), b.steps(statementsOf(base.Body))...)
		return
	}
	if isDeclaration(stmt) {
		b.noteHeader(stmt)
		if b.firstStep != nil && !base.Broken {
			late := b.report(codeLateDeclaration, base.Keyword, "`%s` is a declaration, so it must come before the first step", b.src.Slice(base.Keyword))
			late.Advice = "Move it up, to the start of the block."
			late.Related = []diag.Related{{Source: b.src, Span: b.firstStep.Base().Header, Message: "the first step is here"}}
		}
		b.declare(stmt)
		return
	}
	step := b.step(stmt)
	b.seq.Steps = append(b.seq.Steps, step)
	if call, ok := step.(*Call); ok && call.Verb == nil {
		b.misspeltParam(call)
		return
	} else if base.Broken {
		return
	}
	if b.firstStep == nil {
		b.firstStep = stmt
	}
	if b.teardown != nil {
		early := b.report(codeTeardownPlace, b.teardown.Keyword, "`teardown` must be last in its block, but steps follow it")
		early.Advice = "Move it to the end. It runs last wherever a step fails."
		early.Related = []diag.Related{{Source: b.src, Span: base.Header, Message: "this step follows it"}}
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

func isDeclaration(stmt syntax.Stmt) bool {
	switch stmt := stmt.(type) {
	case *syntax.Property, *syntax.Tags, *syntax.Param:
		return true
	case *syntax.Use:
		return stmt.Kind != "run"
	}
	return false
}

// once reports a second declaration of the same kind.
func (b *sequenceBody) once(stmt *syntax.Statement) {
	word := b.src.Slice(stmt.Keyword)
	for _, first := range b.single {
		if b.src.Slice(first) != word {
			continue
		}
		if !stmt.Broken {
			second := b.report(codeRepeatedDeclaration, stmt.Keyword, "this is a second `%s`: a block has only one", word)
			second.Advice = "Merge the two, or remove one."
			second.Related = []diag.Related{{Source: b.src, Span: first, Message: "the first is here"}}
		}
		return
	}
	b.single = append(b.single, stmt.Keyword)
}

func (b *sequenceBody) declare(stmt syntax.Stmt) {
	switch stmt := stmt.(type) {
	case *syntax.Property:
		b.property(stmt)
	case *syntax.Tags:
		for _, name := range stmt.Names {
			b.seq.Tags = append(b.seq.Tags, Name(name))
		}
	case *syntax.Param:
		b.param(stmt)
	case *syntax.Use:
		b.use(stmt)
	}
}

func (b *sequenceBody) param(stmt *syntax.Param) {
	param := &Param{Span: stmt.Span, Name: Name(stmt.Name), Secret: stmt.Kind == "secret", Type: Name(stmt.Type)}
	switch {
	case stmt.Name.Span == diag.Span{}:
		return
	case stmt.Broken:
		param.Type, param.Default = Name{}, &BadExpr{At{stmt.Span}}
	default:
		// A default cannot mean the param itself, so `param title = title` reads the page.
		delete(b.bound, param.Name.Text)
		param.Default = b.expr(stmt.Default)
		b.bound.add(param.Name.Text)
	}
	b.seq.Params = append(b.seq.Params, param)
}

func (b *sequenceBody) use(stmt *syntax.Use) {
	switch {
	case stmt.Broken && (stmt.Kind == "given" || stmt.Name.Text == ""):
		b.seq.Steps = append(b.seq.Steps, &BadStep{StepInfo: StepInfo{Span: stmt.Span, Head: stmt.Header}})
	case stmt.Broken:
		b.seq.Browsers = append(b.seq.Browsers, &Browser{Span: stmt.Span, Name: Name(stmt.Name)})
	case stmt.Kind == "given":
		b.seq.Givens = append(b.seq.Givens, &Given{stmt.Span, Name(stmt.Name), b.args(stmt.Options.List, nil)})
	default:
		b.seq.Browsers = append(b.seq.Browsers, b.browser(stmt))
	}
}

// browser reads a browser's declaration. The arguments after `given:` that a browser does not have are the given sequence's.
func (b *sequenceBody) browser(stmt *syntax.Use) *Browser {
	browser := &Browser{Span: stmt.Span, Name: Name(stmt.Name)}
	for _, arg := range stmt.Options.List {
		switch {
		case arg.Name.Text == "given" && browser.Given == nil:
			name, ok := plainName(arg.Value)
			if !ok {
				b.report(codeBadDeclaration, arg.Value.Where(), "`given:` takes the name of a sequence or helper")
				continue
			}
			browser.Given = &Given{Span: arg.Name.Span.To(name.Span), Name: name}
		case browser.Given != nil && schema.BrowserOptions.Named(arg.Name.Text) == nil:
			browser.Given.Args = append(browser.Given.Args, b.arg(arg))
		default:
			browser.Args = append(browser.Args, b.arg(arg))
		}
	}
	return browser
}

// plainName reads a name that the grammar took for an expression.
func plainName(e syntax.Expr) (Name, bool) {
	switch e := e.(type) {
	case *syntax.Ident:
		return Name{e.Name, e.Span}, true
	case *syntax.String:
		return Name{e.Text, e.Span}, e.Parts == nil
	}
	return Name{}, false
}

func (b *sequenceBody) property(stmt *syntax.Property) {
	var value Expr = &BadExpr{At{stmt.Span}}
	if !stmt.Broken {
		value = b.expr(stmt.Value)
	}
	if stmt.Kind != "socket" {
		b.once(&stmt.Statement)
	}
	switch stmt.Kind {
	case "description":
		b.seq.Description = b.prose(stmt, value)
	case "outcome":
		b.seq.Outcome = b.prose(stmt, value)
	case "start":
		b.seq.Start = value
	case "socket":
		b.seq.Sockets = append(b.seq.Sockets, value)
	case "examples":
		b.seq.Examples = value
	case "meta":
		var ok bool
		if b.seq.Meta, ok = value.(*Object); !ok && !stmt.Broken {
			b.report(codeBadDeclaration, value.Where(), "`meta` takes an object, as in `meta {id: \"a1\"}`")
		}
	}
}

// prose returns the text of a description or an outcome.
func (b *sequenceBody) prose(stmt *syntax.Property, value Expr) string {
	text, ok := Text(value)
	if !ok && !stmt.Broken {
		b.report(codeBadDeclaration, value.Where(), "`%s` takes a plain string, without `{{…}}`", stmt.Kind).
			Advice = `It is documentation, and nothing in it is evaluated. Write \{\{ for the braces themselves.`
	}
	return text
}
