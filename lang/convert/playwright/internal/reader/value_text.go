package reader

import (
	"strconv"
	"strings"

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

func (r *writer) holed(e ir.Expr) holed {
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
func (r *writer) fill(h holed, piece string) ir.Expr {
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
func (r *writer) mapText(e ir.Expr, change func(string) string) ir.Expr {
	h := r.holed(e)
	return r.fill(h, change(h.text))
}

// join makes one string of the pieces, with a hole for each that is not known yet.
func (r *writer) join(pieces ...value) ir.Expr {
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
		switch e := r.spelled(piece).(type) {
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

// spelled gives what stands for a value in a text.
func (r *writer) spelled(v value) ir.Expr {
	if r.inExport() {
		return r.data(v)
	}
	if r.fact(v).class == "handle" {
		cannot("seq has no text for a handle")
	}
	if r.fact(v).class == caughtClass {
		return r.join(text("Error: "), r.js.member(v, "message"))
	}
	e := r.data(v)
	list, isWritten := e.(*ir.List)
	if !isWritten || !every(list.Items, func(item ir.Expr) bool { return !r.mayBeNullish(item) }) {
		return e
	}
	var pieces []value
	for _, item := range list.Items {
		pieces = append(pieces, text(","), item)
	}
	return r.join(afterFirst(pieces)...)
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
func (r *writer) asText(v value) ir.Expr {
	if r.is(v, schema.KindString) && !r.mayBeUnset(v) {
		return r.data(v)
	}
	return r.join(v)
}

// titleText gives the part of a title that is known.
func (r *writer) titleText(title value) string {
	template, ok := title.(*ir.Template)
	if !ok {
		known, _ := constant[string](title)
		return known
	}
	var parts []string
	for _, part := range template.Parts {
		parts = append(parts, part.Text)
		if part.Hole != nil && !r.inExport() {
			parts = append(parts, "<"+ir.PrintExpr(part.Hole)+">")
		}
	}
	return strings.Join(parts, "")
}

// knownPart gives as much of a text as is known before the run.
func (r *writer) knownPart(v value) string { return r.titleText(r.knownValue(v)) }

// withKnownHoles fills in the holes whose values are known.
func (r *writer) withKnownHoles(template *ir.Template) ir.Expr {
	return r.mapHoles(template, r.knownValue)
}

func (r *writer) mapHoles(template *ir.Template, fill func(value) value) ir.Expr {
	var pieces []value
	for _, part := range template.Parts {
		if part.Hole == nil {
			pieces = append(pieces, text(part.Text))
		} else {
			pieces = append(pieces, fill(part.Hole))
		}
	}
	return r.join(pieces...)
}
