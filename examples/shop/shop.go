// Package shop is a small web shop for the example sequences to drive: members sign in, fill a
// cart and pay, and a warehouse sees each order arrive over a WebSocket. It keeps everything in memory.
package shop

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

// Password signs anybody in.
const Password = "lamplight"

//go:embed site
var embedded embed.FS

type product struct {
	Name  string `json:"name"`
	Blurb string `json:"blurb"`
	Price int    `json:"price"`
}

var catalogue = []product{
	{"Lamp", "Brass, with a linen shade", 48},
	{"Chair", "Bent ash, oiled by hand", 120},
	{"Vase", "Stoneware in a sea-green glaze", 26},
	{"Clock", "Silent, and mostly right", 35},
}

type shop struct {
	mu sync.Mutex
	// members holds the email of each session.
	members  map[string]string
	orders   []*order
	lastID   int
	watchers map[chan struct{}]bool
}

// Handler returns a shop with no orders.
func Handler() http.Handler {
	s := &shop{members: map[string]string{}, watchers: map[chan struct{}]bool{}}
	site, _ := fs.Sub(embedded, "site") // The folder is embedded above.
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(site))
	for _, path := range []string{"/sign-in", "/thanks", "/orders"} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, site, "index.html") })
	}
	mux.HandleFunc("GET /api/products", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{"products": catalogue})
	})
	mux.HandleFunc("GET /api/me", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusOK, map[string]any{"email": s.member(r)})
	})
	mux.HandleFunc("POST /api/sign-in", s.signIn)
	mux.HandleFunc("GET /api/orders", s.listOrders)
	mux.HandleFunc("POST /api/orders", s.placeOrder)
	mux.HandleFunc("DELETE /api/orders/{id}", s.cancelOrder)
	mux.HandleFunc("GET /api/sync", s.sync)
	return mux
}

func (s *shop) signIn(w http.ResponseWriter, r *http.Request) {
	var form struct{ Email, Password string }
	if json.NewDecoder(r.Body).Decode(&form) != nil || !strings.Contains(form.Email, "@") {
		refuse(w, http.StatusBadRequest, "Enter a whole email address")
		return
	}
	if form.Password != Password {
		refuse(w, http.StatusUnauthorized, "That password is not right")
		return
	}
	session := rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.members[session] = form.Email
	http.SetCookie(w, &http.Cookie{Name: "session", Value: session, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	reply(w, http.StatusOK, map[string]any{"email": form.Email})
}

// member returns the email of whoever sent the request, or "".
func (s *shop) member(r *http.Request) string {
	cookie, err := r.Cookie("session")
	if err != nil {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.members[cookie.Value]
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The visitor has left.
}

func refuse(w http.ResponseWriter, status int, why string) {
	reply(w, status, map[string]any{"error": why})
}
