package record

import (
	"fmt"
	"strings"

	"seq/interp/locator"
)

// Kind says what happened.
type Kind string

// What a page reports of a person's input.
const (
	kindClick      Kind = "click"
	kindRightClick Kind = "rightClick"
	kindDrag       Kind = "drag"
	kindMove       Kind = "move"
	kindScroll     Kind = "scroll"
	kindKey        Kind = "key"
	kindInput      Kind = "input"
	// kindText is text that is typed at the focus, in a rich text editor.
	kindText Kind = "text"
	// kindRewrite follows input that the page changed, as a masked field does.
	kindRewrite Kind = "rewrite"
	// kindReaction follows a click into a field that changed the page.
	kindReaction Kind = "reaction"
	// kindMissed is input that no step can repeat. Its value names it.
	kindMissed Kind = "missed"
	kindSelect Kind = "select"
	kindCheck  Kind = "check"
	// kindChooser is a file chooser that the page opened by script.
	kindChooser Kind = "chooser"
	kindUpload  Kind = "upload"
	kindExpect  Kind = "expect"
	kindComment Kind = "comment"
)

// What the browser reports.
const (
	kindGoto    Kind = "goto"
	kindReload  Kind = "reload"
	kindBack    Kind = "back"
	kindForward Kind = "forward"
	// kindArrive is a navigation that the page began.
	kindArrive  Kind = "arrive"
	kindDialog  Kind = "dialog"
	kindPopup   Kind = "popup"
	kindOpenTab Kind = "openTab"
)

// What steers a recording, and is no part of it.
const (
	// kindHello comes from each new document, and kindTraverse from one whose script moves in the history.
	kindHello    Kind = "hello"
	kindTraverse Kind = "traverse"
	// kindParsed comes from a document once it has all its HTML.
	kindParsed Kind = "parsed"

	kindPause  Kind = "pause"
	kindReset  Kind = "reset"
	kindFinish Kind = "finish"
	kindCancel Kind = "cancel"
	kindPick   Kind = "pick"
	kindPicked Kind = "picked"
)

// Event is one thing that happened during a recording. None of its exported fields holds a password.
type Event struct {
	Kind Kind `json:"kind"`
	// Tab names the popup that it happened in; it is empty for the first tab.
	Tab    string          `json:"tab,omitempty"`
	Target locator.Locator `json:"target,omitempty"`
	// Element is the same for all events on one element.
	Element string `json:"element,omitempty"`
	Tag     string `json:"tag,omitempty"`
	// InFrame is set when X and Y are not the tab's own coordinates.
	InFrame bool `json:"inFrame,omitempty"`

	X      float64 `json:"x,omitempty"`
	Y      float64 `json:"y,omitempty"`
	ToX    float64 `json:"toX,omitempty"`
	ToY    float64 `json:"toY,omitempty"`
	DeltaX float64 `json:"deltaX,omitempty"`
	DeltaY float64 `json:"deltaY,omitempty"`
	// Viewport is the width and height that the coordinates belong to.
	Viewport []int `json:"viewport,omitempty"`
	// At is the point within the target, where that matters.
	At []int `json:"at,omitempty"`
	// To is where a drag was dropped, and ToAt the point within it, where that matters.
	To   locator.Locator `json:"to,omitempty"`
	ToAt []int           `json:"toAt,omitempty"`
	// RevealedBy is what must be hovered for the target to show.
	RevealedBy locator.Locator `json:"revealedBy,omitempty"`
	Count      int             `json:"count,omitempty"`
	Modifiers  []string        `json:"modifiers,omitempty"`

	Key    string `json:"key,omitempty"`
	Repeat bool   `json:"repeat,omitempty"`
	// Value is a field's text, a URL, a prompt's answer or a comment.
	Value  string   `json:"value,omitempty"`
	Values []string `json:"values,omitempty"`
	// Name is a field's accessible name.
	Name   string `json:"name,omitempty"`
	Keyed  bool   `json:"keyed,omitempty"`
	Secret bool   `json:"secret,omitempty"`
	Empty  bool   `json:"empty,omitempty"`
	// NewLine is set on input that breaks a line.
	NewLine bool `json:"newLine,omitempty"`
	// Checked is a box's tick, or whether a dialog was accepted.
	Checked bool `json:"checked,omitempty"`
	// State is what an expectation tests, and Category whether a comment is about a bug or a feature.
	State    string `json:"state,omitempty"`
	Category string `json:"category,omitempty"`

	// password tells one secret from another.
	password string
}

// String describes the event on one line.
func (e Event) String() string {
	parts := []string{string(e.Kind)}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(e.Category != "" && e.Category != string(kindComment), "(%s)", e.Category)
	add(e.Tag != "", "<%s>", e.Tag)
	add(e.Target != nil, "%s", e.Target)
	add(e.X != 0 || e.Y != 0, "at %g, %g", e.X, e.Y)
	add(e.Kind == kindDrag, "to %g, %g", e.ToX, e.ToY)
	add(e.Key != "", "%s", e.Key)
	add(e.Value != "", "%q", e.Value)
	add(e.Values != nil, "%q", e.Values)
	add(e.Secret, "(a secret)")
	add(e.Tab != "", "in %s", e.Tab)
	return strings.Join(parts, " ")
}
