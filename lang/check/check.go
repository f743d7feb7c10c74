// Package check finds the mistakes in sequences before anything runs: names, types, the flow of
// variables, selectors, scripts, and habits that let a test pass by accident.
//
// Variables live in one store for a whole run, so a helper is judged by its callers. The checker
// walks each called sequence twice. First, callees before callers and without reporting, it learns
// a summary: what the sequence reads from its caller and what it leaves behind. Then, callers
// first, it reports, and each call adds what it knows to its callee's entry. No sequence is walked
// once per path, so the time grows with the size of the files whatever the shape of the call graph.
//
// Definitions see no variables, so each is checked once, on its own.
//
// A false error is worse than a missed one: where a value's type or a callee is unknown, all is allowed.
package check

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Input is what to check, and what is known about it.
type Input struct {
	// Files are reported on, and so are the sequences that they call.
	Files []*ir.File
	// Callers are further files, of which only their calls count.
	Callers  []*ir.File
	Registry *schema.Registry
	// Resolver may be nil; a name then means something in its own file only. It may be a Catalog.
	Resolver ir.Resolver
	// Describe may be nil.
	Describe func(*ir.File) FileFacts
	// Record asks for Result.Info.
	Record bool
}

// Catalog is a resolver that can also say what else a name might mean.
type Catalog interface {
	ir.Resolver
	// Candidates returns more than one sequence if the name is ambiguous.
	Candidates(from *ir.File, name string) []*ir.Sequence
	Names(from *ir.File) []string
	DefinitionCandidates(from *ir.File, name string) []*ir.Definition
	DefinitionNames(from *ir.File) []string
}

// FileFacts is what a file's workspace knows about it.
type FileFacts struct {
	// Library is set when its sequences are there to be called, and no suite runs them.
	Library bool
	// AllCallers is set when every file that could call it is part of the input.
	AllCallers bool
	// Vars holds the values that settings give to params.
	Vars map[string]any
}

// Result is what the checker found.
type Result struct {
	Diagnostics []diag.Diagnostic
	// Sequences are those reported on: the files' own, and what they call.
	Sequences []*ir.Sequence
	// Definitions are those reported on: the files' own, and what they use.
	Definitions []*ir.Definition
	Info        *Info
}

// Info is what an editor wants to know about checked code.
type Info struct {
	Types map[ir.Expr]*schema.Type
	// Uses gives the bindings whose value a variable may have where it is read.
	Uses     map[*ir.Var][]*Binding
	Bindings []*Binding
	// Leaves gives the bindings that a called sequence leaves to its caller.
	Leaves map[*ir.Sequence][]*Binding
	// Results gives the type of what a sequence with `return` gives.
	Results map[*ir.Sequence]*schema.Type
}

// Binding is a place where a variable gets a value.
type Binding struct {
	// Name is the variable. For a loop's index, its span is that of the item.
	Name     ir.Name
	Kind     BindingKind
	Type     *schema.Type
	Sequence *ir.Sequence
}

func (b *Binding) related(message string) diag.Related {
	return diag.Related{Source: b.Sequence.File.Source, Span: b.Name.Span, Message: message}
}

// BindingKind says what binds a variable.
type BindingKind int

// The kinds of binding.
const (
	Let BindingKind = iota
	Param
	LoopItem
	LoopIndex
	Caught
)

// checker holds what is shared by the walks of all sequences.
type checker struct {
	Input
	files map[*ir.File]*fileState
	nodes map[*ir.Sequence]*node
	// order has callees before their callers, except around a cycle.
	order    []*node
	bindings map[bindingKey]*Binding
	// bound holds every name that any sequence binds; readLate, those read when any of them may have run.
	bound, readLate     map[key]bool
	links               ir.Links
	definitions         map[*ir.Definition]*defined
	reportedDefinitions map[*ir.Definition]bool
	// anyIncomplete is set when some code was not understood, and may have used any definition.
	anyIncomplete bool
	// meant holds the sequences and definitions that a mistaken name was meant for.
	meant    map[string]bool
	verdicts map[literalKey]*problem
	found    []*diag.Diagnostic
	info     *Info
}

type fileState struct {
	FileFacts
	selected, hasSuite bool
	directives         directives
	// broken is set when one of its sequences is incomplete.
	broken bool
	// suggestions counts the searches for a nearest name, which a file of nothing but mistakes must not repeat without end.
	suggestions int
	// visible caches visibleDefinitions.
	visible []*ir.Definition
}

func newChecker(input Input) *checker {
	if input.Resolver == nil {
		input.Resolver = ir.OwnFile{}
	}
	c := &checker{
		Input: input, files: map[*ir.File]*fileState{}, nodes: map[*ir.Sequence]*node{}, bindings: map[bindingKey]*Binding{},
		bound: map[key]bool{}, readLate: map[key]bool{}, verdicts: map[literalKey]*problem{}, meant: map[string]bool{},
		definitions: map[*ir.Definition]*defined{}, reportedDefinitions: map[*ir.Definition]bool{},
	}
	if input.Record {
		c.info = &Info{
			Types: map[ir.Expr]*schema.Type{}, Uses: map[*ir.Var][]*Binding{}, Leaves: map[*ir.Sequence][]*Binding{},
			Results: map[*ir.Sequence]*schema.Type{},
		}
	}
	return c
}

// Files checks the input. The diagnostics are in no order, and Adjust has not been applied to them.
func Files(input Input) *Result {
	c := newChecker(input)
	c.buildGraph()
	result := &Result{Definitions: c.link(), Info: c.info}
	for _, file := range input.Files {
		c.checkDefinitions(file)
	}
	for _, file := range input.Callers {
		for _, definition := range file.Definitions {
			c.define(definition)
		}
	}
	for _, n := range c.order {
		if n.called {
			n.summary = c.summarize(n)
		}
	}
	for _, n := range slices.Backward(c.order) {
		c.judge(n)
	}
	c.findEndlessRecursion()
	for _, file := range input.Files {
		c.findDuplicates(file)
		c.findUnusedDefinitions(file)
	}
	for _, n := range slices.Backward(c.order) {
		if n.reported {
			c.findUnused(n)
			result.Sequences = append(result.Sequences, n.Sequence)
		}
	}
	for _, d := range c.found {
		result.Diagnostics = append(result.Diagnostics, *d)
	}
	return result
}

func (c *checker) stateOf(file *ir.File) *fileState {
	state := c.files[file]
	if state == nil {
		state = &fileState{directives: sortedDirectives(file)}
		if c.Describe != nil {
			state.FileFacts = c.Describe(file)
		}
		state.hasSuite = !state.Library && slices.ContainsFunc(file.Sequences, func(s *ir.Sequence) bool { return !s.Helper })
		c.files[file] = state
	}
	return state
}

// report records a finding at the severity that its code has there.
func (c *checker) report(file *ir.File, span diag.Span, code diag.Code, message string) *diag.Diagnostic {
	d := &diag.Diagnostic{Source: file.Source, Span: span, Severity: diag.Error, Code: code, Message: message}
	if isWarning(code) || !isAlwaysError(code) && (file.Lenient || c.stateOf(file).directives.lenientAt(span.Start)) {
		d.Severity = diag.Warning
	}
	c.found = append(c.found, d)
	return d
}
