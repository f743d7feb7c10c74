package ir

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/schema"
)

// Definition is a `let` outside any block: a value, or a function of one expression. It is worked out at each use.
// Value sees its Params, other definitions and the built-ins, and no variable of its user.
type Definition struct {
	File    *File
	Span    diag.Span
	Name    Name
	Comment string
	// Function is set when parentheses follow the name, even empty ones.
	Function bool
	Params   []Name
	Value    Expr
}

// Defined returns the file's definition of that name, or nil.
func (f *File) Defined(name string) *Definition {
	for _, definition := range f.Definitions {
		if definition.Name.Text == name {
			return definition
		}
	}
	return nil
}

// DefinitionResolver is a Resolver that also finds definitions in other files, as it finds helpers.
type DefinitionResolver interface {
	ResolveDefinition(from *File, name string) *Definition
}

// FindDefinition returns what a name means, seen from a file: the file's own definition, or else the resolver's, or nil.
func FindDefinition(resolver Resolver, from *File, name string) *Definition {
	if from == nil {
		return nil
	}
	if own := from.Defined(name); own != nil {
		return own
	}
	if wider, ok := resolver.(DefinitionResolver); ok {
		return wider.ResolveDefinition(from, name)
	}
	return nil
}

// DefinitionUse returns the name of the definition that e may stand for. A *Var does unless a variable
// of that name exists, and an *Apply without a receiver does unless it calls a built-in.
func DefinitionUse(e Expr) (Name, bool) {
	switch e := e.(type) {
	case *Var:
		return Name{Text: e.Name, Span: e.Span}, true
	case *Apply:
		return e.Name, e.Receiver == nil && schema.Callable(e.Name.Text, false) == nil
	}
	return Name{}, false
}

// Arguments returns what a call gives for each of Params, by place or by name, with nil for one that it leaves out.
func (d *Definition) Arguments(args Args) []Expr {
	values := make([]Expr, len(d.Params))
	for place, arg := range args {
		if !arg.Positional {
			place = slices.IndexFunc(d.Params, func(param Name) bool { return param.Text == arg.Name.Text })
		}
		if place >= 0 && place < len(values) {
			values[place] = arg.Value
		}
	}
	return values
}
