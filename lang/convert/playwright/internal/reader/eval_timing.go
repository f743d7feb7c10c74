package reader

import (
	"regexp"
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// A spec's values are those of the moment at which it asked. seq reads a locator afresh at each use, so import fixes such values.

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
