package jsgen

import (
	"math/big"
	"slices"

	"seq/lang/check"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Program is the sequences of one export, with what is known of their calls and their variables.
// Whatever depends on the calls is worked out once for all, so that an export takes linear time.
type Program struct {
	Resolver ir.Resolver
	Links    ir.Links
	// Sequences is the roots and all that they call.
	Sequences []*ir.Sequence

	isRoot  map[*ir.Sequence]bool
	callees map[*ir.Sequence][]*ir.Sequence
	callers map[*ir.Sequence][]callSite
	// calleesFirst is Sequences with each after those that it calls, as far as cycles allow.
	calleesFirst []*ir.Sequence

	variables
	typer       *check.Typer
	types       map[variable]*schema.Type
	definitions map[*ir.Definition]*definition
}

type callSite struct {
	from *ir.Sequence
	args ir.Args
}

func newProgram(resolver ir.Resolver, roots []*ir.Sequence) *Program {
	p := &Program{
		Resolver: resolver, Sequences: ir.Reachable(resolver, roots...),
		isRoot: map[*ir.Sequence]bool{}, callees: map[*ir.Sequence][]*ir.Sequence{}, callers: map[*ir.Sequence][]callSite{},
		types: map[variable]*schema.Type{}, definitions: map[*ir.Definition]*definition{},
	}
	p.Links = ir.Link(resolver, p.Sequences...)
	p.typer = check.NewTyper(p.Links)
	for _, root := range roots {
		p.isRoot[root] = true
	}
	for _, seq := range p.Sequences {
		p.noteCalls(seq)
	}
	p.orderByCalls()
	p.studyVariables()
	return p
}

// IsCalled reports whether any sequence of the program runs seq, or is given it.
func (p *Program) IsCalled(seq *ir.Sequence) bool { return len(p.callers[seq]) > 0 }

// Callee gives the block that a name means in seq, or nil.
func (p *Program) Callee(seq *ir.Sequence, name ir.Name) *ir.Sequence {
	return p.Resolver.Resolve(seq.File, name.Text)
}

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

// NamedHelper gives the argument by which a tool is told to run a block, or nil.
func NamedHelper(call *ir.Call) *ir.Literal {
	for _, arg := range call.Args {
		if _, written := ir.Text(arg.Value); written && call.Verb != nil {
			if param := call.Verb.Action.Params.Named(arg.Name.Text); param != nil && param.Use == schema.SequenceName {
				return arg.Value.(*ir.Literal)
			}
		}
	}
	return nil
}

func (p *Program) noteCalls(seq *ir.Sequence) {
	note := func(name ir.Name, args ir.Args) {
		if callee := p.Callee(seq, name); callee != nil {
			p.callers[callee] = append(p.callers[callee], callSite{seq, args})
			p.callees[seq] = append(p.callees[seq], callee)
		}
	}
	for _, given := range Givens(seq) {
		note(given.Name, given.Args)
	}
	for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
		switch step := step.(type) {
		case *ir.Run:
			note(step.Name, step.Args)
		case *ir.Call:
			if name := NamedHelper(step); name != nil {
				note(ir.Name{Text: name.Value.(string)}, nil)
			}
		}
	}
}

func (p *Program) orderByCalls() {
	seen := map[*ir.Sequence]bool{}
	var visit func(*ir.Sequence)
	visit = func(seq *ir.Sequence) {
		if seen[seq] {
			return
		}
		seen[seq] = true
		for _, callee := range p.callees[seq] {
			visit(callee)
		}
		p.calleesFirst = append(p.calleesFirst, seq)
	}
	for _, seq := range p.Sequences {
		visit(seq)
	}
}

// bitSets holds a set of numbered things for each block.
type bitSets map[*ir.Sequence]*big.Int

func (p *Program) newBitSets() bitSets {
	sets := bitSets{}
	for _, seq := range p.Sequences {
		sets[seq] = new(big.Int)
	}
	return sets
}

func (sets bitSets) add(seq *ir.Sequence, bit int) { sets[seq].SetBit(sets[seq], bit, 1) }

func (sets bitSets) has(seq *ir.Sequence, bit int) bool {
	return sets[seq] != nil && sets[seq].Bit(bit) == 1
}

// merge adds one block's set to another's, and reports whether that grew.
func (sets bitSets) merge(into, from *ir.Sequence) bool {
	union := new(big.Int).Or(sets[into], sets[from])
	grew := union.Cmp(sets[into]) != 0
	sets[into] = union
	return grew
}

// spreadToCallers adds to each set those of all that its block calls, through the callees that pass the test.
func (p *Program) spreadToCallers(sets bitSets, through func(callee *ir.Sequence) bool) {
	for grew := true; grew; {
		grew = false
		for _, seq := range p.calleesFirst {
			for _, callee := range p.callees[seq] {
				grew = through(callee) && sets.merge(seq, callee) || grew
			}
		}
	}
}

// spreadOverRuns adds to each set those of all the blocks that may run in one test with its own.
func (p *Program) spreadOverRuns(sets bitSets) {
	p.spreadToCallers(sets, func(*ir.Sequence) bool { return true })
	for grew := true; grew; {
		grew = false
		for _, seq := range slices.Backward(p.calleesFirst) {
			for _, callee := range p.callees[seq] {
				grew = sets.merge(callee, seq) || grew
			}
		}
	}
}

// BlockSet says whether a block is in a set.
type BlockSet func(*ir.Sequence) bool

// SharingARunWith gives the blocks that may run in one test with a block that passes the test.
// A definition may be used in any run, so the block that stands for one is in the set unless that is empty.
func (p *Program) SharingARunWith(test BlockSet) BlockSet {
	sets, some := p.newBitSets(), false
	for _, seq := range p.Sequences {
		if test(seq) {
			sets.add(seq, 0)
			some = true
		}
	}
	p.spreadOverRuns(sets)
	return func(seq *ir.Sequence) bool { return sets.has(seq, 0) || sets[seq] == nil && some }
}

// HavingAStep gives the blocks with a step that passes the test.
func HavingAStep(test func(ir.Step) bool) BlockSet {
	return func(seq *ir.Sequence) bool {
		for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
			if test(step) {
				return true
			}
		}
		return false
	}
}

// Memoize gives a function that works out its result once for each block. A block that leads to itself sees the zero value.
func Memoize[T any](compute func(seq *ir.Sequence, self func(*ir.Sequence) T) T) func(*ir.Sequence) T {
	known := map[*ir.Sequence]T{}
	var self func(*ir.Sequence) T
	self = func(seq *ir.Sequence) T {
		result, done := known[seq]
		if !done && seq != nil {
			known[seq] = result
			result = compute(seq, self)
			known[seq] = result
		}
		return result
	}
	return self
}
