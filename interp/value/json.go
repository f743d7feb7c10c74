package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// JSON writes a value as JavaScript's JSON.stringify would. What JSON lacks becomes its Text.
func JSON(v Value) []byte {
	var out bytes.Buffer
	scalars := json.NewEncoder(&out)
	scalars.SetEscapeHTML(false)
	writeJSON(&out, scalars, v)
	return out.Bytes()
}

func writeJSON(out *bytes.Buffer, scalars *json.Encoder, v Value) {
	switch v := v.(type) {
	case []Value:
		out.WriteByte('[')
		for i, item := range v {
			if i > 0 {
				out.WriteByte(',')
			}
			writeJSON(out, scalars, item)
		}
		out.WriteByte(']')
	case *Object:
		out.WriteByte('{')
		for i, key := range v.Keys() {
			if i > 0 {
				out.WriteByte(',')
			}
			writeJSON(out, scalars, key)
			out.WriteByte(':')
			writeJSON(out, scalars, v.Get(key))
		}
		out.WriteByte('}')
	case fmt.Stringer:
		writeJSON(out, scalars, v.String())
	default:
		if n, ok := v.(float64); ok && n == 0 {
			v = math.Abs(n) // JavaScript writes -0 as 0.
		}
		if scalars.Encode(v) != nil {
			out.WriteString("null\n")
		}
		out.Truncate(out.Len() - 1) // The encoder ends each value with a newline.
	}
}

// Parse reads one JSON value.
func Parse(data []byte) (Value, error) {
	// Valid also bounds the nesting, which keeps decode's recursion safe.
	if !json.Valid(data) {
		return nil, errors.New("not valid JSON")
	}
	return decode(json.NewDecoder(bytes.NewReader(data)))
}

func decode(d *json.Decoder) (Value, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	switch token {
	case json.Delim('['):
		list := []Value{}
		for d.More() {
			item, err := decode(d)
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		_, err = d.Token()
		return list, err
	case json.Delim('{'):
		object := NewObject()
		for d.More() {
			key, err := d.Token()
			if err != nil {
				return nil, err
			}
			item, err := decode(d)
			if err != nil {
				return nil, err
			}
			object.Set(Text(key), item)
		}
		_, err = d.Token()
		return object, err
	}
	return token, nil
}

// From turns a Go value into a Value by way of its JSON form.
func From(v any) (Value, error) {
	switch v.(type) {
	case nil, bool, float64, string:
		return v, nil
	}
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	parsed, err := Parse(data)
	if object, ok := v.(*Object); ok && object != nil && err == nil {
		parsed.(*Object).unreadable = object.unreadable
	}
	return parsed, err
}
