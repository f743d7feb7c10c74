package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/browser"
	"seq/interp/mcp"
	"seq/interp/suite"
	"seq/lang/workspace"
	"seq/stdlib"
)

// MCP serves the tools to an agent.
func (commands) MCP() command {
	return command{
		name: "mcp", args: "[FOLDER]", summary: "Serve the Model Context Protocol, on standard input and output",
		details: "It works in the workspace of the folder, or of the current one.",
		setup: func(flags *pflag.FlagSet) action {
			m := &mcpCommand{runCommand: runCommand{flags: flags}}
			m.setting.declare(flags)
			m.browsers.declare(flags)
			return m.serve
		},
	}
}

type mcpCommand struct {
	runCommand
	starting sync.Mutex
}

func (m *mcpCommand) serve(c console, args []string) int {
	for _, name := range []string{"from", "to", "start-url", "connection"} {
		if m.flags.Changed(name) {
			return c.refuse(errors.New("--" + name + " is for one run; the client passes it to `replay`"))
		}
	}
	if len(args) > 1 {
		return c.refuse(errors.New("`seq mcp` takes one folder"))
	}
	for _, folder := range args {
		if err := os.Chdir(folder); err != nil {
			return c.refuse(err)
		}
	}
	folder, err := os.Getwd()
	if err == nil {
		err = m.parse(nil)
	}
	if err != nil {
		return c.refuse(err)
	}
	m.console, m.servers = c, map[string]*suite.Server{}
	ctx, finished := interruptible(c)
	defer finished()
	defer m.release()
	options, _ := m.browsers.parse() // That has been done once already.
	source := &mcpHost{allowed: options.Connect, options: options}
	defer source.close(c)
	err = mcp.Serve(ctx, c.in, c.out, mcp.Options{
		Version: release, Folder: folder, Tools: stdlib.Toolbox(), Host: source, StartApp: m.startApp,
		Settings: m.choosing.choice.Overrides, Vars: m.choosing.choice.Vars,
	})
	if err != nil {
		return c.fail(exitFailed, err)
	}
	return exitOK
}

func (m *mcpCommand) startApp(ctx context.Context, space *workspace.Workspace, baseURL string) error {
	m.starting.Lock()
	defer m.starting.Unlock()
	if !suite.Serves(space.Config, baseURL) {
		return nil
	}
	return m.startServers(ctx, []*suite.Case{{Workspace: space}})
}

// mcpHost gives the server its browsers. It keeps to what --connect allows: that address, any for `auto`, or none.
type mcpHost struct {
	allowed string

	mu      sync.Mutex
	options stdlib.PoolOptions
	// current is made at its first use, by when the client has said its name. Earlier pools may still have connections.
	current *stdlib.Pool
	pools   []*stdlib.Pool
}

func (h *mcpHost) Browsers() interp.Browsers {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.current == nil {
		h.current = stdlib.NewPool(h.options)
		h.pools = append(h.pools, h.current)
	}
	return h.current.ForRun(0)
}

func (*mcpHost) TabOf(page interp.Page, err error) (*browser.Tab, error) {
	return stdlib.TabOf(page, err)
}

func (*mcpHost) Seize(page interp.Page) error { return stdlib.Seize(page) }

func (h *mcpHost) Visible() bool { return h.options.Headed || h.allowed != "" }

func (h *mcpHost) Name(client string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.options.ClientName = cmp.Or(h.options.ClientName, client)
	return h.options.ClientName
}

func (h *mcpHost) Shared(ctx context.Context) []mcp.Shared {
	if h.allowed == "" {
		return nil
	}
	h.mu.Lock()
	options, selected := h.options, h.options.Connect
	h.mu.Unlock()
	options.Connect = h.allowed
	found, shared := stdlib.Status(ctx, options), []mcp.Shared{}
	for _, status := range found {
		b := mcp.Shared{Address: status.Address, Profile: status.Profile, Version: status.Version, Link: status.Link, Problem: status.Problem, Tabs: []mcp.SharedTab{}}
		b.Selected = selected == b.Address || selected == h.allowed && len(found) == 1
		for _, tab := range status.Tabs {
			b.Tabs = append(b.Tabs, mcp.SharedTab(tab))
		}
		shared = append(shared, b)
	}
	return shared
}

func (h *mcpHost) Select(address string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.options.Connect, h.current = address, nil
}

func (h *mcpHost) close(c console) {
	for _, pool := range h.pools {
		if err := pool.Close(); err != nil {
			c.notef("seq: %v\n", err)
		}
	}
}
