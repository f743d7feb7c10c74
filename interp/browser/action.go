package browser

// inputState is the part of a Tab that follows its actions. Tab.mu guards it.
type inputState struct {
	aftermath *Aftermath
}

// beginAction notes that the page is about to be changed, so that the next Settle waits.
func (t *Tab) beginAction() {
	t.locked(func() { t.unsettled, t.aftermath = true, nil })
}

func (t *Tab) noteReport(string) {}
