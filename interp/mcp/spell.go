package mcp

import (
	"fmt"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// spell returns the .seq text of a command in devharness's JSON, without its connection.
func (s *server) spell(toolName string, args *value.Object) (string, error) {
	if name, given := args.Lookup(connectionParam.Name); given {
		if err := interp.Conform(name, connectionParam.Type, connectionParam.Name); err != nil {
			return "", err
		}
	}
	found := locators{stem: "locator"}
	for strings.Contains(string(value.JSON(args)), found.stem) {
		found.stem += "_"
	}
	params := value.NewObject()
	for name, v := range args.All() {
		if name != connectionParam.Name {
			params.Set(name, found.setAside(v, s.typeOf(toolName, args.String("action"), name)))
		}
	}
	command := value.NewObject().Set("tool", toolName).Set("params", params)
	document := value.NewObject().Set("name", toolName).Set("commands", []value.Value{command})
	file, mistakes := devharness.Read(diag.NewSource(toolName, string(value.JSON(document))), s.Tools.Schemas)
	for _, mistake := range mistakes {
		if mistake.Severity == diag.Error || mistake.Code == devharness.CodeBadCondition {
			return "", fault.New(fault.BadArgs, "%s", mistake.Message).WithNext("%s", mistake.Advice)
		}
	}
	if len(file.Sequences) != 1 || len(file.Sequences[0].Steps) != 1 {
		return "", fault.New(fault.BadArgs, "`%s` is no step", toolName)
	}
	return strings.NewReplacer(found.pairs...).Replace(ir.PrintStep(file.Sequences[0].Steps[0])), nil
}

// typeOf returns the declared type of a parameter, or nil.
func (s *server) typeOf(toolName, actionName, name string) *schema.Type {
	if declared := s.Tools.Schemas.Tool(toolName); declared != nil {
		for _, action := range declared.Actions {
			if param := action.Params.Named(name); param != nil && (action.Name == actionName || action.Name == "") {
				return param.Type
			}
		}
	}
	return nil
}

// locators carries those that were given as .seq text through the reading of JSON, each as a variable of a name that nothing else has.
type locators struct {
	stem string
	// pairs holds each such name, followed by its locator.
	pairs []string
}

func (l *locators) setAside(v value.Value, t *schema.Type) value.Value {
	if t == nil {
		return v
	}
	switch v := v.(type) {
	case string:
		if e, mistakes := ir.ParseExpr(diag.NewSource("", v)); takesLocator(t) && !diag.HasErrors(mistakes) && isLocator(e) {
			name := fmt.Sprintf("%s%d_", l.stem, len(l.pairs))
			l.pairs = append(l.pairs, name, ir.PrintExpr(e))
			return "{{var:" + name + "}}"
		}
	case []value.Value:
		items := make([]value.Value, len(v))
		for i, item := range v {
			items[i] = l.setAside(item, t.Elem)
		}
		return items
	case *value.Object:
		object := value.NewObject()
		for key, item := range v.All() {
			due := t.Elem
			if field := t.Field(key); field != nil {
				due = field.Type
			}
			object.Set(key, l.setAside(item, due))
		}
		return object
	}
	return v
}

// isLocator reports whether an expression is a call. CSS never is one, so a misspelt locator is named as such.
func isLocator(e ir.Expr) bool {
	_, isCall := e.(*ir.Apply)
	return isCall
}
