package devharness

import (
	"cmp"
	"maps"
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// call writes a step that runs a tool, and says why devharness cannot run it, if so.
func (w *writer) call(call *ir.Call, connection ir.Expr) (step ir.Args, gap string) {
	action := call.Verb.Action
	args := slices.Clone(call.Args)
	for _, name := range slices.Sorted(maps.Keys(call.Verb.Fixed)) {
		args = with(args, name, literal(call.Verb.Fixed[name]))
	}
	if param := action.Params.Named(requiredThere[action.FullName()]); param != nil && args.Get(param.Name) == nil {
		args = with(args, param.Name, literal(param.Default))
	}
	w.foreign = nil
	params := withText(nil, "action", action.Name)
	for _, arg := range args {
		params = with(params, arg.Name.Text, w.value(plainScript(action, arg)))
		gap = cmp.Or(gap, misread(action, arg))
	}
	for _, option := range w.options(&call.StepInfo) {
		name := option.Name.Text
		if name == "timeout" && action.Params.Named("timeoutMs") != nil && params.Get("timeoutMs") == nil {
			name = "timeoutMs"
		}
		params = with(params, name, option.Value)
	}
	params = withText(params, "saveAs", call.SaveAs.Text)
	if w.foreign != nil {
		gap = diag.Quote(ir.PrintExpr(w.foreign))
	}
	if (gap != "" || !existsThere(action)) && isDevharnessTool(action.Tool) {
		params = with(params, paramOnly, literal(true))
	}
	step = assemble(action.Tool.Name, params, &call.StepInfo, connection)
	if !existsThere(action) {
		return step, "devharness has no " + diag.Quote(call.Verb.Name)
	}
	gap = cmp.Or(gap, refused(call, params, connection != nil))
	if gap != "" {
		gap = "devharness cannot run " + diag.Quote(call.Verb.Name) + " with " + gap
	}
	return step, gap
}

// plainScript gives JavaScript without holes as the string that devharness takes.
func plainScript(action *schema.Action, arg ir.Arg) ir.Expr {
	js, ok := arg.Value.(*ir.JS)
	if param := action.Params.Named(arg.Name.Text); !ok || param == nil || param.Use != schema.Script {
		return arg.Value
	}
	if len(js.Parts) == 1 && js.Parts[0].Hole == nil && !tokenPattern().MatchString(js.Parts[0].Text) {
		return literal(js.Parts[0].Text)
	}
	return js
}

// asCall writes a statement as a call of one of devharness's actions.
// It returns nil unless devharness can run that, and it reads as the statement again.
func (w *writer) asCall(step ir.Step, call *ir.Call, action, keyword string, connection ir.Expr) ir.Args {
	call.Verb = w.registry.Verb(action)
	if call.Verb == nil || call.Args == nil {
		return nil
	}
	call.StepInfo = *step.Info()
	written, gap := w.call(call, connection)
	if gap != "" {
		return nil
	}
	for _, fields := range []ir.Args{written, withText(written, keyVerb, keyword)} {
		if back, _ := w.reader().step(object(fields)); same(back, step) {
			return fields
		}
	}
	return nil
}
