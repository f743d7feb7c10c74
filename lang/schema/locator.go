package schema

import (
	"slices"
	"strings"
	"sync"
)

// Roles are the ARIA roles. Each is also a locator under its own name.
var Roles = strings.Fields(`alert alertdialog application article banner blockquote button caption cell checkbox
	code columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis
	feed figure form generic grid gridcell group heading img insertion link list listbox listitem log main mark
	marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph
	presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator
	slider spinbutton status strong subscript superscript switch tab table tablist tabpanel term textbox time
	timer toolbar tooltip tree treegrid treeitem`)

var exact = Param{Name: "exact", Type: Boolean, Doc: "Match the whole text, with its case."}

var roleParams = Params{
	{Name: "name", Type: Pattern, Doc: "Its accessible name: a part of it, in any case, or a regex."},
	exact,
	{Name: "level", Type: Number, Doc: "The level of a heading, a list item, a row or a tree item."},
	{Name: "checked", Type: Boolean},
	{Name: "disabled", Type: Boolean},
	{Name: "expanded", Type: Boolean},
	{Name: "pressed", Type: Boolean},
	{Name: "selected", Type: Boolean},
	{Name: "includeHidden", Type: Boolean, Doc: "Also match what assistive technology does not see."},
}

func byText(name, doc, example string) Builtin {
	return Builtin{Name: name, Doc: doc, Example: example, Result: Locator, Positional: 1, Params: Params{required("text", Pattern), exact}}
}

// Locators returns the built-ins that find elements. Each starts a chain or continues one.
var Locators = sync.OnceValue(func() Builtins {
	css := Param{Name: "selector", Type: String, Required: true, Use: CSS}
	all := Builtins{
		{Name: "role", Result: Locator, Positional: 2, Params: slices.Concat(Params{required("role", Enum(Roles...))}, roleParams),
			Doc: "Elements by ARIA role and accessible name.", Example: `click role("button", "Save")`},
		byText("label", "Controls by the text of their label.", `fill label("Email"), "ada@example.com"`),
		byText("placeholder", "Fields by their placeholder.", `fill placeholder("Search"), "lamp"`),
		byText("text", "The smallest elements that hold a text.", `expect text("Saved") is visible`),
		byText("alt", "Images by their alternative text.", `click alt("Logo")`),
		byText("title", "Elements by their title attribute.", `hover title("Help")`),
		function("testid", Locator, "Elements whose test id, by default data-testid, is exactly this.", `click testid("pay")`,
			required("text", Pattern)),
		function("css", Locator, "Elements by CSS, through shadow roots.", `click css(".cart li").first()`, css),
		function("xpath", Locator, "Elements by XPath.", `click xpath("//li[2]/a")`, required("selector", String)),
		function("ref", Locator, "The element that a snapshot named.", `click ref("e12")`, required("selector", String)),
		function("frame", Locator, "Goes on inside a frame: the one that the CSS matches, or else the one found so far.",
			`fill frame("#pay").label("Card"), "4242"`, Param{Name: "selector", Type: String, Use: CSS}),
	}
	for _, role := range Roles {
		all = append(all, Builtin{Name: role, Result: Locator, Positional: 1, Params: roleParams,
			Doc: "Elements with the ARIA role " + role + ".", Example: "expect " + role + "() is visible"})
	}
	return all
})

func holding(name, doc, example string) Builtin {
	return Builtin{Name: name, Doc: doc, Example: example, Result: Locator, Positional: 1,
		Params: Params{required("text", Pattern.Or(KindLocator)), exact}}
}

// Filters narrow a locator, and cannot start one.
var Filters = Builtins{
	function("nth", Locator, "The match at this place, from 0; from the end if negative.", `click button("Edit").nth(1)`,
		required("index", Number)),
	function("first", Locator, "The first match.", `click button("Edit").first()`),
	function("last", Locator, "The last match.", `click button("Edit").last()`),
	holding("having", "The matches that hold this text, or a match of this locator.", `click row().having("Ada").button("Edit")`),
	holding("without", "The matches that do not hold this text or locator.", `expect count of row().without("Guest") == 2`),
	function("visible", Locator, "The matches that are visible.", `click button("Close").visible()`),
	function("or", Locator, "These matches and those of another locator.", `click button("Accept").or(button("Allow"))`,
		required("other", Locator)),
	function("and", Locator, "The matches that another locator finds too.", `click button().and(title("Save"))`, required("other", Locator)),
}

// Callable finds the built-in that `name(…)` means: after a dot if chained, else on its own. It may return nil.
func Callable(name string, chained bool) *Builtin {
	others := Functions
	if chained {
		others = Filters
	}
	if found := others.Named(name); found != nil {
		return found
	}
	return Locators().Named(name)
}
