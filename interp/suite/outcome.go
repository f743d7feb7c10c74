package suite

import (
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/lang/diag"
)

// Outcome is how a case ended.
type Outcome struct {
	*Case
	// Result is that of the last attempt, and Earlier holds the failed ones before it.
	Result  *interp.Result
	Earlier []*interp.Result
	// FailedSetup names the setup whose failure is this case's, as in "given sign-in" or "before seed".
	FailedSetup string
	// Setup is "given" or "before" for the run of a setup, which is no case of its own.
	Setup string
	// FailsSuite is set for a setup that failed only at its end, when no case could fail for it any more.
	FailsSuite bool
}

// Diagnostics puts a run's failures on their lines, and on each `run` that led there from another file.
func (o *Outcome) Diagnostics() []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, failure := range slices.Concat([]*interp.Failure{o.Result.Failure}, o.Result.SoftFailures) {
		if failure != nil {
			found = append(found, o.diagnosticsOf(failure)...)
		}
	}
	return found
}

func (o *Outcome) diagnosticsOf(failure *interp.Failure) []diag.Diagnostic {
	message := failure.Fault.Message
	if o.Example > 0 {
		message = "example " + strconv.Itoa(o.Example) + ": " + message
	}
	primary := diag.Diagnostic{
		Source: o.Sequence.File.Source, Span: o.Sequence.Name.Span, Severity: diag.Error, Code: diag.Code(failure.Fault.Code),
		Message: o.Result.Mask(strings.Join(append([]string{message}, failure.Fault.Found...), "\n")),
		Advice:  o.Result.Mask(failure.Fault.Next),
	}
	if failure.Sequence != nil {
		primary.Source, primary.Span = failure.Source(), failure.Span
	}
	found := []diag.Diagnostic{primary}
	for _, call := range failure.Calls {
		if call.Sequence != nil && call.Source() != found[len(found)-1].Source {
			caller := primary
			caller.Source, caller.Span = call.Source(), call.Span
			caller.Related = []diag.Related{{Source: primary.Source, Span: primary.Span, Message: "it failed here"}}
			found = append(found, caller)
		}
	}
	return found
}
