package page

import (
	"context"
	"slices"
	"sync"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/internal/bounded"
)

const (
	mostMessages   = 1000
	longestMessage = 10_000
)

// Console is the log of a tab or a Node process. It lasts across navigations.
type Console struct {
	mu       sync.Mutex
	messages []Message
	count    int
	// lastDropped holds a number for each level, and under "" the highest.
	lastDropped map[string]int
}

// Message is a console message or an uncaught exception.
type Message struct {
	// Number counts the log's messages from 1.
	Number int
	// Uncaught tells an exception that nothing caught from a message that only says so.
	Uncaught bool
	engine.ConsoleMessage
}

// Log returns the tab's console.
func (t *Tab) Log() *Console { return &t.console }

// Messages returns the log, oldest first. Past a thousand, the oldest are dropped, errors and warnings last.
func (c *Console) Messages() []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.messages)
}

// LastDropped returns the number of the newest message of a level, or of any level for "", that the log has dropped; or 0.
func (c *Console) LastDropped(level string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lastDropped[level]
}

// Add logs a message.
func (c *Console) Add(logged engine.ConsoleMessage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count++
	message := Message{Number: c.count, Uncaught: logged.Error != nil && logged.Error.Uncaught, ConsoleMessage: logged}
	message.Error = nil // It would keep a document alive.
	message.Text, message.URL = bounded.Text(message.Text, longestMessage), bounded.Text(message.URL, longestURL)
	var before []Message
	if bounded.IsFull(c.messages, mostMessages) {
		before = slices.Clone(c.messages)
	}
	c.messages = bounded.Append(c.messages, message, mostMessages, func(old Message) bool {
		return old.Level != "error" && old.Level != "warning" && old.Number < c.count-mostMessages/4
	})
	for _, old := range before {
		if _, kept := slices.BinarySearchFunc(c.messages, old, func(a, b Message) int { return a.Number - b.Number }); !kept {
			c.noteDropped(old)
		}
	}
}

func (c *Console) noteDropped(message Message) {
	if c.lastDropped == nil {
		c.lastDropped = map[string]int{}
	}
	for _, level := range []string{"", message.Level} {
		c.lastDropped[level] = max(c.lastDropped[level], message.Number)
	}
}

// Arguments writes out what the call was given, looking that deep into objects.
func (m Message) Arguments(ctx context.Context, depth int) []string {
	if m.ConsoleMessage.Arguments == nil {
		return []string{}
	}
	return m.ConsoleMessage.Arguments(ctx, depth)
}

// Messages returns the tab's console. That of a closed tab is whole, but one that ended with the link is a failure.
func (t *Tab) Messages(context.Context) ([]Message, error) {
	if err := t.Err(); fault.CodeOf(err) == fault.NoBrowser {
		return nil, err
	}
	return t.console.Messages(), nil
}
