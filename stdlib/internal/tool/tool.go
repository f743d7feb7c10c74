// Package tool holds what the built-in tools share.
package tool

import (
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/jsregex"
	"seq/lang/schema"
)

// Verb declares an action's one short name.
func Verb(name string, positional ...string) []*schema.Verb {
	return []*schema.Verb{{Name: name, Positional: positional}}
}

// Field declares a field of a result that has no Go struct.
func Field(name string, t *schema.Type, doc string) schema.Field {
	return schema.Field{Name: name, Type: t, Doc: doc}
}

// Behaviour is what interp.NewAction takes.
type Behaviour[Args any] = func(context.Context, *interp.Call, Args) (interp.Answer, error)

// On makes an action's behaviour from what it does with the thing that find gives.
func On[T, Args any](
	find func(context.Context, *interp.Call) (T, error),
	act func(context.Context, *interp.Call, T, Args) (interp.Answer, error),
) Behaviour[Args] {
	return func(ctx context.Context, call *interp.Call, args Args) (interp.Answer, error) {
		found, err := find(ctx, call)
		if err != nil {
			return interp.Done(err)
		}
		return act(ctx, call, found, args)
	}
}

// OnTab makes an action's behaviour from what it does with the step's tab.
func OnTab[Args any](act func(context.Context, *interp.Call, *page.Tab, Args) (interp.Answer, error)) Behaviour[Args] {
	return On(TabFor, act)
}

// TabFor returns the step's tab.
func TabFor(ctx context.Context, call *interp.Call) (*page.Tab, error) {
	tab, err := page.TabOf(call.Page(ctx))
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

// Status is an argument that says which statuses are meant. Its Value is nil if it was not given.
type Status struct{ Value value.Value }

// Type makes it an interp.Typed.
func (Status) Type() *schema.Type { return schema.StatusType }

// Regex compiles a JavaScript regex that an argument gave.
func Regex(source, flags string) (*jsregex.Regex, error) {
	compiled, err := jsregex.Compile(source, flags)
	if err != nil {
		return nil, fault.New(fault.BadArgs, "/%s/%s is not a regex: %w", source, flags, err)
	}
	return compiled, nil
}
