package puppeteer

import (
	"cmp"
	"slices"
	"strings"

	"seq/lang/schema"
)

// row says how one form of an action is written. An action takes its first row that has a place for every argument.
type row struct {
	action string
	// call is a function of the support file, which takes the page first unless noPage is set, or a method after `page.`.
	call   string
	noPage bool
	// args are passed in order: a parameter, one that may be missing with `?`, `x,y` for a point, or JavaScript after `=`.
	args string
	// options are the parameters that go in a last object. With `timeout` among them, the call bounds itself.
	options string
	// gives is set if the call returns what the action does.
	gives bool
}

const clickOptions = "clickCount button modifiers position allowErrors"

var rows = []row{
	{action: "navigate.goto", call: "visit", args: "url", options: "waitUntil timeout"},
	{action: "navigate.reload", call: "reload", options: "waitUntil ignoreCache timeout"},
	{action: "navigate.back", call: "travel", args: "=-1"},
	{action: "navigate.forward", call: "travel", args: "=1"},
	{action: "navigate.info", call: "pageInfo", gives: true},

	{action: "input.click", call: "click", args: "selector", options: clickOptions},
	{action: "input.click", call: "click", args: "x,y", options: clickOptions},
	{action: "input.hover", call: "hover", args: "selector"},
	{action: "input.mousemove", call: "hover", args: "x,y"},
	{action: "input.drag", call: "drag", args: "source target", options: "steps"},
	{action: "input.drag", call: "drag", args: "from to", options: "steps"},
	{action: "input.scroll", call: "scroll", options: "target x y deltaX deltaY"},
	{action: "input.tap", call: "tap", args: "selector"},
	{action: "input.tap", call: "tap", args: "x,y"},
	{action: "input.swipe", call: "swipe", args: "selector", options: "direction distance steps durationMs"},
	{action: "input.swipe", call: "swipe", args: "from", options: "to steps durationMs"},
	{action: "input.pinch", call: "pinch", args: "scaleFactor", options: "x y"},
	{action: "input.press", call: "press", args: "key", options: "target"},
	{action: "input.focus", call: "focus", args: "selector"},
	{action: "input.focusNext", call: "press", args: "='Tab'", options: "count"},
	{action: "input.focusPrevious", call: "press", args: "='Shift+Tab'", options: "count"},
	{action: "input.type", call: "type", args: "selector text", options: "append delay verify"},
	{action: "input.fill", call: "fill", args: "selector text", options: "verify"},
	{action: "input.clear", call: "fill", args: "selector =''", options: "verify"},
	{action: "input.select", call: "select", args: "selector option", options: "verify"},
	{action: "input.check", call: "setChecked", args: "selector =true", options: "verify"},
	{action: "input.uncheck", call: "setChecked", args: "selector =false", options: "verify"},
	{action: "input.upload", call: "upload", args: "selector files"},

	{action: "dialog.accept", call: "acceptDialog", args: "text?", gives: true},
	{action: "dialog.dismiss", call: "dismissDialog", gives: true},
	{action: "dialog.answerAll", call: "answerDialogs", args: "answer", options: "text times"},
	{action: "download", call: "nextDownload", gives: true},
	{action: "response", call: "nextResponse", args: "url", options: "method", gives: true},
	{action: "request", call: "sendRequest", args: "url", options: "method headers body json destination", gives: true},
	{action: "mock", call: "mock", args: "url", options: "status json body headers abort method"},
	{action: "unmock", call: "unmock", args: "url?"},
	{action: "initScript.add", call: "page.evaluateOnNewDocument", args: "script"},
	{action: "network.setConditions", call: "throttle", args: "preset"},

	{action: "tab.create", call: "openTab", args: "reference", options: "url"},
	{action: "tab.adopt", call: "adoptTab", noPage: true, args: "reference", options: "url title"},
	{action: "tab.close", call: "closeTab", noPage: true, args: "reference"},
	{action: "tab.rename", call: "renameTab", noPage: true, args: "reference newReference"},
	{action: "tab.switch", call: "switchTab", noPage: true, args: "reference"},

	{action: "storage.setCookie", call: "setCookie", args: "name value", options: "url domain path expires httpOnly secure sameSite"},
	{action: "storage.removeCookie", call: "page.deleteCookie", options: "name"},
	{action: "storage.setLocalStorage", call: "setEntry", args: "='localStorage' key value"},
	{action: "storage.removeLocalStorage", call: "setEntry", args: "='localStorage' key"},
	{action: "storage.setSessionStorage", call: "setEntry", args: "='sessionStorage' key value"},
	{action: "storage.removeSessionStorage", call: "setEntry", args: "='sessionStorage' key"},

	{action: "viewport", call: "page.setViewport", options: "width height"},
	{action: "emulate", call: "emulate", options: "colorScheme media locale timezone userAgent headers offline network cpuThrottling mobile touch pixelRatio"},
	{action: "screenshot.viewport", call: "screenshot", options: "saveToDisk fullPage"},
	{action: "screenshot.element", call: "screenshot", options: "saveToDisk selector"},

	{action: "wait", call: "pause", noPage: true, args: "ms"},
	{action: "wait", call: "waitFor", options: "selector selectorGone expression timeout"},
	{action: "assert", call: "assertThat", options: "left selector condition attribute operator right message timeout"},
	{action: "inspect.evaluateExpression", call: "js", args: "expression", gives: true},
	{action: "log", call: "logMasked", noPage: true, args: "value"},
	{action: "fail", args: "message"},
	{action: "skip", call: "skip", noPage: true, args: "reason?"},
}

const (
	forDebugging = "it works seq's debugger, which an exported test lacks"
	forLooking   = "it looks at the page with code that only seq has"
	forReading   = "it reports what seq has gathered, which an exported test does not"
)

// refusals says why an action, or every other action of a tool, has no row.
var refusals = map[string]string{
	"dialog.answered": forReading, "forgetResponses": "take the earlier responses with `response` instead",
	"breakpoint": forDebugging, "execution": forDebugging, "inspect": forDebugging, "getSourceCode": forDebugging,
	"connectDebugger": forDebugging, "disconnectDebugger": forDebugging,
	"console": forReading, "network": forReading, "tab.list": forReading,
	"audit": forLooking, "content": forLooking, "detectModals": forLooking, "dom": forLooking, "find": forLooking,
	"pageTools": forLooking, "performance": forLooking, "readPage": forLooking, "snapshot": forLooking,
	"dismissModal":     "click the modal's button instead",
	"fillForm":         "fill each field in a step of its own",
	"clock":            "Puppeteer has no clock to set",
	"expectScreenshot": "Puppeteer does not compare pictures",
	"initScript":       "an exported test keeps its init scripts to the end",
	"storage":          "read storage with cookie(), localStorage() or indexedDB(), and change IndexedDB with `eval`",
	"screenshot":       "only `screenshot`, also with `fullPage: true`, and `screenshot.element` are exported",
	"launchChrome":     "declare a `browser` instead",
	"replay":           "`run` the sequence instead",
	"saveToDisk":       "use `request` instead",
}

// idle lists the parameters that change nothing.
var idle = []string{"detectChanges", "settleTimeout", "pollIntervalMs", "dismissStrategy", "revealValues"}

// refusalOf says why an action has no row; it is empty if nothing does.
func refusalOf(action *schema.Action) string {
	return cmp.Or(refusals[action.FullName()], refusals[action.Tool.Name], action.Refusal)
}

// fits reports whether the row has a place for each of the given parameters, and needs no other.
func (r row) fits(given []string) bool {
	places := strings.Fields(r.options)
	for _, arg := range strings.FieldsFunc(r.args, func(c rune) bool { return c == ' ' || c == ',' }) {
		name, optional := strings.CutSuffix(arg, "?")
		if !optional && arg[0] != '=' && !slices.Contains(given, name) {
			return false
		}
		places = append(places, name)
	}
	return !slices.ContainsFunc(given, func(name string) bool { return !slices.Contains(places, name) })
}
