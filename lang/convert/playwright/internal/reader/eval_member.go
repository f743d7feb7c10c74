package reader

import (
	"math"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

func (r *evaluator) member(v value, name string) value {
	r.usable(v)
	switch v := v.(type) {
	case *object:
		if v.module != nil {
			return r.library.exported(v.module, name, r.property(v, v, name))
		}
		return r.property(v, v, name)
	case *class:
		return r.static(v, name)
	case *array:
		if name == "length" && !v.isSet || name == "size" && v.isSet {
			return number(len(v.items))
		}
	case *dictionary:
		if name == "size" {
			return number(len(v.keys))
		}
	case *matches:
		if name == "length" && v.handles != nil {
			return apply(nil, "len", v.handles)
		}
		if name == "length" {
			return r.snapshotOrRead(v.count, v.locator, read("count", v.locator))
		}
	case *function:
		if name == "name" {
			return text(v.name)
		}
	case *expectation:
		return r.expects.expectMember(*v, name)
	case host:
		return r.library.hostMember(v, name)
	case *page, *browserContext:
		return r.pages.pageMember(v, name)
	case ir.Expr:
		return r.dataMember(v, name)
	case undefined:
		return cannot("it reads `%s` of something that import found no value for", name)
	}
	return cannot("import cannot follow the property `%s`", name)
}

func (r *evaluator) dataMember(e ir.Expr, name string) value {
	if code, ok := e.(*ir.NodeJS); ok && !r.inExport() {
		if r.fact(code).class == "awaited" {
			code = r.library.nodeScript("(await ", code, ")")
		}
		return r.library.nodeScript(code, memberSource(name))
	}
	switch class := r.fact(e).class; {
	case class == setClass && name == "size":
		return apply(nil, "len", e)
	case class == setClass:
		return undefined{}
	case (class == "response" || class == "download") && !r.inExport():
		return cannot("`%s` is no field of a %s", name, class)
	}
	if found := r.fact(r.origin(e)).match; found != nil && slices.Contains([]string{"groups", "index", "input"}, name) {
		return r.library.ofMatch(e, found, name)
	}
	if r.fact(e).class == caughtClass {
		return r.ofError(e, name)
	}
	if name == "length" && !r.inExport() && r.is(e, schema.KindString|schema.KindList|schema.KindNull) {
		if s, ok := constant[string](e); ok {
			return number(lengthOf(s))
		}
		return apply(nil, "len", e)
	}
	if r.fact(e).page != nil && r.is(e, schema.KindLocator) || isLiteral(e) {
		return cannot("import cannot follow the property `%s`", name)
	}
	path := field(e, name)
	if !syntax.IsWord(name) {
		path = &ir.Index{X: e, Key: text(name)}
	}
	if r.fact(e).class == boxClass && slices.Contains([]string{"x", "y", "width", "height"}, name) {
		return r.note(path, fact{kind: schema.KindNumber})
	}
	return r.descend(path, e, func(sample value) (value, bool) {
		if o, ok := sample.(*object); ok {
			v, _ := o.get(name)
			return v, true
		}
		return nil, false
	})
}

// descend gives a path the facts that follow from those of its start. What no sample has is undefined.
func (r *evaluator) descend(path, from ir.Expr, pick func(sample value) (value, bool)) value {
	var picked []value
	for _, sample := range r.fact(from).samples {
		part, ok := pick(sample)
		if !ok {
			return path
		}
		picked = append(picked, part)
	}
	switch {
	case len(picked) == 0:
		return path
	case every(picked, isUndefined):
		return undefined{}
	case slices.ContainsFunc(picked, isUndefined):
		return r.note(path, fact{kind: schema.KindAny})
	}
	return r.note(path, r.oneOf(picked))
}

func (r *evaluator) index(v, key value) value {
	r.usable(v)
	at, numbered := constant[float64](key)
	switch list := v.(type) {
	case *array:
		if at, ok := constant[float64](r.knownValue(key)); ok && (numbered || !r.isData(v)) {
			return itemAt(list, at)
		}
	case *matches:
		if list.handles != nil {
			return r.pages.handleOf(list, r.data(r.index(list.handles, key)))
		}
		return r.itemOfMatches(list, r.data(key))
	case *object:
		if isLiteral(r.knownValue(key)) || !r.isData(v) {
			return r.member(v, r.keyText(key))
		}
	case ir.Expr:
		if name, ok := constant[string](key); ok {
			return r.dataMember(list, name)
		}
		if groups := r.library.group1(list, key); groups != nil {
			return groups
		}
	default:
		return r.member(v, r.keyText(key))
	}
	whole := r.data(v)
	if numbered && at < 0 && !r.inExport() {
		key = text(spell(at)) // To seq, the number would count from the end.
	}
	return r.descend(&ir.Index{X: whole, Key: r.data(key)}, whole, func(sample value) (value, bool) {
		list, ok := sample.(*array)
		if !ok || !numbered {
			return nil, false
		}
		return itemAt(list, at), true
	})
}

// foundClass is the class of a locator that the spec gets only if there is such an element.
const foundClass = "found"

// itemOfMatches gives a locator from the list of all(), which past its end is undefined.
func (r *evaluator) itemOfMatches(all *matches, place ir.Expr) ir.Expr {
	item := r.locators.link(all.locator, "nth", place)
	f := r.fact(item)
	f.class, f.absent = foundClass, undefined{}
	if n, known := constant[float64](place); known && n < 0 {
		f.found = literal(false)
	} else if all.count != nil && known {
		f.found = r.note(binary(all.count, ">", place), fact{frame: r.fact(all.count).frame})
	}
	return item
}

func itemAt(list *array, at float64) value {
	if at >= 0 && at < float64(len(list.items)) && at == math.Trunc(at) {
		return list.items[int(at)]
	}
	return undefined{}
}

func (r *evaluator) assignment(e *ast.AssignExpression) value {
	if e.Operator == token.ASSIGN {
		v := r.part(e.Right)
		if _, toName := e.Left.(*ast.Identifier); toName && r.frame != nil {
			r.usable(v)
		}
		r.store(e.Left, v)
		return r.stored(e.Left, v)
	}
	v := r.binary(&ast.BinaryExpression{Operator: e.Operator, Left: e.Left, Right: e.Right})
	r.store(e.Left, v)
	return r.stored(e.Left, v)
}

// stored is the value of an assignment. What it worked out is not to be worked out again, and a promise is in good hands.
func (r *evaluator) stored(target ast.Expression, v value) value {
	switch e := v.(type) {
	case *ir.JS, *pending, unknown, *array, *object:
	case ir.Expr:
		if !r.mayThrow(e) {
			return v
		}
	default:
		return v
	}
	var now value = undefined{}
	switch target.(type) {
	case *ast.Identifier, *ast.DotExpression:
		if _, waits := v.(*pending); !waits {
			r.try(func() { now = r.eval(target) })
		}
	}
	return now
}

func (r *evaluator) store(target ast.Expression, v value) {
	switch target := target.(type) {
	case *ast.DotExpression:
		r.setMember(r.eval(target.Left), target.Identifier.Name.String(), v)
	case *ast.PrivateDotExpression:
		r.setMember(r.eval(target.Left), target.Identifier.Name.String(), v)
	case *ast.BracketExpression:
		r.setMember(r.eval(target.Left), r.key(target.Member), v)
	default:
		r.bind(target, v, func(id *ast.Identifier, v value) {
			b := r.scope.lookup(id.Name.String())
			if b == nil {
				b = r.introduce(id, undefined{})
			}
			r.assign(b, v)
		})
	}
}

func (r *evaluator) setMember(owner value, name string, v value) {
	r.usable(owner)
	if c, ok := owner.(*class); ok {
		owner = c.statics
	}
	if shared, ok := owner.(host); ok && shared.path == supportPath+"vars" {
		r.set(name, v)
		return
	}
	if p, ok := owner.(*page); ok {
		owner = r.pages.addedTo(p)
	}
	if r.changeField(owner, name, v) {
		return
	}
	o, ok := owner.(*object)
	if !ok || r.branches > o.branches {
		cannot("seq cannot change the `%s` of a value", name)
	}
	if f, ok := v.(*function); ok && f.name == "" {
		f.name = name
	}
	v = r.definitions.namedField(o, name, r.keepForLater(v, name))
	if r.frame != nil {
		r.frame.escapes = append(r.frame.escapes, v)
	}
	changed := *o
	changed.put(name, v)
	change(r, o, changed)
	if isLiteral(v) && !isNull(v) && r.call != nil && r.call.constructs && o.class.changes(name) {
		r.asFieldVariable(o, name)
	}
}

// at follows a path of fields through settings, and gives undefined where it ends early.
func (r *evaluator) at(v value, path ...string) value {
	for _, name := range path {
		if r.try(func() { v = r.member(v, name) }) != "" {
			return undefined{}
		}
	}
	return v
}
