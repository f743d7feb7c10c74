package page

import (
	"cmp"
	"context"
	"encoding/json"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
)

// StartedDebugger returns the tab's debugger, or nil if no step has needed one.
func (t *Tab) StartedDebugger() engine.Debugger {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.debugger
}

// IsPaused reports whether the debugger has stopped the page.
func (t *Tab) IsPaused() bool {
	d := t.StartedDebugger()
	return d != nil && d.IsPaused()
}

// Debugger returns the tab's debugger, which it starts at the first call. Until then, the page's
// `debugger` statements do nothing.
func (t *Tab) Debugger(ctx context.Context) (engine.Debugger, error) {
	if d := t.StartedDebugger(); d != nil {
		return d, t.Err()
	}
	debuggable, err := capability[engine.Debuggable](t.engine, "be debugged")
	if err := cmp.Or(err, t.usable(ctx)); err != nil {
		return nil, err
	}
	d, started := debuggable.StartDebugger(debuggee{t})
	t.locked(func() { t.debugger = d })
	return d, t.context.await(ctx, started)
}

// debuggee is a tab as its debugger sees it.
type debuggee struct{ tab *Tab }

func (d debuggee) Halt(reason *fault.Error) {
	t := d.tab
	t.update(func() {
		if reason != nil || t.Dialogs.open == nil {
			t.setHalt(reason)
		}
	})
	t.changed.Fire()
}

func (d debuggee) Err() error               { return cmp.Or(d.tab.OpenDialog(), d.tab.Err()) }
func (d debuggee) Updated() <-chan struct{} { return d.tab.updated.Next() }
func (d debuggee) BeginAction()             { d.tab.beginAction() }

func (d debuggee) NotFound(selector string) error {
	return d.tab.finder.notFound(locator.FromSelector(selector))
}

// EvaluateBy runs a script by way of a debugger, which works while the program is paused.
func EvaluateBy(ctx context.Context, d engine.Debugger, script value.Script, frameID *string, await bool) (json.RawMessage, error) {
	source, err := withConstants(script.Code, ScriptArgs(script))
	if err != nil {
		return nil, err
	}
	return d.Evaluate(ctx, source, frameID, await)
}

// EvalBy is Eval by way of a debugger.
func EvalBy(ctx context.Context, d engine.Debugger, script value.Script) (value.Value, error) {
	result, err := EvaluateBy(ctx, d, script, nil, true)
	if err != nil {
		return nil, err
	}
	return value.Parse(result)
}
