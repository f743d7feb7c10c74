package ir

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// expr lowers an expression, which may be nil.
func (l *lowering) expr(e *syntax.Expression) Expr {
	if e == nil {
		return nil
	}
	run := operations{lowering: l, rest: e.Rest}
	return run.group(e.First, syntax.LevelOr)
}

// operations groups the flat run of an expression by the levels of its operators.
type operations struct {
	*lowering
	rest []*syntax.Operation
	// end is where the last operand or state that was taken ends.
	end int
}

// group takes first and the operations after it that bind at least as tightly as level.
func (o *operations) group(first *syntax.Operand, level syntax.Level) Expr {
	whole := syntax.SpanOf(first.Tokens...)
	since := func() At { return At{diag.Span{Start: whole.Start, End: o.end}} }
	var left Expr
	if first.Not != nil {
		negated := o.group(first.Not, syntax.LevelNot)
		left = &Unary{since(), "not", negated}
	} else {
		left, o.end = o.operand(first), whole.End
	}
	for len(o.rest) > 0 {
		next, found := o.rest[0], syntax.LevelCompare
		if next.Operator != nil {
			found = syntax.LevelOfOperator(next.Operator.Value)
		}
		if found < level {
			break
		}
		o.rest = o.rest[1:]
		if next.State != nil {
			state := o.name(*next.State)
			o.end = state.Span.End
			left = &Is{since(), left, next.Not, state}
			continue
		}
		right := o.group(next.Operand, found+1)
		if found == syntax.LevelRange {
			left = &Range{since(), left, right}
		} else {
			left = &Binary{since(), o.name(*next.Operator), left, right}
		}
	}
	return left
}

func (l *lowering) name(token syntax.Terminal) Name {
	return Name{l.tree.Text(token), syntax.SpanOf(token)}
}

func (l *lowering) operand(e *syntax.Operand) Expr {
	x := l.primary(e)
	for _, suffix := range e.Suffixes {
		at := At{syntax.SpanOf(e.Tokens[0], suffix.Tokens[len(suffix.Tokens)-1])}
		switch {
		case suffix.Index != nil:
			x = &Index{at, x, l.expr(suffix.Index)}
		case suffix.Call != nil:
			name := l.name(*suffix.Field)
			x = &Apply{at, x, name, l.builtinArgs(suffix.Call, schema.Callable(name.Text, true))}
		default:
			x = &Field{at, x, l.name(*suffix.Field)}
		}
	}
	return x
}

// primary lowers an operand without its suffixes.
func (l *lowering) primary(e *syntax.Operand) Expr {
	whole := At{syntax.SpanOf(e.Tokens...)}
	switch {
	case e.Literal != nil:
		return l.literal(*e.Literal)
	case e.Of != nil:
		what := l.name(*e.Word)
		return &Read{whole, what, l.builtinArgs(e.Call, schema.Reads.Named(what.Text)), l.operand(e.Of)}
	case e.Call != nil:
		return l.apply(l.name(*e.Word), e.Call)
	case e.Word != nil:
		name := l.name(*e.Word)
		if !l.bound[name.Text] && schema.Globals.Named(name.Text) != nil {
			return &Global{At{name.Span}, name.Text}
		}
		return &Var{At{name.Span}, name.Text}
	case e.List != nil:
		return l.list(e.List)
	case e.Object != nil:
		return &Object{At{syntax.SpanOf(e.Object.Tokens...)}, l.options(e.Object.Fields)}
	case e.Group != nil:
		return l.expr(e.Group.Inner)
	case len(e.Tokens) == 2 && e.Tokens[1].Type == syntax.TypeNumber:
		value, unit, _ := syntax.NumberValue(e.Tokens[1].Value)
		return &Literal{whole, -value, unit != ""}
	}
	return &Unary{whole, "-", l.operand(e.Negative)}
}

func (l *lowering) literal(token syntax.Terminal) Expr {
	at := At{syntax.SpanOf(token)}
	switch token.Type {
	case syntax.TypeString:
		l.dollarHoles(at.Span)
		return &Literal{At: at, Value: l.tree.Text(token)}
	case syntax.TypeTemplate:
		l.dollarHoles(at.Span)
		return &Template{at, l.parts(token)}
	case syntax.TypeNumber:
		value, unit, _ := syntax.NumberValue(token.Value)
		return &Literal{at, value, unit != ""}
	case syntax.TypeJS:
		return &JS{at, l.parts(token)}
	case syntax.TypeNode:
		return &NodeJS{at, l.parts(token)}
	case syntax.TypeRegex:
		slash := strings.LastIndexByte(token.Value, '/')
		return &Regex{at, token.Value[1:slash], token.Value[slash+1:]}
	}
	if token.Value == "null" {
		return &Literal{At: at}
	}
	return &Literal{At: at, Value: token.Value == "true"}
}

func (l *lowering) list(e *syntax.List) Expr {
	at := At{syntax.SpanOf(e.Tokens...)}
	if e.For != nil {
		result := &Comprehension{At: at, Item: l.name(e.For.Item.Token), List: l.expr(e.For.List)}
		l.bound.with(result.Item.Text, func() { result.Value, result.Filter = l.expr(e.First), l.expr(e.For.Where) })
		return result
	}
	list := &List{At: at}
	if e.First != nil {
		list.Items = append(list.Items, l.expr(e.First))
	}
	for _, item := range e.Rest {
		list.Items = append(list.Items, l.expr(item))
	}
	return list
}

func (l *lowering) parts(literal syntax.Terminal) []Part {
	var lowered []Part
	for _, part := range l.tree.Parts(literal) {
		lowered = append(lowered, Part{part.Span, part.Text, l.expr(part.Hole)})
	}
	return lowered
}

// dollarHoles warns of "${x}" where x is a variable of the block. With any other x it is likely to be meant as text.
func (l *lowering) dollarHoles(literal diag.Span) {
	raw, offset := l.src.Slice(literal), literal.Start
	for {
		before, rest, found := strings.Cut(raw, "${")
		inside, after, closed := strings.Cut(rest, "}")
		if !found || !closed {
			return
		}
		at := diag.Span{Start: offset + len(before), End: offset + len(raw) - len(after)}
		if l.bound[rootName(inside)] && syntax.IsName(strings.ReplaceAll(inside, ".", "_")) {
			d := l.report(codeDollarHole, at, "`${%s}` stays as it is in a string: write `{{%[1]s}}` to put the value in", inside)
			d.Severity, d.Advice = diag.Warning, `If the text is meant, write $\{ instead.`
		}
		raw, offset = after, at.End
	}
}

// rootName returns a path's first name.
func rootName(path string) string {
	root, _, _ := strings.Cut(path, ".")
	return root
}

// apply lowers a call. var("x") and global("x") are not calls: they say which x is meant.
func (l *lowering) apply(name Name, call *syntax.Call) Expr {
	at := At{name.Span.To(syntax.SpanOf(call.Tokens...))}
	if name.Text != "var" && name.Text != "global" {
		return &Apply{at, nil, name, l.builtinArgs(call, schema.Callable(name.Text, false))}
	}
	if len(call.Args) == 1 && call.Args[0].Key == nil {
		token := soleToken(call.Args[0].Value)
		switch {
		case token.Type != syntax.TypeString:
		case name.Text == "var":
			return &Var{at, l.tree.Text(token)}
		case schema.Globals.Named(l.tree.Text(token)) != nil:
			return &Global{at, l.tree.Text(token)}
		}
	}
	if name.Text == "var" {
		l.report(syntax.CodeBadName, at.Span, "`var(…)` takes a variable's name as one plain string")
	} else {
		l.report(syntax.CodeBadName, at.Span, "`global(…)` takes, as a string, one of: %s", strings.Join(schema.Globals.Names(), ", "))
	}
	return &BadExpr{at}
}

// soleToken returns the token that is all of an expression, or else the zero Terminal.
func soleToken(e *syntax.Expression) syntax.Terminal {
	if len(e.Rest) > 0 || len(e.First.Tokens) > 1 {
		return syntax.Terminal{}
	}
	return e.First.Tokens[0]
}

// plainName reads a name, bare or in quotes, that the grammar took for an expression.
func (l *lowering) plainName(e *syntax.Expression) (Name, bool) {
	token := soleToken(e)
	if token.Type != syntax.TypeWord && token.Type != syntax.TypeString {
		return Name{}, false
	}
	return l.name(token), true
}

// builtinArgs lowers the arguments of a call, which may be nil, as may builtin.
func (l *lowering) builtinArgs(call *syntax.Call, builtin *schema.Builtin) Args {
	if call == nil {
		return nil
	}
	return l.args(call.Args, func(place int) string {
		if builtin == nil || place >= builtin.Positional {
			return ""
		}
		return builtin.Params[place].Name
	})
}

// args lowers arguments. nameAt names the positional ones.
func (l *lowering) args(args []*syntax.Argument, nameAt func(place int) string) Args {
	lowered := slices.Grow(Args(nil), len(args))
	for place, arg := range args {
		if arg.Key != nil {
			lowered = append(lowered, l.option((*syntax.Option)(arg)))
		} else {
			lowered = append(lowered, Arg{Name: Name{Text: nameAt(place)}, Positional: true, Value: l.expr(arg.Value)})
		}
	}
	return lowered
}

func (l *lowering) options(options []*syntax.Option) Args {
	lowered := slices.Grow(Args(nil), len(options))
	for _, option := range options {
		lowered = append(lowered, l.option(option))
	}
	return lowered
}

func (l *lowering) option(option *syntax.Option) Arg {
	return Arg{Name: l.name(*option.Key), Value: l.expr(option.Value)}
}
