package value

import (
	"iter"
	"maps"
	"slices"
)

// Object maps keys to values, in the order in which they were first set. A nil Object reads as empty.
type Object struct {
	keys   []string
	values map[string]Value
	// unreadable holds the keys that have no value, with the failure that reading each one is.
	unreadable map[string]error
}

// NewObject returns an empty object.
func NewObject() *Object { return &Object{values: map[string]Value{}} }

// Set gives a key its value, and returns o.
func (o *Object) Set(key string, v Value) *Object {
	if !o.Has(key) {
		o.keys = append(o.keys, key)
	}
	o.values[key] = v
	return o
}

// SetUnreadable makes reading a key a failure, and returns o. It is for a value that could not be had, such as the
// text of a picture: the rest of the object is of use, and no check may pass on a stand-in.
func (o *Object) SetUnreadable(key string, failure error) *Object {
	if o.unreadable == nil {
		o.unreadable = map[string]error{}
	}
	o.unreadable[key] = failure
	return o
}

// Unreadable returns the failure that SetUnreadable gave a key, or nil.
func (o *Object) Unreadable(key string) error {
	if o == nil {
		return nil
	}
	return o.unreadable[key]
}

// Lookup returns a key's value and whether the key is there.
func (o *Object) Lookup(key string) (Value, bool) {
	if o == nil {
		return nil, false
	}
	v, ok := o.values[key]
	return v, ok
}

// Has reports whether the key is there.
func (o *Object) Has(key string) bool {
	_, ok := o.Lookup(key)
	return ok
}

// Get returns a key's value, or nil.
func (o *Object) Get(key string) Value {
	v, _ := o.Lookup(key)
	return v
}

func getAs[T any](o *Object, key string) T {
	v, _ := o.Get(key).(T)
	return v
}

// String returns a key's value if it is a string, else "".
func (o *Object) String(key string) string { return getAs[string](o, key) }

// Number returns a key's value if it is a number, else 0.
func (o *Object) Number(key string) float64 { return getAs[float64](o, key) }

// Int returns Number without its fraction.
func (o *Object) Int(key string) int { return int(o.Number(key)) }

// Bool returns a key's value if it is a boolean, else false.
func (o *Object) Bool(key string) bool { return getAs[bool](o, key) }

// Object returns a key's value if it is an object, else nil.
func (o *Object) Object(key string) *Object { return getAs[*Object](o, key) }

// List returns a key's value if it is a list, else nil.
func (o *Object) List(key string) []Value { return getAs[[]Value](o, key) }

// Strings returns a key's one string, or the items of its list as text.
func (o *Object) Strings(key string) []string {
	if one, ok := o.Get(key).(string); ok {
		return []string{one}
	}
	var texts []string
	for _, item := range o.List(key) {
		texts = append(texts, Text(item))
	}
	return texts
}

// Keys lists the keys in order.
func (o *Object) Keys() []string {
	if o == nil {
		return nil
	}
	return slices.Clip(o.keys)
}

// Len counts the keys.
func (o *Object) Len() int { return len(o.Keys()) }

// All yields the keys and their values in order.
func (o *Object) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, key := range o.Keys() {
			if !yield(key, o.values[key]) {
				return
			}
		}
	}
}

// Clone returns an object with the same keys and values that can be changed apart from o.
func (o *Object) Clone() *Object {
	if o == nil {
		return NewObject()
	}
	return &Object{keys: slices.Clone(o.keys), values: maps.Clone(o.values), unreadable: maps.Clone(o.unreadable)}
}

// MarshalJSON writes the keys in order.
func (o *Object) MarshalJSON() ([]byte, error) { return JSON(o), nil }
