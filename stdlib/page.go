package stdlib

import (
	"context"
	"encoding/json"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/value"
)

// tabPage is a tab as the interpreter sees it. Two are equal when they stand for the same tab.
type tabPage struct{ *page.Tab }

// TabOf returns the tab behind a page that a Pool opened.
func TabOf(page interp.Page, err error) (*page.Tab, error) {
	if err != nil {
		return nil, err
	}
	if _, isProcess := page.(nodePage); isProcess {
		return nil, errNoPage()
	}
	ours, ok := page.(tabPage)
	if !ok {
		return nil, fault.New(fault.NoBrowser, "this step needs a browser from stdlib's pool")
	}
	return ours.Tab, nil
}

// tabFor returns the step's tab.
func tabFor(ctx context.Context, call *interp.Call) (*page.Tab, error) {
	tab, err := TabOf(call.Page(ctx))
	if err != nil {
		return nil, err
	}
	return tab, linkLost(tab)
}

// linkLost fails a step that would otherwise answer from our own logs, which ended with the link.
// Those of a tab that has closed are whole, and can still be read.
func linkLost(tab *page.Tab) error {
	if err := tab.Err(); fault.CodeOf(err) == fault.NoBrowser {
		return err
	}
	return nil
}

// onTab makes an action's behaviour from what it does with the step's tab.
func onTab(act func(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error)) interp.Behaviour {
	return func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		tab, err := tabFor(ctx, call)
		if err != nil {
			return interp.Done(err)
		}
		return act(ctx, call, tab)
	}
}

func (p tabPage) Goto(ctx context.Context, url string) error {
	return p.Tab.Goto(ctx, url, page.Load)
}

func (p tabPage) Eval(ctx context.Context, script value.Script) (value.Value, error) {
	if d := p.StartedDebugger(); d.IsPaused() {
		return evalWith(ctx, d, script)
	}
	result, err := p.Tab.Eval(ctx, script.Code, scriptArgs(script))
	if err != nil {
		return nil, err
	}
	if script.KeepUndefined && page.IsUndefined(result) {
		return value.Undefined{}, nil
	}
	return value.Parse(result)
}

func scriptArgs(script value.Script) map[string]any {
	args := make(map[string]any, len(script.Args))
	for i, arg := range script.Args {
		if target, ok := arg.(locator.Locator); ok {
			args[value.HoleName(i)] = page.ElementArg(target)
		} else {
			args[value.HoleName(i)] = json.RawMessage(value.JSON(arg))
		}
	}
	return args
}

func (p tabPage) Spent() (app, waiting time.Duration) {
	stats := p.Stats()
	return stats.App, stats.Waiting
}
