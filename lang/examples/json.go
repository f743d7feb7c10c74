package examples

import (
	"errors"
	"slices"

	"seq/lang/diag"
	"seq/lang/internal/jsontree"
	"seq/lang/ir"
)

func (r *reader) readJSON() {
	value, mistake := jsontree.Parse(r.data)
	if mistake != nil {
		r.reportInData(r.data.Line(mistake.Span.Start), "the file is not valid JSON: "+mistake.Message)
		return
	}
	placeAt(value, r.at)
	list, ok := value.(*ir.List)
	if !ok {
		r.reportInData(1, "the file must hold a list of objects")
		return
	}
	r.readList(list)
	r.diagnostics = slices.CompactFunc(r.diagnostics, func(a, b diag.Diagnostic) bool { return a.Message == b.Message })
}

// parseJSON reads a JSON text as literals that all stand at one place.
func parseJSON(text string, at ir.At) (ir.Expr, error) {
	value, mistake := jsontree.Parse(diag.NewSource("", text))
	if mistake != nil {
		return nil, errors.New(mistake.Message)
	}
	placeAt(value, at)
	return value, nil
}

// placeAt moves data to the declaration that names it, since a finding's span must lie in the file that is checked.
func placeAt(value ir.Expr, at ir.At) {
	ir.Inspect(value, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Literal:
			e.At = at
		case *ir.List:
			e.At = at
		case *ir.Object:
			e.At = at
			for i := range e.Fields {
				e.Fields[i].Name.Span = at.Span
			}
		}
		return true
	})
}
