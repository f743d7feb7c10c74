// Package debugger stops and looks into JavaScript by way of V8's debugger, in a tab or in a Node process.
package debugger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/fault"
	"seq/interp/internal/signal"
)

// Debugger stops and looks into the JavaScript of a tab, with all its frames, or of a Node process.
type Debugger struct {
	// page is nil for a process.
	page engine.Debuggee
	conn *wire.Conn
	// main is the link to the top page, or to the process.
	main    *wire.Session
	log     func(engine.ConsoleMessage)
	changed signal.Signal

	mu      sync.Mutex
	links   []*wire.Session
	scripts []*loadedScript
	points  []*breakpoint
	made    int
	pause   *Pause
	// asked is what the next pause will have been asked for by: "step", "pause", or nothing.
	asked string
}

// Pause is where a program has stopped.
type Pause struct {
	// Reason is breakpoint, dom, event, xhr, step, pause or debugger.
	Reason string
	// Stack leaves out the code that has no address, which is seq's own or a step's.
	Stack []CallFrame

	link     *wire.Session
	expected bool
}

// CallFrame is one call of a paused program. Lines and columns count from 1.
type CallFrame struct {
	ID       string `json:"callFrameId"`
	Function string `json:"functionName"`
	URL      string `json:"url"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`

	scopes []scope
}

type scope struct {
	Type   string
	Object wire.Object
}

func (f CallFrame) String() string {
	return fmt.Sprintf("%s (%s:%d)", cmp.Or(f.Function, "the top level"), cmp.Or(f.URL, "a step's script"), f.Line)
}

// New returns the debugger of a tab, to which each of its sessions is then attached. Logpoints write to log.
func New(page engine.Debuggee, conn *wire.Conn, main *wire.Session, log func(engine.ConsoleMessage)) *Debugger {
	return &Debugger{page: page, conn: conn, main: main, log: log}
}

// Attach starts debugging in a session. It does not wait. Until then, `debugger` statements there do nothing.
func (d *Debugger) Attach(link *wire.Session) []*wire.Call {
	d.mu.Lock()
	defer d.mu.Unlock()
	if slices.Contains(d.links, link) {
		return nil
	}
	d.links = append(d.links, link)
	wire.OnRaw(link, "Debugger.scriptParsed", func(script loadedScript) { d.addScript(link, script) })
	const deepestStack = 200
	ready := make(chan struct{})
	wire.OnRaw(link, "Debugger.paused", func(event pausedEvent) {
		if event.Reason != "instrumentation" {
			d.onPaused(link, event)
			return
		}
		go func() {
			<-ready
			link.Send(proto.DebuggerResume{})
		}()
	})
	wire.OnRaw(link, "Debugger.resumed", func(struct{}) { d.onResumed(link) })
	wire.OnRaw(link, "Debugger.breakpointResolved", func(event struct{ BreakpointID string }) { d.onResolved(event.BreakpointID) })
	wire.OnRaw(link, "Runtime.executionContextsCleared", func(struct{}) {
		d.change(func() { d.scripts = slices.DeleteFunc(d.scripts, func(s *loadedScript) bool { return s.link == link }) })
		d.onResumed(link)
	})
	link.Send(proto.RuntimeSetMaxCallStackSizeToCapture{Size: deepestStack}) // A logpoint may show its stack.
	calls := []*wire.Call{link.Send(proto.DebuggerEnable{})}
	if d.page != nil {
		// seq's own scripts have no address. They listen to every event, and must never be stopped in.
		calls = append(calls, link.SendRaw("Debugger.setBlackboxPatterns", map[string]any{"patterns": []string{}, "skipAnonymous": true}))
	}
	d.armInNewFrame(link, ready)
	return calls
}

// armInNewFrame sets the breakpoints so far in a frame's new renderer, and then closes ready. It needs d.mu.
// A breakpoint travels on a quicker channel than Debugger.enable, and is refused if it arrives first. So they
// go out once the debugger has answered, and until then the frame is held before its first script.
func (d *Debugger) armInNewFrame(link *wire.Session, ready chan<- struct{}) {
	points := slices.DeleteFunc(slices.Clone(d.points), func(p *breakpoint) bool { return p.Kind == "dom" || len(p.armed) == 0 })
	if len(points) == 0 {
		close(ready)
		return
	}
	holding := link.Send(proto.DebuggerSetInstrumentationBreakpoint{
		Instrumentation: proto.DebuggerSetInstrumentationBreakpointInstrumentationBeforeScriptExecution,
	})
	go func() {
		defer close(ready)
		// Each wait ends with the link, and a frame that has gone needs nothing more.
		ctx := context.Background()
		var hold proto.DebuggerSetInstrumentationBreakpointResult
		_ = holding.Wait(ctx, &hold)
		var calls []*wire.Call
		d.change(func() {
			for _, point := range points {
				if slices.Contains(d.points, point) && len(point.armed) > 0 {
					calls = append(calls, point.arm(link))
				}
			}
		})
		for _, call := range append(calls, link.Send(proto.DebuggerRemoveBreakpoint(hold))) {
			_ = call.Wait(ctx, nil)
		}
	}()
}

func (d *Debugger) change(change func()) {
	d.mu.Lock()
	change()
	d.mu.Unlock()
	d.changed.Fire()
}

type pausedEvent struct {
	Reason         string
	HitBreakpoints []string
	Data           struct{ EventName, BreakpointURL, Type string }
	CallFrames     []struct {
		CallFrameID, FunctionName string
		Location                  struct {
			ScriptID                 string
			LineNumber, ColumnNumber int
		}
		ScopeChain []scope
	}
}

func (d *Debugger) onPaused(link *wire.Session, event pausedEvent) {
	d.mu.Lock()
	pause := &Pause{Reason: cmp.Or(d.asked, "debugger"), link: link, expected: d.asked != "", Stack: d.stackOf(link, event)}
	if event.Reason == "Break on start" {
		pause.Reason, pause.expected = "pause", true
	}
	stopped, logged := d.countHits(event)
	if stopped != nil {
		pause.Reason, pause.expected = strings.Replace(stopped.Kind, "line", "breakpoint", 1), true
	}
	passing := logged && !pause.expected
	if !passing {
		d.asked = ""
	}
	d.mu.Unlock()
	if logged {
		go d.logVariables(pause, passing)
	}
	if passing {
		return
	}
	d.change(func() {
		d.pause = pause
		if d.page != nil {
			d.page.Halt(pause.fault())
		}
	})
}

// stackOf needs d.mu.
func (d *Debugger) stackOf(link *wire.Session, event pausedEvent) []CallFrame {
	var all []CallFrame
	for _, f := range event.CallFrames {
		frame := CallFrame{
			ID: f.CallFrameID, Function: f.FunctionName, scopes: f.ScopeChain,
			Line: f.Location.LineNumber + 1, Column: f.Location.ColumnNumber + 1,
		}
		if i := slices.IndexFunc(d.scripts, func(s *loadedScript) bool { return s.link == link && s.ScriptID == f.Location.ScriptID }); i >= 0 {
			frame.URL = d.scripts[i].URL
		}
		all = append(all, frame)
	}
	if named := slices.DeleteFunc(slices.Clone(all), func(f CallFrame) bool { return f.URL == "" }); len(named) > 0 {
		return named
	}
	return append(all, CallFrame{})[:max(len(all), 1)]
}

func (d *Debugger) onResumed(link *wire.Session) {
	d.change(func() {
		if d.pause == nil || d.pause.link != link {
			return
		}
		d.pause = nil
		if d.page != nil {
			d.page.Halt(nil)
		}
	})
}

func (p *Pause) fault() *fault.Error {
	if p.expected {
		return fault.New(fault.Paused, "the page is paused in %v", p.Stack[0]).WithNext("Let it go on with `execution.resume` first.")
	}
	failure := fault.New(fault.Paused, "the program paused in %v, where the sequence set no breakpoint", p.Stack[0]).
		WithNext("Remove the `debugger` statement there, or set a breakpoint on its line.")
	for _, caller := range p.Stack[1:min(len(p.Stack), 6)] {
		failure.Found = append(failure.Found, "called by "+caller.String())
	}
	return failure
}

// Unexpected fails, once, if the program is paused where no step asked it to be.
func (d *Debugger) Unexpected() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pause == nil || d.pause.expected {
		return nil
	}
	failure := d.pause.fault()
	d.pause.expected = true
	return failure
}

// IsPaused reports whether the program is paused.
func (d *Debugger) IsPaused() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.pause != nil
}

// Paused says where the program is paused, or fails with NOT_PAUSED.
func (d *Debugger) Paused() (*Pause, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pause == nil {
		return nil, fault.New(fault.NotPaused, "the program is not paused").
			WithNext("Wait for a pause with `breakpoint.await`, or make one with `execution.pause`.")
	}
	return d.pause, nil
}

// Await waits until the program is paused, and takes that pause as expected.
func (d *Debugger) Await(ctx context.Context) (pause *Pause, err error) {
	err = d.until(ctx, func() bool {
		pause = d.pause
		if pause != nil {
			pause.expected = true
		}
		return pause != nil
	})
	return pause, err
}

// until waits for a state of the debugger. holds runs with d.mu held.
func (d *Debugger) until(ctx context.Context, holds func() bool) error {
	for {
		changed := d.changed.Next()
		var updated <-chan struct{}
		if d.page != nil {
			updated = d.page.Updated()
		}
		d.mu.Lock()
		done := holds()
		d.mu.Unlock()
		if done {
			return nil
		}
		if err := d.err(); err != nil {
			return err
		}
		select {
		case <-changed:
		case <-updated:
		case <-d.conn.Lost():
		case <-ctx.Done():
			return engine.ContextFault(ctx)
		}
	}
}

// err says why nothing can be expected of the program any more.
func (d *Debugger) err() error {
	if d.page == nil {
		if d.conn.Err() != nil {
			return fault.New(fault.TabGone, "the link to the process has ended").WithNext("See whether the process has exited.")
		}
		return nil
	}
	return d.page.Err()
}

// await waits for a reply that comes while the program is paused, too.
func (d *Debugger) await(ctx context.Context, call *wire.Call, result any) error {
	d.fireWhenDone(call)
	if err := d.until(ctx, func() bool { return isDone(call) }); err != nil {
		return err
	}
	if err := call.Wait(ctx, result); err != nil {
		return cmp.Or(d.err(), engine.Explain(ctx, err))
	}
	return nil
}

func (d *Debugger) fireWhenDone(call *wire.Call) {
	go func() {
		<-call.Done()
		d.changed.Fire()
	}()
}

func isDone(call *wire.Call) bool {
	select {
	case <-call.Done():
		return true
	default:
		return false
	}
}

// Pause stops the program where it is or, if it is idle, in a script that does nothing.
func (d *Debugger) Pause(ctx context.Context) error {
	// V8 drops a request that interrupts a script of ours. The idle script then runs to its end.
	for !d.IsPaused() {
		d.change(func() { d.asked = "pause" })
		// The request travels on a channel of its own, so the script could overtake it.
		if err := d.await(ctx, d.main.Send(proto.DebuggerPause{}), nil); err != nil {
			return err
		}
		idling := d.main.Send(proto.RuntimeEvaluate{Expression: "void 0\n//# sourceURL=" + idleScript})
		d.fireWhenDone(idling)
		if err := d.until(ctx, func() bool { return d.pause != nil || isDone(idling) }); err != nil {
			return err
		}
	}
	_, err := d.Await(ctx)
	return err
}

const idleScript = "(idle)"

// Continue is the protocol's resume, stepOver, stepInto or stepOut. It returns once the program has
// paused again, or has finished what it was doing.
func (d *Debugger) Continue(ctx context.Context, how string) error {
	pause, err := d.Paused()
	if err != nil {
		return err
	}
	if how != "resume" {
		d.change(func() { d.asked = "step" })
	}
	if d.page != nil {
		d.page.BeginAction()
	}
	if err := d.await(ctx, pause.link.SendRaw("Debugger."+how, nil), nil); err != nil {
		return err
	}
	if err := d.until(ctx, func() bool { return d.pause != pause }); err != nil {
		return engine.UnlessEffect(err)
	}
	// The program takes this message only when it is paused or idle.
	err = d.await(ctx, pause.link.Send(proto.RuntimeEvaluate{Expression: "0", ThrowOnSideEffect: true}), nil)
	if d.page == nil && d.conn.Err() != nil {
		return nil // The process ran to its end.
	}
	return engine.UnlessEffect(err)
}
