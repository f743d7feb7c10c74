package jsgen

import (
	"maps"

	"seq/lang/ir"
)

// locals says how the variables of one function are declared.
type locals struct {
	// constant names are declared by the statement that binds them; hoisted ones at the top.
	constant nameSet
	hoisted  []string
	bindings map[string]int
	// read, compared and descended say how names are used: at all, beside == or !=, before a dot or a bracket.
	read, compared, descended nameSet
}

// planLocals makes a name a constant if each read is in the scope of one binding, and no binding is in that of another.
func planLocals(program *Program, seq *ir.Sequence, hoist bool) locals {
	plan := scopeWalk{program: program, mutable: nameSet{}, locals: locals{
		constant: nameSet{}, bindings: map[string]int{}, read: nameSet{}, compared: nameSet{}, descended: nameSet{},
	}}
	inScope := plan.block(seq.Steps, nameSet{})
	if hoist {
		inScope = nameSet{}
	}
	plan.block(seq.Teardown, inScope)
	elsewhere := func(name string) bool { return seq.Param(name) != nil || program.isShared(seq, name) }
	for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
		// One pattern binds a loop's item and its index, so it declares both or neither.
		if loop, ok := step.(*ir.ForEach); ok && plan.needs(program, seq, loop.IndexName()) {
			item, index := loop.Item.Text, loop.IndexName()
			assigned := plan.mutable[item] || plan.mutable[index] || elsewhere(item) || elsewhere(index)
			plan.mutable[item], plan.mutable[index] = assigned, assigned
		}
	}
	for _, name := range plan.order {
		switch {
		case elsewhere(name):
		case plan.mutable[name]:
			plan.hoisted = append(plan.hoisted, name)
		default:
			plan.constant[name] = true
		}
	}
	return plan.locals
}

// needs reports whether anything reads the variable, here or in another block.
func (l locals) needs(program *Program, seq *ir.Sequence, name string) bool {
	return l.read[name] || program.isShared(seq, name)
}

type scopeWalk struct {
	locals
	program *Program
	mutable nameSet
	order   []string
}

func (w *scopeWalk) block(steps []ir.Step, outer nameSet) nameSet {
	inScope := maps.Clone(outer)
	for _, step := range steps {
		if loop, ok := step.(*ir.ForEach); ok {
			w.use(inScope, nil, loop.List, loop.Max)
			inside := maps.Clone(inScope)
			w.bind(inside, step)
			w.use(inside, nil, loop.Where)
			w.block(loop.Body, inside)
			continue
		}
		if try, ok := step.(*ir.Try); ok {
			w.block(try.Body, inScope)
			inside := maps.Clone(inScope)
			w.bind(inside, step)
			w.block(try.Catch, inside)
			continue
		}
		w.use(inScope, assertedBy(step), ir.Exprs(step)...)
		for _, block := range ir.Blocks(step) {
			w.block(block, inScope)
		}
		w.bind(inScope, step)
	}
	return inScope
}

// assertedBy gives the condition that becomes a matcher rather than an operator.
func assertedBy(step ir.Step) ir.Expr {
	if expect, ok := step.(*ir.Expect); ok {
		return expect.Condition
	}
	return nil
}

func (w *scopeWalk) bind(inScope nameSet, step ir.Step) {
	for _, name := range boundBy(step) {
		w.mutable[name] = w.mutable[name] || inScope[name]
		inScope[name] = true
		w.bindings[name]++
		if w.bindings[name] == 1 {
			w.order = append(w.order, name)
		}
	}
}

func (w *scopeWalk) use(inScope nameSet, asserted ir.Expr, exprs ...ir.Expr) {
	mark := func(set nameSet, operands ...ir.Expr) {
		for _, operand := range operands {
			if v, ok := operand.(*ir.Var); ok {
				set[v.Name] = true
			}
		}
	}
	w.program.eachRead(func(name string) {
		w.read[name] = true
		w.mutable[name] = w.mutable[name] || !inScope[name]
	}, exprs...)
	for _, e := range exprs {
		ir.Inspect(e, func(e ir.Expr) bool {
			switch e := e.(type) {
			case *ir.Field:
				mark(w.descended, e.X)
			case *ir.Index:
				mark(w.descended, e.X)
			case *ir.Binary:
				if e != asserted && (e.Op.Text == "==" || e.Op.Text == "!=") {
					mark(w.compared, e.Left, e.Right)
				}
			}
			return true
		})
	}
}
