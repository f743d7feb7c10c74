package reader

import (
	"path"

	"seq/lang/convert/playwright/internal/output"
	"seq/lang/ir"
	"seq/lang/schema"
)

// A handler of page.route that does more than give a fixed answer becomes a helper, which the mock asks.

// answering is such a helper, as it is being written.
type answering struct {
	request, response ir.Expr
	// answers holds the steps that set the helper's result.
	answers []*ir.Let
	// asksServer is set if some path sends the request on, and standsIn if some path does not.
	asksServer, standsIn bool
	// fetched is set once the handler has the server's answer.
	fetched bool
}

func (r *networkReader) mockWithHelper(p *page, url ir.Expr, f *function, times ir.Expr) {
	outer, inner := r.route, r.helpers.open(f)
	inner.owner = f.scope.module // A helper with a result keeps its variables to itself.
	param := func(name string) ir.Expr {
		inner.sequence.Params = append(inner.sequence.Params, &ir.Param{Name: ir.Name{Text: name}, Type: ir.Name{Text: "any"}})
		inner.used = append(inner.used, name)
		return r.note(&ir.Var{Name: name}, fact{kind: schema.KindObject, frame: inner, param: true})
	}
	a := &answering{request: param("request"), response: param("response")}
	r.fact(a.response).class = "response"
	r.route = &route{scope: r.scope, url: url, answering: a}
	steps := r.block(func() { r.callback(f, host{path: "route", of: r.route}, host{path: "route.request()", of: r.route}) })
	r.route = outer
	r.refuseMisses(steps)
	if a.asksServer && a.standsIn {
		cannot("a mock of seq asks the server for every request, or for none")
	}
	h := r.helpers.close(inner, r.returningAnswer(steps, a.answers), output.Name(path.Base(r.titleText(url))+" route"), f)
	if h == nil {
		cannot("the handler cannot stand apart from its test")
	}
	step := r.step("mock", "url", url, "with", text(h.sequence.Name.Text), "times", times)
	if a.asksServer {
		setArg(step, "passThrough", literal(true))
	}
	r.noteMocked(url)
	r.emitOn(p, step)
}

// returningAnswer ends the steps with a `return` of what they have set.
func (r *networkReader) returningAnswer(steps []ir.Step, answers []*ir.Let) []ir.Step {
	if last := len(steps) - 1; len(answers) == 1 && steps[last] == answers[0] {
		return append(steps[:last], &ir.Return{StepInfo: answers[0].StepInfo, Value: answers[0].Value})
	}
	blank := &ir.Let{Value: &ir.Object{}}
	slots := []*ir.Name{&blank.Name}
	for _, answer := range answers {
		slots = append(slots, &answer.Name)
	}
	return append(append([]ir.Step{blank}, steps...), &ir.Return{Value: r.capture("answer", fact{kind: schema.KindObject}, slots...)})
}

var requestFields = map[string]string{
	"request().method": "method", "request().url": "url", "request().headers": "headers", "request().allHeaders": "headers",
	"request().postDataJSON": "body", "request().postData": "text",
}

func (r *networkReader) answeringCall(a *answering, name string, args []value) value {
	if ours := requestFields[name]; ours != "" {
		kind := map[string]schema.Kind{"method": schema.KindString, "url": schema.KindString}[ours]
		return r.note(field(a.request, ours), fact{kind: kind})
	}
	answer := r.newObject()
	switch name {
	case "fetch":
		only(r.options(arg(args, 0)))
		a.asksServer, a.fetched = true, true
		return a.response
	case "continue", "fallback":
		r.sendOn(a, r.options(arg(args, 0)), answer)
	case "abort":
		a.standsIn = a.standsIn || !a.fetched
		answer.put("abort", literal(true))
	case "fulfill":
		options := *r.options(arg(args, 0))
		if from, _ := options.get("response"); !isUndefined(from) && r.origin(from) != a.response {
			cannot("a mock of seq changes the answer to its own request only")
		}
		options.put("response", undefined{})
		a.standsIn, answer = a.standsIn || !a.fetched, r.answerOf(&options)
	default:
		cannot("a mock of seq has nothing like route.%s", name)
	}
	let := &ir.Let{Value: r.data(answer)}
	dropUndefined(let.Value)
	a.answers = append(a.answers, let)
	r.emit(let)
	return undefined{}
}

// sendOn reads route.continue. For another address, the helper asks that itself.
func (r *networkReader) sendOn(a *answering, options, answer *object) {
	only(options, "url")
	url := r.option(options, "url")
	if url == nil {
		a.asksServer = true
		return
	}
	a.standsIn = true
	reply := r.asResponse(r.pages.perform(nil, r.step("request", "url", url, "method", field(a.request, "method"))))
	headers := r.newObject()
	headers.put("content-type", field(field(reply, "headers"), "content-type"))
	answer.put("status", field(reply, "status"))
	answer.put("headers", headers)
	answer.put("body", field(reply, "text"))
}
