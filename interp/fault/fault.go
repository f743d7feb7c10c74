// Package fault is the one error type of a run: a stable code, what was found, and what to do.
package fault

import (
	"errors"
	"fmt"
)

// Code names a kind of failure. Programs match on it, so a code never changes.
type Code string

// The codes of run-time failures.
const (
	NotFound         Code = "NOT_FOUND"
	Ambiguous        Code = "AMBIGUOUS"
	NotActionable    Code = "NOT_ACTIONABLE"
	NotDelivered     Code = "NOT_DELIVERED"
	ValueMismatch    Code = "VALUE_MISMATCH"
	AssertFailed     Code = "ASSERT_FAILED"
	WaitTimeout      Code = "WAIT_TIMEOUT"
	StepTimeout      Code = "STEP_TIMEOUT"
	RunTimeout       Code = "RUN_TIMEOUT"
	Cancelled        Code = "CANCELLED"
	Limit            Code = "LIMIT"
	NavigationFailed Code = "NAVIGATION_FAILED"
	RequestFailed    Code = "REQUEST_FAILED"
	ExecFailed       Code = "EXEC_FAILED"
	EvalError        Code = "EVAL_ERROR"
	ConsoleError     Code = "CONSOLE_ERROR"
	SocketFailed     Code = "SOCKET_FAILED"
	DialogOpen       Code = "DIALOG_OPEN"
	Unresolved       Code = "UNRESOLVED"
	BadArgs          Code = "BAD_ARGS"
	NoBrowser        Code = "NO_BROWSER"
	TabGone          Code = "TAB_GONE"
	TabClaimed       Code = "TAB_CLAIMED"
	LeaseLost        Code = "LEASE_LOST"
	OriginBlocked    Code = "ORIGIN_BLOCKED"
	ReadOnly         Code = "READ_ONLY"
	EvalBlocked      Code = "EVAL_BLOCKED"
	RestrictedPage   Code = "RESTRICTED_PAGE"
	StaleRef         Code = "STALE_REF"
	Paused           Code = "PAUSED"
	NotPaused        Code = "NOT_PAUSED"
	NothingChecked   Code = "NOTHING_CHECKED"
	NearMiss         Code = "NEAR_MISS"
	UnexpectedPass   Code = "UNEXPECTED_PASS"
	ToolFailed       Code = "TOOL_FAILED"
)

// Error is a failure that a person can act on.
type Error struct {
	Code    Code
	Message string
	// Found lists what was there instead: the nearest candidates, the several matches.
	Found []string
	// Expected and Actual are the two sides of an `==` that did not hold, with secrets masked, for showing side by side.
	Expected, Actual string
	// Next is one sentence on what to try.
	Next string
	// MayHaveActed is set when input or a request went out and its outcome is unknown.
	MayHaveActed bool
	Cause        error
}

// New returns an error with a formatted message. A %w verb sets its cause.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), Cause: errors.Unwrap(err)}
}

// WithNext sets the next step, and returns e.
func (e *Error) WithNext(format string, args ...any) *Error {
	e.Next = fmt.Sprintf(format, args...)
	return e
}

// WithFound sets what was found instead, and returns e.
func (e *Error) WithFound(found ...string) *Error {
	e.Found = found
	return e
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns the code of the fault in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}
