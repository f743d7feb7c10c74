package reader

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// activation is one call that is being read.
type activation struct {
	outer    *activation
	function *function
	branches int
	// result is what it returns. Where only a run decides that, it is a variable that each `return` sets.
	result     value
	captured   bool
	constructs bool
	// mayGiveNothing is set once a `return` has given undefined.
	mayGiveNothing bool
	// returned says whether it has returned from inside the latest loop.
	returned ir.Expr
}

// deepestCalls bounds how deep calls may nest.
const deepestCalls = 60

func (r *evaluator) function(node ast.Expression) *function {
	f := &function{node: node, scope: r.scope}
	switch node := node.(type) {
	case *ast.FunctionLiteral:
		f.params, f.body, f.async = node.ParameterList, node.Body.List, node.Async
		if node.Name != nil {
			f.name = r.scope.module.script.Name(node.Name)
		}
		if node.Generator {
			f.body = []ast.Statement{&ast.BadStatement{From: node.Function}}
		}
	case *ast.ArrowFunctionLiteral:
		f.params, f.arrow, f.async = node.ParameterList, true, node.Async
		if block, ok := node.Body.(*ast.BlockStatement); ok {
			f.body = block.List
		} else {
			f.body = r.scope.module.returning(node.Body.(*ast.ExpressionBody).Expression)
		}
	}
	if value := script.NamedResult(f.body); value != nil && !r.inExport() && !script.Awaits(value) {
		f.body = r.scope.module.returning(value)
	}
	return f
}

func (r *evaluator) callExpression(e *ast.CallExpression) value {
	if results := r.promiseAll(e); results != nil {
		return results
	}
	var receiver ast.Expression
	var name string
	switch callee := e.Callee.(type) {
	case *ast.SuperExpression:
		in := r.scope.enclosing()
		this, ok := in.this.(*object)
		if !ok {
			cannot("import cannot tell what `super` makes here")
		}
		r.initialiseBase(r.homeClass(), this, r.list(e.ArgumentList))
		return undefined{}
	case *ast.DotExpression:
		receiver, name = callee.Left, callee.Identifier.Name.String()
	case *ast.PrivateDotExpression:
		receiver, name = callee.Left, callee.Identifier.Name.String()
	case *ast.BracketExpression:
		receiver, name = callee.Left, r.key(callee.Member)
	default:
		called, args := r.eval(e.Callee), r.list(e.ArgumentList)
		if h, _ := called.(host); h.path == "expect" && len(args) > 0 {
			args[0] = r.unawaited(e.ArgumentList[0], args[0])
		}
		return r.invokeAt(e, called, undefined{}, args)
	}
	if _, super := receiver.(*ast.SuperExpression); super {
		in := r.scope.enclosing()
		parent, ok := r.homeClass().parent.(*class)
		if !ok {
			cannot("`%s` comes from a class that import cannot read", name)
		}
		return r.invoke(r.property(in.this, &object{class: parent}, name), in.this, r.list(e.ArgumentList))
	}
	if name == "catch" {
		return r.caught(receiver, e.ArgumentList)
	}
	this := r.eval(receiver)
	if name != "then" && name != "finally" {
		this = r.unawaited(receiver, this)
	}
	if h, ok := this.(host); ok && h.path == "console" && !r.inExport() {
		return r.consoleCall(e.ArgumentList)
	}
	if h, ok := this.(host); ok && h.path == "Math" && len(e.ArgumentList) > 0 && isSpread(e.ArgumentList[len(e.ArgumentList)-1]) {
		return r.compute(schema.KindNumber, "Math."+name+"(...", inList{r.array(&ast.ArrayLiteral{Value: e.ArgumentList})}, ")")
	}
	var args []value
	subject := []value{this}
	r.inOrderAfter(subject, func() { args = r.list(e.ArgumentList) })
	switch subject[0].(type) {
	case *object, *class:
		if name != "then" {
			return r.invokeAt(e, r.member(subject[0], name), subject[0], args)
		}
	}
	return r.method(subject[0], name, args)
}

// invokeAt is invoke that notes whether the call gives a promise.
func (r *evaluator) invokeAt(call *ast.CallExpression, callee, this value, args []value) value {
	result := r.invoke(callee, this, args)
	f, isOwn := callee.(*function)
	r.promising[call] = isOwn && (f.async || r.promising[f.node])
	return result
}

// homeClass gives the class whose method is being read.
func (r *evaluator) homeClass() *class {
	in := r.scope.enclosing()
	if in.function == nil || in.function.home == nil {
		cannot("import follows `super` only in the methods of a class")
	}
	return in.function.home
}

// caught reads `promise.catch(handler)`.
func (r *evaluator) caught(promise ast.Expression, args []ast.Expression) value {
	handler, _ := arg(r.list(args), 0).(*function)
	var results []value
	var slots []*ir.Name
	giving := func(read func() value) func() {
		return func() {
			v := r.await(read())
			if !isUndefined(v) && !r.isData(v) {
				v = undefined{}
			}
			let := &ir.Let{Value: r.data(r.hold(v, "result"))}
			results, slots = append(results, v), append(slots, &let.Name)
			r.emit(let)
		}
	}
	if handler == nil || script.Rethrows(handler.body) {
		return r.eval(promise)
	}
	r.flow.tryCatch(giving(func() value { return r.eval(promise) }), func(failure value) {
		giving(func() value { return r.callback(handler, failure) })()
	})
	return r.capture("outcome", r.oneOf(results), slots...)
}

// consoleCall reads console.log and its kin. What cannot be read of a message is left out, as no verdict rests on it.
func (r *evaluator) consoleCall(args []ast.Expression) value {
	var pieces []value
	for i, each := range args {
		if i > 0 {
			pieces = append(pieces, text(" "))
		}
		var piece value = text("…")
		if script.Awaits(each) {
			piece = r.data(r.eval(each))
		} else {
			r.try(func() { piece = r.data(r.eval(each)) })
		}
		if r.kind(piece)&compoundKinds != 0 && r.fact(piece).class != caughtClass {
			piece = apply(nil, "string", r.data(piece))
		}
		pieces = append(pieces, piece)
	}
	if r.frame != nil && r.route == nil {
		r.emit(r.step("log", "value", r.join(pieces...)))
	}
	return undefined{}
}

// method calls a method of any value.
func (r *evaluator) method(this value, name string, args []value) value {
	r.usable(this)
	if name == "then" {
		return r.invoke(arg(args, 0), undefined{}, []value{r.await(this)})
	}
	switch v := this.(type) {
	case *object, *class:
		return r.invoke(r.member(v, name), v, args)
	case *function:
		return r.functionMethod(v, name, args)
	case host:
		if v.path == pageMethodPath {
			return r.pages.borrowedMethod(v, name, args)
		}
		return r.invoke(r.library.hostMember(v, name), v, args)
	case *page:
		if own, added := r.pages.addedMember(v, name); added {
			return r.invoke(own, v, args)
		}
		return r.pages.pageMethod(v, name, args)
	case *browserContext:
		return r.pages.contextMethod(v, name, args)
	case *expectation:
		return r.expects.matcher(*v, name, args)
	case *array:
		return r.library.arrayMethod(v, name, args)
	case *dictionary:
		return r.library.dictionaryMethod(v, name, args)
	case *matches:
		return r.library.listMethod(v, name, args)
	case ir.Expr:
		return r.library.dataMethod(v, name, args)
	}
	return cannot("import cannot follow the call of `%s`", name)
}

func (r *evaluator) functionMethod(f *function, name string, args []value) value {
	switch {
	case name == "call":
		return r.invoke(f, arg(args, 0), afterFirst(args))
	case name == "bind" && len(args) == 1:
		bound := *f
		bound.this = args[0]
		return &bound
	}
	return cannot("import cannot follow `%s` of a function", name)
}

// invoke calls a function. One with a name that takes steps becomes a helper; any other is read in place.
func (r *evaluator) invoke(callee, this value, args []value) value {
	r.usable(callee)
	switch f := callee.(type) {
	case host:
		return r.library.callHost(f, args)
	case *function:
		switch {
		case f.scope.module.exported && f.scope.parent == nil && f.arrow:
			return r.exports.useDefinition(f, args)
		case f.scope.module.exported && f.scope.parent == nil && r.frame != nil:
			return r.exports.runExported(f, args)
		}
		return r.library.inOwnModule(f, args, func() value {
			if built := r.definitions.builtText(f, this, args); built != nil {
				return built
			}
			switch {
			case r.frame == nil || f.name == "" || r.route != nil || r.probing != nil || r.live:
			case r.test.awaitsChooser: // Its click is to become an upload.
			case isHandedFunction(f, args): // No helper can be handed steps.
			case script.IsOneReturn(f.body) && !r.helpers.worthHelper[f.node]:
				return r.helpers.oneReturn(f, this, args)
			default:
				return r.helpers.runHelper(f, this, args)
			}
			return r.definitions.namedResult(f, this, args)
		})
	case ir.Expr:
		if code := r.library.objectInNode(f); code != nil {
			return r.library.nodeCall(code, args)
		}
	}
	return cannot("import found no function to call here")
}

// callback reads a function that is handed to one of Playwright's, or to a list's method.
func (r *evaluator) callback(v value, args ...value) value {
	if f, ok := v.(*function); ok {
		return r.await(r.inline(f, undefined{}, args))
	}
	return r.invoke(v, undefined{}, args)
}

func (r *evaluator) inline(f *function, this value, args []value) value {
	return r.enter(f, this, false, func() { r.bindParams(f, args, r.pass) })
}

// pass binds a parameter of a function that is read in place.
func (r *evaluator) pass(id *ast.Identifier, v value) {
	b := r.introduce(id, undefined{})
	if r.frame != nil && !r.inExport() && r.isReassigned(id) && r.isData(v) {
		r.assign(b, v)
		return
	}
	if r.call != nil && !script.IsOneReturn(r.call.function.body) && !r.live {
		// The function may set a variable that the argument reads, or one to which it assigns the argument.
		v = r.keepForLater(v, r.variableName(id))
		if kept, ok := v.(*ir.Var); ok {
			r.nameCapture(kept)
		}
	}
	b.value = r.hold(v, r.variableName(id))
	if r.call != nil && r.call.constructs {
		b.value = r.definitions.asArgument(b.value, r.variableName(id))
	}
}

func (r *evaluator) bindParams(f *function, args []value, set func(*ast.Identifier, value)) {
	if !f.arrow {
		r.introduce(&ast.Identifier{Name: "arguments"}, r.newArray(args...))
	}
	for i, param := range f.params.List {
		if id, simple := param.Target.(*ast.Identifier); simple && r.call.constructs && isUndefined(arg(args, i)) {
			// A locator or a text that stands as a default is the object's own, and no argument.
			v := r.definitions.namedField(r.scope.this, r.scope.module.script.Name(id), r.orDefault(undefined{}, param.Initializer))
			if r.fact(v).named != nil || isLiteral(v) && !r.isReassigned(id) {
				r.introduce(id, v)
			} else {
				set(id, v)
			}
			continue
		}
		r.bind(param.Target, r.orDefault(arg(args, i), param.Initializer), set)
	}
	if f.params.Rest != nil {
		r.bind(f.params.Rest, r.newArray(args[min(len(args), len(f.params.List)):]...), set)
	}
}

// enter reads a function's body after bind has bound its parameters, and gives what it returns.
func (r *evaluator) enter(f *function, this value, constructs bool, bind func()) value {
	r.countWork()
	depth, again := 0, 0
	for call := r.call; call != nil; call = call.outer {
		depth++
		if call.function.node == f.node {
			again++
		}
	}
	if again > 1 || depth > deepestCalls {
		cannot("import does not follow a function that calls itself")
	}
	outer, call := r.scope, &activation{outer: r.call, function: f, branches: r.branches, result: undefined{}, constructs: constructs}
	loop := r.loop
	r.scope, r.call, r.loop = f.scope.child(), call, nil
	if !f.arrow {
		r.scope.function, r.scope.this = f, cmp.Or(f.this, this)
	}
	bind()
	first := len(r.steps)
	if end := r.flow.statements(f.body, returns); end == falls || call.mayGiveNothing {
		r.mayGiveNothing(call, first)
	}
	if isUndefined(call.result) && script.ReturnsValue(f.body) {
		for step := range ir.AllSteps(r.steps[min(first, len(r.steps)):]) {
			if missed := r.misses[step]; missed != nil {
				call.result = unknown{missed.why}
			}
		}
	}
	r.scope, r.call, r.loop = outer, call.outer, loop
	return call.result
}

// isHandedFunction reports whether an argument is one, or holds one where the parameter takes it apart.
func isHandedFunction(f *function, args []value) bool {
	for i, param := range f.params.List {
		_, apart := param.Target.(*ast.ObjectPattern)
		if fields, ok := arg(args, i).(*object); ok && apart && fields.class == nil && slices.ContainsFunc(fields.values, isFunction) {
			return true
		}
	}
	return slices.ContainsFunc(args, isFunction)
}

func isFunction(v value) bool {
	_, ok := v.(*function)
	return ok
}
