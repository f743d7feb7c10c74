package live

import (
	"context"
	"slices"
	"strings"

	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

// DeclarationsFor returns what a sequence of steps that were run at this pause must declare to stand alone:
// the run's start, and a param for each of the run's variables that they read.
func (p *Pause) DeclarationsFor(steps []string) (lines []string, err error) {
	err = p.withScope(context.Background(), func(context.Context) error {
		lines = p.declarationsFor(steps)
		return nil
	})
	return lines, err
}

func (p *Pause) declarationsFor(steps []string) (lines []string) {
	variables := p.Scope.Variables()
	var known []string
	var declare func(e ir.Expr) bool
	declare = func(e ir.Expr) bool {
		read, isVar := e.(*ir.Var)
		if !isVar || !variables.Has(read.Name) || slices.Contains(known, read.Name) {
			return true
		}
		known = append(known, read.Name)
		param := p.paramFor(read.Name, variables.Get(read.Name))
		ir.Inspect(param.Default, declare)
		lines = append(lines, p.spellParam(param, variables.Keys()))
		return true
	}
	if start := p.run.Sequence.Start; start != nil {
		ir.Inspect(start, declare)
		lines = slices.Insert(lines, 0, "start "+p.Mask(ir.PrintExpr(start, variables.Keys()...)))
	}
	parsed, _ := ir.ParseSteps(diag.NewSource(InputName, strings.Join(steps, "\n")), p.run.options.Tools.Schemas, variables.Keys()...)
	for step := range ir.AllSteps(parsed) {
		for _, e := range ir.Exprs(step) {
			ir.Inspect(e, declare)
		}
		known = append(known, boundBy(step)...)
	}
	return lines
}

func boundBy(step ir.Step) []string {
	switch step := step.(type) {
	case *ir.Let:
		return []string{step.Name.Text}
	case *ir.Call:
		return []string{step.SaveAs.Text}
	case *ir.ForEach:
		return []string{step.Item.Text, step.IndexName()}
	}
	return nil
}

// paramFor is the run's own param of that name, or else one whose default is the variable's value.
func (p *Pause) paramFor(name string, v value.Value) *ir.Param {
	own := p.run.Sequence.Param(name)
	if own != nil && (own.Secret || own.Default != nil) {
		return own
	}
	text := string(value.JSON(v))
	if target, isLocator := v.(locator.Locator); isLocator {
		text = target.String()
	} else {
		text = strings.ReplaceAll(text, "{{", `\{\{`) // In JSON they can only stand in a string.
	}
	param := &ir.Param{Name: ir.Name{Text: name}, Secret: p.Scope.HoldsSecret(name)}
	if e, mistakes := ir.ParseExpr(diag.NewSource(InputName, text)); !param.Secret && !diag.HasErrors(mistakes) {
		param.Default = e
	}
	return param
}

// spellParam leaves out a default that spells a secret.
func (p *Pause) spellParam(param *ir.Param, variables []string) string {
	line := "param " + param.Name.Text
	if param.Secret {
		line = "secret " + param.Name.Text
	}
	if param.Type.Text != "" {
		line += ": " + param.Type.Text
	}
	if param.Default == nil {
		return line
	}
	text := ir.PrintExpr(param.Default, variables...)
	if lookup, isCall := param.Default.(*ir.Apply); p.Mask(text) == text || isCall && lookup.Name.Text == "env" && len(lookup.Args) == 1 {
		line += " = " + text
	}
	return line
}
