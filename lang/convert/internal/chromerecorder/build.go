package chromerecorder

import (
	"encoding/json"
	"strings"

	"seq/lang/convert/internal/irbuild"
	"seq/lang/ir"
)

func literal(value any) ir.Expr { return &ir.Literal{Value: value} }

func arg(name string, value any) ir.Arg {
	if e, ok := value.(ir.Expr); ok {
		return irbuild.Named(name, e)
	}
	return irbuild.Named(name, literal(value))
}

// call makes a step. An argument whose value is nil is left out.
func (w *writer) call(verb string, args ...ir.Arg) *ir.Call {
	call := &ir.Call{Name: ir.Name{Text: verb}, Verb: w.registry.Verb(verb)}
	for _, each := range args {
		if each.Value != nil {
			irbuild.SetArg(call, each.Name.Text, each.Value)
		}
	}
	return call
}

// script gives code as js`…`, or as a string if it cannot stand in one.
func script(code string) ir.Expr {
	if code != "" && ir.FitsJS(code) {
		return &ir.JS{Parts: []ir.Part{{Text: code}}}
	}
	return literal(code)
}

func jsValue(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	return strings.TrimSpace(text.String())
}
