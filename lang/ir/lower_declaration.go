package ir

import (
	"math"
	"time"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

func isDeclaration(stmt *syntax.Statement) bool {
	return schema.LineKeyword(stmt.Kind).Kind == schema.Declaration
}

func (b *sequenceBody) declare(stmt *syntax.Statement) {
	switch stmt.Kind {
	case "tags":
		if stmt.Line != nil {
			for _, name := range stmt.Line.Tags.Names {
				b.seq.Tags = append(b.seq.Tags, b.name(name.Token))
			}
		}
	case "param", "secret":
		b.param(stmt)
	case "given", "browser":
		b.setup(stmt)
	case "start":
		b.once(stmt)
		b.seq.Start = &BadExpr{At{stmt.Span}}
		if stmt.Line != nil {
			b.seq.Start = b.expr(stmt.Line.Start.URL)
			b.seq.StartStatus = b.onlyOption(stmt, stmt.Line.Start.Options, "status")
		}
	default:
		b.property(stmt)
	}
}

// once reports a second declaration of the same kind.
func (b *sequenceBody) once(stmt *syntax.Statement) {
	for _, first := range b.single {
		if first.Kind != stmt.Kind {
			continue
		}
		if stmt.Line != nil {
			second := b.report(codeRepeatedDeclaration, stmt.Keyword, "this is a second `%s`: a block has only one", stmt.Kind)
			second.Advice = "Merge the two, or remove one."
			second.Related = []diag.Related{{Source: b.src, Span: first.Keyword, Message: "the first is here"}}
		}
		return
	}
	b.single = append(b.single, stmt)
}

// onlyOption returns the value of the one option that a keyword takes, or nil, and reports any other.
func (b *sequenceBody) onlyOption(stmt *syntax.Statement, options []*syntax.Option, name string) (value Expr) {
	for _, option := range b.options(options) {
		switch {
		case option.Name.Text != name:
			b.report(codeBadDeclaration, option.Name.Span, "`%s` takes no `%s:`, only `%s:`", stmt.Kind, option.Name.Text, name)
		case value != nil:
			b.report(codeBadDeclaration, option.Name.Span, "`%s:` is given twice", name)
		default:
			value = option.Value
		}
	}
	return value
}

// literalOf returns a value that must be written out. For any other it reports the message, and returns zero.
func literalOf[T any](b *sequenceBody, e Expr, message string) (value T) {
	if literal, ok := e.(*Literal); ok {
		if written, ok := literal.Value.(T); ok {
			return written
		}
	}
	b.malformed(e, message)
	return value
}

func (b *sequenceBody) malformed(e Expr, message string) {
	if _, reported := e.(*BadExpr); !reported {
		b.report(codeBadDeclaration, e.Where(), "%s", message)
	}
}

func (b *sequenceBody) param(stmt *syntax.Statement) {
	if stmt.Name == nil {
		return
	}
	param := &Param{Span: stmt.Span, Name: b.name(*stmt.Name), Secret: stmt.Kind == "secret", Default: &BadExpr{At{stmt.Span}}}
	b.seq.Params = append(b.seq.Params, param)
	if stmt.Line == nil {
		return
	}
	if kind := stmt.Line.Param.Type; kind != nil {
		param.Type = b.name(*kind)
	}
	// A default cannot mean the param itself, so `param title = title` reads the page.
	delete(b.bound, param.Name.Text)
	param.Default = b.expr(stmt.Line.Param.Default)
	b.bound.add(param.Name.Text)
}

func (b *sequenceBody) setup(stmt *syntax.Statement) {
	switch {
	case stmt.Line == nil && (stmt.Kind == "given" || stmt.Name == nil):
		b.seq.Steps = append(b.seq.Steps, &BadStep{StepInfo: StepInfo{Span: stmt.Span, Head: stmt.Header}})
	case stmt.Line == nil:
		b.seq.Browsers = append(b.seq.Browsers, &Browser{Span: stmt.Span, Name: b.name(*stmt.Name)})
	case stmt.Kind == "given":
		b.seq.Givens = append(b.seq.Givens, &Given{stmt.Span, b.name(*stmt.Name), b.options(stmt.Line.Setup.Options)})
	default:
		b.seq.Browsers = append(b.seq.Browsers, b.browser(stmt))
	}
}

// browser reads a browser's declaration. The arguments after `given:` that a browser does not have are the given sequence's.
func (b *sequenceBody) browser(stmt *syntax.Statement) *Browser {
	browser := &Browser{Span: stmt.Span, Name: b.name(*stmt.Name)}
	for _, option := range stmt.Line.Setup.Options {
		switch arg := b.option(option); {
		case arg.Name.Text == "given" && browser.Given == nil:
			name, ok := b.plainName(option.Value)
			if !ok {
				b.malformed(arg.Value, "`given:` takes the name of a sequence or helper")
				continue
			}
			browser.Given = &Given{Span: arg.Name.Span.To(name.Span), Name: name}
		case browser.Given != nil && schema.BrowserOptions.Named(arg.Name.Text) == nil:
			browser.Given.Args = append(browser.Given.Args, arg)
		default:
			browser.Args = append(browser.Args, arg)
		}
	}
	return browser
}

func (b *sequenceBody) property(stmt *syntax.Statement) {
	var value Expr = &BadExpr{At{stmt.Span}}
	if stmt.Line != nil {
		value = b.expr(stmt.Line.Property.Value)
	}
	if stmt.Kind != "socket" && stmt.Kind != "lock" {
		b.once(stmt)
	}
	switch stmt.Kind {
	case "description":
		b.seq.Description = b.prose(stmt, value)
	case "outcome":
		b.seq.Outcome = b.prose(stmt, value)
	case "socket":
		b.seq.Sockets = append(b.seq.Sockets, value)
	case "examples":
		b.seq.Examples = value
	case "meta":
		object, ok := value.(*Object)
		if !ok {
			b.malformed(value, "`meta` takes an object, as in `meta {id: \"a1\"}`")
		}
		b.seq.Meta = object
	default:
		b.runSetting(stmt, value)
	}
}

// prose returns the text of a description or an outcome.
func (b *sequenceBody) prose(stmt *syntax.Statement, value Expr) string {
	text, ok := Text(value)
	if !ok && stmt.Line != nil {
		b.report(codeBadDeclaration, value.Where(), "`%s` takes a plain string, without `{{…}}`", stmt.Kind).
			Advice = `It is documentation, and nothing in it is evaluated. Write \{\{ for the braces themselves.`
	}
	return text
}

// The most that `timeout` and `retries` may say.
const (
	MaxTimeout = 1000 * time.Hour
	MaxRetries = 100
)

// runSetting reads a declaration that tells a suite how to run the sequence. The suite needs it before any step runs, so it is a literal.
func (b *sequenceBody) runSetting(stmt *syntax.Statement, value Expr) {
	if b.seq.Helper && stmt.Kind != "lock" && stmt.Line != nil {
		b.report(codeBadDeclaration, stmt.Keyword, "a helper has no `%s`: it is part of its caller's run", stmt.Kind).
			Advice = "Declare it in the sequence that calls the helper."
		return
	}
	number, isNumber := Number(value)
	text, _ := Text(value)
	switch stmt.Kind {
	case "timeout":
		if !isNumber || number < 1 || number > float64(MaxTimeout.Milliseconds()) {
			b.malformed(value, "`timeout` takes a duration from 1ms to 1000h that is written out, as in `timeout 2m`")
			return
		}
		b.seq.Timeout = time.Duration(number * float64(time.Millisecond))
	case "retries":
		if !isNumber || number < 0 || number > MaxRetries || number != math.Trunc(number) {
			b.malformed(value, "`retries` takes a whole number from 0 to 100 that is written out, as in `retries 2`")
			return
		}
		b.seq.Retries = new(int(number))
	case "lock":
		if text == "" {
			b.malformed(value, "`lock` takes a name as a plain string, as in `lock \"settings\"`")
			return
		}
		b.seq.Locks = append(b.seq.Locks, Name{text, value.Where()})
	case "fails":
		if text == "" {
			b.malformed(value, "`fails` takes the reason as a plain string, as in `fails \"The total leaves out the tax\"`")
		}
		b.seq.Fails = text
	}
}
