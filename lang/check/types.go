package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// maxFields bounds the objects whose fields are followed.
const maxFields = 64

// joinWithin gives up on detail below a depth: variables can build a type that is far larger than their text.
func joinWithin(a, b *schema.Type, depth int) *schema.Type {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	case a.Kind|b.Kind == schema.KindAny:
		return schema.Any
	}
	joined := &schema.Type{Kind: a.Kind | b.Kind}
	const containers = schema.KindList | schema.KindObject
	switch kinds := joined.Kind & containers; {
	case depth == 0 || kinds == containers:
	case a.Kind&containers == 0:
		joined.Elem, joined.Fields = b.Elem, b.Fields
	case b.Kind&containers == 0:
		joined.Elem, joined.Fields = a.Elem, a.Fields
	case kinds == schema.KindList && a.Elem != nil && b.Elem != nil:
		joined.Elem = joinWithin(a.Elem, b.Elem, depth-1)
	case a.Fields != nil && b.Fields != nil && a.Elem == nil && b.Elem == nil:
		joined.Fields = joinFields(a, b, depth-1)
	}
	return joined
}

func joinFields(a, b *schema.Type, depth int) []schema.Field {
	fields := slices.Clone(a.Fields)
	for _, field := range b.Fields {
		if at := slices.IndexFunc(fields, func(f schema.Field) bool { return f.Name == field.Name }); at >= 0 {
			fields[at].Type = joinWithin(fields[at].Type, field.Type, depth)
		} else {
			fields = append(fields, field)
		}
	}
	if len(fields) > maxFields {
		return nil
	}
	return fields
}

// overlap reports whether some value has both types. Lists are told apart by their items, although both may be empty.
func overlap(a, b *schema.Type) bool {
	common := a.Kind & b.Kind
	if common == schema.KindList && a.Elem != nil && b.Elem != nil {
		return a.Elem.Kind&b.Elem.Kind != 0
	}
	return common != 0
}

// describe names a type with its article, for a message.
func describe(t *schema.Type) string {
	kind := t.Kind
	if kind != schema.KindNull && kind != schema.KindAny {
		kind &^= schema.KindNull
	}
	name := kind.String()
	switch {
	case kind == schema.KindNull:
		return name
	case kind == schema.KindList && t.Elem != nil && t.Elem.Kind != schema.KindAny:
		return "a list of " + strings.ReplaceAll(t.Elem.Kind.String(), " or ", "s or ") + "s"
	case strings.HasPrefix(name, "o"):
		return "an " + name
	}
	return "a " + name
}

func isTarget(t *schema.Type) bool {
	return t.Kind&schema.Target.Kind == schema.Target.Kind && t.Kind&schema.KindRegex == 0
}

// subject is what a value is given to: a parameter of an owner, or, with no owner, a phrase.
type subject struct {
	name, owner string
	// takesNull is set where null stands for no value.
	takesNull bool
}

func (s subject) String() string {
	if s.owner == "" {
		return s.name
	}
	return diag.Quote(s.name) + " of " + diag.Quote(s.owner)
}

// require checks e where a value of the due type must stand, and returns its type.
func (w *walker) require(e ir.Expr, due *schema.Type, what string) *schema.Type {
	return w.requireOf(e, due, subject{name: what})
}

func (w *walker) requireOf(e ir.Expr, due *schema.Type, what subject) *schema.Type {
	if due.Kind != schema.KindAny {
		w.demand(e, due, schema.Plain)
		if list, ok := e.(*ir.List); ok && due.Kind&schema.KindList != 0 && due.Elem != nil {
			var items *schema.Type
			for _, item := range list.Items {
				items = Join(items, w.require(item, due.Elem, "an item of "+what.String()))
			}
			return w.typed(e, schema.ListOf(cmp.Or(items, due.Elem)))
		}
		if object, ok := e.(*ir.Object); ok && due.Kind&schema.KindObject != 0 && (due.Elem != nil || due.Fields != nil) {
			w.requireFields(object, due, what)
			return w.typed(e, due)
		}
	}
	t := w.expr(e)
	if t.Kind == schema.KindNull && what.takesNull {
		return t
	}
	if !overlap(t, due) {
		w.reportMismatch(e, t, due, what)
		return schema.Any
	}
	if text, ok := ir.Text(e); ok && due.Enum != nil && !slices.Contains(due.Enum, text) {
		w.reportEnum(ir.Name{Text: text, Span: e.Where()}, due.Enum, what)
	} else if ok && isTarget(due) {
		w.selector(e, false)
	}
	return t
}

func (w *walker) requireFields(object *ir.Object, due *schema.Type, what subject) {
	complete := true
	for _, field := range object.Fields {
		if declared := due.Field(field.Name.Text); declared != nil {
			w.require(field.Value, declared.Type, diag.Quote(field.Name.Text)+" in "+what.String())
		} else if due.Elem != nil {
			w.require(field.Value, due.Elem, diag.Quote(field.Name.Text)+" in "+what.String())
		} else {
			d, _ := w.unknown(field.Name, codeUnknownField, what.String()+" has no field "+diag.Quote(field.Name.Text), due.FieldNames)
			d.Advice, complete = "Its fields are "+strings.Join(due.FieldNames(), ", ")+".", false
			w.expr(field.Value)
		}
	}
	for _, field := range due.Fields {
		if complete && !field.Optional && object.Fields.Get(field.Name) == nil {
			w.report(object.Span, codeMissingArgument, "%s needs the field %s", what, diag.Quote(field.Name))
			return
		}
	}
}

func (w *walker) reportEnum(value ir.Name, allowed []string, what subject) {
	const mostListed = 12
	d, _ := w.unknown(value, codeUnknownValue, diag.Quote(value.Text)+" is not a value that "+what.String()+" takes", listed(allowed))
	if len(allowed) <= mostListed {
		d.Advice = `It is one of "` + strings.Join(allowed, `", "`) + `".`
	}
}

func (w *walker) reportMismatch(e ir.Expr, t, due *schema.Type, what subject) {
	d := w.report(e.Where(), codeWrongType, "%s must be %s, but %s is %s", what, describe(due), w.quote(e), describe(t))
	text, isText := ir.Text(e)
	written := w.File.Source.Slice(e.Where())
	literal, _ := e.(*ir.Literal)
	switch {
	case isText && due.Kind&schema.KindNumber != 0 && isNumeral(text),
		isText && due.Kind&schema.KindBoolean != 0 && (text == "true" || text == "false"):
		d.Advice = "Leave out the quotes."
		w.offer(d, e.Where(), text)
	case what.owner == "wait" && t.Kind == schema.KindBoolean:
		d.Message += "; did you mean `wait until`?"
	case what.owner == "wait" && (isText || t.Kind == schema.KindLocator):
		d.Advice = "To wait for an element, write `wait until " + written + " is visible`."
	case t.Kind == schema.KindNumber && due.Kind&schema.KindString != 0 && !isTarget(due):
		d.Advice = "To use a number as text, write `string(" + written + ")`."
		if literal != nil && !literal.Duration {
			d.Advice = "Put it in quotes."
			w.offer(d, e.Where(), `"`+written+`"`)
		}
	case t.Kind == schema.KindString && due.Kind == schema.KindNumber && !isText:
		d.Advice = "To read a text as a number, write `number(" + written + ")`."
	case t.Kind == schema.KindLocator && due.Kind&schema.KindString != 0:
		d.Advice = "A locator finds an element. To read it, write `text of " + written + "`."
	case t.Kind == schema.KindStored && due.Kind&schema.KindString != 0 && !isTarget(due):
		d.Advice = "To read it, write `value of " + written + "`."
	case t.Kind == schema.KindString && due.Kind == schema.KindLocator:
		d.Advice = "To start a chain from a selector, write `css(" + written + ")`."
	}
}

// offer adds a fix that is written in .seq, unless the file is not.
func (w *walker) offer(d *diag.Diagnostic, span diag.Span, text string) {
	if !w.File.Lenient {
		d.Fix = diag.Replace(span, text)
	}
}

// isNumeral reports whether a text would be a number or a duration without its quotes.
func isNumeral(text string) bool {
	for _, unit := range []string{"ms", "s", "m", "h"} {
		if number, found := strings.CutSuffix(text, unit); found {
			text = number
			break
		}
	}
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	isDigits := func(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
	return isDigits(whole) && (whole == "0" || whole[0] != '0') && (!hasPoint || isDigits(fraction))
}

func isPlainName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	})
}

func isPlainText(text string) bool { return !strings.ContainsAny(text, "\"'\\{\n") }

// quote shows an expression as it is written, up to the end of its first line.
func (w *walker) quote(e ir.Expr) string {
	text, _, more := strings.Cut(w.File.Source.Slice(e.Where()), "\n")
	if more {
		text = strings.TrimSpace(text) + "…"
	}
	return diag.Quote(text)
}
