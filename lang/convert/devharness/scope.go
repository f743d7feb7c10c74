package devharness

import (
	"seq/lang/ir"
	"seq/lang/schema"
)

// scope is what is certain about variables at a step, newest first. It holds only what was saved
// earlier in the same block and since the last call, so a block reads alike in any file.
type scope struct {
	name string
	// saved is nil when the variable may hold anything.
	saved *schema.Type
	older *scope
}

func (s *scope) after(step ir.Step) *scope {
	switch step := step.(type) {
	case *ir.Expect:
		return s
	case *ir.Call:
		if step.SaveAs.Text == "" || step.Verb == nil {
			return s
		}
		return &scope{step.SaveAs.Text, step.Verb.Action.Result, s}
	case *ir.Let:
		if _, fromPage := step.Value.(*ir.JS); fromPage {
			return &scope{step.Name.Text, schema.Any, s}
		}
		return &scope{step.Name.Text, nil, s}
	case *ir.WaitUntil:
		if len(step.Body) == 0 {
			return s
		}
	}
	return nil
}

// typeOf returns what a step saved in a variable, or nil if that is not known.
func (s *scope) typeOf(e ir.Expr) *schema.Type {
	variable, ok := e.(*ir.Var)
	for ; ok && s != nil; s = s.older {
		if s.name == variable.Name {
			return s.saved
		}
	}
	return nil
}

// kindOf returns the kinds of value that a JSON parameter may give.
func (s *scope) kindOf(e ir.Expr) schema.Kind {
	if _, ok := ir.Number(e); ok {
		return schema.KindNumber
	}
	if _, ok := ir.Text(e); ok {
		return schema.KindString
	}
	switch e := e.(type) {
	case *ir.Template:
		return schema.KindString
	case *ir.Global, *ir.Binary: // The timestamp, with or without an offset.
		return schema.KindNumber
	case *ir.Field:
		if saved := s.typeOf(e.X); saved != nil && saved.Field(e.Name.Text) != nil {
			return saved.Field(e.Name.Text).Type.Kind
		}
		if e.Name.Text == "length" {
			return schema.KindNumber
		}
	}
	return schema.KindAny
}

func isResponse(t *schema.Type) bool {
	return t != nil && t.Field("body") != nil && t.Field("text") != nil
}
