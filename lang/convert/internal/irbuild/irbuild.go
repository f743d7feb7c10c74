// Package irbuild makes steps and expressions for the importers, in the shape that the parser gives them.
package irbuild

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// Named is an argument, or a field of an object.
func Named(name string, value ir.Expr) ir.Arg { return ir.Arg{Name: ir.Name{Text: name}, Value: value} }

// SetArg gives a step an argument, in the place where the printer wants it.
func SetArg(call *ir.Call, name string, value ir.Expr) {
	if schema.StepOptions.Named(name) != nil {
		call.Options = append(call.Options, Named(name, value))
		return
	}
	rest := slices.Concat(call.Args, ir.Args{Named(name, value)})
	call.Args = nil
	for _, wanted := range call.Verb.Positional {
		i := slices.IndexFunc(rest, func(arg ir.Arg) bool { return arg.Name.Text == wanted })
		if i < 0 {
			break
		}
		rest[i].Positional = true
		call.Args = append(call.Args, rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
	call.Args = append(call.Args, rest...)
}

// Apply calls a built-in with its positional arguments. It gives nil if there is none that takes them.
func Apply(receiver ir.Expr, name string, args ...ir.Expr) *ir.Apply {
	builtin := schema.Callable(name, receiver != nil)
	if builtin == nil || len(args) > builtin.Positional {
		return nil
	}
	call := &ir.Apply{Receiver: receiver, Name: ir.Name{Text: name}}
	for i, value := range args {
		call.Args = append(call.Args, ir.Arg{Name: ir.Name{Text: builtin.Params[i].Name}, Positional: true, Value: value})
	}
	return call
}

// Read is `what of subject`, with the name that an attribute or a style needs.
func Read(what string, subject ir.Expr, names ...ir.Expr) ir.Expr {
	read := &ir.Read{What: ir.Name{Text: what}, X: subject}
	for _, name := range names {
		read.Args = append(read.Args, ir.Arg{Name: ir.Name{Text: "name"}, Positional: true, Value: name})
	}
	return read
}

// Binary joins two operands.
func Binary(left ir.Expr, op string, right ir.Expr) ir.Expr {
	return &ir.Binary{Op: ir.Name{Text: op}, Left: left, Right: right}
}

// Is is `subject is state`.
func Is(subject ir.Expr, state string) *ir.Is { return &ir.Is{X: subject, State: ir.Name{Text: state}} }

// Join joins conditions with `and` or with `or`, and leaves out those that are literals.
func Join(op string, conditions ...ir.Expr) ir.Expr {
	var joined ir.Expr
	for _, next := range conditions {
		literal, isLiteral := next.(*ir.Literal)
		switch {
		case isLiteral && literal.Value == (op == "or"):
			return next
		case isLiteral && literal.Value == (op == "and"):
		case joined == nil:
			joined = next
		default:
			joined = Binary(joined, op, next)
		}
	}
	if joined == nil {
		return &ir.Literal{Value: op == "and"}
	}
	return joined
}

var opposites = map[string]string{"==": "!=", "!=": "==", "present": "absent", "absent": "present"}

// Negate gives the plainest opposite of a condition.
func Negate(condition ir.Expr) ir.Expr {
	switch e := condition.(type) {
	case *ir.Literal:
		return &ir.Literal{Value: e.Value != true}
	case *ir.Unary:
		return e.X
	case *ir.Is:
		if opposite := opposites[e.State.Text]; opposite != "" && !e.Not {
			return Is(e.X, opposite)
		}
		return &ir.Is{X: e.X, Not: !e.Not, State: e.State}
	case *ir.Binary:
		if opposite := opposites[e.Op.Text]; opposite != "" {
			return Binary(e.Left, opposite, e.Right)
		}
	}
	return &ir.Unary{Op: "not", X: condition}
}

// IsVolatile reports whether an expression may give another value a moment later.
func IsVolatile(e ir.Expr) bool {
	return ir.LooksAtPage(e) || ir.Contains(e, func(e ir.Expr) bool {
		call, isCall := e.(*ir.Apply)
		_, inNode := e.(*ir.NodeJS)
		return inNode || isCall && call.Name.Text == "random"
	})
}
