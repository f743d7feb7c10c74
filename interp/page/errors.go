package page

import (
	"context"
	"errors"

	"seq/interp/engine"
	"seq/interp/fault"
)

// timedOut reports whether err says no more than that the deadline passed.
func timedOut(err error) bool { return errors.Is(err, context.DeadlineExceeded) }

// isReplaced reports whether a call failed because its document or frame went away.
func isReplaced(err error) bool { return errors.Is(err, engine.ErrReplaced) }

func isHalt(err error) bool {
	code := fault.CodeOf(err)
	return code == fault.DialogOpen || code == fault.Paused
}

// afterInput marks a failure as having come when input had already gone out.
func afterInput(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	marked := *engine.AsFault(ctx, err)
	marked.MayHaveActed = true
	return &marked
}

// capability returns an optional interface of a part of the engine, or the failure of a step that needs it.
func capability[T any](part any, what string) (T, error) {
	able, ok := part.(T)
	if !ok {
		return able, fault.New(fault.ToolFailed, "this browser cannot %s", what).WithNext("Run the sequence in Chromium.")
	}
	return able, nil
}

// using waits for an operation of an optional interface, which needs the tab's page to be running.
func using[T any](ctx context.Context, t *Tab, part any, what string, operation func(context.Context, T) error) error {
	able, err := capability[T](part, what)
	if err != nil {
		return err
	}
	return t.call(ctx, func(ctx context.Context) error { return operation(ctx, able) })
}
