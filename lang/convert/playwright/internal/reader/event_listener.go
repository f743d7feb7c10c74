package reader

import (
	"slices"
	"strings"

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

// logged is the argument of a listener.
type logged struct{ entry ir.Expr }

// logs maps events to the steps that list them.
var logs = map[string]string{
	"dialog": "dialog.answered", "console": "console.list", "pageerror": "console.list",
	"request": "network.list", "response": "network.list", "requestfailed": "network.list", exposedEvent: "console.list",
}

// eventPath starts the path of a listener's argument.
const eventPath = "event:"

// uncaught starts the console's entry for an exception.
const uncaught = `^Uncaught (?:\(in promise\) )?`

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

// answerDialogs writes the answer that a handler gives, and reports whether nothing of the handler is left to replay.
func (r *eventReader) answerDialogs(l *listener, once bool) (done bool) {
	start, answers := r.mark(), []*ir.Call{}
	steps := r.branch(func() {
		r.callback(l.function, host{path: "dialog", of: &dialog{result: &ir.Var{}, answers: &answers}})
	})
	onlyAnswers := len(l.watched) == 0 && !r.asserts(steps)
	r.undo(start)
	standing := r.standingAnswer(answers)
	if standing == nil || once && !onlyAnswers {
		r.noteSet(nil) // The handler may read the variables around it.
		r.holdDialog(l.page)
		change(r, &r.test.handlers, append(slices.Clip(r.test.handlers), &dialogHandler{l.page, l.function, l.declared}))
		return true
	}
	if once {
		setArg(standing, "times", number(1))
	}
	r.emitOn(l.page, standing)
	return onlyAnswers
}

// standingAnswer gives the one answer that stands for those of all a handler's branches, or nil.
func (r *eventReader) standingAnswer(answers []*ir.Call) *ir.Call {
	var reply ir.Expr
	for _, answer := range answers {
		given, known := answer.Args.Get("text"), true
		ir.EachVar(given, func(v *ir.Var) { known = known && v.Name != "" })
		if answer.Name != answers[0].Name || !known || given != nil && reply != nil {
			return nil
		}
		if given != nil {
			reply = given
		}
	}
	if len(answers) == 0 {
		return nil
	}
	return r.step("answerDialogs", "answer", text(strings.TrimSuffix(answers[0].Name.Text, "Dialog")), "text", reply)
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
	loop := &ir.ForEach{Item: ir.Name{Text: r.claim("entry", r.frame, nil, "Index")}, Max: number(endless)}
	loop.List = entries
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
	r.unneeded[l.last] = false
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

// isEvent says whether an entry of a log is an event of this kind.
func (r *eventReader) isEvent(l *listener, entry ir.Expr) ir.Expr {
	thrown := binary(field(entry, "text"), "matches", &ir.Regex{Pattern: uncaught})
	switch l.event {
	case exposedEvent:
		return apply(nil, "startsWith", field(entry, "text"), r.markOf(l))
	case "console":
		if r.mayExpose() {
			return negate(binary(field(entry, "text"), "matches", &ir.Regex{Pattern: "^(?:Uncaught |" + exposedMark + ")"}))
		}
		return negate(apply(nil, "startsWith", field(entry, "text"), text("Uncaught ")))
	case "pageerror":
		return thrown
	case "response":
		return binary(field(entry, "status"), ">", number(0))
	case "requestfailed":
		return binary(field(entry, "failure"), "!=", text(""))
	}
	return literal(true)
}

// details maps the methods of an event to the fields that only `network.get` gives.
var details = map[string]string{
	"request.headers": "requestHeaders", "request.postDataJSON": "requestBody", "response.headers": "headers",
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

func (r *eventReader) eventCall(event *logged, path string) value {
	kind, name, _ := strings.Cut(strings.TrimPrefix(path, eventPath), ".")
	switch {
	case name == "request" || name == "response":
		return host{path: eventPath + name, of: event}
	case name == "ok":
		return binary(field(event.entry, "status"), "<", number(300))
	case name == "location" && kind == "console":
		place := r.newObject()
		place.put("url", r.note(field(event.entry, "url"), fact{kind: schema.KindString}))
		for _, part := range []string{"line", "column"} {
			place.put(part+"Number", apply(nil, "max", binary(field(event.entry, part), "-", number(1)), number(0)))
		}
		return place
	case name == "text" && kind == "console":
		return r.definitions.term("consoleText", schema.KindString, event.entry, browsersOwnText)
	case name == "failure" && kind == "requestfailed":
		failure := r.newObject()
		failure.put("errorText", apply(nil, "match", field(event.entry, "failure"), &ir.Regex{Pattern: `^\S*`}))
		return failure
	case name == "status":
		return r.note(field(event.entry, name), fact{kind: schema.KindNumber})
	case name == "toString" && kind == "pageerror":
		return apply(nil, "match", field(event.entry, "text"), &ir.Regex{Pattern: uncaught + "(.*)"})
	case details[kind+"."+name] != "":
		withBody := literal(strings.HasPrefix(name, "post"))
		whole := r.pages.perform(nil, r.step("network.get", "id", field(event.entry, "id"), "includeBody", withBody))
		return field(whole.(ir.Expr), details[kind+"."+name])
	case slices.Contains(entryFields[logs[kind]], name):
		return r.note(field(event.entry, name), fact{kind: schema.KindString})
	}
	return cannot("seq's log has nothing like %s", path)
}

// entryFields lists, for each log, the methods of an event that are fields of its entry.
var entryFields = map[string][]string{"console.list": {"type"}, "network.list": {"url", "method", "resourceType"}}

// entryMethods lists all that an event may be asked.
var entryMethods = strings.Fields("type text location url method status ok resourceType headers postDataJSON failure request")

// storedEventCall reads a method of an event that one of the listeners has stored.
func (r *eventReader) storedEventCall(entry ir.Expr, name string) (result value) {
	why := ""
	for _, l := range r.test.listeners {
		why = r.try(func() { result = r.eventCall(&logged{entry}, eventPath+l.event+"."+name) })
		if why == "" {
			return result
		}
	}
	return cannot("%s", why)
}

// browsersOwnText gives the text of a console message as Chromium words it. seq's names the address of a failed load.
func browsersOwnText(entry ir.Expr) ir.Expr {
	failed := &ir.Regex{Pattern: `^Failed to load \S+: (?=the server|net::)`}
	return apply(nil, "replace", field(entry, "text"), failed, text("Failed to load resource: "))
}
