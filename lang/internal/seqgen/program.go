// Package seqgen generates programs for property tests, and compares programs by their meaning.
// The same seed always gives the same program.
package seqgen

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// Program returns a file of one sequence, with the helpers and definitions that it may use. Its verbs and
// arguments are those of tools, its values have the types that are due, and every variable is set before it is read.
func Program(seed uint64, tools *schema.Registry) *ir.File {
	return generate(seed, &generator{tools: tools})
}

// WildProgram is like Program, but any expression may stand anywhere and names are awkward.
// It is correct in syntax only.
func WildProgram(seed uint64, tools *schema.Registry) *ir.File {
	return generate(seed, &generator{tools: tools, wild: true})
}

type variable struct {
	name string
	kind schema.Kind
}

type generator struct {
	*rand.Rand
	tools *schema.Registry
	wild  bool

	helpers   []*ir.Sequence
	browsers  []string
	variables []variable
	named     int

	definitions []definition
	// results holds the helpers that return a string.
	results map[*ir.Sequence]bool
}

func generate(seed uint64, g *generator) *ir.File {
	g.Rand = rand.New(rand.NewPCG(seed, 0x5e9)) //nolint:gosec // Tests must be repeatable.
	g.results = map[*ir.Sequence]bool{}
	for range g.IntN(4) {
		g.define()
	}
	for range g.IntN(3) {
		g.helpers = append(g.helpers, g.sequence(true))
	}
	file := &ir.File{Sequences: append([]*ir.Sequence{g.sequence(false)}, g.helpers...)}
	for _, seq := range file.Sequences {
		seq.File = file
	}
	for _, each := range g.definitions {
		each.File, file.Definitions = file, append(file.Definitions, each.Definition)
	}
	return file
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func name(text string) ir.Name { return ir.Name{Text: text} }

// fresh returns a name that the program has not used.
func (g *generator) fresh(stem string) ir.Name {
	g.named++
	if g.wild && g.oneIn(3) {
		return name(fmt.Sprintf(pick(g, "two words %d", "größe-%d", "名前%d", "%dth", "a.b%d", "_%d", "$%d"), g.named))
	}
	return name(fmt.Sprintf("%s%d", stem, g.named))
}

var valueKinds = []schema.Kind{
	schema.KindString, schema.KindString, schema.KindNumber, schema.KindBoolean, schema.KindList, schema.KindLocator,
}

func (g *generator) bind(kind schema.Kind) ir.Name {
	bound := g.fresh("v")
	if g.wild && g.oneIn(3) {
		bound = name(pick(g, awkwardNames...))
	}
	g.variables = append(g.variables, variable{bound.Text, kind})
	return bound
}

func (g *generator) sequence(helper bool) *ir.Sequence {
	g.variables, g.browsers = nil, nil
	seq := &ir.Sequence{Name: g.fresh("flow-"), Helper: helper, Comment: g.comment()}
	if g.oneIn(2) {
		seq.Description = g.text()
	}
	for range g.IntN(3) {
		kind := pick(g, schema.KindString, schema.KindNumber)
		param := &ir.Param{Secret: kind == schema.KindString && g.oneIn(5)}
		if !helper || g.oneIn(2) {
			param.Default = g.constant(kind)
		}
		if kind == schema.KindNumber {
			param.Type = name("number")
		}
		param.Name = g.fresh("p")
		g.variables = append(g.variables, variable{param.Name.Text, kind})
		seq.Params = append(seq.Params, param)
	}
	if !helper {
		g.declare(seq)
	}
	seq.Steps = append(g.block(3), &ir.Expect{Condition: g.condition(2)})
	if g.oneIn(3) {
		seq.Teardown = g.block(1)
	}
	g.complete(seq)
	return seq
}

func (g *generator) declare(seq *ir.Sequence) {
	if g.oneIn(3) {
		seq.Outcome = g.text()
	}
	if g.oneIn(3) {
		seq.Start = literal("http://localhost:3000/")
	}
	for range g.IntN(3) {
		seq.Tags = append(seq.Tags, g.fresh("tag"))
	}
	if g.oneIn(3) {
		browser := &ir.Browser{Name: g.fresh("user"), Args: ir.Args{named("role", literal(g.text()))}}
		seq.Browsers, g.browsers = append(seq.Browsers, browser), append(g.browsers, browser.Name.Text)
	}
	if !g.wild {
		return
	}
	seq.Sockets = append(seq.Sockets, g.anything(1))
	seq.Examples, seq.Meta = g.anything(2), g.object(2)
	seq.Givens = append(seq.Givens, &ir.Given{Name: g.fresh("h"), Args: ir.Args{named("x", g.anything(2))}})
	browser := &ir.Browser{Name: g.fresh("b"), Given: &ir.Given{Name: g.fresh("h"), Args: ir.Args{named("x", g.anything(1))}}}
	seq.Browsers = append(seq.Browsers, browser)
}

func (g *generator) comment() string {
	if !g.oneIn(5) {
		return ""
	}
	return pick(g, "Why this step is here.", "Two\nlines", "A gap\n\n  and an indent",
		`"quotes", {braces} and a # sign`, "seq:ignore is only text here")
}

// block returns steps. What they bind is forgotten afterwards, since a block may not run.
func (g *generator) block(depth int) []ir.Step {
	outer := len(g.variables)
	steps := make([]ir.Step, 1+g.IntN(1+2*depth))
	for i := range steps {
		steps[i] = g.step(depth)
		steps[i].Info().Comment = g.comment()
	}
	g.variables = g.variables[:outer]
	return steps
}

func (g *generator) timeout() ir.StepInfo {
	if !g.oneIn(5) {
		return ir.StepInfo{}
	}
	return ir.StepInfo{Options: ir.Args{named("timeout", &ir.Literal{Value: pick(g, 250.0, 1500, 5000, 120_000), Duration: true})}}
}

func (g *generator) step(depth int) ir.Step {
	if g.oneIn(6) {
		return g.control(depth)
	}
	switch n := g.IntN(16); {
	case n < 2:
		kind := pick(g, valueKinds...)
		value := g.value(kind, 2)
		return &ir.Let{Value: value, Name: g.bind(kind)}
	case n < 5:
		return &ir.Expect{StepInfo: g.timeout(), Condition: g.condition(3)}
	case n == 5:
		wait := &ir.WaitUntil{StepInfo: g.timeout(), Condition: g.condition(1)}
		if depth > 0 && g.oneIn(3) {
			wait.Body = g.block(0)
		}
		return wait
	case n == 6 && len(g.helpers) > 0:
		return g.run(pick(g, g.helpers...))
	case n == 7 && depth > 0:
		return g.branch(depth)
	case n == 8 && depth > 0:
		return g.loop(depth)
	case n == 9 && depth > 0 && len(g.browsers) > 0:
		return &ir.On{Page: literal(pick(g, g.browsers...)), Body: g.block(depth - 1)}
	}
	return g.call()
}

func (g *generator) run(helper *ir.Sequence) ir.Step {
	run := &ir.Run{Name: helper.Name}
	for _, param := range helper.Params {
		kind := schema.KindString
		if param.Type.Text == "number" {
			kind = schema.KindNumber
		}
		if param.Default == nil || g.oneIn(2) {
			run.Args = append(run.Args, named(param.Name.Text, g.value(kind, 1)))
		}
	}
	if g.results[helper] {
		run.SaveAs = g.bind(schema.KindString)
	}
	return run
}

func (g *generator) branch(depth int) ir.Step {
	branch := &ir.If{Condition: g.condition(2), Then: g.block(depth - 1)}
	switch g.IntN(3) {
	case 0:
		branch.Else = g.block(depth - 1)
	case 1:
		branch.Else = []ir.Step{g.branch(depth)}
	}
	return branch
}

func (g *generator) loop(depth int) ir.Step {
	outer := len(g.variables)
	loop := &ir.ForEach{List: g.value(schema.KindList, 2)}
	loop.Item = g.bind(schema.KindString)
	g.variables = append(g.variables, variable{loop.IndexName(), schema.KindNumber})
	if g.oneIn(2) {
		loop.Where = g.condition(1)
	}
	if g.oneIn(2) {
		loop.Max = literal(float64(1 + g.IntN(9)))
	}
	loop.Body = g.loopBody(depth - 1)
	g.variables = g.variables[:outer]
	return loop
}

// commonVerbs need no set-up, and let the steps after them run.
var commonVerbs = []string{
	"goto", "reload", "back", "click", "click", "doubleClick", "hover", "focus", "fill", "fill", "type",
	"clear", "press", "select", "check", "uncheck", "drag", "request", "request", "eval", "log",
}

func (g *generator) call() ir.Step {
	word := pick(g, commonVerbs...)
	call := &ir.Call{StepInfo: g.timeout(), Name: name(word), Verb: g.tools.Verb(word)}
	if call.Verb == nil {
		return call
	}
	action := call.Verb.Action
	for _, param := range call.Verb.Positional {
		call.Args = append(call.Args, ir.Arg{Name: name(param), Positional: true, Value: g.argument(action.Params.Named(param))})
	}
	if word == "request" && g.oneIn(2) {
		call.Args = append(call.Args, named("method", literal("POST")), named("json", g.object(2)))
	}
	if slices.Contains([]string{"request", "eval"}, word) && action.Result != nil && g.oneIn(2) {
		call.SaveAs = g.bind(schema.KindObject)
	}
	return call
}

func (g *generator) argument(param *schema.Param) ir.Expr {
	switch {
	case g.wild:
		return g.anything(3)
	case param.Use == schema.URL:
		return pick[ir.Expr](g, literal("/cart"), literal("http://localhost:3000/a?b=c#d"), g.template("/orders/", 1))
	case param.Use == schema.Key:
		return literal(pick(g, "Enter", "Control+A", "Shift+Tab"))
	case param.Use == schema.Script:
		return g.javascript(1)
	case param.Type.Kind&schema.KindLocator != 0 && param.Type.Kind != schema.KindAny:
		return g.target(2)
	}
	return g.value(schema.KindString, 2)
}
