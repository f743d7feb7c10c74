package report

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"strings"

	"seq/interp"
	"seq/interp/value"
	"seq/lang/diag"
)

// trace is what page/js/report/trace.js reads of a step. Its pages are keys of Report.Traces.
type trace struct {
	Before    string               `json:"before,omitempty"`
	After     string               `json:"after,omitempty"`
	Target    string               `json:"target,omitempty"`
	Pointer   *[2]float64          `json:"pointer,omitempty"`
	Console   []interp.ConsoleLine `json:"console,omitempty"`
	Requests  []interp.Request     `json:"requests,omitempty"`
	Variables Value                `json:"variables"`
}

// pageCopy is an interp.DOM whose assets are keys of Report.Traces too.
type pageCopy struct {
	Documents []documentCopy    `json:"documents"`
	Assets    map[string]string `json:"assets"`
}

type documentCopy struct {
	Frames []string        `json:"frames"`
	Copy   json.RawMessage `json:"copy"`
}

// tracer stores the traces of one run.
type tracer struct {
	report *Report
	result *interp.Result
	// assets holds the key under which each of the run's is stored.
	assets map[string]string
}

// keep stores a trace, with its secrets and credentials masked, and returns its key.
func (t *tracer) keep(given *interp.Trace) string {
	if given == nil {
		return ""
	}
	mask := t.result.Mask
	kept := trace{Before: t.keepPage(given.Before), After: t.keepPage(given.After), Target: mask(given.Target), Pointer: given.Pointer}
	kept.Variables.V = t.maskedVariables(given.Variables)
	for _, line := range given.Console {
		kept.Console = append(kept.Console, interp.ConsoleLine{Level: line.Level, Text: mask(line.Text)})
	}
	for _, request := range given.Requests {
		kept.Requests = append(kept.Requests, t.maskedRequest(*request))
	}
	return t.store(kept)
}

func (t *tracer) text(text string) string {
	const longest = 20_000
	return diag.Clip(interp.HideCredentials(t.result.Mask(text)), longest)
}

func (t *tracer) maskedVariables(variables *value.Object) value.Value {
	shown := value.NewObject()
	for name, v := range variables.All() {
		shown.Set(name, t.text(value.Show(t.result.MaskValue(v))))
		if _, isText := v.(string); isText && interp.CredentialName.MatchString(strings.ToLower(name)) {
			shown.Set(name, diag.Masked)
		}
	}
	return shown
}

func (t *tracer) maskedRequest(request interp.Request) interp.Request {
	headers := func(given map[string]string) map[string]string {
		masked := map[string]string{}
		for name, text := range given {
			masked[name] = t.text(text)
			if interp.CredentialName.MatchString(name) {
				masked[name] = diag.Masked
			}
		}
		return masked
	}
	request.URL, request.RequestBody, request.Body = t.text(request.URL), t.text(request.RequestBody), t.text(request.Body)
	request.RequestHeaders, request.Headers = headers(request.RequestHeaders), headers(request.Headers)
	return request
}

func (t *tracer) keepPage(dom *interp.DOM) string {
	if dom == nil {
		return ""
	}
	page := pageCopy{Assets: map[string]string{}}
	for _, document := range dom.Documents {
		frames := make([]string, len(document.Frames))
		for i, selector := range document.Frames {
			frames[i] = t.result.Mask(selector)
		}
		page.Documents = append(page.Documents, documentCopy{Frames: frames, Copy: t.maskedJSON(document.JSON)})
	}
	for _, name := range dom.Assets {
		asset, isThere := t.result.Assets[name]
		if !isThere {
			continue
		}
		if t.assets[name] == "" {
			if !strings.HasPrefix(asset, "data:") {
				asset = t.result.Mask(asset)
			}
			t.assets[name] = t.store(asset)
		}
		page.Assets[t.result.Mask(name)] = t.assets[name]
	}
	return t.store(page)
}

// maskedJSON masks text by text, since a secret may look like a part of JSON's own syntax.
func (t *tracer) maskedJSON(document string) json.RawMessage {
	if t.result.Mask(document) == document {
		return json.RawMessage(document)
	}
	parsed, _ := value.Parse([]byte(document)) // One that cannot be read becomes null, and shows nothing.
	return value.JSON(t.result.MaskValue(parsed))
}

// store compresses a value's JSON into the report, once however many share it.
func (t *tracer) store(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		return "" // A document that is nested too deeply leaves a gap.
	}
	key := digest(data)
	if t.report.Traces[key] == nil {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write(data) // Writing to memory does not fail.
		_ = writer.Close()
		t.report.Traces[key] = packed.Bytes()
	}
	return key
}
