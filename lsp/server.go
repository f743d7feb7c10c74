// Package lsp serves the Language Server Protocol. It turns the protocol's messages into questions
// for package assist, and the answers back. Diagnostics are those of `seq check`.
//
// One goroutine owns all state. It takes messages in the order in which they arrived, so a request
// always sees the edits before it, and it checks files whenever no message waits.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/workspace"
	"seq/lsp/internal/assist"
)

// Options says what a server knows and can do.
type Options struct {
	// Registry declares the tools that sequences may use.
	Registry *schema.Registry
	// Run may be nil; there is then no Run lens.
	Run Runner
	// List may be nil; there is then no command seq.list.
	List    Lister
	Version string
}

// Runner runs the named sequence of a file that has passed its check. The loader is its own, and
// holds the editor's unsaved text. It returns a diagnostic for each failure, and a line to show when
// it is done. An error means that the sequence could not be run at all.
type Runner func(
	ctx context.Context, loader *workspace.Loader, path, sequence string,
) (summary string, failures []diag.Diagnostic, err error)

// ErrNoShutdown is what Serve returns if the editor says `exit` without `shutdown` before it.
var ErrNoShutdown = errors.New("the editor ended the server without shutting it down")

type server struct {
	protocol.UnimplementedServer
	Options
	conn   jsonrpc2.Conn
	client protocol.Client
	// life ends when the server does, and background counts the goroutines that it must wait for then.
	life       context.Context //nolint:containedctx // Runs and polling outlive the requests that start them.
	end        context.CancelCauseFunc
	background sync.WaitGroup
	queue      chan func()

	initialized, shutDown bool
	editor                editor
	folders               []string
	loader                *workspace.Loader
	documents             map[string]*document
	// views are dropped at any change.
	views     map[string]*assist.View
	publisher publisher
	poller    *poller
	runs      map[runKey]*run
}

// Serve talks to one editor until it exits or closes the stream, or ctx ends.
func Serve(ctx context.Context, stream io.ReadWriteCloser, options Options) error {
	s := &server{
		Options: options, queue: make(chan func(), 256), loader: workspace.NewLoader(options.Registry),
		documents: map[string]*document{}, views: map[string]*assist.View{}, runs: map[runKey]*run{},
	}
	s.life, s.end = context.WithCancelCause(ctx)
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(s.conn)
	s.conn.Go(s.life, s.dispatcher())
	s.work()
	s.end(nil)
	s.background.Wait()
	// Closing the connection would wait for a read of standard input, which nothing can interrupt.
	_ = stream.Close()
	if cause := context.Cause(s.life); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

func (s *server) work() {
	for {
		var idle <-chan time.Time
		if len(s.queue) == 0 {
			idle = s.publisher.due()
		}
		select {
		case task := <-s.queue:
			s.logged(task)
		case <-idle:
			s.logged(s.checkNext)
		case <-s.conn.Done():
			for len(s.queue) > 0 {
				s.logged(<-s.queue)
			}
			s.end(s.conn.Err())
			return
		case <-s.life.Done():
			return
		}
	}
}

// enqueue hands a task to the goroutine that owns the state.
func (s *server) enqueue(task func()) {
	select {
	case s.queue <- task:
	case <-s.life.Done():
	}
}

// catchPanic turns a panic into an error, so that one request's fault does not end the session.
func catchPanic(task func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("seq has a bug: %v\n%s", cause, debug.Stack())
		}
	}()
	task()
	return nil
}

func (s *server) logged(task func()) {
	if err := catchPanic(task); err != nil {
		s.log(err)
	}
}

func (s *server) log(err error) {
	_ = s.client.LogMessage(s.life, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
}

// dispatcher returns the handler that the connection's reader calls. It only queues, and so stays
// free to hear that a request is cancelled.
func (s *server) dispatcher() jsonrpc2.Handler {
	handle := s.gate(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))
	var cancels sync.Map
	return func(ctx context.Context, borrowed *jsonrpc2.Request) (any, error) {
		request := borrowed.Clone()
		switch {
		case request.Method() == protocol.MethodCancelRequest:
			cancelRequest(&cancels, request)
			return nil, nil //nolint:nilnil // A notification has no result.
		case !request.IsCall():
			s.enqueue(func() { s.notification(handle, request) })
			return nil, nil //nolint:nilnil // Likewise.
		}
		running, cancel := context.WithCancel(s.life)
		defer cancel()
		cancels.Store(request.ID(), cancel)
		defer cancels.Delete(request.ID())
		var result any
		done := make(chan error, 1)
		s.enqueue(func() {
			var err error
			crash := catchPanic(func() { result, err = handle(running, request) })
			done <- cmp.Or(crash, err)
		})
		jsonrpc2.Async(ctx)
		select {
		case err := <-done:
			if errors.Is(err, context.Canceled) {
				err = protocol.ErrRequestCancelled
			}
			return result, err
		case <-running.Done():
			return nil, protocol.ErrRequestCancelled
		}
	}
}

func (s *server) notification(handle jsonrpc2.Handler, request *jsonrpc2.Request) {
	if _, err := handle(s.life, request); err != nil && strings.HasPrefix(request.Method(), "textDocument/did") {
		s.log(fmt.Errorf("%s: %w", request.Method(), err))
	} else if request.Method() == protocol.MethodTextDocumentDidOpen {
		s.keepSpelling(request.Params())
	}
}

func cancelRequest(cancels *sync.Map, request *jsonrpc2.Request) {
	var params protocol.CancelParams
	if protocol.Unmarshal(request.Params(), &params) != nil {
		return
	}
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if stored, ok := cancels.Load(id); ok {
		if cancel, ok := stored.(context.CancelFunc); ok {
			cancel()
		}
	}
}

// gate refuses what the protocol forbids before `initialize` and after `shutdown`.
func (s *server) gate(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		switch method := request.Method(); {
		case method == protocol.MethodExit:
		case s.shutDown || s.initialized && method == protocol.MethodInitialize:
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "%s comes too late", method)
		case !s.initialized && method != protocol.MethodInitialize:
			return nil, jsonrpc2.Errorf(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "%s comes before initialize", method)
		}
		return handle(ctx, request)
	}
}

// codec encodes as the protocol package does, whose own codec comes only with its concurrent server.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) { return protocol.Marshal(v) }

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
