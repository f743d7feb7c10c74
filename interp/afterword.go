package interp

// afterword is a check on what a step goes on to cause.
type afterword struct {
	scope *Scope
	check func(last bool) error
}

// Afterword has a check made, without waiting, after each step from now until the next action or the
// settled end of the run, when last is true. An error fails this step, though it has returned.
func (c *Call) Afterword(check func(last bool) error) {
	c.scope.session.afterwords = append(c.scope.session.afterwords, afterword{c.scope, check})
}

func (s *Session) hearAfterwords(last bool) error {
	if err := s.hearBlocked(); err != nil {
		return err
	}
	pending := s.afterwords
	if last {
		s.afterwords = nil
	}
	for _, word := range pending {
		if err := word.check(last); err != nil {
			s.afterwords = nil
			word.scope.step.Status = Failed
			failure := word.scope.blame(word.scope.step.Span, err)
			failure.late = word.scope
			return failure
		}
	}
	return nil
}

// Alarmed is a Page in which something can go wrong by itself, such as a pause that no step asked for.
type Alarmed interface {
	// Alarm is asked after each step, and must not wait. An error fails that step.
	Alarm() error
}

func (p *pages) alarm() error {
	for _, page := range p.opened {
		if alarmed, ok := page.(Alarmed); ok {
			if err := alarmed.Alarm(); err != nil {
				return err
			}
		}
	}
	return nil
}
