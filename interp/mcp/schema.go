package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/schema"
)

func parseArguments(raw json.RawMessage) (*value.Object, error) {
	args := value.NewObject()
	if len(raw) == 0 {
		return args, nil
	}
	v, err := value.Parse(raw)
	given, isObject := v.(*value.Object)
	if err != nil || v != nil && !isObject {
		return nil, fault.New(fault.BadArgs, "the arguments must be a JSON object")
	}
	return given.Clone(), nil
}

func may(name string, t *schema.Type, doc string) schema.Param {
	return schema.Param{Name: name, Type: t, Doc: doc}
}

func need(name string, t *schema.Type, doc string) schema.Param {
	return schema.Param{Name: name, Type: t, Doc: doc, Required: true}
}

func recordOf(params schema.Params) *schema.Type {
	fields := []schema.Field{}
	for _, param := range params {
		fields = append(fields, schema.Field{Name: param.Name, Type: param.Type, Doc: param.Doc, Optional: !param.Required})
	}
	return schema.Record(fields...)
}

// jsonKinds gives JSON's type for each kind that an argument can have. A locator is written as text.
var jsonKinds = []struct {
	kinds schema.Kind
	name  string
}{
	{schema.KindString | schema.KindLocator, "string"}, {schema.KindNumber, "number"}, {schema.KindBoolean, "boolean"},
	{schema.KindList, "array"}, {schema.KindObject, "object"}, {schema.KindNull, "null"},
}

// jsonSchema spells a type in the part of JSON Schema that clients agree on.
func jsonSchema(t *schema.Type, doc string) *value.Object {
	var forms []value.Value
	for _, kind := range jsonKinds {
		if t.Kind != schema.KindAny && t.Kind&kind.kinds != 0 {
			forms = append(forms, jsonForm(t, kind.name))
		}
	}
	spelled := value.NewObject()
	if len(forms) == 1 {
		spelled = forms[0].(*value.Object)
	} else if len(forms) > 1 {
		spelled.Set("anyOf", forms)
	}
	if takesLocator(t) {
		doc += ` CSS, or a .seq locator such as button("Save").`
	}
	if doc = strings.TrimSpace(doc); doc != "" {
		spelled.Set("description", doc)
	}
	return spelled
}

func takesLocator(t *schema.Type) bool {
	return t != nil && t.Kind != schema.KindAny && t.Kind&schema.KindLocator != 0
}

func jsonForm(t *schema.Type, kind string) *value.Object {
	form, elem := value.NewObject().Set("type", kind), t.Elem
	if elem == nil {
		elem = schema.Any
	}
	switch {
	case kind == "string" && t.Enum != nil:
		form.Set("enum", listOf(t.Enum))
	case kind == "array":
		form.Set("items", jsonSchema(elem, ""))
	case kind == "object" && t.Fields != nil:
		properties, required := value.NewObject(), []string{}
		for _, field := range t.Fields {
			if properties.Set(field.Name, jsonSchema(field.Type, field.Doc)); !field.Optional {
				required = append(required, field.Name)
			}
		}
		form.Set("properties", properties).Set("required", listOf(required)).Set("additionalProperties", t.Elem != nil)
	case kind == "object" && t.Elem != nil:
		form.Set("additionalProperties", jsonSchema(elem, ""))
	}
	return form
}

func listOf(texts []string) []value.Value {
	list := make([]value.Value, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

// paramsOf joins the parameters of a tool's actions into the one list that a client sees.
func paramsOf(actions []*schema.Action) schema.Params {
	var params schema.Params
	if actions[0].Name != "" {
		var names []string
		for _, action := range actions {
			names = append(names, action.Name)
		}
		params = append(params, need("action", schema.Enum(names...), ""))
	}
	for _, action := range actions {
		for _, param := range action.Params {
			if known := params.Named(param.Name); known != nil {
				known.Type = widen(known.Type, param.Type)
				continue
			}
			if param.Required = param.Required && len(actions) == 1; param.Default != nil && len(actions) == 1 {
				param.Doc += fmt.Sprintf(" Default: %s.", value.Show(param.Default))
			}
			params = append(params, param)
		}
	}
	return params
}

// widen returns a type that allows what either does. The door holds each action to its own.
func widen(a, b *schema.Type) *schema.Type {
	wide := &schema.Type{Kind: a.Kind | b.Kind}
	switch {
	case a.String() == b.String():
		return a
	case a.Enum != nil && b.Enum != nil:
		wide.Enum = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Enum, b.Enum))))
	}
	return wide
}

// describeTool says what each action does, and which parameters it takes; those that it needs have a star.
func describeTool(tool *schema.Tool, actions []*schema.Action) string {
	if len(actions) == 1 && actions[0].Name == "" {
		return actions[0].Doc
	}
	lines := []string{tool.Doc}
	for _, action := range actions {
		var names []string
		for _, param := range action.Params {
			if names = append(names, param.Name); param.Required {
				names[len(names)-1] += "*"
			}
		}
		lines = append(lines, fmt.Sprintf("- %s(%s): %s", action.Name, strings.Join(names, ", "), action.Doc))
	}
	return strings.Join(lines, "\n")
}
