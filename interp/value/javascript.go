package value

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// With Playwright's conventions, a sequence also computes with the values of JavaScript that JSON lacks:
// Undefined, an Instance, and the numbers NaN, Infinity and -0. Tools and reports get them as Plain gives them.

// Undefined is JavaScript's `undefined`. Without those conventions it goes no further than the result of a script.
type Undefined struct {
	// Why says what was missing, for a message. It may be empty.
	Why string
}

// Instance is a Date, an Error, a BigInt or the like, that a script gave.
type Instance struct {
	// Source is the code that makes it again, and Text what String() gives.
	Source, Text string
	// Plain is what stands for it in JSON.
	Plain Value
	// Fields holds those that can be read.
	Fields *Object
	// Items is what a loop over a Set, a Map or a Buffer goes through; else nil.
	Items []Value
}

// IsUndefined reports whether v is Undefined.
func IsUndefined(v Value) bool {
	_, is := v.(Undefined)
	return is
}

// IsNullish reports whether v is null or Undefined.
func IsNullish(v Value) bool { return v == nil || IsUndefined(v) }

// LacksJSON reports whether v, or a part of it, is one of those values.
func LacksJSON(v Value) bool {
	switch v := v.(type) {
	case Undefined, *Instance:
		return true
	case float64:
		return math.IsNaN(v) || math.IsInf(v, 0) || v == 0 && math.Signbit(v)
	case []Value:
		for _, item := range v {
			if LacksJSON(item) {
				return true
			}
		}
	case *Object:
		for _, field := range v.All() {
			if LacksJSON(field) {
				return true
			}
		}
	}
	return false
}

// Plain gives v as JSON.stringify sees it.
func Plain(v Value) Value {
	if !LacksJSON(v) {
		return v
	}
	switch v := v.(type) {
	case *Instance:
		return Plain(v.Plain)
	case float64:
		if v == 0 {
			return 0.0
		}
	case []Value:
		items := make([]Value, len(v))
		for i, item := range v {
			items[i] = Plain(item)
		}
		return items
	case *Object:
		object := NewObject()
		for key, field := range v.All() {
			if !IsUndefined(field) {
				object.Set(key, Plain(field))
			}
		}
		return object
	}
	return nil
}

// Source gives the JavaScript that makes a value. For JSON's own values that is their JSON.
func Source(v Value) string {
	var parts []string
	switch v := v.(type) {
	case Undefined:
		return "undefined"
	case *Instance:
		return v.Source
	case Regex:
		return v.String()
	case float64:
		if v == 0 && math.Signbit(v) {
			return "-0"
		}
		return ScriptText(v)
	case []Value:
		for _, item := range v {
			parts = append(parts, Source(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case *Object:
		for key, field := range v.All() {
			name := Source(key)
			if key == "__proto__" {
				name = "[" + name + "]" // Without them it would set the prototype.
			}
			parts = append(parts, name+":"+Source(field))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return string(JSON(v))
}

// ScriptText is JavaScript's String().
func ScriptText(v Value) string {
	switch v := v.(type) {
	case Undefined:
		return "undefined"
	case *Instance:
		return v.Text
	case *Object:
		return "[object Object]"
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return strings.TrimPrefix(strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), "Inf", "Infinity", 1), "+")
		}
	case []Value:
		parts := make([]string, len(v))
		for i, item := range v {
			if !IsNullish(item) {
				parts[i] = ScriptText(item)
			}
		}
		return strings.Join(parts, ",")
	}
	return Text(v)
}

var (
	decimal    = regexp.MustCompile(`^[-+]?(Infinity|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)$`)
	otherBases = regexp.MustCompile(`^0([xX][[:xdigit:]]+|[oO][0-7]+|[bB][01]+)$`)
)

// ScriptNumber is JavaScript's Number().
func ScriptNumber(v Value) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case nil, bool:
		if v == true {
			return 1
		}
		return 0
	case *Instance:
		if n, has := v.Fields.Lookup(primitiveKey); has {
			return ScriptNumber(n)
		}
	}
	switch text := strings.TrimSpace(ScriptText(v)); {
	case text == "":
		return 0
	case decimal.MatchString(text):
		n, _ := strconv.ParseFloat(text, 64) // One that is too large is infinite.
		return n
	case otherBases.MatchString(text):
		whole, _ := new(big.Int).SetString(text, 0)
		n, _ := whole.Float64()
		return n
	}
	return math.NaN()
}

// primitiveKey is the field in which describe.js gives a Date's number.
const primitiveKey = "[[value]]"

// Truthy is JavaScript's Boolean().
func Truthy(v Value) bool {
	switch v := v.(type) {
	case float64:
		return v != 0 && !math.IsNaN(v)
	case *Instance:
		return v.Source != "0n"
	}
	return !IsNullish(v) && v != false && v != ""
}
