package jsgen

import (
	"slices"

	"seq/lang/check"
	"seq/lang/ir"
	"seq/lang/schema"
)

// typeOf gives what is certain of an expression's type where it stands in seq; schema.Any if nothing is.
func (p *Program) typeOf(seq *ir.Sequence, e ir.Expr) *schema.Type {
	if e == nil {
		return schema.Any
	}
	return p.typer.TypeOf(e, func(name string) *schema.Type { return p.variableType(variable{seq, name}) })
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
	} else if p.isShared(v.in, v.name) {
		binders = p.binders[v.name]
	}
	for _, seq := range binders {
		if param := seq.Param(v.name); param != nil && seq != v.in {
			found = check.Join(found, p.paramType(seq, param))
		}
		for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
			if slices.Contains(boundBy(step), v.name) {
				found = check.Join(found, p.boundType(seq, step, v.name))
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
		bound = p.typeOf(seq, s.Value)
	case *ir.Call:
		if s.Verb != nil {
			bound = s.Verb.Action.Result
		}
	case *ir.Try:
		bound = schema.Record(schema.Field{Name: "code", Type: schema.String}, schema.Field{Name: "message", Type: schema.String})
	case *ir.ForEach:
		bound = schema.Number
		if name == s.Item.Text {
			bound = p.typeOf(seq, s.List).Elem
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
		found = p.typeOf(seq, param.Default)
	} else if p.isRoot[seq] {
		found = schema.String
	}
	for _, site := range p.callers[seq] {
		if arg := site.args.Get(param.Name.Text); arg != nil {
			found = check.Join(found, p.typeOf(site.from, arg))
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
		found = check.Join(found, p.typeOf(seq, value))
	}
	if found == nil {
		return schema.Any
	}
	return found
}
