package reader

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/steptable"
	"seq/lang/ir"
	"seq/lang/schema"
)

// navigation is the response that page.goto gives, from what the browser has kept of it.
type navigation struct {
	page        *page
	status, url ir.Expr
	// found says whether there was one. It is nil if there must have been.
	found ir.Expr
}

func (r *pageReader) pageStatus() ir.Expr {
	return r.compute(schema.KindNumber, `performance.getEntriesByType("navigation")[0].responseStatus`)
}

// navigationResult gives the response. There is none without a new document, so before may say when the last one began.
func (r *pageReader) navigationResult(p *page, before ir.Expr) value {
	n := &navigation{page: p}
	if !r.inExport() {
		n.status, n.url = r.snapshot(p, r.pageStatus(), "status"), r.snapshot(p, &ir.Global{Name: "url"}, "address")
	}
	if before != nil && r.isOpen(r.fact(before).frame) {
		isNew := both("and", binary(r.documentStart(p), "!=", before), negate(apply(nil, "startsWith", n.url, text("about:"))))
		n.found = r.note(isNew, fact{frame: r.frame})
	}
	return host{path: "navigation", of: n}
}

func (r *pageReader) navigationCall(n *navigation, name string) value {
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
func (r *pageReader) waitForQuiet(p *page, timeout ir.Expr) {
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
func (r *pageReader) waitForNavigation(p *page, options *object) value {
	if url, _ := options.get("url"); !isUndefined(url) {
		return r.pageMethod(p, "waitForURL", []value{url, options})
	}
	return r.waitForChange(p, "performance.timeOrigin + location.href", r.navigationTimeout(p, options))
}

// waitForChange waits until the code for a page's place gives another text.
func (r *pageReader) waitForChange(p *page, code string, timeout ir.Expr) value {
	place := func() ir.Expr { return r.compute(schema.KindString, code) }
	before, began, actions := r.snapshot(p, place(), "before"), r.documentStart(p), r.test.actions
	return r.later(func() value {
		if r.test.actions > actions {
			r.waitUntilOn(p, binary(place(), "!=", r.snapshotOrRead(before, p, place())), timeout)
		}
		return r.navigationResult(p, began)
	})
}

func (r *pageReader) navigate(p *page, name string, args []value) value {
	if name == "goto" && len(args) > 0 && !r.inExport() {
		args = slices.Concat([]value{r.address(args[0])}, afterFirst(args))
	}
	var began ir.Expr
	address := r.knownPart(arg(args, 0))
	if name != "reload" && (name != "goto" || address == "" || strings.Contains(address, "#") || strings.HasPrefix(address, "about:")) {
		began = r.documentStart(p)
	}
	r.action(steptable.OnPage, p, name, args)
	change(r, &p.visited, true)
	return r.navigationResult(p, began)
}

func (r *pageReader) documentStart(p *page) ir.Expr {
	if r.inExport() {
		return nil
	}
	return r.snapshot(p, r.compute(schema.KindNumber, "performance.timeOrigin"), "began")
}
