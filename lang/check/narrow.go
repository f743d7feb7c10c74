package check

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// narrow notes the variables that must be set if a condition has the given outcome.
func (w *walker) narrow(condition ir.Expr, outcome bool) {
	switch e := condition.(type) {
	case *ir.Unary:
		w.narrow(e.X, !outcome)
	case *ir.Binary:
		if e.Op.Text == "and" && outcome || e.Op.Text == "or" && !outcome {
			w.narrow(e.Left, outcome)
			w.narrow(e.Right, outcome)
		}
	case *ir.Is:
		if root := rootOf(e.X); root != nil && e.State.Text == "defined" && e.Not != outcome && w.isStored(root) {
			if v, known := w.scope.lookup(key{name: root.Name}); !known {
				w.scope.set(key{name: root.Name}, variable{t: schema.Any})
			} else if v.maybe || isLoose(v.t) {
				v.maybe = false
				if isLoose(v.t) {
					v.t = schema.Any
				}
				w.scope.set(key{name: root.Name}, v)
			}
		}
	}
}

// isStored reports whether a name means a variable of the run.
func (w *walker) isStored(e *ir.Var) bool { return w.links[e] == nil && w.local(e) == nil }

// isLoose reports whether a type says less than `is defined` has just found out: it is null, or
// an object written in place.
func isLoose(t *schema.Type) bool {
	return t.Kind == schema.KindNull || t.Fields != nil && !slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return !f.Optional })
}

// rootOf returns the variable that a path starts from, or nil.
func rootOf(e ir.Expr) *ir.Var {
	for {
		switch path := e.(type) {
		case *ir.Var:
			return path
		case *ir.Field:
			e = path.X
		case *ir.Index:
			e = path.X
		default:
			return nil
		}
	}
}
