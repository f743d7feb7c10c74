package value

import (
	_ "embed"
	"errors"
	"strings"

	"seq/interp/fault"
)

// Describer is the source of the function describeValue, which gives what ParseDescribed reads.
//
//go:embed describe.js
var Describer string

var errBadDescription = errors.New("its description cannot be read")

// ParseDescribed reads the JSON of a description.
func ParseDescribed(data []byte) (Value, error) {
	parsed, err := Parse(data)
	tokens, _ := parsed.([]Value)
	d := &description{tokens: tokens}
	v := d.value(0)
	if err != nil || d.broken || len(d.tokens) > 0 {
		return nil, errBadDescription
	}
	return Bounded(v)
}

// ParseSpelled reads the source of a BigInt, or of a number that JSON lacks.
func ParseSpelled(source string) Value {
	digits, isBigInt := strings.CutSuffix(source, "n")
	if isBigInt {
		return &Instance{Source: source, Text: digits, Plain: ScriptNumber(digits)}
	}
	return ScriptNumber(source)
}

// description is what is left to read of one. A page can tamper with it, so nothing in it is taken on trust.
type description struct {
	tokens []Value
	broken bool
}

// deepest bounds the nesting of a described value, as the decoder does that of JSON.
const deepest = 10_000

func (d *description) next() Value {
	if len(d.tokens) == 0 {
		d.broken = true
		return nil
	}
	token := d.tokens[0]
	d.tokens = d.tokens[1:]
	return token
}

func (d *description) text() string { return Text(d.next()) }

func (d *description) count() int {
	n, ok := d.next().(float64)
	if !ok || n < 0 || n > float64(len(d.tokens)) || d.broken {
		d.broken = true
		return 0
	}
	return int(n)
}

func (d *description) value(depth int) Value {
	d.broken = d.broken || depth > deepest
	if d.broken {
		return nil
	}
	switch d.next() {
	case "scalar":
		return d.next()
	case "undefined":
		return Undefined{}
	case "number":
		return ScriptNumber(d.next())
	case "regex":
		return Regex{Pattern: d.text(), Flags: d.text()}
	case "list":
		items := []Value{}
		for left := d.count(); left > 0 && !d.broken; left-- {
			items = append(items, d.value(depth+1))
		}
		return items
	case "object":
		return d.object(depth)
	case "instance":
		instance := &Instance{Source: d.text(), Text: d.text(), Plain: d.value(depth + 1)}
		instance.Fields, _ = d.value(depth + 1).(*Object)
		if items, has := d.value(depth + 1).([]Value); has {
			instance.Items, instance.Source = items, instance.Source+"("+Source(items)+")"
		}
		return instance
	}
	d.broken = true
	return nil
}

func (d *description) object(depth int) *Object {
	object, fields := NewObject(), d.count()
	for range d.count() {
		key := d.text()
		object.SetUnreadable(key, fault.New(fault.EvalError, "`%s` is no plain field, and has stayed in Node", key).
			WithNext("Read it in the node`…` that makes the object."))
	}
	for ; fields > 0 && !d.broken; fields-- {
		object.Set(d.text(), d.value(depth+1))
	}
	return object
}
