package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"seq/lang/diag"
)

// timings says where a sequence's time went, in all and in its slowest steps.
func timings(s *Sequence, style diag.Style) string {
	const slowest = 5
	steps := s.allSteps()
	var leaves []Step
	var whole Step
	for i, step := range steps {
		// A block's time is that of the steps inside it.
		if i+1 == len(steps) || steps[i+1].Depth <= step.Depth {
			step.DurationMs -= step.OpeningMs
			whole.OpeningMs += step.OpeningMs
			leaves = append(leaves, step)
			whole.DurationMs += step.DurationMs
			whole.AppMs += step.AppMs
			whole.WaitingMs += step.WaitingMs
		}
	}
	var out strings.Builder
	row := func(step Step, what string) {
		own := max(step.DurationMs-step.AppMs-step.WaitingMs, 0)
		fmt.Fprintf(&out, "%9s %9s %9s %9s  %s\n",
			duration(step.DurationMs), duration(step.AppMs), duration(step.WaitingMs), duration(own), diag.Printable(what))
	}
	out.WriteString(style.Paint(diag.Dim, fmt.Sprintf("%9s %9s %9s %9s", "total", "app", "waiting", "seq")) + "\n")
	row(whole, fmt.Sprintf("all %d steps", len(leaves)))
	slices.SortStableFunc(leaves, func(a, b Step) int { return cmp.Compare(b.DurationMs, a.DurationMs) })
	for _, step := range leaves[:min(len(leaves), slowest)] {
		row(step, fmt.Sprintf("%s:%d  %s", step.File, step.Line, step.Text))
	}
	if whole.OpeningMs > 0 {
		fmt.Fprintf(&out, "%9s %29s  %s\n", duration(whole.OpeningMs), "", "getting a browser and a tab")
	}
	outside := duration(max(s.DurationMs-whole.DurationMs-whole.OpeningMs, 0))
	fmt.Fprintf(&out, "%9s %29s  %s\n", outside, "", "outside steps: declarations, settling at the end, closing")
	return out.String()
}
