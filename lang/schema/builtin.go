package schema

import "slices"

// Builtin is a word of the language that gives a value: a function, a locator, a read, a state or a global.
type Builtin struct {
	Name    string
	Doc     string
	Example string
	// The first Positional of Params are given without their names.
	Params     Params
	Positional int
	// Subject is the type that a read or a state is asked of.
	Subject *Type
	Result  *Type
	// Gives narrows Result by the arguments.
	Gives ResultRule
	// Hidden is set when it exists only for imported files. It works, and no list shows it.
	Hidden bool
}

// Builtins is a list of built-ins.
type Builtins []Builtin

// Named returns the built-in of that name, or nil.
func (bs Builtins) Named(name string) *Builtin {
	for i := range bs {
		if bs[i].Name == name {
			return &bs[i]
		}
	}
	return nil
}

// Names lists the built-ins' names.
func (bs Builtins) Names() []string {
	names := make([]string, len(bs))
	for i := range bs {
		names[i] = bs[i].Name
	}
	return names
}

// elementType is what all(T) gives for each match.
var elementType = Record(
	Field{Name: "index", Type: Number, Doc: "Its place among the matches, from 0."},
	Field{Name: "text", Type: String, Doc: "Its text, trimmed."},
	Field{Name: "id", Type: String.Or(KindNull)},
	Field{Name: "className", Type: String},
	Field{Name: "href", Type: String.Or(KindNull), Doc: "The attribute as written."},
	Field{Name: "value", Type: Any, Optional: true},
)

func required(name string, t *Type) Param { return Param{Name: name, Type: t, Required: true} }

func function(name string, result *Type, doc, example string, params ...Param) Builtin {
	return Builtin{Name: name, Doc: doc, Example: example, Params: params, Positional: len(params), Result: result}
}

func hidden(b Builtin) Builtin {
	b.Hidden = true
	return b
}

// Globals are the names that have a value unless a variable hides them.
var Globals = Builtins{
	{Name: "url", Result: String, Doc: "The address of the current page.", Example: `expect url contains "/thanks"`},
	{Name: "path", Result: String, Doc: "The path of the current page's address, without query or hash.", Example: `expect path == "/cart"`},
	{Name: "title", Result: String, Doc: "The title of the current page.", Example: `expect title == "Cart"`},
	{Name: "clipboard", Result: String, Doc: "The text on the clipboard.", Example: `expect clipboard contains "/invite/"`},
	{Name: "timestamp", Result: Number, Doc: "When the run began, in milliseconds since 1970.", Example: `let expiry = timestamp + 1h`},
	hidden(Builtin{
		Name: "undefined", Result: Null, Example: "let chosen = undefined",
		Doc: "JavaScript's `undefined` with Playwright's conventions, and `null` with seq's.",
	}),
}

// Functions are called by name. Those that make locators are in Locators.
var Functions = slices.Concat(coreFunctions, dataFunctions)

var coreFunctions = Builtins{
	function("random", String, "A short word that is new at each call.", `let user = "user-{{random()}}"`),
	function("env", Any, "An environment variable. Without a default, an unset one fails the run.", `let host = env("HOST", "localhost")`,
		required("name", String), Param{Name: "default", Type: Any}),
	function("fullUrl", String, "An address resolved against the base URL, else `start`.", `expect url == fullUrl("/")`,
		required("address", String)),
	function("all", ListOf(elementType), "Plain data about every match of a target.", `let links = all("nav a")`, required("target", Target)),
	function("len", Number, "The number of characters, items or keys.", `expect len(texts of "li") == 3`,
		required("value", &Type{Kind: KindString | KindList | KindObject})),
	function("number", Number, "The number that a text spells. Any other text fails the run.", `expect number(text of "#total") > 10`,
		required("value", String.Or(KindNumber))),
	function("string", String, "A value as text; lists and objects as compact JSON.",
		`fill "#size", string(count of "li")`, required("value", Any)),
	function("match", String, "The first group of a regex, or its whole match if it has none. No match fails the run.",
		`let id = match(url, /orders\/(\d+)/)`,
		required("text", String), required("regex", Regex)),
	function("trim", String, "A text without the white space at its ends.", `let name = trim(value of "#name")`, required("text", String)),
	function("lower", String, "A text in lower case.", `expect lower(title) contains "cart"`, required("text", String)),
	function("upper", String, "A text in upper case.", `expect upper(title) contains "CART"`, required("text", String)),
	hidden(function("rawBody", Any, "JSON's `{{var:x.body}}`: the `text` of a response, and the `body` of anything else.",
		"let reply = request \"/api/me\"\nexpect rawBody(reply) contains \"Ada\"", required("value", Any))),
	hidden(function("truthy", Boolean, "Whether JavaScript takes a value for true. Import writes it.",
		`expect truthy(attr("href") of link("Home"))`, required("value", Any))),
	hidden(function("scalar", Any, "The value itself, unless it is a list or an object. Import writes it where a spec asks for the very same one.",
		"let first = js`history.state`\nexpect js`history.state` == scalar(first)", required("value", Any))),
	hidden(function("same", Boolean, "JavaScript's `===`, but two equal lists or objects fail the run. Import writes it.",
		"expect same(js`scrollY`, 0)", required("value", Any), required("other", Any))),
	hidden(function("holds", Boolean, "Whether a condition in the form of an imported JSON file is met. A malformed one fails the run.",
		`expect holds("\{\{selector:#save}}")`, required("condition", String))),
	function("cookie", Stored, "A cookie of the current page, HttpOnly ones included.",
		`expect cookie("sid") is present`, required("name", String)),
	function("localStorage", Stored, "An entry of the page's localStorage.",
		`expect value of localStorage("theme") == "dark"`, required("key", String)),
	function("sessionStorage", Stored, "An entry of the page's sessionStorage.",
		`expect sessionStorage("draft") is absent`, required("key", String)),
	function("indexedDB", Stored, "A record of an IndexedDB store; without a key, any record of it.",
		`expect indexedDB("shop", "carts", "c1") is present`,
		required("db", String), required("store", String), Param{Name: "key", Type: String.Or(KindNumber)}),
}

// Reads stand before `of`.
var Reads = Builtins{
	{Name: "text", Subject: Target, Result: String,
		Doc: "The text that the element shows, with white space collapsed.", Example: `expect text of "h1" == "Cart"`},
	{Name: "texts", Subject: Target, Result: ListOf(String),
		Doc: "The shown text of every match that is rendered.", Example: `expect texts of "li" == ["Lamp", "Desk"]`},
	{Name: "content", Subject: Target, Result: String,
		Doc: "The element's text in the document, hidden parts included.", Example: `expect content of "h1" == "Cart"`},
	{Name: "contents", Subject: Target, Result: ListOf(String),
		Doc: "The content of every match, shown or not.", Example: `expect contents of "li" == ["Lamp", "Desk"]`},
	{
		Name: "value", Subject: Target.Or(KindStored), Result: String,
		Doc:     "What a field, a cookie or a storage entry holds. An IndexedDB record may be of any type.",
		Example: `expect value of label("Town") == "York"`,
	},
	{Name: "count", Subject: Target, Result: Number, Doc: "The number of matches.", Example: `expect count of row() == 3`},
	{Name: "html", Subject: Target, Result: String, Doc: "The element's outer HTML.", Example: `expect html of "#note" contains "<b>"`},
	{Name: "attr", Subject: Target, Result: String.Or(KindNull), Params: Params{required("name", String)}, Positional: 1,
		Doc: "An attribute of the element; null if it is not set.", Example: `expect attr("href") of link("Help") == "/help"`},
	{Name: "style", Subject: Target, Result: String, Params: Params{required("name", String)}, Positional: 1,
		Doc: "A computed CSS property of the element.", Example: `expect style("display") of "#menu" == "flex"`},
}

func state(name string, subject *Type, doc string) Builtin {
	return Builtin{Name: name, Subject: subject, Result: Boolean, Doc: doc, Example: `expect "#save" is ` + name}
}

// States stand after `is`.
var States = Builtins{
	state("present", Target.Or(KindStored), "There is a match, shown or not."),
	state("absent", Target.Or(KindStored), "There is no match."),
	state("visible", Target, "A person could see the match, after scrolling if need be."),
	state("rendered", Target, "The match has a box with an area, and no `visibility: hidden`. It may be transparent or clipped."),
	state("hidden", Target, "No match is visible; true when there is none."),
	state("hittable", Target, "A pointer can reach the match: nothing covers it."),
	state("enabled", Target, "The match is not disabled, by itself or by an ancestor."),
	state("disabled", Target, "The match is disabled, by itself or by an ancestor."),
	state("checked", Target, "The checkbox, radio button or switch is on."),
	state("focused", Target, "The match has the focus."),
	state("editable", Target, "The match is an enabled field that is not read-only."),
	{
		Name: "defined", Subject: Any, Result: Boolean, Doc: "The path leads to something other than null.",
		Example: "let reply = request \"/api/me\"\nexpect reply.body.name is defined",
	},
}
