// Package debugger holds the tools that run, stop and look into the JavaScript of a page or a Node process.
package debugger

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strconv"

	"seq/interp"
	v8 "seq/interp/engine/cdp/debugger"
	"seq/interp/page"
	"seq/interp/pool"
	"seq/lang/schema"
)

// Tools returns this package's tools.
func Tools() []interp.Tool {
	return []interp.Tool{
		chromiumOnly(breakpointTool()), connectDebuggerTool(), consoleTool(), disconnectDebuggerTool(), chromiumOnly(executionTool()),
		chromiumOnly(getSourceCodeTool()), inspectTool(),
	}
}

func chromiumOnly(declared interp.Tool) interp.Tool {
	for i := range declared.Actions {
		declared.Actions[i].ChromiumOnly = true
	}
	return declared
}

func connectDebuggerTool() interp.Tool {
	return interp.Tool{Name: "connectDebugger", Doc: "Attaches to a Node process.", Actions: []interp.Action{
		interp.NewAction(connectDebugger, schema.Action{
			Doc: "Attaches to a process that was started with `node --inspect`. Inside `on`, breakpoints, " +
				"`eval` and `console` go to it.",
			Example: `connectDebugger reference: "shop api server", port: 9229`,
		}),
	}}
}

// ConnectArgs are the arguments of `connectDebugger`.
type ConnectArgs struct {
	Reference string `is:"required newPage" doc:"The name by which [on] finds it."`
	Host      string `default:"localhost" doc:"Where it listens."`
	Port      int    `min:"1" max:"65535" doc:"Its debugging port; by default 9229."`
}

func connectDebugger(ctx context.Context, call *interp.Call, args ConnectArgs) (interp.Answer, error) {
	address := net.JoinHostPort(args.Host, strconv.Itoa(cmp.Or(args.Port, 9229)))
	if err := call.Settings().Policy.CheckPage("http://" + address + "/"); err != nil {
		return interp.Done(err)
	}
	node, err := pool.ConnectNode(ctx, address)
	if err != nil {
		return interp.Done(err)
	}
	call.AtEnd(func(context.Context) { node.Close() })
	attached := interp.RunState[processes](call)
	*attached = append(*attached, node)
	return interp.Done(call.NamePage(args.Reference, node))
}

func disconnectDebuggerTool() interp.Tool {
	return interp.Tool{Name: "disconnectDebugger", Doc: "Leaves a Node process.", Actions: []interp.Action{
		interp.NewAction(disconnectDebugger, schema.Action{
			Effect:  schema.Navigates,
			Doc:     "Removes the breakpoints, lets the program go on, and frees the name.",
			Example: "connectDebugger reference: \"shop api server\", port: 9229\ndisconnectDebugger reference: \"shop api server\"",
		}),
	}}
}

type disconnectArgs struct {
	Reference string `is:"required knownPage" doc:"Its name."`
}

func disconnectDebugger(ctx context.Context, call *interp.Call, args disconnectArgs) (interp.Answer, error) {
	name := args.Reference
	named, err := call.PageNamed(ctx, name)
	switch named := named.(type) {
	case *pool.Process:
		attached := interp.RunState[processes](call)
		*attached = slices.DeleteFunc(*attached, func(other *pool.Process) bool { return other == named })
		named.Close()
	case *page.Tab:
		d, _ := named.StartedDebugger().(*v8.Debugger)
		err = letGo(ctx, d)
	}
	call.ForgetPage(name)
	return interp.Done(err)
}

// letGo removes a page's breakpoints and resumes it.
func letGo(ctx context.Context, d *v8.Debugger) error {
	if d == nil {
		return nil
	}
	for _, point := range d.Breakpoints() {
		if err := d.Remove(ctx, point.ID); err != nil {
			return err
		}
	}
	if d.IsPaused() {
		return d.Continue(ctx, "resume")
	}
	return nil
}
