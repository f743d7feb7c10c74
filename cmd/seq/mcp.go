package main

import (
	"context"
	"errors"
	"os"
	"sync"

	"github.com/spf13/pflag"

	"seq/interp"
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
	err = mcp.Serve(ctx, c.in, c.out, mcp.Options{
		Version: release, Folder: folder, Tools: stdlib.Toolbox(), TabOf: stdlib.TabOf, StartApp: m.startApp,
		Browsers: func() interp.Browsers { return m.pool.ForRun(0) },
		Visible:  m.browsers.options.Headed || m.browsers.options.Connect != "",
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
