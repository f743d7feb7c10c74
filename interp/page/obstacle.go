package page

import (
	"strings"

	"seq/interp/fault"
)

// obstacle is why the page script would not have input go to a target.
type obstacle struct {
	Element, Reason string
	// Name is the option that a list lacks.
	Name  string
	Found []string
}

// remedies holds the next step for each reason that the page script gives.
var remedies = map[string]string{
	"is hidden":               "Do first what reveals it, such as opening its menu or hovering over its parent.",
	"is disabled":             "Do first what enables it, or raise the step's timeout if that takes long.",
	"is read-only":            "Do first what makes it editable, or use the picker that sets it.",
	"is inert":                "Close the dialog or panel that has made this part of the page inert.",
	"is clipped away":         "A box around it leaves it no room. Do first what opens that box, such as hovering over it.",
	"is covered":              "Close or dismiss what covers it first.",
	"is outside the window":   "No scrolling brings it into view. Open the panel that holds it, or use a larger viewport.",
	"is moving":               "It never came to rest. Raise the step's timeout if its animation is long.",
	"keeps being replaced":    "The page redraws it all the time. Wait until that has stopped.",
	"takes no pointer events": "Its style is pointer-events: none. Do first what enables it, or aim at its parent.",
	"is a frame":              "Aim at something inside it, as in frame(…).button(…).",
	"does not keep the focus": "Keys go where the focus is. Close what takes it away, or aim at an element that can have it.",
	"takes no text":           "Aim at an input, a textarea or an editable element. Use check, upload or click for other controls.",
	"is a list":               "Use select to choose an option.",
	"is not a list":           "select works on a <select>. For a list that the page draws itself, click it and then its option.",
	"has no option":           "Give an option's whole label, or its value.",
	"refuses the value": "Write it as HTML does: 2031-04-09, 14:30, 2031-04-09T14:30, 2031-04, " +
		"2031-W15, #ff8800, or a step of the range.",
}

// asError gives a notYet, unless no waiting can help.
func (o *obstacle) asError(target Target, atOnce bool) error {
	failure := fault.New(fault.NotActionable, "%s %s", target, o.Reason).WithNext("%s", remedies[o.Reason])
	failure.Found = append([]string{o.Element}, o.Found...)
	switch o.Reason {
	case "is covered":
		failure.Message += " by " + strings.Join(o.Found, ", ")
		failure.Found = o.Found
	case "has no option":
		failure.Code, failure.Found = fault.NotFound, o.Found
		failure.Message += ` "` + o.Name + `"`
	case "refuses the value":
		failure.Code = fault.ValueMismatch
		return failure
	}
	return &notYet{reason: failure, atOnce: atOnce}
}

// undelivered is what is known of input that brought no proof.
type undelivered struct {
	// Struck is what the input would have hit instead of Element.
	Element, Struck string
	// Replaced is set if the element has left its document, and Gone if the document has gone.
	Replaced, Gone bool
	Aimed, Pressed bool
	// Interrupted is set if other work took the element from under a press that caused nothing.
	Interrupted bool
	// ByPage is set if what lost the input was the page's own answer to it, which a person would get too.
	ByPage bool
}

// missed explains input that the guard swallowed.
func (u undelivered) missed(target Target) *fault.Error {
	failure := fault.New(fault.NotActionable, "%s was moved, covered or disabled as the input arrived", target).
		WithNext("Wait until the page has stopped changing around it.")
	if u.Struck != "" {
		failure.Found = []string{u.Struck}
	}
	return failure
}

// interrupted explains a press that made no click, should no later try make one.
func (u undelivered) interrupted(target Target) *fault.Error {
	return fault.New(fault.NotActionable, "%s keeps being redrawn or moved between the press and the release", target).
		WithFound(u.Element).WithNext("Wait until the page has stopped changing around it.")
}

func (u undelivered) fault(target Target, what string) *fault.Error {
	why, next := "the page never saw it", "The browser dropped it, or a frame took it. Check what lies over the target."
	switch {
	case u.Gone:
		why, next = "the page navigated first", "Wait for the navigation, with an expect, before this step."
	case u.Pressed && u.Replaced && u.ByPage:
		why = "the page replaced the element between the press and the release, and did nothing else"
		next = "A person's click would be lost too. Check what the page redraws on mousedown."
	case u.Pressed && u.Replaced:
		why = "other work replaced the element after the press, which had already had an effect and so was not repeated"
		next = "Wait, with an expect, for what the page was about to draw."
	case u.Pressed:
		why, next = "only the press arrived", "The element moved from under the pointer, or a listener further out stopped the rest."
	case u.Aimed:
		why = "a listener further out stopped it on its way down, and the page showed no reaction"
		next = "Look for a capturing listener that calls stopPropagation."
	}
	failure := fault.New(fault.NotDelivered, "%s did not reach %s: %s", what, target, why).WithNext("%s", next)
	if u.Element != "" {
		failure.Found = []string{u.Element}
	}
	return failure
}
