package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"seq/stdlib"
)

// timeout only bounds a test that has already failed.
const timeout = time.Minute

var registry = stdlib.Schemas()

// The client writes and reads plain JSON, so that a fault in the protocol library's types would show.
type object = map[string]any

type position struct{ Line, Character int }

type textRange struct{ Start, End position }

type published struct {
	URI         string
	Version     int
	Diagnostics []struct {
		Range         textRange
		Code, Message string
	}
}

func (p published) String() string {
	var parts []string
	for _, d := range p.Diagnostics {
		parts = append(parts, fmt.Sprintf("%d:%d-%d %s", d.Range.Start.Line, d.Range.Start.Character, d.Range.End.Character, d.Code))
	}
	return strings.Join(parts, "; ")
}

// client is an editor that talks to a server of its own, about a folder of its own.
type client struct {
	testing.TB
	root   string
	conn   jsonrpc2.Conn
	served chan error

	mu       sync.Mutex
	heard    chan struct{}
	shown    map[string]published
	messages []string
}

// watching is what an editor says that tells of changes on disk.
var watching = object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}}

func connect(tb testing.TB, options Options, files map[string]string) *client {
	tb.Helper()
	c := &client{TB: tb, root: filepath.Join(tb.TempDir(), "my tests"), served: make(chan error, 1), heard: make(chan struct{}, 1),
		shown: map[string]published{}}
	for name, text := range files {
		c.write(name, text)
	}
	ours, theirs := net.Pipe()
	options.Registry = registry
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		c.served <- Serve(tb.Context(), theirs, options)
	}()
	c.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(ours))
	c.conn.Go(context.Background(), c.hear)
	tb.Cleanup(func() {
		<-ended
		_ = c.conn.Close()
	})
	return c
}

func start(tb testing.TB, capabilities object, files map[string]string) *client {
	tb.Helper()
	return connect(tb, Options{}, files).initialize(capabilities)
}

func (c *client) initialize(capabilities object) *client {
	c.call("initialize", object{"processId": nil, "rootUri": uri.File(c.root), "capabilities": capabilities}, nil)
	c.notify("initialized", object{})
	return c
}

func (c *client) hear(_ context.Context, request *jsonrpc2.Request) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var diagnostics published
	var message struct{ Message string }
	switch request.Method() {
	case "textDocument/publishDiagnostics":
		_ = json.Unmarshal(request.Params(), &diagnostics)
		c.shown[diagnostics.URI] = diagnostics
	case "window/showMessage", "window/logMessage":
		_ = json.Unmarshal(request.Params(), &message)
		c.messages = append(c.messages, message.Message)
	}
	select {
	case c.heard <- struct{}{}:
	default:
	}
	return nil, nil
}

// until waits for what the server has said to meet a condition.
func (c *client) until(what string, holds func() bool) {
	c.Helper()
	deadline := time.After(timeout)
	for {
		c.mu.Lock()
		done := holds()
		c.mu.Unlock()
		if done {
			return
		}
		select {
		case <-c.heard:
		case <-deadline:
			c.mu.Lock()
			defer c.mu.Unlock()
			c.Fatalf("never saw %s; the server has shown %v and said %q", what, c.shown, c.messages)
		}
	}
}

// shows waits until a file shows the diagnostics, at the version; a closed file has version 0.
func (c *client) shows(name string, version int, want string) {
	c.Helper()
	c.until(fmt.Sprintf("%q in %s", want, name), func() bool {
		got, ok := c.shown[c.uri(name)]
		return ok && got.Version == version && got.String() == want
	})
}

func (c *client) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return string(uri.File(filepath.Join(c.root, name)))
}

func (c *client) write(name, text string) {
	path := filepath.Join(c.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		c.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		c.Fatal(err)
	}
}

func (c *client) try(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(c.Context(), timeout)
	defer cancel()
	_, err := c.conn.Call(ctx, method, params, result)
	return err
}

func (c *client) call(method string, params, result any) {
	c.Helper()
	if err := c.try(method, params, result); err != nil {
		c.Fatalf("%s with %v: %v", method, params, err)
	}
}

func (c *client) notify(method string, params any) {
	if err := c.conn.Notify(c.Context(), method, params); err != nil {
		c.Fatal(err)
	}
}

func (p position) json() object { return object{"line": p.Line, "character": p.Character} }

func (r textRange) json() object { return object{"start": r.Start.json(), "end": r.End.json()} }

// at gives the parameters of a request about a place, with further keys and values.
func (c *client) at(name string, p position, more ...any) object {
	params := object{"textDocument": object{"uri": c.uri(name)}, "position": p.json()}
	for i := 0; i < len(more); i += 2 {
		params[fmt.Sprint(more[i])] = more[i+1]
	}
	return params
}

func (c *client) open(name, text string) {
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "languageId": "seq", "version": 1, "text": text}})
}

func (c *client) change(name string, version int, at textRange, text string) {
	c.notify("textDocument/didChange", object{
		"textDocument": object{"uri": c.uri(name), "version": version}, "contentChanges": []object{{"range": at.json(), "text": text}},
	})
}

func (c *client) insert(name string, version int, at position, text string) {
	c.change(name, version, textRange{at, at}, text)
}

// answer returns the result of a request as compact JSON, with the folder's URI cut out.
func (c *client) answer(method string, params object) string {
	c.Helper()
	var result any
	c.call(method, params, &result)
	text, _ := json.Marshal(result)
	return strings.ReplaceAll(string(text), string(uri.File(c.root))+"/", "")
}

func (c *client) answers(method string, params object, wants ...string) {
	c.Helper()
	got := c.answer(method, params)
	for _, want := range wants {
		if !strings.Contains(got, want) {
			c.Errorf("%s: want %s in %.600s", method, want, got)
		}
	}
}
