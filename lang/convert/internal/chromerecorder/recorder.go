// Package chromerecorder reads the JSON that the Recorder panel of Chrome's DevTools saves.
package chromerecorder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// The codes of this package's diagnostics.
const (
	codeUnreadable diag.Code = "bad-recording"
	codeUnknown    diag.Code = "unknown-recorded-step"
)

// Explanations is the manual's entry for each code.
func Explanations() []diag.Explanation {
	return []diag.Explanation{
		{Code: codeUnreadable, Severity: diag.Error, Title: "The file is no Chrome recording",
			Text: "A recording is a JSON object with a `title` and a list of `steps`, as the Recorder panel exports it."},
		{Code: codeUnknown, Severity: diag.Warning, Title: "A recorded step has no equivalent",
			Text: "It becomes a `fail` step with its JSON as a comment, so that the sequence cannot pass without it."},
	}
}

// Recording is a recording as a sequence.
type Recording struct {
	// File is nil if there is an error among the diagnostics.
	File        *ir.File
	Diagnostics []diag.Diagnostic
	// Converted of Total steps have an equivalent.
	Converted, Total int
}

// flow is a recording as it is saved.
type flow struct {
	Title             string
	Timeout           float64
	SelectorAttribute string
	Steps             []json.RawMessage
}

// step has the fields of every type of step.
type step struct {
	Type, Target, URL, Value, Key, Button, DeviceType, Operator, Expression, Name string

	Selectors      []chain
	Frame          []float64
	AssertedEvents []struct{ URL string }

	Timeout, Width, Height, X, Y, OffsetX, OffsetY, Download, Upload, Latency, DeviceScaleFactor float64

	IsMobile, HasTouch bool

	Count                  *float64
	Visible                *bool
	Attributes, Properties map[string]any
}

// Is reports whether a JSON file is a recording.
func Is(src *diag.Source) bool {
	var keys map[string]json.RawMessage
	if json.Unmarshal([]byte(src.Text), &keys) != nil {
		// A broken one must not be passed over as some other file.
		return strings.Contains(src.Text, `"steps"`) && strings.Contains(src.Text, `"selectors"`)
	}
	return keys["steps"] != nil && keys["commands"] == nil && (keys["title"] != nil || strings.Contains(src.Text, `"selectors"`))
}

// Read converts a recording. The file has the path of the source.
func Read(src *diag.Source, registry *schema.Registry) Recording {
	var saved flow
	if err := json.Unmarshal([]byte(src.Text), &saved); err != nil {
		return unreadable(src, err)
	}
	result := Recording{Total: len(saved.Steps)}
	w := &writer{registry: registry, flow: saved, tabs: map[string]string{}, screen: screen{pixelRatio: 1}}
	from := max(strings.Index(src.Text, `"steps"`), 0)
	for _, raw := range saved.Steps {
		start := from + max(strings.Index(src.Text[from:], string(raw)), 0)
		from = min(start+len(raw), len(src.Text))
		if err := w.convert(raw); err != nil {
			w.addFailure(raw, err)
			result.Diagnostics = append(result.Diagnostics, diag.Diagnostic{
				Source: src, Span: diag.Span{Start: start, End: from}, Severity: diag.Warning, Code: codeUnknown,
				Message: "this step was not converted: " + err.Error(), Advice: "Write it by hand, in place of its `fail` step.",
			})
		}
	}
	result.Converted = result.Total - len(result.Diagnostics)
	result.File = w.file(src)
	return result
}

func unreadable(src *diag.Source, err error) Recording {
	var span diag.Span
	if cause, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		span = diag.Span{Start: int(cause.Offset) - 1, End: int(cause.Offset)}
		err = wrongType(cause)
	} else if cause, ok := errors.AsType[*json.SyntaxError](err); ok {
		span = diag.Span{Start: max(int(cause.Offset)-1, 0), End: int(cause.Offset)}
	}
	return Recording{Diagnostics: []diag.Diagnostic{{
		Source: src, Span: span, Severity: diag.Error, Code: codeUnreadable, Message: "cannot read this recording: " + err.Error(),
	}}}
}

func wrongType(err *json.UnmarshalTypeError) error {
	return fmt.Errorf("a JSON %s cannot be its %s", err.Value, cmp.Or(strings.ToLower(err.Field), "whole"))
}

// file puts the steps in a sequence that is named after the recording.
func (w *writer) file(src *diag.Source) *ir.File {
	isGap := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) }
	words := func(text string) string { return strings.Join(strings.FieldsFunc(strings.ToLower(text), isGap), "-") }
	name := cmp.Or(words(w.flow.Title), words(fileio.Stem(src.Path)), "recording")
	file := &ir.File{Source: src}
	sequence := &ir.Sequence{File: file, Name: ir.Name{Text: name}, Steps: w.steps}
	if w.flow.Title != name {
		sequence.Description = w.flow.Title
	}
	file.Sequences = []*ir.Sequence{sequence}
	return file
}
