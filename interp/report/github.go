package report

import (
	"slices"
	"strings"

	"seq/lang/diag"
)

// Annotations returns the workflow commands by which GitHub Actions marks failures on their lines.
func (r *Report) Annotations() string {
	var out strings.Builder
	mark := func(title string, f *Failure, severity diag.Severity) {
		above := strings.Repeat("\n", max(f.Line-1, 0))
		out.WriteString(diag.GitHubAnnotation(diag.Diagnostic{
			Source: diag.NewSource(f.File, above+f.Source), Span: diag.Span{Start: len(above), End: len(above) + len(f.Source)},
			Severity: severity, Code: diag.Code(f.Code), Message: title + ": " + f.Message,
			Advice: strings.Join(append(slices.Clone(f.Found), f.Next), "\n"),
		}) + "\n")
	}
	for _, failed := range r.failures() {
		mark(failed.title(), failed.first.Error, diag.Error)
		for _, soft := range failed.first.SoftErrors {
			mark(failed.title(), soft, diag.Error)
		}
	}
	for _, s := range slices.Concat(r.Sequences, r.Givens) {
		if s.Flaky && len(s.Attempts) > 0 && s.Attempts[0].Error != nil {
			mark(s.Title+" is flaky", s.Attempts[0].Error, diag.Warning)
		}
		for _, failure := range s.teardownErrors() {
			mark("the teardown of "+s.Title, failure, diag.Warning)
		}
	}
	return out.String()
}
