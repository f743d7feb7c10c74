package schema

import (
	"slices"
	"sync"
)

// Keyword is a word of the language that is neither a verb nor a built-in. The parser, the manual and
// the editor all read this one list.
type Keyword struct {
	Name string
	Kind KeywordKind
	// Block says whether `{ … }` follows its line.
	Block BlockRule
	// Usage shows its shape, with capitals for what the author fills in.
	Usage string
	// Snippet is what an editor inserts for it, with the places to fill in marked as in LSP.
	Snippet string
	Doc     string
	// Example passes the checker, as a whole file or as the inside of a sequence.
	Example string
	Options Params
	// Hidden is set when the keyword exists only for imported files.
	Hidden bool
}

// KeywordKind says where a keyword stands.
type KeywordKind string

// The kinds of keyword. All but an Operator start a line.
const (
	Definition  KeywordKind = "definition"
	Declaration KeywordKind = "declaration"
	Statement   KeywordKind = "statement"
	Operator    KeywordKind = "operator"
)

// BlockRule says whether a statement has a block.
type BlockRule int

// The rules.
const (
	NoBlock BlockRule = iota
	OptionalBlock
	RequiredBlock
)

var allKeywords = sync.OnceValue(func() []Keyword {
	return slices.Concat(
		ofKind(Definition, definitionKeywords()),
		ofKind(Declaration, declarationKeywords()),
		ofKind(Statement, statementKeywords()),
		ofKind(Operator, operatorKeywords()),
	)
})

func ofKind(kind KeywordKind, keywords []Keyword) []Keyword {
	for i := range keywords {
		keywords[i].Kind = kind
	}
	return keywords
}

// Keywords returns those that the manual and completion offer, in the order of the manual.
func Keywords() []Keyword {
	return slices.DeleteFunc(slices.Clone(allKeywords()), func(k Keyword) bool { return k.Hidden })
}

var lineKeywords = sync.OnceValue(func() map[string]Keyword {
	byName := map[string]Keyword{}
	for _, keyword := range allKeywords() {
		if keyword.Kind != Operator {
			byName[keyword.Name] = keyword
		}
	}
	return byName
})

// LineKeyword returns the keyword of that name that starts a line. If there is none, the result is the zero Keyword.
func LineKeyword(name string) Keyword { return lineKeywords()[name] }

func definitionKeywords() []Keyword {
	return []Keyword{{
		Name: "sequence", Block: RequiredBlock, Usage: "sequence NAME { }", Snippet: "sequence ${1:name} {\n\t$0\n}",
		Doc:     "A test: declarations, then steps. Each run starts with fresh cookies and storage.",
		Example: "sequence home {\n  goto \"/\"\n  expect heading(\"Welcome\") is visible\n}",
	}, {
		Name: "helper", Block: RequiredBlock, Usage: "helper NAME { }", Snippet: "helper ${1:name} {\n\t$0\n}",
		Doc: "Steps that run only when they are called. A helper reads its caller's variables. " +
			"What it sets is there afterwards, unless it gives a result with `return`.",
		Example: "helper sign-in {\n  param user\n\n  fill label(\"Email\"), user\n  press \"Enter\"\n}",
	}}
}

func declarationKeywords() []Keyword {
	return []Keyword{{
		Name: "description", Usage: "description TEXT", Snippet: `description "$1"`,
		Doc:     "What the sequence does.",
		Example: `description "A member buys one lamp"`,
	}, {
		Name: "outcome", Usage: "outcome TEXT", Snippet: `outcome "$1"`,
		Doc:     "What should have happened by its end.",
		Example: `outcome "The warehouse sees the order"`,
	}, {
		Name: "start", Usage: "start URL", Snippet: `start "$1"`, Options: startOptions,
		Doc:     "The page that is opened first. Relative addresses count from it, unless there is a base URL.",
		Example: `start "http://localhost:3000/"`,
	}, {
		Name: "tags", Usage: "tags NAME, NAME", Snippet: "tags $1",
		Doc:     "Labels by which `seq run --tag` selects sequences.",
		Example: `tags ui, smoke`,
	}, {
		Name: "timeout", Usage: "timeout DURATION", Snippet: "timeout ${1:2m}",
		Doc:     "How long one run of the sequence may take.",
		Example: `timeout 2m`,
	}, {
		Name: "retries", Usage: "retries NUMBER", Snippet: "retries ${1:1}",
		Doc:     "How often a failed run of the sequence is tried again.",
		Example: `retries 2`,
	}, {
		Name: "lock", Usage: "lock TEXT", Snippet: `lock "$1"`,
		Doc:     "Sequences that hold a lock of the same name take turns. A helper's lock is held by every sequence that calls it.",
		Example: `lock "settings"`,
	}, {
		Name: "fails", Usage: "fails TEXT", Snippet: `fails "${1:reason}"`,
		Doc:     "Says why the sequence is known to fail. A failure then passes, and a pass is UNEXPECTED_PASS.",
		Example: `fails "The total leaves out the tax"`,
	}, {
		Name: "browser", Usage: "browser NAME", Snippet: "browser ${1:name}", Options: BrowserOptions,
		Doc: "Another user, with cookies and storage of its own. " +
			"`on NAME { }` runs steps there, and `given:` names a sequence that it starts from.",
		Example: `browser warehouse, url: "/orders"`,
	}, {
		Name: "socket", Usage: "socket TEXT", Snippet: `socket "$1"`,
		Doc:     "A part of the address of a WebSocket that must be open and healthy when the steps end.",
		Example: `socket "/api/sync"`,
	}, {
		Name: "param", Usage: "param NAME: TYPE = DEFAULT", Snippet: "param ${1:name}",
		Doc: "An input, set by `--var`, by `[vars]` in seq.toml, by a row of `examples` or by `run`. " +
			"The type and the default may be left out.",
		Example: "param quantity: number = 1\n\nexpect count of \".line\" == quantity",
	}, {
		Name: "secret", Usage: "secret NAME = DEFAULT", Snippet: `secret ${1:name} = env("$2")`,
		Doc:     "A param whose value no text output or artifact shows.",
		Example: "secret password = env(\"SHOP_PASSWORD\")\n\nfill label(\"Password\"), password",
	}, {
		Name: "examples", Usage: "examples ROWS", Snippet: "examples [\n\t{$1}\n]",
		Doc:     "Runs the sequence once for each row, whose fields set params. ROWS is a list of objects, or the path of a CSV or JSON file.",
		Example: "param word\nexamples [{word: \"lamp\"}, {word: \"desk\"}]\n\nfill searchbox(), word",
	}, {
		Name: "given", Usage: "given NAME, PARAM: VALUE", Snippet: "given $1",
		Doc: "Runs NAME once for each suite and set of arguments, " +
			"and starts from a copy of the cookies, storage and variables that it left.",
		Example: "sequence orders {\n  given signed-in\n\n  goto \"/orders\"\n}\n\nhelper signed-in {\n  goto \"/login?demo\"\n}",
	}, {
		Name: "meta", Usage: "meta OBJECT", Snippet: "meta {$1}", Hidden: true,
		Doc:     "Keys of the sequence's JSON that have no other home.",
		Example: `meta {id: "seq-1"}`,
	}}
}

func statementKeywords() []Keyword {
	return []Keyword{{
		Name: "let", Usage: "let NAME = VALUE", Snippet: "let ${1:name} = $2",
		Doc: "Keeps the value of an expression, or the result of a step or a helper. A variable may be bound again. " +
			"Outside any block it defines a value, or with `let NAME(PARAM) = VALUE` a function, for the whole workspace.",
		Example: "let column(name) = css(\".column\").having(heading(name))\n\n" +
			"sequence board {\n  goto \"/board\"\n  let cards = count of column(\"Done\").link()\n  expect cards > 0\n}",
	}, {
		Name: "expect", Usage: "expect CONDITION", Snippet: "expect $1", Options: ExpectOptions,
		Doc:     "Fails unless the condition holds. One that looks at the page is tried again for 5 s.",
		Example: `expect text of "#count" == "1"`,
	}, {
		Name: "wait until", Block: OptionalBlock, Usage: "wait until CONDITION { }", Snippet: "wait until $1", Options: waitOptions,
		Doc:     "Waits up to 15 s for a condition, across navigations. The block, if there is one, runs before each look.",
		Example: `wait until ".spinner" is absent`,
	}, {
		Name: "run", Usage: "run NAME, PARAM: VALUE", Snippet: "run $1",
		Doc: "Runs a helper or a sequence here. The name is looked up in this file, then in the workspace.",
		Example: "sequence shop {\n  goto \"/\"\n  run add, product: \"Lamp\"\n}\n\n" +
			"helper add {\n  param product\n\n  click row(product).button(\"Add\")\n}",
	}, {
		Name: "return", Usage: "return VALUE", Snippet: "return $1",
		Doc: "Ends a helper, and gives the value to `let NAME = run …`. Such a helper keeps its variables to itself. " +
			"Without a value it only ends the helper or sequence.",
		Example: "sequence order {\n  let id = run new-order\n  goto \"/orders/{{id}}\"\n}\n\n" +
			"helper new-order {\n  let made = request \"/api/orders\", method: \"POST\"\n  return made.body.id\n}",
	}, {
		Name: "if", Block: RequiredBlock, Usage: "if CONDITION { }", Snippet: "if $1 {\n\t$0\n}",
		Doc:     "Looks once, without waiting, and runs the block if the condition holds.",
		Example: "if \".banner\" is present {\n  click button(\"Accept\")\n}",
	}, {
		Name: "else", Block: RequiredBlock, Usage: "else { }", Snippet: "else {\n\t$0\n}",
		Doc:     "Runs when the `if` before it does not. `else if` asks a further question.",
		Example: "if checkbox(\"Gift\") is checked {\n  fill label(\"Note\"), \"Enjoy\"\n} else {\n  log \"no gift\"\n}",
	}, {
		Name: "forEach", Block: RequiredBlock, Usage: "forEach NAME in LIST where CONDITION max NUMBER { }",
		Snippet: "forEach ${1:item} in $2 {\n\t$0\n}", Options: ForEachOptions,
		Doc: "Runs the block for each item, with its place from 0 in NAMEIndex. " +
			"`where` and `max` may be left out; without `max`, over 100 items fail with LIMIT.",
		Example: "forEach link in all(\"nav a\") where link.text != \"\" max 5 {\n  log link.href\n}",
	}, {
		Name: "while", Block: RequiredBlock, Usage: "while CONDITION max NUMBER { }", Snippet: "while $1 {\n\t$0\n}",
		Doc: "Looks once before each round, without waiting, and runs the block as long as the condition holds. " +
			"`max` may be left out; without it, over 100 rounds fail with LIMIT.",
		Example: "while button(\"Load more\") is visible max 10 {\n  click button(\"Load more\")\n}",
	}, {
		Name: "break", Usage: "break", Snippet: "break",
		Doc:     "Ends the innermost `forEach` or `while`.",
		Example: "forEach page in 1..5 {\n  goto \"/orders?page={{page}}\"\n  if row(\"Lamp\") is present { break }\n}",
	}, {
		Name: "continue", Usage: "continue", Snippet: "continue",
		Doc:     "Ends this round of the innermost `forEach` or `while`.",
		Example: "forEach page in 1..5 {\n  goto \"/orders?page={{page}}\"\n  if row(\"Lamp\") is absent { continue }\n  log page\n}",
	}, {
		Name: "try", Block: RequiredBlock, Usage: "try { } catch NAME { }", Snippet: "try {\n\t$0\n} catch ${1:error} {\n}",
		Doc: "Runs the block, and the `catch` block if one of its steps fails. " +
			"A cancellation, a lost browser and the end of the run's time are not caught.",
		Example: "try {\n  click button(\"Accept\"), timeout: 1s\n} catch {\n  log \"no banner\"\n}",
	}, {
		Name: "catch", Block: RequiredBlock, Usage: "catch NAME { }", Snippet: "catch ${1:error} {\n\t$0\n}",
		Doc:     "Runs when the `try` before it fails. NAME, which may be left out, holds the failure's `code` and `message`.",
		Example: "try {\n  click button(\"Delete\"), timeout: 1s\n} catch error {\n  expect error.code == \"NOT_FOUND\"\n}",
	}, {
		Name: "on", Block: RequiredBlock, Usage: "on NAME { }", Snippet: "on $1 {\n\t$0\n}",
		Doc:     "Runs the block in a declared browser or a named tab.",
		Example: "openTab \"help\", url: \"/help\"\non help {\n  expect title == \"Help\"\n}",
	}, {
		Name: "teardown", Block: RequiredBlock, Usage: "teardown { }", Snippet: "teardown {\n\t$0\n}", Options: teardownOptions,
		Doc:     "Runs last, also after a failure. A helper's waits until the whole run ends.",
		Example: "goto \"/cart\"\n\nteardown {\n  request \"/api/cart\", method: \"DELETE\"\n}",
	}}
}

func operatorKeywords() []Keyword {
	return []Keyword{{
		Name: "and", Usage: "A and B", Snippet: "and ",
		Doc:     "Both hold. B is looked at only if A does.",
		Example: `expect "#a" is visible and "#b" is hidden`,
	}, {
		Name: "or", Usage: "A or B", Snippet: "or ",
		Doc:     "At least one holds. B is looked at only if A does not.",
		Example: `expect ".receipt" is visible or ".pending" is visible`,
	}, {
		Name: "not", Usage: "not A", Snippet: "not ",
		Doc:     "A does not hold.",
		Example: `expect not url contains "/login"`,
	}, {
		Name: "is", Usage: "TARGET is STATE", Snippet: "is ",
		Doc:     "Asks the page about an element, a cookie or a storage entry. `is not` asks the opposite.",
		Example: `expect button("Pay") is not disabled`,
	}, {
		Name: "of", Usage: "READ of TARGET", Snippet: "of ",
		Doc:     "Reads something of an element, a cookie or a storage entry.",
		Example: `expect text of "h1" == "Cart"`,
	}, {
		Name: "contains", Usage: "A contains B", Snippet: "contains ",
		Doc:     "The text A holds the text B, the list A has an item equal to B, or the object A has all that the object B has, at any depth.",
		Example: `expect texts of "li" contains "Lamp"`,
	}, {
		Name: "matches", Usage: "TEXT matches REGEX", Snippet: "matches /$1/",
		Doc:     "The text holds a match of the regex.",
		Example: `expect url matches /orders\/\d+/`,
	}, {
		Name: "for", Usage: "[VALUE for NAME in LIST where CONDITION]", Snippet: "for ${1:item} in $2",
		Doc:     "Makes a list of one value for each item of another. `where` may be left out. `1..5` is the list of the numbers from 1 to 5.",
		Example: `expect texts of "li" == ["Row {{n}}" for n in 1..5 where n != 3]`,
	}, {
		Name: "js", Usage: "js`…`", Snippet: "js`$1`",
		Doc: "JavaScript that runs in the page. Its value is that of its last expression, and a promise is awaited. " +
			"`{{x}}` passes x as a value, and a locator as its element.",
		Example: "expect js`document.images.length` > 0",
	}, {
		Name: "node", Usage: "node`…`", Snippet: "node`$1`",
		Doc: "JavaScript that runs in Node, in one process for the run, from the file's folder. " +
			"It can `import()` the project's modules, TypeScript too. It is a value as js`…` is, or a step on a line of its own.",
		Example: "let id = node`(await import(\"node:crypto\")).randomUUID()`\nfill label(\"Reference\"), id",
	}}
}
