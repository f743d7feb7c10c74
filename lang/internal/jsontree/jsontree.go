// Package jsontree reads and writes JSON as the IR's Literals, Lists and Objects, which keep their
// place in the source and the order of their keys.
package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// maxDepth allows for blocks as deep as those of a .seq file, at three levels each, and for values in them.
const maxDepth = 5 * syntax.MaxNesting

// Parse returns the one value of a source, or else its first mistake, which lacks only a code.
func Parse(src *diag.Source) (ir.Expr, *diag.Diagnostic) {
	p := &parser{src: src, tokens: jsontext.NewDecoder(strings.NewReader(src.Text))}
	value := p.value()
	if rest := p.afterSpace(); p.mistake == nil && rest < len(src.Text) {
		p.unexpected(rest, "the end of the file")
	}
	if p.mistake != nil {
		return nil, p.mistake
	}
	return value, nil
}

type parser struct {
	src    *diag.Source
	tokens *jsontext.Decoder
	// open holds the lists and objects that are not yet closed.
	open    []ir.Expr
	mistake *diag.Diagnostic
}

// afterSpace returns the first offset after the last token that is not white space.
func (p *parser) afterSpace() int { return p.skip(int(p.tokens.InputOffset())) }

// nextStart returns where the next token starts. The decoder reads a separator along with it.
func (p *parser) nextStart() int {
	at := p.afterSpace()
	if strings.HasPrefix(p.src.Text[at:], ",") || strings.HasPrefix(p.src.Text[at:], ":") {
		return p.skip(at + 1)
	}
	return at
}

func (p *parser) skip(from int) int {
	return len(p.src.Text) - len(strings.TrimLeft(p.src.Text[from:], " \t\r\n"))
}

func (p *parser) token() (jsontext.Token, ir.At) {
	start := p.nextStart()
	token, err := p.tokens.ReadToken()
	if err != nil {
		p.explain(err, start)
	}
	return token, ir.At{Span: diag.Span{Start: start, End: int(p.tokens.InputOffset())}}
}

func (p *parser) value() ir.Expr {
	switch token, at := p.token(); token.Kind() {
	case '[':
		list := &ir.List{At: at}
		list.Span.End = p.items(list, ']', func() { list.Items = append(list.Items, p.value()) })
		return list
	case '{':
		object := &ir.Object{At: at}
		object.Span.End = p.items(object, '}', func() {
			if key, at := p.token(); p.mistake == nil {
				name := ir.Name{Text: key.String(), Span: at.Span}
				object.Fields = append(object.Fields, ir.Arg{Name: name, Value: p.value()})
			}
		})
		return object
	case '"':
		return &ir.Literal{At: at, Value: token.String()}
	case '0':
		number, err := token.Float()
		if err != nil {
			p.fail(at.Span, "the number %s is too large", diag.Quote(token.String()))
		}
		return &ir.Literal{At: at, Value: number}
	case 't', 'f':
		return &ir.Literal{At: at, Value: token.Bool()}
	default:
		return &ir.Literal{At: at}
	}
}

// items reads up to the closer of a list or an object, and returns where that ends.
func (p *parser) items(container ir.Expr, closer jsontext.Kind, item func()) int {
	p.open = append(p.open, container)
	if len(p.open) > maxDepth {
		p.fail(container.Where(), "brackets nest more than %d deep here", maxDepth)
	}
	for p.mistake == nil && p.tokens.PeekKind() != closer {
		item()
	}
	if p.mistake == nil {
		p.token()
	}
	p.open = p.open[:len(p.open)-1]
	return int(p.tokens.InputOffset())
}

func (p *parser) fail(at diag.Span, format string, args ...any) {
	p.mistake = &diag.Diagnostic{Source: p.src, Span: at, Severity: diag.Error, Message: fmt.Sprintf(format, args...)}
}

// explain words the decoder's error for the token that starts at start.
func (p *parser) explain(err error, start int) {
	text, separator := p.src.Text, p.afterSpace()
	kind, count := p.tokens.StackIndex(p.tokens.StackDepth())
	due, dueSeparator := "a value", ","
	switch {
	case kind == '{' && count%2 == 1:
		dueSeparator = ":"
	case kind == '{':
		due = "a key in double quotes"
	}
	if count == 0 {
		dueSeparator = ""
	}
	closer := map[jsontext.Kind]string{'{': "}", '[': "]"}[kind]
	written := strings.TrimSpace(text[separator:start])
	switch {
	case start == len(text) && len(p.open) == 0:
		p.fail(diag.Span{Start: start, End: start}, "the file is empty: a JSON value is due")
	case start == len(text):
		open := p.open[len(p.open)-1].Where().Start
		p.fail(diag.Span{Start: open, End: open + 1}, "the file is cut off: this `%c` is never closed", text[open])
	case written != dueSeparator && dueSeparator == ":":
		p.unexpected(separator, "`:`")
	case written != dueSeparator && dueSeparator == ",":
		p.unexpected(separator, "`,` or `"+closer+"`")
	case written != dueSeparator:
		p.unexpected(separator, due)
	case written == "," && strings.HasPrefix(text[start:], closer):
		p.fail(diag.Span{Start: separator, End: separator + 1}, "JSON allows no trailing comma before `%s`", closer)
		p.mistake.Fix = &diag.Fix{Title: "Remove the comma", Edits: []diag.Edit{{Span: p.mistake.Span}}}
	case text[start] == '"':
		p.badString(err, start)
	default:
		p.unexpected(start, due)
	}
}

func (p *parser) badString(err error, start int) {
	text, at := p.src.Text, len(p.src.Text)
	syntactic, _ := errors.AsType[*jsontext.SyntacticError](err)
	if syntactic != nil {
		at = min(int(syntactic.ByteOffset), len(text))
	}
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		p.duplicate(syntactic.JSONPointer.LastToken(), start)
	case errors.Is(err, io.ErrUnexpectedEOF) || at == len(text):
		p.fail(diag.Span{Start: start, End: len(text)}, "the file is cut off: this string is never closed")
	case text[at] == '\n' || text[at] == '\r':
		p.fail(diag.Span{Start: start, End: at}, "this string is not closed on its line; a line break in it is written `\\n`")
	case text[at] < ' ':
		p.fail(diag.Span{Start: at, End: at + 1}, "a control character in a string is written `\\u%04x`", text[at])
	case text[at] == '\\':
		p.fail(diag.Span{Start: at, End: min(at+2, len(text))}, "this escape names no whole character; a backslash itself is written `\\\\`")
	default:
		p.fail(diag.Span{Start: at, End: at + 1}, "the byte 0x%02X is not UTF-8", text[at])
	}
}

func (p *parser) duplicate(key string, start int) {
	written, _ := jsontext.NewDecoder(strings.NewReader(p.src.Text[start:])).ReadValue()
	p.fail(diag.Span{Start: start, End: start + len(written)}, "duplicate key %s: one of its values would be lost", diag.Quote(key))
	if object, ok := p.open[len(p.open)-1].(*ir.Object); ok {
		if first := slices.IndexFunc(object.Fields, func(field ir.Arg) bool { return field.Name.Text == key }); first >= 0 {
			p.mistake.Related = []diag.Related{{Source: p.src, Span: object.Fields[first].Name.Span, Message: "it is first given here"}}
		}
	}
}

// unexpected reports the word that starts at start.
func (p *parser) unexpected(start int, due string) {
	word := p.src.Text[start:]
	if end := strings.IndexAny(word, " \t\r\n,:[]{}\""); end >= 0 {
		word = word[:max(end, 1)]
	}
	at := diag.Span{Start: start, End: start + len(word)}
	switch {
	case strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*"):
		p.fail(diag.Span{Start: start, End: start + 2}, "JSON has no comments; a step takes a `comment` key")
	case strings.HasPrefix(word, "'"):
		p.fail(at, "JSON's strings take double quotes, not the single ones of %s", diag.Quote(word))
	default:
		p.fail(at, "%s stands where %s is due", diag.Quote(word), due)
	}
}

// Encode writes a value as JavaScript's JSON.stringify does with an indentation of two, and a line end.
func Encode(value ir.Expr) ([]byte, error) {
	var out bytes.Buffer
	err := write(jsontext.NewEncoder(&out, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), value)
	return out.Bytes(), err
}

func write(out *jsontext.Encoder, value ir.Expr) error {
	open, closer := jsontext.BeginArray, jsontext.EndArray
	var inside []ir.Expr
	switch value := value.(type) {
	case *ir.Literal:
		return out.WriteToken(scalar(value.Value))
	case *ir.List:
		inside = value.Items
	case *ir.Object:
		open, closer = jsontext.BeginObject, jsontext.EndObject
		for _, field := range value.Fields {
			inside = append(inside, &ir.Literal{Value: field.Name.Text}, field.Value)
		}
	default:
		return fmt.Errorf("%s is no JSON value", diag.Quote(ir.PrintExpr(value)))
	}
	if err := out.WriteToken(open); err != nil {
		return err
	}
	for _, item := range inside {
		if err := write(out, item); err != nil {
			return err
		}
	}
	return out.WriteToken(closer)
}

func scalar(value any) jsontext.Token {
	switch value := value.(type) {
	case string:
		return jsontext.String(value)
	case float64:
		return jsontext.Float(value)
	case bool:
		return jsontext.Bool(value)
	}
	return jsontext.Null
}
