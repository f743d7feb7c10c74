package devharness

import (
	"reflect"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// same reports whether two pieces of IR mean the same: positions, the order of arguments
// and fields, the units of numbers, and a step's `meta` make no difference.
func same(a, b any) bool {
	switch x := a.(type) {
	case nil:
		return b == nil
	case diag.Span, *ir.File:
		return true
	case *schema.Verb:
		return a == b
	case ir.StepInfo:
		y, ok := b.(ir.StepInfo)
		return ok && x.Comment == y.Comment && sameArgs(without(x.Options, "meta"), without(y.Options, "meta"))
	case ir.Args:
		y, ok := b.(ir.Args)
		return ok && sameArgs(x, y)
	case ir.Expr:
		y, _ := b.(ir.Expr)
		if n, ok := ir.Number(x); ok {
			m, ok := ir.Number(y)
			return ok && n == m
		}
	}
	return sameParts(reflect.ValueOf(a), reflect.ValueOf(b))
}

func sameArgs(a, b ir.Args) bool {
	others := make(map[string]ir.Expr, len(b))
	for _, arg := range b {
		others[arg.Name.Text] = arg.Value
	}
	if len(a) != len(b) {
		return false
	}
	for i, arg := range a {
		other := others[arg.Name.Text]
		if arg.Positional && arg.Name.Text == "" {
			// Only its place says what it is, as in the call of a definition.
			other = b[i].Value
		}
		if !same(arg.Value, other) {
			return false
		}
	}
	return true
}

func sameParts(a, b reflect.Value) bool {
	if !b.IsValid() || a.Type() != b.Type() {
		return false
	}
	switch a.Kind() {
	case reflect.Pointer:
		return a.IsNil() == b.IsNil() && (a.IsNil() || sameParts(a.Elem(), b.Elem()))
	case reflect.Struct:
		return sameEach(a.NumField(), a.Field, b.Field)
	case reflect.Slice:
		return a.Len() == b.Len() && sameEach(a.Len(), a.Index, b.Index)
	default:
		return a.Equal(b)
	}
}

func sameEach(count int, a, b func(int) reflect.Value) bool {
	for i := range count {
		if !same(a(i).Interface(), b(i).Interface()) {
			return false
		}
	}
	return true
}

// relocate changes every span in an expression.
func relocate(v reflect.Value, move func(diag.Span) diag.Span) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		relocate(v.Elem(), move)
	case reflect.Slice:
		for i := range v.Len() {
			relocate(v.Index(i), move)
		}
	case reflect.Struct:
		if span, ok := v.Addr().Interface().(*diag.Span); ok {
			*span = move(*span)
			return
		}
		for i := range v.NumField() {
			relocate(v.Field(i), move)
		}
	default:
	}
}
