package page

import (
	"net/http"
	"strconv"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
)

// request is a load in flight, as far as waiting and click validation need to know it.
type request struct {
	session     *session
	frame       proto.PageFrameID
	loader      proto.NetworkLoaderID
	kind        proto.NetworkResourceType
	method, url string
	started     time.Time
	// outlasted is set once a settling has given up on the request.
	outlasted bool
}

// These hold only the fields that are needed: the whole events are large, and come often.
type (
	requestSent struct {
		RequestID proto.NetworkRequestID    `json:"requestId"`
		LoaderID  proto.NetworkLoaderID     `json:"loaderId"`
		FrameID   proto.PageFrameID         `json:"frameId"`
		Type      proto.NetworkResourceType `json:"type"`
		Request   struct {
			URL    string `json:"url"`
			Method string `json:"method"`
		} `json:"request"`
	}
	requestAnswered struct {
		RequestID proto.NetworkRequestID `json:"requestId"`
		Response  struct {
			Status int `json:"status"`
		} `json:"response"`
	}
	requestEnded struct {
		RequestID proto.NetworkRequestID `json:"requestId"`
		ErrorText string                 `json:"errorText"`
		Canceled  bool                   `json:"canceled"`
	}
)

func (t *Tab) watchRequests(s *session) {
	cdp.OnRaw(s.Session, "Network.requestWillBeSent", func(event requestSent) {
		// A worker's script has no loader, and its end is told only to the worker's own session.
		if event.LoaderID == "" {
			return
		}
		t.update(func() {
			t.requests[event.RequestID] = &request{
				session: s, frame: event.FrameID, loader: event.LoaderID, kind: event.Type,
				method: event.Request.Method, url: event.Request.URL, started: time.Now(),
			}
			t.noteProgress(t.requests[event.RequestID])
		})
	})
	cdp.OnRaw(s.Session, "Network.responseReceived", func(event requestAnswered) {
		t.locked(func() { t.onResponse(event) })
	})
	for _, method := range []string{"Network.loadingFinished", "Network.loadingFailed"} {
		cdp.OnRaw(s.Session, method, func(event requestEnded) {
			t.update(func() { t.onRequestEnd(event) })
		})
	}
}

// onResponse needs t.mu.
func (t *Tab) onResponse(event requestAnswered) {
	r := t.requests[event.RequestID]
	if r == nil {
		return
	}
	if f := t.frames[r.frame]; f != nil && r.kind == proto.NetworkResourceTypeDocument {
		f.navigation.status = event.Response.Status
	}
	if event.Response.Status >= http.StatusBadRequest {
		t.noteFailedLoad(r, "status "+strconv.Itoa(event.Response.Status))
	}
}

// onRequestEnd needs t.mu.
func (t *Tab) onRequestEnd(event requestEnded) {
	r := t.requests[event.RequestID]
	if r == nil {
		return
	}
	delete(t.requests, event.RequestID)
	if r.isOwed() {
		t.loadsEnded++
	}
	t.noteProgress(r)
	if event.ErrorText == "" {
		return
	}
	if f := t.frames[r.frame]; f != nil && r.kind == proto.NetworkResourceTypeDocument {
		f.navigation.onLoadFailed(r.loader, event)
	}
	if !event.Canceled {
		t.noteFailedLoad(r, event.ErrorText)
	}
}

// isOwed reports whether settling waits for r. The watcher in the page sees to fetch and
// XMLHttpRequest, since it knows what started them; these it cannot see.
func (r *request) isOwed() bool {
	return !r.outlasted && (r.kind == proto.NetworkResourceTypeScript || r.kind == proto.NetworkResourceTypeStylesheet)
}
