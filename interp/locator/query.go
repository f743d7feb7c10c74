package locator

import "encoding/json"

// Query is one question about the elements that a locator matches.
type Query struct {
	Target Locator `json:"target"`
	// What is a state (present, absent, visible, hidden, rendered, hittable, enabled, disabled, checked,
	// focused, editable) or a read (text, texts, content, contents, value, count, html, attr, style, all, and
	// textContent, which is trimmed but not collapsed). The read found is true of any one match.
	// Two states are stricter ones, for `assert`: opaque is rendered with an opacity above 0, and
	// operable is enabled with neither `disabled` nor `aria-disabled`, whatever the element's role.
	What string `json:"what"`
	// Name is the attribute or the CSS property.
	Name string `json:"name,omitempty"`
}

// Answer is what the page said to a Query.
type Answer struct {
	Value json.RawMessage `json:"value"`
	// Matches counts the elements that the locator matched.
	Matches int `json:"matches"`
}

// AcceptsNone reports whether the query has an answer when nothing matches.
func (q Query) AcceptsNone() bool {
	return q.AcceptsSeveral() || q.What == "visible" || q.What == "rendered" || q.What == "opaque"
}

// AcceptsSeveral reports whether the query is about all matches rather than one.
func (q Query) AcceptsSeveral() bool {
	switch q.What {
	case "present", "absent", "hidden", "count", "texts", "contents", "all":
		return true
	}
	return false
}

// NearMiss says what a locator that matches nothing surely meant.
type NearMiss struct {
	// Link is the one that finds nothing, and ID the id in its selector that the page lacks.
	Link   Link   `json:"link"`
	ID     string `json:"id"`
	Reason string `json:"reason"`
	// Meant spells a locator that matches. A missing frame has none.
	Meant string `json:"meant"`
}

// Key spells the part that is in doubt.
func (m NearMiss) Key() string {
	switch {
	case m.ID != "":
		return m.ID
	case m.Link.Kind == TestID:
		return m.Link.Match.Text
	}
	return m.Link.String()
}
