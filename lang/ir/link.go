package ir

import "seq/lang/schema"

// Links gives the definition that each use stands for. A use is a *Var, or an *Apply without a receiver.
//
// The text alone decides. A built-in comes first; then a name that the sequence, the function or a
// comprehension binds itself; then a definition; and last a variable that a caller or a helper has set.
type Links map[Expr]*Definition

// Link finds the uses in the sequences, and in every definition that they reach.
func Link(resolver Resolver, sequences ...*Sequence) Links {
	links := Links{}
	for _, sequence := range sequences {
		links.add(resolver, sequence.File, sequence.FreeNames())
	}
	return links
}

// AddSteps finds the uses in steps that stand in no sequence, as at a prompt.
func (l Links) AddSteps(resolver Resolver, from *File, steps []Step, isVariable func(name string) bool) {
	own := (&Sequence{Steps: steps}).variables()
	l.add(resolver, from, freeNames(stepExprs(steps), func(name string) bool { return own[name] || isVariable(name) }))
}

// AddDefinitions finds the uses in definitions, whether or not a sequence reaches them.
func (l Links) AddDefinitions(resolver Resolver, definitions ...*Definition) {
	for _, definition := range definitions {
		l.add(resolver, definition.File, definition.FreeNames())
	}
}

func (l Links) add(resolver Resolver, from *File, names []FreeName) {
	seen := map[*Definition]bool{}
	var link func(from *File, names []FreeName)
	link = func(from *File, names []FreeName) {
		for _, name := range names {
			if l[name.Use] != nil {
				continue
			}
			definition := resolver.Definition(from, name.Text)
			if definition == nil {
				continue
			}
			l[name.Use] = definition
			if !seen[definition] {
				seen[definition] = true
				link(definition.File, definition.FreeNames())
			}
		}
	}
	link(from, names)
}

// Definitions returns those that the sequences use, directly or through others. Each comes after the ones that it uses.
func (l Links) Definitions(sequences ...*Sequence) []*Definition {
	var exprs []Expr
	for _, sequence := range sequences {
		exprs = append(exprs, sequence.Exprs()...)
	}
	return l.Reached(exprs...)
}

// Reached is Definitions for expressions.
func (l Links) Reached(exprs ...Expr) []*Definition {
	var found []*Definition
	seen := map[*Definition]bool{nil: true}
	var visit func(Expr) bool
	visit = func(e Expr) bool {
		if definition := l[e]; !seen[definition] {
			seen[definition] = true
			Inspect(definition.Value, visit)
			found = append(found, definition)
		}
		return true
	}
	for _, e := range exprs {
		Inspect(e, visit)
	}
	return found
}

// LooksAtPage is the function of that name, for an expression that may use definitions.
func (l Links) LooksAtPage(e Expr) bool {
	if LooksAtPage(e) {
		return true
	}
	if len(l) == 0 {
		return false
	}
	for _, definition := range l.Reached(e) {
		if LooksAtPage(definition.Value) {
			return true
		}
	}
	return false
}

// FreeName is a name that is no built-in and that nothing around it binds, so that it may mean a definition.
type FreeName struct {
	Name
	Use Expr
}

// FreeNames lists the sequence's, from its declarations and its steps.
func (s *Sequence) FreeNames() []FreeName {
	own := s.variables()
	return freeNames(s.Exprs(), func(name string) bool { return own[name] })
}

// FreeNames lists those of the definition's value.
func (d *Definition) FreeNames() []FreeName {
	return freeNames([]Expr{d.Value}, func(name string) bool { return d.ParamIndex(name) >= 0 })
}

func freeNames(exprs []Expr, isVariable func(name string) bool) []FreeName {
	var found []FreeName
	items := map[string]int{}
	var visit func(Expr) bool
	visit = func(e Expr) bool {
		switch e := e.(type) {
		case *Var:
			if items[e.Name] == 0 && !isVariable(e.Name) {
				found = append(found, FreeName{Name{Text: e.Name, Span: e.Span}, e})
			}
		case *Apply:
			if e.Receiver == nil && schema.Callable(e.Name.Text, false) == nil {
				found = append(found, FreeName{e.Name, e})
			}
		case *Comprehension:
			Inspect(e.List, visit)
			items[e.Item.Text]++
			Inspect(e.Filter, visit)
			Inspect(e.Value, visit)
			items[e.Item.Text]--
			return false
		}
		return true
	}
	for _, e := range exprs {
		Inspect(e, visit)
	}
	return found
}

// variables returns the names that the sequence binds itself, anywhere.
func (s *Sequence) variables() map[string]bool {
	own := map[string]bool{}
	for _, param := range s.Params {
		own[param.Name.Text] = true
	}
	for step := range AllSteps(s.Steps, s.Teardown) {
		for _, name := range Binds(step) {
			own[name.Text] = true
		}
	}
	return own
}

// Binds returns the variables that a step itself sets. A loop's index has the span of its item.
func Binds(step Step) []Name {
	var name Name
	switch s := step.(type) {
	case *ForEach:
		return []Name{s.Item, {Text: s.IndexName(), Span: s.Item.Span}}
	case *BadStep:
		return s.Binds
	case *Let:
		name = s.Name
	case *Call:
		name = s.SaveAs
	case *Run:
		name = s.SaveAs
	case *Try:
		name = s.Error
	}
	if name.Text == "" {
		return nil
	}
	return []Name{name}
}

// Exprs returns the outermost expressions of the sequence's declarations and of all its steps.
func (s *Sequence) Exprs() []Expr {
	exprs := append([]Expr{s.Start, s.StartStatus, s.Examples}, s.Sockets...)
	for _, param := range s.Params {
		exprs = append(exprs, param.Default)
	}
	for _, given := range s.Givens {
		exprs = append(exprs, given.Args.values()...)
	}
	for _, browser := range s.Browsers {
		exprs = append(exprs, browser.Args.values()...)
		if browser.Given != nil {
			exprs = append(exprs, browser.Given.Args.values()...)
		}
	}
	return append(present(exprs...), stepExprs(s.Steps, s.Teardown)...)
}

func stepExprs(blocks ...[]Step) []Expr {
	var exprs []Expr
	for step := range AllSteps(blocks...) {
		exprs = append(exprs, Exprs(step)...)
	}
	return exprs
}
