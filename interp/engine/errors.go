package engine

import (
	"context"
	"errors"

	"seq/interp/fault"
)

// The errors that a call's may be, as errors.Is sees it.
var (
	ErrLinkLost   = errors.New("the link to the browser is lost")
	ErrTabClosed  = errors.New("the tab was closed")
	ErrTabCrashed = errors.New("the tab crashed")
	// ErrReplaced means that the document or the frame went away under a call. A look can simply be taken again.
	ErrReplaced = errors.New("the document was replaced")
	// ErrRefused is any error that the browser itself answered with.
	ErrRefused = errors.New("the browser refused")
	// ErrNoEntry is what a HistoryEntry's Go gives in a browser that finds out only then that there is none.
	ErrNoEntry = errors.New("the history has no such entry")
	// ErrBusy means that the browser does such a thing for one caller at a time.
	ErrBusy = errors.New("the browser is busy")
)

// Explain turns whatever a call failed with into a fault. It keeps nil and faults as they are.
func Explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	return AsFault(ctx, err)
}

// AsFault is Explain for an error that is not nil.
func AsFault(ctx context.Context, err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, ErrLinkLost):
		return fault.New(fault.NoBrowser, "%w", err).
			WithNext("The browser exited, was killed or cannot be reached. Check its memory and the link, then run again.")
	case errors.Is(err, ErrTabCrashed):
		return fault.New(fault.TabGone, "%w", err).WithNext("Check whether the page ran out of memory.")
	case errors.Is(err, ErrTabClosed):
		return fault.New(fault.TabGone, "%w", err).WithNext("If the page closes itself, go on in another tab.")
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return ContextFault(ctx)
	case errors.Is(err, ErrReplaced):
		return fault.New(fault.ToolFailed, "%w", ErrReplaced)
	}
	if thrown, ok := errors.AsType[*ScriptError](err); ok {
		return fault.New(fault.ToolFailed, "a script failed in the page: %w", thrown)
	}
	return fault.New(fault.ToolFailed, "the browser refused: %w", err)
}

// ContextFault is the fault for a context that has ended with no better reason to give.
func ContextFault(ctx context.Context) *fault.Error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return &fault.Error{Code: fault.Cancelled, Message: "the step was cancelled", Cause: context.Canceled}
	}
	return OutOfTime()
}

// OutOfTime is the fault for a deadline that has passed.
func OutOfTime() *fault.Error {
	return &fault.Error{
		Code: fault.StepTimeout, Message: "the page did not answer in time", Cause: context.DeadlineExceeded,
		Next: "The page or the browser is busy or frozen. If it is only slow, raise the step's timeout.",
	}
}

// UnlessEffect drops a fault that only shows the page reacting to what it is known to have got: by a dialog,
// a pause, a new document or closing.
func UnlessEffect(err error) error {
	code := fault.CodeOf(err)
	if code == fault.DialogOpen || code == fault.Paused || errors.Is(err, ErrReplaced) || errors.Is(err, ErrTabClosed) {
		return nil
	}
	return err
}
