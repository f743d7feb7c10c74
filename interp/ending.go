package interp

import (
	"cmp"
	"context"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// socketGrace is how long a declared socket may still take to open after the last step.
const socketGrace = 5 * time.Second

// quickSettling is how long a page with nothing but drawing left may take to settle.
const quickSettling = 100 * time.Millisecond

func (s *Session) finishLastAction(ctx context.Context) error {
	if s.options.OnlyWaiting != nil && len(s.result.Sequence.Teardown) == 0 && len(s.pendingTeardowns) == 0 {
		timer := time.AfterFunc(quickSettling, s.options.OnlyWaiting)
		defer timer.Stop()
	}
	return s.top.finishAction(ctx)
}

// settleAndCheck lets the last action finish, so that an error which it causes is still seen.
func (sc *Scope) settleAndCheck(ctx context.Context) error {
	err := sc.within(ctx, sc.session.settings.Timeouts.Step, sc.settle)
	if placed := sc.session.runDeferredChecks(true); placed != nil {
		return placed
	}
	return cmp.Or(sc.session.pages.asyncError(), err)
}

// tearDownAll runs the sequence's own teardown, and then its helpers', last in first out.
func (s *Session) tearDownAll(ctx context.Context) {
	s.readLastNames(ctx)
	budget := s.teardownBudget()
	s.top.tearDown(ctx, budget)
	for len(s.pendingTeardowns) > 0 {
		last := s.pendingTeardowns[len(s.pendingTeardowns)-1]
		s.pendingTeardowns = s.pendingTeardowns[:len(s.pendingTeardowns)-1]
		last.tearDown(ctx, budget)
	}
}

func (s *Session) teardownBudget() budget {
	return s.newBudget(s.settings.Timeouts.Teardown, fault.RunTimeout, "the teardown")
}

// tearDown runs the teardown block of the scope's sequence, whatever became of the run.
// It stops at its first failure, unless that only says that a page is out of reach:
// the steps that need no page must still get their turn.
func (sc *Scope) tearDown(ctx context.Context, budget budget) {
	s, steps := sc.session, sc.frame.sequence.Teardown
	if len(steps) == 0 {
		return
	}
	if s.result.Teardown == nil {
		s.result.Teardown = &Teardown{Status: Passed}
	}
	inner := *sc
	inner.teardown, inner.trying = true, false
	inner.teardownRequired = sc.teardownRequired || sc.frame.sequence.TeardownRequired
	inner.budget, inner.depth = budget, 0
	defer inner.finishTeardown(context.WithoutCancel(ctx))
	for i, step := range steps {
		inner.number = i + 1
		err := inner.run(context.WithoutCancel(ctx), step)
		if err == nil {
			continue
		}
		if statusOf(err) == Skipped {
			return
		}
		failure := inner.failureAt(step.Info().Head, err)
		inner.failTeardown(failure)
		if !slices.Contains(outOfReach, failure.Fault.Code) {
			return
		}
		if failure.Fault.Code == fault.StepTimeout && failure.page != nil {
			s.pages.lost[failure.page] = fault.New(fault.StepTimeout, "the page has stopped answering")
		}
	}
}

// finishTeardown lets the page finish what a teardown's last action began, which closing the browser would cut off.
func (sc *Scope) finishTeardown(ctx context.Context) {
	s := sc.session
	if len(s.pages.lost) == 0 {
		_ = sc.settle(ctx) // In a teardown it gives up quietly.
	}
	if err := s.runDeferredChecks(true); err != nil {
		sc.failTeardown(sc.failureAt(sc.frame.sequence.Name.Span, err))
	}
}

func (sc *Scope) failTeardown(failure *Failure) {
	s := sc.session
	s.result.Teardown.Status = Failed
	s.result.Teardown.Failures = append(s.result.Teardown.Failures, failure)
	if sc.teardownRequired && s.requiredFailure == nil {
		s.requiredFailure = failure
	}
}

var outOfReach = []fault.Code{fault.NoBrowser, fault.TabGone, fault.StepTimeout, fault.DialogOpen, fault.Paused}

// socket is a declared socket, and the call whose params its text may name.
type socket struct {
	scope *Scope
	text  ir.Expr
}

func (s *Session) checkSockets(ctx context.Context) error {
	var sockets []socket
	for _, text := range s.result.Sequence.Sockets {
		sockets = append(sockets, socket{s.top, text})
	}
	sockets = append(sockets, s.sockets...)
	for _, declared := range sockets {
		// The teardown came between, and its time is not the run's.
		scope := *declared.scope
		scope.budget = s.teardownBudget()
		text, err := scope.Eval(ctx, declared.text)
		if err == nil {
			err = s.checkSocket(ctx, value.Text(text))
		}
		if err != nil {
			return scope.failureAt(declared.text.Where(), err)
		}
	}
	if s.settings.RequireSockets && len(sockets) == 0 {
		return s.checkSocket(ctx, "")
	}
	return nil
}

// checkSocket asks the pages that steps navigated or, if there are none, all that were used.
func (s *Session) checkSocket(ctx context.Context, text string) error {
	pages := pagesIn(s.pages.stillNamed(s.pages.navigated))
	if len(pages) == 0 {
		pages = pagesIn(s.pages.stillNamed(s.pages.used))
	}
	if len(pages) == 0 && text != "" {
		return fault.New(fault.SocketFailed, "no step used a page, so the socket %q never opened", text)
	}
	grace, cancel := context.WithTimeout(ctx, socketGrace)
	defer cancel()
	for _, page := range pages {
		err := page.CheckSocket(grace, text)
		if ctx.Err() != nil {
			return ended(ctx, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) checkConsoles() error {
	if s.settings.Strict == "" {
		return nil
	}
	var found []string
	for _, page := range s.pages.opened {
		for _, line := range page.Console() {
			if line.Level == "error" || line.Level == "warning" && s.settings.Strict == "warnings" {
				found = append(found, line.Level+": "+line.Text)
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	return fault.New(fault.ConsoleError, "the console is not clean, and the run is strict about %s", s.settings.Strict).
		WithFound(found[:min(len(found), 10)]...).WithNext("Mend the page, or run without --strict.")
}
