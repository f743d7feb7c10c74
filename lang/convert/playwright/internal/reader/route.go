package reader

import (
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
}

// mock reads page.route. The handler may answer by method; whatever else it asks of the request, no mock can.
func (r *reader) mock(p *page, args []value) {
	only(r.options(arg(args, 2)))
	outer := r.route
	method := r.note(&ir.Var{Name: "method"}, fact{kind: schema.KindString})
	r.route = &route{scope: r.scope, url: r.urlPattern(arg(args, 0)), method: method}
	steps := r.block(func() {
		r.callback(arg(args, 1), host{path: "route", of: r.route}, host{path: "route.request()", of: r.route})
	})
	mocks, pattern := r.mocksOf(steps, nil), ir.PrintExpr(r.route.url)
	if r.route.continues && slices.Contains(r.test.mocked, pattern) {
		r.emitOn(p, r.step("unmock", "url", r.route.url))
	}
	change(r, &r.test.mocked, append(slices.Clip(r.test.mocked), pattern))
	r.emitOn(p, mocks...)
	r.route = outer
}

func (r *reader) mocksOf(steps []ir.Step, method ir.Expr) (flat []ir.Step) {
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

func (r *reader) routeCall(rt *route, name string, args []value) value {
	switch name {
	case "request":
		return host{path: "route.request()", of: rt}
	case "request().method":
		return rt.method
	case "continue", "fallback":
		rt.continues = rt.continues || name == "continue"
		only(r.options(arg(args, 0)))
	case "abort":
		r.emit(r.step("mock", "url", rt.url, "abort", literal(true)))
	case "fulfill":
		r.emit(r.fulfil(rt, r.options(arg(args, 0))))
	default:
		cannot("a mock of seq gives a fixed answer, and has nothing like route.%s", name)
	}
	return undefined{}
}

func (r *reader) fulfil(rt *route, options *object) ir.Step {
	if file, given := options.get("path"); given {
		inline := *options
		inline.put("json", r.jsonFile(file))
		inline.put("path", undefined{})
		options = &inline
	}
	only(options, "status", "json", "body", "headers", "contentType")
	answer := r.newObject()
	answer.put("url", rt.url)
	for i, key := range options.keys {
		if key != "contentType" {
			answer.put(key, options.values[i])
		}
	}
	kind := r.option(options, "contentType")
	if spelled, ok := isCall(r.option(options, "body"), "string"); ok && literalIs(kind, "application/json") {
		answer.put("body", undefined{})
		answer.put("json", spelled.Args[0].Value)
	} else if kind != nil {
		given, _ := options.get("headers")
		headers := *r.options(given)
		headers.put("content-type", kind)
		answer.put("headers", &headers)
	}
	return r.stepFrom("mock", answer)
}
