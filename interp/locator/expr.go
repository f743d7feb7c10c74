package locator

import (
	"maps"
	"slices"

	"seq/lang/ir"
)

// String spells the locator as a .seq file would.
func (l Locator) String() string {
	if len(l) == 0 {
		return ""
	}
	return ir.PrintExpr(l.Expr())
}

// String spells the link as a .seq file would.
func (k Link) String() string { return Locator{k}.String() }

// Expr returns an expression that evaluates to the locator. It is for printing, so its positional arguments have no names.
func (l Locator) Expr() (chain ir.Expr) {
	for _, link := range l {
		if link.Kind == Selector {
			chain = &ir.Literal{Value: link.Selector}
			continue
		}
		name, args := link.call()
		chain = &ir.Apply{Receiver: chain, Name: ir.Name{Text: name}, Args: args}
	}
	return chain
}

// call returns the built-in that makes the link, and its arguments.
func (k Link) call() (name string, args ir.Args) {
	positional := func(value ir.Expr) { args = append(args, ir.Arg{Positional: true, Value: value}) }
	named := func(name string, value any) {
		args = append(args, ir.Arg{Name: ir.Name{Text: name}, Value: &ir.Literal{Value: value}})
	}
	name = string(k.Kind)
	switch {
	case k.Kind == Role:
		name = k.Role
	case k.Kind == Nth && k.Index == 0:
		name = "first"
	case k.Kind == Nth && k.Index == -1:
		name = "last"
	case k.Kind == Nth:
		positional(&ir.Literal{Value: float64(k.Index)})
	}
	switch {
	case k.Selector != "":
		positional(&ir.Literal{Value: k.Selector})
	case k.Inner != nil:
		positional(k.Inner.Expr())
	case k.Match != nil && k.Match.Regex:
		positional(&ir.Regex{Pattern: k.Match.Text, Flags: k.Match.Flags})
	case k.Match != nil:
		positional(&ir.Literal{Value: k.Match.Text})
	}
	if k.Match != nil && k.Match.Exact {
		named("exact", true)
	}
	if k.Level != 0 {
		named("level", float64(k.Level))
	}
	for _, state := range slices.Sorted(maps.Keys(k.States)) {
		named(state, k.States[state])
	}
	return name, args
}
