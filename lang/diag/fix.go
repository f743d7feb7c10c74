package diag

import (
	"cmp"
	"slices"
	"strings"
)

// ApplyFixes returns the source's text with the fixes of its diagnostics made, and how many were.
// A fix is made whole or not at all; one that touches an earlier one is left for another round.
func ApplyFixes(source *Source, list []Diagnostic) (text string, applied int) {
	var edits []Edit
	for _, d := range list {
		if d.Source == source && d.Fix != nil && len(d.Fix.Edits) > 0 && !collide(edits, d.Fix.Edits) {
			edits = append(edits, d.Fix.Edits...)
			applied++
		}
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		out.WriteString(source.Slice(Span{done, edit.Span.Start}))
		out.WriteString(edit.Text)
		done = max(done, edit.Span.End)
	}
	out.WriteString(source.Slice(Span{done, len(source.Text)}))
	return out.String(), applied
}

func collide(some, others []Edit) bool {
	for _, a := range some {
		for _, b := range others {
			if a.Span.Start <= b.Span.End && b.Span.Start <= a.Span.End {
				return true
			}
		}
	}
	return false
}
