package jsgen

import (
	"fmt"
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Target is the part of an export that depends on the library that drives the browser.
type Target interface {
	// Step writes a *ir.Call, *ir.Expect, *ir.WaitUntil or *ir.Run, and sees to its `timeout`.
	// The steps that follow it in its block are in rest.
	Step(step ir.Step, rest []ir.Step)
	// Page spells an expression that is not plain data: a locator, a storage entry, all(), js`…`,
	// `of`, `is` (but for `defined`), url, path or title.
	Page(e ir.Expr) Code
}

// Refusal is a step or a declaration that has no equivalent.
type Refusal struct {
	Source *diag.Source
	Span   diag.Span
	// Why names the step, and says what is lacking.
	Why string
}

// File is one module that is being written.
type File struct {
	Writer
	Program *Program
	Names   *Names
	// Typed is set for TypeScript.
	Typed bool
	// Used holds the names that the file needs from the support module.
	Used map[string]bool
	// Variables maps each identifier that stands for a variable to that variable's name.
	Variables map[string]string
	// Called lists the blocks that the file holds as functions, or calls.
	Called   []*ir.Sequence
	Refusals []Refusal
}

// NewFile starts a module whose variables avoid the reserved names, and those that Values exports.
func NewFile(program *Program, typed bool, reserved ...string) *File {
	return &File{
		Program: program, Typed: typed, Names: newNames(slices.Concat(reserved, Exports(Values))...),
		Used: map[string]bool{}, Variables: map[string]string{},
	}
}

// Support calls a function of the support module.
func (f *File) Support(name string, args ...Code) Code {
	f.Used[name] = true
	return Call(name, args...)
}

// Ident gives the identifier of a param or a local variable.
func (f *File) Ident(name string) string {
	ident := f.Names.Of(name, name)
	f.Variables[ident] = name
	return ident
}

// Func writes the body of one sequence or helper.
type Func struct {
	*File
	Sequence *ir.Sequence
	Target   Target

	locals locals
	// filtered names the parameters of the `where` function being written.
	filtered []string
	// refused is why the statement being written cannot be, or empty.
	refused string
}

// Func starts on a sequence. With hoist, every variable that its teardown reads is declared by prologue,
// as it must be when the steps go inside a `try`.
func (f *File) Func(seq *ir.Sequence, target Target, hoist bool) *Func {
	return &Func{File: f, Sequence: seq, Target: target, locals: planLocals(f.Program, seq, hoist)}
}

// TypeOf gives what is certain of an expression's type.
func (f *Func) TypeOf(e ir.Expr) *schema.Type { return f.Program.TypeOf(f.Sequence, e) }

// Is reports whether an expression is certain to be of one of these kinds.
func (f *Func) Is(e ir.Expr, kinds schema.Kind) bool { return f.TypeOf(e).Kind&^kinds == 0 }

// rebinds reports whether a step sets the variable or param.
func (f *Func) rebinds(name string) bool { return f.locals.bindings[name] > 0 }

// Reads reports whether a step reads the variable or param.
func (f *Func) Reads(name string) bool { return f.locals.read[name] }

// Refuse gives up on the statement being written. The code that it returns is a stand-in.
func (f *Func) Refuse(format string, args ...any) Code {
	if f.refused == "" {
		f.refused = fmt.Sprintf(format, args...)
	}
	return Raw("undefined")
}

// Guard runs write. If that refuses, what it wrote gives way to code that throws, and Guard reports false.
func (f *Func) Guard(span diag.Span, write func()) bool {
	outer, mark := f.refused, len(f.lines)
	f.refused = ""
	write()
	why := f.refused
	if why != "" {
		f.lines = f.lines[:mark]
		f.Refusals = append(f.Refusals, Refusal{f.Sequence.File.Source, span, why})
		f.Line(f.Support("unsupported", String(why)).Text, ";")
	}
	f.refused = outer
	return why == ""
}

// annotation gives a type annotation, or nothing in plain JavaScript.
func (f *File) annotation(typeName string) string {
	if f.Typed {
		return ": " + typeName
	}
	return ""
}

// prologue declares the locals that no one statement can declare. It goes after the params.
func (f *Func) prologue() {
	for _, name := range f.locals.hoisted {
		f.Line("let ", f.Ident(name), f.annotation("any"), ";")
	}
}

// Variable is the code that reads or sets a variable.
func (f *Func) Variable(name string) Code {
	if f.Sequence.Param(name) == nil && f.Program.IsShared(f.Sequence, name) && !slices.Contains(f.filtered, name) {
		f.Used["vars"] = true
		return Raw("vars").Member(name)
	}
	return Raw(f.Ident(name))
}

// Bind writes the statement that sets a variable to value, which is the code of source if that is not nil.
// With no name, it writes value as a statement.
func (f *Func) Bind(name string, value Code, source ir.Expr) {
	switch {
	case name == "":
		f.Line(value.Text, ";")
	case !f.locals.constant[name]:
		f.Line(f.Variable(name).Text, " = ", value.Text, ";")
	case f.needsAny(name, source):
		f.Line("const ", f.Ident(name), f.annotation("any"), " = ", value.Text, ";")
	default:
		f.Line("const ", f.Ident(name), " = ", value.Text, ";")
	}
}

// needsAny reports whether the type that TypeScript infers could be too narrow for how the variable is used.
func (f *Func) needsAny(name string, source ir.Expr) bool {
	switch source := source.(type) {
	case *ir.List, *ir.Object:
		return f.locals.descended[name] || f.locals.compared[name]
	case *ir.Literal:
		return source.Value == nil || f.locals.compared[name]
	}
	return false
}
