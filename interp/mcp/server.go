// Package mcp serves seq over the Model Context Protocol: each tool as a step that is run by hand,
// the checker, .seq text, and `replay`, which makes sequences of those steps and runs them.
package mcp

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/interp/pool"
	"seq/interp/suite"
	"seq/lang/manual"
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
	Browsers    pool.Options
	// Settings take the place of the workspace's, and Vars sets the params of the sequences that declare them.
	Settings interp.Settings
	Vars     map[string]string
	// AllowExec lets the client use `exec`, `node` and `readFile`.
	AllowExec bool
	// Manual answers the `doc` tool.
	Manual *manual.Manual
	// StartApp, if set, is called before steps run in a workspace, with the base URL that overrides its own.
	StartApp func(ctx context.Context, space *workspace.Workspace, baseURL string) error
}

type server struct {
	Options
	// lifetime ends when the client goes away.
	lifetime context.Context
	store    *store.Store
	pools    *pools
	session  *session
	tools    []tool
	jobs     jobs
	history  live.History
	log      historyLog
	// calls counts the requests that are being answered.
	calls sync.WaitGroup
}

const instructions = `seq drives a browser and turns what was done into tests.
Act with the tools (navigate, input, …), or write steps as .seq text with runSeq: click button("Save"), expect text of "#count" == "1".
doc explains any tool, action and parameter, such as input.drag, and the words of the language.
Wherever a tool takes a selector, a .seq locator works too: row("Ada").button("Delete"). snapshot shows what a page has.
connectionReason names a browser or tab, timeout is in milliseconds, and saveAs keeps a result for {{var:NAME.path}}.
Every step has a history index. replay "create" makes a sequence of indices, "run" runs it, and "export" saves it.
A failure reads CODE: message, followed by what was found and what to do next.`

// Serve answers one client until it goes away or ctx ends. Then it cancels the runs, whose teardown still happens,
// and closes what was opened.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	options.Settings.ConfineFiles = true
	options.Settings.Policy.NoExec = !options.AllowExec
	lifetime, end := context.WithCancel(ctx)
	s := &server{Options: options, lifetime: lifetime, store: store.New(options.Folder, options.Tools.Schemas)}
	s.pools = &pools{allowed: options.Browsers.Connect, options: options.Browsers}
	s.store.Environment = options.Environment
	s.log.folder = s.settings().Output
	s.session = newSession(s)
	s.tools = slices.Concat(s.stepTools(), s.connectionTools(), []tool{s.checkTool(), s.textTool(), s.replayTool(), s.docTool()})
	protocol := sdk.NewServer(&sdk.Implementation{Name: "seq", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range s.tools {
		protocol.AddTool(t.declaration(), s.handler(t))
	}
	protocol.AddReceivingMiddleware(s.withoutRefusers)
	// The protocol waits for the calls in flight, which may be waiting for a person or a page.
	err := protocol.Run(ctx, &sdk.IOTransport{Reader: eofReader{in, end}, Writer: nopCloser{out}})
	gone := lifetime.Err() != nil
	end()
	s.calls.Wait()
	s.jobs.wait()
	closing := errors.Join(s.session.close(), s.pools.close())
	if gone {
		return closing
	}
	return err
}

// settings are those of the workspace as it is now.
func (s *server) settings() interp.Settings { return suite.SettingsOf(s.store.Workspace(), s.Settings) }

// eofReader is an input that says when it has ended.
type eofReader struct {
	io.Reader
	ended func()
}

func (h eofReader) Read(p []byte) (int, error) {
	n, err := h.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		h.ended()
	}
	return n, err
}

func (eofReader) Close() error { return nil }

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }
