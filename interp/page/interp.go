package page

import (
	"context"
	"encoding/json"
	"time"

	"seq/interp"
	"seq/interp/engine"
	"seq/interp/locator"
	"seq/interp/value"
)

// A tab is the interpreter's page.
var _ interp.Page = (*Tab)(nil)

// TabOf returns the tab that a step was given, or fails for a Node process.
func TabOf(given interp.Connection, err error) (*Tab, error) { return interp.AsPage[*Tab](given, err) }

// Eval runs a script of the sequence in the page's own world.
func (t *Tab) Eval(ctx context.Context, script value.Script) (value.Value, error) {
	if t.IsPaused() {
		return EvalBy(ctx, t.StartedDebugger(), script)
	}
	return valueBy(ctx, t.Scripts.lookBy, script)
}

// Act is Eval for a script that acts on the page, as Execute has it.
func (t *Tab) Act(ctx context.Context, script value.Script) (value.Value, error) {
	return valueBy(ctx, t.Scripts.actBy, script)
}

var describer = "(value) => {" + value.Describer + "\nreturn describeValue(value, false)}"

func valueBy(ctx context.Context, run func(context.Context, evaluation) (engine.Value, error), script value.Script) (value.Value, error) {
	e := evaluation{code: script.Code, args: ScriptArgs(script), dropsValue: script.DropValue}
	if script.Exact {
		e.describer = describer
	}
	result, err := run(ctx, e)
	switch {
	case err != nil:
		return nil, err
	case result.IsDescribed:
		return value.ParseDescribed(result.JSON)
	case script.Exact && result.Spelled != "":
		return value.ParseSpelled(result.Spelled), nil
	case result.JSON != nil:
		return value.Parse(result.JSON)
	case script.Exact || script.KeepUndefined:
		return value.Undefined{}, nil
	}
	return nil, nil
}

// ScriptArgs names the values of a script's holes.
func ScriptArgs(script value.Script) map[string]any {
	args := make(map[string]any, len(script.Args))
	for i, arg := range script.Args {
		if target, ok := arg.(locator.Locator); ok {
			args[value.HoleName(i)] = elementArg(target)
		} else if list := elementsIn(arg); list != nil {
			args[value.HoleName(i)] = list
		} else {
			args[value.HoleName(i)] = json.RawMessage(value.JSON(arg))
		}
	}
	return args
}

// Spent totals the time that went to the app's own work, and to waiting for targets.
func (t *Tab) Spent() (app, waiting time.Duration) {
	stats := t.Stats()
	return stats.App, stats.Waiting
}

// SaveStorage copies the storage and the emulation of the tab's context, as a *Saved.
func (t *Tab) SaveStorage(ctx context.Context) (any, error) { return t.Storage.save(ctx) }

// Clipboard returns the text on the browser's clipboard.
func (t *Tab) Clipboard(ctx context.Context) (string, error) { return t.context.browser.Clipboard(ctx) }
