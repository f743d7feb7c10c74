package debugger

import (
	"context"

	"seq/interp"
	"seq/interp/engine"
	v8 "seq/interp/engine/cdp/debugger"
	"seq/interp/page"
	"seq/interp/pool"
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
	given, err := call.Connection(ctx)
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
	if process, isProcess := found.(*pool.Process); isProcess {
		_, err = page.TabOf(process, nil)
	}
	if err != nil {
		return nil, err
	}
	return startDebugger(ctx, found)
}

// processes lists those that a run is attached to.
type processes []*pool.Process

// startDebugger gives the whole of the debugger, which only V8 has.
func startDebugger(ctx context.Context, p program) (*v8.Debugger, error) {
	d, err := p.Debugger(ctx)
	if err != nil {
		return nil, err
	}
	return d.(*v8.Debugger), nil
}
