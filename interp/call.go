package interp

// Call is one step, as its tool sees it.
type Call struct{}
