package network

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/httpbody"
	"seq/interp/page"
	"seq/interp/pool"
	"seq/interp/value"
)

// harArchive holds the answers that a HAR file recorded.
type harArchive struct {
	mu      sync.Mutex
	entries []*harEntry
	missed  string
}

type harEntry struct {
	Request struct {
		Method, URL string
		PostData    harContent
	}
	Response struct {
		Status  int
		Headers []struct{ Name, Value string }
		Content harContent
	}

	posted string
	reply  *page.Reply
	used   bool
}

// harContent is a body. Playwright may keep it in a file beside the HAR.
type harContent struct {
	Text, Encoding, MimeType string
	File                     string `json:"_file"`
}

func readHAR(call *interp.Call, path string) (*harArchive, error) {
	data, err := call.ReadFile("`har`", path)
	if err != nil {
		return nil, err
	}
	var file struct{ Log struct{ Entries []*harEntry } }
	text, err := httpbody.Text(data, "")
	if err == nil {
		err = json.Unmarshal([]byte(text), &file)
	}
	// A request that failed or was never answered has no status.
	entries := slices.DeleteFunc(file.Log.Entries, func(e *harEntry) bool { return e == nil || e.Response.Status < http.StatusOK })
	if err == nil && len(entries) == 0 {
		err = errors.New("it has no answered request")
	}
	read := func(name string) ([]byte, error) {
		return call.ReadFile("`har`", filepath.Join(filepath.Dir(path), filepath.Base(name)))
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		err = entries[i].load(read)
	}
	if err != nil {
		return nil, fault.New(fault.BadArgs, "%s cannot be used as a HAR: %w", path, err).
			WithNext("Save one from the Network panel of a browser's developer tools. Unpack a .zip first.")
	}
	return &harArchive{entries: entries}, nil
}

func (c harContent) bytes(read func(name string) ([]byte, error)) ([]byte, error) {
	switch {
	case c.File != "":
		return read(c.File)
	case c.Encoding == "base64":
		return base64.StdEncoding.DecodeString(c.Text)
	}
	return []byte(c.Text), nil
}

func (e *harEntry) load(read func(name string) ([]byte, error)) error {
	content := e.Response.Content
	posted, unposted := e.Request.PostData.bytes(read)
	body, unread := content.bytes(read)
	e.posted, e.reply = string(posted), &page.Reply{Status: e.Response.Status, Headers: http.Header{}, Body: body}
	for _, header := range e.Response.Headers {
		// The first two tell of bytes on the wire, which a HAR does not keep. Those with a colon are HTTP/2's own.
		isOfWire := strings.EqualFold(header.Name, "Content-Encoding") || strings.EqualFold(header.Name, "Content-Length")
		for text := range strings.SplitSeq(header.Value, "\n") {
			if !isOfWire && pool.HeaderName.MatchString(header.Name) {
				e.reply.Headers.Add(header.Name, text)
			}
		}
	}
	mediaType, _, err := mime.ParseMediaType(cmp.Or(e.reply.Headers.Get("Content-Type"), content.MimeType))
	if err == nil && content.File == "" && content.Encoding == "" {
		e.reply.Headers.Set("Content-Type", mediaType+"; charset=utf-8") // Text was decoded when it was recorded.
	}
	return cmp.Or(unposted, unread)
}

// answer gives the recorded answers to one request in their order, and then the last one again.
func (h *harArchive) answer(request page.Request) *page.Reply {
	h.mu.Lock()
	defer h.mu.Unlock()
	fits := slices.DeleteFunc(slices.Clone(h.entries), func(e *harEntry) bool { return !e.fits(request) })
	// A recording of another origin serves if the run's is not in it, as when the app gets a new port each time.
	own := slices.DeleteFunc(slices.Clone(fits), func(e *harEntry) bool { return e.Request.URL != request.URL })
	if len(own) > 0 {
		fits = own
	}
	if len(fits) == 0 {
		h.missed = cmp.Or(h.missed, request.Method+" "+request.URL)
		return &page.Reply{Abort: true}
	}
	next := fits[len(fits)-1]
	if i := slices.IndexFunc(fits, func(e *harEntry) bool { return !e.used }); i >= 0 {
		next = fits[i]
	}
	next.used = true
	return next.reply
}

func (e *harEntry) fits(request page.Request) bool {
	if e.Request.Method != request.Method || afterOrigin(e.Request.URL) != afterOrigin(request.URL) {
		return false
	}
	// A multipart body has a new boundary each time.
	if e.posted == "" || strings.HasPrefix(e.Request.PostData.MimeType, "multipart/") {
		return true
	}
	return value.Equal(parsedBody(e.posted), parsedBody(string(request.Body)))
}

func afterOrigin(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	_, rest, _ = strings.Cut(rest, "/")
	return rest
}

// firstMissed describes the first request that had no answer, or is "". The archive may be nil.
func (h *harArchive) firstMissed() string {
	if h == nil {
		return ""
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.missed
}
