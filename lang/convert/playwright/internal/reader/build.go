package reader

import (
	"seq/lang/ir"
	"seq/lang/schema"
)

// This file makes the IR's expressions, and tells them apart.

func literal(v any) ir.Expr { return &ir.Literal{Value: v} }

func text(s string) ir.Expr { return literal(s) }

func number[N int | float64](n N) ir.Expr { return literal(float64(n)) }

func named(name string, e ir.Expr) ir.Arg { return ir.Arg{Name: ir.Name{Text: name}, Value: e} }

// apply calls a built-in with its positional arguments.
func apply(receiver ir.Expr, name string, args ...ir.Expr) *ir.Apply {
	builtin := schema.Callable(name, receiver != nil)
	if builtin == nil || len(args) > builtin.Positional {
		cannot("seq has no %s() that takes this", name)
	}
	call := &ir.Apply{Receiver: receiver, Name: ir.Name{Text: name}}
	for i, each := range args {
		call.Args = append(call.Args, ir.Arg{Name: ir.Name{Text: builtin.Params[i].Name}, Positional: true, Value: each})
	}
	return call
}

func binary(left ir.Expr, op string, right ir.Expr) ir.Expr {
	return &ir.Binary{Op: ir.Name{Text: op}, Left: left, Right: right}
}

func is(subject ir.Expr, state string) *ir.Is { return &ir.Is{X: subject, State: ir.Name{Text: state}} }

func read(what string, subject ir.Expr, args ...ir.Expr) ir.Expr {
	e := &ir.Read{What: ir.Name{Text: what}, X: subject}
	for _, each := range args {
		e.Args = append(e.Args, ir.Arg{Name: ir.Name{Text: "name"}, Positional: true, Value: each})
	}
	return e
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

// volatile reports whether an expression may give another value a moment later.
func volatile(e ir.Expr) bool { return ir.LooksAtPage(e) || calls(e, "random") }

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
