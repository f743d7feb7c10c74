package ir

import (
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

func (l *lowering) expr(e syntax.Expr) Expr {
	if e == nil {
		return nil
	}
	at := At{e.Where()}
	switch e := e.(type) {
	case *syntax.Ident:
		if !l.bound[e.Name] && schema.Globals.Named(e.Name) != nil {
			return &Global{at, e.Name}
		}
		return &Var{at, e.Name}
	case *syntax.Paren:
		return l.expr(e.X)
	case *syntax.Field:
		return &Field{at, l.expr(e.X), Name(e.Name)}
	case *syntax.Index:
		return &Index{at, l.expr(e.X), l.expr(e.Index)}
	case *syntax.Call:
		return l.apply(e)
	case *syntax.Of:
		return &Read{at, Name(e.Name), l.builtinArgs(e.Args, schema.Reads.Named(e.Name.Text)), l.expr(e.X)}
	case *syntax.Is:
		return &Is{at, l.expr(e.X), e.Not, Name(e.State)}
	case *syntax.Unary:
		if number, ok := e.X.(*syntax.Number); ok && e.Op.Text == "-" {
			return &Literal{at, -number.Value, number.Unit != ""}
		}
		return &Unary{at, e.Op.Text, l.expr(e.X)}
	case *syntax.Binary:
		return &Binary{at, Name(e.Op), l.expr(e.X), l.expr(e.Y)}
	}
	return l.literal(e, at)
}

func (l *lowering) literal(e syntax.Expr, at At) Expr {
	switch e := e.(type) {
	case *syntax.Constant:
		if e.Word == "null" {
			return &Literal{At: at}
		}
		return &Literal{At: at, Value: e.Word == "true"}
	case *syntax.Number:
		return &Literal{at, e.Value, e.Unit != ""}
	case *syntax.String:
		l.dollarHoles(e)
		if e.Parts == nil {
			return &Literal{At: at, Value: e.Text}
		}
		return &Template{at, l.parts(e.Parts)}
	case *syntax.JS:
		return &JS{at, l.parts(e.Parts)}
	case *syntax.Regex:
		return &Regex{at, e.Pattern, e.Flags}
	case *syntax.List:
		list := &List{At: at}
		for _, item := range e.Items {
			list.Items = append(list.Items, l.expr(item))
		}
		return list
	case *syntax.Object:
		return &Object{at, l.args(e.Members, nil)}
	}
	return &BadExpr{at}
}

func (l *lowering) parts(parts []syntax.Part) []Part {
	var lowered []Part
	for _, part := range parts {
		lowered = append(lowered, Part{part.Span, part.Text, l.expr(part.Hole)})
	}
	return lowered
}

// dollarHoles warns of "${x}" where x is a variable of the block. With any other x it is likely to be meant as text.
func (l *lowering) dollarHoles(literal *syntax.String) {
	raw, offset := l.src.Slice(literal.Span), literal.Span.Start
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
func (l *lowering) apply(call *syntax.Call) Expr {
	at, name := At{call.Span}, call.Name.Text
	if call.X != nil || name != "var" && name != "global" {
		receiver := l.expr(call.X)
		return &Apply{at, receiver, Name(call.Name), l.builtinArgs(call.Args, schema.Callable(name, call.X != nil))}
	}
	if len(call.Args) == 1 && !call.Args[0].Named {
		if text, ok := call.Args[0].Value.(*syntax.String); ok && text.Parts == nil {
			if name == "var" {
				return &Var{at, text.Text}
			}
			if schema.Globals.Named(text.Text) != nil {
				return &Global{at, text.Text}
			}
		}
	}
	if name == "var" {
		l.report(syntax.CodeBadName, call.Span, "`var(…)` takes a variable's name as one plain string")
	} else {
		l.report(syntax.CodeBadName, call.Span, "`global(…)` takes, as a string, one of: %s", strings.Join(schema.Globals.Names(), ", "))
	}
	return &BadExpr{at}
}

func (l *lowering) builtinArgs(args []syntax.Arg, builtin *schema.Builtin) Args {
	return l.args(args, func(place int) string {
		if builtin == nil || place >= builtin.Positional {
			return ""
		}
		return builtin.Params[place].Name
	})
}

// args lowers arguments. nameAt names the positional ones, and may be nil where the grammar allows none.
func (l *lowering) args(args []syntax.Arg, nameAt func(place int) string) Args {
	if len(args) == 0 {
		return nil
	}
	lowered := make(Args, len(args))
	for i, arg := range args {
		if lowered[i] = l.arg(arg); !arg.Named {
			lowered[i].Name.Text = nameAt(i)
		}
	}
	return lowered
}

func (l *lowering) arg(arg syntax.Arg) Arg {
	return Arg{Name: Name(arg.Name), Positional: !arg.Named, Value: l.expr(arg.Value)}
}
