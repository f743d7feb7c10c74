package assist

import (
	"slices"

	"seq/lang/pagenames"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// pageNames offers, inside the text of a locator, the names that the page had at this line when the sequence last ran.
func (c *completer) pageNames(before tokens) {
	locator := locatorAt(before)
	if locator == "" || c.sequence == nil {
		return
	}
	for _, name := range pagenames.At(c.sequence, c.file.Source.Line(c.caret.Word.Start))[locator] {
		c.offer(Completion{Label: name, Kind: KindValue, Detail: "in the last run", Text: c.quoted(name, syntax.Quote), rank: rankNeeded})
	}
}

// locatorAt returns the role or the locator whose text the caret stands for, or "".
func locatorAt(before tokens) string {
	open := before.opener()
	if open < 0 || !before[open].Is("(") || before[open].Prefix {
		return ""
	}
	name, args := before[:open].at(-1).Text, before[open+1:]
	switch {
	case name == "role" && len(args) == 2 && args[1].Is(","):
		return nameOf(args[0])
	case len(args) > 0 || name == "role":
		return ""
	case slices.Contains([]string{"having", "without"}, name):
		return "text"
	case schema.Locators().Named(name) != nil:
		return name
	}
	return ""
}
