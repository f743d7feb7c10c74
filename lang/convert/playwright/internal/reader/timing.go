package reader

import (
	"regexp"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// A spec's values are those of the moment at which it asked, and its waits go on while it acts.
// seq reads a locator afresh at each use and takes one step at a time, so import fixes such values and moves such waits.

// snapshot makes a read of a page now. Its step is dropped if nothing uses the value.
func (r *reader) snapshot(p *page, e ir.Expr, hint string) ir.Expr {
	let := &ir.Let{Value: e}
	r.emitOn(p, let)
	return r.capture(hint, fact{kind: r.kind(e)}, &let.Name)
}

// snapshotOrRead gives a snapshot, or looks again if there is none or its helper has ended.
func (r *reader) snapshotOrRead(snapshot ir.Expr, subject value, e ir.Expr) ir.Expr {
	if snapshot != nil && r.isOpen(r.fact(snapshot).frame) {
		return snapshot
	}
	return r.look(subject, e)
}

// isOpen reports whether a sequence or a helper is still being written.
func (r *reader) isOpen(wanted *frame) bool {
	for open := r.frame; open != nil; open = open.outer {
		if open == wanted {
			return true
		}
	}
	return false
}

// keepForLater copies a value that is put in a list or an object, if a later step could change what it reads.
func (r *reader) keepForLater(v value, hint string) value {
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
func (r *reader) inOrderAfter(earlier []value, read func()) {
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
func (r *reader) readOnce(v value, hint string) value {
	e, _ := v.(ir.Expr)
	waits := ir.Contains(e, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.JS, *ir.NodeJS:
			return true
		case *ir.Read:
			return !slices.Contains(listReads, e.What.Text)
		case *ir.Is:
			return !slices.Contains([]string{"rendered", "present", "absent", "defined"}, e.State.Text)
		}
		return false
	})
	if waits && !r.isLocator(e) {
		return r.keep(v, hint)
	}
	return v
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
func (r *reader) now() ir.Expr {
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

// navigation is the response that page.goto gives, from what the browser has kept of it.
type navigation struct {
	page        *page
	status, url ir.Expr
}

func (r *reader) pageStatus() ir.Expr {
	return r.compute(schema.KindNumber, `performance.getEntriesByType("navigation")[0].responseStatus`)
}

func (r *reader) navigationResult(p *page) value {
	n := &navigation{page: p}
	if !r.inExport() {
		n.status, n.url = r.snapshot(p, r.pageStatus(), "status"), r.snapshot(p, &ir.Global{Name: "url"}, "address")
	}
	return host{path: "navigation", of: n}
}

func (r *reader) navigationCall(n *navigation, name string) value {
	switch name {
	case "status":
		return r.snapshotOrRead(n.status, n.page, r.pageStatus())
	case "ok":
		return binary(r.snapshotOrRead(n.status, n.page, r.pageStatus()), "<", number(300))
	case "url":
		return r.snapshotOrRead(n.url, n.page, &ir.Global{Name: "url"})
	}
	return cannot("`goto` gives no response, so its %s cannot be read", name)
}

// quietTime is how long the network must be quiet for Playwright's "networkidle", in milliseconds.
const quietTime = 500

// waitForQuiet waits until no request is open, and none has begun for a while.
func (r *reader) waitForQuiet(p *page, timeout ir.Expr) {
	before, after := r.step("network.list"), r.step("network.list")
	earlier := r.capture("earlierRequests", fact{kind: schema.KindList}, &before.SaveAs)
	later := r.capture("requests", fact{kind: schema.KindList}, &after.SaveAs)
	addOption(after, "after", duration(number(quietTime)))
	item := r.note(&ir.Var{Name: "sent"}, fact{frame: r.frame})
	isOver := both("or", binary(field(item, "status"), ">", number(0)), binary(field(item, "failure"), "!=", text("")))
	allOver := apply(nil, "every", &ir.Comprehension{Value: isOver, Item: ir.Name{Text: "sent"}, List: earlier})
	wait := &ir.WaitUntil{Body: []ir.Step{before, after}}
	wait.Condition = both("and", allOver, binary(apply(nil, "len", later), "==", apply(nil, "len", earlier)))
	addOption(wait, "timeout", timeout)
	r.emitOn(p, wait)
}

// waitForNavigation waits for another document or address. An action before it has waited for its own.
func (r *reader) waitForNavigation(p *page, options *object) value {
	if url, _ := options.get("url"); !isUndefined(url) {
		return r.pageMethod(p, "waitForURL", []value{url, options})
	}
	return r.waitForChange(p, "performance.timeOrigin + location.href", r.navigationTimeout(p, options))
}

// waitForChange waits until the code for a page's place gives another text.
func (r *reader) waitForChange(p *page, code string, timeout ir.Expr) value {
	place := func() ir.Expr { return r.compute(schema.KindString, code) }
	before, actions := r.snapshot(p, place(), "before"), r.test.actions
	return r.later(func() value {
		if r.test.actions > actions {
			wait := &ir.WaitUntil{Condition: binary(place(), "!=", r.snapshotOrRead(before, p, place()))}
			addOption(wait, "timeout", timeout)
			r.emitOn(p, wait)
		}
		return r.navigationResult(p)
	})
}

var waits = []string{"waitFor", "waitForSelector", "waitForFunction"}

// promised reads an expression that is not awaited yet. If it is a wait, its steps go where it is.
func (r *reader) promised(e ast.Expression, checks bool) (v value) {
	if _, name := script.MethodCalled(e); !slices.Contains(waits, name) && (!checks || optionsAt[name] == 0) {
		return r.eval(e)
	}
	steps := r.block(func() { v = r.eval(e) })
	result := v
	return r.later(func() value { r.emit(steps...); return result })
}

// promiseAll reads Promise.all of a written list, whose waits follow its actions. It gives nil for any other call.
func (r *reader) promiseAll(call *ast.CallExpression) value {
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
