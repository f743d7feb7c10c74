package output

import (
	"slices"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Constant is a text that the code names outside its tests, such as a selector or a row of test data.
// The reader puts its value wherever it is used, since what a step means may depend on it.
type Constant struct {
	Name   string
	Source *diag.Source
}

// constantUse is where a constant's value stands.
type constantUse struct {
	*Constant
	value ir.Expr
	count int
	// elsewhere is set if another file than its own uses it, and hidden holds the variables of its users.
	elsewhere bool
	hidden    map[string]bool
}

// defineConstants makes a definition of each constant whose value would stand in several places.
func (p *Program) defineConstants() {
	uses, names := p.constantUses(), map[*Constant]string{}
	taken := p.sharedVariables()
	for _, d := range p.Definitions {
		taken[d.Name.Text] = true
	}
	var definitions []*Definition
	for _, use := range uses {
		isNamesake := func(other *constantUse) bool { return other != use && other.Name == use.Name }
		// A name that one file gives to several values, each in a group of its own, says too little.
		isAmbiguous := slices.ContainsFunc(uses, func(other *constantUse) bool { return isNamesake(other) && other.Source == use.Source })
		name := use.Name
		if use.elsewhere && slices.ContainsFunc(uses, isNamesake) {
			name = jsgen.CamelCase(Stem(use.Source) + "-" + name)
		}
		if use.count > 1 && !isAmbiguous && !taken[name] && !use.hidden[name] && p.isFreeWord(name) {
			names[use.Constant], taken[name] = name, use.elsewhere // A file finds its own definition first.
			d := &ir.Definition{Name: ir.Name{Text: name}, Value: use.value}
			definitions = append(definitions, &Definition{Definition: d, Source: use.Source})
		}
	}
	p.eachConstantPlace(func(_ *diag.Source, _ map[string]bool, place *ir.Expr) {
		*place = replace(*place, func(e ir.Expr) ir.Expr {
			if name := names[p.Constants(e)]; name != "" {
				return &ir.Var{Name: name}
			}
			return nil
		})
	})
	p.Definitions = append(definitions, p.Definitions...)
}

// useDefinitions writes the use of a definition in place of each text that one has put together.
func (p *Program) useDefinitions() {
	var swap func(e ir.Expr) ir.Expr
	swap = func(e ir.Expr) ir.Expr {
		if use := p.Uses[e]; use != nil {
			return replace(use, swap)
		}
		return nil
	}
	for _, b := range p.editable() {
		for step := range ir.AllSteps(b.Steps, b.Teardown) {
			for _, each := range operandsOf(step) {
				if !mustBeWritten(step, each) {
					*each.value = replace(*each.value, swap)
				}
			}
		}
	}
}

func (p *Program) isFreeWord(name string) bool {
	return schema.Callable(name, false) == nil && schema.Globals.Named(name) == nil && p.Registry.Verb(name) == nil
}

func (p *Program) constantUses() (all []*constantUse) {
	uses := map[*Constant]*constantUse{}
	p.eachConstantPlace(func(src *diag.Source, variables map[string]bool, place *ir.Expr) {
		ir.Inspect(*place, func(e ir.Expr) bool {
			constant := p.Constants(e)
			if constant == nil {
				return true
			}
			if uses[constant] == nil {
				uses[constant] = &constantUse{Constant: constant, value: e, hidden: map[string]bool{}}
				all = append(all, uses[constant])
			}
			use := uses[constant]
			use.count, use.elsewhere = use.count+1, use.elsewhere || src != constant.Source
			for name := range variables {
				use.hidden[name] = true
			}
			return false
		})
	})
	return all
}

// eachConstantPlace visits the expressions in which a definition may stand for a literal, with the variables around them.
func (p *Program) eachConstantPlace(visit func(src *diag.Source, variables map[string]bool, place *ir.Expr)) {
	for _, d := range p.Definitions {
		params := map[string]bool{}
		for _, param := range d.Params {
			params[param.Text] = true
		}
		visit(d.Source, params, &d.Value)
	}
	for _, b := range p.editable() {
		variables := b.mentions()
		for step := range ir.AllSteps(b.Steps, b.Teardown) {
			for _, each := range operandsOf(step) {
				if !mustBeWritten(step, each) {
					visit(b.Source, variables, each.value)
				}
			}
		}
	}
}

// mustBeWritten reports whether an operand of a step is a text that tools read without running the step.
func mustBeWritten(step ir.Step, given operand) bool {
	call, ok := step.(*ir.Call)
	text, isText := ir.Text(*given.value)
	if !ok || !isText {
		return false
	}
	if ir.WrittenOrigin(&ir.Literal{Value: text}) != "" || call.Name.Text == "fail" {
		return true
	}
	return namesSomething(call, given.name)
}

// namesSomething reports whether an argument names a file, a page or a helper.
func namesSomething(call *ir.Call, argument string) bool {
	param := call.Verb.Action.Params.Named(argument)
	return param != nil && slices.Contains([]schema.Use{schema.InputFile, schema.NewPage, schema.KnownPage, schema.SequenceName}, param.Use)
}
