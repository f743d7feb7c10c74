package examples

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
)

const maxDepth = 200

func (r *reader) readJSON() {
	value, err := parseJSON(r.data.Text, r.at)
	if err != nil {
		offset := 0
		if cause, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = int(cause.Offset) - 1
		}
		r.reportInData(r.data.Line(offset), "the file is not valid JSON: "+err.Error())
		return
	}
	list, ok := value.(*ir.List)
	if !ok {
		r.reportInData(1, "the file must hold a list of objects")
		return
	}
	r.readList(list)
	r.diagnostics = slices.CompactFunc(r.diagnostics, func(a, b diag.Diagnostic) bool { return a.Message == b.Message })
}

// parseJSON reads a JSON text as literals, with the keys of its objects in their order.
func parseJSON(text string, at ir.At) (ir.Expr, error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return nil, err
	}
	return decodeValue(json.NewDecoder(strings.NewReader(text)), at, 0)
}

func decodeValue(decoder *json.Decoder, at ir.At, depth int) (ir.Expr, error) {
	token, err := decoder.Token()
	if _, opens := token.(json.Delim); !opens {
		return &ir.Literal{At: at, Value: token}, err
	}
	if depth == maxDepth {
		return nil, errors.New("it is nested too deeply")
	}
	var items []ir.Expr
	for decoder.More() {
		item, err := decodeValue(decoder, at, depth+1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err = decoder.Token(); token == json.Delim('[') {
		return &ir.List{At: at, Items: items}, err
	}
	// An object's tokens are its keys and values by turns.
	object := &ir.Object{At: at}
	for i := 0; i+1 < len(items); i += 2 {
		key, _ := ir.Text(items[i])
		object.Fields = append(object.Fields, ir.Arg{Name: ir.Name{Text: key, Span: at.Span}, Value: items[i+1]})
	}
	return object, err
}
