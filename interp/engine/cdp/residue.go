package cdp

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"seq/interp/engine"
	"seq/interp/internal/signal"
)

// residue follows what a context's pages do that could outlast its cleaning.
type residue struct {
	// changed fires when a worker has ended.
	changed signal.Signal

	mu sync.Mutex
	// lasting is the first thing that cleaning would not undo for certain.
	lasting string
	// origin is that of all its documents.
	origin string
	// unanswered holds the requests that may go on after their page, and whose answer could still set a cookie.
	unanswered map[string]bool
}

// lastingHeaders are those of a response that the browser remembers apart from its cookies and caches.
var lastingHeaders = []string{
	"strict-transport-security", "accept-ch", "www-authenticate", "proxy-authenticate", "nel", "set-login",
	"use-as-dictionary", "secure-session-registration",
}

// endsWithPage lists the types of request that the browser gives up when their document goes.
var endsWithPage = []string{"Document", "Stylesheet", "Script", "Font", "Image", "Media", "TextTrack", "XHR", "EventSource", "Preflight"}

// note records something that rules out recycling.
func (r *residue) note(lasting string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lasting = cmp.Or(r.lasting, lasting)
}

// noteDocument allows the documents of one origin, whose storage and permissions its last page can vouch for.
func (r *residue) noteDocument(address string) {
	scheme, _, _ := strings.Cut(address, ":")
	if scheme == "about" || scheme == "blob" || scheme == "data" {
		return
	}
	origin := engine.OriginOf(address)
	r.mu.Lock()
	r.origin = cmp.Or(r.origin, origin)
	isOther := origin == "" || origin != r.origin
	r.mu.Unlock()
	if isOther {
		r.note("its pages did not all come from one origin")
	}
}

// shownOrigin is empty if there have been only blank pages.
func (r *residue) shownOrigin() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.origin
}

func (r *residue) noteRequest(event networkEvent) {
	r.noteAddress(event.Request.URL)
	r.noteHeaders(event.RedirectResponse)
	if slices.Contains(endsWithPage, event.Type) || !strings.HasPrefix(event.Request.URL, "http") {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unanswered == nil {
		r.unanswered = map[string]bool{}
	}
	r.unanswered[event.RequestID] = true
}

// noteAddress looks for a name and password, which the browser keeps for the site once they have been asked for.
func (r *residue) noteAddress(address string) {
	_, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if strings.Contains(authority, "@") {
		r.note("an address held a password")
	}
}

func (r *residue) noteHeaders(response *responseHead) {
	if response == nil {
		return
	}
	headers := bytes.ToLower(response.Headers)
	for _, name := range lastingHeaders {
		if bytes.Contains(headers, []byte(`"`+name+`":`)) {
			r.note("a response had the header " + name)
		}
	}
}

// noteAnswer is for the head of a response, or the failure of its request.
func (r *residue) noteAnswer(event networkEvent) {
	r.noteHeaders(event.Response)
	if event.Response != nil && event.Response.Status/100 == 3 && event.Response.Status != http.StatusNotModified {
		return // Its next hop may never be told of.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.unanswered, event.RequestID)
}

// doubt says what may outlast the cleaning, or is nil.
func (r *residue) doubt() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.lasting != "":
		return errors.New(r.lasting)
	case len(r.unanswered) > 0:
		return errors.New("a request that may outlive its page has had no answer")
	}
	return nil
}
