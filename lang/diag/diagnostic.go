// Package diag holds what every stage needs to report a mistake: source positions,
// the one diagnostic type with its fixes, nearest names, and the renderers.
package diag

import "slices"

// Severity says whether a diagnostic stops a run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Code is the stable, kebab-case name of a kind of diagnostic, such as "unknown-verb".
type Code string

// Diagnostic is one finding about a source.
type Diagnostic struct {
	Source   *Source
	Span     Span
	Severity Severity
	Code     Code
	// Message stands alone: it quotes the offending word, and gives the nearest name or the type due.
	Message string
	// Advice says what to do about it.
	Advice  string
	Related []Related
	// Fix is set only when the edit is certain.
	Fix *Fix
}

// Related is another place that explains a diagnostic, such as a first definition.
type Related struct {
	Source  *Source
	Span    Span
	Message string
}

// Fix is a change to the diagnostic's own source that removes the mistake.
type Fix struct {
	Title string
	Edits []Edit
}

// Edit replaces a span with new text.
type Edit struct {
	Span Span
	Text string
}

// Replace returns the fix that writes text in place of span.
func Replace(span Span, text string) *Fix {
	return &Fix{Title: "Change to " + text, Edits: []Edit{{span, text}}}
}

// HasErrors reports whether any of the diagnostics is an error.
func HasErrors(list []Diagnostic) bool {
	for _, d := range list {
		if d.Severity == Error {
			return true
		}
	}
	return false
}

// Errors returns the errors of a list, which it leaves as it is.
func Errors(list []Diagnostic) []Diagnostic {
	return slices.DeleteFunc(slices.Clone(list), func(d Diagnostic) bool { return d.Severity != Error })
}
