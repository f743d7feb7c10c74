package reader

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/steptable"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// isLocator reports whether a value takes a locator's methods. In an export any variable may.
func (r *reader) isLocator(e ir.Expr) bool {
	return r.fact(e).page != nil && r.is(e, schema.KindLocator) || r.inExport() && r.kind(e)&schema.KindLocator != 0
}

// reads maps a locator's methods to the reads that they are.
var reads = map[string]string{
	"textContent": "content", "allTextContents": "contents", "innerText": "text", "allInnerTexts": "texts",
	"inputValue": "value", "count": "count",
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
	switch name {
	case "isEnabled", "isDisabled", "isChecked", "isEditable":
		return r.look(locator, is(r.target(locator), strings.ToLower(strings.TrimPrefix(name, "is"))))
	case "isVisible":
		return r.look(locator, is(r.target(locator), "rendered"))
	case "isHidden":
		return r.look(locator, negate(is(r.target(locator), "rendered")))
	case "getAttribute":
		return r.look(locator, read("attr", locator, r.data(arg(args, 0))))
	case "innerHTML":
		insideTags := &ir.Regex{Pattern: `^<(?:"[^"]*"|[^>"])*>([^]*?)(?:<\/[^<>]+>)?$`}
		return r.look(locator, apply(nil, "match", read("html", locator), insideTags))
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
		return r.shorthand(r.selector(p, locator, arg(args, 0)), name, afterFirst(args))
	default:
		if result, ok := r.elementScript(locator, name, args); ok {
			return result
		}
		return r.action(steptable.OnTarget, p, name, append([]value{locator}, args...))
	}
	return undefined{}
}

func (r *reader) waitFor(locator ir.Expr, options *object) {
	wanted := "visible"
	if v, _ := options.get("state"); !isUndefined(v) {
		wanted = r.knownText(v, "the state to wait for")
	}
	wait := &ir.WaitUntil{}
	if state, known := table.KeyOf(table.WaitStates, wanted); known {
		wait.Condition = r.state(locator, state)
	} else if wanted == "hidden" {
		wait.Condition = negate(r.state(locator, "rendered"))
	} else {
		cannot("seq has no state %q to wait for", wanted)
	}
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

// element gives code for the one element of a locator, which is a hole that holds it.
func (r *reader) element(locator ir.Expr) *ir.JS { return &ir.JS{Parts: []ir.Part{{Hole: locator}}} }

// elements gives code for all the matches of a locator, which must be one that the browser's own CSS can find.
func (r *reader) elements(locator ir.Expr) *ir.JS {
	link, _ := r.origin(locator).(*ir.Apply)
	switch {
	case link == nil:
	case slices.Contains(picks, link.Name.Text):
		place := map[string]value{"first": number(0), "last": number(-1)}[link.Name.Text]
		if place == nil {
			place = link.Args[0].Value
		}
		return r.script("[", r.elements(link.Receiver), ".at(", place, ")].filter(Boolean)")
	case link.Name.Text == "css" || link.Name.Text == "testid":
		selector := link.Args[0].Value
		if link.Name.Text == "testid" {
			selector = r.join(text("["+r.testIDAttribute()+`="`), selector, text(`"]`))
		}
		written := r.titleText(selector)
		if strings.Contains(written, ":has-text(") || strings.Contains(written, ":text") || strings.Contains(written, ":visible") {
			break
		}
		if link.Receiver == nil {
			return r.script("[...document.querySelectorAll(", selector, ")]")
		}
		return r.script("[...new Set(", r.elements(link.Receiver), ".flatMap((part) => [...part.querySelectorAll(", selector, ")]))]")
	}
	cannot("seq can hand JavaScript a list of elements only if plain CSS finds them")
	return nil
}

// picks lists the links that leave one match.
var picks = []string{"first", "last", "nth"}

// shownText reads innerText, which unlike `text of` keeps line breaks and follows `text-transform`.
// It gives nil where only `text of` can do.
func (r *reader) shownText(locator ir.Expr, method string) (shown ir.Expr) {
	r.try(func() {
		switch {
		case r.inExport():
		case method == "allInnerTexts":
			shown = r.look(locator, r.compute(schema.KindList, r.elements(locator), ".map((part) => part.innerText)"))
		case method == "innerText":
			code := r.compute(schema.KindString, r.element(locator), ".innerText")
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
	case "evaluate":
		code = r.pageScript(arg(args, 0), r.element(locator), arg(args, 1))
	case "evaluateAll":
		code = r.pageScript(arg(args, 0), r.elements(locator), arg(args, 1))
	case "boundingBox":
		code = r.script(r.element(locator), ".getBoundingClientRect().toJSON()")
	case "dispatchEvent":
		event := r.knownText(arg(args, 0), "the event")
		code = r.script(r.element(locator), ".dispatchEvent(new "+eventClass(event)+"(",
			text(event), ", { bubbles: true, cancelable: true, ...", arg(args, 1), " }))")
	default:
		return nil, false
	}
	return r.perform(r.fact(locator).page, r.step("eval", "expression", code)), true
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
		return binary(r.script(r.element(locator), "[", arg(args, 0), "]"), "==", r.data(arg(args, 1)))
	case "toHaveValues":
		values := r.script("[...", r.element(locator), ".selectedOptions].map((option) => option.value)")
		return binary(values, "==", r.data(arg(args, 0)))
	case "toBeInViewport":
		const observe = "new Promise((done) => new IntersectionObserver(([seen]) => done(seen.intersectionRatio > 0)).observe("
		return r.compute(schema.KindBoolean, observe, r.element(locator), "))")
	}
	return cannot("seq has nothing like the matcher %s", name)
}
