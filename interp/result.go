package interp

import (
	"errors"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

// Status is how a run, a teardown or a step ended.
type Status string

// The statuses.
const (
	Passed    Status = "passed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	Skipped   Status = "skipped"
)

// Result is the record of one run. Its texts have their secrets masked; source text has not, so show it through Mask.
type Result struct {
	Sequence *ir.Sequence
	Status   Status
	Started  time.Time
	Duration time.Duration
	// Failure is set when the status is Failed or Cancelled, and SkipReason when it is Skipped.
	Failure    *Failure
	SkipReason string
	// SoftFailures lists those of `expect` steps with `soft: true`, but for one that has become the run's Failure.
	SoftFailures []*Failure
	// KnownFailure is the failure by which a sequence that declares `fails` has passed.
	KnownFailure *Failure
	// Steps lists every step that began, nested ones too, in order.
	Steps    []*StepResult
	Warnings []Warning
	// Teardown is nil if there was none to run.
	Teardown *Teardown
	// Assets holds what the pages in its traces use: style sheets as text, and files as data URLs.
	Assets map[string]string

	secrets *secrets
}

// Mask hides the run's secrets in a text.
func (r *Result) Mask(text string) string { return r.secrets.mask(text) }

// MaskValue is Mask for each text in a value.
func (r *Result) MaskValue(v value.Value) value.Value { return r.secrets.maskValue(v) }

// Teardown covers all the teardown blocks of a run. Only one that is `required` can change the run's own status.
type Teardown struct {
	Status   Status
	Steps    []*StepResult
	Failures []*Failure
}

// Place is a statement in a sequence.
type Place struct {
	Sequence *ir.Sequence
	Span     diag.Span
}

// Source is the file that holds the place.
func (p Place) Source() *diag.Source { return p.Sequence.File.Source }

// Position is where the place starts.
func (p Place) Position() diag.Position { return p.Source().Position(p.Span.Start) }

// StepResult is the record of one step. It is complete once its StepEnded event is sent.
type StepResult struct {
	Place
	Step ir.Step
	// Text is the statement on one line, without its blocks.
	Text string
	// Number is that of the top-level step that holds this one, and Depth the count of blocks and calls around it.
	Number, Depth int
	Teardown      bool
	Status        Status
	Started       time.Time
	// Of Duration, App went to the page's own work, Waiting to waiting for a target or a condition, and Opening to getting a browser.
	Duration, App, Waiting, Opening time.Duration
	// Value is what the step gave.
	Value value.Value
	Logs  []string
	Files []File
	// Unmatched holds the targets that an `expect` found no match for, and passed by that.
	Unmatched []locator.Locator
	// Caught is the failure that a `try` went on after.
	Caught *Failure
	// Unproved is set if the step sent its input without looking for proof.
	Unproved bool
	// Picture is the page after the step, under Settings.Trace.
	Picture []byte
	// Trace is set under Settings.Trace, for a step that used its page.
	Trace *Trace

	// secretsKnown counts the secrets that there were when the step began.
	secretsKnown int
	usedPage     bool
}

// File is a file that a step produced.
type File struct{ Label, Path string }

// Failure is a fault, and where it happened.
type Failure struct {
	Fault *fault.Error
	// Place is the innermost failing statement, and Calls the `run` steps that led there, innermost first.
	Place
	Calls []Place
	// Step is the number of the top-level step, or 0 if no step is to blame.
	Step     int
	Evidence *Evidence

	scope  *Scope
	page   Connection
	target locator.Locator
	// debugged is set once a debugger has had its say, so that the blocks around do not ask again.
	debugged bool
	// late is the scope of the step to blame, if that had returned before its failure was heard.
	late *Scope
}

func (f *Failure) Error() string { return f.Fault.Error() }

func (f *Failure) Unwrap() error { return f.Fault }

// HasPlace reports whether an error already has its place: an earlier step, or one further in. It must be passed on as it is.
func HasPlace(err error) bool {
	_, placed := errors.AsType[*Failure](err)
	return placed
}

// Warning is something that a person should know, and that fails nothing.
type Warning struct {
	Place
	Code    string
	Message string
}

// Event is something that happened in a run. Events come in order, from the goroutine that runs it.
type Event struct {
	Kind EventKind
	Run  *Result
	// Step is set on StepStarted and StepEnded.
	Step *StepResult
}

// EventKind says what happened.
type EventKind int

// The kinds of event.
const (
	RunStarted EventKind = iota
	StepStarted
	StepEnded
	RunEnded
)
