package report

import (
	"slices"
	"strings"

	"seq/interp"
	"seq/lang/diag"
)

// Annotations returns the workflow commands by which GitHub Actions marks failures on their lines.
func (r *Report) Annotations() string {
	var out strings.Builder
	mark := func(s *Sequence, f *Failure, severity diag.Severity, what string) {
		above := strings.Repeat("\n", max(f.Line-1, 0))
		out.WriteString(strings.TrimSuffix(diag.GitHubAnnotation(diag.Diagnostic{
			Source: diag.NewSource(f.File, above+f.Source), Span: diag.Span{Start: len(above), End: len(above) + len(f.Source)},
			Severity: severity, Code: diag.Code(f.Code), Message: s.Title + what + ": " + f.Message,
			Advice: strings.Join(append(slices.Clone(f.Found), f.Next), "\n"),
		}), "\n") + "\n")
	}
	for _, s := range r.Sequences {
		if s.Status == interp.Failed && s.Error != nil {
			mark(s, s.Error, diag.Error, "")
		}
		if s.Flaky && len(s.Attempts) > 0 && s.Attempts[0].Error != nil {
			mark(s, s.Attempts[0].Error, diag.Warning, " is flaky")
		}
	}
	return out.String()
}
