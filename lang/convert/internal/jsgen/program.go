package jsgen

import (
	"maps"
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// Program is the sequences of one export, with what is known of their variables.
//
// A run has one store of variables, and JavaScript has scopes. A variable becomes a local
// wherever that means the same: each read follows a binding of the same block, and no call in
// between can bind it again. Any other variable lives in `vars`, one object for each test.
type Program struct {
	Resolver ir.Resolver
	Roots    []*ir.Sequence
	// Sequences is the roots and all that they call.
	Sequences []*ir.Sequence

	shared  map[variable]bool
	callers map[*ir.Sequence][]callSite
	types   map[variable]*schema.Type
}

type variable struct {
	in   *ir.Sequence
	name string
}

type callSite struct {
	from *ir.Sequence
	args ir.Args
}

type nameSet = map[string]bool

// NewProgram studies the roots and all that they call.
func NewProgram(resolver ir.Resolver, roots []*ir.Sequence) *Program {
	p := &Program{
		Resolver: resolver, Roots: roots, Sequences: ir.Reachable(resolver, roots...),
		shared: map[variable]bool{}, callers: map[*ir.Sequence][]callSite{}, types: map[variable]*schema.Type{},
	}
	outside := map[*ir.Sequence]nameSet{}
	for _, seq := range p.Sequences {
		outside[seq] = p.readFromOutside(seq)
		p.noteCalls(seq)
	}
	for _, root := range roots {
		run := ir.Reachable(resolver, root)
		for _, reader := range run {
			for name := range outside[reader] {
				for _, seq := range run {
					p.shared[variable{seq, name}] = true
				}
			}
		}
	}
	return p
}

// IsCalled reports whether any sequence of the program runs seq, or is given it.
func (p *Program) IsCalled(seq *ir.Sequence) bool { return len(p.callers[seq]) > 0 }

// IsShared reports whether the variable lives in `vars`.
func (p *Program) IsShared(seq *ir.Sequence, name string) bool { return p.shared[variable{seq, name}] }

// Givens lists a sequence's `given` declarations, its browsers' included.
func Givens(seq *ir.Sequence) []*ir.Given {
	givens := slices.Clone(seq.Givens)
	for _, browser := range seq.Browsers {
		if browser.Given != nil {
			givens = append(givens, browser.Given)
		}
	}
	return givens
}

func (p *Program) noteCalls(seq *ir.Sequence) {
	note := func(name ir.Name, args ir.Args) {
		callee := p.Resolver.Resolve(seq.File, name.Text)
		p.callers[callee] = append(p.callers[callee], callSite{seq, args})
	}
	for _, given := range Givens(seq) {
		note(given.Name, given.Args)
	}
	for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
		if run, ok := step.(*ir.Run); ok {
			note(run.Name, run.Args)
		}
	}
}

// boundBy lists the variables that a step itself sets.
func boundBy(step ir.Step) []string {
	switch s := step.(type) {
	case *ir.Let:
		return []string{s.Name.Text}
	case *ir.ForEach:
		return []string{s.Item.Text, s.IndexName()}
	case *ir.Call:
		if s.SaveAs.Text != "" {
			return []string{s.SaveAs.Text}
		}
	}
	return nil
}

func eachRead(visit func(name string), exprs ...ir.Expr) {
	for _, e := range exprs {
		ir.EachVar(e, func(v *ir.Var) { visit(v.Name) })
	}
}

// declarationExprs lists the expressions in a sequence's declarations.
func declarationExprs(seq *ir.Sequence) []ir.Expr {
	exprs := append([]ir.Expr{seq.Start}, seq.Sockets...)
	for _, param := range seq.Params {
		exprs = append(exprs, param.Default)
	}
	for _, browser := range seq.Browsers {
		exprs = append(exprs, &ir.Object{Fields: browser.Args})
	}
	for _, given := range Givens(seq) {
		exprs = append(exprs, &ir.Object{Fields: given.Args})
	}
	return exprs
}

// flow follows which variables are certain to hold what the block itself put there.
type flow struct {
	program *Program
	seq     *ir.Sequence
	outside nameSet
}

// readFromOutside gives the names whose value, at some read, may come from elsewhere or from nowhere.
func (p *Program) readFromOutside(seq *ir.Sequence) nameSet {
	f := flow{p, seq, nameSet{}}
	f.read(nameSet{}, declarationExprs(seq)...)
	own := f.block(seq.Steps, nameSet{})
	if seq.Helper {
		own = nameSet{} // Its teardown runs after everything else.
	}
	f.block(seq.Teardown, own)
	return f.outside
}

func (f flow) read(own nameSet, exprs ...ir.Expr) {
	eachRead(func(name string) {
		if !own[name] && f.seq.Param(name) == nil {
			f.outside[name] = true
		}
	}, exprs...)
}

func (f flow) block(steps []ir.Step, own nameSet) nameSet {
	own = maps.Clone(own)
	for _, step := range steps {
		own = f.step(step, own)
	}
	return own
}

func (f flow) step(step ir.Step, own nameSet) nameSet {
	switch s := step.(type) {
	case *ir.ForEach:
		return f.loop(s, own)
	case *ir.WaitUntil:
		own = f.block(s.Body, f.block(s.Body, own))
	}
	f.read(own, ir.Exprs(step)...)
	switch s := step.(type) {
	case *ir.If:
		return common(f.block(s.Then, own), f.block(s.Else, own))
	case *ir.On:
		return f.block(s.Body, own)
	case *ir.Run:
		for _, callee := range ir.Reachable(f.program.Resolver, f.program.Resolver.Resolve(f.seq.File, s.Name.Text)) {
			for inner := range ir.AllSteps(callee.Steps, callee.Teardown) {
				for _, name := range boundBy(inner) {
					own[name] = own[name] && callee.Param(name) != nil
				}
			}
		}
	}
	for _, name := range boundBy(step) {
		own[name] = true
	}
	return own
}

// loop goes round twice, since a round sees what the one before it left.
func (f flow) loop(s *ir.ForEach, own nameSet) nameSet {
	f.read(own, s.List, s.Max)
	for range 2 {
		inside := maps.Clone(own)
		inside[s.Item.Text], inside[s.IndexName()] = true, true
		f.read(inside, s.Where)
		own = common(own, f.block(s.Body, inside))
	}
	return own
}

func common(a, b nameSet) nameSet {
	both := nameSet{}
	for name, set := range a {
		both[name] = set && b[name]
	}
	return both
}
