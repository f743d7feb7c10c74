package value

import (
	"math"
	"reflect"
	"slices"
)

// Equal compares deeply and converts nothing. The order of an object's keys does not count, nor does a field that is Undefined.
func Equal(a, b Value) bool { return Equality{}.Holds(a, b) }

// Equality is Equal with rules of its own.
type Equality struct {
	// Spacing, if set, is applied to strings first.
	Spacing func(string) string
	// SignedZero tells 0 from -0, as Playwright's matchers do.
	SignedZero bool
}

// Holds reports whether two values are equal.
func (e Equality) Holds(a, b Value) bool {
	switch a := a.(type) {
	case string:
		b, ok := b.(string)
		return ok && (a == b || e.Spacing != nil && e.Spacing(a) == e.Spacing(b))
	case float64:
		b, ok := b.(float64)
		return ok && (a == b && (!e.SignedZero || math.Signbit(a) == math.Signbit(b)) || math.IsNaN(a) && math.IsNaN(b))
	case Undefined:
		return IsUndefined(b)
	case *Instance:
		b, ok := b.(*Instance)
		// A Date that is invalid has no plain value, and equals none.
		return ok && a.Plain != nil && a.Text == b.Text && e.Holds(a.Plain, b.Plain)
	case []Value:
		b, ok := b.([]Value)
		return ok && slices.EqualFunc(a, b, e.Holds)
	case *Object:
		b, ok := b.(*Object)
		return ok && e.sameFields(a, b)
	}
	return reflect.DeepEqual(a, b)
}

func (e Equality) sameFields(a, b *Object) bool {
	for key, x := range a.All() {
		if y, ok := b.Lookup(key); ok && !e.Holds(x, y) || !ok && !IsUndefined(x) {
			return false
		}
	}
	for key, y := range b.All() {
		if !a.Has(key) && !IsUndefined(y) {
			return false
		}
	}
	return true
}
