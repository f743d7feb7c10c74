package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/pflag"

	"seq/interp/mcp"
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
	err := mcp.Serve(ctx, c.in, c.out, mcp.Options{
		Version: release, Folder: folder, Environment: m.environment, Tools: stdlib.Toolbox(), Browsers: options,
		StartApp: servers.Start, Settings: settings, Vars: vars, AllowExec: m.allowExec, Manual: theManual(),
	})
	if err != nil {
		return c.fail(exitFailed, err)
	}
	return exitOK
}
