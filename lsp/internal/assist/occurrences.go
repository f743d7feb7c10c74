package assist

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// Kind is what a word stands for.
type Kind int

// The kinds of word.
const (
	KindKeyword Kind = iota
	KindVerb
	KindBuiltin
	KindState
	KindSequence
	KindVariable
	// KindArgument is the name of a tool's or a built-in's parameter.
	KindArgument
	KindField
	KindPage
	KindTag
	KindType
	// KindValue is a value that may stand somewhere, such as a key or one of an enum.
	KindValue
	// KindConstant and KindFunction are definitions, without and with parentheses.
	KindConstant
	KindFunction
	// KindLocal is a function's param, or a comprehension's item.
	KindLocal
)

// occurrence is a word of a file that means something. Hover, navigation, renaming and colouring all read these.
type occurrence struct {
	ir.Name
	kind Kind
	file *ir.File
	// holder is the span of the sequence or the definition that the word stands in.
	holder diag.Span
	// definition is the one that the word names, or whose param it is. binder is where a KindLocal is declared.
	definition *ir.Definition
	binder     *ir.Name
	// in is the sequence that holds the word, if one does. owner is the one that it belongs to: for the name of a
	// sequence, that one; for an argument of `run`, the callee; else in. It is nil if nothing has the name.
	in, owner *ir.Sequence
	// declares is set where the name gets its meaning, and passes on an argument that sets a param.
	declares, passes bool

	// expr is the variable that is read, the field, or the comprehension that declares the item.
	expr    ir.Expr
	verb    *schema.Verb
	builtin *schema.Builtin
	param   *schema.Param
}

func (o occurrence) location() Location { return Location{o.file.Source, o.Span} }

// isLexical reports whether the text alone says what the word means, and not the run's store.
func (o occurrence) isLexical() bool {
	return o.kind == KindConstant || o.kind == KindFunction || o.kind == KindLocal
}

type collector struct {
	resolver ir.Resolver
	links    ir.Links
	file     *ir.File
	holder   diag.Span
	in       *ir.Sequence
	// locals holds the declarations of the params and items that are in sight, the innermost last.
	locals []occurrence
	found  []occurrence
}

// occurrencesIn lists a file's words in the order of its text.
func occurrencesIn(file *ir.File, resolver ir.Resolver) []occurrence {
	c := collector{resolver: resolver, file: file, links: ir.Link(resolver, file.Sequences...)}
	c.links.AddDefinitions(resolver, file.Definitions...)
	for _, definition := range file.Definitions {
		c.definition(definition)
	}
	for _, c.in = range file.Sequences {
		c.holder = c.in.Span
		c.declarations()
		for step := range ir.AllSteps(c.in.Steps, c.in.Teardown) {
			c.step(step)
			for _, e := range ir.Exprs(step) {
				c.expr(e)
			}
		}
	}
	slices.SortStableFunc(c.found, func(a, b occurrence) int { return a.Span.Start - b.Span.Start })
	return c.found
}

func (c *collector) add(o occurrence) {
	if o.Span.Start == o.Span.End {
		return
	}
	o.in, o.file, o.holder = c.in, c.file, c.holder
	if o.owner == nil && o.kind != KindSequence {
		o.owner = c.in
	}
	c.found = append(c.found, o)
}

func (c *collector) bind(name ir.Name) {
	c.add(occurrence{Name: name, kind: KindVariable, declares: true})
}

func (c *collector) definition(definition *ir.Definition) {
	c.holder = definition.Span
	c.add(occurrence{Name: definition.Name, kind: kindOfDefinition(definition), definition: definition, declares: true})
	for i, param := range definition.Params {
		c.declareLocal(occurrence{Name: param, definition: definition, binder: &definition.Params[i]})
	}
	c.expr(definition.Value)
	c.locals = nil
}

func (c *collector) declareLocal(o occurrence) {
	o.kind, o.declares = KindLocal, true
	c.locals = append(c.locals, o)
	c.add(o)
}

func (c *collector) variable(e *ir.Var) {
	o := occurrence{Name: ir.Name{Text: e.Name, Span: e.Span}, kind: KindVariable, expr: e}
	if definition := c.links[e]; definition != nil {
		o.kind, o.definition = kindOfDefinition(definition), definition
	}
	for _, local := range c.locals {
		if local.Text == e.Name {
			o.kind, o.definition, o.binder = KindLocal, local.definition, local.binder
		}
	}
	c.add(o)
}

func (c *collector) apply(e *ir.Apply) {
	definition := c.links[e]
	if definition == nil {
		c.builtin(e.Name, KindBuiltin, schema.Callable(e.Name.Text, e.Receiver != nil), e.Args)
		return
	}
	c.add(occurrence{Name: e.Name, kind: kindOfDefinition(definition), definition: definition})
	for _, arg := range e.Args {
		if at := definition.ParamIndex(arg.Name.Text); at >= 0 && !arg.Positional {
			c.add(occurrence{Name: arg.Name, kind: KindLocal, definition: definition, binder: &definition.Params[at], passes: true})
		}
	}
}

func (c *collector) comprehension(e *ir.Comprehension) {
	c.expr(e.List)
	c.declareLocal(occurrence{Name: e.Item, binder: &e.Item, expr: e})
	c.expr(e.Value)
	c.expr(e.Filter)
	c.locals = c.locals[:len(c.locals)-1]
}

func (c *collector) declarations() {
	seq := c.in
	c.add(occurrence{Name: seq.Name, kind: KindSequence, owner: seq, declares: true})
	for _, tag := range seq.Tags {
		c.add(occurrence{Name: tag, kind: KindTag})
	}
	for _, param := range seq.Params {
		c.bind(param.Name)
		c.add(occurrence{Name: param.Type, kind: KindType})
		c.expr(param.Default)
	}
	for _, given := range seq.Givens {
		c.given(given)
	}
	for _, browser := range seq.Browsers {
		c.add(occurrence{Name: browser.Name, kind: KindPage, declares: true})
		c.arguments(browser.Args, browserOptions)
		c.values(browser.Args)
		if browser.Given != nil {
			c.given(browser.Given)
		}
	}
	for _, e := range append([]ir.Expr{seq.Start, seq.StartStatus, seq.Examples}, seq.Sockets...) {
		c.expr(e)
	}
	if rows, ok := seq.Examples.(*ir.List); ok {
		for _, item := range rows.Items {
			if row, ok := item.(*ir.Object); ok {
				c.passed(row.Fields, seq)
			}
		}
	}
}

func (c *collector) given(given *ir.Given) {
	c.callTo(given.Name, given.Args)
	c.values(given.Args)
}

func (c *collector) values(args ir.Args) {
	for _, arg := range args {
		c.expr(arg.Value)
	}
}

func (c *collector) callTo(name ir.Name, args ir.Args) {
	callee := c.resolver.Resolve(c.in.File, name.Text)
	c.add(occurrence{Name: name, kind: KindSequence, owner: callee})
	if callee != nil {
		c.passed(args, callee)
	}
}

func (c *collector) passed(args ir.Args, to *ir.Sequence) {
	for _, arg := range args {
		if to.Param(arg.Name.Text) != nil {
			c.add(occurrence{Name: arg.Name, kind: KindVariable, owner: to, passes: true})
		}
	}
}

func (c *collector) arguments(args ir.Args, params schema.Params) {
	for _, arg := range args {
		param := params.Named(arg.Name.Text)
		if param == nil {
			continue
		}
		c.add(occurrence{Name: arg.Name, kind: KindArgument, param: param})
		if param.Use == schema.NewPage || param.Use == schema.KnownPage {
			c.page(arg.Value, param.Use == schema.NewPage)
		}
	}
}

func (c *collector) page(e ir.Expr, declares bool) {
	if name, ok := ir.Text(e); ok {
		c.add(occurrence{Name: ir.Name{Text: name, Span: e.Where()}, kind: KindPage, declares: declares})
	}
}

func (c *collector) step(step ir.Step) {
	c.arguments(step.Info().Options, anyOptions)
	switch step := step.(type) {
	case *ir.Call:
		c.bind(step.SaveAs)
		if step.Verb != nil {
			c.add(occurrence{Name: step.Name, kind: KindVerb, verb: step.Verb})
			c.arguments(step.Args, step.Verb.Action.Params)
		}
	case *ir.Let:
		c.bind(step.Name)
	case *ir.ForEach:
		c.bind(step.Item)
	case *ir.Try:
		c.bind(step.Error)
	case *ir.Run:
		c.bind(step.SaveAs)
		c.callTo(step.Name, step.Args)
	case *ir.On:
		c.page(step.Page, false)
	case *ir.BadStep:
		for _, name := range step.Binds[:min(len(step.Binds), 1)] {
			c.bind(name)
		}
	}
}

func (c *collector) builtin(name ir.Name, kind Kind, builtin *schema.Builtin, args ir.Args) {
	if builtin != nil {
		c.add(occurrence{Name: name, kind: kind, builtin: builtin})
		c.arguments(args, builtin.Params)
	}
}

func (c *collector) expr(e ir.Expr) {
	ir.Inspect(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Var:
			c.variable(e)
		case *ir.Comprehension:
			c.comprehension(e)
			return false
		case *ir.Global:
			c.builtin(ir.Name{Text: e.Name, Span: e.Span}, KindBuiltin, schema.Globals.Named(e.Name), nil)
		case *ir.Field:
			c.add(occurrence{Name: e.Name, kind: KindField, expr: e})
		case *ir.Apply:
			c.apply(e)
		case *ir.Read:
			c.builtin(e.What, KindBuiltin, schema.Reads.Named(e.What.Text), e.Args)
		case *ir.Is:
			c.builtin(e.State, KindState, schema.States.Named(e.State.Text), nil)
		}
		return true
	})
}

// occurrenceAt returns the narrowest word that offset touches. In JSON, wider ones hold it.
func (v *View) occurrenceAt(offset int) (found occurrence, ok bool) {
	for _, o := range v.occurrences() {
		if o.Span.Start > offset {
			break
		}
		if o.Span.Contains(offset) && (!ok || o.Span.Start == offset || o.Span.End-o.Span.Start < found.Span.End-found.Span.Start) {
			found, ok = o, true
		}
	}
	return found, ok
}

// nameSpan returns where the letters of the name itself are, inside quotes or a JSON token,
// and false if it is not spelled out there.
func (o occurrence) nameSpan() (diag.Span, bool) {
	written := o.file.Source.Slice(o.Span)
	skip := 0
	for _, lead := range []string{"var:", `var("`} {
		if at := strings.Index(written, lead+o.Text); at >= 0 {
			skip = at + len(lead)
		}
	}
	at := strings.Index(written[skip:], o.Text)
	start := o.Span.Start + skip + at
	return diag.Span{Start: start, End: start + len(o.Text)}, at >= 0
}

// spell writes a name as it stands where the grammar takes a word or a string.
func spell(name string) string {
	if syntax.IsName(name) {
		return name
	}
	return syntax.Quote(name)
}
