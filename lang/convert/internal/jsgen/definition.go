package jsgen

import (
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// A definition is worked out at each use, so it becomes a function. That takes the page first if it needs one.

// definition is what is known of an ir.Definition.
type definition struct {
	// block stands for it where a sequence is due. It has the definition's params.
	block *ir.Sequence
	// needsPage and awaits hold for the definitions that it uses too.
	needsPage, awaits bool
	result            *schema.Type
}

func (p *Program) definition(d *ir.Definition) *definition {
	if known := p.definitions[d]; known != nil {
		return known
	}
	found := &definition{block: &ir.Sequence{File: d.File, Name: d.Name, Helper: true}, result: schema.Any}
	p.definitions[d] = found
	for _, name := range d.Params {
		found.block.Params = append(found.block.Params, &ir.Param{Name: name})
	}
	found.awaits = ir.LooksAtPage(d.Value)
	found.needsPage = found.awaits
	ir.Inspect(d.Value, func(e ir.Expr) bool {
		if used := p.Links[e]; used != nil {
			found.needsPage = found.needsPage || p.definition(used).needsPage
			found.awaits = found.awaits || p.definition(used).awaits
		}
		switch e := e.(type) {
		case *ir.NodeJS:
			found.awaits = true
		case *ir.Apply:
			builtin := schema.Callable(e.Name.Text, e.Receiver != nil)
			found.needsPage = found.needsPage || builtin != nil && (builtin.Result == schema.Locator || builtin.Result == schema.Stored)
		}
		return true
	})
	found.result = p.typeOf(found.block, d.Value)
	return found
}

func (m *Module) writeDefinition(d *ir.Definition) {
	known := m.Program.definition(d)
	f := m.newFunc(known.block, false)
	var params []string
	if known.needsPage {
		params = append(params, f.pageParam())
	}
	for _, name := range d.Params {
		params = append(params, m.ident(name.Text)+m.annotation("any"))
	}
	m.Comment(d.Comment)
	if d.Function && len(d.Params) == 0 {
		m.Line("/** ", FunctionTag, " */")
	}
	var value Code
	if why := f.refusalOf(d.Span, func() { value = f.Expr(d.Value) }); why != "" {
		value = m.Support("unsupported", String(why))
	}
	result := ""
	if known.result.Kind != schema.KindLocator && m.Dialect.Typed {
		// What TypeScript infers may be too narrow for how the value is used.
		result = ": any"
		if value.Promise().Awaits {
			result = ": Promise<any>"
		}
	}
	m.Line(m.exportKeyword(), "const ", m.definitionName(d), " = ", arrow(strings.Join(params, ", "), result, value).Text, ";")
}

// use spells the use of a definition.
func (f *Func) use(e ir.Expr, d *ir.Definition) Code {
	known := f.Program.definition(d)
	var args []Code
	if known.needsPage {
		args = append(args, Page)
	}
	var given ir.Args
	if call, ok := e.(*ir.Apply); ok {
		given = call.Args
	}
	values := d.Arguments(given)
	if slices.Contains(values, nil) {
		return f.Refuse("`%s` lacks an argument", d.Name.Text)
	}
	for _, value := range values {
		args = append(args, f.Expr(value))
	}
	if known.awaits {
		return Await(Call(f.definitionName(d), args...))
	}
	return Call(f.definitionName(d), args...)
}

// LooksAtPage reports whether an expression, or a definition that it uses, asks the page anything.
func (f *Func) LooksAtPage(e ir.Expr) bool { return f.Program.Links.LooksAtPage(e) }
