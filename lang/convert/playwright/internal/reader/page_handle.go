package reader

import (
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
	"seq/lang/schema"
)

// No variable of seq can hold a page's object. So the page keeps what evaluateHandle gives, and a variable holds its key.
// As in Playwright, a handle is of no use once its document has gone.

// handlePath is the path of the host that stands for a handle. It is of the key.
const handlePath = "JSHandle"

const keepInPage = `).then((value) => {
    const key = Math.random();
    (window.seqHandles ??= {})[key] = () => value;
    return key;
  })`

func (r *pageReader) newHandle(p *page, code *ir.JS) value {
	if p != r.page {
		cannot("import follows handles only in the page that a test is on")
	}
	r.fact(code).class = ""
	step := r.step("eval", "expression", r.script("Promise.resolve(", code, keepInPage))
	r.emit(step)
	return host{path: handlePath, of: r.capture("handle", fact{kind: schema.KindNumber}, &step.SaveAs)}
}

// handleCall reads a handle's methods.
func (r *pageReader) handleCall(key ir.Expr, path string, args []value) value {
	handle := host{path: handlePath, of: key}
	switch name := strings.TrimPrefix(path, handlePath+"."); name {
	case "evaluate":
		return r.pageScript(arg(args, 0), handle, arg(args, 1))
	case "evaluateHandle":
		return r.newHandle(r.page, r.pageScript(arg(args, 0), handle, arg(args, 1)))
	case "jsonValue":
		return r.script(handle)
	case "dispose":
		return undefined{}
	default:
		return cannot("seq has nothing like handle.%s", name)
	}
}

// withHandles gives the code for a handle, or for a list or an object that holds one. For any other value it gives nil.
func (r *pageReader) withHandles(v value) *ir.JS {
	var pieces []value
	switch v := v.(type) {
	case host:
		if v.path == handlePath {
			return r.script("seqHandles[", v.of, "]()")
		}
	case ir.Expr:
		return r.keptCode(v)
	case *array:
		if r.holdsHandle(v) {
			return r.script(append(append([]value{"["}, commaSeparated(v.items)...), "]")...)
		}
	case *object:
		if r.holdsHandle(v) && v.class == nil {
			for i, key := range v.keys {
				pieces = append(pieces, ", ", jsgen.Literal(key).At(jsgen.Primary)+": ", inList{v.values[i]})
			}
			pieces[0] = "{ "
			return r.script(append(pieces, " }")...)
		}
	}
	return nil
}

func (r *pageReader) holdsHandle(v value) (found bool) {
	eachValue(v, func(part value) {
		h, _ := part.(host)
		found = found || h.path == handlePath || r.fact(part).class == "handle"
	})
	return found
}

// keptElement is the element that a handle had at first. A handle of an element is a locator, which is looked up at each use.
// So where an action may have replaced the element, scripts get the kept one, and other uses fail if it is another.
type keptElement struct {
	// step keeps it, and is dropped if nothing needs that.
	step ir.Step
	key  ir.Expr
	// actions counts those before it.
	actions int
}

// elementHandle gives the handle of a locator's element, which unless that has been awaited may be null.
func (r *pageReader) elementHandle(locator ir.Expr, isThere bool) value {
	f := *r.fact(locator)
	f.class, f.kept, f.absent, f.found = "handle", nil, literal(nil), nil
	if isThere {
		f.absent = nil
	}
	if f.page == r.page && r.frame != nil && !r.inExport() && r.probing == nil && !r.live {
		let := &ir.Let{Value: r.script("Promise.resolve(", r.element(locator), keepInPage)}
		none := &ir.Let{Value: literal(nil)}
		step := &ir.If{Condition: r.state(locator, "present"), Then: []ir.Step{let}, Else: []ir.Step{none}}
		r.unneeded[step] = true
		r.emit(step)
		f.kept = &keptElement{step, r.capture("handleKey", fact{kind: schema.KindNumber}, &let.Name, &none.Name), r.test.actions}
	}
	return r.note(locator, f)
}

// keptCode gives the code for a handle's first element, or nil if nothing can have replaced that.
func (r *pageReader) keptCode(handle ir.Expr) *ir.JS {
	kept := r.fact(handle).kept
	if kept == nil || kept.actions == r.test.actions || !r.isOpen(r.fact(kept.key).frame) {
		return nil
	}
	r.unneeded[kept.step] = false
	return r.script("seqHandles[", kept.key, "]()")
}

// expectUsable fails where the spec would: on a page that it has closed, and on the null that it got for want of an element.
// A locator would wait for one to come.
func (r *pageReader) expectUsable(subject value) {
	if p, isPage := subject.(*page); isPage {
		p.refuseIfClosed()
	}
	r.fact(subject).page.refuseIfClosed()
	lacking, _ := r.lacking(subject)
	if lacking == nil || r.inExport() || r.live || r.probing != nil {
		return
	}
	r.expects.expect(r.fact(subject).page, negate(lacking), expectation{message: text("there was no such element"), timeout: number(0)})
	if r.branches == 0 {
		change(r, &r.fact(subject).found, literal(true))
	}
}

func (r *pageReader) expectSameElement(handle ir.Expr) {
	kept := r.keptCode(handle)
	if kept == nil {
		return
	}
	same := r.compute(schema.KindBoolean, &ir.JS{Parts: []ir.Part{{Hole: handle}}}, " === ", kept)
	step := &ir.Expect{Condition: both("or", r.state(handle, "absent"), same)}
	addOption(step, "message", text("the handle's element has been replaced"))
	addOption(step, "timeout", number(0))
	r.emitOn(r.fact(handle).page, step)
}

// elementHandles reads $$. A ref keeps to its element, as a handle does.
func (r *pageReader) elementHandles(locator ir.Expr) value {
	if r.frame == nil || r.live || r.probing != nil {
		return &matches{locator: locator} // They are used at once.
	}
	step := r.step("dom.querySelectorAll", "selector", locator)
	r.emitOn(r.fact(locator).page, step)
	return &matches{locator: locator, handles: r.capture("elements", fact{kind: schema.KindList}, &step.SaveAs)}
}

// handleOf gives the locator of one item of a list of handles.
func (r *pageReader) handleOf(all *matches, item ir.Expr) ir.Expr {
	handle := r.locators.chain(r.fact(all.locator).page, nil, "ref", field(item, "ref"))
	f := r.fact(handle)
	f.class = "handle"
	if isPath(item) {
		f.absent, f.found = undefined{}, r.note(is(item, "defined"), fact{frame: r.fact(all.handles).frame})
	}
	return handle
}
