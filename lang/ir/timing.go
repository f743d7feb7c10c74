package ir

// LooksAtPage reports whether e asks a page anything, and so may give another value a moment later.
func LooksAtPage(e Expr) bool {
	return Contains(e, func(e Expr) bool {
		switch e := e.(type) {
		case *JS, *Read:
			return true
		case *Is:
			return e.State.Text != "defined"
		case *Global:
			return e.Name != "timestamp" && !IsUndefined(e)
		case *Apply:
			return e.Receiver == nil && (e.Name.Text == "all" || e.Name.Text == "holds")
		}
		return false
	})
}
