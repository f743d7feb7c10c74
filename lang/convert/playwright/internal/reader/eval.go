package reader

import (
	"math"
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"

	"seq/lang/ir"
	"seq/lang/schema"
)

// evaluator works out JavaScript's expressions: variables, operators, calls and classes.
type evaluator struct {
	*writer
	// changed lists the variables that have been set inside a branch or a loop.
	changed []*binding
	// initial holds the `let` of each variable that is declared outside the tests.
	initial []*ir.Let
	// optionals holds what stands before each `?.` of the chains that are being read.
	optionals map[*ast.Optional]value
	// promising holds the functions and the calls that were last seen to give a promise.
	promising map[ast.Node]bool
}

func (r *evaluator) eval(e ast.Expression) value {
	switch e := e.(type) {
	case *ast.StringLiteral:
		return text(e.Value.String())
	case *ast.NumberLiteral:
		return numberLiteral(e)
	case *ast.BooleanLiteral:
		return literal(e.Value)
	case *ast.NullLiteral:
		return literal(nil)
	case *ast.RegExpLiteral:
		return &ir.Regex{Pattern: e.Pattern, Flags: e.Flags}
	case *ast.TemplateLiteral:
		return r.template(e)
	case *ast.ArrayLiteral:
		return r.array(e)
	case *ast.ObjectLiteral:
		return r.object(e)
	case *ast.Identifier:
		return r.identifier(e)
	case *ast.ThisExpression:
		if this := r.scope.enclosing().this; this != nil {
			return this
		}
		return undefined{}
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return r.function(e)
	case *ast.ClassLiteral:
		return r.class(e)
	}
	return r.compound(e)
}

func (r *evaluator) compound(e ast.Expression) value {
	switch e := e.(type) {
	case *ast.AwaitExpression:
		return r.await(r.eval(e.Argument))
	case *ast.SequenceExpression:
		for _, each := range e.Sequence[:len(e.Sequence)-1] {
			r.discard(r.eval(each))
		}
		return r.eval(e.Sequence[len(e.Sequence)-1])
	case *ast.DotExpression:
		return r.member(r.operand(e.Left), e.Identifier.Name.String())
	case *ast.PrivateDotExpression:
		return r.member(r.eval(e.Left), e.Identifier.Name.String())
	case *ast.BracketExpression:
		return r.index(r.operand(e.Left), r.operand(e.Member))
	case *ast.OptionalChain:
		return r.optionalChain(e.Expression)
	case *ast.Optional:
		return r.optionals[e]
	case *ast.CallExpression:
		return r.callExpression(e)
	case *ast.NewExpression:
		return r.construct(r.eval(e.Callee), r.list(e.ArgumentList))
	case *ast.AssignExpression:
		return r.assignment(e)
	case *ast.UnaryExpression:
		return r.unary(e)
	case *ast.BinaryExpression:
		return r.binary(e)
	case *ast.ConditionalExpression:
		return r.either(r.condition(e.Test), func() value { return r.eval(e.Consequent) }, func() value { return r.eval(e.Alternate) })
	}
	return cannot("seq has no such expression")
}

func numberLiteral(e *ast.NumberLiteral) ir.Expr {
	switch n := e.Value.(type) {
	case int64:
		return number(float64(n))
	case float64:
		if !math.IsInf(n, 0) {
			return number(n)
		}
	}
	return cannot("seq has no number like %s", e.Literal)
}

func (r *evaluator) await(v value) value {
	if code, ok := v.(*ir.NodeJS); ok && !r.inExport() {
		return r.note(code, fact{class: "awaited"})
	}
	if g, ok := v.(*gate); ok {
		r.network.awaitGate(g)
		return undefined{}
	}
	promise, ok := v.(*pending)
	if !ok {
		return v
	}
	if promise.result == nil {
		change(r, &promise.result, promise.settle())
	}
	return promise.result
}

func (r *evaluator) identifier(id *ast.Identifier) value {
	name := id.Name.String()
	if b := r.scope.lookup(name); b != nil {
		r.events.replayFor(b)
		if list, ok := b.value.(*array); ok && r.frame != nil && r.frame.teardownFrom != nil {
			change(r, &list.fixed, true)
		}
		return r.upToDate(b.value)
	}
	switch m := r.scope.module; name {
	case "undefined":
		return undefined{}
	case "NaN", "Infinity":
		return apply(nil, "number", text(name))
	case "module":
		return m.object
	case "exports":
		return m.exports()
	case "__dirname", "__filename":
		return r.library.ownPath(name)
	}
	return host{path: name, of: r.scope.module}
}

// array reads a list. One that spreads another of unknown length is left to the page.
func (r *evaluator) array(e *ast.ArrayLiteral) (v value) {
	if !slices.ContainsFunc(e.Value, isSpread) {
		return r.newArray(r.list(e.Value)...)
	}
	if r.try(func() { v = r.newArray(r.list(e.Value)...) }) == "" {
		return v
	}
	if len(e.Value) == 1 {
		if whole := r.eval(e.Value[0].(*ast.SpreadElement).Expression); r.is(whole, schema.KindList) {
			return r.note(apply(nil, "slice", r.data(whole), number(0)), fact{kind: schema.KindList})
		} else if r.isData(whole) {
			return r.compute(schema.KindList, "[...", whole, "]")
		}
	}
	pieces := []value{"["}
	for i, element := range e.Value {
		if i > 0 {
			pieces = append(pieces, ", ")
		}
		if spread, ok := element.(*ast.SpreadElement); ok {
			pieces, element = append(pieces, "..."), spread.Expression
		}
		pieces = append(pieces, r.eval(element))
	}
	return r.compute(schema.KindList, append(pieces, "]")...)
}

func (r *evaluator) list(elements []ast.Expression) (items []value) {
	for _, element := range elements {
		switch element := element.(type) {
		case nil:
			items = append(items, undefined{})
		case *ast.SpreadElement:
			spread, ok := r.shape(r.eval(element.Expression)).(*array)
			if !ok {
				cannot("the length of what is spread is not known until the test runs")
			}
			items = append(items, spread.items...)
		default:
			var item value
			r.inOrderAfter(items, func() { item = r.eval(element) })
			items = append(items, item)
		}
	}
	return items
}

func (r *evaluator) key(e ast.Expression) string {
	if private, ok := e.(*ast.PrivateIdentifier); ok {
		return private.Name.String()
	}
	return r.keyText(r.eval(e))
}

func (r *evaluator) keyText(key value) string {
	if n, ok := constant[float64](r.knownValue(key)); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return r.knownText(key, "a key")
}

func (r *evaluator) object(e *ast.ObjectLiteral) *object {
	o := r.newObject()
	for _, property := range e.Value {
		switch property := property.(type) {
		case *ast.PropertyShort:
			o.put(property.Name.Name.String(), r.identifier(&property.Name))
		case *ast.SpreadElement:
			r.spread(o, r.eval(property.Expression))
		case *ast.PropertyKeyed:
			key, v := r.key(property.Key), r.part(property.Value)
			if f, ok := v.(*function); ok && f.name == "" {
				f.name, f.getter = key, property.Kind == ast.PropertyKindGet
			}
			o.put(key, v)
		}
	}
	return o
}

// spread copies the fields of a value.
func (r *evaluator) spread(into *object, from value) {
	fields := r.options(from)
	for i, key := range fields.keys {
		if getter, ok := fields.values[i].(*function); ok && getter.getter {
			into.put(key, r.member(fields, key))
		} else {
			into.put(key, fields.values[i])
		}
	}
}

// part reads what is to be stored. Outside the tests, and in a constructor, what cannot be read spoils only those who use it.
func (r *evaluator) part(e ast.Expression) (v value) {
	if r.frame != nil && (r.call == nil || !r.call.constructs) {
		return r.eval(e)
	}
	if why := r.try(func() { v = r.eval(e) }); why != "" {
		return unknown{why}
	}
	return v
}

func (r *evaluator) template(e *ast.TemplateLiteral) value {
	if e.Tag != nil {
		cannot("seq has no tagged templates")
	}
	var pieces []value
	for i, element := range e.Elements {
		pieces = append(pieces, text(element.Parsed.String()))
		if i < len(e.Expressions) {
			hole := r.operand(e.Expressions[i])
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

// discard sees to a value that a statement leaves unused. Reading it may still wait, or fail.
func (r *evaluator) discard(v value) {
	switch v := v.(type) {
	case *ir.JS:
		if r.fact(v).class == storedClass {
			return
		}
		if r.fact(v).kind != 0 && r.fact(v).class != "read" && r.fact(v).class != textsClass {
			cannot("seq cannot change a value in place")
		}
		r.emit(r.step("eval", "expression", v))
	case *ir.NodeJS:
		r.emit(&ir.RunNode{Code: v})
	case ir.Expr:
		if r.mayThrow(v) && r.route == nil && !r.is(v, schema.KindLocator) {
			r.nameCapture(r.keep(v, "seen").(*ir.Var))
		}
	case *array:
		for _, item := range v.items {
			r.discardPart(item)
		}
	case *object:
		for _, field := range v.values {
			r.discardPart(field)
		}
	case *pending:
		if v.result == nil {
			cannot("nothing awaits this promise")
		}
	}
}

// discardPart is discard for one of a list or an object, which may have been stored, and so worked out already.
func (r *evaluator) discardPart(v value) {
	if e, ok := v.(ir.Expr); ok && volatile(e) {
		r.discard(e)
	}
}

func isSpread(e ast.Expression) bool {
	_, ok := e.(*ast.SpreadElement)
	return ok
}
