package playwright

import (
	"slices"
	"strings"

	"seq/lang/schema"
)

// receiver is what a row's method is called on.
type receiver string

const (
	// onTarget is the locator that the row's first argument gives.
	onTarget   receiver = "locator"
	onPage     receiver = "page"
	onKeyboard receiver = "keyboard"
	onMouse    receiver = "mouse"
	onContext  receiver = "context"
	onClock    receiver = "clock"
	// inSupport is a function of the support file; inSupportWithPage takes the page first.
	inSupport         receiver = "support"
	inSupportWithPage receiver = "support with page"
)

// row says how one form of a step is spelled in Playwright. Export takes the first row of a
// verb that has a place for every argument; import finds the row by receiver and method.
type row struct {
	verb   string
	on     receiver
	method string
	// args names the parameters that are passed in order. One that ends in `?` may be left out.
	args string
	// options names those that go in a last object, as `name` or `name:nameInPlaywright`.
	options string
	// fixed holds options that the verb stands for.
	fixed map[string]any
	// importOnly marks a spelling that export never writes; implies holds the arguments that it stands for.
	importOnly bool
	implies    map[string]any
}

const (
	clickOptions   = "button modifiers position timeout"
	requestOptions = "method headers body json destination"
)

var rows = []row{
	{verb: "goto", on: onPage, method: "goto", args: "url", options: "waitUntil timeout"},
	{verb: "reload", on: onPage, method: "reload", options: "waitUntil timeout"},
	{verb: "back", on: onPage, method: "goBack", options: "timeout"},
	{verb: "forward", on: onPage, method: "goForward", options: "timeout"},
	{verb: "navigate.info", on: inSupportWithPage, method: "pageInfo"},

	{verb: "rightClick", on: onTarget, method: "click", args: "selector", options: "clickCount modifiers position timeout", fixed: map[string]any{"button": "right"}},
	{verb: "rightClick", on: onMouse, method: "click", args: "x y", options: "clickCount", fixed: map[string]any{"button": "right"}},
	{verb: "click", on: onTarget, method: "click", args: "selector", options: "clickCount " + clickOptions},
	{verb: "click", on: onMouse, method: "click", args: "x y", options: "clickCount button"},
	{verb: "doubleClick", on: onTarget, method: "dblclick", args: "selector", options: clickOptions},
	{verb: "doubleClick", on: onMouse, method: "dblclick", args: "x y", options: "button"},
	{verb: "hover", on: onTarget, method: "hover", args: "selector", options: "timeout"},
	{verb: "input.mousemove", on: onMouse, method: "move", args: "x y"},
	{verb: "drag", on: onTarget, method: "dragTo", args: "source target", options: "steps timeout"},
	{verb: "drag", on: inSupportWithPage, method: "dragBetween", args: "from to", options: "steps"},
	{verb: "scroll", on: onTarget, method: "scrollIntoViewIfNeeded", args: "target", options: "timeout"},
	{verb: "scroll", on: onMouse, method: "wheel", args: "deltaX deltaY"},
	{verb: "scroll", on: inSupportWithPage, method: "turnWheel", options: "target x y deltaX deltaY"},
	{verb: "tap", on: inSupport, method: "tapOn", args: "selector"},
	{verb: "tap", on: inSupportWithPage, method: "tapAt", args: "x y"},
	{verb: "tap", on: onTarget, method: "tap", args: "selector", options: "timeout", importOnly: true},
	{verb: "swipe", on: inSupport, method: "swipeOn", args: "selector direction", options: "distance steps durationMs"},
	{verb: "swipe", on: inSupportWithPage, method: "swipeBetween", args: "from to", options: "steps durationMs"},
	{verb: "input.pinch", on: inSupportWithPage, method: "pinch", args: "scaleFactor", options: "x y"},

	{verb: "press", on: onKeyboard, method: "press", args: "key"},
	{verb: "press", on: onTarget, method: "press", args: "target key", options: "timeout"},
	{verb: "focus", on: onTarget, method: "focus", args: "selector", options: "timeout"},
	{verb: "input.focusNext", on: inSupportWithPage, method: "focusNext", options: "count"},
	{verb: "input.focusPrevious", on: inSupportWithPage, method: "focusPrevious", options: "count"},
	{verb: "type", on: inSupport, method: "typeInto", args: "selector text", options: "append delay"},
	{verb: "type", on: onTarget, method: "pressSequentially", args: "selector text", options: "delay timeout", importOnly: true, implies: map[string]any{"append": true}},
	{verb: "type", on: onTarget, method: "type", args: "selector text", options: "delay timeout", importOnly: true, implies: map[string]any{"append": true}},
	{verb: "fill", on: onTarget, method: "fill", args: "selector text", options: "timeout"},
	{verb: "clear", on: onTarget, method: "clear", args: "selector", options: "timeout"},
	{verb: "select", on: onTarget, method: "selectOption", args: "selector option", options: "timeout"},
	{verb: "check", on: onTarget, method: "check", args: "selector", options: "timeout"},
	{verb: "uncheck", on: onTarget, method: "uncheck", args: "selector", options: "timeout"},
	{verb: "upload", on: inSupport, method: "uploadFiles", args: "selector files"},
	{verb: "upload", on: onTarget, method: "setInputFiles", args: "selector files", options: "timeout", importOnly: true},

	{verb: "acceptDialog", on: inSupportWithPage, method: "acceptDialog", args: "text?"},
	{verb: "dismissDialog", on: inSupportWithPage, method: "dismissDialog"},
	{verb: "download", on: inSupportWithPage, method: "nextDownload"},
	{verb: "response", on: inSupportWithPage, method: "nextResponse", args: "url", options: "method"},
	{verb: "request", on: inSupportWithPage, method: "sendRequest", args: "url", options: requestOptions},
	{verb: "mock", on: inSupportWithPage, method: "mockRoute", args: "url", options: "status json body headers abort method"},

	{verb: "openTab", on: inSupportWithPage, method: "openTab", args: "reference", options: "url"},
	{verb: "adoptTab", on: inSupport, method: "adoptTab", args: "reference", options: "url title"},
	{verb: "closeTab", on: inSupport, method: "closeTab", args: "reference"},
	{verb: "tab.rename", on: inSupport, method: "renameTab", args: "reference newReference"},
	{verb: "tab.switch", on: inSupport, method: "bringToFront", args: "reference"},

	{verb: "viewport", on: onPage, method: "setViewportSize", options: "width height"},
	{verb: "emulate", on: onPage, method: "emulateMedia", options: "colorScheme"},
	{verb: "emulate", on: onContext, method: "setOffline", args: "offline"},
	{verb: "emulate", on: inSupportWithPage, method: "emulate", options: "colorScheme locale offline"},
	{verb: "screenshot", on: onPage, method: "screenshot", options: "saveToDisk:path fullPage timeout"},

	{verb: "wait", on: onPage, method: "waitForTimeout", args: "ms"},
	{verb: "wait", on: inSupportWithPage, method: "waitFor", options: "selector selectorGone expression timeoutMs"},
	{verb: "assert", on: inSupport, method: "assertThat", options: "left selector condition attribute operator right message timeoutMs"},
}

// byHand lists the verbs whose code is not one call, or not always.
var byHand = []string{"eval", "fail", "log", "skip"}

// refusals says why an action, or every other action of a tool, has no row.
var refusals = map[string]string{
	"tab.list": "Playwright has no names for tabs to list",
}

// idle lists parameters that tune seq's own checks, or that change nothing. They are kept in a comment.
var idle = []string{"verify", "allowErrors", "detectChanges", "settleTimeout", "pollIntervalMs", "dismissStrategy", "meta"}

// idleRemark starts that comment.
const idleRemark = "seq: "

// loadStates maps the values of waitUntil that Playwright spells in another way.
var loadStates = map[string]string{"networkidle0": "networkidle", "networkidle2": "networkidle"}

// finders maps the locators that take a text to Playwright's methods.
var finders = map[string]string{
	"label": "getByLabel", "placeholder": "getByPlaceholder", "text": "getByText",
	"alt": "getByAltText", "title": "getByTitle", "testid": "getByTestId",
}

// stateMatchers maps states to the matchers that mean the same of one element.
var stateMatchers = map[string]string{
	"visible": "toBeVisible", "enabled": "toBeEnabled", "disabled": "toBeDisabled",
	"checked": "toBeChecked", "focused": "toBeFocused", "editable": "toBeEditable",
}

// readMatchers maps reads to the matchers that test them for equality.
var readMatchers = map[string]string{
	"text": "toHaveText", "texts": "toHaveText", "value": "toHaveValue", "count": "toHaveCount", "attr": "toHaveAttribute", "style": "toHaveCSS",
}

// valueMatchers maps operators to the matchers of plain values.
var valueMatchers = map[string]string{
	"==": "toEqual", "contains": "toContain", "matches": "toMatch",
	">": "toBeGreaterThan", ">=": "toBeGreaterThanOrEqual", "<": "toBeLessThan", "<=": "toBeLessThanOrEqual",
}

// readers maps reads to the support file's functions.
var readers = map[string]string{
	"text": "textOf", "texts": "textsOf", "value": "valueOf", "count": "countOf", "html": "htmlOf", "attr": "attrOf", "style": "styleOf",
}

// waitStates maps states to what locator.waitFor calls them.
var waitStates = map[string]string{"visible": "visible", "present": "attached", "absent": "detached"}

// paramTypes maps the types of params to TypeScript's.
var paramTypes = map[string]string{
	"": "any", "string": "string", "number": "number", "boolean": "boolean", "list": "any[]",
	"object": "Record<string, any>", "locator": "Locator | string", "regex": "RegExp",
}

// waitLimit is how long `wait until` waits by default, in milliseconds.
const waitLimit = 15000.0

// keyOf finds the key under which a table holds a value.
func keyOf(table map[string]string, value string) (string, bool) {
	found, ok := "", false
	for key, each := range table {
		if each == value && (!ok || key < found) {
			found, ok = key, true
		}
	}
	return found, ok
}

// rowName gives the name under which a verb's rows stand. A full form has those of its plain verb.
func rowName(verb *schema.Verb) string {
	if verb.IsFullForm() {
		for _, short := range verb.Action.Verbs {
			if len(short.Fixed) == 0 {
				return short.Name
			}
		}
	}
	return verb.Name
}

// positions lists the parameters that are passed in order, and says how many of them must be.
func (r row) positions() (names []string, required int) {
	names = strings.Fields(strings.ReplaceAll(r.args, "?", ""))
	return names, len(names) - strings.Count(r.args, "?")
}

// optionNames maps the parameters that go in the last object to their names there.
func (r row) optionNames() map[string]string {
	names := map[string]string{}
	for option := range strings.FieldsSeq(r.options) {
		ours, theirs, renamed := strings.Cut(option, ":")
		if !renamed {
			theirs = ours
		}
		names[ours] = theirs
	}
	return names
}

// fits reports whether the row has a place for each of the given parameters, and needs no other.
func (r row) fits(given []string) bool {
	positions, required := r.positions()
	options := r.optionNames()
	lacking := slices.ContainsFunc(positions[:required], func(name string) bool { return !slices.Contains(given, name) })
	homeless := slices.ContainsFunc(given, func(name string) bool { return options[name] == "" && !slices.Contains(positions, name) })
	return !lacking && !homeless
}
