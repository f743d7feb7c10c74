package reader

import (
	"slices"
	"strings"

	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// isLocator reports whether a value takes a locator's methods. In an export any variable may.
func (r *reader) isLocator(e ir.Expr) bool {
	return r.fact(e).page != nil && r.is(e, schema.KindLocator) || r.exact() && r.kind(e)&schema.KindLocator != 0
}

// reads maps a locator's methods to the reads that they are.
var reads = map[string]string{
	"textContent": "text", "innerText": "text", "inputValue": "value", "count": "count", "allTextContents": "texts", "allInnerTexts": "texts",
}

func (r *reader) locatorMethod(locator ir.Expr, name string, args []value) value {
	p := r.fact(locator).page
	if found, ok := r.finder(p, locator, name, args); ok {
		return found
	}
	if shown := r.shownText(locator, name); shown != nil {
		return shown
	}
	if what := reads[name]; what != "" {
		return r.look(locator, read(what, r.target(locator)))
	}
	if state, ok := strings.CutPrefix(name, "is"); ok && schema.States.Named(strings.ToLower(state)) != nil {
		return r.look(locator, is(r.target(locator), strings.ToLower(state)))
	}
	switch name {
	case "getAttribute":
		return r.look(locator, read("attr", locator, r.data(arg(args, 0))))
	case "innerHTML":
		return r.look(locator, apply(nil, "match", read("html", locator), &ir.Regex{Pattern: `^<(?:"[^"]*"|[^>"])*>([^]*?)(?:<\/[^<>]+>)?$`}))
	case "all", "elementHandles":
		return &matches{locator: locator}
	case "elementHandle", "describe", "asElement":
		return locator
	case "page":
		return p
	case "waitFor":
		r.waitFor(locator, r.options(arg(args, 0)))
	case "setChecked":
		checked := r.truth(arg(args, 0))
		r.when(checked, func() { r.locatorMethod(locator, "check", nil) }, func() { r.locatorMethod(locator, "uncheck", nil) })
	case "blur":
		r.emitOn(p, r.step("focus", "selector", locator), r.step("eval", "expression", r.script("document.activeElement.blur()")))
	case "selectText":
		r.emitOn(p, r.step("press", "key", text("ControlOrMeta+a"), "target", locator))
	case "highlight", "dispose":
	case "$", "$$", "$eval", "$$eval", "waitForSelector":
		return r.shorthand(r.selector(p, locator, arg(args, 0)), name, args[1:])
	default:
		if result, ok := r.elementScript(locator, name, args); ok {
			return result
		}
		return r.action(table.OnTarget, p, name, append([]value{locator}, args...))
	}
	return undefined{}
}

func (r *reader) waitFor(locator ir.Expr, options *object) {
	wanted := "visible"
	if v, _ := options.get("state"); !isUndefined(v) {
		wanted = r.settledText(v, "the state to wait for")
	}
	state, known := table.KeyOf(table.WaitStates, wanted)
	if !known && wanted != "hidden" {
		cannot("seq has no state %q to wait for", wanted)
	} else if !known {
		state = wanted
	}
	wait := &ir.WaitUntil{Condition: r.state(locator, state)}
	if limit := r.timeout(options); limit != nil {
		if ms, _ := constant[float64](limit); ms != table.WaitLimit {
			addOption(wait, "timeout", limit)
		}
	}
	r.emitOn(r.fact(locator).page, wait)
}

// state asks a state of a locator. Whether there is a first match is whether there is any.
func (r *reader) state(locator ir.Expr, state string) *ir.Is {
	if first, ok := isCall(locator, "first"); ok && (state == "present" || state == "absent") {
		locator = first.Receiver
	}
	return is(r.target(locator), state)
}

// elements gives the code that finds what a locator does, which must be one that the browser's own CSS can find.
func (r *reader) elements(locator ir.Expr, all bool) *ir.JS {
	link, _ := r.origin(locator).(*ir.Apply)
	switch {
	case link == nil:
	case link.Name.Text == "first" && !all:
		return r.elements(link.Receiver, false)
	case link.Name.Text == "last" && !all:
		return r.script(r.elements(link.Receiver, true), ".at(-1)")
	case link.Name.Text == "nth" && !all:
		return r.script(r.elements(link.Receiver, true), ".at(", link.Args[0].Value, ")")
	case slices.Contains(picks, link.Name.Text):
		return r.script("[", r.elements(link, false), "].filter(Boolean)")
	case link.Name.Text == "css" || link.Name.Text == "testid":
		selector := link.Args[0].Value
		if link.Name.Text == "testid" {
			selector = r.join(text(`[data-testid="`), selector, text(`"]`))
		}
		if written := r.titleText(selector); strings.Contains(written, ":has-text(") || strings.Contains(written, ":text") || strings.Contains(written, ":visible") {
			break
		}
		return r.inside(link.Receiver, selector, all)
	}
	cannot("seq can hand JavaScript only the elements that plain CSS finds")
	return nil
}

// picks lists the links that leave one match.
var picks = []string{"first", "last", "nth"}

// inside gives the code that finds a selector within each match of a locator, or in the document if that is nil.
func (r *reader) inside(outer, selector ir.Expr, all bool) *ir.JS {
	var scope value = "document"
	if link, ok := r.origin(outer).(*ir.Apply); ok && slices.Contains(picks, link.Name.Text) {
		scope = r.elements(outer, false)
	} else if outer != nil {
		found := r.script("[...new Set(", r.elements(outer, true), ".flatMap((part) => [...part.querySelectorAll(", selector, ")]))]")
		if all {
			return found
		}
		return r.script(found, "[0]")
	}
	if all {
		return r.script("[...", scope, ".querySelectorAll(", selector, ")]")
	}
	return r.script(scope, ".querySelector(", selector, ")")
}

// shownText reads innerText, which unlike `text of` leaves out what is hidden and follows CSS. It gives nil where only `text of` can do.
func (r *reader) shownText(locator ir.Expr, method string) (shown ir.Expr) {
	r.try(func() {
		switch {
		case r.exact():
		case method == "allInnerTexts":
			shown = r.look(locator, r.compute(schema.KindList, r.elements(locator, true), ".map((part) => part.innerText)"))
		case method == "innerText":
			code := r.compute(schema.KindString, r.elements(locator, false), ".innerText")
			if r.probing == nil {
				r.emitOn(r.fact(locator).page, &ir.WaitUntil{Condition: r.state(locator, "present")})
			}
			r.fact(code).class = "read"
			shown = r.look(locator, code)
		}
	})
	return shown
}

// elementScript reads a locator's methods that need the element itself.
func (r *reader) elementScript(locator ir.Expr, name string, args []value) (value, bool) {
	var code *ir.JS
	switch name {
	case "evaluate", "evaluateAll":
		code = r.pageScript(arg(args, 0), r.elements(locator, name == "evaluateAll"), arg(args, 1))
	case "boundingBox":
		code = r.script(r.elements(locator, false), ".getBoundingClientRect().toJSON()")
	case "dispatchEvent":
		event := r.settledText(arg(args, 0), "the event")
		code = r.script(r.elements(locator, false), ".dispatchEvent(new "+eventClass(event)+"(", text(event), ", { bubbles: true, cancelable: true, ...", arg(args, 1), " }))")
	default:
		return nil, false
	}
	p := r.fact(locator).page
	if name != "evaluateAll" {
		r.emitOn(p, &ir.WaitUntil{Condition: r.state(locator, "present")})
	}
	return r.perform(p, r.step("eval", "expression", code)), true
}

func eventClass(event string) string {
	if strings.HasSuffix(event, "click") || strings.HasPrefix(event, "mouse") {
		return "MouseEvent"
	}
	return "Event"
}

// scriptedCondition reads the matchers that need the element itself.
func (r *reader) scriptedCondition(locator ir.Expr, name string, args []value) ir.Expr {
	switch name {
	case "toHaveJSProperty":
		return binary(r.script(r.elements(locator, false), "[", arg(args, 0), "]"), "==", r.data(arg(args, 1)))
	case "toHaveValues":
		return binary(r.script("[...", r.elements(locator, false), ".selectedOptions].map((option) => option.value)"), "==", r.data(arg(args, 0)))
	case "toBeInViewport":
		return r.compute(schema.KindBoolean, "new Promise((done) => new IntersectionObserver(([seen]) => done(seen.intersectionRatio > 0)).observe(", r.elements(locator, false), "))")
	}
	return cannot("seq has nothing like the matcher %s", name)
}
