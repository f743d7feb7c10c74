package check

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// boolean checks a value that decides something: nothing is truthy.
func (w *walker) boolean(e ir.Expr, what string) {
	w.demand(e, schema.Boolean, schema.Plain)
	t := w.expr(e)
	if t.Kind&schema.KindBoolean != 0 {
		return
	}
	d := w.report(e.Where(), codeWrongType, "%s must be a boolean, but %s is %s", what, w.quote(e), describe(t))
	written := w.File.Source.Slice(e.Where())
	switch _, isText := ir.Text(e); {
	case isText || t.Kind&schema.KindLocator != 0:
		d.Advice = "Say what must hold of it, as in `" + written + " is visible`."
	case t.Kind == schema.KindStored:
		d.Advice = "Say what must hold of it, as in `" + written + " is present`."
	default:
		d.Advice = "Nothing is truthy. Compare it with something, or ask whether it `is defined`."
	}
}

func (w *walker) unary(e *ir.Unary) *schema.Type {
	if e.Op == "not" {
		w.boolean(e.X, "the condition after `not`")
		return schema.Boolean
	}
	w.require(e.X, schema.Number, "what follows `-`")
	return schema.Number
}

func (w *walker) binary(e *ir.Binary) *schema.Type {
	before := w.mistakes
	t := w.operands(e)
	if w.mistakes == before && t == schema.Boolean {
		w.constantComparison(e)
	}
	return t
}

func (w *walker) operands(e *ir.Binary) *schema.Type {
	switch op := e.Op.Text; op {
	case "and", "or":
		w.logical(e)
	case "==", "!=":
		w.equality(e)
	case "<", "<=", ">", ">=":
		w.alike(e, "compares two numbers or two strings", schema.KindNumber|schema.KindString)
	case "contains":
		w.contains(e)
	case "matches":
		w.require(e.Left, schema.String, "what stands before `matches`")
		w.require(e.Right, schema.Pattern, "what follows `matches`")
		w.use(schema.RegexSource, e.Right)
	case "+":
		return w.alike(e, "adds two numbers or joins two strings", schema.KindNumber|schema.KindString)
	default:
		before := w.mistakes
		for _, side := range []ir.Expr{e.Left, e.Right} {
			if w.mistakes == before {
				w.require(side, schema.Number, "each side of `"+op+"`")
			} else {
				w.expr(side)
			}
		}
		return schema.Number
	}
	return schema.Boolean
}

// logical checks the right side knowing what the left must have been for it to count.
func (w *walker) logical(e *ir.Binary) {
	what := "a condition beside `" + e.Op.Text + "`"
	w.boolean(e.Left, what)
	w.conditionally(func() {
		w.narrow(e.Left, e.Op.Text == "and")
		w.boolean(e.Right, what)
	})
}

// alike checks an operator whose sides must be of one kind, and returns that kind's type.
func (w *walker) alike(e *ir.Binary, does string, allowed schema.Kind) *schema.Type {
	left, right := w.expr(e.Left), w.expr(e.Right)
	switch common := left.Kind & right.Kind & allowed; common {
	case 0:
		d := w.report(e.Span, codeWrongType, "`%s` %s, but %s", e.Op.Text, does, w.describeSides(e, left, right, allowed))
		d.Advice = conversionAdvice(left, right)
		if e.Op.Text == "+" {
			d.Advice = "To build a text, write the value inside it: \"… {{x}}\". To add, read the text with `number(…)`."
		}
	case schema.KindNumber:
		return schema.Number
	case schema.KindString:
		return schema.String
	}
	return schema.Any
}

func (w *walker) describeSides(e *ir.Binary, left, right *schema.Type, allowed schema.Kind) string {
	first, second := w.quote(e.Left)+" is "+describe(left), w.quote(e.Right)+" is "+describe(right)
	switch {
	case left.Kind&allowed == 0:
		return first
	case right.Kind&allowed == 0:
		return second
	}
	return first + " and " + second
}

func conversionAdvice(left, right *schema.Type) string {
	switch kinds := (left.Kind | right.Kind) &^ schema.KindNull; {
	case kinds == schema.KindString|schema.KindNumber:
		return "Nothing is converted for you. Read the text with `number(…)`, or write both sides as the same type."
	case kinds&schema.KindRegex != 0:
		return "A regex is tried with `matches`."
	case kinds&schema.KindLocator != 0:
		return "A locator finds an element. Read it first, with `text of`, `value of` or `count of`."
	case kinds&schema.KindStored != 0:
		return "Read it first, with `value of`."
	}
	return ""
}

func (w *walker) equality(e *ir.Binary) {
	left, right := w.expr(e.Left), w.expr(e.Right)
	switch {
	case ir.IsUndefined(e.Left) || ir.IsUndefined(e.Right): // With Playwright's conventions, any field may be.
	case w.asksIfGiven(e.Left, e.Right) || w.asksIfGiven(e.Right, e.Left):
	case !overlap(left, right):
		w.report(e.Span, codeImpossibleComparison, "%s is %s and %s is %s, so they can never be equal",
			w.quote(e.Left), describe(left), w.quote(e.Right), describe(right)).Advice = conversionAdvice(left, right)
	case left.Enum != nil:
		if text, ok := ir.Text(e.Right); ok && !slices.Contains(left.Enum, text) {
			message := w.quote(e.Left) + " can never be " + diag.Quote(text)
			w.unknown(ir.Name{Text: text, Span: e.Right.Where()}, codeImpossibleComparison, message, listed(left.Enum))
		}
	}
}

// asksIfGiven reports whether e comes from callers and is compared with null, which another caller may well pass.
func (w *walker) asksIfGiven(e, other ir.Expr) bool {
	root := rootOf(e)
	if root == nil || !ir.IsNull(other) {
		return false
	}
	v, _ := w.scope.lookup(key{name: root.Name})
	return v.fromCallers || e == root && w.Param(root.Name) != nil && (w.Helper || w.shared)
}

func (w *walker) contains(e *ir.Binary) {
	whole := w.require(e.Left, &schema.Type{Kind: descendable}, "what stands before `contains`")
	part := w.expr(e.Right)
	due := schema.Any
	switch kind := whole.Kind & descendable; {
	case kind == schema.KindString:
		due = schema.String
	case kind&schema.KindList == 0:
		due = schema.String.Or(schema.KindObject)
	case kind == schema.KindList && whole.Elem != nil:
		due = whole.Elem
	}
	switch {
	case !overlap(part, due):
		w.report(e.Span, codeImpossibleComparison, "%s is %s, and can never contain %s, which is %s",
			w.quote(e.Left), describe(whole), w.quote(e.Right), describe(part)).Advice = conversionAdvice(due, part)
	case whole.Kind&descendable == schema.KindObject:
		w.containedFields(whole, e.Right, part, w.quote(e.Left))
	case whole.Kind&descendable == schema.KindList:
		w.reportPartOfItem(e, due)
	}
}

// reportPartOfItem warns of an object that lacks a field which each item of the list has, and so equals none of them.
func (w *walker) reportPartOfItem(e *ir.Binary, item *schema.Type) {
	object, ok := e.Right.(*ir.Object)
	if !ok {
		return
	}
	for _, field := range item.Fields {
		if !field.Optional && object.Fields.Get(field.Name) == nil {
			const message = "a list contains only whole items, and %s lacks %s, so this is always false"
			w.report(e.Span, codeConstantComparison, message, w.quote(e.Right), diag.Quote(field.Name)).
				Advice = "To look for a part of an item, write `any([item contains {…} for item in LIST])`."
			return
		}
	}
}

// containedFields checks the object after `contains` against the fields that the other is declared to have.
func (w *walker) containedFields(whole *schema.Type, part ir.Expr, partType *schema.Type, owner string) {
	object, ok := part.(*ir.Object)
	if !ok || whole.Fields == nil || whole.Elem != nil || isLoose(whole) {
		return
	}
	for _, field := range object.Fields {
		name := diag.Quote(field.Name.Text)
		declared, given := whole.Field(field.Name.Text), partType.Field(field.Name.Text)
		switch {
		case declared == nil:
			d, _ := w.unknown(field.Name, codeUnknownField, owner+" has no field "+name, whole.FieldNames)
			d.Advice = "Its fields are " + strings.Join(whole.FieldNames(), ", ") + "."
		case given == nil || declared.Optional && given.Type.Kind&schema.KindNull != 0:
		case !overlap(declared.Type, given.Type):
			w.report(field.Value.Where(), codeImpossibleComparison, "%s of %s is %s, and can never be %s, which is %s",
				name, owner, describe(declared.Type), w.quote(field.Value), describe(given.Type))
		default:
			w.containedFields(declared.Type, field.Value, given.Type, name+" of "+owner)
		}
	}
}
