package live

import (
	"errors"
	"fmt"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/report"
	"seq/interp/value"
	"seq/lang/diag"
)

// Text is the statement that the run is paused at, on one line and masked.
func (p *Pause) Text() string {
	place := p.Where()
	if p.Step == nil {
		return p.Mask(value.Collapse(place.Source().Slice(place.Span)))
	}
	step := p.Step
	if _, edited := p.run.edits.latest(p.Place, step); edited != nil {
		step = edited
	}
	return p.Mask(interp.Headline(step))
}

// DescribeMatches lists what a locator found.
func (r Reply) DescribeMatches() string {
	lines := []string{diag.Count(r.Matches, "element")}
	for _, found := range r.Found {
		lines = append(lines, "  "+diag.Printable(found))
	}
	if more := r.Matches - len(r.Found); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// FailureOf makes the record of an error that came of something typed. That is no place in a
// file, so the record has one only if the step to blame stands in a sequence which was called.
func FailureOf(err error, mask func(string) string) *report.Failure {
	if failure, ok := errors.AsType[*interp.Failure](err); ok && len(failure.Calls) > 0 && mask != nil {
		record := report.FailureOf(failure, mask)
		record.Calls = record.Calls[:len(record.Calls)-1]
		return record
	}
	cause, ok := errors.AsType[*fault.Error](err)
	if !ok {
		cause = fault.New(fault.ToolFailed, "%w", err)
	}
	return &report.Failure{Code: cause.Code, Message: cause.Message, Found: cause.Found, Next: cause.Next, MayHaveActed: cause.MayHaveActed}
}
