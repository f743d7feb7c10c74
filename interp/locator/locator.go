// Package locator describes, as plain data, which elements a step means and what it asks about them.
// The interpreter builds these values; the page script receives them as JSON.
package locator

import "slices"

// Kind says how a link finds or narrows elements.
type Kind string

// The kinds of link. Except for Selector and Ref, each is named as in a .seq file.
const (
	// Selector is a plain string target, and the only link of its locator: CSS on the top
	// document with one text test. Its first match is taken.
	Selector Kind = "selector"

	Role        Kind = "role"
	Label       Kind = "label"
	Placeholder Kind = "placeholder"
	Text        Kind = "text"
	Alt         Kind = "alt"
	Title       Kind = "title"
	TestID      Kind = "testid"
	CSS         Kind = "css"
	XPath       Kind = "xpath"
	// Ref is an element named by a snapshot.
	Ref Kind = "ref"
	// Frame continues in the document of the one frame element that Selector matches;
	// with no Selector, of the element found so far.
	Frame Kind = "frame"

	// Nth keeps one match; a negative Index counts from the end.
	Nth Kind = "nth"
	// Having keeps the matches that hold Match's text or a match of Inner; Without keeps the others.
	Having  Kind = "having"
	Without Kind = "without"
	Visible Kind = "visible"
	// Or adds, and And keeps only, what Inner finds in the same scope as the whole locator.
	Or  Kind = "or"
	And Kind = "and"
)

// Locator is a chain in which each link works on the matches of the one before.
type Locator []Link

// Link is one part of a chain.
type Link struct {
	Kind Kind `json:"kind"`
	// Selector is the CSS, XPath or ref of the kinds that take one.
	Selector string  `json:"selector,omitempty"`
	Role     string  `json:"role,omitempty"`
	Match    *Match  `json:"match,omitempty"`
	Index    int     `json:"index,omitempty"`
	Inner    Locator `json:"inner,omitempty"`
	// Level and States narrow a role. States holds checked, disabled, expanded, pressed,
	// selected and includeHidden.
	Level  int             `json:"level,omitempty"`
	States map[string]bool `json:"states,omitempty"`
}

// Match tests a text: as a substring ignoring case, whole if Exact, or as a JavaScript regex.
type Match struct {
	Text  string `json:"text"`
	Exact bool   `json:"exact,omitempty"`
	Regex bool   `json:"regex,omitempty"`
	Flags string `json:"flags,omitempty"`
}

// FromSelector returns the locator that a plain string target means.
func FromSelector(css string) Locator { return Locator{{Kind: Selector, Selector: css}} }

// Strict reports whether several matches are an error, as they are for all but a plain string.
func (l Locator) Strict() bool { return len(l) != 1 || l[0].Kind != Selector }

// Then returns l with one more link, leaving l as it is.
func (l Locator) Then(link Link) Locator { return append(slices.Clip(l), link) }
