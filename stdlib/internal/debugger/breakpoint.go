package debugger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"seq/interp"
	v8 "seq/interp/engine/cdp/debugger"
	"seq/interp/fault"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

var (
	breakpointType = schema.Record(
		tool.Field("id", schema.String, "For `breakpoint.remove`."),
		tool.Field("kind", schema.Enum("line", "logpoint", "dom", "event", "xhr"), ""),
		tool.Field("where", schema.String, ""),
		tool.Field("pending", schema.Boolean, "Its script has not loaded yet."),
		tool.Field("hits", schema.Number, ""),
	)
	frameFields = []schema.Field{
		tool.Field("callFrameId", schema.String, "For `eval` and `inspect.getVariables`."),
		tool.Field("functionName", schema.String, ""),
		tool.Field("url", schema.String, ""),
		tool.Field("line", schema.Number, "From 1."),
		tool.Field("column", schema.Number, "From 1."),
	}
	pauseType = schema.Record(append(slices.Clone(frameFields),
		tool.Field("reason", schema.String, "breakpoint, dom, event, xhr, step, pause or debugger."),
		tool.Field("stack", schema.ListOf(schema.Record(frameFields...)), "From the innermost call outwards."),
	)...)
)

func breakpointTool() interp.Tool {
	return interp.Tool{Name: "breakpoint", Doc: "Stops JavaScript at chosen places.", Actions: []interp.Action{
		interp.NewAction(debugging(setBreakpoint), schema.Action{
			Name: "set", Result: breakpointType,
			Doc:     "Stops at a line. It waits for a script that has not loaded yet.",
			Example: `breakpoint.set url: "cart.js", lineNumber: 12, condition: "sum > 100"`,
		}),
		interp.NewAction(debugging(setLogpoint), schema.Action{
			Name: "setLogpoint", Result: breakpointType,
			Doc:     "Logs to the console at a line, without stopping.",
			Example: `breakpoint.setLogpoint url: "cart.js", lineNumber: 12, logMessage: "sum is {sum}"`,
		}),
		interp.NewAction(debugging(validateLogpoint), schema.Action{
			Name: "validate",
			Doc: "Fails unless a logpoint could be set there: the script is loaded, the line has code, " +
				"and the message's JavaScript is well formed.",
			Example: `breakpoint.validate url: "cart.js", lineNumber: 12, logMessage: "sum is {sum}"`,
		}),
		interp.NewAction(tool.On(tabDebuggerOf, breakOnChange), schema.Action{
			Name: "setDOMBreakpoint", Settles: true, Result: breakpointType,
			Doc:     "Stops when a script changes an element.",
			Example: `breakpoint.setDOMBreakpoint selector: "#cart", domBreakpointType: "subtree-modified"`,
		}),
		interp.NewAction(tool.On(tabDebuggerOf, breakOnEvent), schema.Action{
			Name: "setEventBreakpoint", Result: breakpointType,
			Doc:     "Stops when a listener of an event runs.",
			Example: `breakpoint.setEventBreakpoint eventName: "submit"`,
		}),
		interp.NewAction(tool.On(tabDebuggerOf, breakOnRequest), schema.Action{
			Name: "setXHRBreakpoint", Result: breakpointType,
			Doc:     "Stops when a script sends a request.",
			Example: `breakpoint.setXHRBreakpoint urlPattern: "/api/orders"`,
		}),
		interp.NewAction(debugging(awaitPause), schema.Action{
			Name: "await", Waits: true, Result: pauseType,
			Doc:     "Waits until the program is paused, and says where. With `url` and `lineNumber` it stops there, once.",
			Example: "let stop = breakpoint.await url: \"cart.js\", lineNumber: 12\nexpect stop.functionName == \"total\"",
		}),
		interp.NewAction(debugging(awaitScript), schema.Action{
			Name: "waitForScript", Effect: schema.Looks, Waits: true,
			Doc:     "Waits until a script has loaded.",
			Example: `breakpoint.waitForScript url: "cart.js"`,
		}),
		interp.NewAction(debugging(listBreakpoints), schema.Action{
			Name: "list", Effect: schema.Looks, Result: schema.ListOf(breakpointType),
			Doc:     "Lists the breakpoints and logpoints.",
			Example: "let points = breakpoint.list",
		}),
		interp.NewAction(debugging(resetCounter), schema.Action{
			Name: "resetCounter",
			Doc:  "Lets a logpoint log its `maxExecutions` again.",
			Example: "let point = breakpoint.setLogpoint url: \"cart.js\", lineNumber: 12, logMessage: \"sum is {sum}\"\n" +
				"breakpoint.resetCounter breakpointId: point.id",
		}),
		interp.NewAction(debugging(removeBreakpoint), schema.Action{
			Name: "remove",
			Doc:  "Removes a breakpoint or a logpoint.",
			Example: "let point = breakpoint.setLogpoint url: \"cart.js\", lineNumber: 12, logMessage: \"sum is {sum}\"\n" +
				"breakpoint.remove breakpointId: point.id",
		}),
	}}
}

type placeArgs struct {
	URL          string `is:"required" doc:"The script: its address, with or without the query, or the end of that."`
	LineNumber   int    `is:"required" doc:"From 1."`
	ColumnNumber int    `doc:"From 1."`
}

func (args placeArgs) place() v8.Place {
	return v8.Place{URL: args.URL, Line: args.LineNumber, Column: args.ColumnNumber}
}

type conditionArgs struct {
	Condition string `is:"executable" doc:"JavaScript that must give something truthy there."`
}

type breakpointArgs struct {
	placeArgs
	conditionArgs
}

func setBreakpoint(ctx context.Context, _ *interp.Call, d *v8.Debugger, args breakpointArgs) (interp.Answer, error) {
	return interp.Gives(d.BreakAt(ctx, args.place(), args.Condition, nil))
}

type messageArgs struct {
	placeArgs
	LogMessage string `is:"required executable" doc:"The text. JavaScript in braces is replaced by its value."`
}

type logpointArgs struct {
	messageArgs
	conditionArgs
	IncludeCallStack bool `doc:"Add the call stack."`
	IncludeVariables bool `doc:"Add the function's variables."`
	MaxExecutions    int  `default:"20" min:"1" max:"1e9" doc:"Fall silent after this many."`
}

func setLogpoint(ctx context.Context, _ *interp.Call, d *v8.Debugger, args logpointArgs) (interp.Answer, error) {
	log := &v8.Logpoint{Message: args.LogMessage, Stack: args.IncludeCallStack, Variables: args.IncludeVariables, Most: args.MaxExecutions}
	return interp.Gives(d.BreakAt(ctx, args.place(), args.Condition, log))
}

func validateLogpoint(ctx context.Context, _ *interp.Call, d *v8.Debugger, args messageArgs) (interp.Answer, error) {
	return interp.Done(d.Validate(ctx, args.place(), args.LogMessage))
}

type changeArgs struct {
	Selector          string `is:"required css" doc:"The element, in plain CSS."`
	DOMBreakpointType string `is:"required" enum:"subtree-modified attribute-modified node-removed" doc:"The kind of change."`
}

func breakOnChange(ctx context.Context, _ *interp.Call, d *v8.Debugger, args changeArgs) (interp.Answer, error) {
	return interp.Gives(d.BreakOnChange(ctx, args.Selector, args.DOMBreakpointType))
}

type eventArgs struct {
	EventName  string `is:"required" doc:"The event, such as click."`
	TargetName string `doc:"Only on this kind of target, such as XMLHttpRequest."`
}

func breakOnEvent(ctx context.Context, _ *interp.Call, d *v8.Debugger, args eventArgs) (interp.Answer, error) {
	return interp.Gives(d.BreakOnEvent(ctx, args.EventName, args.TargetName))
}

type requestArgs struct {
	URLPattern string `is:"required" doc:"A part of its address."`
}

func breakOnRequest(ctx context.Context, _ *interp.Call, d *v8.Debugger, args requestArgs) (interp.Answer, error) {
	return interp.Gives(d.BreakOnRequest(ctx, args.URLPattern))
}

type awaitArgs struct {
	URL          *string `doc:"The script: its address, with or without the query, or the end of that."`
	LineNumber   *int    `doc:"From 1."`
	ColumnNumber int     `doc:"From 1."`
}

func awaitPause(ctx context.Context, call *interp.Call, d *v8.Debugger, args awaitArgs) (interp.Answer, error) {
	if (args.URL == nil) != (args.LineNumber == nil) {
		return interp.Done(fault.New(fault.BadArgs, "`breakpoint.await` takes `url` and `lineNumber` together, or neither"))
	}
	timeout := call.Timeout(call.Settings().Timeouts.Run)
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var once v8.Breakpoint
	var pause *v8.Pause
	var err error
	if args.URL != nil && !d.IsPaused() {
		once, err = d.BreakAt(waiting, v8.Place{URL: *args.URL, Line: *args.LineNumber, Column: args.ColumnNumber}, "", nil)
	}
	if err == nil {
		pause, err = d.Await(waiting)
	}
	if fault.CodeOf(err) == fault.StepTimeout {
		err = noPause(d, timeout)
	}
	if once.ID != "" {
		removing, cancel := context.WithTimeout(ctx, call.Settings().Timeouts.Target)
		defer cancel()
		err = cmp.Or(err, d.Remove(removing, once.ID))
	}
	if err != nil {
		return interp.Done(err)
	}
	return interp.Gives(struct {
		v8.CallFrame
		Reason string         `json:"reason"`
		Stack  []v8.CallFrame `json:"stack"`
	}{pause.Stack[0], pause.Reason, pause.Stack}, nil)
}

func noPause(d *v8.Debugger, timeout time.Duration) error {
	failure := fault.New(fault.WaitTimeout, "the program did not pause within %v", timeout).
		WithNext("See that a step before this one makes that code run.")
	for _, point := range d.Breakpoints() {
		if point.Pending {
			point.Where += ", whose script has not loaded"
		}
		failure.Found = append(failure.Found, point.Kind+" "+point.Where)
	}
	return failure
}

type scriptArgs struct {
	URL string `is:"required" doc:"A part of its address."`
}

func awaitScript(ctx context.Context, call *interp.Call, d *v8.Debugger, args scriptArgs) (interp.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, call.TargetTimeout())
	defer cancel()
	return interp.Done(d.AwaitScript(ctx, args.URL))
}

func listBreakpoints(_ context.Context, _ *interp.Call, d *v8.Debugger, _ struct{}) (interp.Answer, error) {
	return interp.Gives(d.Breakpoints(), nil)
}

type idArgs struct {
	BreakpointID string `is:"required" doc:"The id that setting it gave."`
}

func resetCounter(ctx context.Context, _ *interp.Call, d *v8.Debugger, args idArgs) (interp.Answer, error) {
	return interp.Done(d.ResetCounter(ctx, args.BreakpointID))
}

func removeBreakpoint(ctx context.Context, _ *interp.Call, d *v8.Debugger, args idArgs) (interp.Answer, error) {
	return interp.Done(d.Remove(ctx, args.BreakpointID))
}
