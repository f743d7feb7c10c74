package diag

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

type jsonRange struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
}

type jsonRelated struct {
	File string `json:"file"`
	jsonRange
	Message string `json:"message"`
}

type jsonEdit struct {
	jsonRange
	Text string `json:"text"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Edits []jsonEdit `json:"edits"`
}

type jsonDiagnostic struct {
	File string `json:"file"`
	jsonRange
	Severity Severity      `json:"severity"`
	Code     Code          `json:"code"`
	Message  string        `json:"message"`
	Advice   string        `json:"advice,omitempty"`
	Related  []jsonRelated `json:"related,omitempty"`
	Fix      *jsonFix      `json:"fix,omitempty"`
}

func rangeOf(source *Source, span Span) jsonRange {
	start, end := source.Position(span.Start), source.Position(max(span.Start, span.End))
	return jsonRange{start.Line, start.Column, end.Line, end.Column}
}

// MarshalJSON gives the diagnostic as `seq check --format json` lists it.
func (d Diagnostic) MarshalJSON() ([]byte, error) {
	d = d.WithoutSecrets()
	out := jsonDiagnostic{
		File: d.Source.Path, jsonRange: rangeOf(d.Source, d.Span),
		Severity: d.Severity, Code: d.Code, Message: d.Message, Advice: d.Advice,
	}
	for _, related := range d.Related {
		source := cmp.Or(related.Source, d.Source)
		out.Related = append(out.Related, jsonRelated{source.Path, rangeOf(source, related.Span), related.Message})
	}
	if d.Fix != nil && !d.revealsSecret() {
		out.Fix = &jsonFix{Title: d.Fix.Title}
		for _, edit := range d.Fix.Edits {
			out.Fix.Edits = append(out.Fix.Edits, jsonEdit{rangeOf(d.Source, edit.Span), edit.Text})
		}
	}
	var data strings.Builder
	err := writeDocument(&data, out)
	return []byte(data.String()), err
}

// WriteJSON writes one document: {"diagnostics": […]}.
func WriteJSON(w io.Writer, list []Diagnostic) error {
	if list == nil {
		list = []Diagnostic{}
	}
	return writeDocument(w, map[string]any{"diagnostics": list})
}

func writeDocument(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// WriteGitHub writes the workflow commands by which GitHub Actions annotates the lines.
func WriteGitHub(w io.Writer, list []Diagnostic) error {
	var out strings.Builder
	for _, d := range list {
		out.WriteString(GitHubAnnotation(d) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

var (
	gitHubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	gitHubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHubAnnotation returns the workflow command for one diagnostic, without a line end.
func GitHubAnnotation(d Diagnostic) string {
	at := rangeOf(d.Source, d.Span)
	place := fmt.Sprintf("line=%d,endLine=%d", at.Line, at.EndLine)
	// GitHub takes columns only within one line.
	if at.Line == at.EndLine {
		place = fmt.Sprintf("line=%d,col=%d,endColumn=%d", at.Line, at.Column, at.EndColumn)
	}
	return fmt.Sprintf("::%s file=%s,%s,title=%s::%s", d.Severity, gitHubProperty.Replace(RepositoryPath(d.Source.Path)),
		place, gitHubProperty.Replace(string(d.Code)), gitHubData.Replace(PrintableLines(d.withAdvice(), "")))
}

func (d Diagnostic) withAdvice() string {
	d = d.WithoutSecrets()
	return strings.TrimSpace(d.Message + "\n" + d.Advice)
}
