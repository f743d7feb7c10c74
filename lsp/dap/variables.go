package dap

import (
	"errors"
	"strconv"

	"github.com/google/go-dap"

	"seq/interp/live"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

// handles numbers the lists and objects that the editor may open during one pause. The first is the scope itself.
type handles struct {
	pause  *live.Pause
	values []value.Value
}

const scopeReference = 1

func (h *handles) belongTo(pause *live.Pause) {
	if h.pause != pause {
		h.pause, h.values = pause, []value.Value{nil}
	}
}

// scopes has one scope for every frame, as a run has one store of variables.
func scopes() dap.ScopesResponseBody {
	return dap.ScopesResponseBody{Scopes: []dap.Scope{{Name: "Variables", PresentationHint: "locals", VariablesReference: scopeReference}}}
}

func (a *adapter) variables(reference int) (any, error) {
	if reference < 1 || reference > len(a.handles.values) {
		return nil, errors.New("that value belongs to an earlier pause")
	}
	container := a.handles.values[reference-1]
	if reference == scopeReference {
		all, err := a.handles.pause.Variables()
		if err != nil {
			return nil, err
		}
		container = all
	}
	body := dap.VariablesResponseBody{Variables: []dap.Variable{}}
	switch container := container.(type) {
	case *value.Object:
		for name, v := range container.All() {
			body.Variables = append(body.Variables, a.variable(name, v))
		}
	case []value.Value:
		for i, v := range container {
			body.Variables = append(body.Variables, a.variable(strconv.Itoa(i), v))
		}
	}
	return body, nil
}

func (a *adapter) variable(name string, v value.Value) dap.Variable {
	const longestSummary = 200
	shown := dap.Variable{Name: name, Value: value.Show(v), Type: value.KindOf(v).String()}
	switch v.(type) {
	case *value.Object, []value.Value:
		a.handles.values = append(a.handles.values, v)
		shown.VariablesReference = len(a.handles.values)
		shown.Value = diag.Clip(shown.Value, longestSummary)
	}
	return shown
}

func (a *adapter) setVariable(pause *live.Pause, args dap.SetVariableArguments) (any, error) {
	if args.VariablesReference != scopeReference {
		return nil, errors.New("a value never changes in part; set the whole variable")
	}
	if _, err := pause.Evaluate(a.life, args.Value); err != nil {
		return nil, err
	}
	if _, err := pause.Enter(a.life, "let "+ir.PrintExpr(&ir.Literal{Value: args.Name})+" = ("+args.Value+")"); err != nil {
		return nil, err
	}
	all, err := pause.Variables()
	shown := a.variable(args.Name, all.Get(args.Name))
	return dap.SetVariableResponseBody{Value: shown.Value, Type: shown.Type, VariablesReference: shown.VariablesReference}, err
}
