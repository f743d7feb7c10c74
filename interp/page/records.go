package page

import (
	"sync"

	"seq/interp/page/internal/cdp"
)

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

	refusedCertificate refusedCertificate
}

// contextSettings is what steps have set on all the tabs of a context. Context.mu guards it.
type contextSettings struct {
	Notes
	routes       routing
	emulation    Emulation
	emulating    bool
	mockedBodies []mockedBody
	downloads    downloadLog
	// origins lists those whose storage the context's pages may have used.
	origins []string
}

// keepRecords subscribes the logs to events that the session sends anyway.
func (t *Tab) keepRecords(s *session) {
	only := func() []*Tab { return []*Tab{t} }
	t.console.watch(s.Session)
	watchExchanges(exchangeSource{link: s.Session, tabs: only})
	watchSockets(s.Session, only)
	// A frame from another site has storage of its own under this site, which no later visit can reach.
	if s.isTop() {
		cdp.OnRaw(s.Session, "Page.frameNavigated", func(event struct{ Frame struct{ URL string } }) {
			t.context.noteOrigin(event.Frame.URL)
		})
	}
}

// Dropped counts the entries that a tab's logs have had no room for.
type Dropped struct{ Exchanges, Sockets, Issues int }

// Dropped says what the tab's logs lack.
func (t *Tab) Dropped() Dropped {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Dropped{
		Exchanges: t.network.count - len(t.network.exchanges),
		Sockets:   t.sockets.count - len(t.sockets.all),
		Issues:    t.issues.count - len(t.issues.all),
	}
}

// Notes holds what a tool must remember about a tab or a context, which may outlive a run.
type Notes struct{ byType sync.Map }

// Noted returns the one value of a type, made at its first use.
func Noted[T any](notes *Notes) *T {
	note, _ := notes.byType.LoadOrStore((*T)(nil), new(T))
	return note.(*T)
}

// Memory returns the notes, for whoever holds their owner by an interface.
func (n *Notes) Memory() *Notes { return n }
