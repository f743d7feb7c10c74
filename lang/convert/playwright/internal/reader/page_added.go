package reader

import (
	"slices"
	"strings"

	"seq/lang/schema"
)

// What a spec adds to a page: fields and methods of its own, and tags.

// pageMembers lists Playwright's own. Any other field of a page is undefined until the spec sets it.
var pageMembers = strings.Fields(`$ $$ $$eval $eval addInitScript addListener addLocatorHandler addScriptTag addStyleTag ariaSnapshot
	ariaSnapshotJSON bringToFront cancelPickLocator check clearConsoleMessages clearPageErrors click clock
	close consoleMessages content context coverage dblclick dispatchEvent dragAndDrop emulateMedia evaluate
	evaluateHandle exposeBinding exposeFunction fill focus frame frameLocator frames getAttribute
	getByAltText getByLabel getByPlaceholder getByRef getByRole getByTestId getByText getByTitle goBack
	goForward goto hideHighlight hover innerHTML innerText inputValue isChecked isClosed isDisabled
	isEditable isEnabled isHidden isVisible keyboard localStorage locator mainFrame mouse off on once opener
	pageErrors pause pdf pickLocator prependListener press reload removeAllListeners removeListener
	removeLocatorHandler request requestGC requests route routeFromHAR routeWebSocket screencast screenshot
	selectOption sessionStorage setChecked setContent setDefaultNavigationTimeout setDefaultTimeout
	setExtraHTTPHeaders setInputFiles setViewportSize tap textContent title touchscreen type uncheck unroute
	unrouteAll url video viewportSize waitForEvent waitForFunction waitForLoadState waitForNavigation
	waitForRequest waitForResponse waitForSelector waitForTimeout waitForURL webmcp workers`)

// pageMethodPath is the path of the host that stands for a pageMethod.
const pageMethodPath = "a method of a page"

// pageMethod is one of Playwright's that has been taken off its page, as a spec does before it wraps one.
type pageMethod struct {
	page *page
	name string
}

func (r *pageReader) borrowedMethod(method host, how string, args []value) value {
	if arg(args, 0) != value(method.of.(*pageMethod).page) {
		cannot("import follows a method of a page only on that page")
	}
	switch {
	case how == "bind" && len(args) == 1:
		return method
	case how == "call":
		return r.invoke(method, undefined{}, afterFirst(args))
	case how == "apply" && r.kind(arg(args, 1)) == schema.KindList:
		return r.invoke(method, undefined{}, r.itemsOf(args[1]))
	}
	return cannot("import cannot follow `%s` of a function", how)
}

func (r *pageReader) addedTo(p *page) *object {
	if p.added == nil {
		change(r, &p.added, &object{})
	}
	return p.added
}

func (r *pageReader) addedMember(p *page, name string) (v value, found bool) {
	if p == nil || p.added == nil || !slices.Contains(p.added.keys, name) {
		return nil, false
	}
	return r.property(p, p.added, name), true
}

// addTag reads addScriptTag and addStyleTag, which wait until what an address names has loaded.
func (r *pageReader) addTag(p *page, isScript bool, options *object) {
	only(options, "url", "path", "content", "type")
	tag, fields := "style", r.newObject()
	switch url, file := r.option(options, "url"), r.option(options, "path"); {
	case url != nil && isScript:
		fields.put("src", url)
	case url != nil:
		tag = "link"
		fields.put("rel", text("stylesheet"))
		fields.put("href", url)
	case file != nil:
		fields.put("textContent", apply(nil, "readFile", r.library.inputFile(file)))
	default:
		fields.put("textContent", r.at(options, "content"))
	}
	if isScript {
		tag = "script"
		if kind := r.option(options, "type"); kind != nil {
			fields.put("type", kind)
		}
	}
	made := []value{"document.head.append(Object.assign(document.createElement(", text(tag), "), ", fields}
	code := slices.Concat(made, []value{"))"})
	if !isScript || r.option(options, "url") != nil {
		code = slices.Concat([]value{"new Promise((done, onerror) => "}, made, []value{", { onload: () => done(), onerror })))"})
	}
	r.perform(p, r.step("eval", "expression", r.script(code...)))
}
