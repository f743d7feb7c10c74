package shop

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

type order struct {
	ID       string   `json:"id"`
	Email    string   `json:"email"`
	Items    []string `json:"items"`
	Delivery string   `json:"delivery"`
	Total    int      `json:"total"`
}

const expressFee = 9

// ordersOf returns a member's orders, or everybody's for "".
func (s *shop) ordersOf(email string) map[string]any {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := []*order{}
	for _, o := range s.orders {
		if email == "" || o.Email == email {
			found = append(found, o)
		}
	}
	return map[string]any{"orders": found}
}

func (s *shop) listOrders(w http.ResponseWriter, r *http.Request) {
	reply(w, http.StatusOK, s.ordersOf(r.URL.Query().Get("user")))
}

func (s *shop) placeOrder(w http.ResponseWriter, r *http.Request) {
	var placed order
	if json.NewDecoder(r.Body).Decode(&placed) != nil || len(placed.Items) == 0 {
		refuse(w, http.StatusBadRequest, "The cart is empty")
		return
	}
	placed.Email, placed.Total = s.member(r), 0
	if placed.Email == "" {
		refuse(w, http.StatusUnauthorized, "Sign in to pay")
		return
	}
	for _, name := range placed.Items {
		at := slices.IndexFunc(catalogue, func(p product) bool { return p.Name == name })
		if at < 0 {
			refuse(w, http.StatusBadRequest, "We do not sell a "+name)
			return
		}
		placed.Total += catalogue[at].Price
	}
	if placed.Delivery == "Express" {
		placed.Total += expressFee
	}
	s.change(func() {
		s.lastID++
		placed.ID = "A-" + strconv.Itoa(1000+s.lastID)
		s.orders = append(s.orders, &placed)
	})
	reply(w, http.StatusCreated, placed)
}

func (s *shop) cancelOrder(w http.ResponseWriter, r *http.Request) {
	email, found := s.member(r), false
	s.change(func() {
		s.orders = slices.DeleteFunc(s.orders, func(o *order) bool {
			mine := o.ID == r.PathValue("id") && o.Email == email
			found = found || mine
			return mine
		})
	})
	if !found {
		refuse(w, http.StatusNotFound, "You have no such order")
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

// change edits the orders, and wakes every warehouse page.
func (s *shop) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	for watcher := range s.watchers {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}

// sync sends all orders when a page connects, and again at each change.
func (s *shop) sync(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	changed := make(chan struct{}, 1)
	s.change(func() { s.watchers[changed] = true })
	defer s.change(func() { delete(s.watchers, changed) })
	for ctx := socket.CloseRead(r.Context()); ; {
		select {
		case <-ctx.Done():
			return
		case <-changed:
			if wsjson.Write(ctx, socket, s.ordersOf("")) != nil {
				return
			}
		}
	}
}
