package schema

import "strings"

// Keyword is a word of the language that is neither a verb nor a built-in.
type Keyword struct {
	Name string
	Kind KeywordKind
	// Usage shows its shape, with capitals for what the author fills in.
	Usage string
	Doc   string
	// Example passes the checker, as a whole file or as the inside of a sequence.
	Example string
	Options Params
}

// KeywordKind says where a keyword stands.
type KeywordKind string

// The kinds of keyword.
const (
	Definition  KeywordKind = "definition"
	Declaration KeywordKind = "declaration"
	Statement   KeywordKind = "statement"
	Operator    KeywordKind = "operator"
)

// Keywords returns them all, in the order of the manual.
func Keywords() []Keyword {
	var all []Keyword
	add := func(kind KeywordKind, usage, doc, example string, options ...Param) {
		name, _, _ := strings.Cut(strings.TrimLeft(usage, "ABCDEFGHIJKLMNOPQRSTUVWXYZ "), " ")
		if strings.HasPrefix(usage, "wait until") {
			name = "wait until"
		}
		all = append(all, Keyword{Name: strings.TrimRight(name, "`…"), Kind: kind, Usage: usage, Doc: doc, Example: example, Options: options})
	}
	addDeclarations(add)
	addStatements(add)
	addOperators(add)
	return all
}

type addKeyword func(kind KeywordKind, usage, doc, example string, options ...Param)

func addDeclarations(add addKeyword) {
	add(Definition, "sequence NAME { }", "A test: declarations, then steps. Each run starts with fresh cookies and storage.",
		"sequence home {\n  goto \"/\"\n  expect heading(\"Welcome\") is visible\n}")
	add(Definition, "helper NAME { }", "Steps that run only when they are called. A helper reads its caller's variables, and what it sets is there afterwards.",
		"helper sign-in {\n  param user\n\n  fill label(\"Email\"), user\n  press \"Enter\"\n}")
	add(Declaration, "description TEXT", "What the sequence does.", `description "A member buys one lamp"`)
	add(Declaration, "outcome TEXT", "What should have happened by its end.", `outcome "The warehouse sees the order"`)
	add(Declaration, "start URL", "The page that is opened first. Relative addresses count from it, unless there is a base URL.", `start "http://localhost:3000/"`)
	add(Declaration, "tags NAME, NAME", "Labels by which `seq run --tag` selects sequences.", `tags ui, smoke`)
	add(Declaration, "browser NAME", "Another user, with cookies and storage of its own. `on NAME { }` runs steps there, and `given:` names a sequence that it starts from.",
		`browser warehouse, url: "/orders"`, BrowserOptions...)
	add(Declaration, "socket TEXT", "A part of the address of a WebSocket that must be open and healthy when the steps end.", `socket "/api/sync"`)
	add(Declaration, "param NAME: TYPE = DEFAULT", "An input, set by `--var`, by `[vars]` in seq.toml, by a row of `examples` or by `run`. The type and the default may be left out.",
		"param quantity: number = 1\n\nexpect count of \".line\" == quantity")
	add(Declaration, "secret NAME = DEFAULT", "A param whose value no text output or artifact shows.", "secret password = env(\"SHOP_PASSWORD\")\n\nfill label(\"Password\"), password")
	add(Declaration, "examples ROWS", "Runs the sequence once for each row, whose fields set params. ROWS is a list of objects, or the path of a CSV or JSON file.",
		"param word\nexamples [{word: \"lamp\"}, {word: \"desk\"}]\n\nfill searchbox(), word")
	add(Declaration, "given NAME, PARAM: VALUE", "Runs NAME once for each suite and set of arguments, and starts from a copy of the cookies, storage and variables that it left.",
		"sequence orders {\n  given signed-in\n\n  goto \"/orders\"\n}\n\nhelper signed-in {\n  goto \"/login?demo\"\n}")
	add(Declaration, "meta OBJECT", "Keys of the sequence's JSON that have no other home.", `meta {id: "seq-1"}`)
}

func addStatements(add addKeyword) {
	add(Statement, "let NAME = VALUE", "Keeps the value of an expression, or the result of a step. Variables live in one store for the whole run, and may be bound again.",
		"let reply = request \"/api/cart\"\nexpect reply.status == 200")
	add(Statement, "expect CONDITION", "Fails unless the condition holds. One that looks at the page is tried again for 5 s.", `expect text of "#count" == "1"`, ExpectOptions...)
	add(Statement, "wait until CONDITION { }", "Waits up to 15 s for a condition, across navigations. The block, if there is one, runs before each look.",
		`wait until ".spinner" is absent`, ExpectOptions...)
	add(Statement, "run NAME, PARAM: VALUE", "Runs a helper or a sequence here. The name is looked up in this file, then in the workspace.",
		"sequence shop {\n  goto \"/\"\n  run add, product: \"Lamp\"\n}\n\nhelper add {\n  param product\n\n  click row(product).button(\"Add\")\n}")
	add(Statement, "if CONDITION { }", "Looks once, without waiting, and runs the block if the condition holds.", "if \".banner\" is present {\n  click button(\"Accept\")\n}")
	add(Statement, "else { }", "Runs when the `if` before it does not. `else if` asks a further question.",
		"if checkbox(\"Gift\") is checked {\n  fill label(\"Note\"), \"Enjoy\"\n} else {\n  log \"no gift\"\n}")
	add(Statement, "forEach NAME in LIST where CONDITION max NUMBER { }",
		"Runs the block for each item, with its place from 0 in NAMEIndex. `where` and `max` may be left out; without `max`, over 100 items fail with LIMIT.",
		"forEach link in all(\"nav a\") where link.text != \"\" max 5 {\n  log link.href\n}", ForEachOptions...)
	add(Statement, "on NAME { }", "Runs the block in a declared browser or a named tab.", "openTab \"help\", url: \"/help\"\non help {\n  expect title == \"Help\"\n}")
	add(Statement, "teardown { }", "Runs last, also after a failure. A helper's waits until the whole run ends.",
		"goto \"/cart\"\n\nteardown {\n  request \"/api/cart\", method: \"DELETE\"\n}")
}

func addOperators(add addKeyword) {
	add(Operator, "A and B", "Both hold. B is looked at only if A does.", `expect "#a" is visible and "#b" is hidden`)
	add(Operator, "A or B", "At least one holds. B is looked at only if A does not.", `expect ".receipt" is visible or ".pending" is visible`)
	add(Operator, "not A", "A does not hold.", `expect not url contains "/login"`)
	add(Operator, "TARGET is STATE", "Asks the page about an element, a cookie or a storage entry. `is not` asks the opposite.", `expect button("Pay") is not disabled`)
	add(Operator, "READ of TARGET", "Reads something of an element, a cookie or a storage entry.", `expect text of "h1" == "Cart"`)
	add(Operator, "A contains B", "The text A holds the text B, or the list A has an item equal to B.", `expect texts of "li" contains "Lamp"`)
	add(Operator, "TEXT matches REGEX", "The text holds a match of the regex.", `expect url matches /orders\/\d+/`)
	add(Operator, "js`…`", "JavaScript that runs in the page. Its value is that of its last expression, and a promise is awaited. `{{x}}` passes x as a value.",
		"expect js`document.images.length` > 0")
}
