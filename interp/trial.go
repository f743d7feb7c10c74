package interp

import (
	"context"
	"time"

	"seq/interp/locator"
	"seq/lang/ir"
)

// Trial alters or examines a run, to find out what its checks are worth. Teardown runs as it always does.
type Trial struct {
	// Omit is a step that is passed over wherever it comes up.
	Omit ir.Step
	// Took is the longest that each step took in a plain run. After the omission, a step waits little longer than that.
	Took map[ir.Step]time.Duration
	// Around, if set, is given each step of a tool, and must run it.
	Around func(ctx context.Context, step ir.Step, scope *Scope, run func() error) error
	// Watch lists targets to look out for in every document, and Matched is told of each one's first match there.
	Watch   []locator.Locator
	Matched func(locator.Locator)
}

// omits reports whether the trial leaves a step out, and notes that it has.
func (sc *Scope) omits(step ir.Step) bool {
	s := sc.session
	omits := s.options.Trial != nil && s.options.Trial.Omit == step && !sc.teardown
	s.omitted = s.omitted || omits
	return omits
}

func (sc *Scope) hasShortWaits() bool { return sc.session.omitted && !sc.teardown }

// waitLimit shortens a wait that follows an omission, since what it waits for is then likely never to come.
func (sc *Scope) waitLimit(usual time.Duration) time.Duration {
	if !sc.hasShortWaits() {
		return usual
	}
	trial := sc.session.options.Trial
	took, ran := trial.Took[sc.step.Step]
	if !ran {
		return usual
	}
	margin := 300 * time.Millisecond
	// An expect looks again once the page has settled, so it need only make up for coming sooner than in the plain run.
	if _, isExpect := sc.step.Step.(*ir.Expect); isExpect {
		margin = min(margin, trial.Took[trial.Omit]+50*time.Millisecond)
	}
	return min(usual, 2*took+margin)
}

func (sc *Scope) callInTrial(ctx context.Context, step *ir.Call, options stepOptions) error {
	run := func() error { return sc.call(ctx, step, options) }
	if trial := sc.session.options.Trial; trial != nil && trial.Around != nil && !sc.teardown {
		return trial.Around(ctx, step, sc, run)
	}
	return run()
}

// Outline returns the path and the accessibility tree of the settled page, with secrets masked. Both are "" if it cannot be read.
func (sc *Scope) Outline(ctx context.Context) (path, tree string) {
	page := sc.openPage()
	if !sc.session.pages.reachable(page) || page.OpenDialog() != nil || sc.within(ctx, settleTime, sc.settle) != nil {
		return "", ""
	}
	ctx, cancel := context.WithTimeout(ctx, evidenceTime)
	defer cancel()
	evidence := page.Evidence(ctx, nil, nil)
	return sc.Mask(pathOf(evidence.URL)), sc.Mask(evidence.Snapshot)
}
