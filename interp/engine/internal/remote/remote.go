// Package remote turns the browser's own description of a JavaScript value into JSON.
// Nothing in the page takes part, so a page that has replaced JSON.stringify changes nothing.
package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
)

// MaxDepth is how deep the browser is to describe a value.
const MaxDepth = 40

// maxSize bounds the result, which shared references could make grow exponentially.
const maxSize = 64 << 20

// node is the protocol's DeepSerializedValue. An object that occurs twice has its value only once.
type node struct {
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
	// Chromium numbers its references, and WebDriver BiDi names them.
	Number int    `json:"weakLocalObjectReference"`
	Name   string `json:"internalId"`
}

func (n node) isOfJSON() bool {
	switch n.Type {
	case "number":
		return !bytes.HasPrefix(n.Value, []byte(`"`))
	case "object":
		return string(n.Value) != "[]" // One without fields may have a toJSON.
	}
	return n.Type == "string" || n.Type == "boolean" || n.Type == "null" || n.Type == "array"
}

type reference struct {
	number int
	name   string
}

type encoder struct {
	bytes.Buffer
	shared map[reference]json.RawMessage
	open   map[reference]bool
	// loses is set once JSON may have lost something.
	loses bool
}

// JSON converts a deeply serialized value. As with JSON.stringify, a date becomes text, and what
// JSON lacks becomes null or, in an object, is left out. A Set becomes a list, a Map an object,
// and a DOM node an object that names it. It also reports whether the value may have had more than its JSON.
func JSON(described json.RawMessage) (text json.RawMessage, loses bool, err error) {
	var root node
	if err := json.Unmarshal(described, &root); err != nil {
		return nil, false, fmt.Errorf("the browser did not describe it: %w", err)
	}
	e := &encoder{shared: map[reference]json.RawMessage{}, open: map[reference]bool{}}
	if err := e.value(root); err != nil {
		return nil, true, err
	}
	return e.Bytes(), e.loses, nil
}

func (e *encoder) value(n node) error {
	if id := (reference{n.Number, n.Name}); id != (reference{}) {
		if e.open[id] {
			return errors.New("it contains itself")
		}
		if n.Value == nil {
			n.Value = e.shared[id]
		}
		e.shared[id], e.open[id] = n.Value, true
		defer delete(e.open, id)
	}
	if e.Len() > maxSize {
		return errors.New("it is too large")
	}
	e.loses = e.loses || !n.isOfJSON()
	switch n.Type {
	case "string", "boolean", "date":
		e.Write(n.Value)
	case "number", "bigint":
		e.number(n)
	case "array", "set", "nodelist", "htmlcollection":
		return e.list(n.Value)
	case "object", "map":
		return e.object(n.Value)
	case "regexp":
		return e.regexp(n.Value)
	case "node":
		return e.domNode(n.Value)
	case "null", "undefined", "function", "symbol":
		e.WriteString("null")
	default:
		e.WriteString("{}")
	}
	return nil
}

func (e *encoder) number(n node) {
	text, err := strconv.Unquote(string(n.Value))
	switch {
	case err != nil:
		e.Write(n.Value)
	case n.Type == "bigint":
		e.WriteString(text)
	case text == "-0":
		e.WriteString("0")
	default:
		e.WriteString("null")
	}
}

var errTooDeep = fmt.Errorf("it is nested more than %d deep", MaxDepth)

func (e *encoder) list(described json.RawMessage) error {
	var items []node
	if json.Unmarshal(described, &items) != nil {
		return errTooDeep
	}
	e.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			e.WriteByte(',')
		}
		if err := e.value(item); err != nil {
			return err
		}
	}
	return e.WriteByte(']')
}

func (e *encoder) object(described json.RawMessage) error {
	var entries [][2]json.RawMessage
	if json.Unmarshal(described, &entries) != nil {
		return errTooDeep
	}
	e.WriteByte('{')
	separator := ""
	for _, entry := range entries {
		var field node
		if err := json.Unmarshal(entry[1], &field); err != nil {
			return err
		}
		if field.Type == "undefined" || field.Type == "function" || field.Type == "symbol" {
			e.loses = true
			continue
		}
		e.WriteString(separator)
		separator = ","
		e.key(entry[0])
		e.WriteByte(':')
		if err := e.value(field); err != nil {
			return err
		}
	}
	return e.WriteByte('}')
}

// key writes a field's name. That of a Map may be any value.
func (e *encoder) key(described json.RawMessage) {
	var key node
	switch {
	case json.Unmarshal(described, &key) != nil:
		e.Write(described)
	case bytes.HasPrefix(key.Value, []byte(`"`)):
		e.Write(key.Value)
	default:
		e.plain(string(key.Value))
	}
}

func (e *encoder) regexp(described json.RawMessage) error {
	var parts struct{ Pattern, Flags string }
	err := json.Unmarshal(described, &parts)
	e.plain("/" + parts.Pattern + "/" + parts.Flags)
	return err
}

func (e *encoder) domNode(described json.RawMessage) error {
	var summary struct {
		NodeType   int               `json:"nodeType"`
		LocalName  string            `json:"localName,omitempty"`
		NodeValue  string            `json:"nodeValue,omitempty"`
		Attributes map[string]string `json:"attributes,omitempty"`
	}
	err := json.Unmarshal(described, &summary)
	e.plain(summary)
	return err
}

func (e *encoder) plain(value any) {
	text, _ := json.Marshal(value) //nolint:errchkjson // Only strings and structs of them come here.
	e.Write(text)
}

// Spelled gives the source of a number that JSON lacks or of a BigInt, and "" for any other value.
func Spelled(described json.RawMessage) string {
	var root node
	_ = json.Unmarshal(described, &root) // What cannot be read is neither.
	switch text, _ := strconv.Unquote(string(root.Value)); root.Type {
	case "number":
		return text
	case "bigint":
		return text + "n"
	}
	return ""
}
