package output

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
)

// mergeOptionalFields is mergeExprs for scripts that are handed an object, of which some lack a field because its argument was
// left out. The script then puts the object together itself, since to JavaScript that field is undefined and not null.
func (m *merger) mergeOptionalFields(variants []*Block, exprs []ir.Expr) ir.Expr {
	var scripts []*ir.JS
	for _, e := range exprs {
		code, ok := e.(*ir.JS)
		if !ok || len(scripts) > 0 && len(code.Parts) != len(scripts[0].Parts) {
			return nil
		}
		scripts = append(scripts, code)
	}
	merged, added := &ir.JS{}, m.added
	for at, first := range scripts[0].Parts {
		var holes []ir.Expr
		for _, code := range scripts {
			if code.Parts[at].Text != first.Text {
				m.added = added
				return nil
			}
			holes = append(holes, code.Parts[at].Hole)
		}
		parts := []ir.Part{first}
		if first.Hole != nil {
			parts = m.objectWithOptionalFields(variants, holes)
		}
		if parts == nil {
			parts = []ir.Part{{Hole: m.mergeExprs(variants, holes, "")}}
		}
		if first.Hole != nil && parts[0].Hole == nil && (parts[0].Text == "" || at == 0) {
			m.added = added
			return nil
		}
		merged.Parts = append(merged.Parts, parts...)
	}
	return merged
}

// objectWithOptionalFields gives the code for such objects, or nil if they differ in no field, or in any other way.
func (m *merger) objectWithOptionalFields(variants []*Block, exprs []ir.Expr) (parts []ir.Part) {
	var objects []*ir.Object
	var fields ir.Args
	for _, e := range exprs {
		object, ok := e.(*ir.Object)
		if !ok {
			return nil
		}
		objects = append(objects, object)
		for _, field := range object.Fields {
			if fields.Get(field.Name.Text) == nil {
				fields = append(fields, field)
			}
		}
	}
	before, anyOptional := "{ ", false
	for _, field := range fields {
		name, isOptional, isNullable := nameOf(field.Value), false, false
		for i, b := range variants {
			own := objects[i].Fields.Get(field.Name.Text)
			if own == nil && (!m.isOmitted(b, name) || m.bound[name]) || own != nil && !isSame(own, field.Value) {
				return nil
			}
			isOptional, isNullable = isOptional || own == nil, isNullable || own != nil && slices.Contains(b.Nullable, name)
		}
		if isOptional && isNullable {
			return nil
		}
		parts = append(parts, ir.Part{Text: before + jsgen.Key(field.Name.Text) + ": "}, ir.Part{Hole: field.Value})
		before, anyOptional = ", ", anyOptional || isOptional
		if isOptional {
			before = " ?? undefined, "
		}
	}
	if !anyOptional {
		return nil
	}
	return append(parts, ir.Part{Text: strings.TrimSuffix(before, ", ") + " }"})
}
