package output

import (
	"reflect"

	"seq/lang/ir"
)

// This file takes steps and expressions apart, so that their parts can be replaced.

// shallowCopy copies a step or an expression. It shares the steps and expressions inside, but not the lists that hold them.
func shallowCopy[T any](node T) T {
	copied := reflect.New(reflect.TypeOf(node).Elem())
	copied.Elem().Set(reflect.ValueOf(node).Elem())
	copyLists(copied.Elem())
	return copied.Interface().(T)
}

func copyLists(fields reflect.Value) {
	for i := range fields.NumField() {
		if field := fields.Field(i); field.Kind() == reflect.Struct {
			copyLists(field)
		} else if field.Kind() == reflect.Slice && !field.IsNil() {
			field.Set(reflect.AppendSlice(reflect.MakeSlice(field.Type(), 0, field.Len()), field))
		}
	}
}

// operand is a place that holds an expression, and the name of the argument that it is, if it is one.
type operand struct {
	value *ir.Expr
	name  string
}

// operandsOf lists the expressions directly inside a step or an expression.
func operandsOf(node any) (all []operand) {
	add := func(places ...*ir.Expr) {
		for _, place := range places {
			if *place != nil {
				all = append(all, operand{value: place})
			}
		}
	}
	addArgs := func(args ir.Args) {
		for i := range args {
			all = append(all, operand{&args[i].Value, args[i].Name.Text})
		}
	}
	addHoles := func(parts []ir.Part) {
		for i := range parts {
			add(&parts[i].Hole)
		}
	}
	switch n := node.(type) {
	case *ir.Template:
		addHoles(n.Parts)
	case *ir.JS:
		addHoles(n.Parts)
	case *ir.NodeJS:
		addHoles(n.Parts)
	case *ir.Range:
		add(&n.From, &n.To)
	case *ir.Comprehension:
		add(&n.Value, &n.List, &n.Filter)
	case *ir.List:
		for i := range n.Items {
			add(&n.Items[i])
		}
	case *ir.Object:
		addArgs(n.Fields)
	case *ir.Field:
		add(&n.X)
	case *ir.Index:
		add(&n.X, &n.Key)
	case *ir.Apply:
		add(&n.Receiver)
		addArgs(n.Args)
	case *ir.Read:
		addArgs(n.Args)
		add(&n.X)
	case *ir.Is:
		add(&n.X)
	case *ir.Unary:
		add(&n.X)
	case *ir.Binary:
		add(&n.Left, &n.Right)
	case *ir.Call:
		addArgs(n.Args)
	case *ir.Run:
		addArgs(n.Args)
	case *ir.Let:
		add(&n.Value)
	case *ir.Return:
		add(&n.Value)
	case *ir.Expect:
		add(&n.Condition)
	case *ir.WaitUntil:
		add(&n.Condition)
	case *ir.If:
		add(&n.Condition)
	case *ir.While:
		add(&n.Condition, &n.Max)
	case *ir.ForEach:
		add(&n.List, &n.Where, &n.Max)
	case *ir.RunNode:
		addHoles(n.Code.Parts)
	}
	if step, ok := node.(ir.Step); ok {
		addArgs(step.Info().Options)
	}
	return all
}

// blocksOf is ir.Blocks for blocks that are to be replaced.
func blocksOf(step ir.Step) []*[]ir.Step {
	switch s := step.(type) {
	case *ir.If:
		return []*[]ir.Step{&s.Then, &s.Else}
	case *ir.Try:
		return []*[]ir.Step{&s.Body, &s.Catch}
	case *ir.ForEach:
		return []*[]ir.Step{&s.Body}
	case *ir.While:
		return []*[]ir.Step{&s.Body}
	case *ir.On:
		return []*[]ir.Step{&s.Body}
	case *ir.WaitUntil:
		return []*[]ir.Step{&s.Body}
	}
	return nil
}

// boundBy gives the place of the name that a step binds, or nil if it never binds one.
func boundBy(step ir.Step) *ir.Name {
	switch s := step.(type) {
	case *ir.Let:
		return &s.Name
	case *ir.Call:
		return &s.SaveAs
	case *ir.Run:
		return &s.SaveAs
	case *ir.Try:
		return &s.Error
	case *ir.ForEach:
		return &s.Item
	}
	return nil
}

// copyStep is shallowCopy for a step, whose code in Node is no operand of its own.
func copyStep(step ir.Step) ir.Step {
	copied := shallowCopy(step)
	if run, ok := copied.(*ir.RunNode); ok {
		run.Code = shallowCopy(run.Code)
	}
	return copied
}

// copySteps copies a block at every depth. The expressions stay shared, so no pass may change one in place.
func copySteps(block []ir.Step) []ir.Step {
	if block == nil {
		return nil
	}
	copies := make([]ir.Step, len(block))
	for i, step := range block {
		copies[i] = copyStep(step)
		for _, inner := range blocksOf(copies[i]) {
			*inner = copySteps(*inner)
		}
	}
	return copies
}

// replace copies an expression, with what swap gives in place of each part for which that is not nil.
func replace(e ir.Expr, swap func(ir.Expr) ir.Expr) ir.Expr {
	if other := swap(e); other != nil {
		return other
	}
	if len(operandsOf(e)) == 0 {
		return e
	}
	e = shallowCopy(e)
	replaceOperands(e, swap)
	return e
}

func replaceOperands(node any, swap func(ir.Expr) ir.Expr) {
	for _, each := range operandsOf(node) {
		*each.value = replace(*each.value, swap)
	}
}

// eachRead visits the names that a step itself reads.
func eachRead(step ir.Step, visit func(name string)) {
	for _, e := range ir.Exprs(step) {
		ir.EachVar(e, func(v *ir.Var) { visit(v.Name) })
	}
}

// readCounts says how often the blocks read each name.
func readCounts(blocks ...[]ir.Step) map[string]int {
	counts := map[string]int{}
	for step := range ir.AllSteps(blocks...) {
		eachRead(step, func(name string) { counts[name]++ })
	}
	return counts
}

// boundIn gives the names that the blocks bind.
func boundIn(blocks ...[]ir.Step) map[string]bool {
	bound := map[string]bool{}
	for step := range ir.AllSteps(blocks...) {
		for _, name := range ir.Binds(step) {
			bound[name.Text] = true
		}
	}
	return bound
}
