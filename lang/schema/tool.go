package schema

import "slices"

// Tool is a named group of actions. A tool with one unnamed action is called by its own name.
type Tool struct {
	Name    string
	Doc     string
	Actions []*Action
}

// Param finds a parameter on any of the tool's actions. The JSON format accepts each of a tool's
// parameters on all of its actions, so JSON files may hold ones that mean nothing where they stand.
func (t *Tool) Param(name string) *Param {
	for _, action := range t.Actions {
		if param := action.Params.Named(name); param != nil {
			return param
		}
	}
	return nil
}

// Action returns the action of that name, or nil.
func (t *Tool) Action(name string) *Action {
	for _, action := range t.Actions {
		if action.Name == name {
			return action
		}
	}
	return nil
}

// ListedActions returns those that the manual and completion offer.
func (t *Tool) ListedActions() []*Action {
	return slices.DeleteFunc(slices.Clone(t.Actions), func(a *Action) bool { return !a.Listed() })
}

// Action is one thing that a step can do.
type Action struct {
	Name string
	Doc  string
	// Example is one or more steps that pass the checker.
	Example string
	Params  Params
	// OneOf lists sets of parameters, of which one must be given in full.
	OneOf [][]string
	// Result is the type that `let` captures; nil if there is none.
	Result *Type
	Verbs  []*Verb

	Effect Effect
	// Settles is set when the page must first finish what earlier steps began: the action looks only once,
	// would cut that work off, or cannot be tried again.
	Settles bool
	// Asserts is set when the action fails unless something is so.
	Asserts bool
	// Ends is set when no step runs after this one.
	Ends bool
	// Waits is set when the action bounds its own time, and the step budget does not apply.
	Waits bool
	// Launches is set when the action can supply the run's own browser, so `start` is opened after it.
	Launches bool
	// Refusal says why seq does not run the action. It still converts.
	Refusal string
	// ChromiumOnly is set when Firefox lets no driver do it.
	ChromiumOnly bool
	// Hidden is set when the action exists only for imported files. It runs, and no list of steps shows it.
	Hidden bool

	// Tool is set by NewRegistry.
	Tool *Tool
}

// FullName is how a step names the action in full: "storage.setCookie", or "request".
func (a *Action) FullName() string {
	if a.Name == "" {
		return a.Tool.Name
	}
	return a.Tool.Name + "." + a.Name
}

// Listed reports whether the manual and completion offer the action.
func (a *Action) Listed() bool { return !a.Hidden && a.Refusal == "" }

// OpensPage reports whether the action takes the current tab to an address that the step gives.
func (a *Action) OpensPage() bool {
	return a.Effect == Navigates && slices.ContainsFunc(a.Params, func(p Param) bool { return p.Required && p.Use == URL })
}

// Satisfied reports whether the given parameters complete one of the OneOf sets.
func (a *Action) Satisfied(given func(name string) bool) bool {
	return len(a.OneOf) == 0 || slices.ContainsFunc(a.OneOf, func(set []string) bool {
		return !slices.ContainsFunc(set, func(name string) bool { return !given(name) })
	})
}

// Effect says what an action does to the world. A read-only policy allows all but Acts.
type Effect int

// The effects. The zero value is the most guarded, so that an omission is safe.
const (
	// Acts changes a page or a server.
	Acts Effect = iota
	// Navigates moves between pages and tabs.
	Navigates
	// Looks only reads a page.
	Looks
	// Local touches no page and no server.
	Local
)

// Param is a named input of an action or a built-in.
type Param struct {
	Name     string
	Type     *Type
	Doc      string
	Required bool
	// Default is a string, a float64 or a bool; the tool receives it when the parameter is not given.
	Default any
	Use     Use
	// TakesNull is set on an optional parameter for which null is a value. For any other it means "left out".
	TakesNull bool
	// Executable is set when the value is no script itself but can come to run as one, as the body of a mock can.
	Executable bool
	// ChromiumOnly is set when Firefox can do what the parameter asks only for false, and for the Portable values.
	ChromiumOnly bool
	Portable     []string
	// ChromiumByDefault is set when leaving the parameter out, or its list empty, asks for more than the Portable values.
	ChromiumByDefault bool
	// Hidden is set when the parameter exists only for imported files. It is accepted, and no list shows it.
	Hidden bool
}

// Use says what a parameter's text stands for, so that it can be checked before a run.
type Use int

// The uses of a parameter.
const (
	Plain Use = iota
	// URL is an address that is opened or requested. --base-url applies to it.
	URL
	// CSS is a selector. Parameters of type Target are checked as one too.
	CSS
	// Key is a key or a chord, such as "Control+A".
	Key
	// Script is JavaScript: a js`…` literal, handed over unevaluated, or source text in a string.
	Script
	// RegexSource is the source of a JavaScript regex.
	RegexSource
	// InputFile is a path, from the sequence's folder, that must exist.
	InputFile
	// NewPage gives a name to a tab or a browser.
	NewPage
	// KnownPage names a tab or a browser that is open.
	KnownPage
	// SequenceName names a sequence that the step runs.
	SequenceName
	// Outline is an outline of roles and names; see package outline.
	Outline
	// DateFormat is a format of `date`; see package dateformat.
	DateFormat
)

// Params is a list of parameters.
type Params []Param

// Named returns the parameter of that name, or nil.
func (ps Params) Named(name string) *Param {
	for i := range ps {
		if ps[i].Name == name {
			return &ps[i]
		}
	}
	return nil
}

// Listed returns those that the manual, completion and advice offer.
func (ps Params) Listed() Params {
	return slices.DeleteFunc(slices.Clone(ps), func(p Param) bool { return p.Hidden })
}

// Names lists the parameters' names.
func (ps Params) Names() []string {
	names := make([]string, len(ps))
	for i := range ps {
		names[i] = ps[i].Name
	}
	return names
}

// Verb is a way to write an action as a step: a short name with positional parameters, or the full form.
type Verb struct {
	Name string
	// Doc and Example default to the action's.
	Doc     string
	Example string
	// Positional names the parameters that may be given without their names, in order.
	Positional []string
	// Fixed holds the arguments that the verb stands for, as doubleClick does for clickCount: 2.
	Fixed map[string]any

	// Action is set by NewRegistry.
	Action *Action
}

// IsFullForm reports whether the verb is the action's own name rather than a short one.
func (v *Verb) IsFullForm() bool { return !slices.Contains(v.Action.Verbs, v) }

// StepOptions may be given on any step.
var StepOptions = Params{
	{Name: "timeout", Type: Number, Doc: "How long the step may wait."},
	{Name: "after", Type: Number, Doc: "How long to pause before the step."},
	{Name: "meta", Type: Object, Hidden: true, Doc: "Keys of the step's JSON that have no other home."},
}

// waitOptions may be given on `wait until`, beside StepOptions.
var waitOptions = Params{{Name: "message", Type: String, Doc: "What to say if the condition does not hold."}}

// ExpectOptions may be given on `expect`, beside StepOptions.
var ExpectOptions = Params{
	waitOptions[0],
	{Name: "soft", Type: Boolean, Doc: "Go on if the condition does not hold, and fail the run at its end."},
}

// ForEachOptions may be given on `forEach`, beside StepOptions.
var ForEachOptions = Params{
	{Name: "filter", Type: String, Use: Script, Hidden: true, Doc: "An imported file's filter: JavaScript that reads `item` and `index`."},
}
