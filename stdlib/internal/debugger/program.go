package debugger

import (
	"context"
	"time"

	"seq/interp"
	"seq/interp/engine"
	v8 "seq/interp/engine/cdp/debugger"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/pool"
	"seq/interp/value"
	"seq/stdlib/internal/tool"
)

// program is JavaScript that steps can look into: a tab's, or a Node process's.
type program interface {
	Debugger(ctx context.Context) (engine.Debugger, error)
	Messages(ctx context.Context) ([]page.Message, error)
	Log() *page.Console
	Memory() *page.Notes
}

// programOf returns the step's. A step that names none goes to the one
// process that is attached, as long as the run has no browser of its own.
func programOf(ctx context.Context, call *interp.Call) (program, error) {
	if attached := *interp.RunState[processes](call); len(attached) == 1 && call.On() == "" && !call.HasPage("") {
		return attached[0], nil
	}
	given, err := call.Page(ctx)
	if found, ok := given.(program); ok || err != nil {
		return found, err
	}
	return page.TabOf(given, nil)
}

// onProgram makes an action's behaviour from what it does with the step's program.
func onProgram[Args any](act func(context.Context, *interp.Call, program, Args) (interp.Answer, error)) tool.Behaviour[Args] {
	return tool.On(programOf, act)
}

// debugging makes an action's behaviour from what it does with the debugger of the step's program.
func debugging[Args any](act func(context.Context, *interp.Call, *v8.Debugger, Args) (interp.Answer, error)) tool.Behaviour[Args] {
	return tool.On(debuggerOf, act)
}

func debuggerOf(ctx context.Context, call *interp.Call) (*v8.Debugger, error) {
	found, err := programOf(ctx, call)
	if err != nil {
		return nil, err
	}
	return startDebugger(ctx, found)
}

// tabDebuggerOf is debuggerOf for what only a page has.
func tabDebuggerOf(ctx context.Context, call *interp.Call) (*v8.Debugger, error) {
	found, err := programOf(ctx, call)
	if _, isProcess := found.(nodePage); isProcess {
		err = errNoPage()
	}
	if err != nil {
		return nil, err
	}
	return startDebugger(ctx, found)
}

// processes lists those that a run is attached to.
type processes []nodePage

// nodePage is a Node process in a page's place, so that `on` finds it.
type nodePage struct{ *pool.Process }

func errNoPage() error {
	return fault.New(fault.ToolFailed, "this is a Node process, which has no page").WithNext("Move the step out of `on`.")
}

func (nodePage) Read(context.Context, locator.Query) (locator.Answer, error) {
	return locator.Answer{}, errNoPage()
}

func (nodePage) Goto(context.Context, string) error                { return errNoPage() }
func (nodePage) Nearest(context.Context, locator.Locator) []string { return nil }

func (nodePage) NearMiss(context.Context, locator.Locator) (*locator.NearMiss, error) {
	return nil, errNoPage()
}

func (nodePage) Changed() <-chan struct{}                                             { return nil }
func (nodePage) Pointer() [2]float64                                                  { return [2]float64{} }
func (nodePage) Requests(context.Context, func(interp.Request) bool) []interp.Request { return nil }
func (nodePage) CopyDOM(context.Context, []string, map[string]string) (*interp.DOM, error) {
	return nil, errNoPage()
}

func (nodePage) Status() int                               { return 0 }
func (nodePage) Claim(bool) error                          { return nil }
func (nodePage) OpenDialog() error                         { return nil }
func (nodePage) Blocked() ([]string, error)                { return nil, nil }
func (nodePage) SaveStorage(context.Context) (any, error)  { return nil, errNoPage() }
func (nodePage) URL() string                               { return "" }
func (nodePage) Clipboard(context.Context) (string, error) { return "", errNoPage() }
func (nodePage) Stored(context.Context, value.Stored) (value.Value, bool, error) {
	return nil, false, errNoPage()
}

func (nodePage) Settle(context.Context) error                      { return nil }
func (nodePage) Spent() (app, waiting time.Duration)               { return 0, 0 }
func (nodePage) CheckSocket(context.Context, string) error         { return nil }
func (nodePage) Picture(context.Context, []string) ([]byte, error) { return nil, errNoPage() }

// startDebugger gives the whole of the debugger, which only V8 has.
func startDebugger(ctx context.Context, p program) (*v8.Debugger, error) {
	d, err := p.Debugger(ctx)
	if err != nil {
		return nil, err
	}
	return d.(*v8.Debugger), nil
}
