// Package mcp serves seq over the Model Context Protocol: each tool as a step that is run by hand,
// the checker, .seq text, and devharness's `replay`, which makes sequences of those steps and runs them.
package mcp

import (
	"context"
	"errors"
	"io"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/shelf"
	"seq/interp/suite"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// Options is what a server is handed.
type Options struct {
	Version string
	// Folder lies in the workspace that is served.
	Folder string
	// Environment names the [env.NAME] of seq.toml that counts, if any.
	Environment string
	Tools       *interp.Toolbox
	Host        Host
	// Settings take the place of the workspace's, and Vars sets the params of the sequences that declare them.
	Settings interp.Settings
	Vars     map[string]string
	// StartApp, if set, is called before steps run in a workspace, with the base URL that overrides its own.
	StartApp func(ctx context.Context, space *workspace.Workspace, baseURL string) error
}

type server struct {
	Options
	// life ends when the client goes away.
	life    context.Context
	shelf   *shelf.Shelf
	desk    *desk
	jobs    jobs
	history live.History
	log     historyLog
	// calls counts the requests that are being answered.
	calls sync.WaitGroup
}

const instructions = `seq drives a browser and turns what was done into tests.
Act with the tools (navigate, input, …), or write steps as .seq text with runSeq: click button("Save"), expect text of "#count" == "1".
Wherever a tool takes a selector, a .seq locator works too: row("Ada").button("Delete"). snapshot shows what a page has.
Every step has a history index. replay "create" makes a sequence of indices, "run" runs it, and "export" saves it.
A failure reads CODE: message, followed by what was found and what to do next.`

// Serve answers one client until it goes away or ctx ends. Then it cancels the runs, whose teardown still happens, and closes what was opened.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	life, end := context.WithCancel(ctx)
	s := &server{Options: options, life: life, shelf: shelf.New(options.Folder, options.Tools.Schemas)}
	s.shelf.Environment = options.Environment
	s.log.folder = s.settings().Output
	s.desk = newDesk(s)
	protocol := sdk.NewServer(&sdk.Implementation{Name: "seq", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions})
	for _, tool := range append(s.stepTools(), s.ownTools()...) {
		protocol.AddTool(tool.Tool, s.handler(tool))
	}
	// The protocol waits for the calls in flight, which may be waiting for a person or a page.
	err := protocol.Run(ctx, &sdk.IOTransport{Reader: hangUp{in, end}, Writer: nopCloser{out}})
	gone := life.Err() != nil
	end()
	s.calls.Wait()
	s.jobs.wait()
	if closing := s.desk.close(); gone {
		return closing
	}
	return err
}

// settings are those of the workspace as it is now.
func (s *server) settings() interp.Settings { return suite.SettingsOf(s.shelf.Workspace(), s.Settings) }

// hangUp is an input that says when it has ended.
type hangUp struct {
	io.Reader
	ended func()
}

func (h hangUp) Read(p []byte) (int, error) {
	n, err := h.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		h.ended()
	}
	return n, err
}

func (hangUp) Close() error { return nil }

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

// tool is a declaration for the client, and what answers it.
type tool struct {
	*sdk.Tool
	answer func(ctx context.Context, args *value.Object) (reply, error)
}

// guarded keeps a crash in one call from taking the session's browsers and unsaved sequences with it.
func (t tool) guarded(ctx context.Context, args *value.Object) (answer reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New(fault.ToolFailed, "`%s` crashed: %v", t.Name, cause)
		}
	}()
	return t.answer(ctx, args)
}

func (s *server) handler(t tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		s.calls.Add(1)
		defer s.calls.Done()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()
		if client := request.ClientInfo(); client != nil {
			s.Host.Name(client.Name)
		}
		args, err := parseArguments(request.Params.Arguments)
		var answer reply
		if err == nil {
			answer, err = t.guarded(ctx, args)
		}
		return answer.failedWith(err).result(), nil
	}
}

func (s *server) ownTools() []tool {
	return append(s.connectionTools(), s.checkTool(), s.textTool(), s.replayTool())
}

// declare makes a tool of the server's own, whose arguments are held to their declaration as a step's are.
func declare(name, doc string, readOnly bool, params schema.Params, answer func(context.Context, *value.Object) (reply, error)) tool {
	shape := recordOf(params)
	return tool{
		Tool: &sdk.Tool{Name: name, Description: doc, InputSchema: jsonSchema(shape, ""), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly}},
		answer: func(ctx context.Context, args *value.Object) (reply, error) {
			if err := interp.Conform(args, shape, name); err != nil {
				return reply{}, err
			}
			return answer(ctx, args)
		},
	}
}
