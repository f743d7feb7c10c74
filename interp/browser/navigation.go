package browser

import (
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/browser/internal/cdp"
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
	withinDocument   bool
	url              string
	loader           proto.NetworkLoaderID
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
			n.begin(event.URL)
			n.started, n.loader = true, event.LoaderID
			n.withinDocument = event.Type == "sameDocument" || event.Type == "historySameDocument"
		})
	})
	cdp.On(s.Session, func(event proto.PageFrameStartedLoading) {
		on(event.FrameID, func(_ *frame, n *navigation) { n.started = n.pending })
	})
	cdp.On(s.Session, func(event proto.PageFrameStoppedLoading) {
		on(event.FrameID, func(_ *frame, n *navigation) {
			n.endLoading()
			n.pending = n.pending && !n.started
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
			n.moves++
			n.pending = n.pending && !n.withinDocument && (n.url != event.URL || n.loader != "")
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
	n.pending, n.started, n.withinDocument, n.outlasted = true, false, false, false
	n.url, n.loader, n.failure = url, "", ""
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
	n.moves++
	n.pending, n.arrived = false, time.Now()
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
	case !n.errorPage || n.failure == httpErrorWithoutBody:
		return ""
	case n.failure == "":
		return "the browser shows its error page"
	}
	return n.failure
}

const httpErrorWithoutBody = "net::ERR_HTTP_RESPONSE_CODE_FAILURE"
