package seqgen

import (
	"time"

	"seq/lang/ir"
	"seq/lang/schema"
)

// This file makes definitions, data, the steps that leave or repeat a block, and run settings.

// definition is one whose value has a known kind. A function takes one string.
type definition struct {
	*ir.Definition
	kind schema.Kind
}

func (g *generator) define() {
	g.variables = nil
	defined := &ir.Definition{Name: g.fresh("shared"), Comment: g.comment(), Function: g.oneIn(2)}
	kind := pick(g, schema.KindString, schema.KindLocator)
	defined.Value = g.value(kind, 1)
	if defined.Function {
		param := g.fresh("p")
		defined.Params = []ir.Name{param}
		if kind == schema.KindLocator {
			defined.Value = apply(defined.Value, "having", &ir.Var{Name: param.Text})
		} else {
			defined.Value = binary(defined.Value, "+", &ir.Var{Name: param.Text})
		}
		// A call is written bare, whatever names a wild program has.
		defined.Name = name("make" + string(rune('A'+len(g.definitions))))
	}
	g.definitions = append(g.definitions, definition{defined, kind})
}

func (g *generator) use(function ir.Name, values ...ir.Expr) *ir.Apply {
	call := &ir.Apply{Name: function}
	for _, value := range values {
		call.Args = append(call.Args, ir.Arg{Positional: true, Value: value})
	}
	return call
}

// data returns a use of a definition, a comprehension or an item from the end of a list; or nil if none has the kind.
func (g *generator) data(kind schema.Kind, depth int) ir.Expr {
	if len(g.definitions) > 0 {
		switch candidate := pick(g, g.definitions...); {
		case candidate.kind != kind:
		case candidate.Function:
			return g.use(candidate.Name, g.value(schema.KindString, depth))
		default:
			return &ir.Var{Name: candidate.Name.Text}
		}
	}
	switch kind {
	case schema.KindString:
		return &ir.Index{X: g.constant(schema.KindList), Key: literal(-1.0)}
	case schema.KindList:
		item := g.fresh("n")
		list := &ir.Comprehension{
			Value: &ir.Template{Parts: []ir.Part{{Text: "Row "}, {Hole: &ir.Var{Name: item.Text}}}},
			Item:  item, List: &ir.Range{From: literal(1.0), To: literal(float64(2 + g.IntN(4)))},
		}
		if g.oneIn(2) {
			list.Filter = binary(&ir.Var{Name: item.Text}, "!=", g.value(schema.KindNumber, depth))
		}
		return list
	default:
		return nil
	}
}

func (g *generator) node() *ir.NodeJS {
	return &ir.NodeJS{Parts: []ir.Part{{Text: pick(g, "process.pid", "`${1 + 1}`")}}}
}

// control returns a soft expectation, a step in Node, a `while` or a `try`.
func (g *generator) control(depth int) ir.Step {
	switch n := g.IntN(6); {
	case n == 0:
		return &ir.RunNode{Code: g.node()}
	case n == 1:
		return &ir.Let{Value: g.node(), Name: g.bind(schema.KindAny)}
	case n == 2 || depth == 0:
		return &ir.Expect{StepInfo: ir.StepInfo{Options: ir.Args{named("soft", literal(true))}}, Condition: g.condition(1)}
	case n == 3:
		return &ir.While{Condition: g.condition(1), Max: pick(g, nil, literal(3.0)), Body: g.loopBody(depth - 1)}
	}
	try := &ir.Try{Body: g.block(depth - 1)}
	if g.oneIn(2) {
		try.Error = g.fresh("error")
		code := &ir.Field{X: &ir.Var{Name: try.Error.Text}, Name: name("code")}
		try.Catch = []ir.Step{&ir.Expect{Condition: binary(code, "!=", literal("TIMEOUT"))}}
	}
	try.Catch = append(try.Catch, g.block(depth-1)...)
	return try
}

// loopBody returns a block that may start by leaving the loop, or its round.
func (g *generator) loopBody(depth int) []ir.Step {
	if g.oneIn(2) {
		return g.block(depth)
	}
	jump := &ir.If{Condition: g.condition(1), Then: []ir.Step{pick[ir.Step](g, &ir.Break{}, &ir.Continue{})}}
	return append([]ir.Step{jump}, g.block(depth)...)
}

// complete gives a helper its result, and a sequence the declarations that say how it is run.
func (g *generator) complete(seq *ir.Sequence) {
	seq.TeardownRequired = seq.Teardown != nil && g.oneIn(2)
	if seq.Helper {
		if g.oneIn(2) {
			g.results[seq] = true
			seq.Steps = append(seq.Steps, &ir.Return{Value: g.value(schema.KindString, 1)})
		}
		return
	}
	if g.oneIn(4) {
		seq.Timeout = pick(g, 1500*time.Millisecond, 2*time.Minute)
	}
	if g.oneIn(4) {
		seq.Retries = new(g.IntN(3))
	}
	if g.oneIn(4) {
		seq.Locks = []ir.Name{name("board")}
	}
	if g.oneIn(4) {
		seq.Fails = `It is "known"`
	}
	if seq.Start != nil && g.oneIn(2) {
		seq.StartStatus = literal(404.0)
	}
}
