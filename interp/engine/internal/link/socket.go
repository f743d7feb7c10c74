package link

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/coder/websocket"

	"seq/interp/engine"
)

// Dial opens a WebSocket transport.
func Dial(ctx context.Context, address string, header http.Header) (engine.Transport, error) {
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // The library closes it.
	if err != nil {
		return nil, WithoutURL(err)
	}
	conn.SetReadLimit(-1)
	return socket{conn}, nil
}

// WithoutURL drops the address from an error, since its query often holds a token.
func WithoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

type socket struct{ conn *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) Write(messages ...[]byte) error {
	for _, message := range messages {
		if err := s.conn.Write(context.Background(), websocket.MessageText, message); err != nil {
			return err
		}
	}
	return nil
}

func (s socket) Close() error { return s.conn.CloseNow() }
