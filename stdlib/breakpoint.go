package stdlib

import (
	"cmp"
	"context"
	"slices"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
)

var (
	breakpointType = schema.Record(
		field("id", schema.String, "For `breakpoint.remove`."),
		field("kind", schema.Enum("line", "logpoint", "dom", "event", "xhr"), ""),
		field("where", schema.String, ""),
		field("pending", schema.Boolean, "Its script has not loaded yet."),
		field("hits", schema.Number, ""),
	)
	frameFields = []schema.Field{
		field("callFrameId", schema.String, "For `eval` and `inspect.getVariables`."),
		field("functionName", schema.String, ""), field("url", schema.String, ""),
		field("line", schema.Number, "From 1."), field("column", schema.Number, "From 1."),
	}
	pauseType = schema.Record(append(slices.Clone(frameFields),
		field("reason", schema.String, "breakpoint, dom, event, xhr, step, pause or debugger."),
		field("stack", schema.ListOf(schema.Record(frameFields...)), "From the innermost call outwards."),
	)...)
)

// Breakpoint stops a page's or a Node process's JavaScript at chosen places.
func (library) Breakpoint() interp.Tool {
	script := need("url", schema.String, "The script: its address, with or without the query, or the end of that.")
	line, column := need("lineNumber", schema.Number, "From 1."), may("columnNumber", schema.Number, "From 1.")
	condition := executable(may("condition", schema.String, "JavaScript that must give something truthy there."))
	message := executable(need("logMessage", schema.String, "The text. JavaScript in braces is replaced by its value."))
	id := need("breakpointId", schema.String, "The id that setting it gave.")
	const logpoint = "let point = breakpoint.setLogpoint url: \"cart.js\", lineNumber: 12, logMessage: \"sum is {sum}\"\n"
	return interp.Tool{Name: "breakpoint", Doc: "Stops JavaScript at chosen places.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "set", Result: breakpointType, Params: schema.Params{script, line, column, condition},
			Doc: "Stops at a line. It waits for a script that has not loaded yet.", Example: `breakpoint.set url: "cart.js", lineNumber: 12, condition: "sum > 100"`,
		}, Run: debugging(setBreakpoint)},
		{Action: schema.Action{
			Name: "setLogpoint", Result: breakpointType,
			Doc: "Logs to the console at a line, without stopping.", Example: `breakpoint.setLogpoint url: "cart.js", lineNumber: 12, logMessage: "sum is {sum}"`,
			Params: schema.Params{
				script, line, column, message, condition,
				may("includeCallStack", schema.Boolean, "Add the call stack."),
				may("includeVariables", schema.Boolean, "Add the function's variables."),
				preset("maxExecutions", schema.Number, 20.0, "Fall silent after this many."),
			},
		}, Run: debugging(setBreakpoint)},
		{Action: schema.Action{
			Name:    "validate",
			Doc:     "Fails unless a logpoint could be set there: the script is loaded, the line has code, and the message's JavaScript is well formed.",
			Example: `breakpoint.validate url: "cart.js", lineNumber: 12, logMessage: "sum is {sum}"`, Params: schema.Params{script, line, column, message},
		}, Run: debugging(validateLogpoint)},
		{Action: schema.Action{
			Name: "setDOMBreakpoint", Settles: true, Result: breakpointType,
			Doc: "Stops when a script changes an element.", Example: `breakpoint.setDOMBreakpoint selector: "#cart", domBreakpointType: "subtree-modified"`,
			Params: schema.Params{
				holding(schema.CSS, need("selector", schema.String, "The element, in plain CSS.")),
				need("domBreakpointType", schema.Enum("subtree-modified", "attribute-modified", "node-removed"), "The kind of change."),
			},
		}, Run: debuggingTab(breakOnChange)},
		{Action: schema.Action{
			Name: "setEventBreakpoint", Result: breakpointType,
			Doc: "Stops when a listener of an event runs.", Example: `breakpoint.setEventBreakpoint eventName: "submit"`,
			Params: schema.Params{need("eventName", schema.String, "The event, such as click."), may("targetName", schema.String, "Only on this kind of target, such as XMLHttpRequest.")},
		}, Run: debuggingTab(breakOnEvent)},
		{Action: schema.Action{
			Name: "setXHRBreakpoint", Result: breakpointType,
			Doc: "Stops when a script sends a request.", Example: `breakpoint.setXHRBreakpoint urlPattern: "/api/orders"`,
			Params: schema.Params{need("urlPattern", schema.String, "A part of its address.")},
		}, Run: debuggingTab(breakOnRequest)},
		{Action: schema.Action{
			Name: "await", Waits: true, Result: pauseType,
			Doc:     "Waits until the program is paused, and says where. With `url` and `lineNumber` it stops there, once.",
			Example: "let stop = breakpoint.await url: \"cart.js\", lineNumber: 12\nexpect stop.functionName == \"total\"",
			Params:  schema.Params{may("url", schema.String, script.Doc), may("lineNumber", schema.Number, line.Doc), column},
		}, Run: debugging(awaitPause)},
		{Action: schema.Action{
			Name: "waitForScript", Effect: schema.Looks, Waits: true,
			Doc: "Waits until a script has loaded.", Example: `breakpoint.waitForScript url: "cart.js"`, Params: schema.Params{need("url", schema.String, "A part of its address.")},
		}, Run: debugging(awaitScript)},
		{Action: schema.Action{
			Name: "list", Effect: schema.Looks, Result: schema.ListOf(breakpointType),
			Doc: "Lists the breakpoints and logpoints.", Example: `let points = breakpoint.list`,
		}, Run: debugging(listBreakpoints)},
		{Action: schema.Action{
			Name: "resetCounter", Params: schema.Params{id},
			Doc: "Lets a logpoint log its `maxExecutions` again.", Example: logpoint + `breakpoint.resetCounter breakpointId: point.id`,
		}, Run: debugging(resetCounter)},
		{Action: schema.Action{
			Name: "remove", Params: schema.Params{id},
			Doc: "Removes a breakpoint or a logpoint.", Example: logpoint + `breakpoint.remove breakpointId: point.id`,
		}, Run: debugging(removeBreakpoint)},
	}}
}

func placeOf(args *value.Object) page.Place {
	return page.Place{URL: args.String("url"), Line: args.Int("lineNumber"), Column: args.Int("columnNumber")}
}

func setBreakpoint(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	args := call.Args
	var log *page.Logpoint
	if args.Has("logMessage") {
		log = &page.Logpoint{Message: args.String("logMessage"), Stack: args.Bool("includeCallStack"), Variables: args.Bool("includeVariables"), Most: args.Int("maxExecutions")}
	}
	if err := inRange(call, "maxExecutions", 1, 1e9); err != nil {
		return interp.Done(err)
	}
	return interp.Gives(d.BreakAt(ctx, placeOf(args), args.String("condition"), log))
}

func validateLogpoint(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	return interp.Done(d.Validate(ctx, placeOf(call.Args), call.Args.String("logMessage")))
}

func breakOnChange(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	return interp.Gives(d.BreakOnChange(ctx, call.Args.String("selector"), call.Args.String("domBreakpointType")))
}

func breakOnEvent(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	return interp.Gives(d.BreakOnEvent(ctx, call.Args.String("eventName"), call.Args.String("targetName")))
}

func breakOnRequest(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	return interp.Gives(d.BreakOnRequest(ctx, call.Args.String("urlPattern")))
}

func awaitPause(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	if call.Args.Has("url") != call.Args.Has("lineNumber") {
		return interp.Done(fault.New(fault.BadArgs, "`breakpoint.await` takes `url` and `lineNumber` together, or neither"))
	}
	patience := call.Timeout(call.Settings().Timeouts.Run)
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var once page.Breakpoint
	var pause *page.Pause
	var err error
	if call.Args.Has("url") && !d.IsPaused() {
		once, err = d.BreakAt(waiting, placeOf(call.Args), "", nil)
	}
	if err == nil {
		pause, err = d.Await(waiting)
	}
	if fault.CodeOf(err) == fault.StepTimeout {
		err = noPause(d, patience)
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
		page.CallFrame
		Reason string           `json:"reason"`
		Stack  []page.CallFrame `json:"stack"`
	}{pause.Stack[0], pause.Reason, pause.Stack}, nil)
}

func noPause(d *page.Debugger, patience time.Duration) error {
	failure := fault.New(fault.WaitTimeout, "the program did not pause within %v", patience).WithNext("See that a step before this one makes that code run.")
	for _, point := range d.Breakpoints() {
		if point.Pending {
			point.Where += ", whose script has not loaded"
		}
		failure.Found = append(failure.Found, point.Kind+" "+point.Where)
	}
	return failure
}

func awaitScript(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, call.Patience())
	defer cancel()
	return interp.Done(d.AwaitScript(ctx, call.Args.String("url")))
}

func listBreakpoints(_ context.Context, _ *interp.Call, d *page.Debugger) (interp.Answer, error) {
	return interp.Gives(d.Breakpoints(), nil)
}

func resetCounter(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	return interp.Done(d.ResetCounter(ctx, call.Args.String("breakpointId")))
}

func removeBreakpoint(ctx context.Context, call *interp.Call, d *page.Debugger) (interp.Answer, error) {
	return interp.Done(d.Remove(ctx, call.Args.String("breakpointId")))
}
