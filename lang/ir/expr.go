package ir

import (
	"seq/lang/diag"
	"seq/lang/schema"
)

// Expr is an expression: a pointer to one of the types in this file.
type Expr interface{ Where() diag.Span }

// At is an expression's place in its source.
type At struct{ Span diag.Span }

// Where returns the span of the whole expression.
func (a At) Where() diag.Span { return a.Span }

// Literal is null, a bool, a float64, or a string without holes.
type Literal struct {
	At
	Value any
	// Duration is set on a number written with a unit; Value is in milliseconds.
	Duration bool
}

// Type returns the type of its value.
func (e *Literal) Type() *schema.Type {
	switch e.Value.(type) {
	case string:
		return schema.String
	case float64:
		return schema.Number
	case bool:
		return schema.Boolean
	}
	return schema.Null
}

// Template is a string with holes.
type Template struct {
	At
	Parts []Part
}

// JS is a js`…` literal. Its holes are passed as values.
type JS struct {
	At
	Parts []Part
}

// NodeJS is a node`…` literal, which runs in Node. Its holes are passed as values.
type NodeJS struct {
	At
	Parts []Part
}

// Part is a run of text, or a hole when Hole is set. A hole's Span includes its braces.
type Part struct {
	Span diag.Span
	Text string
	Hole Expr
}

// Regex is a JavaScript regular expression.
type Regex struct {
	At
	Pattern, Flags string
}

// List is [a, b].
type List struct {
	At
	Items []Expr
}

// Range is From..To: the whole numbers from one to the other, both included.
type Range struct {
	At
	From, To Expr
}

// Comprehension is [Value for Item in List where Filter]. Filter may be nil. Item exists only in Value and Filter.
type Comprehension struct {
	At
	Value        Expr
	Item         Name
	List, Filter Expr
}

// Object is {key: value}.
type Object struct {
	At
	Fields Args
}

// Var reads a variable, a param or a Definition. It is written var("name") where the bare name would mean something else.
type Var struct {
	At
	Name string
}

// Global is one of schema.Globals, where no param or earlier binding of the block hides it.
type Global struct {
	At
	Name string
}

// Field is X.name. A list has a `length`, and text that holds JSON can be descended into.
type Field struct {
	At
	X    Expr
	Name Name
}

// Index is X[Key]. A negative Key counts from the end of a list.
type Index struct {
	At
	X, Key Expr
}

// Apply calls a built-in (see schema.Callable) or a Definition. Receiver is nil unless the call continues a chain.
// The positional arguments of a Definition have no names: see Definition.Arguments.
type Apply struct {
	At
	Receiver Expr
	Name     Name
	Args     Args
}

// Read is `what of X`, or `what(Args) of X`: see schema.Reads.
type Read struct {
	At
	What Name
	Args Args
	X    Expr
}

// Is is `X is [not] state`: see schema.States.
type Is struct {
	At
	X     Expr
	Not   bool
	State Name
}

// Unary is `not X` or `-X`.
type Unary struct {
	At
	Op string
	X  Expr
}

// Binary has Op as written: or and == != < <= > >= contains matches + - * / %.
// The right side of `matches` is a regex, or a string that holds the source of one.
type Binary struct {
	At
	Op          Name
	Left, Right Expr
}

// BadExpr stands for an expression with a syntax error, which has been reported.
type BadExpr struct{ At }

// Text returns the value of a string literal without holes.
func Text(e Expr) (string, bool) {
	if literal, ok := e.(*Literal); ok {
		text, ok := literal.Value.(string)
		return text, ok
	}
	return "", false
}

// Number returns the value of a number or a duration that is written out.
func Number(e Expr) (float64, bool) {
	if literal, ok := e.(*Literal); ok {
		n, ok := literal.Value.(float64)
		return n, ok
	}
	return 0, false
}

// VarName returns the name of the variable that e is, or "".
func VarName(e Expr) string {
	if v, ok := e.(*Var); ok {
		return v.Name
	}
	return ""
}

// IsUndefined reports whether e is the global `undefined`.
func IsUndefined(e Expr) bool {
	global, ok := e.(*Global)
	return ok && global.Name == "undefined"
}

// IsNullish reports whether e is written as null or undefined.
func IsNullish(e Expr) bool { return IsNull(e) || IsUndefined(e) }

// IsNull reports whether e is the literal null.
func IsNull(e Expr) bool {
	literal, ok := e.(*Literal)
	return ok && literal.Value == nil
}
