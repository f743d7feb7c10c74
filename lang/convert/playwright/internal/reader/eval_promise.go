package reader

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/steptable"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// A spec's waits go on while it acts. seq takes one step at a time, so import moves a wait to where it is awaited.

var waits = []string{"waitFor", "waitForSelector", "waitForFunction"}

// promised reads an expression that is not awaited yet. If it is a wait, its steps go where it is.
func (r *evaluator) promised(e ast.Expression, checks bool) (v value) {
	if _, name := script.MethodCalled(e); !slices.Contains(waits, name) && (!checks || optionsAt[name] == 0) {
		return r.operand(e)
	}
	steps := r.block(func() { v = r.eval(e) })
	result := v
	return r.later(func() value { r.emit(steps...); return result })
}

// begun reads an expression that a variable gets. If that is the promise of some steps, they are taken here, and so
// must not need what the spec does before it awaits them.
func (r *evaluator) begun(e ast.Expression, checks bool) value {
	first := len(r.steps)
	v := r.promised(e, checks)
	_, isCall := e.(*ast.CallExpression)
	if !isCall || r.inExport() || !r.mayWait(r.steps[min(first, len(r.steps)):]) {
		return v
	}
	if promise, ok := v.(*pending); ok && promise.result == nil || !ok && !r.promising[e] && !isStepCall(e) {
		return v
	}
	result, frame, taken := r.await(v), r.frame, len(r.steps)
	return r.later(func() value {
		if frame == r.frame && r.changesPage(r.steps[min(taken, len(r.steps)):]) {
			cannot("seq takes one step at a time, so it cannot act while an earlier step still waits")
		}
		return result
	})
}

// isStepCall reports whether an expression calls a method of Playwright's that waits, perhaps with a `catch`.
func isStepCall(e ast.Expression) bool {
	receiver, name := script.MethodCalled(e)
	if name == "catch" || name == "then" {
		return isStepCall(receiver)
	}
	return optionsAt[name] > 0 || slices.Contains(waits, name) || name == "dispatchEvent" || findRow(steptable.OnTarget, name) != nil
}

// mayWait reports whether one of the steps waits for something in the page.
func (r *evaluator) mayWait(steps []ir.Step) (found bool) {
	r.allSteps(func(step ir.Step) {
		switch step := step.(type) {
		case *ir.Expect, *ir.WaitUntil:
			found = true
		case *ir.Call:
			found = found || step.Verb.Action.Waits || slices.ContainsFunc(ir.Exprs(step), func(e ir.Expr) bool {
				return ir.Contains(e, func(e ir.Expr) bool { return r.fact(e).page != nil })
			})
		}
	}, steps)
	return found
}

// endsAnAction lists the steps that answer what an action began, which it does not wait for in seq.
var endsAnAction = []string{"acceptDialog", "dismissDialog", "answerDialogs", "adoptTab", "closeTab"}

func (r *evaluator) changesPage(steps []ir.Step) (found bool) {
	r.allSteps(func(step ir.Step) {
		call, isCall := step.(*ir.Call)
		if isCall && !slices.Contains(endsAnAction, call.Name.Text) {
			found = found || call.Verb.Action.Effect == schema.Acts || call.Verb.Action.Effect == schema.Navigates
		}
	}, steps)
	return found
}

var promisingReads = append(strings.Fields("isVisible isHidden count title evaluate allTextContents allInnerTexts"), waitingReads...)

// isPromise reports whether an expression that gave v is a call without its `await`.
func (r *evaluator) isPromise(e ast.Expression, v value) bool {
	seen, _ := v.(ir.Expr)
	_, name := script.MethodCalled(e)
	isRead := slices.Contains(promisingReads, name) && seen != nil && (volatile(seen) || r.fact(seen).slots != nil)
	_, isCall := e.(*ast.CallExpression)
	return !r.inExport() && (isCall && r.promising[e] || isRead)
}

// unawaited gives the value of an expression, or the promise of it if that is what the expression gives.
func (r *evaluator) unawaited(e ast.Expression, v value) value {
	if _, waits := v.(*pending); waits || !r.isPromise(e, v) {
		return v
	}
	return &pending{result: r.hold(v, "result")}
}

// operand reads an expression whose value is used as it is.
func (r *evaluator) operand(e ast.Expression) value { return r.unawaited(e, r.eval(e)) }

// isAwaitedCheck reports whether a variable gets the promise of an assertion, and the code awaits it later.
func (r *evaluator) isAwaitedCheck(id *ast.Identifier, e ast.Expression) bool {
	_, name := script.MethodCalled(e)
	return optionsAt[name] > 0 && r.scope.module.script.Mentions(regexp.MustCompile(`await `+regexp.QuoteMeta(id.Name.String())+`;`))
}

// refuseRace gives up on a promise that is kept while a callback waits for its step to end, since that tests when the step ends.
func refuseRace(e ast.Expression) {
	if step, name := script.MethodCalled(e); name == "then" && isStepCall(step) {
		_, method := script.MethodCalled(step)
		cannot("seq takes one step at a time, so it cannot go on while %s waits", method)
	}
}

// promiseAll reads Promise.all of a written list, whose waits follow its actions. It gives nil for any other call.
func (r *evaluator) promiseAll(call *ast.CallExpression) value {
	receiver, name := script.MethodCalled(call)
	if !script.IsName(receiver, &ast.Identifier{Name: "Promise"}) || name != "all" || len(call.ArgumentList) != 1 {
		return nil
	}
	list, ok := call.ArgumentList[0].(*ast.ArrayLiteral)
	if !ok {
		return nil
	}
	promises := r.newArray()
	for _, e := range list.Value {
		if _, isCall := e.(*ast.CallExpression); isCall {
			promises.items = append(promises.items, r.hold(r.promised(e, true), "result"))
		} else {
			promises.items = append(promises.items, r.list([]ast.Expression{e})...)
		}
	}
	return r.awaitAll(promises)
}

// later makes a promise whose step is written where it is awaited.
func (r *evaluator) later(settle func() value) value { return &pending{settle: settle} }

// awaitAll reads Promise.all. The actions have been written by now, so the waits follow them.
func (r *evaluator) awaitAll(promises value) value {
	list, ok := promises.(*array)
	if !ok {
		return promises
	}
	results := r.newArray()
	for _, promise := range list.items {
		results.items = append(results.items, r.await(promise))
	}
	return results
}
