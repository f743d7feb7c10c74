package devharness

import (
	"maps"
	"slices"

	"seq/lang/internal/jsontree"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Schema returns a JSON Schema (draft 7) of sequence files that use the registry's tools.
func Schema(registry *schema.Registry) []byte {
	text := keys("type", "string")
	steps := keys("type", "array", "items", ref("step"))
	// Its keys are distinct and its values are literals, so it always encodes.
	encoded, _ := jsontree.Encode(keys(
		"$schema", "http://json-schema.org/draft-07/schema#",
		"title", "A sequence for seq and devharness",
		"type", "object",
		"anyOf", []ir.Expr{keys("required", []string{"commands"}), keys("required", []string{keyDefinitions})},
		"properties", keys(
			"name", described(text, "The name by which others call it."),
			"description", described(text, "What it does."),
			"expectedOutcome", described(text, "What is so when it has passed."),
			"startUrl", described(text, "The page to open first."),
			"tags", described(keys("type", "array", "items", text), "Labels by which a suite selects it."),
			"requiredConnections", described(keys("type", "array", "items", keys(
				"type", "object", "required", []string{"reference"},
				"properties", keys("reference", text, "profile", text, "url", text, "role", text, "forceNewInstance", keys("type", "boolean")),
			)), "Further browsers, each with storage of its own."),
			"requiredSockets", described(keys("type", "array", "items", text), "Parts of the addresses of WebSockets that must stay healthy."),
			"commands", described(steps, "The steps."),
			"teardown", described(steps, "Steps that run afterwards, whatever the outcome."),
			keyKind, described(keys("enum", []string{kindHelper, kindBlock}), "Marks a file that is only ever called."),
			keyDefinitions, described(definitionsSchema(), "In a file of its own: definitions that sequences share, for `seq import`."),
		),
		"definitions", keys(
			"computed", keys("anyOf", []ir.Expr{
				keys("type", "string", "pattern", `\{\{\s*(var:|timestamp)`),
				keys("type", "object", "required", []string{keyExpr},
					"properties", keys(keyExpr, described(text, "An expression of the .seq language."))),
			}),
			"step", stepSchema(registry),
		),
	))
	return encoded
}

// keys makes an object of names and values in turn. A value is JSON already, a scalar, or a slice of JSON or of strings.
func keys(pairs ...any) *ir.Object {
	result := &ir.Object{}
	for i := 0; i < len(pairs); i += 2 {
		var value ir.Expr
		switch v := pairs[i+1].(type) {
		case ir.Expr:
			value = v
		case []ir.Expr:
			value = &ir.List{Items: v}
		case []string:
			value = listOf(v, func(text string) ir.Expr { return literal(text) })
		case nil:
		default:
			value = literal(v)
		}
		result.Fields = with(result.Fields, pairs[i].(string), value)
	}
	return result
}

func ref(name string) *ir.Object { return keys("$ref", "#/definitions/"+name) }

func described(of *ir.Object, doc string) *ir.Object {
	return object(withText(of.Fields, "description", doc))
}

// when applies a schema to objects whose key has this value.
func when(key, value string, then *ir.Object) ir.Expr {
	return keys("if", keys("required", []string{key}, "properties", keys(key, keys("const", value))), "then", then)
}

func stepSchema(registry *schema.Registry) *ir.Object {
	var names, docs []string
	var cases []ir.Expr
	add := func(name, doc string, params *ir.Object) {
		names, docs = append(names, name), append(docs, doc)
		cases = append(cases, when("tool", name, keys("properties", keys("params", params))))
	}
	for _, tool := range registry.Tools() {
		add(tool.Name, tool.Doc, toolSchema(tool))
	}
	flowDocs := map[string]string{
		"conditional": "Runs a sequence if a condition holds.",
		"forEach":     "Runs a sequence for each item of a list.",
	}
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		if flowDocs[name] == "" {
			flowDocs[name] = "A statement of the .seq language, which devharness refuses."
		}
		add(name, flowDocs[name], shapeSchema(name, shapes[name]))
	}
	add(toolDeclare, "Declarations that devharness lacks. It must be the first step.", shapeSchema(toolDeclare, declareShape))
	return keys(
		"type", "object", "required", []string{"tool"},
		"properties", keys(
			"tool", keys("enum", names, "enumDescriptions", docs),
			"params", keys("type", "object"),
			"comment", keys("type", "string"),
			"delay", described(keys("type", "number"), "How many milliseconds to pause before the step."),
		),
		"allOf", cases,
	)
}

func connectionSchema() ir.Arg {
	return named("connectionReason", described(keys("type", "string"), "The browser or tab to run the step in."))
}

func shapeSchema(tool string, of shape) *ir.Object {
	properties := ir.Args{connectionSchema()}
	for _, name := range of.params {
		value := keys()
		switch isBlock := slices.Contains([]string{"then", "else", "do", "catch"}, name); {
		case isBlock && (tool == "conditional" || tool == "forEach"):
			value = described(keys("type", "string"), "The name of the sequence to run.")
		case isBlock:
			value = keys("type", "array", "items", ref("step"))
		case name == "definitions":
			value = definitionsSchema()
		}
		properties = with(properties, name, value)
	}
	return keys("properties", object(properties), "required", of.params[:of.required], "additionalProperties", false)
}

func definitionsSchema() *ir.Object {
	text := keys("type", "string")
	return keys("type", "array", "items", keys(
		"type", "object", "required", definitionShape.params[:definitionShape.required], "additionalProperties", false,
		"properties", keys(
			"name", text,
			"params", described(keys("type", "array", "items", text), "Makes it a function of these."),
			"value", described(text, "An expression of the .seq language."),
			"comment", text,
		),
	))
}

// toolSchema accepts each of a tool's parameters on all of its actions, as devharness does.
func toolSchema(tool *schema.Tool) *ir.Object {
	properties := ir.Args{connectionSchema(), named(paramOnly, described(keys("const", true), "Makes devharness refuse the step."))}
	for _, option := range schema.StepOptions[:2] {
		properties = with(properties, option.Name, paramSchema(option))
	}
	var names, docs []string
	var cases []ir.Expr
	variants := map[string][]schema.Param{}
	for _, action := range tool.Actions {
		var required []string
		for _, param := range action.Params {
			variants[param.Name] = append(variants[param.Name], param)
			if param.Required {
				required = append(required, param.Name)
			}
		}
		if action.Result != nil {
			properties = with(properties, "saveAs", described(keys("type", "string"), "The variable that takes the result."))
		}
		names, docs = append(names, action.Name), append(docs, action.Doc)
		switch {
		case required == nil:
		case action.Name == "":
			cases = append(cases, keys("required", required))
		default:
			cases = append(cases, when("action", action.Name, keys("required", required)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		properties = with(properties, name, paramSchema(variants[name]...))
	}
	if tool.Action("") == nil {
		properties = with(properties, "action", keys("enum", names, "enumDescriptions", docs))
		cases = append(cases, keys("required", []string{"action"}))
	}
	result := keys("properties", object(properties), "additionalProperties", false)
	return object(with(result.Fields, "allOf", listOf(cases, func(e ir.Expr) ir.Expr { return e })))
}

// paramSchema covers the parameters that share a name within a tool.
func paramSchema(variants ...schema.Param) *ir.Object {
	choices := []ir.Expr{ref("computed")}
	for _, param := range variants {
		if choice := typeSchema(param.Type); !slices.ContainsFunc(choices, func(e ir.Expr) bool { return same(e, choice) }) {
			choices = slices.Insert(choices, len(choices)-1, ir.Expr(choice))
		}
	}
	return described(keys("anyOf", choices, "default", variants[0].Default), variants[0].Doc)
}

func typeSchema(t *schema.Type) *ir.Object {
	if t.Kind == schema.KindAny {
		return keys()
	}
	var kinds []string
	inJSON := []schema.Kind{schema.KindString, schema.KindNumber, schema.KindBoolean, schema.KindList, schema.KindObject, schema.KindNull}
	for i, kind := range inJSON {
		if t.Kind&kind != 0 {
			kinds = append(kinds, []string{"string", "number", "boolean", "array", "object", "null"}[i])
		}
	}
	fields := keys("type", kinds).Fields
	if t.Kind == schema.KindString {
		fields = append(fields, keys("enum", t.Enum).Fields...)
	}
	if t.Elem != nil && t.Kind&schema.KindList != 0 {
		fields = with(fields, "items", paramSchema(schema.Param{Type: t.Elem}))
	} else if t.Elem != nil {
		fields = with(fields, "additionalProperties", paramSchema(schema.Param{Type: t.Elem}))
	}
	var properties ir.Args
	for _, field := range t.Fields {
		properties = with(properties, field.Name, paramSchema(schema.Param{Type: field.Type, Doc: field.Doc}))
	}
	if properties != nil {
		fields = with(fields, "properties", object(properties))
	}
	return object(fields)
}
