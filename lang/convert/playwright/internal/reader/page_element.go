package reader

import (
	"slices"
	"strings"

	"seq/lang/check"
	"seq/lang/convert/internal/steptable"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// reads maps a locator's methods to the reads that they are.
var reads = map[string]string{
	"textContent": "content", "allTextContents": "contents", "innerText": "text", "allInnerTexts": "texts",
	"inputValue": "value", "count": "count",
}

func (r *pageReader) locatorMethod(locator ir.Expr, name string, args []value) value {
	p := r.fact(locator).page
	if r.mayLackElement(locator) {
		r.expectUsable(locator)
	}
	if !slices.Contains([]string{"evaluate", "evaluateHandle", "dispose"}, name) {
		r.expectSameElement(locator)
	}
	if found, ok := r.locators.finder(p, locator, name, args); ok {
		return found
	}
	p.refuseIfClosed()
	if result, ok := r.frameMethod(locator, name, args); ok {
		return result
	}
	if limit := r.limitOfRead(name, args); limit != nil {
		let := &ir.Let{Value: r.data(r.locatorMethod(locator, name, args[:len(args)-1]))}
		addOption(let, "timeout", limit)
		r.emit(let)
		return r.capture("seen", r.like(let.Value), &let.Name)
	}
	if property := textProperties[name]; property != "" && !r.inExport() {
		return r.look(locator, r.textProperty(locator, property, strings.HasPrefix(name, "all")))
	}
	if what := reads[name]; what != "" {
		return r.look(locator, read(what, r.locators.target(locator)))
	}
	switch name {
	case "isEnabled", "isDisabled", "isChecked", "isEditable":
		return r.look(locator, is(r.locators.target(locator), strings.ToLower(strings.TrimPrefix(name, "is"))))
	case "isVisible":
		return r.look(locator, is(r.locators.target(locator), "rendered"))
	case "isHidden":
		return r.look(locator, negate(is(r.locators.target(locator), "rendered")))
	case "getAttribute":
		return r.look(locator, read("attr", locator, r.data(arg(args, 0))))
	case "all":
		r.trySelector(locator)
		return &matches{locator: locator}
	case "elementHandles":
		return r.elementHandles(locator)
	case "elementHandle":
		r.waitFor(locator, &object{keys: []string{"state"}, values: []value{text("attached")}})
		return r.elementHandle(r.locators.link(locator, "first"), true)
	case "describe", "asElement":
		return locator
	case "page":
		return p
	case "waitFor":
		r.waitFor(locator, r.options(arg(args, 0)))
	case "setChecked":
		checked := r.truth(arg(args, 0))
		setting := func(method string) func() { return func() { r.locatorMethod(locator, method, afterFirst(args)) } }
		r.when(checked, setting("check"), setting("uncheck"))
	case "blur":
		r.emitOn(p, r.step("eval", "expression", r.script(r.element(locator), ".blur()")))
	case "press", "pressSequentially", "type":
		r.sendKeys(locator, name, args)
	case "selectText":
		r.selectText(locator, r.options(arg(args, 0)))
	case "highlight", "dispose":
	case "$", "$$", "$eval", "$$eval", "waitForSelector":
		return r.shorthand(r.locators.selector(p, locator, arg(args, 0)), name, afterFirst(args))
	default:
		if result, ok := r.elementScript(locator, name, args); ok {
			return result
		}
		return r.action(steptable.OnTarget, p, name, append([]value{locator}, args...))
	}
	return undefined{}
}

// frameMethod reads the methods of a Frame that a locator has too, with other arguments.
func (r *pageReader) frameMethod(frame ir.Expr, name string, args []value) (value, bool) {
	if _, isFrame := isCall(r.origin(frame), "frame"); !isFrame || r.inExport() || r.fact(frame).class == "element" {
		return nil, false
	}
	p := r.fact(frame).page
	switch {
	case name == "evaluate":
		// A script runs in the document of the elements that it is given.
		root, code := r.element(r.locators.link(frame, "css", text(":root"))), r.pageScript(arg(args, 0), arg(args, 1))
		return r.perform(p, r.step("eval", "expression", r.script("void ", root, "; ", sourceParts(code.Parts)))), true
	case name == "evaluateHandle" || name == "dragAndDrop":
		return cannot("seq has nothing like frame.%s", name), true
	case slices.Contains(shorthands, name) && len(args) > 0:
		return r.shorthand(r.locators.selector(p, frame, args[0]), name, afterFirst(args)), true
	}
	return nil, false
}

var waitingReads = strings.Fields("textContent innerText innerHTML inputValue getAttribute isEnabled isDisabled isChecked isEditable")

// limitOfRead gives the timeout of a read that waits for its element, or nil.
func (r *pageReader) limitOfRead(method string, args []value) ir.Expr {
	options, given := arg(args, len(args)-1).(*object)
	if !given || !slices.Contains(waitingReads, method) {
		return nil
	}
	return r.timeout(options)
}

// sendKeys sends keys to whatever has the focus once the element was offered it, wherever the page has left the caret.
func (r *pageReader) sendKeys(locator ir.Expr, method string, args []value) {
	r.action(steptable.OnTarget, r.fact(locator).page, method, append([]value{locator}, args...))
	if step, isCall := r.lastStep().(*ir.Call); isCall && step.Name.Text == "type" && !r.inExport() {
		setArg(step, "verify", literal(false))
	}
}

func (r *pageReader) selectText(locator ir.Expr, options *object) {
	if !literalIs(r.at(options, "force"), true) {
		r.waitFor(locator, options)
	}
	r.invoke(r.loader.ownFunction("selectText"), undefined{}, []value{locator})
}

func (r *pageReader) waitFor(locator ir.Expr, options *object) {
	only(options, "state", "timeout", "strict", "force")
	wanted := "visible"
	if v, _ := options.get("state"); !isUndefined(v) {
		wanted = r.knownText(v, "the state to wait for")
	}
	wait := &ir.WaitUntil{}
	if state, known := table.KeyOf(table.WaitStates, wanted); known {
		wait.Condition = r.state(locator, state)
		if !r.inExport() {
			wait.Condition = r.expects.withStrictness(locator, "toBeAttached", wait.Condition)
		}
	} else if wanted == "hidden" {
		wait.Condition = negate(r.state(locator, "rendered"))
	} else {
		cannot("seq has no state %q to wait for", wanted)
	}
	if limit := r.waitTimeout(r.fact(locator).page, options); limit != nil {
		if ms, _ := constant[float64](limit); ms != table.WaitLimit || !r.inExport() {
			addOption(wait, "timeout", limit)
		}
	}
	r.emitOn(r.fact(locator).page, wait)
}

// state asks a state of a locator. Whether there is a first match is whether there is any.
func (r *pageReader) state(locator ir.Expr, state string) *ir.Is {
	if first, ok := isCall(locator, "first"); ok && (state == "present" || state == "absent") {
		locator = first.Receiver
	}
	return is(r.locators.target(locator), state)
}

// element gives code for the one element of a locator, which is a hole that holds it.
func (r *pageReader) element(locator ir.Expr) *ir.JS {
	if kept := r.keptCode(locator); kept != nil {
		return kept
	}
	return &ir.JS{Parts: []ir.Part{{Hole: locator}}}
}

// elements gives code for all the matches of a locator.
func (r *pageReader) elements(locator ir.Expr) *ir.JS {
	place := r.note(&ir.Var{Name: "place"}, fact{kind: schema.KindNumber, frame: r.frame})
	all := r.note(&ir.Comprehension{
		Value: r.locators.link(locator, "nth", place), Item: ir.Name{Text: "place"},
		List: &ir.Range{From: number(0), To: binary(read("count", locator), "-", number(1))},
	}, fact{kind: schema.KindList})
	return &ir.JS{Parts: []ir.Part{{Hole: all}}}
}

// trySelector looks for a locator now if its CSS seems invalid, since Playwright would throw here and seq only at a use.
func (r *pageReader) trySelector(locator ir.Expr) {
	isInvalid := func(e ir.Expr) bool {
		link, isCSS := isCall(e, "css")
		if !isCSS {
			return false
		}
		selector, known := constant[string](link.Args[0].Value)
		return known && !check.IsLocatorCSS(selector)
	}
	if ir.Contains(locator, isInvalid) {
		r.nameCapture(r.snapshot(r.fact(locator).page, read("count", locator), "matches").(*ir.Var))
	}
}

// picks lists the links that leave one match.
var picks = []string{"first", "last", "nth"}

// textProperties maps a locator's methods to the properties that they read. Unlike seq's own reads, these keep white space.
var textProperties = map[string]string{
	"textContent": "textContent", "allTextContents": "textContent", "innerText": "innerText", "allInnerTexts": "innerText",
	"innerHTML": "innerHTML",
}

func (r *pageReader) rawText(locator ir.Expr) ir.Expr {
	return r.textProperty(locator, "textContent", false)
}

func (r *pageReader) textProperty(locator ir.Expr, property string, ofAll bool) ir.Expr {
	if ofAll {
		return r.note(r.script(r.elements(locator), ".map((el) => el."+property+")"), fact{kind: schema.KindList, class: textsClass})
	}
	if property == "innerText" {
		property += ".toString()" // An SVG element has none, and Playwright throws.
	}
	return r.note(r.script(r.element(locator), "."+property), fact{kind: schema.KindString, class: "read"})
}

// elementScript reads a locator's methods that need the element itself.
func (r *pageReader) elementScript(locator ir.Expr, name string, args []value) (value, bool) {
	var code *ir.JS
	switch name {
	case "evaluate":
		code = r.pageScript(arg(args, 0), r.element(locator), arg(args, 1))
	case "evaluateHandle":
		return r.newHandle(r.fact(locator).page, r.pageScript(arg(args, 0), r.element(locator), arg(args, 1))), true
	case "evaluateAll":
		code = r.pageScript(arg(args, 0), r.elements(locator), arg(args, 1))
	case "boundingBox":
		code = r.script("((el) => el.getClientRects().length ? (({ x, y, width, height }) => ({ x, y, width, height }))",
			"(el.getBoundingClientRect()) : null)(", r.element(locator), ")")
		r.definitions.nameScript("boundingBox", r.note(code, fact{gives: schema.KindObject | schema.KindNull}))
	case "dispatchEvent":
		event := r.knownText(arg(args, 0), "the event")
		code = r.script(r.element(locator), ".dispatchEvent(new "+eventClass(event)+"(",
			text(event), ", { bubbles: true, cancelable: true, composed: true, ...", arg(args, 1), " }))")
	default:
		return nil, false
	}
	step := r.step("eval", "expression", code)
	addOption(step, "timeout", r.actionTimeout(r.fact(locator).page, r.options(arg(args, 2))))
	result := r.perform(r.fact(locator).page, step)
	if name == "boundingBox" {
		r.fact(result).class = boxClass
	}
	return result, true
}

// boxClass is the class of what boundingBox gives.
const boxClass = "box"

var eventClasses = map[string]string{
	"key": "KeyboardEvent", "mouse": "MouseEvent", "click": "MouseEvent", "dblclick": "MouseEvent", "auxclick": "MouseEvent",
	"contextmenu": "MouseEvent", "pointer": "PointerEvent", "touch": "TouchEvent", "focus": "FocusEvent", "blur": "FocusEvent",
	"drag": "DragEvent", "drop": "DragEvent", "wheel": "WheelEvent",
	"deviceorientation": "DeviceOrientationEvent", "devicemotion": "DeviceMotionEvent",
}

func eventClass(event string) string {
	for start, class := range eventClasses {
		if strings.HasPrefix(event, start) {
			return class
		}
	}
	return "Event"
}

// scriptedCondition reads the matchers that need the element itself.
func (r *pageReader) scriptedCondition(locator ir.Expr, name string, args []value) ir.Expr {
	switch name {
	case "toHaveJSProperty":
		pieces := []value{r.element(locator)}
		for name := range strings.SplitSeq(r.knownText(arg(args, 0), "the property"), ".") {
			pieces = append(pieces, "?.[", text(name), "]")
		}
		return binary(r.script(pieces...), "==", r.data(arg(args, 1)))
	case "toHaveValues":
		values := r.script("((el) => [...(el.selectedOptions ?? el.closest('label').control.selectedOptions)]",
			".map((option) => option.value))(", r.element(locator), ")")
		if slices.ContainsFunc(r.itemsOf(arg(args, 0)), func(item value) bool { return r.kind(item) == schema.KindRegex }) {
			cannot("seq cannot compare the chosen values with a regex")
		}
		return binary(values, "==", r.data(arg(args, 0)))
	case "toBeInViewport":
		const observe = "new Promise((done) => new IntersectionObserver(([seen]) => done(seen.intersectionRatio > "
		ratio, _ := constant[float64](r.knownValue(arg(args, 0)))
		least := number(max(ratio-1e-9, 0))
		code := r.compute(schema.KindBoolean, observe, least, ")).observe(", r.element(locator), "))")
		if ratio == 0 {
			r.definitions.nameScript("inViewport", code)
		}
		return code
	}
	return cannot("seq has nothing like the matcher %s", name)
}

// evaluation reads the methods that run code in a page.
func (r *pageReader) evaluation(p *page, name string, args []value) (value, bool) {
	switch name {
	case "evaluate":
		code := r.pageScript(arg(args, 0), arg(args, 1))
		if p == r.page && !opensDialog(code) {
			return code, true
		}
		return r.perform(p, r.step("eval", "expression", code)), true
	case "evaluateHandle":
		return r.newHandle(p, r.pageScript(arg(args, 0), arg(args, 1))), true
	case "waitForFunction":
		code := r.pageScript(arg(args, 0), arg(args, 1))
		r.fact(code).class = ""
		options := r.options(arg(args, 2))
		polling, _ := options.get("polling")
		if pause, _ := constant[float64](r.knownValue(polling)); isLiteral(polling) && pause <= 0 && !literalIs(polling, "raf") {
			cannot("Playwright has no such polling")
		}
		r.waitUntilOn(p, r.truthyScript(code), r.waitTimeout(p, options))
		return unknown{"a wait of seq does not give the value that ended it"}, true
	case "setContent":
		code := r.script("document.open(); document.write(", arg(args, 0), "); document.close()")
		return r.perform(p, r.step("eval", "expression", code)), true
	}
	return nil, false
}
