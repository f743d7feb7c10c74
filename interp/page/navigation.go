package page

import (
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
)

// navigation is where a frame stands in moving between documents.
//
// The page requests a navigation, the browser starts it, and it ends in one of many ways: a new
// document, a move within the old one, a download, an empty answer, a refusal.
type navigation struct {
	// begun counts the navigations that were requested or started, and moves those that arrived.
	begun, moves int
	// pending is set until the newest one has ended, and started once the browser has taken it up.
	pending, started bool
	url              string
	loader           proto.NetworkLoaderID
	// cause is that of the newest one, and arrivedBy that of the last arrival.
	cause, arrivedBy navigationCause
	// failure is the browser's reason, if the newest one failed.
	failure string
	// outlasted is set once a settling has given up on it.
	outlasted bool
	// committed holds the loaders of the last few documents.
	committed []proto.NetworkLoaderID

	// The rest is about the current document.
	parsing, loading bool
	errorPage        bool
	status           int
	arrived          time.Time
	startUp          startUp
}

// navigationCause says who wanted a navigation, and of what kind it is.
type navigationCause struct {
	// byBrowser is unset when the page asked for it. A page's moves in the history are not told apart.
	byBrowser bool
	// kind is the browser's word for it, once it has started.
	kind string
}

func (c navigationCause) withinDocument() bool {
	return c.kind == "sameDocument" || c.kind == "historySameDocument"
}

// navigationStarted is Page.frameStartedNavigating, which lib/proto lacks.
type navigationStarted struct {
	FrameID  proto.PageFrameID     `json:"frameId"`
	LoaderID proto.NetworkLoaderID `json:"loaderId"`
	URL      string                `json:"url"`
	Type     string                `json:"navigationType"`
}

func (navigationStarted) ProtoEvent() string { return "Page.frameStartedNavigating" }

func (t *Tab) watchNavigations(s *session) {
	on := func(id proto.PageFrameID, change func(*frame, *navigation)) {
		t.update(func() {
			if f := t.frames[id]; f != nil {
				change(f, &f.navigation)
			}
		})
	}
	cdp.On(s.Session, func(event proto.PageFrameRequestedNavigation) {
		if event.Disposition == proto.PageClientNavigationDispositionCurrentTab {
			on(event.FrameID, func(_ *frame, n *navigation) { n.begin(event.URL) })
		}
	})
	cdp.On(s.Session, func(event navigationStarted) {
		on(event.FrameID, func(_ *frame, n *navigation) {
			requested := n.pending && !n.cause.byBrowser && (!n.started || n.url == event.URL)
			n.begin(event.URL)
			n.started, n.loader = true, event.LoaderID
			n.cause = navigationCause{byBrowser: !requested, kind: event.Type}
		})
	})
	cdp.On(s.Session, func(event proto.PageFrameStartedLoading) {
		on(event.FrameID, func(_ *frame, n *navigation) { n.started = n.pending })
	})
	cdp.On(s.Session, func(event proto.PageFrameStoppedLoading) {
		on(event.FrameID, func(_ *frame, n *navigation) {
			n.endLoading()
			if n.pending && n.started {
				t.endUnlessItArrives(s, n)
			}
		})
	})
	cdp.On(s.Session, func(event proto.PageFrameNavigated) {
		if event.Frame != nil {
			on(event.Frame.ID, func(f *frame, _ *navigation) { t.onCommit(f, event) })
			t.changed.fire()
		}
	})
	cdp.On(s.Session, func(event proto.PageNavigatedWithinDocument) {
		on(event.FrameID, func(f *frame, n *navigation) {
			f.url = event.URL
			n.arrive(n.cause.withinDocument() || n.url == event.URL && n.loader == "")
		})
		t.changed.fire()
	})
	if s.isTop() {
		cdp.On(s.Session, func(proto.PageDomContentEventFired) {
			on(t.main.id, func(_ *frame, n *navigation) { n.parsing = false })
		})
		cdp.On(s.Session, func(proto.PageLoadEventFired) {
			on(t.main.id, func(_ *frame, n *navigation) { n.endLoading() })
		})
	}
}

func (n *navigation) begin(url string) {
	n.begun++
	n.pending, n.started, n.outlasted = true, false, false
	n.url, n.loader, n.failure, n.cause = url, "", "", navigationCause{}
}

// arrive counts a move, which either ends the newest navigation or is one that the page made meanwhile.
func (n *navigation) arrive(endsNewest bool) {
	n.moves++
	n.arrivedBy = navigationCause{}
	if n.pending && endsNewest {
		n.pending, n.arrivedBy = false, n.cause
	}
}

// endUnlessItArrives follows a frame's word that it has stopped loading, which is all that tells of
// some endings. But the document that is leaving may say it late, just before the next one arrives.
// The browser holds a call back during a navigation, so the answer to one settles it. It needs t.mu.
func (t *Tab) endUnlessItArrives(s *session, n *navigation) {
	begun, asked := n.begun, s.Send(proto.PageGetFrameTree{})
	go func() {
		<-asked.Done() // The reply comes, or the call fails with the session.
		t.update(func() { n.pending = n.pending && n.begun != begun })
	}()
}

func (n *navigation) endLoading() {
	if n.loading {
		n.startUp.progress = time.Now()
	}
	n.parsing, n.loading = false, false
}

// onCommit needs t.mu.
func (t *Tab) onCommit(f *frame, event proto.PageFrameNavigated) {
	const remembered = 8
	n, document := &f.navigation, event.Frame
	f.url = document.URL + document.URLFragment
	if n.errorPage = document.UnreachableURL != ""; n.errorPage {
		f.url = document.UnreachableURL
	}
	n.arrive(true)
	n.arrived = time.Now()
	n.loading = event.Type != proto.PageNavigationTypeBackForwardCacheRestore
	n.parsing, n.startUp = n.loading, startUp{progress: n.arrived}
	n.committed = append(n.committed[max(0, len(n.committed)-remembered):], document.LoaderID)
	t.dropContent(f, document.LoaderID)
}

func (n *navigation) hasCommitted(loader proto.NetworkLoaderID) bool {
	return slices.Contains(n.committed, loader)
}

// onLoadFailed notes a document that never came. Unless it was cancelled, an error page follows.
func (n *navigation) onLoadFailed(loader proto.NetworkLoaderID, event requestEnded) {
	if n.pending && (n.loader == loader || n.loader == "" && n.started) {
		n.failure = event.ErrorText
		n.pending = !event.Canceled
	}
}

// unreachable returns the reason why the frame shows the browser's own error page, or "".
// An HTTP error without a body gets that page too, but is an answer.
func (n *navigation) unreachable() string {
	switch {
	case !n.errorPage || isHTTPError(n.failure):
		return ""
	case n.failure == "":
		return "the browser shows its error page"
	}
	return n.failure
}

// isHTTPError reports whether the browser shows its error page for a server's answer: one with an error status and no body or,
// in a full browser, a 401 that was given no password.
func isHTTPError(reason string) bool {
	return reason == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" || reason == "net::ERR_INVALID_AUTH_CREDENTIALS"
}
