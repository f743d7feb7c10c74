package interp

import (
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/schema"
)

// Conform fails with BAD_ARGS unless the value, which the message calls by name, has the type.
func Conform(v value.Value, t *schema.Type, name string) error {
	if value.KindOf(v)&t.Kind == 0 {
		return fault.New(fault.BadArgs, "`%s` must be a %s, not %s", name, t.Kind, value.Describe(v))
	}
	switch v := v.(type) {
	case string:
		if t.Enum != nil && !slices.Contains(t.Enum, v) {
			return fault.New(fault.BadArgs, "`%s` must be one of %s, not %s%s", name, strings.Join(t.Enum, ", "), value.Show(v),
				diag.DidYouMean(v, t.Enum))
		}
	case []value.Value:
		for i := 0; i < len(v) && t.Elem != nil; i++ {
			if err := Conform(v[i], t.Elem, name+"["+value.Text(float64(i))+"]"); err != nil {
				return err
			}
		}
	case *value.Object:
		return conformFields(v, t, name)
	}
	return nil
}

func conformFields(object *value.Object, t *schema.Type, name string) error {
	for _, field := range t.Fields {
		if !field.Optional && !object.Has(field.Name) {
			return fault.New(fault.BadArgs, "`%s` needs `%s`", name, field.Name)
		}
	}
	for key, v := range object.All() {
		due := t.Elem
		if field := t.Field(key); field != nil {
			due = field.Type
		}
		if due == nil && t.Fields != nil {
			return fault.New(fault.BadArgs, "`%s` has no field `%s`%s", name, key, diag.DidYouMean(key, t.FieldNames()))
		}
		if due != nil {
			if err := Conform(v, due, name+"."+key); err != nil {
				return err
			}
		}
	}
	return nil
}
