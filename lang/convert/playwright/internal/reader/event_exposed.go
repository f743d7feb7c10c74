package reader

import (
	"regexp"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
)

// A function that a spec exposes to its pages is a listener. The page's side of it writes each call to the console, whose log
// outlives a navigation.

const (
	exposedEvent = "exposed"
	// exposedMark starts such a message. The function's name and its arguments, as JSON, follow.
	exposedMark = "seq:exposed "
	// markOdd and unmarkOdd carry undefined, a Date and the numbers that JSON lacks through it.
	markOdd = `function (key, value) {
    const raw = this[key], isOdd = raw === undefined || raw instanceof Date || typeof raw === "number" && !isFinite(raw);
    return isOdd ? { seqOdd: typeof raw, n: String(+raw) } : value;
  }`
	unmarkOdd = `(_, it) => it?.seqOdd ? { object: new Date(+it.n), number: +it.n }[it.seqOdd] : it`
)

// expose reads exposeFunction and exposeBinding.
func (r *eventReader) expose(p *page, name ir.Expr, handler value, withSource bool) {
	f := r.asFunction(r.asListener(handler))
	if withSource {
		if len(f.params.List) > 0 {
			source, ok := f.params.List[0].Target.(*ast.Identifier)
			if !ok || slices.Contains(script.FreeNames(&ast.BlockStatement{List: f.body}, func() {}), source.Name.String()) {
				cannot("seq cannot tell a function which page has called it")
			}
		}
		rest, params := *f, *f.params
		params.List = params.List[min(1, len(params.List)):]
		rest.params, f = &params, &rest
	}
	l := &listener{page: p, event: exposedEvent, exposed: name, function: f}
	answer := []value{"; return "}
	switch result := r.resultOf(l); {
	case isUndefined(result):
		answer = nil
	case isLiteral(result):
		answer = append(answer, result)
	case withSource || !r.isSelfContained(f):
		cannot("seq cannot hand a page the result of a function that needs the test's variables, or Node")
	default:
		r.defineInPage(p, name, "async (...args) => ", f, "(...args)")
		return
	}
	r.addListener(l, false)
	r.frame.escapes = append(r.frame.escapes, name)
	call := []value{"async (...args) => { console.debug(", r.markOf(l), " + JSON.stringify(args, " + markOdd + "))"}
	r.defineInPage(p, name, slices.Concat(call, answer, []value{"; }"})...)
}

func (r *eventReader) defineInPage(p *page, name ir.Expr, function ...value) {
	code := slices.Concat([]value{"void (window[", name, "] = "}, function, []value{")"})
	r.emitOn(p, r.step("initScript", "script", r.script(code...)), r.step("eval", "expression", r.script(code...)))
}

func (r *eventReader) markOf(l *listener) ir.Expr {
	return r.join(text(exposedMark), l.exposed, text(" "))
}

// resultOf gives what an exposed function returns, without keeping its steps.
func (r *eventReader) resultOf(l *listener) (result value) {
	start := r.mark()
	r.branch(func() { result = r.callback(l.function, r.exposedArguments(l, &ir.Var{Name: "entry"})...) })
	r.undo(start)
	return result
}

// isSelfContained reports whether a page can run a function, which then changes nothing that the test could see.
func (r *eventReader) isSelfContained(f *function) bool {
	return r.attempt(func() { r.closure(f) }) && !slices.ContainsFunc(script.FreeNames(f.node, func() {}), func(name string) bool {
		b := f.scope.lookup(name)
		changes := b != nil && (f.scope.module.assigned[b.id] || f.scope.module.mutated[name])
		return changes || name == "require" || slices.Contains(nodeGlobals, name)
	})
}

func (r *eventReader) exposedArguments(l *listener, entry ir.Expr) (args []value) {
	if l.function.params.Rest != nil {
		cannot("the number of the arguments is not known until the test runs")
	}
	spelled := apply(nil, "slice", field(entry, "text"), r.data(r.member(r.markOf(l), "length")))
	for i := range l.function.params.List {
		args = append(args, r.keep(r.script("JSON.parse(", spelled, ", "+unmarkOdd+")[", number(i), "]"), r.itemName(l.function.params.List[i].Target)))
	}
	return args
}

var exposes = regexp.MustCompile(`\.expose(?:Function|Binding)\(`)

// mayExpose reports whether the console may come to hold the calls of such a function.
func (r *eventReader) mayExpose() bool {
	for _, m := range r.loader.modules {
		if m.exposes {
			return true
		}
	}
	return false
}
