// Package wire speaks the Chrome DevTools Protocol over a pipe or a WebSocket, by the rules of package link.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
)

// Error is the browser's refusal of one call.
type Error struct {
	Method  string `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    string `json:"data"`
}

func (e *Error) Error() string {
	if e.Data != "" {
		return fmt.Sprintf("%s: %s (%s)", e.Method, e.Message, e.Data)
	}
	return e.Method + ": " + e.Message
}

// replacedSigns are Chromium's ways of saying that a call's document or frame has gone.
var replacedSigns = []string{
	"Cannot find context", "uniqueContextId not found", "Execution context was destroyed", "Cannot find default execution context",
	"Inspected target navigated or closed", "Promise was collected", "No frame for given id", "Could not find object with given id",
	"Not attached to an active page", "Session with given id not found",
	"Node with given id does not belong to the document", "No node with given id found",
}

// Is makes every refusal an engine.ErrRefused, and some an engine.ErrReplaced.
func (e *Error) Is(target error) bool {
	if target == engine.ErrReplaced {
		return slices.ContainsFunc(replacedSigns, func(sign string) bool { return strings.Contains(e.Message, sign) })
	}
	return target == engine.ErrRefused
}

// RefusedWith reports whether the browser refused a call in those words.
func RefusedWith(err error, words string) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(refusal.Message, words)
}

// Conn is one link to a browser.
type Conn struct {
	*link.Conn
	root *Session

	mu       sync.Mutex
	sessions map[string]*Session
}

// NewConn starts to read from and write to a transport.
func NewConn(transport engine.Transport) *Conn {
	c := &Conn{sessions: map[string]*Session{}}
	c.root = c.Session("")
	c.Conn = link.New(transport, link.Protocol{OnEvent: c.onEvent, Refusal: refusal})
	return c
}

func refusal(method string, reply link.Message) error {
	refused := &Error{Method: method}
	_ = json.Unmarshal(reply.Error, refused) // It is a refusal, whatever can be read of it.
	return refused
}

func (c *Conn) onEvent(event link.Message) {
	var handlers []*handler
	c.mu.Lock()
	if s := c.sessions[event.Session]; s != nil {
		handlers = s.handlers[event.Method]
	}
	c.mu.Unlock()
	for _, h := range handlers {
		h.handle(event.Params)
	}
}

// Root is the session of the browser itself.
func (c *Conn) Root() *Session { return c.root }

// Session returns the session with that id. Its events are dropped until it is first asked for.
func (c *Conn) Session(id string) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[id] == nil {
		c.sessions[id] = &Session{conn: c, scope: link.Scope{Session: id}, handlers: map[string][]*handler{}}
	}
	return c.sessions[id]
}

// Call is a request that has been sent. Nobody has to wait for it.
type Call struct{ *link.Call }
