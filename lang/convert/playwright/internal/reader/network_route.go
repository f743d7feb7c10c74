package reader

import (
	"cmp"
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// route is the request that a handler of page.route is read for.
type route struct {
	url, method ir.Expr
	// scope is the one around the handler, whose variables the handler must leave alone.
	scope *scope
	// continues is set if it may send the request to the server, past any earlier handler.
	continues bool
	// gate is set if it waits for one.
	gate *gate
	// answering is set if the handler is read as a helper.
	answering *answering
}

// mock reads page.route.
func (r *networkReader) mock(p *page, args []value) {
	only(r.options(arg(args, 2)), "times")
	times := r.option(r.options(arg(args, 2)), "times")
	f := r.asFunction(arg(args, 1))
	handler, notes := withoutBookkeeping(f)
	if notes != nil && times == nil {
		r.events.addListener(&listener{page: p, event: "request", function: notes, pattern: r.hold(args[0], "address")}, false)
	} else {
		handler = f
	}
	if !r.attempt(func() { r.fixedMocks(p, []value{args[0], handler}, times) }) {
		r.mockWithHelper(p, r.urlPattern(args[0]), handler, times)
	}
}

// mockFromHAR reads page.routeFromHAR, as it replays a file and aborts what that lacks.
func (r *networkReader) mockFromHAR(p *page, file value, options *object) {
	only(options, "url", "notFound", "update")
	update, notFound := r.option(options, "update"), r.option(options, "notFound")
	switch {
	case update != nil && !literalIs(update, false):
		cannot("seq records no HAR file")
	case notFound != nil && !literalIs(notFound, "abort"):
		cannot("a mock of seq fails the requests that its HAR file lacks")
	}
	url := text("**")
	if pattern, _ := options.get("url"); !isUndefined(pattern) {
		url = r.urlPattern(pattern)
	}
	r.noteMocked(url)
	r.emitOn(p, r.step("mock", "url", url, "har", r.library.inputFile(file)))
}

// fixedMocks reads a handler that asks nothing of the request but its method.
func (r *networkReader) fixedMocks(p *page, args []value, times ir.Expr) {
	outer := r.route
	method := r.note(&ir.Var{Name: "method"}, fact{kind: schema.KindString})
	r.route = &route{scope: r.scope, url: r.urlPattern(arg(args, 0)), method: method}
	steps := r.block(func() {
		r.callback(arg(args, 1), host{path: "route", of: r.route}, host{path: "route.request()", of: r.route})
	})
	mocks, pattern := r.mocksOf(steps, nil), ir.PrintExpr(r.route.url)
	if r.route.gate != nil {
		mocks = r.holdBack(p, mocks)
	}
	if times != nil {
		if len(mocks) != 1 || isLet(mocks[0]) {
			cannot("several mocks cannot share a count")
		}
		setArg(mocks[0].(*ir.Call), "times", times)
	}
	if r.route.continues && slices.Contains(r.test.mocked, pattern) {
		r.unmock(p, r.route.url)
	}
	if !every(mocks, isLet) {
		r.noteMocked(r.route.url)
	}
	r.emitOn(p, mocks...)
	r.route = outer
}

func (r *networkReader) noteMocked(url ir.Expr) {
	change(r, &r.test.mocked, append(slices.Clip(r.test.mocked), ir.PrintExpr(url)))
}

// unmock takes the mocks of an address away. To Playwright it is no mistake if there are none.
func (r *networkReader) unmock(p *page, url ir.Expr) {
	var step ir.Step = r.step("unmock", "url", url)
	others := slices.DeleteFunc(slices.Clone(r.test.mocked), func(pattern string) bool { return pattern == ir.PrintExpr(url) })
	if len(others) == len(r.test.mocked) && !r.inExport() {
		step = &ir.Try{Body: []ir.Step{step}, Catch: []ir.Step{}}
	}
	change(r, &r.test.mocked, others)
	r.emitOn(p, step)
}

func (r *networkReader) mocksOf(steps []ir.Step, method ir.Expr) (flat []ir.Step) {
	for _, step := range steps {
		switch s := step.(type) {
		case *ir.If:
			test, _ := s.Condition.(*ir.Binary)
			if test == nil || test.Left != r.route.method || method != nil || test.Op.Text != "==" && test.Op.Text != "!=" {
				cannot("a mock of seq chooses by address and method only")
			}
			yes, no := s.Then, s.Else
			if test.Op.Text == "!=" {
				yes, no = no, yes
			}
			own, others := r.mocksOf(yes, test.Right), r.mocksOf(no, nil)
			if len(own) == 0 && len(others) > 0 {
				cannot("a mock of seq cannot let one method through")
			}
			flat = slices.Concat(flat, others, own) // The latest mock wins.
			continue
		case *ir.Call:
			if s.Name.Text == "mock" && method != nil {
				setArg(s, "method", method)
			} else if s.Name.Text != "mock" && r.misses[s] == nil {
				cannot("a mock of seq takes no steps when it answers")
			}
		case *ir.Let:
		default:
			cannot("a mock of seq takes no steps when it answers")
		}
		flat = append(flat, step)
	}
	return flat
}

func (r *networkReader) routeCall(rt *route, name string, args []value) value {
	switch {
	case name == "request":
		return host{path: "route.request()", of: rt}
	case rt.answering != nil:
		return r.answeringCall(rt.answering, name, args)
	}
	switch name {
	case "request().method":
		return rt.method
	case "continue", "fallback":
		rt.continues = rt.continues || name == "continue"
		only(r.options(arg(args, 0)))
	case "abort":
		r.emit(r.step("mock", "url", rt.url, "abort", literal(true)))
	case "fulfill":
		answer := r.newObject()
		answer.put("url", rt.url)
		r.spread(answer, r.answerOf(r.options(arg(args, 0))))
		r.emit(r.pages.stepFrom("mock", answer))
	default:
		cannot("a mock of seq gives a fixed answer, and has nothing like route.%s", name)
	}
	return undefined{}
}

// answerOf gives the options of route.fulfill as a mock takes them.
func (r *networkReader) answerOf(options *object) *object {
	if file, given := options.get("path"); given {
		inline := *options
		inline.put("json", r.library.jsonFile(file))
		inline.put("path", undefined{})
		options = &inline
	}
	only(options, "status", "json", "body", "headers", "contentType")
	answer := r.newObject()
	for i, key := range options.keys {
		if key != "contentType" {
			answer.put(key, options.values[i])
		}
	}
	kind := r.option(options, "contentType")
	if data, _ := options.get("json"); isNull(data) { // To a mock, that is no JSON at all.
		answer.put("json", undefined{})
		answer.put("body", text("null"))
		kind = cmp.Or(kind, text("application/json"))
	}
	if spelled, ok := isCall(r.option(options, "body"), "string"); ok && literalIs(kind, "application/json") {
		answer.put("body", undefined{})
		answer.put("json", spelled.Args[0].Value)
	} else if kind != nil {
		given, _ := options.get("headers")
		headers := *r.options(given)
		headers.put("content-type", kind)
		answer.put("headers", &headers)
	}
	return answer
}
