package page

import (
	"context"
	"errors"
	"strings"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

var (
	errTabClosed  = errors.New("the tab was closed")
	errTabCrashed = errors.New("the tab crashed")
	// errReplaced means that the document went away under a call. A look can simply be taken again.
	errReplaced = errors.New("the document was replaced")
)

// explain turns whatever a call failed with into a fault. It keeps nil and faults as they are.
func explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	return asFault(ctx, err)
}

func asFault(ctx context.Context, err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, cdp.ErrLinkLost):
		return fault.New(fault.NoBrowser, "%w", err).
			WithNext("The browser exited, was killed or cannot be reached. Check its memory and the link, then run again.")
	case errors.Is(err, errTabCrashed):
		return fault.New(fault.TabGone, "%w", err).WithNext("Check whether the page ran out of memory.")
	case errors.Is(err, errTabClosed):
		return fault.New(fault.TabGone, "%w", err).WithNext("If the page closes itself, go on in another tab.")
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return ended(ctx)
	case isReplaced(err):
		return fault.New(fault.ToolFailed, "%w", errReplaced)
	}
	return fault.New(fault.ToolFailed, "the browser refused: %w", err)
}

// ended is the fault for a context that has ended with no better reason to give.
func ended(ctx context.Context) *fault.Error {
	if cancelled(ctx) {
		return &fault.Error{Code: fault.Cancelled, Message: "the step was cancelled", Cause: context.Canceled}
	}
	return outOfTime()
}

func outOfTime() *fault.Error {
	return &fault.Error{
		Code: fault.StepTimeout, Message: "the page did not answer in time", Cause: context.DeadlineExceeded,
		Next: "The page or the browser is busy or frozen. If it is only slow, raise the step's timeout.",
	}
}

func cancelled(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }

// timedOut reports whether err says no more than that the deadline passed.
func timedOut(err error) bool { return errors.Is(err, context.DeadlineExceeded) }

// isReplaced reports whether a call failed because its document or frame went away.
func isReplaced(err error) bool {
	refusal, ok := errors.AsType[*cdp.Error](err)
	if !ok {
		return errors.Is(err, errReplaced)
	}
	for _, sign := range []string{
		"Cannot find context", "uniqueContextId not found", "Execution context was destroyed", "Cannot find default execution context",
		"Inspected target navigated or closed", "Promise was collected", "No frame for given id", "Could not find object with given id",
		"Not attached to an active page", "Session with given id not found",
	} {
		if strings.Contains(refusal.Message, sign) {
			return true
		}
	}
	return false
}

// afterInput marks a failure as having come when input had already gone out.
func afterInput(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	marked := *asFault(ctx, err)
	marked.MayHaveActed = true
	return &marked
}

func isClosed(err error) bool { return errors.Is(err, errTabClosed) }
