package pagetest

import (
	"net/http"
	"strings"
	"sync"

	"github.com/coder/websocket"
)

func (s *Site) addSockets() {
	var open sync.Map
	s.Mux.HandleFunc("/live", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		open.Store(socket, r.URL.String())
		defer open.Delete(socket)
		for err = socket.Write(r.Context(), websocket.MessageText, []byte("hello")); err == nil; {
			_, _, err = socket.Read(r.Context())
		}
	})
	s.Mux.HandleFunc("/api/drop", func(w http.ResponseWriter, r *http.Request) {
		for socket, url := range open.Range {
			if strings.Contains(url.(string), r.URL.Query().Get("key")) {
				_ = socket.(*websocket.Conn).CloseNow() // It may have closed just now.
			}
		}
		answer(w, http.StatusOK, struct{}{})
	})
}
