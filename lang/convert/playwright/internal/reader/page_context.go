package reader

import (
	"regexp"
	"slices"

	"seq/lang/convert/internal/steptable"
	"seq/lang/ir"
	"seq/lang/schema"
)

type browserContext struct {
	// first is its first page, and taken is set once the spec has asked for that.
	first   *page
	taken   bool
	options *object
	// granted lists its permissions, once the spec has changed them.
	granted *array
	// headers are those that its setExtraHTTPHeaders has set, or nil.
	headers  value
	timeouts defaultTimeouts
	clock    clockState
	// loaded is the storage that it started with, if that was given as data.
	loaded value
}

// contextSetters maps the methods of a context to the options that they set.
var contextSetters = map[string]string{
	"setGeolocation": "geolocation", "setExtraHTTPHeaders": "extraHTTPHeaders",
}

func (r *pageReader) contextMethod(context *browserContext, name string, args []value) value {
	p := context.first
	switch name {
	case "newPage":
		return r.openPage(context)
	case "close":
		for _, p := range append(slices.Clip(r.test.pages), context.first) {
			if p != nil && p.context == context {
				r.markClosed(p)
			}
		}
		return undefined{}
	case "setDefaultTimeout", "setDefaultNavigationTimeout":
		r.setDefaultTimeout(&context.timeouts, name, arg(args, 0))
		return undefined{}
	case "browser":
		return host{path: "browser"}
	}
	if p == nil {
		p = r.firstPage(context)
	}
	if name == "setExtraHTTPHeaders" {
		change(r, &context.headers, arg(args, 0))
	}
	if option := contextSetters[name]; option != "" {
		r.contextOption(p, option, arg(args, 0))
		return undefined{}
	}
	switch name {
	case "route", "routeFromHAR", "unroute", "unrouteAll", "waitForEvent", "addInitScript", "exposeFunction", "exposeBinding":
		return r.pageMethod(p, name, args)
	case "pages":
		return &openPages{context}
	case "grantPermissions":
		r.setPermissions(p, slices.Concat(r.permissionsOf(context), r.itemsOf(arg(args, 0))))
		return undefined{}
	case "clearPermissions":
		r.setPermissions(p, nil)
		return undefined{}
	case "storageState":
		return r.fixtures.saveState(p, r.options(arg(args, 0)))
	case "cookies":
		switch url := arg(args, 0); {
		case isUndefined(url):
			return r.cookies(p, r.step("storage.getCookies", "all", literal(true)))
		case r.kind(url) != schema.KindList:
			return r.cookies(p, r.step("storage.getCookies", "url", r.data(url)))
		}
		return cannot("seq lists the cookies of one address, or all")
	case "addCookies":
		for _, each := range r.itemsOf(arg(args, 0)) {
			r.emitOn(p, r.stepFrom("storage.setCookie", r.options(each)))
		}
		return undefined{}
	case "clearCookies":
		only(r.options(arg(args, 0)), "name")
		if cookie := r.option(r.options(arg(args, 0)), "name"); cookie != nil {
			return r.perform(p, r.step("storage.removeCookie", "name", cookie))
		}
		return r.perform(p, r.step("storage.clear", "types", r.data(r.newArray(text("cookies")))))
	}
	return r.action(steptable.OnContext, p, name, args)
}

var readsSameSite = regexp.MustCompile(`\bsameSite\b`)

// cookies writes the step that lists them. To Playwright, one that names no `sameSite` has the browser's default.
func (r *pageReader) cookies(p *page, step *ir.Call) value {
	all := r.perform(p, step)
	if r.inExport() || !r.scope.module.script.Mentions(readsSameSite) {
		return all
	}
	return r.compute(schema.KindList, all, `.map((cookie) => ({ ...cookie, sameSite: cookie.sameSite || "Lax" }))`)
}

// headersOf gives a context's extraHTTPHeaders, or undefined.
func (r *pageReader) headersOf(context *browserContext) value {
	if context.headers != nil {
		return context.headers
	}
	if context.options != nil {
		if own, given := context.options.get("extraHTTPHeaders"); given {
			return own
		}
	}
	used, _ := r.test.options.get("extraHTTPHeaders")
	return used
}

// setPageHeaders lays a page's headers over those of its context.
func (r *pageReader) setPageHeaders(p *page, headers value) {
	if shared := r.headersOf(p.context); !isUndefined(shared) {
		merged := r.newObject()
		r.spread(merged, shared)
		r.spread(merged, headers)
		headers = merged
	}
	r.contextOption(p, "extraHTTPHeaders", headers)
}

// permissionsOf lists what a context has been granted. Playwright adds to that, where `emulate` replaces it.
func (r *pageReader) permissionsOf(context *browserContext) []value {
	if context.granted != nil {
		return context.granted.items
	}
	for _, options := range []*object{context.options, r.test.options} {
		if options != nil && r.option(options, "permissions") != nil {
			return r.itemsOf(r.at(options, "permissions"))
		}
	}
	return r.itemsOf(r.configs.setting("permissions"))
}

func (r *pageReader) setPermissions(p *page, granted []value) {
	change(r, &p.context.granted, r.newArray(granted...))
	r.contextOption(p, "permissions", p.context.granted)
}

func (r *pageReader) contextOption(p *page, name string, v value) {
	options := r.newObject()
	options.put(name, v)
	r.fixtures.contextOptions(p, options)
}

// stepFrom makes a step whose parameters are named as the fields of an object are.
func (r *pageReader) stepFrom(verb string, fields *object) *ir.Call {
	step := r.step(verb)
	only(fields, step.Verb.Action.Params.Names()...)
	for _, key := range fields.keys {
		if e := r.option(fields, key); e != nil {
			setArg(step, key, e)
		}
	}
	return step
}

// openPage reads context.newPage(). A context's first page is a browser; the others are its tabs.
func (r *pageReader) openPage(context *browserContext) *page {
	switch first := context.first; {
	case first == nil:
		p := r.firstPage(context)
		change(r, &context.taken, true)
		return p
	case context == r.test.own.context && !r.test.ownTaken:
		change(r, &r.test.ownTaken, true)
		return first
	case context != r.test.own.context && !context.taken:
		change(r, &context.taken, true)
		return first
	}
	p := r.newPage("tab", context)
	r.emitOn(context.first, r.step("openTab", "reference", p.name))
	return p
}

func (r *pageReader) firstPage(context *browserContext) *page {
	p := r.test.own
	if _, own := context.options.get("storageState"); r.test.ownTaken || own && r.fixtures.inherits() {
		if r.branches > 0 {
			cannot("a sequence declares its browsers before it starts")
		}
		p = r.newPage("user", context)
		p.declared = &ir.Browser{Name: ir.Name{Text: p.name.Value.(string)}}
		revise(r, &r.test.sequence.Browsers, append(slices.Clip(r.test.sequence.Browsers), p.declared))
	}
	change(r, &r.test.ownTaken, true)
	change(r, &context.first, p)
	r.fixtures.contextOptions(p, context.options)
	if _, own := context.options.get("storageState"); !own && p.declared != nil {
		state, _ := r.test.options.get("storageState")
		r.fixtures.loadState(p, state)
	}
	return p
}

func (r *pageReader) browserCall(name string, args []value) value {
	if r.frame == nil {
		return cannot("it acts outside a test")
	}
	switch name {
	case "newContext":
		return &browserContext{options: r.options(arg(args, 0))}
	case "newPage":
		return r.openPage(&browserContext{options: r.options(arg(args, 0))})
	case "launch":
		return host{path: "browser"}
	case "close":
		return undefined{}
	}
	return cannot("seq has nothing like browser.%s", name)
}

// openPages is context.pages(), which import follows only into a loop.
type openPages struct{ context *browserContext }

// eachPage goes over the tabs of the run, which are those of the context unless there are several.
func (r *pageReader) eachPage(pages *openPages, loop iteration) ending {
	if len(r.test.sequence.Browsers) > 0 {
		cannot("seq cannot tell the tabs of one browser from those of another")
	}
	body := loop.body
	loop.over, loop.item = r.perform(nil, r.step("tab.list")), "tab"
	r.fact(loop.over).hint = "tabs"
	loop.body = func(tab, index value) ending {
		reference := field(r.data(tab), "reference")
		round := func(p *page) func() {
			return func() {
				if body(p, index) > continues {
					cannot("import cannot follow a jump out of a loop over pages")
				}
			}
		}
		other := &page{reference: r.join(reference), context: pages.context, visited: true}
		r.when(binary(reference, "==", text("")), round(r.test.own), round(other)) // The first tab has no name.
		return falls
	}
	return r.flow.iterate(loop)
}
