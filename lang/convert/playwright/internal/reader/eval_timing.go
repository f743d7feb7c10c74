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

// A spec's values are those of the moment at which it asked, and its waits go on while it acts.
// seq reads a locator afresh at each use and takes one step at a time, so import fixes such values and moves such waits.

// snapshot makes a read of a page now. Its step is dropped if nothing uses the value.
func (r *evaluator) snapshot(p *page, e ir.Expr, hint string) ir.Expr {
	let := &ir.Let{Value: e}
	r.emitOn(p, let)
	return r.capture(hint, fact{kind: r.kind(e)}, &let.Name)
}

// snapshotOrRead gives a snapshot, or looks again if there is none or its helper has ended.
func (r *evaluator) snapshotOrRead(snapshot ir.Expr, subject value, e ir.Expr) ir.Expr {
	if snapshot != nil && r.isOpen(r.fact(snapshot).frame) {
		return snapshot
	}
	return r.look(subject, e)
}

// isOpen reports whether a sequence or a helper is still being written.
func (r *evaluator) isOpen(wanted *frame) bool {
	for open := r.frame; open != nil; open = open.outer {
		if open == wanted {
			return true
		}
	}
	return false
}

// keepForLater copies a value that is put in a list or an object, if a later step could change what it reads.
func (r *evaluator) keepForLater(v value, hint string) value {
	changes := false
	if e, ok := v.(ir.Expr); ok && r.frame != nil && r.route == nil && !r.inExport() {
		ir.EachVar(e, func(v *ir.Var) { changes = changes || r.fact(v).reassigned })
	}
	if changes {
		return r.keep(v, hint)
	}
	return r.hold(v, hint)
}

// inOrderAfter runs read. If that takes steps, the values read before it are fixed first.
func (r *evaluator) inOrderAfter(earlier []value, read func()) {
	first := len(r.steps)
	read()
	if r.inExport() || first >= len(r.steps) || every(r.steps[first:], isLet) {
		return
	}
	added := r.steps[first:]
	r.steps = r.steps[:first:first]
	for i, v := range earlier {
		if e, ok := v.(*expectation); ok && !e.polls {
			fixed := *e
			fixed.subject = r.hold(e.subject, "actual")
			earlier[i] = &fixed
		} else {
			earlier[i] = r.hold(v, "first")
		}
	}
	r.emit(added...)
}

// readOnce fixes a value that comes from a script, or from a read that waits for its element.
func (r *evaluator) readOnce(v value, hint string) value {
	e, _ := v.(ir.Expr)
	waits := ir.Contains(e, func(e ir.Expr) bool { return isScript(e) || isNode(e) || r.needsElement(e) })
	if waits && !r.isLocator(e) {
		return r.keep(v, hint)
	}
	return v
}

// needsElement reports whether a read waits for its element, and fails without it.
func (r *writer) needsElement(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Read:
		return !slices.Contains(listReads, e.What.Text)
	case *ir.Is:
		return !slices.Contains([]string{"rendered", "present", "absent", "defined"}, e.State.Text)
	}
	return r.fact(e).class == "read" && isScript(e)
}

// listReads are those that accept any number of matches, and so wait for none.
var listReads = []string{"count", "texts", "contents"}

// isLook reports whether this part of a condition asks the page.
func isLook(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Read, *ir.Is, *ir.Global:
		return ir.LooksAtPage(e)
	}
	return false
}

var readsClock = regexp.MustCompile(`\bDate\.now\(|\bnew Date\(\)|\bperformance\.now\(`)

// now reads the clock. `timestamp` is fixed for a run, so it will do only where two readings cannot meet.
func (r *evaluator) now() ir.Expr {
	if r.frame == nil || r.route != nil {
		return &ir.Global{Name: "timestamp"}
	}
	alone := !r.test.readClock && r.frame.outer == nil && r.branches == 0
	if r.call != nil && r.call.function.node != nil {
		f := r.call.function
		alone = alone && len(readsClock.FindAllString(f.scope.module.script.Code(f.node), 2)) < 2
	}
	change(r, &r.test.readClock, true)
	if alone {
		return &ir.Global{Name: "timestamp"}
	}
	return r.note(r.script("Date.now()"), fact{kind: schema.KindNumber, class: "clock"})
}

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

// look gives a read of the page that subject belongs to. One of another page is made there and then.
func (r *evaluator) look(subject value, e ir.Expr) ir.Expr {
	p, ok := subject.(*page)
	if !ok {
		p = r.fact(subject).page
	}
	switch {
	case p == nil || r.inExport():
		return e
	case r.probing != nil && r.probing.page != nil && r.probing.page != p:
		return cannot("one condition of seq looks at one page")
	case r.probing != nil:
		r.probing.page = p
		return e
	case p == r.page:
		return e
	}
	let := &ir.Let{Value: e}
	r.emitOn(p, let)
	return r.capture("seen", fact{kind: r.kind(e)}, &let.Name)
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
