package check

import (
	"cmp"
	"iter"
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// key names a variable, or a browser or tab: those flow through a run in the same way.
type key struct {
	name string
	page bool
}

func pageKey(name string) key { return key{ir.PageKey(name), true} }

// anyPage is set once a page has been opened under a computed name.
var anyPage = key{page: true}

// variable is what is known of a name at one point.
type variable struct {
	t *schema.Type
	// maybe is set when some paths leave it unset.
	maybe bool
	// assumed is set when nothing seen sets it, but something unseen might.
	assumed bool
	// fromCallers is set when its type is only what the present callers give it.
	fromCallers bool
	bindings    []*Binding
	// value is the expression that it was set to, if every path agrees.
	value ir.Expr
	// overwritten is set when, on some path, a helper has replaced the value that this sequence gave it.
	overwritten *overwrite
}

// maxBindings bounds the bindings that are remembered for one variable.
const maxBindings = 16

// either returns what is known after one of two paths.
func (v variable) either(other variable) variable {
	bindings := v.bindings
	for _, binding := range other.bindings {
		if len(bindings) < maxBindings && !slices.Contains(bindings, binding) {
			bindings = append(slices.Clip(bindings), binding)
		}
	}
	return variable{
		t: Join(v.t, other.t), maybe: v.maybe || other.maybe, assumed: v.assumed && other.assumed,
		fromCallers: v.fromCallers || other.fromCallers, bindings: bindings, overwritten: cmp.Or(v.overwritten, other.overwritten),
	}
}

// scope is the store at one point of a walk. A branch is a layer that holds only what it changes.
type scope struct {
	outer *scope
	vars  map[key]variable
	// open is set once something not understood has run, which may have set any name.
	open bool
	// dead is set once the run has ended on every path.
	dead bool
}

func (s *scope) branch() *scope { return &scope{outer: s, open: s.open, dead: s.dead} }

// since returns all that was set on the way from an outer scope to s, as one branch of the outer one.
func (s *scope) since(outer *scope) *scope {
	flat := &scope{outer: outer, open: s.open}
	for layer := s; layer != outer; layer = layer.outer {
		if len(flat.vars)+len(layer.vars) > maxShared {
			flat.open = true
			break
		}
		for k, v := range layer.vars {
			if _, hidden := flat.vars[k]; !hidden {
				flat.set(k, v)
			}
		}
	}
	return flat
}

func (s *scope) lookup(k key) (variable, bool) {
	for ; s != nil; s = s.outer {
		if v, ok := s.vars[k]; ok {
			return v, true
		}
	}
	return variable{}, false
}

func (s *scope) set(k key, v variable) {
	if s.vars == nil {
		s.vars = map[key]variable{}
	}
	s.vars[k] = v
}

// setPerhaps records a value that the name gets on some paths only.
func (s *scope) setPerhaps(k key, v variable) {
	old, known := s.lookup(k)
	v.maybe = !known
	if known {
		v = old.either(v)
	}
	s.set(k, v)
}

// merge makes s what is known after exactly one of its branches has run.
func (s *scope) merge(branches ...*scope) {
	live := slices.DeleteFunc(slices.Clone(branches), func(b *scope) bool { return b.dead })
	s.dead = len(live) == 0
	if s.dead {
		live = branches
	}
	merged, setters := map[key]variable{}, map[key]int{}
	for _, branch := range live {
		s.open = s.open || branch.open
		for k, v := range branch.vars {
			setters[k]++
			if setters[k] > 1 {
				v = merged[k].either(v)
			}
			merged[k] = v
		}
	}
	for k, v := range merged {
		if setters[k] == len(live) {
			s.set(k, v)
		} else {
			s.setPerhaps(k, v)
		}
	}
}

// names lists the variables, or the pages, that may be set here.
func (s *scope) names(pages bool) []string {
	var names []string
	for ; s != nil; s = s.outer {
		for k, v := range s.vars {
			if k.page == pages && !v.assumed && k != anyPage {
				names = append(names, k.name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// bindsOf yields the names that the blocks' own steps bind.
func bindsOf(blocks ...[]ir.Step) iter.Seq[key] {
	return func(yield func(key) bool) {
		var keys []key
		for step := range ir.AllSteps(blocks...) {
			keys = appendBinds(keys[:0], step)
			for _, k := range keys {
				if !yield(k) {
					return
				}
			}
		}
	}
}

func appendBinds(keys []key, step ir.Step) []key {
	for _, name := range ir.Binds(step) {
		keys = append(keys, key{name: name.Text})
	}
	if call, ok := step.(*ir.Call); ok {
		keys = appendPages(keys, call)
	}
	return keys
}

// appendPages adds the browsers and tabs that a step gives names to.
func appendPages(keys []key, call *ir.Call) []key {
	if call.Verb == nil {
		return keys
	}
	for _, arg := range call.Args {
		if param := call.Verb.Action.Params.Named(arg.Name.Text); param != nil && param.Use == schema.NewPage {
			// A computed name has no text, which makes it anyPage.
			name, _ := ir.Text(arg.Value)
			keys = append(keys, pageKey(name))
		}
	}
	return keys
}
