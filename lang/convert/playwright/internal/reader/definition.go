package reader

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/output"
	"seq/lang/ir"
	"seq/lang/schema"
)

// A locator that a page object keeps, or that a method gives, becomes a definition in the file of its class.

// definitionWriter makes definitions of the locators of page objects, and marks constants.
type definitionWriter struct {
	*evaluator
	namedLocators []*namedLocator
	terms         []*ir.Definition
	// uses gives the use of a definition that a text stands for, and buildsNoText holds the functions that are none.
	uses         map[ir.Expr]ir.Expr
	buildsNoText map[ast.Node]bool
	// scripts gives the name of a term for the shape of a script.
	scripts map[string]string
}

// namedLocator is such a definition.
type namedLocator struct {
	*ir.Definition
	module *module
}

// rebuild copies a locator, with what swap gives in place of each of its parts for which that is not nil.
func (r *definitionWriter) rebuild(e ir.Expr, swap func(ir.Expr) ir.Expr) ir.Expr {
	if e == nil {
		return nil
	}
	if other := swap(e); other != nil {
		return other
	}
	switch e := e.(type) {
	case *ir.Template:
		copied := &ir.Template{}
		for _, part := range e.Parts {
			copied.Parts = append(copied.Parts, ir.Part{Text: part.Text, Hole: r.rebuild(part.Hole, swap)})
		}
		return copied
	case *ir.Binary:
		return binary(r.rebuild(e.Left, swap), e.Op.Text, r.rebuild(e.Right, swap))
	case *ir.Apply:
		copied := &ir.Apply{Receiver: r.rebuild(e.Receiver, swap), Name: e.Name, Args: slices.Clone(e.Args)}
		for i, given := range e.Args {
			copied.Args[i].Value = r.rebuild(given.Value, swap)
		}
		f := *r.fact(e)
		f.origin = r.rebuild(f.origin, swap)
		return r.note(copied, f)
	}
	return e
}

// isUnnamedLocator reports whether a value is a locator that no definition stands for.
func (r *definitionWriter) isUnnamedLocator(v value) bool {
	link, ok := v.(*ir.Apply)
	f := r.fact(v)
	return ok && !r.inExport() && f.page != nil && f.class == "" && f.named == nil && f.argument == "" && link.Name.Text != "frame"
}

// canBeNamed reports whether a value is such a locator, and is written out in full.
func (r *definitionWriter) canBeNamed(v value) bool {
	return r.isUnnamedLocator(v) && !ir.Contains(v.(ir.Expr), func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Apply, *ir.Template, *ir.Literal, *ir.Regex, *ir.Var, *ir.Binary:
			return volatile(e)
		}
		return true
	})
}

// nameLocator gives a use of the definition that a locator is. What it takes from arguments and variables becomes its parameters.
// If the name stands for something else already, with the file's name before it too, it gives the locator itself.
func (r *definitionWriter) nameLocator(m *module, name string, locator ir.Expr) ir.Expr {
	d := &ir.Definition{Name: ir.Name{Text: name}}
	var args ir.Args
	d.Value = r.rebuild(locator, func(e ir.Expr) ir.Expr {
		param := r.fact(e).argument
		if v, isVariable := e.(*ir.Var); isVariable && r.fact(v).named == nil && param == "" {
			r.nameCapture(v)
			param = plainName(v.Name)
		}
		if param == "" {
			return nil
		}
		at := slices.IndexFunc(args, func(given ir.Arg) bool { return given.Value == e })
		if at < 0 {
			for slices.Contains(d.Params, ir.Name{Text: param}) {
				param += "2"
			}
			at, args, d.Params = len(args), append(args, ir.Arg{Positional: true, Value: e}), append(d.Params, ir.Name{Text: param})
		}
		return &ir.Var{Name: d.Params[at].Text}
	})
	d.Function = len(args) > 0
	names := []string{name, plainName(output.Stem(m.script.Source) + "-" + name)}
	if other, ok := r.owners[name].(*namedLocator); ok && other.module == m && d.Function {
		names[1] = name + "Of" // The other is that of an object which was made with the defaults.
	}
	for _, wanted := range names {
		d.Name.Text = wanted
		known := r.define(m, d)
		if known == nil {
			continue
		}
		var use ir.Expr = &ir.Var{Name: d.Name.Text}
		if d.Function {
			use = &ir.Apply{Name: d.Name, Args: args}
		}
		return r.note(use, fact{kind: schema.KindLocator, page: r.fact(locator).page, origin: locator, named: known})
	}
	return locator
}

// define adds a definition, or finds an equal one. It gives nil if its name stands for something else.
func (r *definitionWriter) define(m *module, d *ir.Definition) *namedLocator {
	name := d.Name.Text
	if known, ok := r.owners[name].(*namedLocator); ok && printed(known.Definition) == printed(d) {
		return known
	}
	if r.owners[name] != nil || schema.Callable(name, false) != nil || schema.Globals.Named(name) != nil {
		return nil
	}
	added := &namedLocator{d, m}
	r.owners[name], r.namedLocators = added, append(r.namedLocators, added)
	return added
}

func printed(d *ir.Definition) string { return ir.Print(&ir.File{Definitions: []*ir.Definition{d}}) }

// memberName names a field or a method after its class too, since all files share one space of names.
func memberName(c *class, member string) string {
	return plainName(qualified(c, jsgen.KebabCase(member)))
}

func qualified(c *class, name string) string {
	if c == nil {
		return name
	}
	owner := strings.TrimSuffix(jsgen.KebabCase(c.name), "-page")
	if owner == "" || owner == "base" || strings.Contains(name, owner) {
		return name
	}
	return owner + "-" + name
}

// namedField gives what a constructor stores in a field.
func (r *definitionWriter) namedField(this value, name string, v value) value {
	o, ok := this.(*object)
	if !ok || o.class == nil || r.call == nil || !r.call.constructs || !r.canBeNamed(v) {
		return v
	}
	home := o.class
	if in := r.scope.enclosing(); in.function != nil && in.function.home != nil {
		home = in.function.home
	}
	return r.nameLocator(r.scope.module, memberName(home, name), v.(ir.Expr))
}

// asArgument marks a constant or a locator that a constructor is given, so that a definition can take it as a parameter.
func (r *definitionWriter) asArgument(v value, name string) value {
	f := *r.fact(v)
	if f.argument != "" {
		return v
	}
	f.argument = name
	switch given := v.(type) {
	case *ir.Literal:
		return r.note(new(*given), f)
	case *ir.Apply:
		return r.note(new(*given), f)
	case *ir.Var:
		if f.named != nil {
			return r.note(new(*given), f)
		}
	}
	return v
}

// namedResult reads a call of a function that may give a locator. With its arguments as variables, that is the same for all calls.
func (r *definitionWriter) namedResult(f *function, this value, args []value) (result value) {
	first := len(r.steps)
	result = r.inline(f, this, args)
	if f.name == "" || len(r.steps) > first || !r.isUnnamedLocator(result) {
		return result
	}
	standIns, given := slices.Clone(args), map[ir.Expr]ir.Expr{}
	for i, v := range args[:min(len(args), len(f.params.List))] {
		if e, ok := v.(ir.Expr); ok && r.fact(e).page == nil && !isNull(e) {
			facts := r.like(e)
			facts.argument, facts.origin, facts.param = r.itemName(f.params.List[i].Target), nil, true
			standIn := r.note(&ir.Var{Name: facts.argument}, facts)
			standIns[i], given[standIn] = standIn, e
		}
	}
	r.try(func() {
		general := r.inline(f, this, standIns)
		if len(r.steps) > first || !r.canBeNamed(general) {
			cannot("it is no definition")
		}
		if use := r.nameLocator(f.scope.module, memberName(f.home, f.name), general.(ir.Expr)); use != general {
			result = r.rebuild(use, func(e ir.Expr) ir.Expr { return given[e] })
		}
	})
	return result
}

// deepestConstant bounds the fields that lead to a constant.
const deepestConstant = 4

// noteConstants marks the texts in a value that is declared outside the tests, so that each can be written once.
func (r *definitionWriter) noteConstants(v value, name string, depth int) {
	if fields, ok := v.(*object); ok && fields.class == nil && depth > 0 {
		for i, key := range fields.keys {
			r.noteConstants(fields.values[i], name+" "+key, depth-1)
		}
	}
	if written, _ := constant[string](v); written != "" && r.fact(v).constant == nil && !r.scope.module.isConfig {
		r.note(v.(ir.Expr), fact{constant: &output.Constant{Name: plainName(jsgen.KebabCase(name)), Source: r.scope.module.script.Source}})
	}
}
