package interp

import (
	"context"
	"time"

	"seq/interp/value"
	"seq/lang/ir"
)

// A script's `undefined` is null in seq. In a sequence that came from another tool it leaves the variable
// unset, since a step that reads it fails there, and must not pass here by comparing null with something.

// GivesUndefined is the answer of a step whose script gave `undefined` or NaN.
func GivesUndefined(call *Call) (Answer, error) {
	if !call.ResultKept() {
		return Done(nil)
	}
	return Answer{positive: true, value: value.Undefined{}}, nil
}

// letValue works out what a `let` keeps, which for a script may be value.Undefined.
func (sc *Scope) letValue(ctx context.Context, e ir.Expr, timeout time.Duration) (value.Value, error) {
	if _, isScript := e.(*ir.JS); !isScript {
		return sc.lookOnce(ctx, e, timeout)
	}
	return sc.withLook(ctx, timeout, true, func(l *look) (value.Value, error) {
		script, err := l.script(e)
		if err != nil {
			return nil, err
		}
		script.KeepUndefined = true
		return l.run(script)
	})
}

func (sc *Scope) captureUndefined(name string) {
	sc.capture(name, nil)
	if sequence := sc.frame.sequence; sequence.File.Foreign || sequence.Imported() {
		sc.frame.variables.own[name] = variable{unset: true, setBy: sc.frame}
	}
}
