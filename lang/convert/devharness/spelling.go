package devharness

import (
	"slices"

	"seq/lang/ir"
)

// In `meta`, null takes away a key of the canonical form. A null in its place is written as realNull.
func realNull() ir.Expr { return object(ir.Args{named(keyExpr, literal("null"))}) }

// differences returns the `meta` that makes the canonical form into what was written.
// Objects of parameters are compared key by key.
func differences(written, canonical ir.Args) ir.Args {
	var meta ir.Args
	for _, field := range written {
		usual := canonical.Get(field.Name.Text)
		switch {
		case same(field.Value, usual):
			continue
		case isParams(field, usual):
			field.Value = object(differences(fieldsOf(field.Value), fieldsOf(usual)))
		case usual != nil && ir.IsNull(field.Value):
			field.Value = realNull()
		}
		meta = append(meta, field)
	}
	for _, field := range canonical {
		if written.Get(field.Name.Text) == nil {
			meta = append(meta, named(field.Name.Text, literal(nil)))
		}
	}
	return meta
}

// spelling returns the `meta` by which a step is exported as it was written.
func (r *reader) spelling(written ir.Args, step ir.Step, page ir.Expr) ir.Args {
	w := r.speller
	w.scope = r.scope
	meta := differences(written, w.canonical(step, w.connection(page), ""))
	if tool := textOf(meta, "tool"); tool != "" {
		return withText(differences(written, w.canonical(step, w.connection(page), tool)), "tool", tool)
	}
	return meta
}

func isParams(field ir.Arg, usual ir.Expr) bool {
	_, isObject := field.Value.(*ir.Object)
	_, wasObject := usual.(*ir.Object)
	return field.Name.Text == "params" && isObject && wasObject
}

// patched undoes differences.
func patched(canonical, meta ir.Args) ir.Args {
	fields := slices.Clone(canonical)
	for _, field := range meta {
		switch key, usual := field.Name.Text, canonical.Get(field.Name.Text); {
		case usual == nil:
			fields = append(fields, field)
		case ir.IsNull(field.Value):
			fields = without(fields, key)
		case same(field.Value, realNull()):
			fields = with(fields, key, literal(nil))
		case isParams(field, usual):
			fields = with(fields, key, object(patched(fieldsOf(usual), fieldsOf(field.Value))))
		default:
			fields = with(fields, key, field.Value)
		}
	}
	return fields
}

// respelled applies a `meta`. Its keys that mean something count only if the result still reads
// as it should, so that an edit to an imported step is never overruled by its old spelling.
func (w *writer) respelled(canonical ir.Args, meta ir.Expr, meaningful []string, readsRight func(ir.Args) bool) ir.Args {
	if meta == nil {
		return canonical
	}
	if _, isObject := meta.(*ir.Object); !isObject || !isData(meta) {
		w.refusef(meta.Where(), "`meta` must be an object of literals, since its keys go into the JSON as they are")
		return canonical
	}
	others := without(fieldsOf(meta), meaningful...)
	if full := patched(canonical, fieldsOf(meta)); len(others) == len(fieldsOf(meta)) || readsRight(full) {
		return full
	}
	return patched(canonical, others)
}
