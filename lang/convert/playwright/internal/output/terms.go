package output

import (
	"slices"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
)

// ScriptShape gives the text around the only hole of a script, or "" if it has none or several.
func ScriptShape(code *ir.JS) (shape string) {
	holes := 0
	for _, part := range code.Parts {
		shape += part.Text
		if part.Hole != nil {
			shape, holes = shape+"\x00", holes+1
		}
	}
	if holes != 1 {
		return ""
	}
	return shape
}

// nameScripts writes the use of a term in place of each script that has one.
func (p *Program) nameScripts() {
	use := func(e ir.Expr) ir.Expr {
		code, ok := e.(*ir.JS)
		if !ok || p.Scripts[ScriptShape(code)] == "" || p.isDefined(p.Scripts[ScriptShape(code)]) {
			return nil
		}
		name, general := ir.Name{Text: p.Scripts[ScriptShape(code)]}, shallowCopy(code)
		hole := operandsOf(general)[0].value
		element := *hole
		*hole = &ir.Var{Name: "element"}
		if !slices.ContainsFunc(p.Terms, func(d *ir.Definition) bool { return d.Name == name }) {
			p.Terms = append(p.Terms, &ir.Definition{Name: name, Function: true, Params: []ir.Name{{Text: "element"}}, Value: general})
		}
		return &ir.Apply{Name: name, Args: ir.Args{{Positional: true, Value: element}}}
	}
	var rewrite func(block []ir.Step)
	rewrite = func(block []ir.Step) {
		for i, step := range block {
			for _, inner := range ir.Blocks(step) {
				rewrite(inner)
			}
			if call, ok := step.(*ir.Call); !ok || call.Name.Text != "eval" {
				replaceOperands(step, use)
			} else if value := use(call.Args.Get("expression")); value != nil && call.SaveAs.Text != "" {
				block[i] = &ir.Let{StepInfo: call.StepInfo, Name: call.SaveAs, Value: value}
			}
		}
	}
	for _, b := range p.editable() {
		rewrite(b.Steps)
		rewrite(b.Teardown)
	}
}

// moveScriptsToNode lets Node work out what a mock's helper would ask of a page, which is waiting for its answer.
func (p *Program) moveScriptsToNode() {
	inNode := func(e ir.Expr) ir.Expr {
		if code, ok := e.(*ir.JS); ok {
			return &ir.NodeJS{Parts: code.Parts}
		}
		return nil
	}
	for _, b := range p.editable() {
		for step := range ir.AllSteps(b.Steps, b.Teardown) {
			if call, ok := step.(*ir.Call); ok && jsgen.NamedHelper(call) != nil {
				helper := p.Helpers[jsgen.NamedHelper(call).Value.(string)]
				for inner := range ir.AllSteps(helper.Steps) {
					if !helper.Verbatim {
						replaceOperands(inner, inNode)
					}
				}
			}
		}
	}
}

// addTerms gives a file its own copy of those that it uses.
func (p *Program) addTerms(file *ir.File) {
	var free []ir.FreeName
	for _, seq := range file.Sequences {
		free = append(free, seq.FreeNames()...)
	}
	for _, d := range file.Definitions {
		free = append(free, d.FreeNames()...)
	}
	for _, term := range slices.Backward(p.Terms) {
		if slices.ContainsFunc(free, func(name ir.FreeName) bool { return name.Text == term.Name.Text }) {
			own := *term
			own.File, file.Definitions = file, slices.Insert(file.Definitions, 0, &own)
		}
	}
}

// Substitute puts values in place of the variables of those names.
func Substitute(e ir.Expr, names []string, values []ir.Expr) ir.Expr {
	return replace(e, func(part ir.Expr) ir.Expr {
		if at := slices.Index(names, ir.VarName(part)); at >= 0 {
			return values[at]
		}
		return nil
	})
}
