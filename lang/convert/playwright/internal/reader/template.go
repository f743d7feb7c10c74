package reader

import (
	"strconv"

	"github.com/dop251/goja/ast"

	"seq/lang/ir"
	"seq/lang/schema"
)

// firstHole is the first of the private characters that stand for a template's holes while its text is taken apart.
const firstHole = '\U000F0000'

// holed is a string whose holes are private characters.
type holed struct {
	text  string
	holes []ir.Expr
}

func (r *reader) holed(e ir.Expr) holed {
	template, ok := e.(*ir.Template)
	if !ok {
		if s, known := constant[string](e); known {
			return holed{text: s}
		}
		return holed{text: string(firstHole), holes: []ir.Expr{e}}
	}
	var h holed
	for _, part := range template.Parts {
		h.text += part.Text
		if part.Hole != nil {
			h.text += string(firstHole + rune(len(h.holes)))
			h.holes = append(h.holes, part.Hole)
		}
	}
	return h
}

// fill turns a piece of a holed text back into an expression.
func (r *reader) fill(h holed, piece string) ir.Expr {
	var pieces []value
	for _, c := range piece {
		if i := int(c - firstHole); i >= 0 && i < len(h.holes) {
			pieces = append(pieces, h.holes[i])
		} else {
			pieces = append(pieces, text(string(c)))
		}
	}
	if len(pieces) == 1 && !isLiteral(pieces[0]) && r.is(pieces[0], schema.KindString) {
		return pieces[0].(ir.Expr)
	}
	return r.join(pieces...)
}

// mapText changes the text of a string, and leaves its holes.
func (r *reader) mapText(e ir.Expr, change func(string) string) ir.Expr {
	h := r.holed(e)
	return r.fill(h, change(h.text))
}

func (r *reader) template(e *ast.TemplateLiteral) value {
	if e.Tag != nil {
		cannot("seq has no tagged templates")
	}
	var pieces []value
	for i, element := range e.Elements {
		pieces = append(pieces, text(element.Parsed.String()))
		if i < len(e.Expressions) {
			hole := r.eval(e.Expressions[i])
			if wrapped, ok := isCall(hole, "string"); ok && r.inExport() {
				hole = wrapped.Args[0].Value
			}
			pieces = append(pieces, hole)
		}
	}
	if !r.inExport() {
		return r.join(pieces...)
	}
	template := &ir.Template{}
	for i, piece := range pieces {
		if i%2 == 1 {
			template.Parts = append(template.Parts, ir.Part{Hole: r.data(piece)})
		} else if s, _ := constant[string](piece); s != "" {
			template.Parts = append(template.Parts, ir.Part{Text: s})
		}
	}
	return simplest(template)
}

// join makes one string of the pieces, with a hole for each that is not known yet.
func (r *reader) join(pieces ...value) ir.Expr {
	template := &ir.Template{}
	add := func(part ir.Part) {
		if last := len(template.Parts) - 1; part.Hole == nil && last >= 0 && template.Parts[last].Hole == nil {
			template.Parts[last].Text += part.Text
		} else if part.Hole != nil || part.Text != "" {
			template.Parts = append(template.Parts, part)
		}
		if last := len(template.Parts) - 1; last > roundLimit || last >= 0 && len(template.Parts[last].Text) > longestText {
			cannot("a text grows too long")
		}
	}
	for _, piece := range pieces {
		if isUndefined(piece) {
			piece = text("undefined")
		}
		switch e := r.data(piece).(type) {
		case *ir.Literal:
			add(ir.Part{Text: spell(e.Value)})
		case *ir.Template:
			for _, part := range e.Parts {
				add(part)
			}
		default:
			add(ir.Part{Hole: e})
		}
	}
	return simplest(template)
}

const longestText = 1 << 20

func simplest(template *ir.Template) ir.Expr {
	switch {
	case len(template.Parts) == 0:
		return text("")
	case len(template.Parts) == 1 && template.Parts[0].Hole == nil:
		return text(template.Parts[0].Text)
	}
	return template
}

// spell gives a constant as JavaScript turns it into text.
func spell(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(v)
	}
	return "null"
}

// asText gives a value as a string.
func (r *reader) asText(v value) ir.Expr {
	if r.is(v, schema.KindString) {
		return r.data(v)
	}
	return r.join(v)
}
