package jsgen

import (
	"maps"
	"math/big"

	"seq/lang/ir"
)

// variables says where each variable of a program lives.
//
// A run has one store of variables, and JavaScript has scopes. A variable becomes a local
// wherever that means the same: each read follows a binding of the same block, and no call in
// between can bind it again. Any other variable lives in `vars`, one object for each test.
type variables struct {
	// bits numbers the names, for the sets below.
	bits map[string]int
	// written holds what a call of each block may set, and shared what lives in `vars` there.
	written, shared bitSets
	// binders lists the blocks that have a param or a binding of each name.
	binders map[string][]*ir.Sequence
	returns map[*ir.Sequence]bool
}

type variable struct {
	in   *ir.Sequence
	name string
}

type nameSet = map[string]bool

func (v *variables) bit(name string) int {
	if _, known := v.bits[name]; !known {
		v.bits[name] = len(v.bits)
	}
	return v.bits[name]
}

func (p *Program) studyVariables() {
	p.variables = variables{
		bits: map[string]int{}, written: p.newBitSets(), shared: p.newBitSets(),
		binders: map[string][]*ir.Sequence{}, returns: map[*ir.Sequence]bool{},
	}
	for _, seq := range p.Sequences {
		p.returns[seq] = seq.Returns()
		for _, param := range seq.Params {
			p.binders[param.Name.Text] = append(p.binders[param.Name.Text], seq)
		}
		for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
			for _, name := range boundBy(step) {
				if seq.Param(name) == nil && !p.written.has(seq, p.bit(name)) {
					p.written.add(seq, p.bit(name))
					p.binders[name] = append(p.binders[name], seq)
				}
			}
		}
	}
	p.spreadToCallers(p.written, func(callee *ir.Sequence) bool { return !p.returns[callee] })
	for _, seq := range p.Sequences {
		f := flow{p, seq}
		f.read(nameSet{}, declarationExprs(seq)...)
		f.block(seq.Teardown, f.block(seq.Steps, nameSet{}))
	}
	p.spreadOverRuns(p.shared)
}

// isShared reports whether the variable lives in `vars`.
func (p *Program) isShared(seq *ir.Sequence, name string) bool { return p.shared.has(seq, p.bit(name)) }

// writesShared reports whether a call of the block may set anything in `vars`.
func (p *Program) writesShared(seq *ir.Sequence) bool {
	return new(big.Int).And(p.written[seq], p.shared[seq]).Sign() != 0
}

// teardownReadsShared reports whether a block's teardown may read anything in `vars`.
func (p *Program) teardownReadsShared(seq *ir.Sequence) (found bool) {
	for step := range ir.AllSteps(seq.Teardown) {
		_, calls := step.(*ir.Run)
		found = found || calls && p.shared[seq].Sign() != 0
		p.eachRead(func(name string) { found = found || seq.Param(name) == nil && p.isShared(seq, name) }, ir.Exprs(step)...)
	}
	return found
}

// boundBy lists the variables that a step itself sets.
func boundBy(step ir.Step) (names []string) {
	for _, name := range ir.Binds(step) {
		names = append(names, name.Text)
	}
	return names
}

// eachRead visits the variables that the expressions read. A definition is none.
func (p *Program) eachRead(visit func(name string), exprs ...ir.Expr) {
	for _, e := range exprs {
		ir.EachVar(e, func(v *ir.Var) {
			if p.Links[v] == nil {
				visit(v.Name)
			}
		})
	}
}

// declarationExprs lists the expressions in a sequence's declarations.
func declarationExprs(seq *ir.Sequence) []ir.Expr {
	declarations := *seq
	declarations.Steps, declarations.Teardown = nil, nil
	return declarations.Exprs()
}

// flow follows which variables are certain to hold what the block itself put there, and shares any other that is read.
type flow struct {
	program *Program
	seq     *ir.Sequence
}

func (f flow) read(own nameSet, exprs ...ir.Expr) {
	f.program.eachRead(func(name string) {
		if !own[name] && f.seq.Param(name) == nil {
			f.program.shared.add(f.seq, f.program.bit(name))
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
		f.read(own, s.List, s.Max)
		f.dropWritten(own, s.Body...)
		inside := with(own, boundBy(s))
		f.read(inside, s.Where)
		f.block(s.Body, inside)
		return own
	case *ir.While:
		f.dropWritten(own, s.Body...)
		f.block(s.Body, own)
	case *ir.Try:
		tried := f.block(s.Body, own)
		f.dropWritten(own, s.Body...)
		return common(tried, f.block(s.Catch, with(own, boundBy(s))))
	case *ir.WaitUntil:
		f.dropWritten(own, s.Body...)
		own = f.block(s.Body, own)
	}
	f.read(own, ir.Exprs(step)...)
	switch s := step.(type) {
	case *ir.If:
		return common(f.block(s.Then, own), f.block(s.Else, own))
	case *ir.On:
		return f.block(s.Body, own)
	case *ir.Run:
		f.dropWritten(own, s)
	}
	for _, name := range boundBy(step) {
		own[name] = true
	}
	return own
}

// dropWritten takes out the names that a call among the steps may set.
func (f flow) dropWritten(own nameSet, steps ...ir.Step) {
	p := f.program
	for step := range ir.AllSteps(steps) {
		run, ok := step.(*ir.Run)
		if !ok {
			continue
		}
		if callee := p.Callee(f.seq, run.Name); !p.returns[callee] {
			maps.DeleteFunc(own, func(name string, _ bool) bool { return p.written.has(callee, p.bit(name)) })
		}
	}
}

func with(names nameSet, more []string) nameSet {
	all := maps.Clone(names)
	for _, name := range more {
		all[name] = true
	}
	return all
}

func common(a, b nameSet) nameSet {
	maps.DeleteFunc(a, func(name string, _ bool) bool { return !b[name] })
	return a
}
