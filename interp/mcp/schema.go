package mcp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"seq/interp/value"
	"seq/lang/schema"
)

// A client puts the whole list of tools before its model at every turn. So the list has each parameter's name and type, and a
// sentence for each tool, and the `doc` tool has the rest.

func optional(name string, t *schema.Type, doc string) schema.Param {
	return schema.Param{Name: name, Type: t, Doc: doc}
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
	{schema.KindString | schema.KindLocator, "string"},
	{schema.KindNumber, "number"},
	{schema.KindBoolean, "boolean"},
	{schema.KindList, "array"},
	{schema.KindObject, "object"},
}

// jsonSchema spells a type in the part of JSON Schema that clients agree on. It allows further fields: the server checks them.
func jsonSchema(t *schema.Type) *value.Object {
	// Clients disagree on how to allow null, so such a type is left open, as Any is.
	if t.Kind&schema.KindNull != 0 {
		return value.NewObject()
	}
	var forms []value.Value
	for _, kind := range jsonKinds {
		if t.Kind&kind.kinds != 0 {
			forms = append(forms, jsonForm(t, kind.name))
		}
	}
	switch len(forms) {
	case 1:
		return forms[0].(*value.Object)
	case 0:
		return value.NewObject()
	}
	return value.NewObject().Set("anyOf", forms)
}

func jsonForm(t *schema.Type, kind string) *value.Object {
	form := value.NewObject().Set("type", kind)
	switch {
	case kind == "string" && t.Enum != nil:
		form.Set("enum", value.Texts(t.Enum))
	case kind == "array":
		form.Set("items", jsonSchema(cmp.Or(t.Elem, schema.Any)))
	case kind == "object" && t.Fields != nil:
		properties := value.NewObject()
		var required []string
		for _, field := range t.Fields {
			properties.Set(field.Name, jsonSchema(field.Type))
			if !field.Optional {
				required = append(required, field.Name)
			}
		}
		form.Set("properties", properties)
		if required != nil {
			form.Set("required", value.Texts(required))
		}
	}
	return form
}

// paramsOf joins the parameters of a tool's actions into the one list that a client sees.
func paramsOf(actions []*schema.Action) schema.Params {
	var params schema.Params
	if actions[0].Name != "" {
		var names []string
		for _, action := range actions {
			names = append(names, action.Name)
		}
		params = append(params, schema.Param{Name: "action", Type: schema.Enum(names...), Required: true})
	}
	for _, action := range actions {
		for _, param := range action.Params.Listed() {
			if known := params.Named(param.Name); known != nil {
				known.Type = widen(known.Type, param.Type)
				continue
			}
			param.Required = param.Required && len(actions) == 1
			params = append(params, param)
		}
	}
	return params
}

// widen returns a type that allows what either does. The interpreter holds each action to its own.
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

var sentenceEnd = regexp.MustCompile(`\.\s`)

// summaryOf says in a sentence what a tool does.
func summaryOf(tool *schema.Tool) string {
	doc := tool.Doc
	if len(tool.Actions) == 1 {
		doc = cmp.Or(doc, tool.Actions[0].Doc)
	}
	return strings.TrimSuffix(sentenceEnd.Split(doc, 2)[0], ".") + "."
}
