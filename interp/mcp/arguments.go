package mcp

import (
	"cmp"
	"encoding/json"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

func parseArguments(raw json.RawMessage) (*value.Object, error) {
	if len(raw) == 0 {
		return value.NewObject(), nil
	}
	v, err := value.Parse(raw)
	given, isObject := v.(*value.Object)
	if err != nil || v != nil && !isObject {
		return nil, fault.New(fault.BadArgs, "the arguments must be a JSON object")
	}
	return given.Clone(), nil
}

// stepOf returns the step that a call of a tool stands for, as it would in a JSON file, without its connection.
func (s *server) stepOf(toolName string, args *value.Object) (ir.Step, error) {
	var params ir.Args
	for name, v := range args.All() {
		if name != connectionParam.Name {
			params = append(params, ir.Arg{Name: ir.Name{Text: name}, Value: exprOf(v, s.typeOf(toolName, args.String("action"), name))})
		} else if err := interp.Conform(v, connectionParam.Type, name); err != nil {
			return nil, err
		}
	}
	step, mistakes := devharness.Command(toolName, params, s.Tools.Schemas)
	for _, mistake := range mistakes {
		if mistake.Severity == diag.Error || mistake.Code == devharness.CodeBadCondition {
			return nil, fault.New(fault.BadArgs, "%s", mistake.Message).WithNext("%s", mistake.Advice)
		}
	}
	return step, nil
}

// typeOf returns the declared type of a parameter, or Any.
func (s *server) typeOf(toolName, actionName, name string) *schema.Type {
	if declared := s.Tools.Schemas.Tool(toolName); declared != nil {
		for _, action := range declared.Actions {
			if param := action.Params.Named(name); param != nil && (action.Name == actionName || action.Name == "") {
				return param.Type
			}
		}
	}
	return schema.Any
}

// exprOf turns an argument into an expression. Where a target is due, a text that is a call is a locator: CSS never is one,
// so a misspelt locator is named as such.
func exprOf(v value.Value, t *schema.Type) ir.Expr {
	switch v := v.(type) {
	case string:
		if takesLocator(t) {
			e, mistakes := ir.ParseExpr(diag.NewSource("", v))
			if _, isCall := e.(*ir.Apply); isCall && !diag.HasErrors(mistakes) {
				return e
			}
		}
	case []value.Value:
		list := &ir.List{}
		for _, item := range v {
			list.Items = append(list.Items, exprOf(item, cmp.Or(t.Elem, schema.Any)))
		}
		return list
	case *value.Object:
		object := &ir.Object{}
		for key, item := range v.All() {
			due := cmp.Or(t.Elem, schema.Any)
			if field := t.Field(key); field != nil {
				due = field.Type
			}
			object.Fields = append(object.Fields, ir.Arg{Name: ir.Name{Text: key}, Value: exprOf(item, due)})
		}
		return object
	}
	return &ir.Literal{Value: v}
}

func takesLocator(t *schema.Type) bool {
	return t.Kind != schema.KindAny && t.Kind&schema.KindLocator != 0
}
