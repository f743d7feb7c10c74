package pagetest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Site is a web server on the loopback interface. It serves pages, folders and a small API:
//
//	/api/echo              the method, query, headers and body, as JSON
//	/api/log?key=K         POST appends the body to a record; any method lists it
//	/api/status?code=N     that status
//	/api/redirect?to=URL   a 302
//	/api/login             a token and a user, and the HttpOnly cookie sid
//	/api/items             three named items
//	/api/download          report.json as an attachment
//	/live                  a WebSocket that says hello and stays open
//	/api/drop?key=K        cuts the sockets whose URL holds K
//
// Any URL answers late with ?delay=MS.
type Site struct {
	// URL and OtherURL are the same server under two names, which a browser takes for two sites.
	URL, OtherURL string
	// Mux takes a test's own handlers.
	Mux *http.ServeMux
	// Fallback answers what nothing else does; by default with a 404.
	Fallback http.HandlerFunc

	folders []string
	mu      sync.Mutex
	pages   map[string]string
	records map[string][]string
}

// NewSite starts a site that also serves the files of the given folders, and stops with the test.
func NewSite(t testing.TB, folders ...string) *Site {
	s := &Site{Mux: http.NewServeMux(), Fallback: http.NotFound, folders: folders, pages: map[string]string{}, records: map[string][]string{}}
	s.Mux.HandleFunc("/", s.serveFile)
	s.addAPI()
	s.addSockets()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		delay, _ := strconv.Atoi(r.URL.Query().Get("delay"))
		select {
		case <-time.After(time.Duration(delay) * time.Millisecond):
			s.Mux.ServeHTTP(w, r)
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL, s.OtherURL = strings.Replace(server.URL, "127.0.0.1", "localhost", 1), server.URL
	return s
}

// Page serves HTML at a path, and returns its URL. In the HTML, OTHER_SITE stands for OtherURL.
func (s *Site) Page(path, html string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = "<!doctype html>" + strings.ReplaceAll(html, "OTHER_SITE", s.OtherURL)
	return s.URL + path
}

// Record returns the bodies that were posted to /api/log with that key.
func (s *Site) Record(key string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.records[key])
}

func (s *Site) serveFile(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	html, isPage := s.pages[r.URL.Path]
	s.mu.Unlock()
	if isPage {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, html)
		return
	}
	for _, folder := range s.folders {
		name := filepath.Join(folder, filepath.FromSlash(path.Clean(r.URL.Path)))
		if _, err := os.Stat(name); err == nil {
			http.ServeFile(w, r, name)
			return
		}
	}
	if r.URL.Path == "/favicon.ico" {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	s.Fallback(w, r)
}

func (s *Site) addAPI() {
	s.Mux.HandleFunc("/api/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		query, headers := map[string]string{}, map[string]string{}
		for name, values := range r.URL.Query() {
			query[name] = values[0]
		}
		for name, values := range r.Header {
			headers[strings.ToLower(name)] = values[0]
		}
		answer(w, http.StatusOK, map[string]any{"method": r.Method, "query": query, "headers": headers, "body": string(body)})
	})
	s.Mux.HandleFunc("/api/log", func(w http.ResponseWriter, r *http.Request) {
		key := r.URL.Query().Get("key")
		if body, err := io.ReadAll(r.Body); err == nil && r.Method == http.MethodPost {
			s.mu.Lock()
			s.records[key] = append(s.records[key], string(body))
			s.mu.Unlock()
		}
		entries := append([]string{}, s.Record(key)...)
		answer(w, http.StatusOK, map[string]any{"entries": entries, "count": len(entries)})
	})
	s.Mux.HandleFunc("/api/status", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.URL.Query().Get("code"))
		answer(w, code, struct{}{})
	})
	s.Mux.HandleFunc("/api/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	})
	s.Mux.HandleFunc("/api/login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "s-1", Path: "/", HttpOnly: true})
		answer(w, http.StatusOK, json.RawMessage(`{"token": "tok-123", "user": {"id": 7, "name": "Ada", "a.b": "dotted"}}`))
	})
	s.Mux.HandleFunc("/api/cookie", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", r.URL.Query().Get("set"))
	})
	s.Mux.HandleFunc("/api/items", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, json.RawMessage(
			`{"items": [{"id": 1, "name": "Employees"}, {"id": 2, "name": "Guests"}, {"id": 3, "name": "Vendors"}], "none": []}`))
	})
	s.Mux.HandleFunc("/api/download", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.json"`)
		answer(w, http.StatusOK, map[string]bool{"report": true})
	})
}

func answer(w http.ResponseWriter, status int, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		status = http.StatusInternalServerError
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // The browser may have left.
}
