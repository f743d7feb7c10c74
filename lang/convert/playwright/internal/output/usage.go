package output

import (
	"math"
	"slices"

	"seq/lang/ir"
)

// usage says where in a block each variable is needed. A place is a step's number, in the order written.
type usage struct {
	// bound lists the block's variables, in the order of their first `let`.
	bound []string
	// spans holds one span for each variable of that name.
	spans map[string][]span
	calls []call
	loops []span
	next  int
}

// span reaches from one place to another, both included.
type span struct{ first, last int }

// call is a `run` step, and the variables that it may set.
type call struct {
	helper *Block
	place  int
	sets   map[string]bool
}

func (c call) isInside(s span) bool { return s.first < c.place && c.place < s.last }

func (r *renamer) usageOf(b *Block) *usage {
	u := &usage{spans: map[string][]span{}}
	for _, param := range b.Params {
		u.mention(param.Name.Text)
	}
	u.walk(r, b.Steps)
	end := u.next
	u.walk(r, b.Teardown)
	for _, spans := range u.spans {
		own := &spans[0]
		for _, loop := range u.loops { // The inner ones come first.
			isInside := loop.first < own.first && own.last < loop.last
			if !isInside && own.first <= loop.last && loop.first <= own.last {
				*own = span{min(own.first, loop.first-1), max(own.last, loop.last)}
			}
		}
		if own.last > end { // A teardown may start after any step.
			*own = span{0, math.MaxInt}
		}
	}
	for name := range r.mentioned[b] {
		if u.spans[name] == nil { // It is the item of a comprehension.
			u.spans[name] = []span{{0, math.MaxInt}}
		}
	}
	return u
}

func (u *usage) walk(r *renamer, block []ir.Step) {
	for _, step := range block {
		u.next++
		place := u.next
		eachRead(step, u.mention)
		for _, name := range ir.Binds(step) {
			u.mention(name.Text)
			if !slices.Contains(u.bound, name.Text) {
				u.bound = append(u.bound, name.Text)
			}
		}
		for _, inner := range ir.Blocks(step) {
			u.walk(r, inner)
		}
		switch step := step.(type) {
		case *ir.Run:
			helper := r.Helpers[step.Name.Text]
			u.calls = append(u.calls, call{helper, place, r.setBy(helper)})
		case *ir.ForEach, *ir.While, *ir.WaitUntil:
			u.next++
			u.loops = append(u.loops, span{place, u.next})
		}
	}
}

func (u *usage) mention(name string) {
	if u.spans[name] == nil {
		u.spans[name] = []span{{first: u.next}}
	}
	u.spans[name][0].last = u.next
}

// setBy gives the variables that a call of a helper may set for its caller.
func (p *Program) setBy(helper *Block) map[string]bool {
	names, seen := map[string]bool{}, map[*Block]bool{}
	for queue := []*Block{helper}; len(queue) > 0; queue = queue[1:] {
		if b := queue[0]; !seen[b] && !b.Returns() {
			seen[b], queue = true, append(queue, p.callees(b)...)
			for name := range b.variables() {
				names[name] = true
			}
		}
	}
	return names
}

// hasRoom reports whether nothing else needs or sets a name during the spans.
func (u *usage) hasRoom(name string, spans []span) bool {
	for _, own := range spans {
		overlaps := func(other span) bool { return own.first <= other.last && other.first <= own.last }
		overwrites := func(c call) bool { return c.sets[name] && c.isInside(own) }
		if slices.ContainsFunc(u.spans[name], overlaps) || slices.ContainsFunc(u.calls, overwrites) {
			return false
		}
	}
	return true
}

func (u *usage) move(old, name string) {
	if spans, used := u.spans[old]; used {
		u.spans[name] = append(u.spans[name], spans...)
		delete(u.spans, old)
	}
}
