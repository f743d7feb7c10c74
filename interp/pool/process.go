package pool

import (
	"context"

	"seq/interp"
	"seq/interp/engine"
	"seq/interp/engine/cdp/debugger"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/value"
)

// Process is a Node process that a run is attached to.
type Process struct {
	page.Notes
	node    *debugger.Node
	console page.Console
}

// ConnectNode attaches to the process that listens at host:port, and lets it start if it was waiting for that.
func ConnectNode(ctx context.Context, address string) (*Process, error) {
	p := &Process{}
	var err error
	p.node, err = debugger.ConnectNode(ctx, address, p.console.Add)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Debugger returns the process's debugger.
func (p *Process) Debugger(context.Context) (engine.Debugger, error) { return p.node.Debugger, nil }

// Log returns the process's console.
func (p *Process) Log() *page.Console { return &p.console }

// Messages returns all that the process has logged by now. One that has exited keeps its log.
func (p *Process) Messages(ctx context.Context) ([]page.Message, error) {
	err := p.node.Flush(ctx)
	return p.console.Messages(), err
}

// Console lists what the process has logged, as far as that has come.
func (p *Process) Console() []interp.ConsoleLine { return p.console.Lines() }

// Location gives the address and the title of the main script.
func (p *Process) Location(context.Context) (url, title string, err error) {
	return p.node.URL, p.node.Title, nil
}

// Eval runs a script in global scope.
func (p *Process) Eval(ctx context.Context, script value.Script) (value.Value, error) {
	return page.EvalBy(ctx, p.node.Debugger, script)
}

// AsyncError reports a pause that no step asked for.
func (p *Process) AsyncError() error { return p.node.Debugger.Unexpected() }

// Evidence gives the last of what the process has logged.
func (p *Process) Evidence(context.Context, locator.Locator, []string) interp.Evidence {
	lines := p.Console()
	return interp.Evidence{URL: p.node.URL, Console: lines[max(0, len(lines)-page.EvidenceLines):]}
}

// Close ends the link, which removes the breakpoints and lets the process go on.
func (p *Process) Close() { p.node.Close() }
