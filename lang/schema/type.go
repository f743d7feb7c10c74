// Package schema says what exists, as data: the types of values, the tools with their actions
// and verbs, and the language's built-ins. The checker, the editor, the manual and the
// converters all read these declarations, and none of them runs anything.
package schema

import "strings"

// Kind is a set of the kinds that a value may have.
type Kind uint16

// The kinds of value.
const (
	KindString Kind = 1 << iota
	KindNumber
	KindBoolean
	KindList
	KindObject
	KindLocator
	KindRegex
	// KindStored is a cookie or a storage entry, as cookie("sid") names one.
	KindStored
	KindNull

	KindAny = KindNull<<1 - 1
)

var kindNames = []string{"string", "number", "boolean", "list", "object", "locator", "regex", "storage entry", "null"}

func (k Kind) String() string {
	if k == KindAny {
		return "any"
	}
	var names []string
	for i, name := range kindNames {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Type describes the values that may stand somewhere. Types are shared, and never changed.
type Type struct {
	Kind Kind
	// Enum lists the strings allowed; nil allows any.
	Enum []string
	// Elem is the type of a list's items, or of an object's values other than Fields.
	// An object with Fields and no Elem has those fields only; with neither, anything.
	Elem   *Type
	Fields []Field
}

// Field is a named part of an object.
type Field struct {
	Name     string
	Type     *Type
	Doc      string
	Optional bool
}

// The types that need no further detail.
var (
	Any     = &Type{Kind: KindAny}
	String  = &Type{Kind: KindString}
	Number  = &Type{Kind: KindNumber}
	Boolean = &Type{Kind: KindBoolean}
	Null    = &Type{Kind: KindNull}
	List    = &Type{Kind: KindList}
	Object  = &Type{Kind: KindObject}
	Locator = &Type{Kind: KindLocator}
	Regex   = &Type{Kind: KindRegex}
	Stored  = &Type{Kind: KindStored}
	// Target is a CSS selector or a locator.
	Target = &Type{Kind: KindString | KindLocator}
	// Pattern is a text or a regex.
	Pattern = &Type{Kind: KindString | KindRegex}
	// Strings is one string or a list of them.
	Strings = &Type{Kind: KindString | KindList, Elem: String}
)

// Enum returns the type of a string that is one of the values.
func Enum(values ...string) *Type { return &Type{Kind: KindString, Enum: values} }

// ListOf returns the type of a list of such items.
func ListOf(item *Type) *Type { return &Type{Kind: KindList, Elem: item} }

// MapOf returns the type of an object with any keys and such values.
func MapOf(value *Type) *Type { return &Type{Kind: KindObject, Elem: value} }

// Record returns the type of an object with exactly these fields.
func Record(fields ...Field) *Type { return &Type{Kind: KindObject, Fields: fields} }

// Or returns t widened by further kinds.
func (t *Type) Or(kind Kind) *Type {
	wider := *t
	wider.Kind |= kind
	return &wider
}

// Field returns the declared field of that name, or nil.
func (t *Type) Field(name string) *Field {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// FieldNames lists the declared fields.
func (t *Type) FieldNames() []string {
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	return names
}

func (t *Type) String() string {
	switch {
	case t.Kind == KindString && t.Enum != nil:
		return `"` + strings.Join(t.Enum, `" | "`) + `"`
	case t.Kind == KindList && t.Elem != nil:
		return "list of " + t.Elem.String()
	case t.Kind == KindObject && t.Fields != nil:
		return "{" + strings.Join(t.FieldNames(), ", ") + "}"
	}
	return t.Kind.String()
}

// TypeNames are the words that may follow `param x:`.
var TypeNames = []string{"string", "number", "boolean", "list", "object", "locator", "regex", "any"}

// Named returns the type that `param x: name` declares, or nil.
func Named(name string) *Type {
	switch name {
	case "string":
		return String
	case "number":
		return Number
	case "boolean":
		return Boolean
	case "list":
		return List
	case "object":
		return Object
	case "locator":
		return Target
	case "regex":
		return Regex
	case "any":
		return Any
	}
	return nil
}
