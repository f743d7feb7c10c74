package interp

import (
	"context"
	"slices"
)

// Recycler is a Browsers that can keep a run's browsers warm for later runs.
type Recycler interface {
	// Recycle comes just before Close, and only if the run has ended as it was meant to.
	Recycle(ctx context.Context)
}

// measuring lists the actions whose results depend on what a renderer has done before.
var measuring = []string{"performance.vitals", "performance.startTrace", "performance.heap"}

// mayBeWarm reports whether a run that may take those actions can have a renderer that earlier runs have used.
func (s *Session) mayBeWarm(uses Uses) bool { return !s.settings.Cold && !uses.Any(measuring...) }

// endedAsMeant holds for a pass, and for a trial that has only waited in vain for what its omitted step would have brought.
func (s *Session) endedAsMeant() bool {
	if s.omitted && s.result.Status == Failed && s.result.Failure != nil {
		return slices.Contains(notYet, s.result.Failure.Fault.Code)
	}
	return s.result.Status == Passed && s.result.KnownFailure == nil
}

func (s *Session) closeBrowsers(ctx context.Context) error {
	if recycler, ok := s.options.Browsers.(Recycler); ok && s.endedAsMeant() {
		recycler.Recycle(ctx)
	}
	return s.options.Browsers.Close(ctx)
}
