package jsgen

import (
	"fmt"
	"slices"

	"seq/lang/convert/internal/steptable"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Target is the part of the writer of one block that depends on the library that drives the browser.
type Target interface {
	// Title gives the title of the block's test.
	Title() string
	// Test declares a test, with the block's comment, whose statements body writes.
	Test(title Code, body func())
	// Begin writes what a test does once its set-up has run, and before it opens a page.
	Begin()
	// Step writes a *ir.Call, *ir.Expect, *ir.WaitUntil or *ir.Run, and sees to its `timeout`.
	// The steps that follow it in its block are in rest.
	Step(step ir.Step, rest []ir.Step)
	// Special spells a call that takes no row of the table, and reports whether this is one.
	Special(call *ir.Call, args ir.Args) (Code, bool)
	// Argument spells the value of a parameter, and reports whether the library has a way of its own to.
	Argument(call *ir.Call, param *schema.Param, value ir.Expr) (Code, bool)
	// ExtraOptions gives options of a row's call that no argument stands for.
	ExtraOptions(call *ir.Call, row *steptable.Row) []Entry
	// OnPage spells an expression that needs the page: a locator, a storage entry, all(), `of`, `is` or a global.
	OnPage(e ir.Expr) Code
}

// Func writes the body of one sequence, helper or definition.
type Func struct {
	*Module
	Sequence *ir.Sequence

	target Target
	locals locals
	// shadowed names the parameters of the `where` functions and comprehensions being written.
	shadowed []string
	// expected is the condition of the latest `expect`.
	expected ir.Expr
	// refused is why the statement being written cannot be, or empty.
	refused string
}

// newFunc starts on a sequence. With hoist, every variable that its teardown reads is declared
// by declareLocals, as it must be when the steps go inside a `try`.
func (m *Module) newFunc(seq *ir.Sequence, hoist bool) *Func {
	f := &Func{Module: m, Sequence: seq, locals: planLocals(m.Program, seq, hoist)}
	f.target = m.Dialect.NewTarget(f)
	return f
}

// TypeOf gives what is certain of an expression's type.
func (f *Func) TypeOf(e ir.Expr) *schema.Type {
	if e == nil {
		return schema.Any
	}
	return f.Program.typer.TypeOf(e, func(name string) *schema.Type {
		if slices.Contains(f.shadowed, name) {
			return schema.Any
		}
		return f.Program.variableType(variable{f.Sequence, name})
	})
}

// Is reports whether an expression is certain to be of one of these kinds.
func (f *Func) Is(e ir.Expr, kinds schema.Kind) bool { return f.TypeOf(e).Kind&^kinds == 0 }

// Refuse gives up on the statement being written. The code that it returns is a stand-in.
func (f *Func) Refuse(format string, args ...any) Code {
	if f.refused == "" {
		f.refused = fmt.Sprintf(format, args...)
	}
	return Raw("undefined")
}

// Guard runs write. If that refuses, what it wrote gives way to code that throws, and Guard reports false.
func (f *Func) Guard(span diag.Span, write func()) bool {
	why := f.refusalOf(span, write)
	if why != "" {
		f.Statement(f.Support("unsupported", String(why)))
	}
	return why == ""
}

// refusalOf runs write. If that refuses, it records why, and takes back what was written.
func (f *Func) refusalOf(span diag.Span, write func()) (why string) {
	outer, mark := f.refused, len(f.lines)
	f.refused = ""
	write()
	why, f.refused = f.refused, outer
	if why != "" {
		f.lines = f.lines[:mark]
		f.refusals = append(f.refusals, refusal{f.Sequence.File.Source, span, why})
	}
	return why
}

// declareLocals declares the locals that no one statement can declare. It goes after the params.
func (f *Func) declareLocals() {
	for _, name := range f.locals.hoisted {
		f.Line("let ", f.ident(name), f.annotation("any"), ";")
	}
}

// variable is the code that reads or sets a variable.
func (f *Func) variable(name string) Code {
	if f.Sequence.Param(name) == nil && f.Program.isShared(f.Sequence, name) && !slices.Contains(f.shadowed, name) {
		return f.Use("vars").Member(name)
	}
	return Raw(f.ident(name))
}

// Bind writes the statement that sets a variable to value, which is the code of source if that is not nil.
// With no name, it writes value as a statement.
func (f *Func) Bind(name string, value Code, source ir.Expr) {
	switch {
	case name == "":
		f.Line(value.Text, ";")
	case !f.locals.constant[name]:
		f.Line(f.variable(name).Text, " = ", value.Text, ";")
	case f.needsAny(name, source):
		f.Line("const ", f.ident(name), f.annotation("any"), " = ", value.Text, ";")
	default:
		f.Line("const ", f.ident(name), " = ", value.Text, ";")
	}
}

// needsAny reports whether the type that TypeScript infers could be too narrow for how the variable is used.
func (f *Func) needsAny(name string, source ir.Expr) bool {
	switch source := source.(type) {
	case *ir.List:
		return len(source.Items) == 0 || f.locals.descended[name] || f.locals.compared[name]
	case *ir.Object:
		return f.locals.descended[name] || f.locals.compared[name]
	case *ir.Literal:
		return source.Value == nil || f.locals.compared[name]
	}
	return false
}
