// Package wire speaks the Chrome DevTools Protocol over a pipe or a WebSocket.
//
// Sending never blocks, so calls can be pipelined and a frozen browser cannot hold a caller past
// its deadline. Events are handled in the read loop, so the state that they build is up to date
// by the time a later reply is released. A handler may therefore send, but must never wait.
package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"seq/interp/engine"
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
	transport engine.Transport
	root      *Session
	queued    chan struct{}
	lost      chan struct{}
	loops     sync.WaitGroup

	mu       sync.Mutex
	lastID   int
	outbox   [][]byte
	calls    map[int]*Call
	sessions map[string]*Session
	err      error
}

// NewConn starts to read from and write to a transport.
func NewConn(transport engine.Transport) *Conn {
	c := &Conn{
		transport: transport,
		queued:    make(chan struct{}, 1),
		lost:      make(chan struct{}),
		calls:     map[int]*Call{},
		sessions:  map[string]*Session{},
	}
	c.root = c.Session("")
	c.loops.Go(c.readLoop)
	c.loops.Go(c.writeLoop)
	return c
}

// Root is the session of the browser itself.
func (c *Conn) Root() *Session { return c.root }

// Session returns the session with that id. Its events are dropped until it is first asked for.
func (c *Conn) Session(id string) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[id] == nil {
		c.sessions[id] = &Session{conn: c, id: id, handlers: map[string][]*handler{}}
	}
	return c.sessions[id]
}

// Lost is closed when the link has ended.
func (c *Conn) Lost() <-chan struct{} { return c.lost }

// Err says why the link ended, or is nil while it lasts.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close ends the link and fails the calls in flight. An event handler must not call it.
func (c *Conn) Close() {
	c.end(errors.New("it was closed"))
	c.loops.Wait()
}

func (c *Conn) end(cause error) {
	c.mu.Lock()
	if c.err != nil {
		c.mu.Unlock()
		return
	}
	c.err = fmt.Errorf("%w: %w", engine.ErrLinkLost, cause)
	c.failCalls(c.err, func(*Call) bool { return true })
	c.outbox = nil
	close(c.lost)
	c.mu.Unlock()
	_ = c.transport.Close() // The link is being given up either way.
}

// failCalls needs c.mu.
func (c *Conn) failCalls(err error, chosen func(*Call) bool) {
	for id, call := range c.calls {
		if chosen(call) {
			delete(c.calls, id)
			call.finish(nil, err)
		}
	}
}

func (c *Conn) send(s *Session, method string, params any) *Call {
	call := &Call{session: s, method: method, done: make(chan struct{})}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	call.id = c.lastID
	message, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  any    `json:"params,omitempty"`
	}{call.id, s.id, method, params})
	for _, reason := range []error{c.err, s.err, err} {
		if reason != nil {
			call.finish(nil, reason)
			return call
		}
	}
	c.calls[call.id] = call
	c.outbox = append(c.outbox, message)
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return call
}

func (c *Conn) writeLoop() {
	for {
		select {
		case <-c.lost:
			return
		case <-c.queued:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if err := c.transport.Write(batch...); err != nil {
			c.end(err)
			return
		}
	}
}

func (c *Conn) readLoop() {
	for {
		data, err := c.transport.Read()
		if err == nil {
			err = c.receive(data)
		}
		if err != nil {
			c.end(err)
			return
		}
	}
}

func (c *Conn) receive(data []byte) error {
	var message struct {
		ID      int             `json:"id"`
		Session string          `json:"sessionId"`
		Method  string          `json:"method"`
		Params  json.RawMessage `json:"params"`
		Result  json.RawMessage `json:"result"`
		Error   *Error          `json:"error"`
	}
	if err := json.Unmarshal(data, &message); err != nil {
		return fmt.Errorf("it sent a message that is not of the DevTools protocol: %w", err)
	}
	c.mu.Lock()
	call := c.calls[message.ID]
	delete(c.calls, message.ID)
	var handlers []*handler
	if s := c.sessions[message.Session]; s != nil {
		handlers = s.handlers[message.Method]
	}
	c.mu.Unlock()

	for _, h := range handlers {
		h.handle(message.Params)
	}
	switch {
	case call == nil:
	case message.Error != nil:
		message.Error.Method = call.method
		call.finish(nil, message.Error)
	default:
		call.finish(message.Result, nil)
	}
	return nil
}

// Call is a request that has been sent. Nobody has to wait for it.
type Call struct {
	session *Session
	id      int
	method  string
	done    chan struct{}
	result  json.RawMessage
	err     error
}

func (c *Call) finish(result json.RawMessage, err error) {
	c.result, c.err = result, err
	close(c.done)
}

// Done is closed once the call has been answered or has failed.
func (c *Call) Done() <-chan struct{} { return c.done }

// Wait waits for the reply and decodes it into result, which may be nil.
func (c *Call) Wait(ctx context.Context, result any) error {
	select {
	case <-c.done:
	case <-ctx.Done():
		select {
		case <-c.done:
		default:
			return ctx.Err()
		}
	}
	if c.err != nil || result == nil {
		return c.err
	}
	if err := json.Unmarshal(c.result, result); err != nil {
		return fmt.Errorf("the reply to %s cannot be read: %w", c.method, err)
	}
	return nil
}
