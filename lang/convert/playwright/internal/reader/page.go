package reader

import (
	"slices"
	"strconv"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/internal/steptable"
	"seq/lang/ir"
	"seq/lang/schema"
)

// pageReader reads what is done with a browser, a context, a page or an element.
type pageReader struct{ *evaluator }

// page is a tab. The one that a run starts with has no name.
type page struct {
	name    *ir.Literal
	context *browserContext
	// declared is its `browser` declaration, if it has one. labelled is set once it has the spec's own name.
	declared *ir.Browser
	labelled bool
	// visited is set once it has left about:blank.
	visited bool
	// closed is set once the spec has closed it.
	closed   bool
	timeouts defaultTimeouts
	// added holds the fields that the spec has put on it, or is nil.
	added *object
	// reference names it in place of name, if only a run knows which it is.
	reference ir.Expr
}

// probe notes which page a condition is about.
type probe struct{ page *page }

func (r *pageReader) newPage(hint string, context *browserContext) *page {
	p := &page{name: &ir.Literal{Value: ""}, context: context}
	r.rename(p, hint)
	change(r, &r.test.pages, append(slices.Clip(r.test.pages), p))
	return p
}

func (r *pageReader) rename(p *page, base string) {
	name := base
	for i := 2; slices.ContainsFunc(r.test.pages, func(other *page) bool { return other != p && other.name.Value == name }); i++ {
		name = base + "-" + strconv.Itoa(i)
	}
	p.name.Value = name
	if p.declared != nil {
		p.declared.Name.Text = name
	}
}

// namePage lets a page take the name of the first variable that holds it.
func (r *pageReader) namePage(p *page, variable string) {
	if name := jsgen.KebabCase(variable); p.name != nil && !p.labelled && name != "" {
		p.labelled = true
		r.rename(p, name)
	}
}

func (r *pageReader) pageMember(owner value, name string) value {
	p, isPage := owner.(*page)
	if !isPage {
		p = owner.(*browserContext).first
	}
	if v, added := r.addedMember(p, name); isPage && added {
		return v
	}
	switch {
	case p == nil:
	case name == "request":
		return host{path: "api", of: &api{page: p}}
	case slices.Contains([]string{"keyboard", "mouse", "touchscreen", "clock"}, name):
		return host{path: name, of: p}
	case isPage && slices.Contains(pageMembers, name):
		return host{path: pageMethodPath, of: &pageMethod{p, name}}
	case isPage:
		return undefined{}
	}
	return cannot("import cannot follow the property `%s`", name)
}

func (r *pageReader) pageMethod(p *page, name string, args []value) value {
	if found, ok := r.locators.finder(p, nil, name, args); ok {
		return found
	}
	if !slices.Contains([]string{"close", "url", "context", "viewportSize", "on", "off", "removeListener", "unroute", "unrouteAll"}, name) {
		p.refuseIfClosed()
	}
	if result, ok := r.events.pageEvent(p, name, args); ok {
		return result
	}
	if result, ok := r.evaluation(p, name, args); ok {
		return result
	}
	switch name {
	case "url":
		return r.look(p, &ir.Global{Name: "url"})
	case "title":
		return r.look(p, &ir.Global{Name: "title"})
	case "content":
		return r.look(p, r.compute(schema.KindString,
			`(document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "") + document.documentElement.outerHTML`))
	case "context":
		return p.context
	case "mainFrame":
		return p
	case "viewportSize":
		size := r.newObject()
		size.put("width", r.look(p, r.compute(schema.KindNumber, "innerWidth")))
		size.put("height", r.look(p, r.compute(schema.KindNumber, "innerHeight")))
		return size
	case "goto", "reload", "goBack", "goForward":
		return r.navigate(p, name, args)
	case "waitForNavigation":
		return r.waitForNavigation(p, r.options(arg(args, 0)))
	case "waitForLoadState":
		// For the other states, seq lets the page finish what an action began before it looks.
		if state := arg(args, 0); !isUndefined(state) && r.knownText(state, "the state") == "networkidle" {
			r.waitForQuiet(p, r.navigationTimeout(p, r.options(arg(args, 1))))
		}
	case "pause", "bringToFront":
	case "setDefaultTimeout", "setDefaultNavigationTimeout":
		r.setDefaultTimeout(&p.timeouts, name, arg(args, 0))
	case "waitForURL":
		wait := &ir.WaitUntil{Condition: r.urlFits(&ir.Global{Name: "url"}, arg(args, 0))}
		addOption(wait, "timeout", r.navigationTimeout(p, r.options(arg(args, 1))))
		return r.later(func() value { r.emitOn(p, wait); return undefined{} })
	case "emulateMedia":
		r.fixtures.contextOptions(p, r.options(arg(args, 0)))
	case "setExtraHTTPHeaders":
		r.setPageHeaders(p, arg(args, 0))
	case "route":
		r.network.mock(p, args)
	case "routeFromHAR":
		r.network.mockFromHAR(p, arg(args, 0), r.options(arg(args, 1)))
	case "unroute":
		r.network.unmock(p, r.network.urlPattern(arg(args, 0)))
	case "unrouteAll":
		change(r, &r.test.mocked, nil)
		r.emitOn(p, r.step("unmock"))
	case "exposeFunction", "exposeBinding":
		r.events.expose(p, r.asText(r.keepForLater(arg(args, 0), "functionName")), arg(args, 1), name == "exposeBinding")
	case "addScriptTag", "addStyleTag":
		r.addTag(p, name == "addScriptTag", r.options(arg(args, 0)))
	case "addInitScript":
		code := arg(args, 0)
		if file := r.at(code, "path"); !isUndefined(file) {
			r.emitOn(p, r.step("initScript", "script", apply(nil, "readFile", r.library.inputFile(file))))
			break
		}
		if content := r.at(code, "content"); !isUndefined(content) {
			code = content
		}
		r.emitOn(p, r.step("initScript", "script", r.pageScript(code, arg(args, 1))))
	case "close":
		if p.name != nil && p.declared == nil {
			r.emit(r.step("closeTab", "reference", p.name))
		}
		r.markClosed(p)
	default:
		return r.pageShorthand(p, name, args)
	}
	return undefined{}
}

// markClosed notes that a page is of no more use, unless only a run can tell. seq closes a browser's own page with the run.
func (r *pageReader) markClosed(p *page) {
	if r.branches == 0 && r.frame != nil && r.frame.teardownFrom == nil && !r.inExport() {
		change(r, &p.closed, true)
	}
}

func (p *page) refuseIfClosed() {
	if p != nil && p.closed {
		cannot("the page has been closed")
	}
}

// pageShorthand reads the older page.click(selector) and its kin, which take the first match.
func (r *pageReader) pageShorthand(p *page, name string, args []value) value {
	if findRow(steptable.OnPage, name) != nil {
		return r.action(steptable.OnPage, p, name, args)
	}
	if len(args) == 0 || !slices.Contains(shorthands, name) {
		return cannot("seq has nothing like page.%s", name)
	}
	all := r.locators.selector(p, nil, args[0])
	if name == "dragAndDrop" {
		name, args = "dragTo", []value{nil, r.oneMatch(r.locators.selector(p, nil, arg(args, 1)), args), arg(args, 2)}
	}
	return r.shorthand(all, name, afterFirst(args))
}

var shorthands = strings.Fields(`click dblclick hover focus fill type press check uncheck setChecked selectOption setInputFiles dragAndDrop
	tap dispatchEvent textContent innerText innerHTML inputValue getAttribute isVisible isHidden isEnabled isDisabled isChecked isEditable
	waitForSelector $ $$ $eval $$eval`)

func (r *pageReader) shorthand(all ir.Expr, name string, args []value) value {
	switch name {
	case "$$":
		return r.elementHandles(all)
	case "$$eval":
		return r.locatorMethod(all, "evaluateAll", args)
	case "$eval":
		first := r.locators.first(all)
		r.fact(first).absent = literal(nil) // It does not wait.
		return r.locatorMethod(first, "evaluate", args)
	case "$", "waitForSelector":
		handle := r.oneMatch(all, args)
		if name == "$" && handle == all {
			r.expects.expect(r.fact(all).page, binary(read("count", all), "<", number(2)), expectation{timeout: number(0)})
		}
		if name == "$" {
			r.trySelector(all)
		} else {
			r.locatorMethod(handle, "waitFor", args)
		}
		state, _ := constant[string](r.knownValue(r.at(arg(args, 0), "state")))
		if name == "waitForSelector" && (state == "hidden" || state == "detached") {
			return literal(nil)
		}
		return r.elementHandle(handle, name == "waitForSelector")
	}
	return r.locatorMethod(r.oneMatch(all, args), name, args)
}

// oneMatch gives the first match, unless the options at the end of the arguments allow only one.
func (r *pageReader) oneMatch(all ir.Expr, args []value) ir.Expr {
	if options, given := arg(args, len(args)-1).(*object); given {
		if strict, _ := options.get("strict"); literalIs(strict, true) {
			return all
		}
	}
	return r.locators.first(all)
}
