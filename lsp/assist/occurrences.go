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
)

// occurrence is a word of a file that means something. Hover, navigation, renaming and colouring all read these.
type occurrence struct {
	ir.Name
	kind Kind
	// in is the sequence that holds the word. owner is the one that it belongs to: for the name of a
	// sequence, that one; for an argument of `run`, the callee; else in. It is nil if nothing has the name.
	in, owner *ir.Sequence
	// declares is set where the name gets its meaning, and passes on an argument that sets a param.
	declares, passes bool

	// expr is the variable that is read, or the field.
	expr    ir.Expr
	verb    *schema.Verb
	builtin *schema.Builtin
	param   *schema.Param
}

func (o occurrence) location() Location { return Location{o.in.File.Source, o.Span} }

type collector struct {
	resolver ir.Resolver
	in       *ir.Sequence
	found    []occurrence
}

// occurrencesIn lists a file's words in the order of its text.
func occurrencesIn(file *ir.File, resolver ir.Resolver) []occurrence {
	c := collector{resolver: resolver}
	for _, c.in = range file.Sequences {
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
	if o.in = c.in; o.owner == nil && o.kind != KindSequence {
		o.owner = c.in
	}
	c.found = append(c.found, o)
}

func (c *collector) bind(name ir.Name) {
	c.add(occurrence{Name: name, kind: KindVariable, declares: true})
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
	for _, e := range append([]ir.Expr{seq.Start, seq.Examples}, seq.Sockets...) {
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
	case *ir.Run:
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
			c.add(occurrence{Name: ir.Name{Text: e.Name, Span: e.Span}, kind: KindVariable, expr: e})
		case *ir.Global:
			c.builtin(ir.Name{Text: e.Name, Span: e.Span}, KindBuiltin, schema.Globals.Named(e.Name), nil)
		case *ir.Field:
			c.add(occurrence{Name: e.Name, kind: KindField, expr: e})
		case *ir.Apply:
			c.builtin(e.Name, KindBuiltin, schema.Callable(e.Name.Text, e.Receiver != nil), e.Args)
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
	written := o.in.File.Source.Slice(o.Span)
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
