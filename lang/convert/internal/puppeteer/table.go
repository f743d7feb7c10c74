package puppeteer

import "seq/lang/convert/internal/steptable"

// steps is the table for Puppeteer.
var steps = &steptable.Table{
	Library: "Puppeteer", Rows: rows, Refusals: refusals,
	Idle: []string{"detectChanges", "settleTimeout", "pollIntervalMs", "dismissStrategy", "revealValues"},
}

// Short names for the rows below.
const (
	support         = steptable.InSupport
	supportWithPage = steptable.InSupportWithPage
)

const clickOptions = "clickCount button modifiers at:position position hold:delay allowErrors"

var rows = []steptable.Row{
	{Verb: "goto", On: supportWithPage, Method: "visit", Args: "url", Options: "waitUntil timeout"},
	{Verb: "reload", On: supportWithPage, Method: "reload", Options: "waitUntil ignoreCache timeout"},
	{Verb: "back", On: supportWithPage, Method: "travel", Args: "=-1"},
	{Verb: "forward", On: supportWithPage, Method: "travel", Args: "=1"},
	{Verb: "navigate.info", On: supportWithPage, Method: "pageInfo", Gives: true},

	{Verb: "click", On: supportWithPage, Method: "click", Args: "selector", Options: clickOptions},
	{Verb: "click", On: supportWithPage, Method: "click", Args: "x,y", Options: clickOptions},
	{Verb: "hover", On: supportWithPage, Method: "hover", Args: "selector"},
	{Verb: "input.mousemove", On: supportWithPage, Method: "hover", Args: "x,y"},
	{Verb: "drag", On: supportWithPage, Method: "drag", Args: "source target", Options: "steps"},
	{Verb: "drag", On: supportWithPage, Method: "drag", Args: "from to", Options: "steps"},
	{Verb: "scroll", On: supportWithPage, Method: "scroll", Options: "target x y deltaX deltaY"},
	{Verb: "tap", On: supportWithPage, Method: "tap", Args: "selector"},
	{Verb: "tap", On: supportWithPage, Method: "tap", Args: "x,y"},
	{Verb: "swipe", On: supportWithPage, Method: "swipe", Args: "selector", Options: "direction distance steps durationMs"},
	{Verb: "swipe", On: supportWithPage, Method: "swipe", Args: "from", Options: "to steps durationMs"},
	{Verb: "input.pinch", On: supportWithPage, Method: "pinch", Args: "scaleFactor", Options: "x y"},
	{Verb: "press", On: supportWithPage, Method: "press", Args: "key", Options: "target"},
	{Verb: "focus", On: supportWithPage, Method: "focus", Args: "selector"},
	{Verb: "input.focusNext", On: supportWithPage, Method: "press", Args: "='Tab'", Options: "count"},
	{Verb: "input.focusPrevious", On: supportWithPage, Method: "press", Args: "='Shift+Tab'", Options: "count"},
	{Verb: "type", On: supportWithPage, Method: "type", Args: "selector text", Options: "append delay verify"},
	{Verb: "fill", On: supportWithPage, Method: "fill", Args: "selector text", Options: "verify"},
	{Verb: "clear", On: supportWithPage, Method: "fill", Args: "selector =''", Options: "verify"},
	{Verb: "select", On: supportWithPage, Method: "select", Args: "selector option", Options: "verify"},
	{Verb: "check", On: supportWithPage, Method: "setChecked", Args: "selector =true", Options: "verify"},
	{Verb: "uncheck", On: supportWithPage, Method: "setChecked", Args: "selector =false", Options: "verify"},
	{Verb: "upload", On: supportWithPage, Method: "upload", Args: "selector files"},

	{Verb: "acceptDialog", On: supportWithPage, Method: "acceptDialog", Args: "text?", Gives: true},
	{Verb: "dismissDialog", On: supportWithPage, Method: "dismissDialog", Gives: true},
	{Verb: "answerDialogs", On: supportWithPage, Method: "answerDialogs", Args: "answer", Options: "text times type message"},
	{Verb: "download", On: supportWithPage, Method: "nextDownload", Gives: true},
	{Verb: "response", On: supportWithPage, Method: "nextResponse", Args: "url", Options: "method", Gives: true},
	{Verb: "request", On: supportWithPage, Method: "sendRequest", Args: "url",
		Options: "method headers body json form multipart auth followRedirects destination", Gives: true},
	{Verb: "exec", On: support, Method: "runProgram", Args: "command", Options: "stdin env cwd status", Gives: true},
	{Verb: "mock", On: supportWithPage, Method: "mock", Args: "url", Options: "status json body headers abort method"},
	{Verb: "unmock", On: supportWithPage, Method: "unmock", Args: "url?"},
	{Verb: "network.setConditions", On: supportWithPage, Method: "throttle", Args: "preset"},

	{Verb: "openTab", On: supportWithPage, Method: "openTab", Args: "reference", Options: "url"},
	{Verb: "adoptTab", On: support, Method: "adoptTab", Args: "reference", Options: "url title"},
	{Verb: "closeTab", On: support, Method: "closeTab", Args: "reference"},
	{Verb: "tab.rename", On: support, Method: "renameTab", Args: "reference newReference"},
	{Verb: "tab.switch", On: support, Method: "switchTab", Args: "reference"},

	{Verb: "storage.setCookie", On: supportWithPage, Method: "setCookie", Args: "name value",
		Options: "url domain path expires httpOnly secure sameSite"},
	{Verb: "storage.removeCookie", On: steptable.OnPage, Method: "deleteCookie", Options: "name"},
	{Verb: "storage.setLocalStorage", On: supportWithPage, Method: "setEntry", Args: "='localStorage' key value"},
	{Verb: "storage.removeLocalStorage", On: supportWithPage, Method: "setEntry", Args: "='localStorage' key"},
	{Verb: "storage.setSessionStorage", On: supportWithPage, Method: "setEntry", Args: "='sessionStorage' key value"},
	{Verb: "storage.removeSessionStorage", On: supportWithPage, Method: "setEntry", Args: "='sessionStorage' key"},

	{Verb: "viewport", On: steptable.OnPage, Method: "setViewport", Options: "width height"},
	{Verb: "emulate", On: supportWithPage, Method: "emulate",
		Options: "colorScheme media locale timezone userAgent headers offline network cpuThrottling mobile touch pixelRatio"},
	{Verb: "screenshot", On: supportWithPage, Method: "screenshot", Options: "saveToDisk fullPage"},
	{Verb: "screenshot.element", On: supportWithPage, Method: "screenshot", Options: "saveToDisk selector"},

	{Verb: "wait", On: support, Method: "pause", Args: "ms"},
	{Verb: "wait", On: supportWithPage, Method: "waitFor", Options: "selector selectorGone expression timeoutMs:timeout timeout"},
	{Verb: "assert", On: supportWithPage, Method: "assertThat",
		Options: "left selector condition attribute operator right message timeoutMs:timeout timeout"},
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
	"expectTree":       forLooking,
	"input":            "only whole clicks, drags and presses are exported",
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
