package reader

import (
	"slices"
	"strings"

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
	// watched holds the variables that it may change, and handled the number of entries that it has seen.
	watched []*binding
	handled ir.Expr
	// last is the step that ended its latest replay, and busy is set during one.
	last ir.Step
	busy bool
}

// logged is the argument of a listener.
type logged struct{ entry ir.Expr }

// logs maps events to the steps that list them.
var logs = map[string]string{
	"dialog": "dialog.answered", "console": "console.list", "pageerror": "console.list",
	"request": "network.list", "response": "network.list", "requestfailed": "network.list",
}

// eventPath starts the path of a listener's argument.
const eventPath = "event:"

// uncaught starts the console's entry for an exception.
const uncaught = `^Uncaught (?:\(in promise\) )?`

// entryLimit is how many entries of a log are asked for.
const entryLimit = 1000

// listen reads page.on and page.once.
func (r *eventReader) listen(p *page, event string, handler value, once bool) {
	f, ok := handler.(*function)
	switch {
	case ok && event != "dialog" && script.CallsOnly(f.node, f.params, "console"):
		return
	case !ok || logs[event] == "" || once && event != "dialog":
		cannot("seq has no listeners, such as this one for %q", event)
	}
	r.addListener(&listener{page: p, event: event, function: f}, once)
}

func (r *eventReader) addListener(l *listener, once bool) {
	f := l.function
	l.declared = r.suite.declaration(nil, undefined{}, nil)
	for _, name := range script.FreeNames(f.node, func() { cannot("import cannot follow a listener that needs `this`") }) {
		if b := f.scope.lookup(name); b != nil && (f.scope.module.assigned[b.id] || r.kind(b.value) == schema.KindList) {
			l.watched = append(l.watched, b)
		}
	}
	if l.event == "dialog" && r.answerDialogs(l, once) {
		return
	}
	var handled value = number(0)
	hasSteps := slices.ContainsFunc(r.steps, func(step ir.Step) bool { return !isLet(step) })
	if hasSteps || l.page.visited || r.test.actions > 0 || r.frame.outer != nil {
		handled = apply(nil, "len", r.log(l))
	}
	l.handled = r.keep(handled, "handled")
	r.nameCapture(l.handled.(*ir.Var))
	r.frame.escapes = append(r.frame.escapes, l.handled)
	change(r, &r.test.listeners, append(slices.Clip(r.test.listeners), l))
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
	if step.Verb.Action.Params.Named("limit") != nil {
		setArg(step, "limit", number(entryLimit))
	}
	r.emitOn(l.page, step)
	return r.capture(l.event+"Log", fact{kind: schema.KindList}, &step.SaveAs)
}

// replayFor lets the listeners that may change a variable see what has happened.
func (r *eventReader) replayFor(b *binding) {
	if r.frame == nil {
		return
	}
	for _, l := range r.test.listeners {
		if !l.busy && r.isBehind(l) && slices.Contains(l.watched, b) {
			r.replay(l)
		}
	}
}

// isBehind reports whether anything may have happened since a listener was last replayed.
func (r *eventReader) isBehind(l *listener) bool {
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
		if steps := r.block(func() { r.suite.guarded(l.declared, func() { r.replay(l) }) }); r.asserts(steps) {
			r.emit(steps...)
		} else {
			r.undo(start)
		}
	}
}

// replay writes the loop in which a listener sees the entries that it has not seen.
func (r *eventReader) replay(l *listener) {
	change(r, &l.busy, true)
	entries := r.log(l)
	loop := &ir.ForEach{Item: ir.Name{Text: r.claim(l.event+"Entry", r.frame, nil, "Index")}, List: entries, Max: number(entryLimit)}
	entry := r.note(&ir.Var{Name: loop.Item.Text}, fact{kind: schema.KindObject, frame: r.frame})
	index := r.note(&ir.Var{Name: loop.IndexName()}, fact{frame: r.frame})
	loop.Where = both("and", binary(index, ">=", l.handled), isEvent(l.event, entry))
	if l.pattern != nil {
		loop.Where = both("and", loop.Where, r.pages.urlFits(field(entry, "url"), l.pattern))
	}
	argument := host{path: eventPath + l.event, of: &logged{entry}}
	if l.event == "dialog" {
		argument = host{path: "dialog", of: &dialog{result: entry, answers: new([]*ir.Call)}}
	}
	loop.Body = r.flow.rounds(nil, func() ending {
		r.callback(l.function, argument, argument) // A handler of a route is also given its request.
		return falls
	})
	change(r, &l.last, ir.Step(&ir.Let{Name: ir.Name{Text: l.handled.(*ir.Var).Name}, Value: apply(nil, "len", entries)}))
	r.noteSet(r.fact(l.handled).frame)
	r.emit(loop, l.last)
	change(r, &l.busy, false)
}

// isEvent says whether an entry of a log is an event of this kind.
func isEvent(event string, entry ir.Expr) ir.Expr {
	thrown := binary(field(entry, "text"), "matches", &ir.Regex{Pattern: uncaught})
	switch event {
	case "console":
		return negate(thrown)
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
		return &ir.Comprehension{Value: entry, Item: ir.Name{Text: "entry"}, List: log, Filter: isEvent(event, entry)}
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
	case name == "status":
		return r.note(field(event.entry, name), fact{kind: schema.KindNumber})
	case name == "toString" && kind == "pageerror":
		return apply(nil, "match", field(event.entry, "text"), &ir.Regex{Pattern: uncaught + "(.*)"})
	case details[kind+"."+name] != "":
		withBody := literal(strings.HasPrefix(name, "post"))
		whole := r.pages.perform(nil, r.step("network.get", "id", field(event.entry, "id"), "includeBody", withBody))
		return field(whole.(ir.Expr), details[kind+"."+name])
	case slices.Contains([]string{"text", "type", "url", "method", "resourceType"}, name) && (name != "text" || kind != "response"):
		return r.note(field(event.entry, name), fact{kind: schema.KindString})
	}
	return cannot("seq's log has nothing like %s", path)
}
