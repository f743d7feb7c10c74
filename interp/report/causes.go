package report

import (
	"slices"

	"seq/interp"
	"seq/lang/diag"
)

// cause is one failure, and how many sequences it has failed: several if it is a setup's.
type cause struct {
	first *Sequence
	count int
}

func (c *cause) title() string {
	if c.first.FailedSetup == "" {
		return c.first.label()
	}
	return c.first.FailedSetup + ", which stopped " + diag.Count(c.count, "sequence")
}

// failures lists what has failed the suite, each once.
func (r *Report) failures() []*cause {
	var causes []*cause
	bySetup := map[string]*cause{}
	for _, s := range r.Verdicts() {
		if s.Status != interp.Failed || s.Error == nil {
			continue
		}
		key := s.setupFailure()
		if key == "" || bySetup[key] == nil {
			bySetup[key] = &cause{first: s}
			causes = append(causes, bySetup[key])
		}
		bySetup[key].count++
	}
	return causes
}

// Verdicts lists the records that decide whether the suite has passed.
func (r *Report) Verdicts() []*Sequence {
	failedSetups := slices.DeleteFunc(slices.Clone(r.Givens), func(s *Sequence) bool { return !s.FailsSuite })
	return slices.Concat(r.Sequences, failedSetups)
}

// setupFailure is the same for all the sequences that one failure of a setup has stopped, and "" for any other.
func (s *Sequence) setupFailure() string {
	if s.FailedSetup == "" || s.Error == nil {
		return ""
	}
	return s.FailedSetup + "\n" + s.Error.spelled() + "\n" + s.Error.Message
}
