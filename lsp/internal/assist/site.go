package assist

import (
	"cmp"
	"slices"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// site is the argument list that the caret is in.
type site struct {
	// callable is nil if nothing is known about the list.
	callable *callable
	// given names the arguments before the caret's.
	given []string
	// param is what the caret's argument sets, if that is known, and named says whether it has its `name:` yet.
	param *schema.Param
	named bool
	// value holds the tokens of the argument's value so far.
	value tokens
	// keysOnly is set where no positional argument can come.
	keysOnly bool
}

func newSite(c *callable, args tokens) site {
	parts := args.split()
	s := site{callable: c, value: parts[len(parts)-1]}
	s.named = s.value.at(1).Is(":")
	if c == nil {
		if s.named {
			s.value = s.value[2:]
		}
		return s
	}
	for i, part := range parts[:len(parts)-1] {
		if part.at(1).Is(":") {
			s.given, s.keysOnly = append(s.given, nameOf(part[0])), true
		} else if i < c.positional {
			s.given = append(s.given, c.params[i].Name)
		}
	}
	switch place := len(parts) - 1; {
	case s.named:
		name := nameOf(s.value[0])
		s.param, s.value = cmp.Or(c.params.Named(name), c.options.Named(name)), s.value[2:]
	case place < c.positional && !s.keysOnly:
		s.param = &c.params[place]
	default:
		s.keysOnly = true
	}
	return s
}

func (s site) due() *schema.Type {
	if s.param == nil {
		return schema.Any
	}
	return s.param.Type
}

// siteOf finds the innermost argument list in the tokens of a statement or a hole.
func (c *completer) siteOf(before tokens) site {
	open := before.opener()
	if open < 0 {
		if c.caret.InHole {
			return site{value: before}
		}
		return newSite(c.statementArgs(before))
	}
	bracket, inside := before[open], before[open+1:]
	if name := before[:open].at(-1); bracket.Is("(") && !bracket.Prefix && name.Kind == syntax.KindWord {
		chained := before[:open].at(-2).Is(".")
		if builtin := cmp.Or(schema.Callable(name.Text, chained), schema.Reads.Named(name.Text)); builtin != nil {
			return newSite(builtinCallable(builtin), inside)
		}
		if definition := c.resolver.Definition(c.file, name.Text); definition != nil && !chained {
			return newSite(definitionCallable(definition, typerOf(c.resolver, definition)), inside)
		}
	}
	due := schema.Any
	c.nested++
	if bracket.Prefix && c.nested < syntax.MaxNesting {
		if outer := c.siteOf(before[:open]); len(outer.value) == 0 {
			due = outer.due()
		}
	}
	if bracket.Is("{") {
		return newSite(objectCallable(due), inside)
	}
	if bracket.Is("[") {
		due = cmp.Or(due.Elem, schema.Any)
	}
	s := newSite(nil, inside)
	s.param = &schema.Param{Type: due}
	return s
}

func objectCallable(t *schema.Type) *callable {
	c := &callable{lead: "{", tail: "}"}
	for _, field := range t.Fields {
		c.params = append(c.params, schema.Param{Name: field.Name, Type: field.Type, Doc: field.Doc, Required: !field.Optional})
	}
	return c
}

// statementArgs returns what a statement calls, and the tokens of its arguments.
func (c *completer) statementArgs(ts tokens) (*callable, tokens) {
	if verb, args := c.verbOf(ts); verb != nil && (!ts.at(0).Is("wait") || !ts.at(1).Is("until")) {
		return verbCallable(verb), args
	}
	switch word := ts.at(0).Text; word {
	case "let":
		value := ts.from(ts.index("=") + 1)
		if c.caret.Depth > 0 && c.variable(value.at(0).Text) == nil {
			if value.at(0).Is("run") {
				return c.statementArgs(value)
			}
			if verb, args := c.verbOf(value); verb != nil && !args.at(0).Is(".") {
				return verbCallable(verb), args
			}
		}
		return keywordCallable("let", schema.Any), value
	case "run", "given":
		if callee := c.resolve(nameOf(ts.at(1))); callee != nil {
			return sequenceCallable(callee), ts.from(3)
		}
		return keywordCallable(word, nil), ts.from(3)
	case "browser":
		return &callable{lead: "browser NAME, ", params: browserOptions.Listed()}, ts.from(3)
	case "on":
		return keywordCallable(word, nil), ts.from(3)
	case "expect", "if":
		return keywordCallable(word, schema.Boolean), ts[1:]
	case "wait":
		return keywordCallable("wait until", schema.Boolean), ts.from(2)
	case "return":
		return keywordCallable(word, schema.Any), ts[1:]
	case "start":
		return &callable{lead: "start ", params: slices.Concat(startURL, keywordsByName()[word].Options), positional: 1}, ts[1:]
	case "teardown":
		return &callable{lead: "teardown ", params: keywordsByName()[word].Options}, ts[1:]
	case "while":
		if clause := ts.indexFunc(func(t syntax.Token) bool { return t.Is("max") && !t.Prefix }); clause > 1 {
			return keywordCallable(word, schema.Number), ts[clause+1:]
		}
		return keywordCallable(word, schema.Boolean), ts[1:]
	case "forEach":
		return c.loopArgs(ts)
	case "examples":
		return keywordCallable(word, schema.ListOf(c.rowType())), ts[1:]
	case "param", "secret":
		return nil, ts.from(ts.index("=") + 1)
	}
	return nil, ts.from(1)
}

var startURL = schema.Params{{Name: "url", Type: schema.String, Required: true}}

// loopArgs treats the last of a loop's clauses as its argument.
func (c *completer) loopArgs(ts tokens) (*callable, tokens) {
	due, start := schema.List, min(3, len(ts))
	for i := start; i < len(ts); i++ {
		if ts[i].Prefix || ts[i-1].Is(".") || !ts[i].Is("where") && !ts[i].Is("max") {
			continue
		}
		if due == schema.List {
			item := nameOf(ts[1])
			c.variables = append(c.variables,
				variable{item, itemType(c.typeOf(ts[3:i]))}, variable{item + "Index", schema.Number})
		}
		due, start = schema.Number, i+1
		if ts[i].Is("where") {
			due = schema.Boolean
		}
	}
	return keywordCallable("forEach", due), ts[start:]
}

func (c *completer) verbOf(ts tokens) (*schema.Verb, tokens) {
	if ts.at(1).Is(".") {
		return c.registry.Verb(ts.at(0).Text + "." + ts.at(2).Text), ts.from(3)
	}
	return c.registry.Verb(ts.at(0).Text), ts.from(1)
}

// rowType is the type of a row of `examples`.
func (c *completer) rowType() *schema.Type {
	row := schema.Record()
	if c.sequence != nil {
		for _, param := range c.sequence.Params {
			row.Fields = append(row.Fields, schema.Field{Name: param.Name.Text, Type: paramType(param), Optional: param.Default != nil})
		}
	}
	return row
}

// typeOf gives the type of a path that the checker has not seen, since its line does not parse yet.
func (c *completer) typeOf(path tokens) *schema.Type {
	if len(path) == 0 {
		return schema.Any
	}
	names := make([]string, len(c.variables))
	for i, v := range c.variables {
		names[i] = v.name
	}
	e, _ := ir.ParseExpr(diag.NewSource("", c.text[path[0].Start:path.at(-1).End()]), names...)
	links := ir.Links{}
	links.AddSteps(c.resolver, c.file, []ir.Step{&ir.Let{Value: e}}, func(name string) bool { return c.variable(name) != nil })
	return check.NewTyper(links).TypeOf(e, c.variable)
}
