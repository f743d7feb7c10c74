package interp

// deferredCheck looks at what a step goes on to cause after it has returned.
type deferredCheck struct {
	scope *Scope
	check func(last bool) error
}

// DeferCheck has a check made, without waiting, after each step from now until the next action or the
// settled end of the run, when last is true. An error fails this step, though it has returned.
func (c *Call) DeferCheck(check func(last bool) error) {
	c.scope.session.deferred = append(c.scope.session.deferred, deferredCheck{c.scope, check})
}

func (s *Session) runDeferredChecks(last bool) error {
	if err := s.checkBlocked(); err != nil {
		return err
	}
	pending := s.deferred
	if last {
		s.deferred = nil
	}
	for _, each := range pending {
		if err := each.check(last); err != nil {
			s.deferred = nil
			each.scope.step.Status = Failed
			failure := each.scope.failureAt(each.scope.step.Span, err)
			failure.late = each.scope
			return failure
		}
	}
	return nil
}

// asyncError returns the first thing that has gone wrong in a page by itself.
func (p *pages) asyncError() error {
	for _, page := range p.opened {
		if err := page.AsyncError(); err != nil {
			return err
		}
	}
	return nil
}
