// Package table says how steps, locators and conditions are spelled in Playwright. Export and import both read it.
package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"seq/lang/schema"
)

// Receiver is what a row's method is called on.
type Receiver string

// The receivers.
const (
	// OnTarget is the locator that the row's first argument gives.
	OnTarget   Receiver = "locator"
	OnPage     Receiver = "page"
	OnKeyboard Receiver = "keyboard"
	OnMouse    Receiver = "mouse"
	OnContext  Receiver = "context"
	OnClock    Receiver = "clock"
	// InSupport is a function of the support file; InSupportWithPage takes the page first.
	InSupport         Receiver = "support"
	InSupportWithPage Receiver = "support with page"
)

// Row says how one form of a step is spelled in Playwright. Export takes the first row of a
// Verb that has a place for every argument; import finds the row by receiver and method.
type Row struct {
	Verb   string
	On     Receiver
	Method string
	// Args names the parameters that are passed in order. One that ends in `?` may be left out.
	Args string
	// Options names those that go in a last object, as `name` or `name:nameInPlaywright`.
	Options string
	// Fixed holds options that the verb stands for.
	Fixed map[string]any
	// ImportOnly marks a spelling that export never writes; Implies holds the arguments that it stands for.
	ImportOnly bool
	Implies    map[string]any
}

const (
	clickOptions   = "button modifiers position timeout"
	requestOptions = "method headers body json destination"
)

// Rows holds every spelling of every step that has one.
var Rows = []Row{
	{Verb: "goto", On: OnPage, Method: "goto", Args: "url", Options: "waitUntil timeout"},
	{Verb: "reload", On: OnPage, Method: "reload", Options: "waitUntil timeout"},
	{Verb: "back", On: OnPage, Method: "goBack", Options: "timeout"},
	{Verb: "forward", On: OnPage, Method: "goForward", Options: "timeout"},
	{Verb: "navigate.info", On: InSupportWithPage, Method: "pageInfo"},

	{Verb: "rightClick", On: OnTarget, Method: "click", Args: "selector", Options: "clickCount modifiers position timeout", Fixed: map[string]any{"button": "right"}},
	{Verb: "rightClick", On: OnMouse, Method: "click", Args: "x y", Options: "clickCount", Fixed: map[string]any{"button": "right"}},
	{Verb: "click", On: OnTarget, Method: "click", Args: "selector", Options: "clickCount " + clickOptions},
	{Verb: "click", On: OnMouse, Method: "click", Args: "x y", Options: "clickCount button"},
	{Verb: "doubleClick", On: OnTarget, Method: "dblclick", Args: "selector", Options: clickOptions},
	{Verb: "doubleClick", On: OnMouse, Method: "dblclick", Args: "x y", Options: "button"},
	{Verb: "hover", On: OnTarget, Method: "hover", Args: "selector", Options: "timeout"},
	{Verb: "input.mousemove", On: OnMouse, Method: "move", Args: "x y"},
	{Verb: "drag", On: OnTarget, Method: "dragTo", Args: "source target", Options: "steps timeout"},
	{Verb: "drag", On: InSupportWithPage, Method: "dragBetween", Args: "from to", Options: "steps"},
	{Verb: "scroll", On: OnTarget, Method: "scrollIntoViewIfNeeded", Args: "target", Options: "timeout"},
	{Verb: "scroll", On: OnMouse, Method: "wheel", Args: "deltaX deltaY"},
	{Verb: "scroll", On: InSupportWithPage, Method: "turnWheel", Options: "target x y deltaX deltaY"},
	{Verb: "tap", On: InSupport, Method: "tapOn", Args: "selector"},
	{Verb: "tap", On: InSupportWithPage, Method: "tapAt", Args: "x y"},
	{Verb: "tap", On: OnTarget, Method: "tap", Args: "selector", Options: "timeout", ImportOnly: true},
	{Verb: "swipe", On: InSupport, Method: "swipeOn", Args: "selector direction", Options: "distance steps durationMs"},
	{Verb: "swipe", On: InSupportWithPage, Method: "swipeBetween", Args: "from to", Options: "steps durationMs"},
	{Verb: "input.pinch", On: InSupportWithPage, Method: "pinch", Args: "scaleFactor", Options: "x y"},

	{Verb: "press", On: OnKeyboard, Method: "press", Args: "key"},
	{Verb: "press", On: OnTarget, Method: "press", Args: "target key", Options: "timeout"},
	{Verb: "focus", On: OnTarget, Method: "focus", Args: "selector", Options: "timeout"},
	{Verb: "input.focusNext", On: InSupportWithPage, Method: "focusNext", Options: "count"},
	{Verb: "input.focusPrevious", On: InSupportWithPage, Method: "focusPrevious", Options: "count"},
	{Verb: "type", On: InSupport, Method: "typeInto", Args: "selector text", Options: "append delay"},
	{Verb: "type", On: OnTarget, Method: "pressSequentially", Args: "selector text", Options: "delay timeout", ImportOnly: true, Implies: map[string]any{"append": true}},
	{Verb: "type", On: OnTarget, Method: "type", Args: "selector text", Options: "delay timeout", ImportOnly: true, Implies: map[string]any{"append": true}},
	{Verb: "fill", On: OnTarget, Method: "fill", Args: "selector text", Options: "timeout"},
	{Verb: "clear", On: OnTarget, Method: "clear", Args: "selector", Options: "timeout"},
	{Verb: "select", On: OnTarget, Method: "selectOption", Args: "selector option", Options: "timeout"},
	{Verb: "check", On: OnTarget, Method: "check", Args: "selector", Options: "timeout"},
	{Verb: "uncheck", On: OnTarget, Method: "uncheck", Args: "selector", Options: "timeout"},
	{Verb: "upload", On: InSupport, Method: "uploadFiles", Args: "selector files"},
	{Verb: "upload", On: OnTarget, Method: "setInputFiles", Args: "selector files", Options: "timeout", ImportOnly: true},

	{Verb: "acceptDialog", On: InSupportWithPage, Method: "acceptDialog", Args: "text?"},
	{Verb: "dismissDialog", On: InSupportWithPage, Method: "dismissDialog"},
	{Verb: "answerDialogs", On: InSupportWithPage, Method: "answerDialogs", Args: "answer", Options: "text times"},
	{Verb: "dialog.answered", On: InSupportWithPage, Method: "answeredDialogs"},
	{Verb: "download", On: InSupportWithPage, Method: "nextDownload"},
	{Verb: "response", On: InSupportWithPage, Method: "nextResponse", Args: "url", Options: "method"},
	{Verb: "forgetResponses", On: InSupportWithPage, Method: "forgetResponses"},
	{Verb: "request", On: InSupportWithPage, Method: "sendRequest", Args: "url", Options: requestOptions},
	{Verb: "mock", On: InSupportWithPage, Method: "mockRoute", Args: "url", Options: "status json body headers abort method"},
	{Verb: "unmock", On: InSupportWithPage, Method: "unmock", Args: "url?"},

	{Verb: "openTab", On: InSupportWithPage, Method: "openTab", Args: "reference", Options: "url"},
	{Verb: "adoptTab", On: InSupport, Method: "adoptTab", Args: "reference", Options: "url title"},
	{Verb: "closeTab", On: InSupport, Method: "closeTab", Args: "reference"},
	{Verb: "tab.rename", On: InSupport, Method: "renameTab", Args: "reference newReference"},
	{Verb: "launchChrome", On: InSupportWithPage, Method: "launchChrome", Options: "reference url width height forceNewInstance"},
	{Verb: "tab.switch", On: InSupport, Method: "bringToFront", Args: "reference"},

	{Verb: "viewport", On: OnPage, Method: "setViewportSize", Options: "width height"},
	{Verb: "emulate", On: OnPage, Method: "emulateMedia", Options: "colorScheme reducedMotion forcedColors media"},
	{Verb: "emulate", On: OnContext, Method: "setOffline", Args: "offline"},
	{Verb: "emulate", On: InSupportWithPage, Method: "emulate", Options: "colorScheme reducedMotion forcedColors media locale timezone geolocation touch userAgent headers offline cpuThrottling"},
	{Verb: "screenshot", On: OnPage, Method: "screenshot", Options: "saveToDisk:path fullPage clip type quality timeout"},
	{Verb: "screenshot.fullPage", On: InSupportWithPage, Method: "screenshotWholePage", Options: "saveToDisk:path clip type quality"},
	{Verb: "screenshot.element", On: OnTarget, Method: "screenshot", Args: "selector", Options: "saveToDisk:path type quality timeout"},

	{Verb: "expectScreenshot", On: InSupportWithPage, Method: "expectScreenshot", Args: "baseline", Options: "target fullPage mask tolerance threshold timeout"},

	{Verb: "setClock", On: InSupportWithPage, Method: "setClock", Args: "time", Options: "frozen"},
	{Verb: "advanceClock", On: OnClock, Method: "runFor", Args: "by"},
	{Verb: "advanceClock", On: OnClock, Method: "fastForward", Args: "by", ImportOnly: true},

	{Verb: "storage.getCookies", On: InSupportWithPage, Method: "getCookies", Options: "url"},
	{Verb: "storage.setCookie", On: InSupportWithPage, Method: "setCookie", Options: "name value url domain path expires httpOnly secure sameSite"},
	{Verb: "storage.removeCookie", On: InSupportWithPage, Method: "removeCookie", Args: "name"},
	{Verb: "storage.getLocalStorage", On: InSupportWithPage, Method: "getLocalStorage", Args: "key?"},
	{Verb: "storage.setLocalStorage", On: InSupportWithPage, Method: "setLocalStorage", Args: "key value"},
	{Verb: "storage.removeLocalStorage", On: InSupportWithPage, Method: "removeLocalStorage", Args: "key"},
	{Verb: "storage.getSessionStorage", On: InSupportWithPage, Method: "getSessionStorage", Args: "key?"},
	{Verb: "storage.setSessionStorage", On: InSupportWithPage, Method: "setSessionStorage", Args: "key value"},
	{Verb: "storage.removeSessionStorage", On: InSupportWithPage, Method: "removeSessionStorage", Args: "key"},
	{Verb: "storage.clear", On: InSupportWithPage, Method: "clearStorage", Options: "types"},
	{Verb: "console.list", On: InSupportWithPage, Method: "consoleMessages", Options: "type limit offset"},
	{Verb: "console.search", On: InSupportWithPage, Method: "searchConsole", Args: "pattern", Options: "flags type limit offset"},
	{Verb: "console.clear", On: InSupportWithPage, Method: "clearConsole"},

	{Verb: "wait", On: OnPage, Method: "waitForTimeout", Args: "ms"},
	{Verb: "wait", On: InSupportWithPage, Method: "waitFor", Options: "selector selectorGone expression timeoutMs"},
	{Verb: "assert", On: InSupport, Method: "assertThat", Options: "left selector condition attribute operator right message timeoutMs"},
}

// ByHand lists the verbs whose code is not one call, or not always.
var ByHand = []string{"eval", "fail", "initScript", "log", "skip"}

// refusals says why an action, or every other action of a tool, has no row.
var refusals = map[string]string{
	"breakpoint": debugs, "execution": debugs, "inspect": debugs, "getSourceCode": debugs, "connectDebugger": debugs, "disconnectDebugger": debugs,
	"audit": reports, "content": reports, "detectModals": reports, "dom": reports, "find": reports, "network": reports, "performance": reports,
	"readPage": reports, "snapshot": reports, "tab.list": reports,
	"console":          "of the console's steps, only console.list, console.search and console.clear are exported",
	"dismissModal":     "it finds the button by seq's own rules; click the button instead",
	"fillForm":         "it finds the fields by seq's own rules; fill each field instead",
	"initScript.clear": "the exported test keeps no handle on its init scripts",
	"pageTools":        "Playwright has no way to the tools that a page offers",
	"replay":           "`run` the sequence instead",
	"saveToDisk":       "use `request` instead",
	"screenshot":       "only pictures of the page or of an element are exported",
	"storage":          "read IndexedDB with indexedDB(), and change it with `eval`",
}

const (
	debugs  = "a Playwright test has no debugger"
	reports = "it gives a report of seq's own, which Playwright has nothing like"
)

// RefusalOf says why an action has no row; it is empty if nothing does.
func RefusalOf(action *schema.Action) string {
	return cmp.Or(refusals[action.FullName()], refusals[action.Tool.Name], action.Refusal)
}

// Idle lists parameters that tune seq's own checks, or that change nothing. They are kept in a comment.
var Idle = []string{
	"verify", "allowErrors", "detectChanges", "settleTimeout", "pollIntervalMs", "dismissStrategy", "meta",
	"revealValues", "autoSaveThreshold", "headless", "autoConnect", "port", "reason",
}

// IdleRemark starts that comment.
const IdleRemark = "seq: "

// LoadStates maps the values of waitUntil that Playwright spells in another way.
var LoadStates = map[string]string{"networkidle0": "networkidle", "networkidle2": "networkidle"}

// Finders maps the locators that take a text to Playwright's methods.
var Finders = map[string]string{
	"label": "getByLabel", "placeholder": "getByPlaceholder", "text": "getByText",
	"alt": "getByAltText", "title": "getByTitle", "testid": "getByTestId",
}

// StateMatchers maps states to the matchers that mean the same of one element.
var StateMatchers = map[string]string{
	"visible": "toBeVisible", "enabled": "toBeEnabled", "disabled": "toBeDisabled",
	"checked": "toBeChecked", "focused": "toBeFocused", "editable": "toBeEditable",
}

// ReadMatchers maps reads to the matchers that test them for equality.
var ReadMatchers = map[string]string{
	"text": "toHaveText", "texts": "toHaveText", "value": "toHaveValue", "count": "toHaveCount", "attr": "toHaveAttribute", "style": "toHaveCSS",
}

// ValueMatchers maps operators to the matchers of plain values.
var ValueMatchers = map[string]string{
	"==": "toEqual", "contains": "toContain", "matches": "toMatch",
	">": "toBeGreaterThan", ">=": "toBeGreaterThanOrEqual", "<": "toBeLessThan", "<=": "toBeLessThanOrEqual",
}

// Readers maps reads to the support file's functions.
var Readers = map[string]string{
	"text": "textOf", "texts": "textsOf", "value": "valueOf", "count": "countOf", "html": "htmlOf", "attr": "attrOf", "style": "styleOf",
}

// WaitStates maps states to what locator.waitFor calls them.
var WaitStates = map[string]string{"visible": "visible", "present": "attached", "absent": "detached"}

// ParamTypes maps the types of params to TypeScript's.
var ParamTypes = map[string]string{
	"": "any", "string": "string", "number": "number", "boolean": "boolean", "list": "any[]",
	"object": "Record<string, any>", "locator": "Locator | string", "regex": "RegExp",
}

// WaitLimit is how long `wait until` waits by default, in milliseconds.
const WaitLimit = 15000.0

// KeyOf finds the key under which a table holds a value.
func KeyOf(table map[string]string, value string) (string, bool) {
	found, ok := "", false
	for key, each := range table {
		if each == value && (!ok || key < found) {
			found, ok = key, true
		}
	}
	return found, ok
}

// RowName gives the name under which a verb's rows stand. A full form has those of its plain verb.
func RowName(verb *schema.Verb) string {
	if verb.IsFullForm() {
		for _, short := range verb.Action.Verbs {
			if len(short.Fixed) == 0 {
				return short.Name
			}
		}
	}
	return verb.Name
}

// Positions lists the parameters that are passed in order, and says how many of them must be.
func (r Row) Positions() (names []string, required int) {
	names = strings.Fields(strings.ReplaceAll(r.Args, "?", ""))
	return names, len(names) - strings.Count(r.Args, "?")
}

// OptionNames maps the parameters that go in the last object to their names there.
func (r Row) OptionNames() map[string]string {
	names := map[string]string{}
	for option := range strings.FieldsSeq(r.Options) {
		ours, theirs, renamed := strings.Cut(option, ":")
		if !renamed {
			theirs = ours
		}
		names[ours] = theirs
	}
	return names
}

// Fits reports whether the row has a place for each of the given parameters, and needs no other.
func (r Row) Fits(given []string) bool {
	positions, required := r.Positions()
	options := r.OptionNames()
	lacking := slices.ContainsFunc(positions[:required], func(name string) bool { return !slices.Contains(given, name) })
	homeless := slices.ContainsFunc(given, func(name string) bool { return options[name] == "" && !slices.Contains(positions, name) })
	return !lacking && !homeless
}

// Words that export writes in comments and names, and that import looks for.
const (
	// SupportName is the name of the support file, without its extension.
	SupportName = "seq-support"
	// ExportedMark starts an exported file. Import reads such a file step for step.
	ExportedMark = "Exported by seq from "
	// NamesMark starts the comment that lists the identifiers which are not spelled as their names are.
	NamesMark   = "Names in seq: "
	SequenceTag = "@sequence"
	OutcomeTag  = "@outcome"
	SecretMark  = "/* secret */"
	// CSSPrefix tells css("li") from the plain "li" where both would be page.locator('li').
	CSSPrefix = "css="
)

// KebabCase gives the name that a function or a test has in seq: signIn becomes sign-in.
func KebabCase(name string) string {
	letters := []rune(name)
	var spaced strings.Builder
	for i, r := range letters {
		endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(letters[i-1]) || endsAcronym) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Join(strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}
