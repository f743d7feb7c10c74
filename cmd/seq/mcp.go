package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/mcp"
	"seq/interp/page"
	"seq/interp/suite"
	"seq/lang/workspace"
	"seq/stdlib"
)

// newMCPCommand serves the tools to an agent.
func newMCPCommand() command {
	return command{
		name: "mcp", args: "[FOLDER]", summary: "Serve the Model Context Protocol, on standard input and output",
		details: "It works in the workspace of the folder, or of the current one.",
		setup: func(flags *pflag.FlagSet) action {
			m := &mcpFlags{isGiven: flags.Changed}
			declareEnvironment(flags, &m.environment)
			m.setting.declare(flags)
			m.browsers.declare(flags)
			flags.BoolVar(&m.allowExec, "allow-exec", false, "let the client run programs and read files, by exec, node and readFile")
			return m.serve
		},
	}
}

type mcpFlags struct {
	setting     settingFlags
	browsers    browserFlags
	environment string
	allowExec   bool
	isGiven     func(flag string) bool
}

func (m *mcpFlags) serve(c console, args []string) int {
	for _, name := range []string{"from", "to", "start-url", "connection"} {
		if m.isGiven(name) {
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
	folder, errFolder := os.Getwd()
	settings, vars, errSettings := m.setting.parse()
	options, errBrowsers := m.browsers.parse()
	space := workspace.NewLoader(stdlib.Schemas()).WorkspaceOf(workspace.ConfigName)
	if err := cmp.Or(errFolder, errSettings, errBrowsers, space.CheckEnvironment(m.environment)); err != nil {
		return c.refuse(err)
	}
	ctx, finished := interruptible(c)
	defer finished()
	var servers suite.Servers
	defer servers.Stop()
	source := &mcpHost{allowed: options.Connect, options: options}
	defer source.close(c)
	err := mcp.Serve(ctx, c.in, c.out, mcp.Options{
		Version: release, Folder: folder, Environment: m.environment, Tools: stdlib.Toolbox(), Host: source,
		StartApp: servers.Start, Settings: settings, Vars: vars, AllowExec: m.allowExec, Manual: theManual(),
	})
	if err != nil {
		return c.fail(exitFailed, err)
	}
	return exitOK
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

func (*mcpHost) TabOf(page interp.Page, err error) (*page.Tab, error) {
	return stdlib.TabOf(page, err)
}

func (*mcpHost) Seize(page interp.Page) error { return stdlib.Seize(page) }

func (h *mcpHost) Visible() bool { return h.options.Headed || h.Connects() }

func (h *mcpHost) Connects() bool { return h.allowed != "" }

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
		b := mcp.Shared{
			Address: status.Address, Profile: status.Profile, Version: status.Version,
			Link: status.Link, Problem: status.Problem, Tabs: []mcp.SharedTab{},
		}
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
		c.close(pool)
	}
}
