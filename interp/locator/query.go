package locator

import "encoding/json"

// Query is one question about the elements that a locator matches.
type Query struct {
	Target Locator `json:"target"`
	// What is a state (present, absent, visible, hidden, hittable, enabled, disabled, checked,
	// focused, editable) or a read (text, texts, value, count, html, attr, style, all, and
	// textContent, which is trimmed but not collapsed).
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
func (q Query) AcceptsNone() bool { return q.AcceptsSeveral() || q.What == "visible" }

// AcceptsSeveral reports whether the query is about all matches rather than one.
func (q Query) AcceptsSeveral() bool {
	switch q.What {
	case "present", "absent", "hidden", "count", "texts", "all":
		return true
	}
	return false
}
