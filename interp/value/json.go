package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON writes a value as JavaScript's JSON.stringify would. What JSON lacks becomes its Text.
func JSON(v Value) []byte {
	var out bytes.Buffer
	scalars := json.NewEncoder(&out)
	scalars.SetEscapeHTML(false)
	writeJSON(&out, scalars, Plain(v))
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
		if scalars.Encode(v) != nil {
			out.WriteString("null\n")
		}
		out.Truncate(out.Len() - 1) // The encoder ends each value with a newline.
	}
}

// Parse reads one JSON value as JavaScript's JSON.parse does: of a key that is given twice, the last value counts.
func Parse(data []byte) (Value, error) {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	v, err := decode(tokens)
	if _, rest := tokens.ReadToken(); err != nil || !errors.Is(rest, io.EOF) {
		return nil, errors.New("not valid JSON")
	}
	return v, nil
}

// decode recurses no deeper than the decoder lets brackets nest.
func decode(tokens *jsontext.Decoder) (Value, error) {
	token, err := tokens.ReadToken()
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return token.Float()
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		list := []Value{}
		for tokens.PeekKind() != ']' {
			item, err := decode(tokens)
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		_, err = tokens.ReadToken()
		return list, err
	case '{':
		object := NewObject()
		for tokens.PeekKind() != '}' {
			key, err := decode(tokens)
			if err != nil {
				return nil, err
			}
			item, err := decode(tokens)
			if err != nil {
				return nil, err
			}
			object.Set(Text(key), item)
		}
		_, err = tokens.ReadToken()
		return object, err
	}
	return nil, err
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
