package interp

import (
	"maps"
	"slices"

	"seq/interp/value"
	"seq/lang/ir"
)

// variables is a store of those that `let` sets. A run has one, which its calls share. A helper that
// gives a result has its own, through which it reads its caller's, and so has a helper's teardown.
type variables struct {
	own   map[string]variable
	outer *variables
}

type variable struct {
	value value.Value
	// setBy is the call that set it, or nil for one that a `given` left.
	setBy *frame
	// unset hides an outer variable of the same name.
	unset bool
}

func newVariables(outer *variables) *variables {
	return &variables{own: map[string]variable{}, outer: outer}
}

func (v *variables) lookup(name string) (value.Value, bool) {
	for ; v != nil; v = v.outer {
		if found, ok := v.own[name]; ok {
			return found.value, !found.unset
		}
	}
	return nil, false
}

func (v *variables) flat() map[string]variable {
	if v == nil {
		return map[string]variable{}
	}
	all := v.outer.flat()
	maps.Copy(all, v.own)
	return all
}

func (v *variables) values() map[string]value.Value {
	values := map[string]value.Value{}
	for name, each := range v.flat() {
		if !each.unset {
			values[name] = each.value
		}
	}
	return values
}

// frame is one call of a sequence or a helper.
type frame struct {
	sequence *ir.Sequence
	caller   *frame
	params   map[string]value.Value
	// callers holds the params of the calls that led here, which this one can read but not change.
	callers   map[string]value.Value
	variables *variables
	// sites lists the `run` steps that led here, innermost first, and sequences counts those that called no helper.
	sites     []Place
	sequences int
	// interactive is set for a step that stands in no file, such as one typed at a prompt.
	interactive bool
}

func newFrame(sequence *ir.Sequence) *frame {
	return &frame{sequence: sequence, params: map[string]value.Value{}, callers: map[string]value.Value{}, variables: newVariables(nil)}
}

// call returns the frame of a call that is made from this one at a place.
func (f *frame) call(callee *ir.Sequence, site Place) *frame {
	inner := &frame{
		sequence:  callee,
		caller:    f,
		params:    map[string]value.Value{},
		callers:   maps.Clone(f.callers),
		variables: f.variables,
		sites:     slices.Concat([]Place{site}, f.sites),
		sequences: f.sequences,
	}
	maps.Copy(inner.callers, f.params)
	if !callee.Helper {
		inner.sequences++
	}
	if callee.Returns() {
		inner.variables = newVariables(f.variables)
	}
	return inner
}

// forTeardown returns the frame with the variables as they stand at the end of its call, whatever later calls make of them.
// A call that failed half-way must not take what an earlier one made for its own, so it does not see that.
func (f *frame) forTeardown(failed bool) *frame {
	frozen := *f
	frozen.variables = &variables{own: f.variables.flat(), outer: f.variables}
	for name, each := range frozen.variables.own {
		switch {
		case failed && each.setBy.isInOtherCallThan(f):
			frozen.variables.own[name] = variable{unset: true}
		case value.IsNullish(each.value) && !each.unset && !each.setBy.isWithin(f):
			// The caller's null stands for a thing that it has yet to make, and wants cleaned up.
			delete(frozen.variables.own, name)
		}
	}
	return &frozen
}

func (f *frame) isWithin(call *frame) bool {
	return f != nil && (f == call || f.caller.isWithin(call))
}

// isInOtherCallThan reports whether the frame is, or lies within, an earlier call of the same helper.
func (f *frame) isInOtherCallThan(call *frame) bool {
	for ; f != nil; f = f.caller {
		if f.sequence == call.sequence {
			return f != call
		}
	}
	return false
}

func (sc *Scope) lookup(name string) (value.Value, bool) {
	if v, ok := sc.frame.params[name]; ok {
		return v, true
	}
	if v, ok := sc.frame.callers[name]; ok {
		return v, true
	}
	return sc.frame.variables.lookup(name)
}

func (sc *Scope) bind(name string, v value.Value) {
	if _, isParam := sc.frame.params[name]; !isParam {
		delete(sc.frame.callers, name)
		sc.frame.variables.own[name] = variable{value: v, setBy: sc.frame}
		return
	}
	sc.frame.params[name] = v
	if sc.frame.sequence.Param(name).Secret {
		sc.session.secrets.addValue(v)
	}
}

// Variables returns all that a step here can read, by name, with secrets masked.
func (sc *Scope) Variables() *value.Object {
	all := sc.frame.variables.values()
	maps.Copy(all, sc.frame.callers)
	maps.Copy(all, sc.frame.params)
	shown := value.NewObject()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		shown.Set(name, sc.session.secrets.maskValue(value.Plain(all[name])))
	}
	return shown
}

// HoldsSecret reports whether Variables masks any part of a variable's value.
func (sc *Scope) HoldsSecret(name string) bool {
	v, _ := sc.lookup(name)
	return !value.Equal(sc.session.secrets.maskValue(v), v)
}
