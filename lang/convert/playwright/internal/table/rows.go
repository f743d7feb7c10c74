// Package table says how steps, locators and conditions are spelled in Playwright. Export and import both read it.
package table

import "seq/lang/convert/internal/steptable"

// Short names for the rows below.
const (
	target          = steptable.OnTarget
	page            = steptable.OnPage
	context         = steptable.OnContext
	support         = steptable.InSupport
	supportWithPage = steptable.InSupportWithPage
	keyboard        = "keyboard"
	mouse           = "mouse"
	clock           = "clock"
)

const (
	// Where two parameters have one name in Playwright, import takes the first in the alphabet.
	pointerOptions = "modifiers at:position position hold:delay timeout"
	heldOptions    = "selector at button x y"
	logOptions     = "resourceType method statusCode limit offset"
	mediaOptions   = "colorScheme reducedMotion forcedColors media"
)

var (
	rightButton = map[string]any{"button": "right"}
	appending   = map[string]any{"append": true}
)

// rows holds every spelling of every step that has one. Export takes the first that fits; import finds one by receiver and method.
var rows = []steptable.Row{
	{Verb: "goto", On: page, Method: "goto", Args: "url", Options: "waitUntil timeout"},
	{Verb: "reload", On: page, Method: "reload", Options: "waitUntil timeout"},
	{Verb: "back", On: page, Method: "goBack", Options: "timeout"},
	{Verb: "forward", On: page, Method: "goForward", Options: "timeout"},
	{Verb: "navigate.info", On: supportWithPage, Method: "pageInfo", Gives: true},

	{Verb: "rightClick", On: target, Method: "click", Args: "selector", Options: "clickCount " + pointerOptions, Fixed: rightButton},
	{Verb: "rightClick", On: mouse, Method: "click", Args: "x y", Options: "clickCount hold:delay", Fixed: rightButton},
	{Verb: "click", On: target, Method: "click", Args: "selector", Options: "clickCount button " + pointerOptions},
	{Verb: "click", On: mouse, Method: "click", Args: "x y", Options: "clickCount button hold:delay"},
	{Verb: "doubleClick", On: target, Method: "dblclick", Args: "selector", Options: "button " + pointerOptions},
	{Verb: "doubleClick", On: mouse, Method: "dblclick", Args: "x y", Options: "button"},
	{Verb: "hover", On: target, Method: "hover", Args: "selector", Options: "at:position timeout"},
	{Verb: "input.mousemove", On: mouse, Method: "move", Args: "x y", Options: "steps"},
	{Verb: "drag", On: target, Method: "dragTo", Args: "source target", Options: "at:sourcePosition to:targetPosition steps timeout"},
	{Verb: "drag", On: supportWithPage, Method: "dragBetween", Args: "from to", Options: "steps"},
	{Verb: "mouseDown", On: mouse, Method: "down", Options: "button"},
	{Verb: "mouseDown", On: supportWithPage, Method: "mouseDown", Options: heldOptions},
	{Verb: "mouseUp", On: mouse, Method: "up", Options: "button"},
	{Verb: "mouseUp", On: supportWithPage, Method: "mouseUp", Options: heldOptions},
	{Verb: "scroll", On: target, Method: "scrollIntoViewIfNeeded", Args: "target", Options: "timeout"},
	{Verb: "scroll", On: mouse, Method: "wheel", Args: "deltaX deltaY"},
	{Verb: "scroll", On: supportWithPage, Method: "turnWheel", Options: "target x y deltaX deltaY"},
	{Verb: "tap", On: support, Method: "tapOn", Args: "selector"},
	{Verb: "tap", On: supportWithPage, Method: "tapAt", Args: "x y"},
	{Verb: "tap", On: target, Method: "tap", Args: "selector", Options: "timeout", ImportOnly: true},
	{Verb: "swipe", On: support, Method: "swipeOn", Args: "selector direction", Options: "distance steps durationMs"},
	{Verb: "swipe", On: supportWithPage, Method: "swipeBetween", Args: "from to", Options: "steps durationMs"},
	{Verb: "input.pinch", On: supportWithPage, Method: "pinch", Args: "scaleFactor", Options: "x y"},

	{Verb: "press", On: keyboard, Method: "press", Args: "key", Options: "hold:delay"},
	{Verb: "press", On: target, Method: "press", Args: "target key", Options: "hold:delay timeout"},
	{Verb: "keyDown", On: supportWithPage, Method: "keysDown", Args: "key"},
	{Verb: "keyDown", On: keyboard, Method: "down", Args: "key", ImportOnly: true},
	{Verb: "keyUp", On: supportWithPage, Method: "keysUp", Args: "key"},
	{Verb: "keyUp", On: keyboard, Method: "up", Args: "key", ImportOnly: true},
	{Verb: "focus", On: target, Method: "focus", Args: "selector", Options: "timeout"},
	{Verb: "input.focusNext", On: supportWithPage, Method: "focusNext", Options: "count"},
	{Verb: "input.focusPrevious", On: supportWithPage, Method: "focusPrevious", Options: "count"},
	{Verb: "type", On: support, Method: "typeInto", Args: "selector text", Options: "append delay compose verify"},
	{Verb: "type", On: keyboard, Method: "type", Args: "text", Options: "delay"},
	{Verb: "type", On: supportWithPage, Method: "typeAtFocus", Args: "text", Options: "delay compose"},
	{Verb: "type", On: target, Method: "pressSequentially", Args: "selector text",
		Options: "delay timeout", ImportOnly: true, Implies: appending},
	{Verb: "type", On: target, Method: "type", Args: "selector text", Options: "delay timeout", ImportOnly: true, Implies: appending},
	{Verb: "fill", On: support, Method: "fillIn", Args: "selector text", Options: "verify timeout"},
	{Verb: "fill", On: target, Method: "fill", Args: "selector text", Options: "timeout", ImportOnly: true},
	{Verb: "fill", On: keyboard, Method: "insertText", Args: "text"},
	{Verb: "clear", On: support, Method: "clearField", Args: "selector", Options: "verify timeout"},
	{Verb: "clear", On: target, Method: "clear", Args: "selector", Options: "timeout", ImportOnly: true},
	{Verb: "select", On: target, Method: "selectOption", Args: "selector option", Options: "timeout"},
	{Verb: "select", On: support, Method: "selectBy", Args: "selector option by"},
	{Verb: "check", On: target, Method: "check", Args: "selector", Options: "timeout"},
	{Verb: "check", On: support, Method: "checkBox", Args: "selector", Options: "verify"},
	{Verb: "uncheck", On: target, Method: "uncheck", Args: "selector", Options: "timeout"},
	{Verb: "uncheck", On: support, Method: "uncheckBox", Args: "selector", Options: "verify"},
	{Verb: "upload", On: support, Method: "uploadFiles", Args: "selector files"},
	{Verb: "upload", On: target, Method: "setInputFiles", Args: "selector files", Options: "timeout", ImportOnly: true},

	{Verb: "acceptDialog", On: supportWithPage, Method: "acceptDialog", Args: "text?", Gives: true},
	{Verb: "dismissDialog", On: supportWithPage, Method: "dismissDialog", Gives: true},
	{Verb: "answerDialogs", On: supportWithPage, Method: "answerDialogs", Args: "answer", Options: "text times type message"},
	{Verb: "dialog.answered", On: supportWithPage, Method: "answeredDialogs", Gives: true},
	{Verb: "download", On: supportWithPage, Method: "nextDownload", Gives: true},
	{Verb: "response", On: supportWithPage, Method: "nextResponse", Args: "url", Options: "method", Gives: true},
	{Verb: "forgetResponses", On: supportWithPage, Method: "forgetResponses"},
	{Verb: "request", On: supportWithPage, Method: "sendRequest", Args: "url", Gives: true,
		Options: "method headers body json form multipart auth followRedirects destination cookies"},
	{Verb: "network.list", On: supportWithPage, Method: "listRequests", Options: logOptions, Gives: true},
	{Verb: "network.search", On: supportWithPage, Method: "searchRequests", Args: "pattern", Options: "flags " + logOptions, Gives: true},
	{Verb: "network.setConditions", On: supportWithPage, Method: "throttle", Args: "preset"},
	{Verb: "exec", On: support, Method: "runProgram", Args: "command", Options: "stdin env cwd status", Gives: true},
	{Verb: "mock", On: supportWithPage, Method: "mockRoute", Args: "url",
		Options: "status json body file headers abort method times delay passThrough patch har with"},
	{Verb: "unmock", On: supportWithPage, Method: "unmock", Args: "url?"},

	{Verb: "openTab", On: supportWithPage, Method: "openTab", Args: "reference", Options: "url"},
	{Verb: "adoptTab", On: support, Method: "adoptTab", Args: "reference", Options: "url title"},
	{Verb: "closeTab", On: support, Method: "closeTab", Args: "reference"},
	{Verb: "tab.rename", On: support, Method: "renameTab", Args: "reference newReference"},
	{Verb: "launchChrome", On: supportWithPage, Method: "launchChrome", Options: "reference url width height forceNewInstance"},
	{Verb: "tab.switch", On: support, Method: "bringToFront", Args: "reference"},

	{Verb: "viewport", On: supportWithPage, Method: "setViewport", Options: "width height"},
	{Verb: "viewport", On: page, Method: "setViewportSize", Options: "width height", ImportOnly: true},
	{Verb: "emulate", On: supportWithPage, Method: "emulate", Options: mediaOptions +
		" locale timezone geolocation permissions device mobile touch pixelRatio userAgent headers origins" +
		" offline network cpuThrottling clear"},
	{Verb: "emulate", On: page, Method: "emulateMedia", Options: mediaOptions, ImportOnly: true},
	{Verb: "emulate", On: context, Method: "setOffline", Args: "offline", ImportOnly: true},
	{Verb: "screenshot", On: page, Method: "screenshot", Options: "saveToDisk:path fullPage clip type quality timeout"},
	{Verb: "screenshot.fullPage", On: supportWithPage, Method: "screenshotWholePage", Options: "saveToDisk:path clip type quality"},
	{Verb: "screenshot.element", On: target, Method: "screenshot", Args: "selector", Options: "saveToDisk:path type quality timeout"},

	{Verb: "expectScreenshot", On: supportWithPage, Method: "expectScreenshot", Args: "baseline",
		Options: "target fullPage mask tolerance threshold timeout"},
	{Verb: "expectTree", On: steptable.OnExpectation, Method: "toMatchAriaSnapshot", Args: "selector outline", Options: "timeout"},
	{Verb: "audit", On: supportWithPage, Method: "auditPage", Options: "selector rules tags skip axePath", Gives: true},
	{Verb: "content.verify", On: supportWithPage, Method: "verifyLayout", Options: "checks", Gives: true},

	{Verb: "setClock", On: supportWithPage, Method: "setClock", Args: "time", Options: "frozen fixed"},
	{Verb: "advanceClock", On: clock, Method: "runFor", Args: "by"},
	{Verb: "advanceClock", On: supportWithPage, Method: "advanceClock", Args: "by", Options: "skip"},

	{Verb: "storage.getCookies", On: supportWithPage, Method: "getCookies", Options: "url all", Gives: true},
	{Verb: "storage.setCookie", On: supportWithPage, Method: "setCookie",
		Options: "name value url domain path expires httpOnly secure sameSite"},
	{Verb: "storage.removeCookie", On: supportWithPage, Method: "removeCookie", Args: "name"},
	{Verb: "storage.getLocalStorage", On: supportWithPage, Method: "getLocalStorage", Args: "key?", Gives: true},
	{Verb: "storage.setLocalStorage", On: supportWithPage, Method: "setLocalStorage", Args: "key value"},
	{Verb: "storage.removeLocalStorage", On: supportWithPage, Method: "removeLocalStorage", Args: "key"},
	{Verb: "storage.getSessionStorage", On: supportWithPage, Method: "getSessionStorage", Args: "key?", Gives: true},
	{Verb: "storage.setSessionStorage", On: supportWithPage, Method: "setSessionStorage", Args: "key value"},
	{Verb: "storage.removeSessionStorage", On: supportWithPage, Method: "removeSessionStorage", Args: "key"},
	{Verb: "storage.clear", On: supportWithPage, Method: "clearStorage", Options: "types"},
	{Verb: "console.list", On: supportWithPage, Method: "consoleMessages", Options: "type limit offset", Gives: true},
	{Verb: "console.search", On: supportWithPage, Method: "searchConsole", Args: "pattern",
		Options: "flags type limit offset", Gives: true},
	{Verb: "console.clear", On: supportWithPage, Method: "clearConsole"},

	{Verb: "wait", On: page, Method: "waitForTimeout", Args: "ms"},
	{Verb: "wait", On: supportWithPage, Method: "waitFor", Options: "selector selectorGone expression timeoutMs"},
	{Verb: "assert", On: support, Method: "assertThat", Options: "left selector condition attribute operator right message timeoutMs"},
}

const (
	debugs  = "a Playwright test has no debugger"
	reports = "it gives a report of seq's own, which Playwright has nothing like"
)

// Steps is the table for Playwright.
var Steps = &steptable.Table{
	Library: "Playwright",
	Rows:    rows,
	Refusals: map[string]string{
		"breakpoint": debugs, "execution": debugs, "inspect": debugs, "getSourceCode": debugs,
		"connectDebugger": debugs, "disconnectDebugger": debugs,
		"content": reports, "detectModals": reports, "dom": reports, "find": reports, "performance": reports,
		"readPage": reports, "snapshot": reports, "tab.list": reports,
		"console":          "of the console's steps, only console.list, console.search and console.clear are exported",
		"network":          "of the network's steps, only network.list, network.search and network.setConditions are exported",
		"dismissModal":     "it finds the button by seq's own rules; click the button instead",
		"fillForm":         "it finds the fields by seq's own rules; fill each field instead",
		"initScript.clear": "the exported test keeps no handle on its init scripts",
		"pageTools":        "Playwright has no way to the tools that a page offers",
		"replay":           "`run` the sequence instead",
		"saveToDisk":       "use `request` instead",
		"screenshot":       "only pictures of the page or of an element are exported",
		"storage":          "read IndexedDB with indexedDB(), and change it with `eval`",
	},
	Idle: []string{
		"verify", "allowErrors", "detectChanges", "settleTimeout", "pollIntervalMs", "dismissStrategy", "meta",
		"revealValues", "autoSaveThreshold", "headless", "autoConnect", "port", "reason",
	},
	Around: []string{"allowErrors"},
}
