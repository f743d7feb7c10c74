package assist

import (
	"context"
	"slices"
	"strings"

	"seq/lang/check"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Definition returns where the word at offset gets its meaning. A variable may have several such places.
func (v *View) Definition(ctx context.Context, offset int) ([]Location, error) {
	o, ok := v.occurrenceAt(offset)
	var places []Location
	switch {
	case !ok:
	case o.kind == KindLocal && o.definition == nil:
		places = append(places, Location{o.file.Source, o.binder.Span})
	case o.kind == KindLocal:
		places = append(places, Location{o.definition.File.Source, o.binder.Span})
	case o.isLexical():
		places = append(places, Location{o.definition.File.Source, o.definition.Name.Span})
	case o.owner == nil:
	case o.kind == KindSequence:
		places = append(places, Location{o.owner.File.Source, o.owner.Name.Span})
	case o.kind == KindVariable && len(v.bindingsOf(o)) > 0:
		for _, binding := range v.bindingsOf(o) {
			places = append(places, Location{binding.Sequence.File.Source, binding.Name.Span})
		}
	case o.kind == KindPage || o.kind == KindVariable:
		related, err := v.related(ctx, o)
		for _, other := range related {
			if other.declares {
				places = append(places, other.location())
			}
		}
		return places, err
	}
	return places, nil
}

// Reference is a place where a name stands.
type Reference struct {
	Location
	Declares bool
}

// References returns every place in the workspace where the word at offset means the same thing.
func (v *View) References(ctx context.Context, offset int) ([]Reference, error) {
	o, ok := v.occurrenceAt(offset)
	if !ok {
		return nil, nil
	}
	related, err := v.related(ctx, o)
	return references(related), err
}

// Highlights returns the references inside the file. It reads no file that this one does not call.
func (v *View) Highlights(offset int) []Reference {
	o, ok := v.occurrenceAt(offset)
	if !ok {
		return nil
	}
	return references(v.narrow(o, v.occurrences(), v.info()))
}

func references(related []occurrence) []Reference {
	var found []Reference
	for _, o := range related {
		found = append(found, Reference{o.location(), o.declares})
	}
	return found
}

// related returns the occurrences in the workspace that mean what o does.
func (v *View) related(ctx context.Context, o occurrence) ([]occurrence, error) {
	files := []*workspace.File{v.File}
	for _, file := range v.File.Workspace.Files() {
		// The names of pages, and in JSON those of sequences, have several spellings.
		if file != v.File && (o.kind == KindPage || fileio.IsJSON(file.Source.Path) || mentions(file, o)) {
			files = append(files, file)
		}
	}
	var all []occurrence
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		found := occurrencesIn(file.IR, v.loader)
		all = append(all, slices.DeleteFunc(found, func(other occurrence) bool { return !alike(o, other) })...)
	}
	var info *check.Info
	if o.kind == KindVariable {
		info = v.loader.Check(workspace.SelectionOf(files...), workspace.CheckOptions{Record: true}).Info
	}
	return v.narrow(o, all, info), ctx.Err()
}

func mentions(file *workspace.File, o occurrence) bool {
	return strings.Contains(file.Source.Text, o.Text) || spell(o.Text) != o.Text || o.owner != nil && o.owner.File == file.IR
}

// alike reports whether two occurrences could mean the same, wherever they stand.
func alike(a, b occurrence) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.isLexical():
		return a.definition == b.definition && a.binder == b.binder
	case a.kind == KindPage:
		return ir.PageKey(a.Text) == ir.PageKey(b.Text)
	case a.kind == KindSequence && a.owner != nil:
		return a.owner == b.owner
	case a.kind == KindSequence:
		return b.owner == nil && a.Text == b.Text
	}
	return a.Text == b.Text && a.builtin == b.builtin
}

// narrow keeps the candidates that mean what o does.
//
// A run has one store of variables and one set of pages, so a name is one thing throughout a sequence,
// and the same thing in two sequences if one uses what the other made.
func (v *View) narrow(o occurrence, candidates []occurrence, info *check.Info) []occurrence {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(other occurrence) bool { return !alike(o, other) })
	if o.kind != KindVariable && o.kind != KindPage {
		return candidates
	}
	// In a definition, a variable is only a mistake.
	candidates = slices.DeleteFunc(candidates, func(other occurrence) bool { return other.owner == nil })
	declares, borrows, shared := map[*ir.Sequence]bool{}, map[*ir.Sequence]bool{}, groups{}
	var owners []*ir.Sequence
	for _, other := range candidates {
		if _, listed := declares[other.owner]; !listed {
			owners = append(owners, other.owner)
		}
		declares[other.owner] = declares[other.owner] || other.declares || other.passes
		if read, ok := other.expr.(*ir.Var); ok {
			for _, binding := range info.Uses[read] {
				shared.join(other.owner, binding.Sequence)
				borrows[other.owner] = borrows[other.owner] || binding.Sequence != other.owner
			}
		}
	}
	// The checker remembers only some of a variable's bindings, and none of a page's: the calls tell the rest.
	for _, caller := range owners {
		for _, callee := range ir.Reachable(v.loader, caller) {
			own, mentioned := declares[callee]
			if mentioned && (!own || borrows[callee] || o.kind == KindPage && !declares[caller]) {
				shared.join(caller, callee)
			}
		}
	}
	return slices.DeleteFunc(candidates, func(other occurrence) bool { return shared.find(other.owner) != shared.find(o.owner) })
}

// groups is a union-find forest of sequences.
type groups map[*ir.Sequence]*ir.Sequence

func (g groups) find(sequence *ir.Sequence) *ir.Sequence {
	if parent := g[sequence]; parent != nil {
		g[sequence] = g.find(parent)
		return g[sequence]
	}
	return sequence
}

func (g groups) join(a, b *ir.Sequence) {
	a, b = g.find(a), g.find(b)
	if a != b {
		g[a] = b
	}
}
