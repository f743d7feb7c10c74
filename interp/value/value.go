// Package value holds what a sequence computes with: JSON's values, with objects that keep
// their order, and locators, regexes, storage entries and scripts.
package value

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"seq/interp/locator"
	"seq/lang/schema"
)

// Value is nil, a bool, a float64, a string, a []Value, an *Object, a locator.Locator,
// a Regex, a Stored or a Script; or one of those of javascript.go. Values are never changed once they are shared.
type Value = any

// Regex is a JavaScript regular expression.
type Regex struct{ Pattern, Flags string }

func (r Regex) String() string { return "/" + r.Pattern + "/" + r.Flags }

// Stored names a cookie or a storage entry.
type Stored struct {
	// Area is cookie, localStorage, sessionStorage or indexedDB.
	Area string
	// Path is the name or key; for indexedDB the database, the store and perhaps a key.
	Path []Value
}

func (s Stored) String() string {
	parts := make([]string, len(s.Path))
	for i, part := range s.Path {
		parts[i] = Show(part)
	}
	return s.Area + "(" + strings.Join(parts, ", ") + ")"
}

// Script is JavaScript to run in a page.
type Script struct {
	// Code reads each of Args as HoleName(i).
	Code string
	Args []Value
	// KeepUndefined asks for Undefined, in place of null, if the script gives `undefined` or NaN.
	KeepUndefined bool
	// Exact asks for all the values that JSON lacks, at any depth.
	Exact bool
	// DropValue is set when nobody reads the value, which then need not be one that can be handed over.
	DropValue bool
}

// HoleName is the identifier under which a script reads its i-th argument.
func HoleName(i int) string { return "$seq" + strconv.Itoa(i) }

// Texts makes a list of strings.
func Texts(texts []string) []Value {
	list := make([]Value, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

// KindOf returns the one kind that v has. A Script counts as a string.
func KindOf(v Value) schema.Kind {
	switch v.(type) {
	case nil, Undefined:
		return schema.KindNull
	case bool:
		return schema.KindBoolean
	case float64:
		return schema.KindNumber
	case string, Script:
		return schema.KindString
	case []Value:
		return schema.KindList
	case locator.Locator:
		return schema.KindLocator
	case Regex:
		return schema.KindRegex
	case Stored:
		return schema.KindStored
	}
	return schema.KindObject
}

// Target returns what a value of type Target means, or nil for any other value.
func Target(v Value) locator.Locator {
	if css, ok := v.(string); ok {
		return locator.FromSelector(css)
	}
	target, _ := v.(locator.Locator)
	return target
}

// Text is what a value becomes inside a string: text as it is, anything else as compact JSON.
func Text(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case locator.Locator:
		return v.String()
	case Regex:
		return v.String()
	case Stored:
		return v.String()
	case Script:
		return v.Code
	}
	return string(JSON(v))
}

// Show spells a value for a message: as Text does, but with strings quoted.
func Show(v Value) string {
	if text, ok := v.(string); ok {
		return string(JSON(text))
	}
	if missing, ok := v.(Undefined); ok && missing.Why != "" {
		return "undefined (" + missing.Why + ")"
	}
	if LacksJSON(v) {
		return Source(v)
	}
	return Text(v)
}

// Describe names a value with its kind, as in `the number 3`.
func Describe(v Value) string {
	if IsNullish(v) {
		return Show(v)
	}
	return "the " + KindOf(v).String() + " " + Show(v)
}

// ParseNumber reads a finite decimal number, with white space around it allowed.
func ParseNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	if strings.ContainsAny(text, "_xXpP") {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && !math.IsInf(n, 0) && !math.IsNaN(n)
}

var withoutInvisibles = strings.NewReplacer("\u200b", "", "\u00ad", "")

// Collapse trims a text and makes each run of white space one space, as `text of` does.
func Collapse(text string) string {
	text = withoutInvisibles.Replace(text)
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }), " ")
}
