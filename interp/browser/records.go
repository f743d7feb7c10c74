package browser

import "sync"

// tabRecords is what a tab keeps for steps that ask later, and what steps have set on it.
// Tab.mu guards those that have no lock of their own.
type tabRecords struct {
	Notes
	console  Console
	network  networkLog
	sockets  socketLog
	issues   issueLog
	viewport size
	debugger *Debugger
}

// contextSettings is what steps have set on all the tabs of a context. Context.mu guards it.
type contextSettings struct {
	Notes
	routes    routing
	emulation Emulation
	emulating bool
	// watchesSockets is set before the first tab opens.
	watchesSockets bool
	downloads      downloadLog
	// origins lists those whose storage the context's pages may have used.
	origins []string
}

// keepRecords subscribes the logs to events that the session sends anyway.
func (t *Tab) keepRecords(s *session) {
	t.console.watch(s.Session)
	t.watchExchanges(s)
	t.watchSockets(s.Session)
}

// Notes holds what a tool must remember about a tab or a context, which may outlive a run.
type Notes struct{ byType sync.Map }

// Noted returns the one value of a type, made at its first use.
func Noted[T any](notes *Notes) *T {
	note, _ := notes.byType.LoadOrStore((*T)(nil), new(T))
	return note.(*T)
}
