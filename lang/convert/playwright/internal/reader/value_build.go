package reader

import (
	"slices"

	"seq/lang/convert/internal/irbuild"
	"seq/lang/ir"
)

// This file makes the IR's expressions, and tells them apart.

func literal(v any) ir.Expr { return &ir.Literal{Value: v} }

func text(s string) ir.Expr { return literal(s) }

func number[N int | float64](n N) ir.Expr { return literal(float64(n)) }

// Short names for what nearly every file here needs.
var (
	named  = irbuild.Named
	binary = irbuild.Binary
	is     = irbuild.Is
	read   = irbuild.Read
	both   = irbuild.Join
	negate = irbuild.Negate

	volatile = irbuild.IsVolatile
)

// setArg gives a step an argument. A field that is undefined is no field to a step.
func setArg(step *ir.Call, name string, v ir.Expr) {
	dropUndefined(v)
	irbuild.SetArg(step, name, v)
}

func dropUndefined(e ir.Expr) {
	if fields, ok := e.(*ir.Object); ok {
		fields.Fields = slices.DeleteFunc(fields.Fields, func(field ir.Arg) bool { return ir.IsUndefined(field.Value) })
		for _, field := range fields.Fields {
			dropUndefined(field.Value)
		}
	}
}

// apply calls a built-in with its positional arguments.
func apply(receiver ir.Expr, name string, args ...ir.Expr) *ir.Apply {
	call := irbuild.Apply(receiver, name, args...)
	if call == nil {
		cannot("seq has no %s() that takes this", name)
	}
	return call
}

func field(whole ir.Expr, name string) ir.Expr { return &ir.Field{X: whole, Name: ir.Name{Text: name}} }

// constant gives the value of a literal.
func constant[T any](v value) (T, bool) {
	if e, ok := v.(*ir.Literal); ok {
		held, ok := e.Value.(T)
		return held, ok
	}
	var none T
	return none, false
}

func isNull(v value) bool {
	e, ok := v.(*ir.Literal)
	return ok && e.Value == nil
}

// isCall reports whether a value is a call of that built-in.
func isCall(v value, name string) (*ir.Apply, bool) {
	call, ok := v.(*ir.Apply)
	return call, ok && call.Name.Text == name
}

// calls reports whether that built-in is called anywhere in an expression.
func calls(e ir.Expr, name string) bool {
	return ir.Contains(e, func(e ir.Expr) bool {
		_, found := isCall(e, name)
		return found
	})
}

func literalIs(v value, wanted any) bool {
	e, ok := v.(*ir.Literal)
	return ok && e.Value == wanted
}

func isLiteral(v value) bool {
	_, ok := v.(*ir.Literal)
	return ok
}

func isScript(e ir.Expr) bool {
	_, ok := e.(*ir.JS)
	return ok
}
