package reader

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/token"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// networkReader reads requests, waits for responses, and routes.
type networkReader struct{ *evaluator }

// api is a context for requests: a page's, with its cookies, or one of its own.
type api struct {
	page    *page
	base    value
	headers *object
	// jar names the cookies of one that is no page's. It is "" for Node's fetch, which keeps none.
	jar string
}

var httpMethods = []string{"get", "post", "put", "patch", "delete", "head", "fetch"}

func (r *networkReader) newAPI(options *object) value {
	only(options, "baseURL", "extraHTTPHeaders", "ignoreHTTPSErrors", "timeout")
	base, _ := options.get("baseURL")
	if r.fact(base).class == "baseURL" {
		base = undefined{}
	}
	if r.loop != nil {
		cannot("the rounds of this loop would share the cookies of their contexts")
	}
	change(r, &r.test.jars, r.test.jars+1)
	context := &api{base: base, jar: "api-" + strconv.Itoa(r.test.jars)}
	isSaved := r.call != nil && script.CallsMethod(r.call.function.node, []string{"storageState"})
	if isSaved && r.frame != nil && r.branches == 0 && !r.test.ownTaken {
		context.page = r.test.own
		change(r, &r.test.ownTaken, true)
	}
	if headers, given := options.get("extraHTTPHeaders"); given {
		context.headers = r.options(headers)
	}
	return host{path: "api", of: context}
}

func (r *networkReader) apiCall(context *api, name string, args []value) value {
	if name == "dispose" {
		return undefined{}
	}
	if name == "storageState" && context.page != nil {
		return r.fixtures.saveState(context.page, r.options(arg(args, 0)))
	} else if name == "storageState" {
		cannot("seq lists the cookies of a context for requests only in a test that has no page")
	}
	if !slices.Contains(httpMethods, name) || r.frame == nil {
		return cannot("seq has nothing like request.%s", name)
	}
	options := r.options(arg(args, 1))
	only(options, "method", "headers", "data", "form", "params", "timeout", "failOnStatusCode", "ignoreHTTPSErrors", "maxRetries")
	step := r.step("request", "url", r.requestURL(context, arg(args, 0), options))
	if method := r.option(options, "method"); method != nil {
		setArg(step, "method", r.data(r.library.stringMethod(method, "toUpperCase", nil)))
	} else if name != "get" && name != "fetch" {
		setArg(step, "method", text(strings.ToUpper(name)))
	}
	r.requestBody(step, context, options)
	if context.page != nil {
		setArg(step, "cookies", text("browser"))
	} else if context.jar != "" {
		setArg(step, "cookies", text(context.jar))
	}
	addOption(step, "timeout", r.timeout(options))
	response := r.asResponse(r.pages.perform(context.page, step))
	if literalIs(r.option(options, "failOnStatusCode"), true) {
		r.emit(&ir.Expect{Condition: binary(field(response, "status"), "<", number(400))})
	}
	return response
}

// fetch reads Node's own.
func (r *networkReader) fetch(address value, options *object) value {
	only(options, "method", "headers", "body")
	same := *options
	if body, given := options.get("body"); given {
		same.put("data", body)
		same.put("body", undefined{})
	}
	return r.apiCall(&api{headers: r.newObject()}, "fetch", []value{address, &same})
}

func (r *networkReader) asResponse(result value) ir.Expr {
	r.fact(result).class, r.fact(result).hint = "response", "reply"
	return result.(ir.Expr)
}

func (r *networkReader) requestURL(context *api, address value, options *object) ir.Expr {
	pieces := []value{r.pages.address(address)}
	if context.base != nil && !isUndefined(context.base) && !httpAddress.MatchString(r.knownPart(address)) {
		base := context.base
		if known, ok := constant[string](base); ok && strings.HasPrefix(r.knownPart(address), "/") {
			base = text(httpAddress.FindString(known))
		}
		pieces = []value{base, address}
	}
	if params, _ := options.get("params"); !isUndefined(params) {
		sign := "?"
		if strings.Contains(r.knownPart(address), "?") {
			sign = "&"
		}
		pieces = append(pieces, text(sign), r.query(params))
	}
	if len(pieces) == 1 {
		return r.data(pieces[0])
	}
	return r.join(pieces...)
}

// query spells fields as a query or a form.
func (r *networkReader) query(v value) ir.Expr {
	fields := r.options(v)
	if slices.ContainsFunc(fields.values, func(v value) bool { return !isLiteral(v) && r.mayBeNullish(v) }) {
		return r.compute(schema.KindString, "String(new URLSearchParams(Object.entries(", fields, ").filter(([, it]) => it !== undefined)))")
	}
	var pieces []value
	for i, key := range fields.keys {
		if i > 0 {
			pieces = append(pieces, text("&"))
		}
		pieces = append(pieces, text(url.QueryEscape(key)+"="))
		switch known, ok := fields.values[i].(*ir.Literal); {
		case ok:
			pieces = append(pieces, text(url.QueryEscape(spell(known.Value))))
		case r.is(fields.values[i], schema.KindNumber|schema.KindBoolean):
			pieces = append(pieces, fields.values[i])
		default:
			pieces = append(pieces, r.compute(schema.KindString, "encodeURIComponent(", fields.values[i], ")"))
		}
	}
	return r.join(pieces...)
}

func (r *networkReader) requestBody(step *ir.Call, context *api, options *object) {
	headers := r.newObject()
	given, _ := options.get("headers")
	used, _ := r.test.options.get("extraHTTPHeaders")
	if context.page != nil {
		used = r.pages.headersOf(context.page.context)
	}
	shared := cmp.Or(context.headers, r.options(used))
	if _, opened := r.shape(given).(*object); !opened && !isUndefined(given) && len(shared.keys) == 0 {
		setArg(step, "headers", r.data(given))
		given = undefined{}
	}
	for _, fields := range []*object{shared, r.options(given)} {
		for i, key := range fields.keys {
			headers.put(key, fields.values[i])
		}
	}
	form, _ := options.get("form")
	if !isUndefined(form) {
		headers.put("content-type", text("application/x-www-form-urlencoded"))
	}
	if len(headers.keys) > 0 {
		setArg(step, "headers", r.data(headers))
	}
	switch data := r.option(options, "data"); {
	case !isUndefined(form):
		setArg(step, "body", r.query(form))
	case data != nil && r.is(data, schema.KindString):
		setArg(step, "body", data)
	case data != nil:
		setArg(step, "json", data)
	}
}

// responseFields maps a response's methods to the fields of seq's.
var responseFields = map[string]string{
	"status": "status", "ok": "ok", "statusText": "statusText", "url": "url", "headers": "headers", "allHeaders": "headers",
	"text": "text", "body": "text",
}

func (r *networkReader) responseMethod(response ir.Expr, name string, args []value) value {
	if ours := responseFields[name]; ours != "" {
		return r.note(field(response, ours), fact{kind: r.step("request").Verb.Action.Result.Field(ours).Type.Kind})
	}
	switch name {
	case "json":
		return apply(nil, "parseJson", r.data(r.responseMethod(response, "text", nil)))
	case "headerValue":
		header := r.member(r.responseMethod(response, "headers", nil), strings.ToLower(r.knownText(arg(args, 0), "the header")))
		return r.logical(token.COALESCE, header, func() value { return literal(nil) })
	case "request":
		return host{path: "exchange", of: response}
	case "finished", "dispose":
		return undefined{}
	}
	return cannot("seq has nothing like response.%s", name)
}

// requestMethod reads a method of the request that a response answers.
func (r *networkReader) requestMethod(response ir.Expr, name string) value {
	switch method := r.fact(response).method; {
	case name == "url":
		return r.responseMethod(response, name, nil)
	case name == "response":
		return response
	case name == "method" && method != nil:
		return method
	case details["request."+name] != "":
		// The log has what a response lacks.
		entry := r.note(&ir.Var{Name: "sent"}, fact{frame: r.frame})
		log := r.events.log(&listener{event: "request", page: r.page})
		same := binary(field(entry, "url"), "==", field(response, "url"))
		all := &ir.Comprehension{Value: entry, Item: ir.Name{Text: "sent"}, List: log, Filter: same}
		return r.events.eventCall(&logged{&ir.Index{X: all, Key: number(-1)}}, eventPath+"request."+name)
	}
	return cannot("seq keeps no %s of a request", name)
}

// waitForExchange reads waitForResponse and waitForRequest.
func (r *networkReader) waitForExchange(p *page, request bool, args []value) value {
	pattern, timeout := arg(args, 0), r.pages.waitTimeout(p, r.options(arg(args, 1)))
	// The page may have had such a response already. That matters if the wait is for what a later step causes.
	forget, actions := r.step("forgetResponses"), r.test.actions
	r.unneeded[forget] = true
	r.emitOn(p, forget)
	return r.later(func() value {
		r.unneeded[forget] = actions == 0 || actions == r.test.actions
		step := r.step("response", "timeout", timeout)
		response := r.asResponse(r.capture("", fact{kind: schema.KindObject}, &step.SaveAs))
		r.fact(response).method = &ir.Var{Name: "method"}
		var result value = response
		if request {
			result = r.responseMethod(response, "request", nil)
		}
		if f, ok := pattern.(*function); ok {
			r.takeUntil(p, step, response, func() ir.Expr { return r.truth(r.callback(f, result)) })
		} else {
			setArg(step, "url", r.urlPattern(pattern))
			r.emitOn(p, step)
		}
		r.fact(response).method = step.Args.Get("method")
		return result
	})
}

func conjuncts(condition ir.Expr) []ir.Expr {
	if and, ok := condition.(*ir.Binary); ok && and.Op.Text == "and" {
		return append(conjuncts(and.Left), conjuncts(and.Right)...)
	}
	return []ir.Expr{condition}
}

// takeUntil takes responses until one passes a test. The step itself chooses by address and method.
func (r *networkReader) takeUntil(p *page, step *ir.Call, response ir.Expr, test func() ir.Expr) {
	var rest ir.Expr
	steps := r.branch(func() { rest = r.splitPredicate(step, response, test()) })
	if step.Args.Get("url") == nil {
		setArg(step, "url", text("**"))
	}
	if literalIs(rest, true) && len(steps) == 0 {
		r.emitOn(p, step)
		return
	}
	body := slices.Concat([]ir.Step{step}, steps, []ir.Step{&ir.If{Condition: rest, Then: []ir.Step{&ir.Break{}}}})
	r.emitOn(p, &ir.While{Condition: literal(true), Max: number(endless), Body: body})
}

// splitPredicate gives the step what it can take of a predicate, and returns the rest.
func (r *networkReader) splitPredicate(step *ir.Call, response, predicate ir.Expr) ir.Expr {
	method, rest := r.fact(response).method, []ir.Expr{}
	for _, condition := range conjuncts(predicate) {
		test, _ := condition.(*ir.Binary)
		if test != nil && test.Left == method && test.Op.Text == "==" {
			setArg(step, "method", test.Right)
			continue
		}
		ir.EachVar(condition, func(v *ir.Var) {
			if v == method {
				cannot("seq chooses a response by one method only")
			}
		})
		if test != nil && step.Args.Get("url") == nil && slices.Contains([]string{"==", "matches", "contains"}, test.Op.Text) {
			if path, ok := test.Left.(*ir.Field); ok && path.X == response && path.Name.Text == "url" {
				setArg(step, "url", r.patternFor(test))
				continue
			}
		}
		rest = append(rest, condition)
	}
	return both("and", rest...)
}

// patternFor gives the glob or regex that means a test of an address.
func (r *networkReader) patternFor(test *ir.Binary) ir.Expr {
	switch known, isKnown := constant[string](r.knownValue(test.Right)); {
	case test.Op.Text == "matches" && r.is(test.Right, schema.KindRegex):
		return test.Right
	case test.Op.Text == "==":
		return r.urlPattern(test.Right)
	case test.Op.Text == "contains" && isKnown:
		return &ir.Regex{Pattern: quoteRegex(known)}
	case test.Op.Text == "contains":
		return r.join(text("**"), test.Right, text("**"))
	}
	return cannot("seq cannot choose an address by `%s`", test.Op.Text)
}

// urlPattern gives a glob or a regex.
func (r *networkReader) urlPattern(pattern value) ir.Expr {
	if f, ok := pattern.(*function); ok {
		address := r.note(&ir.Var{Name: "address"}, fact{kind: schema.KindString})
		if test, ok := r.truth(r.callback(f, r.pages.parsedURL(address))).(*ir.Binary); ok && test.Left == address {
			return r.patternFor(test)
		}
		return cannot("seq chooses addresses by a glob or a regex, not by a function")
	}
	start := r.knownPart(pattern)
	if r.inExport() || !strings.HasPrefix(start, "/") || strings.ContainsAny(start, "?") {
		return r.data(pattern)
	}
	if strings.ContainsAny(start, "*{") {
		rest := r.mapText(r.data(r.knownValue(pattern)), func(glob string) string { return strings.TrimPrefix(glob, "/") })
		return r.join(apply(nil, "fullUrl", r.data(r.pages.address(text("/")))), rest)
	}
	return apply(nil, "fullUrl", r.data(r.pages.address(pattern))) // As a path, it would take any query.
}

var savesRequests = regexp.MustCompile(`\brequest\d*\.storageState\(`)

// handsOnStorage reports whether the `request` fixture can keep its cookies in the test's browser, from which a `given` takes them.
func (r *networkReader) handsOnStorage() bool {
	if r.test.declared == nil || r.test.ownTaken || !r.test.spec.script.Mentions(savesRequests) {
		return false
	}
	body, ok := r.test.declared.body.(*function)
	return ok && !slices.ContainsFunc(r.fixtures.fixtureNames(body), func(name string) bool { return name == "page" || name == "context" })
}
