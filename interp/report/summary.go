package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"seq/interp"
	"seq/lang/diag"
)

// Summary counts the sequences, and what went wrong beside their verdicts.
type Summary struct {
	Counts
	// Tags splits them by tag; "" stands for those with none.
	Tags     map[string]Counts `json:"tags"`
	Projects map[string]Counts `json:"projects,omitempty"`
	// FailedSetups counts the setups that failed only at their end. Any fails the suite.
	FailedSetups    int `json:"failedSetups,omitempty"`
	FailedTeardowns int `json:"failedTeardowns,omitempty"`
	// Warnings counts those of the runs, and CheckWarnings those of the checker.
	Warnings      int `json:"warnings,omitempty"`
	CheckWarnings int `json:"checkWarnings,omitempty"`
}

// Counts is how many sequences ended in each way. The flaky ones and the known failures are among the passed.
type Counts struct {
	Passed        int `json:"passed"`
	Failed        int `json:"failed"`
	Skipped       int `json:"skipped"`
	Cancelled     int `json:"cancelled"`
	Flaky         int `json:"flaky"`
	KnownFailures int `json:"knownFailures,omitempty"`
}

func (c Counts) with(s *Sequence) Counts {
	switch s.Status {
	case interp.Passed:
		c.Passed++
	case interp.Failed:
		c.Failed++
	case interp.Skipped:
		c.Skipped++
	case interp.Cancelled:
		c.Cancelled++
	}
	if s.Flaky {
		c.Flaky++
	}
	if s.KnownError != nil {
		c.KnownFailures++
	}
	return c
}

func (c Counts) total() int { return c.Passed + c.Failed + c.Skipped + c.Cancelled }

// arrange puts the sequences in the suite's order, and counts them.
func (r *Report) arrange() {
	slices.SortStableFunc(r.Sequences, func(a, b *Sequence) int { return cmp.Compare(a.Order, b.Order) })
	summary := Summary{Tags: map[string]Counts{}}
	for _, s := range r.Sequences {
		summary.Counts = summary.with(s)
		tags := s.Tags
		if len(tags) == 0 {
			tags = []string{""}
		}
		for _, tag := range tags {
			summary.Tags[tag] = summary.Tags[tag].with(s)
		}
		if s.Project != "" {
			if summary.Projects == nil {
				summary.Projects = map[string]Counts{}
			}
			summary.Projects[s.Project] = summary.Projects[s.Project].with(s)
		}
	}
	for _, s := range slices.Concat(r.Sequences, r.Givens) {
		summary.Warnings += len(s.Warnings)
		if s.Teardown != nil && s.Teardown.Status == interp.Failed {
			summary.FailedTeardowns++
		}
		if s.FailsSuite {
			summary.FailedSetups++
		}
	}
	r.Summary = summary
}

// HasFailures reports whether a sequence or a setup has failed the suite.
func (s Summary) HasFailures() bool { return s.Failed+s.FailedSetups > 0 }

func (c Counts) String() string {
	var among []string
	if c.Flaky > 0 {
		among = append(among, fmt.Sprintf("%d flaky", c.Flaky))
	}
	if c.KnownFailures > 0 {
		among = append(among, diag.Count(c.KnownFailures, "known failure"))
	}
	text := fmt.Sprintf("%d passed", c.Passed)
	if among != nil {
		text += " (" + strings.Join(among, ", ") + ")"
	}
	text += fmt.Sprintf(", %d failed", c.Failed)
	if c.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", c.Skipped)
	}
	if c.Cancelled > 0 {
		text += fmt.Sprintf(", %d cancelled", c.Cancelled)
	}
	return text
}

// troubles says what went wrong beside the verdicts, to follow the counts; or is "".
func (s Summary) troubles() string {
	var parts []string
	add := func(count int, noun, rest string) {
		if count > 0 {
			parts = append(parts, diag.Count(count, noun)+rest)
		}
	}
	add(s.FailedSetups, "failed setup", "")
	add(s.FailedTeardowns, "failed teardown", "")
	add(s.Warnings, "warning", "")
	add(s.CheckWarnings, "warning", " from `seq check`")
	if parts == nil {
		return ""
	}
	return "; " + strings.Join(parts, ", ")
}
