package check

import (
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Typer gives the types of single expressions, by the checker's rules and without its reports.
type Typer struct {
	checker *checker
	file    *ir.File
}

// NewTyper returns a typer for expressions whose uses of definitions are in links, which may be nil.
func NewTyper(links ir.Links) *Typer {
	c := newChecker(Input{})
	c.links = links
	return &Typer{checker: c, file: &ir.File{Source: diag.NewSource("", "")}}
}

// TypeOf returns the type of e, or schema.Any if that is not known. variable gives a variable's type, or nil.
func (t *Typer) TypeOf(e ir.Expr, variable func(name string) *schema.Type) *schema.Type {
	w := t.checker.expressionWalker(t.file)
	w.silent, w.variableType = true, variable
	return w.expr(e)
}

// Signature returns what a definition demands of its arguments, and the type of its value.
func (t *Typer) Signature(definition *ir.Definition) (schema.Params, *schema.Type) {
	known := t.checker.define(definition)
	return known.params, known.result
}

// Join returns a type that holds the values of both. A nil type holds none.
func Join(a, b *schema.Type) *schema.Type { return joinWithin(a, b, 4) }
