package devharness

import (
	"reflect"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// value reads a parameter: JSON in which strings may hold tokens. A nil one stays nil.
func (r *reader) value(node ir.Expr) ir.Expr { return r.nestedValue(node, 0) }

func (r *reader) nestedValue(node ir.Expr, depth int) ir.Expr {
	if depth > syntax.MaxNesting {
		r.errorf(codeShape, node.Where(), "this value nests more than %d deep", syntax.MaxNesting)
		return &ir.BadExpr{At: ir.At{Span: node.Where()}}
	}
	switch node := node.(type) {
	case *ir.List:
		list := &ir.List{At: node.At}
		for _, item := range node.Items {
			list.Items = append(list.Items, r.nestedValue(item, depth+1))
		}
		return list
	case *ir.Object:
		if only(node.Fields, keyExpr) {
			return r.source(node.Fields[0].Value)
		}
		result := &ir.Object{At: node.At}
		for _, field := range node.Fields {
			result.Fields = append(result.Fields, ir.Arg{Name: field.Name, Value: r.nestedValue(field.Value, depth+1)})
		}
		return result
	}
	text, ok := ir.Text(node)
	if !ok {
		return node
	}
	parts := r.tokens(text, node.Where())
	if len(parts) == 1 && parts[0].Hole != nil {
		return parts[0].Hole
	}
	return spliced(parts, node.Where())
}

func (r *reader) values(fields ir.Args) ir.Args {
	var args ir.Args
	for _, field := range fields {
		args = append(args, ir.Arg{Name: field.Name, Value: r.value(field.Value)})
	}
	return args
}

// source reads a string that holds an expression in .seq source. A nil one stays nil.
func (r *reader) source(node ir.Expr) ir.Expr {
	if node == nil {
		return nil
	}
	bad := &ir.BadExpr{At: ir.At{Span: node.Where()}}
	text, ok := ir.Text(node)
	if !ok {
		r.errorf(codeShape, node.Where(), "a string with a .seq expression is due here")
		return bad
	}
	place := newPlacer(r.src, node.Where())
	move := func(span diag.Span) diag.Span {
		if span == (diag.Span{}) {
			return span
		}
		return place.span(span.Start, span.End)
	}
	e, found := ir.ParseExpr(diag.NewSource(r.src.Path, text))
	for _, d := range found {
		r.report(d.Severity, d.Code, place.span(d.Span.Start, d.Span.End), d.Message)
	}
	if diag.HasErrors(found) {
		return bad
	}
	relocate(reflect.ValueOf(e), move)
	return e
}

// printable reports whether an expression comes back unchanged from a .seq file.
func printable(e ir.Expr) bool {
	back, found := ir.ParseExpr(diag.NewSource("", ir.PrintExpr(e)))
	return len(found) == 0 && same(e, back)
}

// value writes a parameter, with tokens where they say the same. A nil one stays nil.
func (w *writer) value(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case nil:
		return nil
	case *ir.Literal:
		if _, isText := e.Value.(string); !isText {
			return e
		}
	case *ir.List:
		list := &ir.List{}
		for _, item := range e.Items {
			list.Items = append(list.Items, w.value(item))
		}
		return list
	case *ir.Object:
		if !only(e.Fields, keyExpr) {
			return object(w.values(e.Fields))
		}
	}
	if spelled := literal(w.spell(e)); same(w.reader().value(spelled), e) {
		return spelled
	}
	if w.foreign == nil {
		w.foreign = e
	}
	return object(ir.Args{named(keyExpr, source(e))})
}

func (w *writer) values(args ir.Args) ir.Args {
	var fields ir.Args
	for _, arg := range args {
		fields = append(fields, named(arg.Name.Text, w.value(arg.Value)))
	}
	return fields
}

// source writes an expression as a string of .seq source. A nil one stays nil.
func source(e ir.Expr) ir.Expr {
	if e == nil {
		return nil
	}
	return literal(ir.PrintExpr(e))
}

// asDuration has a number of milliseconds printed with a unit.
func asDuration(e ir.Expr) ir.Expr {
	if n, ok := ir.Number(e); ok && n > 0 && n < 1e15 && n == float64(int64(n)) {
		return &ir.Literal{At: ir.At{Span: e.Where()}, Value: n, Duration: true}
	}
	return e
}
