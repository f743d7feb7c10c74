package interp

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

// On is the name of the page that the step goes to; "" is the run's own.
func (c *Call) On() string { return *c.scope.on }
