package interp

import (
	"context"
	"time"

	"seq/interp/value"
	"seq/lang/ir"
)

// A script's `undefined` is null in seq. In a sequence that came from devharness it leaves the variable
// unset, since a step that reads it fails there, and must not pass here by comparing null with something.

// GivesOfScript is the answer of a step that ran a script. Unlike Gives, it keeps what JSON lacks.
func GivesOfScript(call *Call, v value.Value, err error) (Answer, error) {
	if err != nil || value.IsUndefined(v) && !call.ResultKept() {
		return Done(err)
	}
	return Answer{positive: true, value: v}, nil
}

// letValue works out what a `let` keeps, which for a script may be value.Undefined.
func (sc *Scope) letValue(ctx context.Context, e ir.Expr, timeout time.Duration) (value.Value, error) {
	return sc.withLook(ctx, timeout, sc.session.links.LooksAtPage(e), func(l *look) (value.Value, error) {
		if _, isScript := e.(*ir.JS); !isScript {
			return l.eval(e)
		}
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
