package devharness

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/internal/jsontree"
	"seq/lang/ir"
)

// A JSON value is held as the IR's own Literals, Lists and Objects. The functions that
// change an object's fields copy them, so that a value can be part of several trees.

func literal(value any) *ir.Literal { return &ir.Literal{Value: value} }

func object(fields ir.Args) *ir.Object { return &ir.Object{Fields: fields} }

func named(name string, value ir.Expr) ir.Arg { return ir.Arg{Name: ir.Name{Text: name}, Value: value} }

func positional(name string, value ir.Expr) ir.Arg {
	return ir.Arg{Name: ir.Name{Text: name}, Positional: true, Value: value}
}

func indexOf(fields ir.Args, name string) int {
	return slices.IndexFunc(fields, func(field ir.Arg) bool { return field.Name.Text == name })
}

// with sets a field. A nil value changes nothing.
func with(fields ir.Args, name string, value ir.Expr) ir.Args {
	if value == nil {
		return fields
	}
	if i := indexOf(fields, name); i >= 0 {
		return slices.Replace(slices.Clone(fields), i, i+1, named(name, value))
	}
	return append(slices.Clip(fields), named(name, value))
}

// withText sets a field, unless the text is empty.
func withText(fields ir.Args, name, text string) ir.Args {
	if text == "" {
		return fields
	}
	return with(fields, name, literal(text))
}

func without(fields ir.Args, names ...string) ir.Args {
	return slices.DeleteFunc(slices.Clone(fields), func(field ir.Arg) bool { return slices.Contains(names, field.Name.Text) })
}

// only reports whether the fields are exactly the named ones.
func only(fields ir.Args, names ...string) bool {
	return len(fields) == len(names) && len(without(fields, names...)) == 0
}

func textOf(fields ir.Args, name string) string {
	text, _ := ir.Text(fields.Get(name))
	return text
}

func fieldsOf(e ir.Expr) ir.Args {
	if o, ok := e.(*ir.Object); ok {
		return o.Fields
	}
	return nil
}

// isData reports whether an expression is a JSON value as it stands.
func isData(e ir.Expr) bool {
	return !ir.Contains(e, func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Literal, *ir.List, *ir.Object:
			return false
		}
		return true
	})
}

// listOf maps items to a JSON list, or to nil if there are none.
func listOf[T any](items []T, each func(T) ir.Expr) ir.Expr {
	if len(items) == 0 {
		return nil
	}
	list := &ir.List{}
	for _, item := range items {
		list.Items = append(list.Items, each(item))
	}
	return list
}

// decode returns the value of a source, or its first mistake.
func decode(src *diag.Source) (ir.Expr, *diag.Diagnostic) {
	value, mistake := jsontree.Parse(src)
	if mistake != nil {
		mistake.Code = CodeSyntax
	}
	return value, mistake
}
