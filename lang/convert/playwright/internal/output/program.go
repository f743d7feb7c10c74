// Package output turns the blocks that the reader has written into files that a person would keep. It sees only their
// steps, and no JavaScript. Each pass leaves what the steps do as it is.
package output

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Block is a sequence or a helper. Until Files names it, a helper's name is a number, by which steps call it.
type Block struct {
	*ir.Sequence
	// Source and Offset say where its code stands.
	Source *diag.Source
	Offset int
	// Wanted is the name that it would like, and Groups holds the titles of a test's groups, from the outside in.
	Wanted string
	Groups []string
	// Function is the same for all the variants that one function was read as, and nil for a test.
	Function any
	// Class is that of the object whose method it is.
	Class string
	// Omitted lists the function's parameters that some call left out, and Nullable the params that some call may give null.
	Omitted, Nullable []string
	// Verbatim is set on what export wrote, which stays step for step.
	Verbatim bool
}

// AnyOption stands, among the omitted, for all the fields that a call's options lack.
const AnyOption = "*"

// Definition is a `let` outside any block.
type Definition struct {
	*ir.Definition
	Source *diag.Source
	// Verbatim is set on what export wrote, which stays even if nothing uses it.
	Verbatim bool
}

// Program is all that was read.
type Program struct {
	Registry *schema.Registry
	// Roots holds the blocks that nothing needs to call: the tests, and what runs before and after them.
	Roots       []*Block
	Helpers     map[string]*Block
	Definitions []*Definition
	// Terms holds the definitions of import's own. Each file that uses one gets a copy.
	Terms []*ir.Definition
	// Uses gives, for a text that a function has put together, the use of that function's definition.
	Uses map[ir.Expr]ir.Expr
	// Scripts gives the name of such a definition for the ScriptShape of a script.
	Scripts map[string]string
	// Constants gives the one that a literal was read from, or nil.
	Constants func(ir.Expr) *Constant
	// Unnumbered gives the name that a variable wanted, for each that has a number to keep it apart from others.
	Unnumbered map[string]string
}

// Files finishes the blocks, and gives a file for each source that has any.
func (p *Program) Files() []*ir.File {
	p.adoptOwnFunctions()
	for _, b := range p.editable() {
		b.Steps, b.Teardown = copySteps(b.Steps), copySteps(b.Teardown)
	}
	p.useDefinitions()
	p.dropUnreadResults()
	p.dropUnusedResults()
	p.removeCopies()
	p.mergeVariants()
	p.defaultCommonArguments()
	p.renameVariables()
	p.nameScripts()
	p.moveScriptsToNode()
	p.dropUnusedDefinitions()
	p.defineConstants()
	helpers := slices.DeleteFunc(p.reached(p.Roots...), func(b *Block) bool { return slices.Contains(p.Roots, b) })
	p.nameBlocks(helpers)
	return p.place(helpers)
}

// callees lists the helpers that a block calls, once for each call.
func (p *Program) callees(b *Block) []*Block {
	var called []*Block
	for _, name := range b.Calls() {
		called = append(called, p.Helpers[name.Text])
	}
	return called
}

// reached lists the blocks and all that they call, each before those that it calls.
func (p *Program) reached(from ...*Block) []*Block {
	var found []*Block
	seen := map[*Block]bool{}
	var visit func(blocks []*Block)
	visit = func(blocks []*Block) {
		for _, b := range slices.Backward(blocks) {
			if !seen[b] {
				seen[b] = true
				visit(p.callees(b))
				found = append(found, b)
			}
		}
	}
	visit(from)
	slices.Reverse(found)
	return found
}

// editable lists the blocks in use that the passes may change, callers first.
func (p *Program) editable() []*Block {
	return slices.DeleteFunc(p.reached(p.Roots...), func(b *Block) bool { return b.Verbatim })
}

// calls holds, for each helper, the steps that run it.
type calls map[*Block][]*ir.Run

// runs gives the calls of the helpers that only `run` steps call. A `given` or a mock passes no arguments of ours.
func (p *Program) runs() calls {
	runs, all := calls{}, map[*Block]int{}
	for _, b := range p.reached(p.Roots...) {
		for _, called := range p.callees(b) {
			all[called]++
		}
		for step := range ir.AllSteps(b.Steps, b.Teardown) {
			if run, ok := step.(*ir.Run); ok && !b.Verbatim {
				called := p.Helpers[run.Name.Text]
				runs[called] = append(runs[called], run)
			}
		}
	}
	for b, own := range runs {
		if b.Verbatim || len(own) < all[b] {
			delete(runs, b)
		}
	}
	return runs
}

// adoptOwnFunctions gives an exported sequence that is also called the steps of the function that holds them.
func (p *Program) adoptOwnFunctions() {
	for _, b := range slices.Clone(p.Roots) {
		if len(b.Steps) != 1 || b.Function != nil {
			continue
		}
		if run, ok := b.Steps[0].(*ir.Run); ok {
			if own := p.Helpers[run.Name.Text]; !own.Helper && own.Wanted == b.Wanted {
				b.Steps, b.Teardown, b.TeardownRequired = own.Steps, own.Teardown, own.TeardownRequired
				p.Helpers[run.Name.Text] = b
				p.Roots = slices.DeleteFunc(p.Roots, func(root *Block) bool { return root == own })
			}
		}
	}
}

func (p *Program) dropUnusedDefinitions() {
	used := map[string]bool{}
	note := func(names []ir.FreeName) {
		for _, name := range names {
			used[name.Text] = true
		}
	}
	for _, b := range p.reached(p.Roots...) {
		note(b.FreeNames())
	}
	for _, d := range slices.Backward(p.Definitions) { // Each comes after those that it uses.
		if used[d.Name.Text] {
			note(d.FreeNames())
		}
	}
	p.Definitions = slices.DeleteFunc(p.Definitions, func(d *Definition) bool { return !d.Verbatim && !used[d.Name.Text] })
}

// place puts each block and definition in the file of its source, and makes the calls use the final names.
func (p *Program) place(helpers []*Block) (all []*ir.File) {
	files := map[*diag.Source]*ir.File{}
	fileOf := func(src *diag.Source) *ir.File {
		if files[src] == nil {
			files[src] = &ir.File{Source: src}
			all = append(all, files[src])
		}
		return files[src]
	}
	slices.SortFunc(helpers, func(a, b *Block) int {
		return cmp.Or(cmp.Compare(a.Source.Path, b.Source.Path), a.Offset-b.Offset, cmp.Compare(a.Name.Text, b.Name.Text))
	})
	for _, b := range slices.Concat(p.Roots, helpers) {
		folder, base := filepath.Split(b.Source.Path)
		b.File = fileOf(b.Source)
		b.File.Sequences = append(b.File.Sequences, b.Sequence)
		isOwnTest := func(root *Block) bool { return root.Function == nil && root.Source == b.Source }
		if !b.Helper && !slices.ContainsFunc(p.Roots, isOwnTest) && !strings.HasPrefix(filepath.Base(folder), "_") {
			// A sequence that is only called must stay out of the suite.
			b.File.Source = diag.NewSource(filepath.Join(folder, "_called", base), b.Source.Text)
		}
		p.renameCalls(b.Sequence)
	}
	for _, d := range p.Definitions {
		d.File = fileOf(d.Source)
		d.File.Definitions = append(d.File.Definitions, d.Definition)
	}
	for _, file := range all {
		p.addTerms(file)
	}
	return all
}

func (p *Program) renameCalls(seq *ir.Sequence) {
	for _, given := range jsgen.Givens(seq) {
		given.Name = p.Helpers[given.Name.Text].Name
	}
	for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
		switch step := step.(type) {
		case *ir.Run:
			step.Name = p.Helpers[step.Name.Text].Name
		case *ir.Call:
			for i, given := range step.Args {
				if name := jsgen.NamedHelper(step); name != nil && given.Value == name {
					step.Args[i].Value = &ir.Literal{Value: p.Helpers[name.Value.(string)].Name.Text}
				}
			}
		}
	}
}
