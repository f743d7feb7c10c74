package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// expr checks an expression and returns its type: Any if that is unknown, or if it holds a mistake.
func (w *walker) expr(e ir.Expr) *schema.Type { return w.typed(e, w.infer(e)) }

func (w *walker) typed(e ir.Expr, t *schema.Type) *schema.Type {
	if w.info != nil && !w.summarizing && e != nil {
		w.info.Types[e] = t
	}
	return t
}

func (w *walker) infer(e ir.Expr) *schema.Type {
	switch e := e.(type) {
	case *ir.Literal:
		return e.Type()
	case *ir.Template:
		w.holes(e.Parts)
		return schema.String
	case *ir.JS:
		w.holes(e.Parts)
		w.script(e.Span, e.Parts)
	case *ir.NodeJS:
		w.nodeHoles(e.Parts)
		w.script(e.Span, e.Parts)
	case *ir.Range:
		return w.numberRange(e)
	case *ir.Comprehension:
		return w.comprehension(e)
	case *ir.Regex:
		w.regex(e)
		w.holeInRegex(e)
		return schema.Regex
	case *ir.List:
		return w.list(e)
	case *ir.Object:
		return w.object(e)
	case *ir.Var, *ir.Field, *ir.Index:
		return w.path(e, false)
	case *ir.Global:
		if global := schema.Globals.Named(e.Name); global != nil {
			return global.Result
		}
	case *ir.Apply:
		return w.apply(e)
	case *ir.Read:
		return w.read(e)
	case *ir.Is:
		return w.is(e)
	case *ir.Unary:
		return w.unary(e)
	case *ir.Binary:
		return w.binary(e)
	case *ir.BadExpr:
		w.incomplete = true
		w.mistakes++
	}
	return schema.Any
}

func (w *walker) holes(parts []ir.Part) {
	for _, part := range parts {
		if part.Hole != nil && w.expr(part.Hole).Kind == schema.KindStored {
			w.reportMismatch(part.Hole, schema.Stored, schema.String, subject{name: "what stands in `{{ }}`"})
		}
	}
}

func (w *walker) nodeHoles(parts []ir.Part) {
	const pageKinds = schema.KindLocator | schema.KindStored
	for _, part := range parts {
		if part.Hole == nil {
			continue
		}
		if t := w.expr(part.Hole); t.Kind&^pageKinds == 0 {
			w.report(part.Hole.Where(), codeWrongType, "Node has no page, so it cannot take %s, which is %s", w.quote(part.Hole), describe(t)).
				Advice = "Read it first, with `text of` or `value of`. A script in the page, js`…`, can take an element."
		}
	}
}

func (w *walker) numberRange(e *ir.Range) *schema.Type {
	for _, end := range []ir.Expr{e.From, e.To} {
		w.require(end, schema.Number, "each end of a range")
		if n, _ := ir.Number(end); n != math.Trunc(n) {
			w.report(end.Where(), codeWrongType, "each end of a range must be a whole number, but %s is not", w.quote(end))
		}
	}
	from, hasFrom := ir.Number(e.From)
	to, hasTo := ir.Number(e.To)
	if hasFrom && hasTo && from > to {
		w.report(e.Span, codeEmptyRange, "the range %s is empty: a range counts upwards", w.quote(e)).
			Advice = fmt.Sprintf("To count down, write `reversed(%v..%v)`.", to, from)
	}
	return schema.ListOf(schema.Number)
}

func (w *walker) comprehension(e *ir.Comprehension) *schema.Type {
	w.locals = append(w.locals, &local{name: e.Item.Text, t: w.itemOf(e.List, "`for … in`")})
	var value *schema.Type
	w.conditionally(func() {
		w.condition(e.Filter, "where")
		w.narrow(e.Filter, true)
		value = w.expr(e.Value)
	})
	w.locals = w.locals[:len(w.locals)-1]
	return schema.ListOf(value)
}

// conditionally checks a part of an expression that may not be worked out, and forgets what that part found to be set.
func (w *walker) conditionally(check func()) {
	outer, wasConditional := w.scope, w.conditional
	w.scope, w.conditional = outer.branch(), true
	check()
	w.scope, w.conditional = outer, wasConditional
}

func (w *walker) list(e *ir.List) *schema.Type {
	var item *schema.Type
	for _, each := range e.Items {
		item = Join(item, w.expr(each))
	}
	return schema.ListOf(item)
}

func (w *walker) object(e *ir.Object) *schema.Type {
	var fields []schema.Field
	first := make(map[string]ir.Name, len(e.Fields))
	for _, field := range e.Fields {
		w.once(first, field.Name.Text, field.Name, "the field %s is given twice")
		fields = append(fields, schema.Field{Name: field.Name.Text, Type: w.expr(field.Value), Optional: true})
	}
	if len(fields) > maxFields {
		return schema.Object
	}
	return schema.Record(fields...)
}

// path checks a variable and the fields and indexes after it. A guarded one stands before `is defined`.
func (w *walker) path(e ir.Expr, guarded bool) *schema.Type {
	switch e := e.(type) {
	case *ir.Var:
		return w.variable(e, guarded)
	case *ir.Field:
		return w.field(e.X, w.typed(e.X, w.path(e.X, guarded)), e.Name, guarded)
	case *ir.Index:
		t := w.typed(e.X, w.path(e.X, guarded))
		w.require(e.Key, indexType, "an index")
		if name, ok := ir.Text(e.Key); ok {
			return w.field(e.X, t, ir.Name{Text: name, Span: e.Key.Where()}, guarded)
		}
		return w.item(e, t)
	}
	return w.infer(e)
}

var indexType = schema.String.Or(schema.KindNumber)

// descendable are the kinds that have parts. Text does, if it holds JSON.
const descendable = schema.KindList | schema.KindObject | schema.KindString

func (w *walker) item(e *ir.Index, t *schema.Type) *schema.Type {
	if t.Kind&descendable == 0 {
		d := w.report(e.Span, codeWrongType, "only a list or an object has items, but %s is %s", w.quote(e.X), describe(t))
		if t.Kind == schema.KindLocator {
			d.Advice = "To pick one of its matches, write `.nth(" + w.File.Source.Slice(e.Key.Where()) + ")`."
		}
	} else if t.Kind&schema.KindString == 0 && t.Elem != nil && t.Fields == nil {
		return t.Elem
	}
	return schema.Any
}

func (w *walker) field(owner ir.Expr, t *schema.Type, name ir.Name, guarded bool) *schema.Type {
	switch kind := t.Kind & descendable; {
	case name.Text == "":
	case kind == schema.KindObject:
		return w.objectField(owner, t, name, guarded)
	case kind == schema.KindList && name.Text == "length":
		return schema.Number
	case kind == schema.KindList && strings.Trim(name.Text, "0123456789") == "":
	case kind == schema.KindString && name.Text == "length" && isPageText(owner):
		w.report(name.Span, codeUnknownField, "a string has no field `length`; did you mean `len(%s)`?", w.File.Source.Slice(owner.Where()))
	case kind == schema.KindList || kind == 0 && !guarded:
		d := w.report(name.Span, codeUnknownField, "%s is %s, and has no field %s", w.quote(owner), describe(t), diag.Quote(name.Text))
		switch {
		case kind == schema.KindList:
			d.Advice = "A list has a `length`, and items: `[0]` is the first."
		case t.Kind == schema.KindLocator && schema.Callable(name.Text, true) != nil && schema.Reads.Named(name.Text) == nil:
			d.Advice = "To go on with the chain, write `." + name.Text + "()`."
		case t.Kind&(schema.KindLocator|schema.KindStored) != 0:
			d.Advice = "It is read with `of`, as in `value of " + w.File.Source.Slice(owner.Where()) + "`."
		}
	}
	return schema.Any
}

func isPageText(e ir.Expr) bool {
	_, ok := e.(*ir.Global)
	return ok
}

func (w *walker) objectField(owner ir.Expr, t *schema.Type, name ir.Name, guarded bool) *schema.Type {
	if field := t.Field(name.Text); field != nil {
		return field.Type
	}
	if t.Elem != nil {
		return t.Elem
	}
	// An object that is written in place has only optional fields: another may stand there tomorrow.
	if slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return !f.Optional || !guarded }) {
		d, _ := w.unknown(name, codeUnknownField, w.quote(owner)+" has no field "+diag.Quote(name.Text), t.FieldNames)
		d.Advice = "Its fields are " + strings.Join(t.FieldNames(), ", ") + "."
	}
	return schema.Any
}

// foreignLocators are Playwright's names for our locators and filters.
var foreignLocators = map[string]string{
	"getByRole": "role", "getByLabel": "label", "getByText": "text", "getByPlaceholder": "placeholder", "getByAltText": "alt",
	"getByTitle": "title", "getByTestId": "testid", "locator": "css", "frameLocator": "frame", "filter": "having",
	"input": "textbox", "image": "img", "select": "combobox",
}

func (w *walker) apply(e *ir.Apply) *schema.Type {
	if definition := w.links[e]; definition != nil {
		return w.definedCall(e, definition)
	}
	builtin := schema.Callable(e.Name.Text, e.Receiver != nil)
	if builtin == nil {
		w.expr(e.Receiver)
		w.unknownBuiltin(e)
		w.passOver(e.Args)
		return schema.Any
	}
	if e.Receiver != nil {
		w.requireOf(e.Receiver, schema.Locator, subject{name: "what stands before `." + e.Name.Text + "()`"})
	}
	sig := signature{name: e.Name, params: builtin.Params, builtin: builtin}
	result := builtin.Result
	switch {
	case e.Receiver == nil && e.Name.Text == "env":
		result = schema.String
		sig.passed = func(_ string, t *schema.Type) { result = Join(result, t) }
	case builtin.Gives == schema.SameAsFirst:
		sig.passed = func(param string, t *schema.Type) {
			if kind := t.Kind & builtin.Result.Kind; param == builtin.Params[0].Name && kind != 0 {
				result = &schema.Type{Kind: kind, Elem: t.Elem}
			}
		}
	}
	w.arguments(sig, e.Args)
	return result
}

// passOver notes what arguments read, where there is nothing to check them against.
func (w *walker) passOver(args ir.Args) {
	w.quietly(func() {
		for _, arg := range args {
			w.expr(arg.Value)
		}
	})
}

func (w *walker) unknownBuiltin(e *ir.Apply) {
	name, chained := e.Name.Text, e.Receiver != nil
	message := diag.Quote(name) + " is not a locator or a function"
	if chained {
		message = diag.Quote(name) + " is not a locator or a filter"
	}
	if w.silent {
		w.mistakes++
		return
	}
	switch {
	case chained && w.Resolver.Definition(w.File, name) != nil:
		w.meant[name] = true
		w.report(e.Name.Span, codeUnknownBuiltin, "%s: it is a definition, which can start a chain but not continue one", message).
			Advice = "Give the definition a param for what it looks inside, and pass that."
	case !chained && w.Resolver.Resolve(w.File, name) != nil:
		w.meant[name] = true
		w.report(e.Name.Span, codeUnknownBuiltin, "%s: it is a helper; did you mean `let x = run %s`?", message, name)
	case foreignLocators[name] != "":
		w.report(e.Name.Span, codeUnknownBuiltin, "%s; did you mean `%s`?", message, foreignLocators[name])
	case schema.Reads.Named(name) != nil:
		w.report(e.Name.Span, codeUnknownBuiltin, "%s; did you mean `%s of …`?", message, name)
	case chained && schema.Functions.Named(name) != nil:
		w.report(e.Name.Span, codeUnknownBuiltin, "%s; did you mean `%s(%s)`?", message, name, w.File.Source.Slice(e.Receiver.Where()))
	case chained && w.Registry.Verb(name) != nil:
		w.report(e.Name.Span, codeUnknownBuiltin, "%s: it is a step, and comes first, as in `%s %s`",
			message, name, w.File.Source.Slice(e.Receiver.Where()))
	case !chained && schema.Globals.Named(name) != nil:
		w.report(e.Name.Span, codeUnknownBuiltin, "%s: write it without parentheses", message)
	case !chained && schema.Filters.Named(name) != nil:
		w.report(e.Name.Span, codeUnknownBuiltin, "%s narrows a locator, and cannot start one", diag.Quote(name))
	default:
		_, near := w.unknown(e.Name, codeUnknownBuiltin, message, func() []string {
			if chained {
				return append(schema.Filters.Names(), schema.Locators().Names()...)
			}
			return slices.Concat(schema.Functions.Names(), schema.Locators().Names(), w.definitionNames(true))
		})
		w.meant[near] = true
	}
}

func (w *walker) read(e *ir.Read) *schema.Type {
	read := schema.Reads.Named(e.What.Text)
	if read == nil {
		d, _ := w.unknown(e.What, codeUnknownBuiltin, diag.Quote(e.What.Text)+" is nothing that `of` can read", schema.Reads.Names)
		d.Advice = "The reads are " + strings.Join(schema.Reads.Names(), ", ") + "."
		w.passOver(e.Args)
		w.expr(e.X)
		return schema.Any
	}
	if len(e.Args)+len(read.Params) > 0 {
		w.arguments(signature{name: e.What, params: read.Params, builtin: read}, e.Args)
	}
	t := w.requireOf(e.X, read.Subject, subject{name: "what follows `" + e.What.Text + " of`"})
	entry, _ := e.X.(*ir.Apply)
	mayBeRecord := entry == nil || entry.Name.Text == "indexedDB" || w.links[entry] != nil
	if t.Kind&read.Subject.Kind&schema.KindStored != 0 && mayBeRecord {
		return schema.Any
	}
	return read.Result
}

func (w *walker) is(e *ir.Is) *schema.Type {
	switch state := schema.States.Named(e.State.Text); {
	case state == nil:
		w.quietly(func() { w.expr(e.X) })
		if advice := otherStates[e.State.Text]; advice != "" {
			w.report(e.State.Span, codeUnknownBuiltin, "%s is not a state", diag.Quote(e.State.Text)).Advice = advice
		} else if e.State.Text != "" {
			d, _ := w.unknown(e.State, codeUnknownBuiltin, diag.Quote(e.State.Text)+" is not a state", schema.States.Names)
			d.Advice = "The states are " + strings.Join(schema.States.Names(), ", ") + ". Values are compared with `==`."
		}
	case state.Name == "defined":
		t := w.typed(e.X, w.path(e.X, true))
		_, isCall := e.X.(*ir.Apply)
		if (isCall || w.links[e.X] != nil) && (t.Kind == schema.KindLocator || t.Kind == schema.KindStored) {
			w.report(e.State.Span, codeConstant, "%s is always `defined`, found or not; did you mean `present`?", w.quote(e.X))
		}
	default:
		w.requireOf(e.X, state.Subject, subject{name: "what stands before `is " + state.Name + "`"})
	}
	return schema.Boolean
}
