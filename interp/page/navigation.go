package page

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

// navigation is where a frame stands in moving between documents. The tab's mutex guards it.
type navigation struct {
	// begun counts the navigations that were requested or started, and moves those that arrived.
	begun, moves int
	// pending is set until the newest one has ended, and started once the browser has taken it up.
	pending, started bool
	id, url          string
	// cause is that of the newest one, and arrivedBy that of the last arrival.
	cause, arrivedBy navigationCause
	// failure is why the newest one failed, if it did.
	failure engine.Failure
	// givenUp is set once a settling has stopped waiting for it.
	givenUp bool
	// committed holds the ids of the last few that brought a document.
	committed []string

	// The rest is about the current document.
	parsing, loading bool
	errorPage        bool
	status           int
	arrived          time.Time
	startUp          startUp
}

// navigationCause says who wanted a navigation and, once it has started, of what kind it is.
type navigationCause struct {
	// byBrowser is unset when the page asked for it. A page's moves in the history are not told apart.
	byBrowser bool
	engine.NavigationKind
}

func (n *navigation) begin(url string) {
	n.begun++
	n.pending, n.started, n.givenUp = true, false, false
	n.id, n.url, n.failure, n.cause = "", url, engine.Failure{}, navigationCause{}
}

func (n *navigation) start(event engine.NavigationStarted) {
	requested := n.pending && !n.cause.byBrowser && (!n.started || n.url == event.URL)
	n.begin(event.URL)
	n.started, n.id = true, event.ID
	n.cause = navigationCause{byBrowser: !requested, NavigationKind: event.Kind}
}

// arrive counts a move, which either ends the newest navigation or is one that the page made meanwhile.
func (n *navigation) arrive(endsNewest bool) {
	n.moves++
	n.arrivedBy = navigationCause{}
	if n.pending && endsNewest {
		n.pending, n.arrivedBy = false, n.cause
	}
}

func (n *navigation) endLoading() {
	if n.loading {
		n.startUp.progress = time.Now()
	}
	n.parsing, n.loading = false, false
}

// onLoadFailed notes a document that never came. Unless it was cancelled, an error page follows.
func (n *navigation) onLoadFailed(id string, event engine.RequestEnded) {
	if n.pending && (n.id == id || n.id == "" && n.started) {
		n.failure = event.Failure
		n.pending = !event.Canceled
	}
}

// unreachable says why the frame shows the browser's own error page at that address, or is nil.
// An HTTP error without a body gets that page too, but is an answer.
func (n *navigation) unreachable(address string) *fault.Error {
	if !n.errorPage || n.failure.Kind == engine.ErrorStatus {
		return nil
	}
	failure := n.failure
	failure.Text = cmp.Or(failure.Text, "the browser shows its error page")
	return unreachable(address, failure)
}

// navigationIn returns a frame's, or for an unknown frame one that nobody reads. It needs the tab's mutex.
func (tree *frameTree) navigationIn(id engine.FrameID) *navigation {
	if f := tree.byID[id]; f != nil {
		return &f.navigation
	}
	return &navigation{}
}

func (tree *frameTree) onProgress(event engine.NavigationProgressed) {
	n := tree.navigationIn(event.Frame)
	switch event.Stage {
	case engine.Fetching:
		n.started = n.pending
	case engine.Parsed:
		n.parsing = false
	case engine.Loaded:
		n.endLoading()
	case engine.Ended:
		n.pending = false
	case engine.Stopped:
		n.endLoading()
		if n.pending && n.started {
			go tree.endUnlessItArrives(n, n.begun, event.Confirm())
		}
	}
}

// endUnlessItArrives follows a frame's word that it has stopped loading, which is all that tells of
// some endings. But the document that is leaving may say it late, just before the next one arrives.
func (tree *frameTree) endUnlessItArrives(n *navigation, begun int, confirmed engine.Wait) {
	_ = confirmed(context.Background()) // The reply comes, or the call fails with the frame.
	tree.tab.update(func() { n.pending = n.pending && n.begun != begun })
}

func (tree *frameTree) onCommit(event engine.NavigationCommitted) {
	const remembered = 8
	f := tree.byID[event.Frame]
	if f == nil {
		return
	}
	n := &f.navigation
	f.url, n.errorPage = cmp.Or(event.Unreachable, event.URL), event.Unreachable != ""
	n.arrive(true)
	n.arrived = time.Now()
	n.loading, n.parsing, n.startUp = !event.Restored, !event.Restored, startUp{progress: n.arrived}
	n.committed = append(n.committed[max(0, len(n.committed)-remembered):], event.ID)
	tree.dropContent(f, event.ID)
}

func (tree *frameTree) onActivated(event engine.PageActivated) {
	top := tree.tab.main
	delete(tree.byID, top.id)
	top.id, top.isolated, top.own = event.Main, nil, nil
	tree.byID[top.id] = top
	top.navigation.status = http.StatusOK // The browser shows no page that was prerendered with an error status.
	for _, text := range event.Thrown {
		tree.tab.blame.noteException(nil, text, false)
	}
}

func (tree *frameTree) onMoveWithin(event engine.NavigatedWithin) {
	if f := tree.byID[event.Frame]; f != nil {
		n := &f.navigation
		f.url = event.URL
		n.arrive(n.cause.WithinDocument || n.url == event.URL && n.id == "")
	}
}
