// Package link carries numbered calls, their replies and events between an engine and its browser.
//
// Sending never blocks, so calls can be pipelined and a frozen browser cannot hold a caller past
// its deadline. Events are handled in the read loop, so the state that they build is up to date
// by the time a later reply is released. A handler may therefore send, but must never wait.
package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"seq/interp/engine"
)

// Message is a reply or an event, in either protocol.
type Message struct {
	ID      int             `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
	// Reason goes with an Error of WebDriver BiDi.
	Reason string `json:"message"`
}

// Protocol is what an engine makes of messages. Both functions run in the read loop.
type Protocol struct {
	OnEvent func(Message)
	Refusal func(method string, reply Message) error
}

// Scope groups the calls that end together, such as those to one tab. The connection's mutex guards it.
type Scope struct {
	// Session, if set, goes with each call.
	Session string
	err     error
}

// Conn is one link to a browser.
type Conn struct {
	transport engine.Transport
	protocol  Protocol
	queued    chan struct{}
	lost      chan struct{}
	loops     sync.WaitGroup

	mu     sync.Mutex
	lastID int
	outbox [][]byte
	calls  map[int]*Call
	err    error
}

// New starts to read from and write to a transport.
func New(transport engine.Transport, protocol Protocol) *Conn {
	c := &Conn{transport: transport, protocol: protocol, queued: make(chan struct{}, 1), lost: make(chan struct{}), calls: map[int]*Call{}}
	c.loops.Go(c.readLoop)
	c.loops.Go(c.writeLoop)
	return c
}

// End fails a scope's calls, now and later, with err. The browser answers none of them once their target has gone.
func (c *Conn) End(scope *Scope, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if scope.err == nil {
		scope.err = err
	}
	c.failCalls(scope.err, func(call *Call) bool { return call.scope == scope })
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

// Send queues a request and returns at once.
func (c *Conn) Send(scope *Scope, method string, params any) *Call {
	call := &Call{scope: scope, method: method, done: make(chan struct{})}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	call.id = c.lastID
	message, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  any    `json:"params,omitempty"`
	}{call.id, scope.Session, method, params})
	for _, reason := range []error{c.err, scope.err, err} {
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
	var message Message
	if err := json.Unmarshal(data, &message); err != nil {
		return fmt.Errorf("it sent a message that is not of its protocol: %w", err)
	}
	c.mu.Lock()
	call := c.calls[message.ID]
	delete(c.calls, message.ID)
	c.mu.Unlock()

	switch {
	case message.Method != "":
		c.protocol.OnEvent(message)
	case call == nil:
	case message.Error != nil:
		call.finish(nil, c.protocol.Refusal(call.method, message))
	default:
		call.finish(message.Result, nil)
	}
	return nil
}

// Call is a request that has been sent. Nobody has to wait for it.
type Call struct {
	scope  *Scope
	id     int
	method string
	done   chan struct{}
	result json.RawMessage
	err    error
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
