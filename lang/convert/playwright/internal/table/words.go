package table

// LoadStates maps the values of waitUntil that Playwright spells in another way.
var LoadStates = map[string]string{"networkidle0": "networkidle", "networkidle2": "networkidle"}

// Finders maps the locators that take a text to Playwright's methods.
var Finders = map[string]string{
	"label": "getByLabel", "placeholder": "getByPlaceholder", "text": "getByText",
	"alt": "getByAltText", "title": "getByTitle", "testid": "getByTestId",
}

// OwnRoles are those for which getByRole finds other elements than seq does. The support file's byRole finds them.
var OwnRoles = []string{"complementary", "deletion", "form", "group", "region"}

// StateMatchers maps states to the matchers that mean the same of one element. The first two are the support file's.
var StateMatchers = map[string]string{
	"visible": "toBeSeen", "hidden": "toBeUnseen",
	"rendered": "toBeVisible", "enabled": "toBeEnabled", "disabled": "toBeDisabled",
	"checked": "toBeChecked", "focused": "toBeFocused", "editable": "toBeEditable",
}

// ReadMatchers maps reads to the matchers that test them for equality.
var ReadMatchers = map[string]string{
	"text": "toShowText", "texts": "toShowText", "content": "toHaveText", "contents": "toHaveText",
	"value": "toHaveValue", "count": "toHaveCount", "attr": "toHaveAttribute", "style": "toHaveCSS",
}

// PartMatchers maps reads to the matchers that look for a part in them.
var PartMatchers = map[string]string{"text": "toShowTextContaining", "content": "toContainText"}

// ValueMatchers maps operators to the matchers of plain values.
var ValueMatchers = map[string]string{
	"==": "toEqual", "contains": "toContain", "matches": "toMatch",
	">": "toBeGreaterThan", ">=": "toBeGreaterThanOrEqual", "<": "toBeLessThan", "<=": "toBeLessThanOrEqual",
}

// Readers maps reads to the support file's functions.
var Readers = map[string]string{
	"text": "textOf", "texts": "textsOf", "content": "contentOf", "contents": "contentsOf",
	"value": "valueOf", "count": "countOf", "html": "htmlOf", "attr": "attrOf", "style": "styleOf",
}

// WaitStates maps states to what locator.waitFor calls them.
var WaitStates = map[string]string{"rendered": "visible", "present": "attached", "absent": "detached"}

// WaitLimit is how long `wait until` waits by default, in milliseconds.
const WaitLimit = 15000.0

// RunLimit is how long a run of seq may take by default, in milliseconds.
const RunLimit = 300_000.0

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

// Words that export writes, and that import looks for.
const (
	// SupportName is the name of the support file, without its extension.
	SupportName = "seq-support"
	// SetUpName is that of the module which runs [suite] before.
	SetUpName = "seq-before"
	// CSSPrefix tells css("li") from the plain "li" where both would be page.locator('li').
	CSSPrefix = "css="
	// SeenSelector is the support file's selector for .visible().
	SeenSelector = "seq=visible"
)

// ContextOptions maps the parameters of `emulate` to Playwright's options for a context.
var ContextOptions = map[string]string{
	"colorScheme": "colorScheme", "reducedMotion": "reducedMotion", "forcedColors": "forcedColors", "locale": "locale",
	"timezone": "timezoneId", "geolocation": "geolocation", "permissions": "permissions", "offline": "offline", "userAgent": "userAgent",
	"touch": "hasTouch", "mobile": "isMobile", "pixelRatio": "deviceScaleFactor",
}
