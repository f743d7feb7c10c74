package jsgen

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// TypeOf gives what is certain of an expression's type where it stands in seq; schema.Any if nothing is.
func (p *Program) TypeOf(seq *ir.Sequence, e ir.Expr) *schema.Type {
	switch e := e.(type) {
	case *ir.Literal:
		return e.Type()
	case *ir.Template:
		return schema.String
	case *ir.Regex:
		return schema.Regex
	case *ir.Object:
		return schema.Object
	case *ir.List:
		var item *schema.Type
		for _, each := range e.Items {
			item = either(item, p.TypeOf(seq, each))
		}
		return schema.ListOf(item)
	case *ir.Var:
		return p.variableType(variable{seq, e.Name})
	case *ir.Global:
		return resultOf(schema.Globals.Named(e.Name))
	case *ir.Apply:
		if e.Receiver == nil && e.Name.Text == "env" {
			return p.envType(seq, e)
		}
		return resultOf(schema.Callable(e.Name.Text, e.Receiver != nil))
	case *ir.Read:
		if stored, ok := e.X.(*ir.Apply); ok && stored.Name.Text == "indexedDB" {
			return schema.Any
		}
		return resultOf(schema.Reads.Named(e.What.Text))
	case *ir.Field:
		if field := p.TypeOf(seq, e.X).Field(e.Name.Text); field != nil && !field.Optional {
			return field.Type
		}
	case *ir.Is:
		return schema.Boolean
	case *ir.Unary:
		if e.Op == "-" {
			return schema.Number
		}
		return schema.Boolean
	case *ir.Binary:
		return p.binaryType(seq, e)
	}
	return schema.Any
}

func resultOf(builtin *schema.Builtin) *schema.Type {
	if builtin == nil {
		return schema.Any
	}
	return builtin.Result
}

func (p *Program) envType(seq *ir.Sequence, e *ir.Apply) *schema.Type {
	if fallback := e.Args.Get("default"); fallback != nil {
		return either(schema.String, p.TypeOf(seq, fallback))
	}
	return schema.String
}

func (p *Program) binaryType(seq *ir.Sequence, e *ir.Binary) *schema.Type {
	switch e.Op.Text {
	case "-", "*", "/", "%":
		return schema.Number
	case "+":
		if left := p.TypeOf(seq, e.Left); left.Kind == schema.KindString || left.Kind == schema.KindNumber {
			return left
		}
		return p.TypeOf(seq, e.Right)
	}
	return schema.Boolean
}

// either gives a type that covers both. A nil type covers nothing.
func either(a, b *schema.Type) *schema.Type {
	if a == nil || a == b {
		return b
	}
	return &schema.Type{Kind: a.Kind | b.Kind}
}

func (p *Program) variableType(v variable) *schema.Type {
	if known := p.types[v]; known != nil {
		return known
	}
	p.types[v] = schema.Any // What a variable that depends on itself gets.
	var found *schema.Type
	binders := []*ir.Sequence{v.in}
	if param := v.in.Param(v.name); param != nil {
		found = p.paramType(v.in, param)
	} else if p.shared[v] {
		binders = p.Sequences
	}
	for _, seq := range binders {
		if param := seq.Param(v.name); param != nil && seq != v.in {
			found = either(found, p.paramType(seq, param))
		}
		for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
			if slices.Contains(boundBy(step), v.name) {
				found = either(found, p.boundType(seq, step, v.name))
			}
		}
	}
	if found != nil {
		p.types[v] = found
	}
	return p.types[v]
}

func (p *Program) boundType(seq *ir.Sequence, step ir.Step, name string) *schema.Type {
	var bound *schema.Type
	switch s := step.(type) {
	case *ir.Let:
		bound = p.TypeOf(seq, s.Value)
	case *ir.Call:
		if s.Verb != nil {
			bound = s.Verb.Action.Result
		}
	case *ir.ForEach:
		if bound = schema.Number; name == s.Item.Text {
			bound = p.TypeOf(seq, s.List).Elem
		}
	}
	if bound == nil {
		return schema.Any
	}
	return bound
}

// paramType is the declared type, else what covers the default and every argument.
func (p *Program) paramType(seq *ir.Sequence, param *ir.Param) *schema.Type {
	if declared := schema.Named(param.Type.Text); declared != nil {
		return declared
	}
	if seq.Examples != nil {
		return p.exampleType(seq, param)
	}
	var found *schema.Type
	if param.Default != nil {
		found = p.TypeOf(seq, param.Default)
	} else if slices.Contains(p.Roots, seq) {
		found = schema.String
	}
	for _, site := range p.callers[seq] {
		if arg := site.args.Get(param.Name.Text); arg != nil {
			found = either(found, p.TypeOf(site.from, arg))
		}
	}
	if found == nil {
		return schema.Any
	}
	return found
}

func (p *Program) exampleType(seq *ir.Sequence, param *ir.Param) *schema.Type {
	rows, inline := seq.Examples.(*ir.List)
	if !inline || p.IsCalled(seq) {
		return schema.Any
	}
	var found *schema.Type
	for _, row := range rows.Items {
		value := param.Default
		if fields, ok := row.(*ir.Object); ok && fields.Fields.Get(param.Name.Text) != nil {
			value = fields.Fields.Get(param.Name.Text)
		}
		found = either(found, p.TypeOf(seq, value))
	}
	if found == nil {
		return schema.Any
	}
	return found
}
