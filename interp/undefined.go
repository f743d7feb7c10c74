package interp

import (
	"cmp"
	"context"
	"time"

	"seq/interp/subprocess"
	"seq/interp/value"
	"seq/lang/ir"
)

// A script's `undefined` is null in seq. In a sequence that came from another tool it leaves the variable
// unset, since a step that reads it fails there, and must not pass here by comparing null with something.
//
// With Playwright's conventions a variable, a param or a result holds value.Undefined. To every expression that is null,
// but a script gets `undefined` back, and an object leaves the field out.

// GivesUndefined is the answer of a step whose script gave `undefined` or NaN.
func GivesUndefined(call *Call) (Answer, error) {
	if !call.ResultKept() {
		return Done(nil)
	}
	return Answer{positive: true, value: value.Undefined{}}, nil
}

// letValue works out what a `let` keeps, which for a script may be value.Undefined.
func (sc *Scope) letValue(ctx context.Context, e ir.Expr, timeout time.Duration) (value.Value, error) {
	return sc.withLook(ctx, timeout, sc.session.links.LooksAtPage(e), func(l *look) (value.Value, error) {
		if _, isScript := e.(*ir.JS); isScript {
			return l.runKeepingUndefined(e)
		}
		return l.handedOn(e)
	})
}

// handOn is Eval for an argument or a result.
func (sc *Scope) handOn(ctx context.Context, e ir.Expr) (value.Value, error) {
	timeout := cmp.Or(sc.ownTimeout, sc.session.settings.Timeouts.Target)
	return sc.withLook(ctx, timeout, sc.session.links.LooksAtPage(e), func(l *look) (value.Value, error) { return l.handedOn(e) })
}

// handedOn is eval for a value that goes on as it is, and so may be value.Undefined.
func (l *look) handedOn(e ir.Expr) (value.Value, error) {
	if !l.session.settings.LikePlaywright || l.session.links[e] != nil {
		return l.eval(e)
	}
	switch e := e.(type) {
	case *ir.JS:
		return l.runKeepingUndefined(e)
	case *ir.NodeJS:
		return l.node(e, subprocess.Code{Script: value.Script{KeepUndefined: true}})
	case *ir.Var:
		_, isLocal := l.locals[e.Name]
		if v, _ := l.asKept(e.Name); isUndefined(v) && !isLocal {
			return v, nil
		}
	}
	return l.eval(e)
}

func (l *look) runKeepingUndefined(e ir.Expr) (value.Value, error) {
	script, err := l.script(e)
	if err != nil {
		return nil, err
	}
	script.KeepUndefined = true
	return l.run(script)
}

func isUndefined(v value.Value) bool {
	_, is := v.(value.Undefined)
	return is
}

func undefinedAsNull(v value.Value) value.Value {
	if isUndefined(v) {
		return nil
	}
	return v
}

// addHole hands a value to a script, at the end of its code so far.
func addHole(script *value.Script, v value.Value) {
	if isUndefined(v) {
		script.Code += " undefined "
		return
	}
	script.Code += " " + value.HoleName(len(script.Args)) + " "
	script.Args = append(script.Args, v)
}

func (sc *Scope) captureUndefined(name string) {
	sc.capture(name, nil)
	if sequence := sc.frame.sequence; sequence.File.Foreign || sequence.Imported() {
		sc.frame.variables.own[name] = variable{unset: true, setBy: sc.frame}
	} else if sc.session.settings.LikePlaywright {
		sc.bind(name, value.Undefined{})
	}
}
