package output

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"seq/lang/ir"
)

// A helper without a result shares its caller's variables, so the reader gives the variables of each function names that
// no other has. Once all calls are known, most of them can have the name that they wanted.

// mentions gives the names of a block's params, and of all that it binds or reads.
func (b *Block) mentions() map[string]bool {
	names := boundIn(b.Steps, b.Teardown)
	for _, param := range b.Params {
		names[param.Name.Text] = true
	}
	for _, e := range b.Exprs() {
		ir.Inspect(e, func(e ir.Expr) bool {
			if v, ok := e.(*ir.Var); ok {
				names[v.Name] = true
			} else if list, ok := e.(*ir.Comprehension); ok {
				names[list.Item.Text] = true
			}
			return true
		})
	}
	return names
}

// sharedVariables gives the names that one block leaves for another. The names of definitions are among them.
func (p *Program) sharedVariables() map[string]bool {
	shared, owners := map[string]bool{}, map[string]any{}
	for _, b := range p.editable() {
		for _, name := range b.FreeNames() {
			shared[name.Text] = true
		}
		for name := range b.variables() {
			if owner, known := owners[name]; known && owner != b.Function {
				shared[name] = true
			}
			owners[name] = b.Function
		}
	}
	return shared
}

// variables gives the names that a block itself binds, but for its params.
func (b *Block) variables() map[string]bool {
	names := boundIn(b.Steps, b.Teardown)
	maps.DeleteFunc(names, func(name string, _ bool) bool { return b.Param(name) != nil })
	return names
}

// renamer holds what is known of all blocks while their variables are renamed.
type renamer struct {
	*Program
	// company holds, for each block, those that some test runs with it, and mentioned the names in each.
	company   map[*Block]map[*Block]bool
	mentioned map[*Block]map[string]bool
	// inUse holds, for each block, the shared variables of its company, and kept those that some caller needs after it.
	inUse, kept map[*Block]map[string]bool
}

func (p *Program) renameVariables() {
	r := &renamer{
		Program: p, company: map[*Block]map[*Block]bool{}, mentioned: map[*Block]map[string]bool{},
		inUse: map[*Block]map[string]bool{}, kept: map[*Block]map[string]bool{},
	}
	for _, b := range p.reached(p.Roots...) {
		r.company[b], r.mentioned[b] = map[*Block]bool{}, b.mentions()
		r.inUse[b], r.kept[b] = map[string]bool{}, map[string]bool{}
	}
	for _, root := range p.Roots {
		together := p.reached(root)
		for _, b := range together {
			for _, other := range together {
				r.company[b][other] = true
			}
		}
	}
	blocks := p.editable()
	for _, name := range slices.Sorted(maps.Keys(p.sharedVariables())) {
		r.renameShared(name, blocks)
	}
	for _, b := range blocks {
		r.renameOwn(b)
	}
}

// betterName gives the first name before a numbered one that passes a test, or "".
func (r *renamer) betterName(name string, isFree func(string) bool) string {
	wanted := r.Unnumbered[name]
	for i, next := 2, wanted; wanted != "" && next != name; i++ {
		if !r.isDefined(next) && isFree(next) {
			return next
		}
		next = wanted + strconv.Itoa(i)
	}
	return ""
}

// renameShared renames a variable in all its blocks, to a name that nothing has which runs with them.
func (r *renamer) renameShared(name string, blocks []*Block) {
	users := slices.DeleteFunc(slices.Clone(blocks), func(b *Block) bool { return !r.mentioned[b][name] })
	isFixed := func(b *Block) bool { return b.Param(name) != nil || r.mentioned[b][name+"Index"] }
	better := r.betterName(name, func(next string) bool {
		return !slices.ContainsFunc(users, func(b *Block) bool { return isFixed(b) || r.isInCompany(b, next) })
	})
	for _, b := range users {
		if better != "" {
			r.rename(b, name, better)
		}
		for other := range r.company[b] {
			r.inUse[other][cmp.Or(better, name)] = true
		}
	}
}

func (r *renamer) isInCompany(b *Block, name string) bool {
	for other := range r.company[b] {
		if r.mentioned[other][name] {
			return true
		}
	}
	return false
}

// renameOwn renames the variables that only one block has. Its callers have had their turn, and its helpers have not.
func (r *renamer) renameOwn(b *Block) {
	if b.Returns() {
		clear(r.kept[b])
	}
	use := r.usageOf(b)
	for _, name := range use.bound {
		if r.inUse[b][name] || r.inUse[b][name+"Index"] || b.Param(name) != nil {
			continue
		}
		own := use.spans[name]
		if len(own) > 1 {
			continue // Another has been given this name.
		}
		fits := func(next string) bool {
			return !r.inUse[b][next] && !r.kept[b][next] && b.Param(next) == nil && use.hasRoom(next, own)
		}
		_, hasIndex := use.spans[name+"Index"]
		if better := r.betterName(name, func(next string) bool { return fits(next) && (!hasIndex || fits(next+"Index")) }); better != "" {
			r.rename(b, name, better)
			use.move(name, better)
			use.move(name+"Index", better+"Index")
		}
	}
	for _, called := range r.callees(b) {
		maps.Copy(r.kept[called], r.kept[b])
	}
	for _, call := range use.calls {
		for name, spans := range use.spans {
			if slices.ContainsFunc(spans, call.isInside) {
				r.kept[call.helper][name] = true
			}
		}
	}
}

func (r *renamer) rename(b *Block, old, name string) {
	names := map[string]string{old: name}
	for step := range ir.AllSteps(b.Steps, b.Teardown) {
		if loop, ok := step.(*ir.ForEach); ok && loop.Item.Text == old {
			names[old+"Index"] = name + "Index"
		}
	}
	renameIn(names, b.Steps, b.Teardown)
	r.mentioned[b] = b.mentions()
}

func renameIn(names map[string]string, blocks ...[]ir.Step) {
	for step := range ir.AllSteps(blocks...) {
		if bound := boundBy(step); bound != nil {
			bound.Text = cmp.Or(names[bound.Text], bound.Text)
		}
		replaceOperands(step, func(e ir.Expr) ir.Expr {
			if name := names[ir.VarName(e)]; name != "" {
				return &ir.Var{Name: name}
			}
			return nil
		})
	}
}
