package interp

import "context"

// Recycler is a Browsers that can keep a run's browsers warm for later runs.
type Recycler interface {
	// Recycle comes just before Close, and only if the run has passed.
	Recycle(ctx context.Context)
}

// measuring lists the actions whose results depend on what a renderer has done before.
var measuring = []string{"performance.vitals", "performance.startTrace", "performance.heap"}

// mayBeWarm reports whether a run that may take those actions can have a renderer that earlier runs have used.
func (s *Session) mayBeWarm(uses Uses) bool { return !s.settings.Cold && !uses.Any(measuring...) }

func (s *Session) closeBrowsers(ctx context.Context) error {
	if recycler, ok := s.options.Browsers.(Recycler); ok && s.result.Status == Passed && s.result.KnownFailure == nil {
		recycler.Recycle(ctx)
	}
	return s.options.Browsers.Close(ctx)
}
