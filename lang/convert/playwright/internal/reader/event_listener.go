package reader

import (
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// seq has no listeners, but it keeps logs. A listener is read as a loop over the entries of a log
// that it has not seen yet: before each read of a variable that it sets, and when the test ends.

type listener struct {
	page     *page
	event    string
	function *function
	declared *test
	// pattern, if set, keeps it to the requests of a route.
	pattern value
	// exposed is the name under which the page calls it, if it does.
	exposed ir.Expr
	// fired is set on one that is for a single event, and says whether that has come.
	fired *binding
	// watched holds the variables that it may change, and handled says which entries it has seen.
	watched []*binding
	handled ir.Expr
	// moment is that of its latest replay.
	moment int
	// last is the step that ended that replay.
	last ir.Step
}

// logs maps events to the steps that list them.
var logs = map[string]string{
	"dialog": "dialog.answered", "console": "console.list", "pageerror": "console.list",
	"request": "network.list", "response": "network.list", "requestfailed": "network.list", exposedEvent: "console.list",
}

// listen reads page.on and page.once.
func (r *eventReader) listen(p *page, event string, handler value, once bool) {
	f, ok := r.asListener(handler).(*function)
	switch {
	case ok && event != "dialog" && script.CallsOnly(f.node, f.params, "console"):
		return
	case !ok || logs[event] == "":
		cannot("seq has no listeners, such as this one for %q", event)
	}
	r.addListener(&listener{page: p, event: event, function: f}, once)
}

func (r *eventReader) addListener(l *listener, once bool) {
	f := l.function
	l.declared = r.suite.declaration(nil, undefined{}, nil)
	if r.frame == nil {
		cannot("it acts outside a test")
	}
	isSame := func(other *listener) bool { return other.function.node == f.node }
	if r.frame.isCalled && slices.ContainsFunc(r.test.listeners, isSame) {
		panic(needsCaller{}) // Each call needs variables of its own.
	}
	r.watchFields(l)
	for _, name := range script.FreeNames(f.node, func() {}) {
		if b := f.scope.lookup(name); b != nil && (f.scope.module.assigned[b.id] || r.kind(b.value) == schema.KindList) {
			r.watch(l, b)
		}
	}
	if l.event == "dialog" && r.answerDialogs(l, once) {
		return
	}
	if once {
		l.fired = r.newVariable(l.event+"Fired", literal(false))
	}
	handled := r.handledOf(l, nil)
	hasSteps := slices.ContainsFunc(r.steps, func(step ir.Step) bool { return !isLet(step) })
	if hasSteps || l.page.visited || r.test.actions > 0 || r.frame.outer != nil {
		handled = r.handledOf(l, r.log(l))
	}
	l.handled = r.keep(handled, "handled")
	r.nameCapture(l.handled.(*ir.Var))
	r.frame.escapes = append(r.frame.escapes, l.handled)
	r.frame.escapes = append(r.frame.escapes, f, l.pattern)
	l.last, l.moment = r.lastStep(), r.moment
	change(r, &r.test.listeners, append(slices.Clip(r.test.listeners), l))
}

// watch notes a variable that a listener may change. A list that it may add to becomes one of seq at once.
func (r *eventReader) watch(l *listener, b *binding) {
	if list, ok := b.value.(*array); ok && list.holder != nil {
		r.try(func() { r.library.asVariable(list) })
		b = list.holder
	}
	if holder := r.fact(b.value).holder; holder != nil {
		b, r.frame.escapes = holder, append(r.frame.escapes, b.value)
	}
	l.watched = append(l.watched, b)
}

// watchFields makes variables of the fields that a listener changes.
func (r *eventReader) watchFields(l *listener) {
	scope := l.function.scope
	script.EachChangedField(l.function.node, func(owner ast.Expression, name string) {
		var held value
		if b := scope.lookup(script.NameOf(owner)); b != nil {
			held = b.value
		} else if script.NameOf(owner) == "" && l.function.arrow {
			held = scope.enclosing().this
		}
		if o, ok := held.(*object); ok {
			if b := r.asFieldVariable(o, name); b != nil {
				r.watch(l, b)
			}
		}
	})
}

func (r *eventReader) log(l *listener) ir.Expr {
	step := r.step(logs[l.event])
	r.emitOn(l.page, step)
	return r.capture(l.event+"Log", fact{kind: schema.KindList}, &step.SaveAs)
}

// replayFor lets the listeners that may change a variable see what has happened.
func (r *eventReader) replayFor(b *binding) {
	if r.frame == nil || r.replaying {
		return
	}
	for _, l := range r.test.listeners {
		if r.isBehind(l) && slices.Contains(l.watched, b) {
			r.replay(l)
		}
	}
}

// isBehind reports whether anything may have happened since a listener was last replayed.
func (r *eventReader) isBehind(l *listener) bool {
	if l.moment == r.moment && r.probing == nil && !r.live {
		return false
	}
	for _, step := range slices.Backward(r.steps) {
		if expect, ok := step.(*ir.Expect); !ok || ir.LooksAtPage(expect.Condition) {
			return step != l.last
		}
	}
	return true
}

// replayRemaining makes the checks that listeners still have to make.
func (r *eventReader) replayRemaining() {
	for _, l := range r.test.listeners {
		start := r.mark()
		if steps := r.block(func() { r.suite.guarded(l.declared, func() { r.replay(l) }) }); r.asserts(steps) || r.usesNode(steps) {
			r.emit(steps...)
		} else {
			r.undo(start)
		}
	}
}

// replayInTeardown leaves to the teardown of a fixture those of its listeners that change nothing for the test to see.
func (r *eventReader) replayInTeardown(first int) {
	all := r.test.listeners
	isOwn := func(l *listener) bool { return slices.Index(all, l) >= first && len(l.watched) == 0 }
	change(r, &r.test.listeners, slices.DeleteFunc(slices.Clone(all), func(l *listener) bool { return !isOwn(l) }))
	r.replayRemaining()
	change(r, &r.test.listeners, slices.DeleteFunc(slices.Clone(all), isOwn))
}

// replay writes the loop in which a listener sees the entries that it has not seen.
func (r *eventReader) replay(l *listener) {
	moment, replaying := r.moment, r.replaying
	r.replaying = true
	entries := r.log(l)
	loop := &ir.ForEach{Item: ir.Name{Text: r.claim("entry", r.frame, nil, "Index")}, List: entries, Max: number(endless)}
	entry := r.note(&ir.Var{Name: loop.Item.Text}, fact{kind: schema.KindObject, frame: r.frame})
	loop.Where = r.isEvent(l, entry)
	if l.comesLate() {
		loop.Where = both("and", loop.Where, negate(binary(l.handled, "contains", field(entry, "id"))))
	} else {
		loop.List = apply(nil, "slice", entries, l.handled)
	}
	if l.pattern != nil {
		loop.Where = both("and", loop.Where, r.pages.urlFits(field(entry, "url"), l.pattern))
	}
	if literalIs(loop.Where, true) {
		loop.Where = nil
	}
	argument := host{path: eventPath + l.event, of: &logged{entry}}
	if l.event == "dialog" {
		argument = host{path: "dialog", of: &dialog{result: entry, answers: new([]*ir.Call)}}
	}
	loop.Body = r.flow.rounds(nil, func() ending {
		r.deliver(l, entry, argument)
		return falls
	})
	if earlier := l.last; r.unneeded[earlier] {
		r.unneeded[earlier] = false
		r.revisions = append(r.revisions, func() { r.unneeded[earlier] = true })
	}
	change(r, &l.last, ir.Step(&ir.Let{Name: ir.Name{Text: l.handled.(*ir.Var).Name}, Value: r.handledOf(l, entries)}))
	// Only a later replay needs it, and none can come once this block has been finished.
	r.unneeded[l.last] = r.branches == 0 && (r.frame.outer == nil || r.frame.teardownFrom != nil)
	r.noteSet(r.fact(l.handled).frame)
	r.emit(loop, l.last)
	r.moment, r.replaying = moment, replaying // What another listener has seen is as fresh as it was.
	change(r, &l.moment, moment)
}

// deliver calls a listener, unless it was for one event and has had that.
func (r *eventReader) deliver(l *listener, entry ir.Expr, event value) {
	call := func() {
		if l.exposed != nil {
			r.callback(l.function, r.exposedArguments(l, entry)...)
		} else {
			r.callback(l.function, event, event) // A handler of a route is also given its request.
		}
	}
	if l.fired == nil {
		call()
		return
	}
	r.when(negate(r.data(l.fired.value)), func() {
		r.assign(l.fired, literal(true))
		call()
	}, func() {})
}

// comesLate reports whether an entry of the log becomes the listener's event only after it was added.
func (l *listener) comesLate() bool { return l.event == "response" || l.event == "requestfailed" }

// handledOf says which of a log's entries a listener has seen, or that it has seen none if they are nil.
func (r *eventReader) handledOf(l *listener, entries ir.Expr) ir.Expr {
	entry := r.note(&ir.Var{Name: "sent"}, fact{frame: r.frame})
	switch {
	case entries == nil && l.comesLate():
		return &ir.List{}
	case entries == nil:
		return number(0)
	case l.comesLate():
		return &ir.Comprehension{Value: field(entry, "id"), Item: ir.Name{Text: "sent"}, List: entries, Filter: r.isEvent(l, entry)}
	}
	return apply(nil, "len", entries)
}

// waitForLogged reads a wait for the next event of a kind that the console's log has.
func (r *eventReader) waitForLogged(p *page, event string, timeout ir.Expr) value {
	l := &listener{page: p, event: event}
	ofKind := func(log ir.Expr) ir.Expr {
		entry := r.note(&ir.Var{Name: "entry"}, fact{frame: r.frame})
		return &ir.Comprehension{Value: entry, Item: ir.Name{Text: "entry"}, List: log, Filter: r.isEvent(l, entry)}
	}
	before := r.keep(apply(nil, "len", ofKind(r.log(l))), "earlier")
	return r.later(func() value {
		var log ir.Expr
		wait := &ir.WaitUntil{Body: r.block(func() { log = r.log(l) })}
		wait.Condition = binary(apply(nil, "len", ofKind(log)), ">", before)
		addOption(wait, "timeout", timeout)
		r.emit(wait)
		return host{path: eventPath + event, of: &logged{r.keep(&ir.Index{X: ofKind(log), Key: before}, event)}}
	})
}
