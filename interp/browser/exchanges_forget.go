package browser

// ForgetResponses counts every response that has come as taken.
func (t *Tab) ForgetResponses() {
	t.locked(func() {
		for _, x := range t.network.exchanges {
			x.taken = x.Status != 0
		}
	})
}
