package ir

import (
	"slices"

	"seq/lang/diag"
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

// ParamIndex returns the place of the param of that name, or -1.
func (d *Definition) ParamIndex(name string) int {
	return slices.IndexFunc(d.Params, func(param Name) bool { return param.Text == name })
}

// Arguments returns what a call gives for each of Params, by place or by name, with nil for one that it leaves out.
func (d *Definition) Arguments(args Args) []Expr {
	values := make([]Expr, len(d.Params))
	for place, arg := range args {
		if !arg.Positional {
			place = d.ParamIndex(arg.Name.Text)
		}
		if place >= 0 && place < len(values) {
			values[place] = arg.Value
		}
	}
	return values
}
