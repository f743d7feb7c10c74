package prove

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/fileio"
)

// Result is what was found.
type Result struct {
	Findings []diag.Diagnostic
	// Unsteady holds the outcome of each sequence that failed with no step left out. Its steps are not judged.
	Unsteady []*suite.Outcome
	// Sequences counts those that were judged, Steps their input steps, and Tries the runs with one left out.
	Sequences, Steps, Tries int
	// Fixed counts the findings that Fix has mended.
	Fixed int
}

// Fix writes the expectations that are certain, and takes their findings off the list.
func (r *Result) Fix() error {
	written := map[*diag.Source]bool{}
	for _, finding := range r.Findings {
		source := finding.Source
		if finding.Fix == nil || written[source] {
			continue
		}
		written[source] = true
		// A proof takes long enough for someone to go on editing.
		now, encoding, err := fileio.ReadSource(source.Path)
		if err != nil {
			return err
		}
		if now.Text != source.Text {
			return fmt.Errorf("%s has changed since the proof began, so nothing is written to it", source.Path)
		}
		text, applied := diag.ApplyFixes(source, r.Findings)
		if err := fileio.WriteAtomic(source.Path, encoding.Encode(text)); err != nil {
			return err
		}
		r.Fixed += applied
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(finding diag.Diagnostic) bool { return finding.Fix != nil })
	return nil
}

// Diagnostics gives the findings, and the failure of each sequence that was not judged.
func (r *Result) Diagnostics() []diag.Diagnostic {
	all := slices.Clone(r.Findings)
	for _, outcome := range r.Unsteady {
		failure, mask := outcome.Result.Failure, outcome.Result.Mask
		all = append(all, diag.Diagnostic{
			Source: failure.Source(), Span: failure.Span, Severity: diag.Error, Code: diag.Code(failure.Fault.Code),
			Message: mask(outcome.Title() + " is not steadily green, so it is not judged: " + failure.Fault.Message),
			Advice:  mask(failure.Fault.Next),
		})
	}
	return all
}

type jsonEntry struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Code     string `json:"code"`
	Message  string `json:"message"`
	Advice   string `json:"advice,omitempty"`
	Sequence string `json:"sequence,omitempty"`
}

// WriteJSON writes the findings, and the failure of each sequence that was not judged.
func (r *Result) WriteJSON(out io.Writer) error {
	document := struct {
		Findings []jsonEntry `json:"findings"`
		Unsteady []jsonEntry `json:"unsteady,omitempty"`
	}{Findings: []jsonEntry{}}
	for _, d := range r.Findings {
		entry := jsonEntry{File: d.Source.Path, Line: d.Source.Position(d.Span.Start).Line, Code: string(d.Code)}
		entry.Message, entry.Advice = d.Message, d.Advice
		document.Findings = append(document.Findings, entry)
	}
	for _, outcome := range r.Unsteady {
		failure := outcome.Result.Failure
		entry := jsonEntry{File: failure.Source().Path, Line: failure.Position().Line, Code: string(failure.Fault.Code)}
		entry.Message, entry.Sequence = outcome.Result.Mask(failure.Fault.Message), outcome.Result.Mask(outcome.Title())
		document.Unsteady = append(document.Unsteady, entry)
	}
	text, err := json.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s\n", diag.EscapeCommandsInJSON(text))
	}
	return err
}
