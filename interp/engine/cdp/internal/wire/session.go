package wire

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine/internal/link"
)

// Session is the part of a link that concerns one target: the browser, a tab or a frame.
type Session struct {
	conn  *Conn
	scope link.Scope

	// handlers is guarded by conn.mu. A list of handlers is replaced, never changed.
	handlers map[string][]*handler
}

type handler struct{ handle func(json.RawMessage) }

// ID is the protocol's name for the session.
func (s *Session) ID() proto.TargetSessionID { return proto.TargetSessionID(s.scope.Session) }

// Send queues a request and returns at once.
func (s *Session) Send(request proto.Request) *Call {
	return s.SendRaw(request.ProtoReq(), request)
}

// SendRaw is Send for a command or parameter that lib/proto lacks.
func (s *Session) SendRaw(method string, params any) *Call {
	return &Call{s.conn.Send(&s.scope, method, params)}
}

// Call sends a request, and decodes the reply into result, which may be nil.
func (s *Session) Call(ctx context.Context, request proto.Request, result any) error {
	return s.Send(request).Wait(ctx, result)
}

// End fails the session's calls, now and later, with err. The browser answers none of them
// once the target has closed or crashed.
func (s *Session) End(err error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	delete(s.conn.sessions, s.scope.Session)
	s.conn.End(&s.scope, err)
}

// On calls handle, in the read loop, for each event of type E until off is called.
func On[E proto.Event](s *Session, handle func(E)) (off func()) {
	var event E
	return OnRaw(s, event.ProtoEvent(), handle)
}

// OnRaw is On for a type of the caller's own: one that lib/proto lacks, or that holds only the few
// fields needed. A field whose type has changed in the browser is left at zero.
func OnRaw[E any](s *Session, method string, handle func(E)) (off func()) {
	h := &handler{func(params json.RawMessage) {
		var event E
		_ = json.Unmarshal(params, &event) // It decodes all the fields that it can.
		handle(event)
	}}
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handlers[method] = append(slices.Clip(s.handlers[method]), h)
	return func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		s.handlers[method] = slices.DeleteFunc(slices.Clone(s.handlers[method]), func(other *handler) bool { return other == h })
	}
}
