package jsgen

import (
	"regexp"
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// A check for absence passes by a slip only if its target matches at no moment of the run. Export takes
// a target that any other step uses for one that matches, and has the support file ask the page about the rest.

// absentTargets lists the targets that an expectation says are absent, hidden or counted 0.
func absentTargets(condition ir.Expr) []ir.Expr {
	switch e := condition.(type) {
	case *ir.Unary:
		if is, ok := e.X.(*ir.Is); ok {
			return absentTargets(&ir.Is{X: is.X, Not: !is.Not, State: is.State})
		}
	case *ir.Is:
		denies := slices.Contains([]string{"absent", "hidden"}, e.State.Text)
		affirms := slices.Contains([]string{"present", "visible", "rendered"}, e.State.Text)
		if denies && !e.Not || affirms && e.Not {
			return []ir.Expr{e.X}
		}
	case *ir.Binary:
		if e.Op.Text == "and" {
			return append(absentTargets(e.Left), absentTargets(e.Right)...)
		}
		if count, ok := e.Left.(*ir.Read); ok && count.What.Text == "count" && e.Op.Text == "==" && LiteralValue(e.Right) == 0.0 {
			return []ir.Expr{count.X}
		}
	}
	return nil
}

var idInSelector = regexp.MustCompile(`#([\w-]+)|\[[\w-]+=["']?([\w-]+)`)

// eachKey visits the parts of an expression in which a slip can hide: ids, named roles, frames, and variables.
func (p *Program) eachKey(e ir.Expr, visit func(key string)) {
	exprs := []ir.Expr{e}
	for _, d := range p.Links.Reached(e) {
		exprs = append(exprs, d.Value)
	}
	for _, each := range exprs {
		ir.Inspect(each, func(e ir.Expr) bool {
			switch e := e.(type) {
			case *ir.Literal:
				text, _ := ir.Text(e)
				for _, found := range idInSelector.FindAllStringSubmatch(text, -1) {
					visit("id " + found[1] + found[2])
				}
			case *ir.Var:
				visit("variable " + e.Name)
			case *ir.Apply:
				hasName := e.Args.Get("name") != nil && (e.Name.Text == "role" || slices.Contains(schema.Roles, e.Name.Text))
				if hasName || e.Name.Text == "testid" || e.Name.Text == "frame" || p.Links[e] != nil {
					visit(ir.PrintExpr(&ir.Apply{Name: e.Name, Args: e.Args}))
				}
			}
			return true
		})
	}
}

// matchedKeys gives, for each block, the keys that the steps of its runs use other than to check for absence.
func (p *Program) matchedKeys() bitSets {
	sets := p.newBitSets()
	for _, seq := range p.Sequences {
		for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
			expect, isExpect := step.(*ir.Expect)
			if _, isLet := step.(*ir.Let); isExpect && len(absentTargets(expect.Condition)) > 0 || isLet && !p.looksAtPage(step) {
				continue
			}
			for _, e := range ir.Exprs(step) {
				p.eachKey(e, func(key string) { sets.add(seq, p.bit(key)) })
			}
		}
	}
	p.spreadOverRuns(sets)
	return sets
}

func (p *Program) looksAtPage(step ir.Step) bool {
	return slices.ContainsFunc(ir.Exprs(step), p.Links.LooksAtPage)
}

// SuspectTargets lists the targets of an expectation that may be absent only by a slip.
func (f *Func) SuspectTargets(s *ir.Expect) []ir.Expr {
	if !f.fails(nearMiss) {
		return nil
	}
	return slices.DeleteFunc(absentTargets(s.Condition), func(target ir.Expr) bool {
		suspect := false
		f.Program.eachKey(target, func(key string) { suspect = suspect || !f.matched.has(f.Sequence, f.Program.bit(key)) })
		return !suspect || f.TypeOf(target).Kind&schema.Target.Kind == 0
	})
}
