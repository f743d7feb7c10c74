package stdlib

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strconv"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
)

// ConnectDebugger attaches to a debugging port.
func (library) ConnectDebugger() interp.Tool {
	return interp.Tool{Name: "connectDebugger", Doc: "Attaches to a Node process.", Actions: []interp.Action{{Action: schema.Action{
		Doc:     "Attaches to a process that was started with `node --inspect`. Inside `on`, breakpoints, `eval` and `console` go to it.",
		Example: `connectDebugger reference: "shop api server", port: 9229`,
		Params: schema.Params{
			holding(schema.NewPage, need("reference", schema.String, "The name by which `on` finds it.")),
			preset("host", schema.String, "localhost", "Where it listens."),
			may("port", schema.Number, "Its debugging port. Without it, the browser that `launchChrome` opened, else 9229."),
		},
	}, Run: connectDebugger}}}
}

// DisconnectDebugger leaves a debugging port.
func (library) DisconnectDebugger() interp.Tool {
	return interp.Tool{Name: "disconnectDebugger", Doc: "Leaves a Node process.", Actions: []interp.Action{{Action: schema.Action{
		Effect:  schema.Navigates,
		Doc:     "Removes the breakpoints, lets the program go on, and frees the name.",
		Example: "connectDebugger reference: \"shop api server\", port: 9229\ndisconnectDebugger reference: \"shop api server\"",
		Params:  schema.Params{holding(schema.KnownPage, need("reference", schema.String, "Its name.")), reasonParam},
	}, Run: disconnectDebugger}}}
}

func connectDebugger(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	name, port := call.Args.String("reference"), call.Args.Int("port")
	if err := inRange(call, "port", 1, 65535); err != nil {
		return interp.Done(err)
	}
	if launched := interp.RunState[launches](call).byPort[port]; launched != nil {
		if named, _ := call.PageNamed(ctx, name); named == launched {
			return interp.Done(nil)
		}
		return interp.Done(call.NamePage(name, launched))
	}
	address := net.JoinHostPort(call.Args.String("host"), strconv.Itoa(cmp.Or(port, 9229)))
	if err := call.Settings().Policy.CheckPage("http://" + address + "/"); err != nil {
		return interp.Done(err)
	}
	node, err := page.ConnectNode(ctx, address)
	if err != nil {
		return interp.Done(err)
	}
	call.AtEnd(func(context.Context) { node.Close() })
	attached := interp.RunState[processes](call)
	*attached = append(*attached, nodePage{node})
	return interp.Done(call.NamePage(name, nodePage{node}))
}

func disconnectDebugger(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	name := call.Args.String("reference")
	named, err := call.PageNamed(ctx, name)
	switch named := named.(type) {
	case nodePage:
		attached := interp.RunState[processes](call)
		*attached = slices.DeleteFunc(*attached, func(other nodePage) bool { return other == named })
		named.Close()
	case *page.Tab:
		err = letGo(ctx, named.StartedDebugger())
	}
	call.ForgetPage(name)
	return interp.Done(err)
}

// letGo removes a page's breakpoints and resumes it.
func letGo(ctx context.Context, d *page.Debugger) error {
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
